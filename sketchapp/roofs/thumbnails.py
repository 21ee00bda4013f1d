"""A scene at a glance: its prediction and its truth, seen from high above one corner."""

from dataclasses import dataclass

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.roofs.conventions import Conventions
from sketchapp.roofs.wireframe import Wireframe

MOST_EDGES = 600  # more would only be a blot
_VIEW = np.array([[0.94, 0.342, 0], [0.28, -0.77, -0.574]])  # the page's right and down, in a scene with +Z up


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """Segments are (k, 2, 2), about the origin with y down. A loose vertex is a segment of no length."""

    true: Floats
    predicted: Floats
    extent: Floats  # (2,) the width and height to show

    @classmethod
    def of(cls, prediction: Wireframe, truth: Wireframe | None, conventions: Conventions) -> "Thumbnail":
        """Returns a thumbnail of the truth and what is predicted near it, so that a stray vertex cannot shrink them."""
        view = (_VIEW @ conventions.upright).T
        true, predicted = (_segments(side) @ view for side in (truth or Wireframe(), prediction))
        framed = (true if len(true) else predicted).reshape(-1, 2)
        if not len(framed):
            return cls(true, predicted, np.ones(2))
        others, reach = predicted.reshape(-1, 2), 0.75 * np.ptp(framed, axis=0).max()
        near = np.abs(others - (framed.min(axis=0) + framed.max(axis=0)) / 2).max(axis=1) < reach
        framed = np.vstack([framed, others[near]])
        middle, extent = (framed.min(axis=0) + framed.max(axis=0)) / 2, np.maximum(np.ptp(framed, axis=0), 1e-9)
        far = 100 * extent.max()  # painters fail on huge coordinates
        return cls(true - middle, np.clip(predicted - middle, -far, far), extent)

    def placed(self, width: float, height: float) -> tuple[Floats, Floats]:
        """Returns the true and the predicted segments, fitted to a box whose corner is the origin."""
        size = np.array([width, height])
        scale = 0.88 * (size / self.extent).min()
        return self.true * scale + size / 2, self.predicted * scale + size / 2


def _segments(wireframe: Wireframe) -> Floats:
    links = wireframe.links
    loose = np.setdiff1d(np.arange(len(wireframe.vertices)), links)
    return wireframe.vertices[np.vstack([links, np.column_stack([loose, loose])])[:MOST_EDGES]]
