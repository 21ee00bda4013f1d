"""What a curved solid carries beside its flat-faced approximation: its sweeps, and which true face each facet is of."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.naming import Made
from sketchapp.geometry.sweeps import SweptBody

Source = tuple[int, int]  # a sweep, and its side. An extrusion's start and end are counted after its sides


@dataclass(frozen=True, eq=False)
class Curved:
    body: SweptBody
    own: int  # how many of the solid's vertices are the drawing's
    patches: Ints  # for each of the solid's faces, the true face that it is part of
    keys: tuple[Made, ...]  # the name of each true face
    sources: tuple[Source, ...]  # what made each
    flat: tuple[bool, ...]  # whether each is a plane
    box: Floats  # (2, 3): the least and greatest corners of the true surfaces, in the body's frame
    body_volume: float  # in the body's frame
    frame: Floats  # (4, 3) rows: the body's axes and origin in the solid's frame, which may scale or mirror it

    @property
    def volume(self) -> float:
        """The true volume, in the solid's frame."""
        return self.body_volume * abs(float(np.linalg.det(self.frame[:3])))

    @property
    def box_corners(self) -> Floats:
        """The (8, 3) corners of its box, in the solid's frame."""
        return self.in_solid(np.array(list(product(*self.box.T))))

    def in_solid(self, points: Floats) -> Floats:
        """Takes (..., 3) points from the body's frame to the solid's."""
        return points @ self.frame[:3] + self.frame[3]

    def in_body(self, points: Floats) -> Floats:
        return (points - self.frame[3]) @ np.linalg.inv(self.frame[:3])

    def mapped(self, matrix: Floats, shift: Floats | float = 0.0) -> Curved:
        """Follows a solid whose vertices are multiplied by a (3, 3) similarity on their right, and then shifted."""
        return replace(self, frame=self.frame @ matrix + np.outer([0, 0, 0, 1], shift))
