"""Features that begin as lines on the page: a flat outline to revolve, and outlines drawn over a solid's face."""

from contextlib import suppress

import numpy as np
import shapely

from sketchapp.cad.sites import Site, site_of
from sketchapp.cad.turning_profile import PROFILE, is_one_outline, outline_of
from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.geometry.features import Marking, Revolve
from sketchapp.gui.canvas.canvas import Canvas
from sketchapp.gui.canvas.page import Pointer
from sketchapp.gui.features.panes import PartPane
from sketchapp.gui.features.pick_model import PickModel
from sketchapp.gui.features.sketching import DrawingPath
from sketchapp.vectorise.ink import ON_LINE, Ink, size_of

CLOSED = 0.25  # of a stroke's diagonal: the gap between its ends
MOST_READ = 40  # outlines of each kind


def revolve_outline(canvas: Canvas, pixel: Floats) -> None:
    """Turns the drawing, which must be one outline, about its straight side at a pixel."""
    document = canvas.session.document
    loop, lines = outline_of(document.drawing()), canvas.page.item_at(pixel).lines
    if not (lines and is_one_outline(document.drawing())):
        raise ValueError("Draw half of the profile as one closed outline, then click the line to turn it about.")
    face = tuple(document.vertex_ids[corner] for corner in loop) if loop else PROFILE
    axis = document.lines[min(lines)][:2]
    canvas.session.commit(
        document.adding(Revolve(face, None, axis, name=document.design.fresh_name("revolve"))), "Revolve"
    )


def outlines_drawn(part: PickModel, canvas: Canvas) -> list[Site]:
    """The drawing's own lines and closed pen strokes that only lie on a face, as markings that could be pushed."""
    document, pane, to_pixels = canvas.session.document, PartPane.of(part, canvas), canvas.page.viewport.to_pixels
    ends = document.drawing().vertices[np.array(part.model.solid.seams, int).reshape(-1, 2)]
    paths = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(ends))) if len(ends) else []
    markings = [_read(pane, to_pixels(shapely.get_coordinates(path)), by_hand=False) for path in paths[:MOST_READ]]
    markings += [_read(pane, to_pixels(path), by_hand=True) for path in _loops(document.ink)[:MOST_READ]]
    return [site_of(marking, part.datums) for marking in markings if marking]


def _loops(ink: Ink) -> list[Floats]:
    """The closed strokes that were not read as lines. A stroke's markings may be only pieces of it."""
    unread = shapely.MultiLineString([marking.path for marking in ink.markings]).buffer(ON_LINE * size_of(ink.strokes))
    paths = (stroke.path for stroke in ink.strokes)
    closed = (path for path in paths if np.linalg.norm(path[0] - path[-1]) < CLOSED * diagonal(path))
    return [path for path in closed if shapely.contains_xy(unread, *path.T).mean() > 0.5]


def _read(pane: PartPane, pixels: Floats, *, by_hand: bool) -> Marking | None:
    with suppress(ValueError):
        path = DrawingPath(pane, Pointer(pixels[0]), lambda: "pen")
        return path.add_stroke(pixels) if by_hand else path.add_lines(pixels)
    return None
