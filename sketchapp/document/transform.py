"""Copying, mirroring, scaling and turning part of a drawing."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from sketchapp.document import edits
from sketchapp.document.document import Document, Line
from sketchapp.geometry.arcs import mapped_arcs
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.facts import Hints

LEFT_FOR_RIGHT, TOP_FOR_BOTTOM = np.diag([-1.0, 1.0]), np.diag([1.0, -1.0])


def turning(angle: float) -> Floats:
    """Returns the matrix of an anticlockwise turn, in radians."""
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def bounds(document: Document, vertices: Collection[int], arcs: Collection[int] = ()) -> Floats:
    """(2, 2): the least and the greatest corner."""
    points = np.vstack([*(document.vertices[vertex] for vertex in vertices), *(document.arcs[arc].box for arc in arcs)])
    return np.array([points.min(axis=0), points.max(axis=0)])


def transformed(
    document: Document,
    vertices: Collection[int],
    matrix: Floats,
    about: Floats,
    shift: Floats | float = 0.0,
    arcs: Collection[int] = (),
) -> Document:
    """Pinned corners take their depths along, provided that they all move and keep their shape."""
    offset = about + shift - about @ matrix.T
    points = np.reshape([document.vertices[vertex] for vertex in vertices], (-1, 2)) @ matrix.T + offset
    curves = dict(zip(arcs, mapped_arcs((document.arcs[key] for key in arcs), matrix.T, offset), strict=True))
    moved = edits.move_vertices(document, dict(zip(vertices, points.tolist(), strict=True)), curves)
    longest, shortest = np.linalg.svdvals(matrix).tolist()
    if np.isclose(longest, shortest) and all(vertex in vertices for vertex, _ in document.hints.pinned):
        pinned = tuple((vertex, depth * longest) for vertex, depth in document.hints.pinned)
        return replace(moved, hints=replace(moved.hints, pinned=pinned))
    return moved


def excerpt(document: Document, lines: Collection[int], arcs: Collection[int] = ()) -> Document:
    """Returns a document of those lines and arcs alone, with what the user has said of them."""
    ends = edits.ends_of(document, lines)
    said = document.hints.renamed({vertex: vertex for vertex in ends}, {arc: arc for arc in arcs})
    return Document(
        {vertex: point for vertex, point in document.vertices.items() if vertex in ends},
        {key: line for key, line in document.lines.items() if key in lines},
        document.next_id,
        arcs={key: arc for key, arc in document.arcs.items() if key in arcs},
        hints=Hints(said.required, said.vetoed),
    )


def with_copy(document: Document, part: Document, shift: Floats) -> tuple[Document, list[int]]:
    """Returns the document with a copy added, and the new lines' ids. The new arcs come last among the document's."""
    names = {vertex: document.next_id + index for index, vertex in enumerate(part.vertices)}
    first = document.next_id + len(names)
    places = (part.drawing().vertices + shift).tolist()
    vertices = {name: (x, y) for name, (x, y) in zip(names.values(), places, strict=True)}
    lines = {first + k: Line(names[a], names[b], hidden) for k, (a, b, hidden) in enumerate(part.lines.values())}
    arc_names = {arc: first + len(lines) + index for index, arc in enumerate(part.arcs)}
    arcs = {arc_names[key]: arc.mapped(np.eye(2), shift) for key, arc in part.arcs.items()}
    return replace(
        document,
        vertices={**document.vertices, **vertices},
        lines={**document.lines, **lines},
        arcs={**document.arcs, **arcs},
        next_id=first + len(lines) + len(arcs),
        hints=document.hints | part.hints.renamed(names, arc_names),
    ), list(lines)


def welded(document: Document, moved: Collection[int], reach: float) -> Document:
    """Returns the document with each moved corner joined to any other that it has landed on."""
    still = sorted(edits.ends_of(document, document.lines) - set(moved))
    places = np.array([document.vertices[vertex] for vertex in still]).reshape(-1, 2)
    for vertex in moved if still else ():
        distances = np.hypot(*(places - document.vertices.get(vertex, np.inf)).T)
        if distances.min() < reach and (target := still[distances.argmin()]) in document.vertices:
            document = edits.merge_vertices(document, [vertex], target)
    return document
