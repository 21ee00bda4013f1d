"""The coordinates of a flat face: width and height within it, and depth outwards."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sketchapp.geometry.arrays import Floats, unit


@dataclass(frozen=True, eq=False)
class FaceFrame:
    """It may be left-handed, so that the mirror image of a body has the mirror image of its features."""

    origin: Floats
    axes: Floats  # (3, 3) rows: along the width, along the height, and the outward normal

    @property
    def normal(self) -> Floats:
        return self.axes[2]

    def at(self, points: Floats, height: float = 0.0) -> Floats:
        """Returns the (..., 3) points at (..., 2) coordinates in the face."""
        return self.origin + points @ self.axes[:2] + height * self.normal

    def local(self, points: Floats) -> Floats:
        return (points - self.origin) @ self.axes.T

    def about(self, origin: Floats) -> FaceFrame:
        return FaceFrame(origin, self.axes)

    def raised(self, height: float) -> FaceFrame:
        return self.about(self.origin + height * self.normal)

    def turned_to(self, origin: Floats, normal: Floats) -> FaceFrame:
        """Returns another face's frame, whose width and height follow this one's axes as nearly as they can."""
        in_plane = self.axes - np.outer(self.axes @ normal, normal)
        across = unit(in_plane[(np.linalg.norm(in_plane, axis=1) > 0.5).argmax()])
        up = np.cross(normal, across)
        leanings = self.axes @ up
        return FaceFrame(origin, np.array([across, up * np.sign(leanings[(np.abs(leanings) > 0.5).argmax()]), normal]))
