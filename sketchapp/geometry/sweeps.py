"""A curved body: extrusions and revolutions of lines and arcs, added and cut away in order."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.camera import Camera

CORNER, CENTRE, RADIUS = slice(0, 2), slice(2, 4), 4  # the columns of a profile


@dataclass(frozen=True, eq=False)
class Sweep:
    """A closed, anticlockwise profile, extruded along one of the body's axes or turned about a line that way.

    Each row of the profile is a side: the corner (u, v) where it starts, and its centre and radius if it is an arc.
    The radius is 0 for a straight side, and negative for an arc that runs clockwise. No arc is a whole circle, since
    a cylinder is a turned rectangle.

    With `across` the two other axes in cyclic order, an extrusion's (u, v) are its coordinates on those, and its
    `place` is its least and greatest coordinates on `axis`. A revolution's u is the distance from its line and v the
    coordinate on `axis`, and its `place` is where its line is on the axes `across`.
    """

    axis: int  # 0, 1 or 2
    turned: bool
    profile: Floats  # (n, 5)
    place: Floats  # (2,)
    adds: bool = True

    @property
    def across(self) -> list[int]:
        return [(self.axis + 1) % 3, (self.axis + 2) % 3]

    @property
    def chords(self) -> Floats:
        """(n, 2): from the start of each side to its end."""
        return np.roll(self.profile[:, CORNER], -1, axis=0) - self.profile[:, CORNER]

    @cached_property
    def turns(self) -> Floats:
        """(n,): the anticlockwise angle that each side turns through, which is 0 if it is straight."""
        corners, centres, radii = self.profile[:, CORNER], self.profile[:, CENTRE], self.profile[:, RADIUS]
        first, last = (corners - centres) @ [1, 1j], (np.roll(corners, -1, axis=0) - centres) @ [1, 1j]
        return np.sign(radii) * (np.sign(radii) * np.angle(last * first.conj()) % (2 * np.pi))


@dataclass(frozen=True, eq=False)
class SweptBody:
    """Sweeps in the body's own frame, which has the drawing's scale, and how that frame lies in the drawing's."""

    sweeps: tuple[Sweep, ...]  # the first one adds
    axes: Floats  # (3, 3) rows: the body's x, y and z (up), orthonormal and right-handed
    origin: Floats  # (3,)
    camera: Camera

    def in_drawing(self, points: Floats) -> Floats:
        """(n, 3) points of the body's frame, in the drawing's."""
        return self.origin + points @ self.axes
