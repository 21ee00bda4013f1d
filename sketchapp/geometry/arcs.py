"""Arcs of ellipses on the page, which is how circles in space are drawn."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from sketchapp.geometry.arrays import Floats

Pair = tuple[float, float]
FULL_TURN = 2 * math.pi


@dataclass(frozen=True)
class Arc:
    """The points centre + cos(t) * radii[0] + sin(t) * radii[1], for t from `start` to `start + sweep`."""

    centre: Pair
    radii: tuple[Pair, Pair]  # conjugate, so that they stay valid under any affine map
    start: float = 0.0
    sweep: float = FULL_TURN  # positive, and at most a full turn
    hidden: bool = False

    @property
    def closed(self) -> bool:
        return self.sweep >= FULL_TURN

    @property
    def ends(self) -> Floats:
        """(2, 2): its first and last points."""
        return self.at(np.array([self.start, self.start + self.sweep]))

    def at(self, angles: Floats) -> Floats:
        """(n, 2) points of its ellipse."""
        return self.centre + np.column_stack([np.cos(angles), np.sin(angles)]) @ self.radii

    def path(self, tolerance: float) -> Floats:
        """(n, 2) points from end to end, whose chords stray from it by no more than the tolerance."""
        step = math.sqrt(8 * tolerance / max(np.linalg.norm(self.radii, 2), tolerance))
        return self.at(self.start + np.linspace(0, self.sweep, max(4, math.ceil(self.sweep / step)) + 1))

    def mapped(self, matrix: Floats, shift: Floats) -> Arc:
        """With each point multiplied by a (2, 2) matrix on its right, and then shifted."""
        (x, y), (first, second) = (self.centre @ matrix + shift).tolist(), (self.radii @ matrix).tolist()
        return replace(self, centre=(x, y), radii=(tuple(first), tuple(second)))
