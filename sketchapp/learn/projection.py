"""The projection tool: one view of a known object, as a drawing that carries its truth."""

from dataclasses import replace

import numpy as np
import shapely

from sketchapp.document.document import Document
from sketchapp.geometry.arrays import Face, Flags, Floats, Ints, diagonal, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.solid import Solid, area_vector

PAGE_SIZE = 560.0  # the drawing's diagonal


def project(solid: Solid, rotation: Floats, jitter: float = 0.0, dashes: bool = False, seed: int = 0) -> Document:
    """`rotation` has the page's right, up and out as rows. `jitter` is a deviation, as a share of the diagonal."""
    seen = solid.vertices @ rotation.T
    seen *= PAGE_SIZE / diagonal(seen[:, :2])
    page = seen[:, :2] + np.random.default_rng(seed).normal(0, jitter * PAGE_SIZE, (len(seen), 2))
    drawing = Drawing.checked(page, solid.edges, hidden_edges(seen, solid.edges, solid.faces) if dashes else None)
    return replace(Document.from_drawing(drawing), truth={k: (x, y, z) for k, (x, y, z) in enumerate(seen.tolist())})


def hidden_edges(seen: Floats, edges: Ints, faces: list[Face]) -> Flags:
    """The edges of which more than half is behind some face. `seen` is page x, page y and nearness."""
    along = np.linspace(0.02, 0.98, 25)[:, None]
    samples = seen[edges[:, 0], None] * (1 - along) + seen[edges[:, 1], None] * along
    covered = np.zeros(samples.shape[:2], bool)
    for face in faces:
        normal, corners = unit(area_vector(seen, face[:1])), np.concatenate(face)
        behind = (samples - seen[face[0][0]]) @ normal * np.sign(normal[2]) < -1e-6 * diagonal(seen)
        behind[np.isin(edges, corners).all(axis=1)] = False  # its own, which rounding may have put off its plane
        outline = shapely.Polygon(seen[face[0], :2], [seen[loop, :2] for loop in face[1:]])
        covered |= behind & shapely.contains_xy(outline, samples[..., 0], samples[..., 1])
    return covered.mean(axis=1) > 0.5
