"""Taking the lines that the solver inferred into the drawing."""

from sketchapp.document import edits
from sketchapp.document.document import Document
from sketchapp.geometry.solid import Solid


def accept_inferred(document: Document, solid: Solid) -> Document:
    """They become dashed lines. `solid` is the document's own."""
    ids = dict(enumerate(document.vertex_ids))
    page = solid.camera.project(solid.vertices)[:, :2].tolist()
    for line in solid.inferred:
        for vertex in line:
            if vertex not in ids:
                document, ids[vertex] = edits.add_vertex(document, page[vertex])
        document = edits.add_line(document, ids[line[0]], ids[line[1]], hidden=True)
    return document
