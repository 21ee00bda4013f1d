"""Edits: each takes a document and returns a new one, with no repeated line and no line from a vertex to itself."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from sketchapp.document import hinting
from sketchapp.document.document import Document, Line, Point
from sketchapp.geometry.arrays import Floats
from sketchapp.vectorise.ink import Ink, beside, size_of

INK_REACH = 0.03  # of the ink's size: how far a line's own ink may lie from it


def add_vertex(document: Document, point: Point) -> tuple[Document, int]:
    """Also returns the new vertex's id."""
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


def move_vertices(document: Document, places: Mapping[int, Point]) -> Document:
    moved = {vertex: (float(x), float(y)) for vertex, (x, y) in places.items()}
    if any(vertex in moved for vertex, _ in document.hints.pinned):  # the other pins would hold the old shape
        document = replace(document, hints=replace(document.hints, pinned=()))
    if document.ink.strokes and len(moved) > 2 and moved.keys() >= ends_of(document, document.lines):
        before = np.array([(*document.vertices[vertex], 1) for vertex in moved])
        motion = np.linalg.lstsq(before, np.array(list(moved.values())))[0]
        document = replace(document, ink=document.ink.mapped(motion[:2], motion[2]))  # it goes with the whole drawing
    return replace(document, vertices={**document.vertices, **moved})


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


def erase(document: Document, vertices: Collection[int] = (), lines: Collection[int] = ()) -> Document:
    """Remove lines, and vertices with all their lines. A vertex goes with its last line, and ink with its line."""
    vertices, lines = set(vertices), set(lines)
    lines |= {key for key, line in document.lines.items() if line.start in vertices or line.end in vertices}
    kept = {key: line for key, line in document.lines.items() if key not in lines}
    erased = {document.lines[key].ends for key in lines}
    ink = document.ink if kept or not lines else Ink()
    if ink.strokes and lines:
        reach = INK_REACH * size_of(ink.strokes)
        area = beside(segments_of(document, lines), reach) - beside(segments_of(document, kept), reach / 2)
        ink = ink.outside(area)
    return _without_unused(replace(document, lines=kept, ink=ink), vertices | ends_of(document, lines), erased)


def set_hidden(document: Document, lines: Collection[int], hidden: bool) -> Document:
    restyled = {key: document.lines[key]._replace(hidden=hidden) for key in lines}
    return replace(document, lines={**document.lines, **restyled})


def ends_of(document: Document, lines: Collection[int]) -> set[int]:
    return {end for key in lines for end in document.lines[key][:2]}


def segments_of(document: Document, lines: Collection[int]) -> Floats:
    """(m, 2, 2): both ends of each."""
    return np.array([document.vertices[end] for key in lines for end in document.lines[key][:2]]).reshape(-1, 2, 2)


def _without_unused(document: Document, candidates: set[int], erased: Collection[frozenset[int]] = ()) -> Document:
    """Other strays stay: they came with a file, whose indices they keep in step."""
    unused = candidates - ends_of(document, document.lines.keys())
    vertices = {key: point for key, point in document.vertices.items() if key not in unused}
    design = document.design.renamed({key: key for key in vertices})
    return hinting.after_erasing(replace(document, vertices=vertices, design=design), erased)
