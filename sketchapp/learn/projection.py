"""The projection tool: one view of a known object, as a drawing that carries its truth."""

from dataclasses import replace

import numpy as np

from sketchapp.cad.hidden_edges import hidden_edges
from sketchapp.document.document import Document
from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.solid import Solid

PAGE_SIZE = 560.0  # the drawing's diagonal


def project(solid: Solid, rotation: Floats, jitter: float = 0.0, dashes: bool = False, seed: int = 0) -> Document:
    """A drawing of the solid in orthographic projection, with its true depths.

    `rotation` has the page's right, up and out as rows. `jitter` is a deviation, as a share of the diagonal.
    """
    seen = solid.vertices @ rotation.T
    seen *= PAGE_SIZE / diagonal(seen[:, :2])
    page = seen[:, :2] + np.random.default_rng(seed).normal(0, jitter * PAGE_SIZE, (len(seen), 2))
    drawing = Drawing.checked(page, solid.edges, hidden_edges(seen, solid.edges, solid.faces) if dashes else None)
    return replace(Document.from_drawing(drawing), truth={k: (x, y, z) for k, (x, y, z) in enumerate(seen.tolist())})
