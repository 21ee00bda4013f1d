"""Taking the lines that the solver inferred into the drawing."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from sketchapp.document import edits, hinting
from sketchapp.document.document import Document, Line
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.camera import Projection
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.problem import Status
from sketchapp.geometry.segments import feet
from sketchapp.geometry.solid import Solid

ON_EDGE = 1e-3  # of the diagonal


def accept_inferred(document: Document, solid: Solid) -> Document:
    """Returns the document with the inferred lines.

    Other solids have the same wireframe, so a guess is also pinned where it is.
    """
    if not solid.inferred:
        return document
    solid = solid.as_drawn if solid.skeleton is None else replace(solid.as_drawn, edges=solid.skeleton)
    whole, ids = _completed(document, solid)
    is_guess = solid.status == Status.UNDERDETERMINED or document.choice.required
    if not is_guess or solid.camera.projection != Projection.ORTHOGRAPHIC:  # pins hold in no other view
        return whole
    seen = solid.camera.project(solid.vertices).tolist()
    places = {ids[vertex]: (seen[vertex][0], seen[vertex][1]) for vertex in np.unique([*solid.edges, *solid.seams])}
    hints = replace(whole.hints, pinned=tuple((ids[vertex], seen[vertex][2]) for vertex in np.unique(solid.edges)))
    return replace(whole, vertices={**whole.vertices, **places}, hints=hints, choice=Hints())


def with_inferred(document: Document, solid: Solid) -> Document:
    """The drawing becomes the solid's wireframe, dashed where it was inferred. `solid` is the document's own.

    Every vertex keeps its index, though one where a line only passed out of sight is left unused.
    """
    return _completed(document, solid.as_drawn)[0]


def _completed(document: Document, solid: Solid) -> tuple[Document, dict[int, int]]:
    """Returns the document with the solid's lines, and the id of each of the solid's vertices."""
    ids, seen = dict(enumerate(document.vertex_ids)), solid.camera.project(solid.vertices)
    for vertex in np.setdiff1d(solid.inferred, list(ids)).tolist():
        document, ids[vertex] = edits.add_vertex(document, (seen[vertex, 0], seen[vertex, 1]))
    before = {line.ends: key for key, line in document.lines.items()}
    lines, next_id = {}, document.next_id
    for start, end, hidden in _wireframe(solid):
        if (key := before.pop(frozenset((ids[start], ids[end])), None)) is not None:
            lines[key] = document.lines[key]
        else:
            lines[next_id], next_id = Line(ids[start], ids[end], hidden), next_id + 1
    document = hinting.after_erasing(replace(document, lines=dict(sorted(lines.items())), next_id=next_id), before)
    return document, ids


def _wireframe(solid: Solid) -> list[tuple[int, int, bool]]:
    """Returns the solid's seams, and its edges, each whole but for where a seam ends on it.

    Those mostly inferred are hidden.
    """
    points, reach = solid.vertices, ON_EDGE * diagonal(solid.vertices[solid.edges.ravel()])
    stops = np.setdiff1d(np.array(solid.seams, int), solid.edges)
    gaps, shares = feet(points[stops], points[solid.edges])
    lines: list[tuple[int, int]] = []
    for edge, (start, end) in enumerate(solid.edges.tolist()):
        own = np.flatnonzero(gaps[:, edge] < reach)
        lines += pairwise([start, *stops[own[shares[own, edge].argsort()]].tolist(), end])
    middles = points[np.array(lines)].mean(axis=1)
    hidden = feet(middles, points[np.array(solid.inferred, int).reshape(-1, 2)])[0].min(axis=1, initial=np.inf) < reach
    return [(*line, flag) for line, flag in zip(lines, hidden.tolist(), strict=True)] + [
        (*s, False) for s in solid.seams
    ]
