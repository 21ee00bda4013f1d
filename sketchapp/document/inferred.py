"""Taking the lines that the solver inferred into the drawing."""

import numpy as np

from sketchapp.document import edits
from sketchapp.document.document import Document
from sketchapp.geometry.arrays import unit
from sketchapp.geometry.solid import Solid


def accept_inferred(document: Document, solid: Solid) -> Document:
    """They become dashed lines. `solid` is the document's own."""
    ids = dict(enumerate(document.vertex_ids))
    page = solid.camera.project(solid.as_drawn.vertices)[:, :2].tolist()
    for vertex in np.unique(solid.inferred).tolist():
        if vertex not in ids:
            document, ids[vertex] = edits.add_vertex(document, page[vertex])
        elif vertex not in solid.edges:
            document = _without_tee(document, ids[vertex])
    for start, end in solid.inferred:
        document = edits.add_line(document, ids[start], ids[end], hidden=True)
    return document


def _without_tee(document: Document, vertex: int) -> Document:
    """A line that ended on another is about to pass behind it, so the other is made whole again."""
    lines = [key for key, line in document.lines.items() if vertex in line.ends]
    if len(lines) != 3:
        return document
    others = [sum(document.lines[key].ends) - vertex for key in lines]
    ways = unit(np.array([document.vertices[other] for other in others]) - document.vertices[vertex])
    first, second = divmod(int((ways @ ways.T).argmin()), 3)
    hidden = document.lines[lines[first]].hidden and document.lines[lines[second]].hidden
    document = edits.add_line(document, others[first], others[second], hidden)
    return edits.erase(document, lines=[lines[first], lines[second]])
