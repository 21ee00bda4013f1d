"""The drawing as it was meant: the solid seen through the camera that it was drawn with."""

from dataclasses import replace

import numpy as np

from sketchapp.cad import kernel
from sketchapp.cad.outlines import outlines
from sketchapp.cad.page import Page, PageArc, PageStroke, Style, fitted
from sketchapp.cad.swept_shape import named_shape_of
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.camera import Projection
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.problem import Status
from sketchapp.geometry.solid import Solid

LONGER_SIDE, MARGIN = 160.0, 10.0


def tidied_page(drawing: Drawing, solid: Solid) -> Page:
    """Returns the page, with hidden lines dashed. A drawing that is no solid stays as it was drawn.

    So does one with curves, unless it is an exact orthographic view of a curved body.
    """
    if not len(drawing.extent):
        raise ValueError("nothing is drawn yet")
    marks: list[PageStroke | PageArc]
    if solid.status is Status.EXACT and solid.curved and solid.camera.projection is Projection.ORTHOGRAPHIC:
        on_paper = solid.curved.mapped(np.eye(3) * LONGER_SIDE / diagonal(solid.box))
        marks = outlines(named_shape_of(on_paper).shape, np.eye(3)[:2])
    elif solid.status.solved and solid.closed and not drawing.arcs:
        seen = solid.camera.project(solid.vertices)
        seen = (seen - seen[solid.edges[0, 0]]) * LONGER_SIDE / diagonal(seen[solid.edges.ravel()])
        marks = outlines(kernel.polyhedron(replace(solid, vertices=seen))[0], np.eye(3)[:2])
    else:
        styles = [Style.HIDDEN if hidden else Style.VISIBLE for hidden in drawing.hidden]
        marks = [PageStroke(ends, style) for ends, style in zip(drawing.vertices[drawing.edges], styles, strict=True)]
        marks += [PageStroke(arc.path(), Style.HIDDEN if arc.hidden else Style.VISIBLE) for arc in drawing.arcs]
    extent = np.ptp(np.vstack([mark.points for mark in marks]), axis=0)
    size = np.maximum(extent * LONGER_SIDE / extent.max(), 1.0)
    width, height = (size + 2 * MARGIN).tolist()
    return Page(width, height, fitted(marks, MARGIN + np.array([[0, 0], size])))
