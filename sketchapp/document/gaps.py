"""Closing the gaps that a hand leaves round its curves, so that outlines close and arcs follow their lines."""

from dataclasses import replace

import numpy as np

from sketchapp.document import edits
from sketchapp.document.document import Document
from sketchapp.geometry.arcs import FULL_TURN
from sketchapp.geometry.arrays import Floats, norms
from sketchapp.vectorise.freehand import TIP_REACH

GAP = 12.0  # pixels
RUN_ON = 0.4  # radians
CARE = 0.4  # no end moves by more than this share of its line, or of its arc's chord


def with_gaps_closed(document: Document, base: Document, pixel: float) -> Document:
    """Returns the document with loose ends joined to what is near them.

    Only the loose ends of what `base` lacks are moved. `pixel` is a screen pixel's size on the page.
    """
    if not document.arcs:
        return document
    drawing = document.drawing()
    for index in np.flatnonzero(drawing.degrees == 1):
        if (vertex := document.vertex_ids[index]) not in base.vertices:
            (line,) = drawing.vertices[drawing.edges[(drawing.edges == index).any(axis=1)]]
            document = _landed(document, vertex, min(GAP * pixel, CARE * float(np.linalg.norm(line[1] - line[0]))))
    corners = [vertex for vertex in document.vertices if vertex not in base.vertices]
    document = _tips_merged(document, corners, TIP_REACH * pixel)
    for key in [key for key, arc in document.arcs.items() if key not in base.arcs and not arc.closed]:
        document = _stretched(document, key, GAP * pixel)
    return document


def _landed(document: Document, vertex: int, reach: float) -> Document:
    """Returns the document with a vertex on the end of an arc, or else on its side, if one is within reach."""
    drawing, point = document.drawing(), np.array(document.vertices[vertex])
    arcs = [drawing.arcs[index] for index in drawing.arcs_around(point, reach)]
    ends = [[end for arc in arcs if not arc.closed and arc.hidden == dashed for end in arc.ends] for dashed in (0, 1)]
    for options in (*ends, [arc.at(arc.nearest(point[None])[0])[0] for arc in arcs]):
        if (target := _nearest(options, point, reach)) is not None:
            return replace(document, vertices={**document.vertices, vertex: (float(target[0]), float(target[1]))})
    return document


def _tips_merged(document: Document, vertices: list[int], reach: float) -> Document:
    """Returns the document with one corner for any two of these loose ends that nearly meet, away from the arcs."""
    degrees, on_arcs = document.drawing().degrees, edits.corners_on(document, document.arcs)
    tips = [vertex for vertex in vertices if degrees[document.vertex_index[vertex]] == 1 and vertex not in on_arcs]
    while tips:
        tip = tips.pop()
        others = [other for other in tips if edits.line_between(document, tip, other) is None]
        gaps = norms(np.reshape([document.vertices[other] for other in others], (-1, 2)) - document.vertices[tip])
        if gaps.min(initial=reach) < reach:
            tips.remove(other := others[gaps.argmin()])
            x, y = np.add(document.vertices[tip], document.vertices[other]) / 2
            document = edits.merge_vertices(edits.move_vertices(document, {other: (x, y)}), [tip], other)
    return document


def _stretched(document: Document, key: int, reach: float) -> Document:
    """Returns the document with an arc's ends on the nearest corners, or ends of other arcs, that are within reach.

    It runs on along its own ellipse as far as that helps, and so stays on its ink.
    """
    arc, drawing = document.arcs[key], document.drawing()
    others = (
        other.ends for other in drawing.arcs if other is not arc and not other.closed and other.hidden <= arc.hidden
    )
    joints, ends = list(np.vstack([drawing.vertices[drawing.edges.ravel()], *others])), arc.ends
    reach = min(reach, CARE * float(np.linalg.norm(ends[1] - ends[0])))
    for side in range(2):
        if (target := _nearest(joints, ends[side], reach)) is not None:
            ends[side] = target
    if np.array_equal(ends, arc.ends):
        return document
    angles = arc.start + np.array([0, arc.sweep])
    headings = arc.headings(angles)
    angles += np.clip(np.vecdot(ends - arc.ends, headings) / np.vecdot(headings, headings), -RUN_ON, RUN_ON)
    arc = arc.piece(*angles) if 0 < angles[1] - angles[0] < FULL_TURN else arc
    return replace(document, arcs={**document.arcs, key: arc.between(ends)})


def _nearest(options: list[Floats], point: Floats, reach: float) -> Floats | None:
    gaps = norms(np.reshape(options, (-1, 2)) - point)
    return options[gaps.argmin()] if gaps.min(initial=reach) < reach else None
