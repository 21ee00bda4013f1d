"""How a solid lands on the page."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from sketchapp.geometry.arrays import Floats


class Projection(StrEnum):
    ORTHOGRAPHIC = "orthographic"
    OBLIQUE = "oblique"
    PERSPECTIVE = "perspective"


@dataclass(frozen=True)
class Camera:
    """A projection onto the page z = 0, in the drawing's frame: x right, y up, z towards the viewer."""

    name: str = "orthographic"  # as a person would call it, such as "isometric" or "two-point perspective"
    shear: tuple[float, float] = (0.0, 0.0)  # oblique: how far a point moves on the page for each unit of z
    centre: tuple[float, float] = (0.0, 0.0)  # perspective: the point of the page that the eye is over
    convergence: float = 0.0  # perspective: 1 / the eye's distance from the page

    @property
    def projection(self) -> Projection:
        if self.convergence:
            return Projection.PERSPECTIVE
        return Projection.OBLIQUE if any(self.shear) else Projection.ORTHOGRAPHIC

    def project(self, points: Floats) -> Floats:
        """(n, 3) points as page x, page y and nearness. Planes stay planes."""
        centre = np.array([*self.centre, 0.0])
        sheared = points - centre + points[:, 2:] * [*self.shear, 0.0]
        return centre + sheared / (1 - self.convergence * points[:, 2:])

    def lift(self, seen: Floats) -> Floats:
        """The inverse of `project`."""
        centre = np.array([*self.centre, 0.0])
        sheared = (seen - centre) / (1 + self.convergence * seen[:, 2:])
        return centre + sheared - sheared[:, 2:] * [*self.shear, 0.0]
