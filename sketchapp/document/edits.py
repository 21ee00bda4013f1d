"""Edits: each takes a document and returns a new one, with no repeated line and no line from a vertex to itself."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import compress

import numpy as np

from sketchapp.document import hinting
from sketchapp.document.document import Document, Line, Point
from sketchapp.geometry.arcs import Arc, chords_of
from sketchapp.geometry.arrays import Floats, diagonal, norms
from sketchapp.vectorise.ink import Ink, beside, size_of

INK_REACH = 0.03  # of the ink's size: how far a line's own ink may lie from it
TOUCHING = 0.003  # of the drawing's diagonal: an arc is joined to what lies this near it
TRIANGLE = np.array([0.0, 2.0, 4.0])  # angles of three points that fix an ellipse's frame


def add_vertex(document: Document, point: Point) -> tuple[Document, int]:
    """Returns the document with a new vertex, and that vertex's id."""
    vertex = document.next_id
    vertices = {**document.vertices, vertex: (float(point[0]), float(point[1]))}
    return replace(document, vertices=vertices, next_id=vertex + 1), vertex


def add_line(document: Document, start: int, end: int, hidden: bool = False) -> Document:
    """Join two vertices. Drawing over a line only restyles it."""
    if start == end:
        return document
    if (line := line_between(document, start, end)) is not None:
        return set_hidden(document, [line], hidden)
    lines = {**document.lines, document.next_id: Line(start, end, hidden)}
    return replace(document, lines=lines, next_id=document.next_id + 1)


def add_arc(document: Document, arc: Arc) -> Document:
    return replace(document, arcs={**document.arcs, document.next_id: arc}, next_id=document.next_id + 1)


def line_between(document: Document, start: int, end: int) -> int | None:
    either_way = {(start, end), (end, start)}
    return next((key for key, line in document.lines.items() if line[:2] in either_way), None)


def split_line(document: Document, line: int, point: Point) -> tuple[Document, int]:
    """Put a new vertex into a line, and return its id too. The first half keeps the line's id."""
    whole = document.lines[line]
    document, vertex = add_vertex(document, point)
    document = replace(document, lines={**document.lines, line: whole._replace(end=vertex)})
    document = hinting.after_split(document, whole.ends, vertex)
    return add_line(document, vertex, whole.end, whole.hidden), vertex


def move_vertices(document: Document, places: Mapping[int, Point], arcs: Mapping[int, Arc] | None = None) -> Document:
    """`arcs` move with them, to these places. Any other arc follows its ends."""
    arcs = arcs or {}
    moved = {vertex: (float(x), float(y)) for vertex, (x, y) in places.items()}
    if any(vertex in moved for vertex, _ in document.hints.pinned):  # the other pins would hold the old shape
        document = replace(document, hints=replace(document.hints, pinned=()))
    steps = np.reshape([(document.vertices[vertex], moved[vertex]) for vertex in moved], (-1, 2, 2))
    is_whole = len(arcs) == len(document.arcs) and moved.keys() >= ends_of(document, document.lines)
    if document.ink.strokes and is_whole:
        marks = [np.stack([document.arcs[key].at(TRIANGLE), arc.at(TRIANGLE)], axis=1) for key, arc in arcs.items()]
        before, after = np.concatenate([steps, *marks]).swapaxes(0, 1)
        if len(before) > 2:
            motion = np.linalg.lstsq(np.insert(before, 2, 1, axis=1), after)[0]
            document = replace(document, ink=document.ink.mapped(motion[:2], motion[2]))  # it goes with the drawing
    if still := {key: arc for key, arc in document.arcs.items() if key not in arcs and not arc.closed}:
        joints = [np.stack([document.arcs[key].ends, arc.ends], axis=1) for key, arc in arcs.items() if not arc.closed]
        arcs = {**arcs, **_followers(still, np.concatenate([steps, *joints]), touching(document))}
    return replace(document, vertices={**document.vertices, **moved}, arcs={**document.arcs, **arcs})


def _followers(arcs: Mapping[int, Arc], pulls: Floats, reach: float) -> dict[int, Arc]:
    """Returns the open arcs that are pulled along. `pulls` are (k, 2, 2) points, each before and after it moved."""
    ends, found = np.array([arc.ends for arc in arcs.values()]), {}
    low, high = pulls[:, 0].min(axis=0, initial=np.inf), pulls[:, 0].max(axis=0, initial=-np.inf)
    for key in compress(arcs, ((ends >= low - reach) & (ends <= high + reach)).all(axis=2).any(axis=1)):
        gaps = norms(arcs[key].ends[:, None] - pulls[:, 0])
        shifts = np.diff(pulls[gaps.argmin(axis=1)], axis=1)[:, 0] * (gaps.min(axis=1) <= reach)[:, None]
        if shifts.any():
            found[key] = arcs[key].between(arcs[key].ends + shifts)
    return found


def touching(document: Document) -> float:
    """How near an arc something must lie to be joined to it."""
    return TOUCHING * diagonal(document.drawing().extent)


def corners_on(document: Document, arcs: Collection[int]) -> set[int]:
    """The corners at these arcs' ends, and the loose ends of lines along them. Any other only lies there by chance."""
    if not arcs:
        return set()
    drawing, reach = document.drawing(), touching(document)
    used, on = np.flatnonzero(drawing.degrees), set[int]()
    points, is_loose = drawing.vertices[used], drawing.degrees[used] == 1
    for arc in (document.arcs[key] for key in arcs):
        on.update(used[is_loose][arc.nearest(points[is_loose])[1] <= reach])
        on.update(() if arc.closed else used[norms(points[:, None] - arc.ends).min(axis=1) <= reach])
    return {document.vertex_ids[index] for index in on}


def merge_vertices(document: Document, vertices: Collection[int], into: int) -> Document:
    """Hand the lines of `vertices` to `into`. Where two lines become one, it is dashed only if both were."""
    names = dict.fromkeys(set(vertices) - {into}, into)
    lines: dict[int, Line] = {}
    first_between: dict[frozenset[int], int] = {}
    for key, (start, end, hidden) in document.lines.items():
        line = Line(names.get(start, start), names.get(end, end), hidden)
        if line.start != line.end:
            first = first_between.setdefault(line.ends, key)
            kept = lines.get(first, line)
            lines[first] = kept._replace(hidden=kept.hidden and hidden)
    document = replace(document, design=document.design.renamed({key: key for key in document.vertices} | names))
    return _without_unused(hinting.after_merge(replace(document, lines=lines), names), {*vertices, into})


def erase(
    document: Document, vertices: Collection[int] = (), lines: Collection[int] = (), arcs: Collection[int] = ()
) -> Document:
    """Remove lines, arcs, and vertices with all their lines. A vertex goes with its last line, and so does ink."""
    vertices, lines = set(vertices), set(lines)
    lines |= {key for key, line in document.lines.items() if line.start in vertices or line.end in vertices}
    kept = {key: line for key, line in document.lines.items() if key not in lines}
    erased = {document.lines[key].ends for key in lines}
    left = replace(document, lines=kept, arcs={key: arc for key, arc in document.arcs.items() if key not in arcs})
    if document.ink.strokes and (lines or arcs):
        reach = INK_REACH * size_of(document.ink.strokes)
        area = beside(segments_of(document, lines, arcs), reach)
        area -= beside(segments_of(document, kept, left.arcs), reach / 2)
        left = replace(left, ink=Ink() if left.is_blank else document.ink.outside(area))
    return _without_unused(left, vertices | ends_of(document, lines), erased)


def set_hidden(document: Document, lines: Collection[int], hidden: bool, arcs: Collection[int] = ()) -> Document:
    curves = {key: replace(document.arcs[key], hidden=hidden) for key in arcs}
    restyled = {key: document.lines[key]._replace(hidden=hidden) for key in lines}
    return replace(document, lines={**document.lines, **restyled}, arcs={**document.arcs, **curves})


def ends_of(document: Document, lines: Collection[int]) -> set[int]:
    return {end for key in lines for end in document.lines[key][:2]}


def segments_of(document: Document, lines: Collection[int], arcs: Collection[int] = ()) -> Floats:
    """(m, 2, 2): both ends of each line, and then short chords that follow the arcs."""
    ends = np.array([document.vertices[end] for key in lines for end in document.lines[key][:2]]).reshape(-1, 2, 2)
    return np.concatenate([ends, chords_of(document.arcs[key] for key in arcs)])


def _without_unused(document: Document, candidates: set[int], erased: Collection[frozenset[int]] = ()) -> Document:
    """Other strays stay: they came with a file, whose indices they keep in step."""
    unused = candidates - ends_of(document, document.lines.keys())
    vertices = {key: point for key, point in document.vertices.items() if key not in unused}
    design = document.design.renamed({key: key for key in vertices})
    return hinting.after_erasing(replace(document, vertices=vertices, design=design), erased)
