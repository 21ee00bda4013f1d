"""How far a solid is from the truth that came with its drawing."""

import numpy as np

from sketchapp.document.document import Document
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.solid import Solid
from sketchapp.hillclimb.error import depth_error

STRAYED = 0.05  # of the true diagonal: a corner dragged further over the page is no longer the true one
FEWEST = 4


def truth_error(document: Document, solid: Solid) -> float | None:
    """Algorithm 2 for each corner, as a share of the true diagonal. None if too little of the true drawing is left."""
    used = set(solid.edges.ravel().tolist())
    corners = {k: document.truth[key] for k, key in enumerate(document.vertices) if key in document.truth and k in used}
    if len(corners) < FEWEST:
        return None
    truth, found = np.array(list(corners.values())), solid.as_drawn.vertices[list(corners)]
    moved, size = document.drawing().vertices[list(corners)] - truth[:, :2], diagonal(truth)
    kept = np.linalg.norm(moved - np.median(moved, axis=0), axis=1) < STRAYED * size
    if kept.sum() < max(FEWEST, len(corners) / 2):
        return None
    return depth_error(found[kept, 2], truth[kept, 2]) / int(kept.sum()) / size
