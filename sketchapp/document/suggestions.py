"""The lines that a solid's problems name, but that are not drawn: what the solver suggests drawing next."""

import numpy as np

from sketchapp.document import edits
from sketchapp.document.document import Document
from sketchapp.geometry.arrays import Floats, Ints, diagonal, norms
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.problem import Status
from sketchapp.geometry.segments import feet
from sketchapp.geometry.solid import Solid

BENT = 0.04  # of its length: a line that was drawn in pieces strays no further from straight
ON_LINE = 1e-6  # of the diagonal
MOST_SUGGESTED = 100


def suggested_lines(drawing: Drawing, solid: Solid) -> Ints:
    """(m, 2) of the solid's vertices, among which are any new corners."""
    drawn = set(map(frozenset, drawing.edges.tolist()))
    named = dict.fromkeys(line for each in solid.problems for line in each.edges if frozenset(line) not in drawn)
    if not named or solid.status not in (Status.INCOMPLETE, Status.UNDERDETERMINED):
        return np.empty((0, 2), np.int64)
    lines = np.array(list(named)[:MOST_SUGGESTED])
    starts, ends = on_page(drawing, solid)[lines.T]
    gaps = feet(np.linspace(starts, ends, 5).reshape(-1, 2), drawing.vertices[drawing.edges])[0].min(axis=1)
    return lines[gaps.reshape(5, -1).max(axis=0) > BENT * norms(ends - starts)]


def on_page(drawing: Drawing, solid: Solid) -> Floats:
    """Each of the solid's vertices: where it was drawn or, if it was not, where it would be."""
    return np.vstack([drawing.vertices, solid.camera.project(solid.as_drawn.vertices[len(drawing.vertices) :])[:, :2]])


def accept_suggested(document: Document, solid: Solid, lines: Ints) -> Document:
    """`solid` is the document's own. A new corner that falls on a line splits it."""
    page, ids = on_page(document.drawing(), solid), dict(enumerate(document.vertex_ids))
    for line in lines.tolist():
        for vertex in (vertex for vertex in line if vertex not in ids):
            gaps = feet(page[[vertex]], edits.segments_of(document, document.line_ids))[0][0]
            if gaps.min() < ON_LINE * diagonal(page):
                document, ids[vertex] = edits.split_line(document, document.line_ids[gaps.argmin()], page[vertex])
            else:
                document, ids[vertex] = edits.add_vertex(document, page[vertex])
        document = edits.add_line(document, ids[line[0]], ids[line[1]])
    return document
