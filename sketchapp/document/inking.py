"""Adding the pen's strokes to a document, and mending by hand how they were read.

A stroke is straightened and joined at once. `ink_reading` then reads the whole run of strokes together.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress

import numpy as np
import shapely

from sketchapp.document import edits
from sketchapp.document.document import Document, PenRun
from sketchapp.document.gaps import with_gaps_closed
from sketchapp.document.joining import with_strokes
from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, diagonal, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.segments import distances_to
from sketchapp.vectorise import freehand
from sketchapp.vectorise.ink import Ink, InkStroke, outside, size_of
from sketchapp.vectorise.stroke import Stroke

HAND_PIXELS = 2.0  # how closely anyone places a corner
USUAL_PIXELS = 360  # across a sketch, for which the pen's tolerances are made
STRAIGHT_ON = np.cos(np.radians(20))


def run_of(document: Document) -> PenRun | None:
    """The run of strokes that the document ends with, unless it has been edited since."""
    run = document.pen_run
    return run if run and run.shown == document else None


def is_unread(document: Document) -> bool:
    return (run := run_of(document)) is not None and run.unread


def with_ink(
    document: Document, stroke: InkStroke, lines: Sequence[Stroke], pixel: float, arcs: Sequence[Arc] = ()
) -> Document:
    """Returns the document with one more stroke, which was cut into lines or arcs.

    `pixel` is a screen pixel's size on the page.
    """
    plain = replace(document, pen_run=None)
    run = run_of(document) or PenRun(plain, plain, plain, unread=False)
    traced = with_strokes(replace(run.traced, next_id=document.next_id), lines, pixel, fixed=run.base.vertices)
    traced = with_gaps_closed(reduce(edits.add_arc, arcs, traced), run.base, pixel)
    if run.base.is_blank:
        traced = replace(traced, hints=replace(traced.hints, least_error=HAND_PIXELS * pixel))
    # Lines that were read some other way stay until the next reading, or they would flicker.
    follows = all(getattr(document, part) == getattr(run.traced, part) for part in ("vertices", "lines", "arcs"))
    ink = replace(document.ink, strokes=(*document.ink.strokes, stroke))
    shown = replace(traced if follows else plain, ink=ink, next_id=traced.next_id)
    return replace(shown, pen_run=PenRun(run.base, traced, shown, unread=True))


def with_rough_lines(document: Document, lines: Sequence[Stroke], size: float) -> Document:
    """Joined as loosely as suits a sketch of this size. No corner that is there moves. Dashes reach further."""
    reaching = [replace(line, reach=(freehand.TIP_REACH * (1 + line.hidden),) * 2) for line in lines]
    return with_strokes(document, reaching, size / USUAL_PIXELS, fixed=document.vertices)


def with_curves(document: Document, drawing: Drawing, error: float) -> Document:
    """Returns the document with the lines and arcs that rough strokes were read as.

    Corners are joined as far as the hand's error allows.
    """
    lines = map(Stroke, drawing.vertices[drawing.edges], drawing.hidden.tolist())
    joined = with_strokes(document, list(lines), error / HAND_PIXELS / 2, fixed=document.vertices)
    hints = replace(document.hints, least_error=max(error, document.hints.least_error))
    curved = replace(reduce(edits.add_arc, drawing.arcs, joined), hints=hints)
    return with_gaps_closed(curved, document, diagonal(curved.drawing().extent) / USUAL_PIXELS)


def nearest_stroke(strokes: Sequence[InkStroke], point: Floats, reach: float) -> tuple[int, Floats] | None:
    """Returns the index of the nearest stroke, and its nearest point."""
    lines, place = [shapely.LineString(stroke.path) for stroke in strokes], shapely.Point(point)
    distances = shapely.distance(np.array(lines, object), place)
    if not lines or distances.min() > reach:
        return None
    return int(distances.argmin()), shapely.get_coordinates(shapely.shortest_line(lines[distances.argmin()], place))[0]


def marking_as_lines(document: Document, index: int) -> Document:
    """Returns the document with a marking as lines, or as an arc. Raises ValueError if it is some other curve."""
    markings = list(document.ink.markings)
    marking = markings.pop(index)
    size = diagonal(np.concatenate([document.drawing().extent, marking.path]))
    pixel = size / USUAL_PIXELS
    lines, arcs = freehand.lines_and_arcs(marking.path / pixel)
    if not lines and not arcs:
        raise ValueError("it is neither straight nor an arc of an ellipse")
    for arc in arcs:
        document = edits.add_arc(document, replace(arc.mapped(pixel * np.eye(2), np.zeros(2)), hidden=marking.hidden))
        document = replace(
            document, hints=replace(document.hints, least_error=max(document.hints.least_error, HAND_PIXELS * pixel))
        )
    lines = [replace(line, ends=line.ends * pixel, hidden=marking.hidden) for line in lines]
    return replace(with_rough_lines(document, lines, size), ink=replace(document.ink, markings=tuple(markings)))


def line_as_marking(document: Document, line: int) -> Document:
    """Returns the document with a line as a marking. Its ends go too, where they only met the side of another line."""
    start, end, hidden = document.lines[line]
    marking = InkStroke(edits.segments_of(document, [line])[0], hidden)
    ink = Ink(document.ink.strokes or (marking,), (*document.ink.markings, marking))
    document = edits.erase(document, lines=[line])
    for vertex in (start, end):
        if len(others := _neighbours(document, vertex)) == 2:
            ways = unit(np.array([document.vertices[other] for other in others]) - document.vertices[vertex])
            document = without_bend(document, vertex) if ways[0] @ ways[1] < -STRAIGHT_ON else document
    return replace(document, ink=ink)


def arc_as_marking(document: Document, arc: int) -> Document:
    marking = InkStroke(document.arcs[arc].path(), document.arcs[arc].hidden)
    ink = Ink(document.ink.strokes or (marking,), (*document.ink.markings, marking))
    return replace(edits.erase(document, arcs=[arc]), ink=ink)


def without_bend(document: Document, vertex: int) -> Document:
    """Returns the document with one line in place of the two that meet at a vertex. Any other vertex stays."""
    if len(others := _neighbours(document, vertex)) != 2:
        return document
    hidden = all(line.hidden for line in document.lines.values() if vertex in line.ends)
    joined = edits.add_line(document, others[0], others[1], hidden)
    return replace(edits.erase(joined, vertices=[vertex]), ink=document.ink)


def with_bend(document: Document, point: Floats) -> Document:
    """Returns the document with the nearest line bent to pass through a point."""
    nearest = int(distances_to(edits.segments_of(document, document.lines), point).argmin())
    return edits.split_line(document, document.line_ids[nearest], (point[0], point[1]))[0]


def without_markings_at(document: Document, path: Floats, reach: float = 0.0) -> Document:
    """Less each marking that comes within reach of an (n, 2) path, and less the ink under it."""
    markings = np.array([shapely.LineString(each.path) for each in document.ink.markings], object)
    if not (touched := shapely.distance(markings, shapely.LineString(path)) <= reach).any():
        return document
    wiped = shapely.GeometryCollection(list(markings[touched])).buffer(size_of(document.ink.strokes) / USUAL_PIXELS)
    kept = tuple(compress(document.ink.markings, ~touched))
    return replace(document, ink=Ink(outside(document.ink.strokes, wiped), kept))


def _neighbours(document: Document, vertex: int) -> list[int]:
    return [line.start + line.end - vertex for line in document.lines.values() if vertex in line.ends]
