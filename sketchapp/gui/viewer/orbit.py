"""Where a 3D view looks from."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from enum import Enum

import numpy as np
from PySide6.QtGui import QMatrix3x3, QQuaternion

from sketchapp.geometry.arrays import Floats

EYE_DISTANCE = 3.6  # in perspective, in units of `reach`
LENS_FADE = 8.0  # degrees of orbiting, over which a drawing's own projection gives way to the view's


class Standpoint(Enum):
    """Standard views, as degrees round to the right of the front, and above the level."""

    FRONT = (0.0, 0.0)
    BACK = (180.0, 0.0)
    RIGHT = (90.0, 0.0)
    LEFT = (-90.0, 0.0)
    TOP = (0.0, 90.0)
    BOTTOM = (0.0, -90.0)
    ISOMETRIC = (45.0, math.degrees(math.atan(math.sqrt(0.5))))


@dataclass(frozen=True, eq=False)
class Orbit:
    rotation: Floats = field(default_factory=lambda: np.eye(3))  # rows: the screen's right, up and out, in the world
    target: Floats = field(default_factory=lambda: np.zeros(3))
    reach: float = 1.0  # world units from the middle of the view to its nearer side
    perspective: bool = False
    # To look as an oblique or perspective drawing does. They mean what a `Camera`'s do, about the target.
    shear: Floats = field(default_factory=lambda: np.zeros(2))
    convergence: float = 0.0

    def turned(self, up: Floats, around: float, above: float) -> Orbit:
        """The eye moved by these angles in degrees, as round a turntable whose axis is `up`."""
        rotation = _turn(np.array([1.0, 0, 0]), above) @ self.rotation @ _turn(up, -around)
        kept = math.exp(-math.hypot(around, above) / LENS_FADE)
        return replace(self, rotation=rotation, shear=self.shear * kept, convergence=self.convergence * kept)

    def from_standpoint(self, level: Floats, standpoint: Standpoint) -> Orbit:
        """`level` has the model's right, up and front as its rows."""
        return Orbit(level, self.target, self.reach, self.perspective).turned(level[1], *standpoint.value)

    def panned(self, offset: Floats) -> Orbit:
        """The scene moved right and up by `offset`, in units of `reach`."""
        return replace(self, target=self.target - self.reach * offset @ self.rotation[:2])

    def zoomed(self, factor: float, about: Floats) -> Orbit:
        """Magnified, keeping still the point that is `about` from the middle, in units of `reach`."""
        return replace(self.panned(about * (1 / factor - 1)), reach=self.reach / factor)

    def towards(self, other: Orbit, fraction: float) -> Orbit:
        start, end = (QQuaternion.fromRotationMatrix(QMatrix3x3(o.rotation.ravel().tolist())) for o in (self, other))
        return Orbit(
            _matrix(QQuaternion.slerp(start, end, fraction)),
            self.target + (other.target - self.target) * fraction,
            self.reach * (other.reach / self.reach) ** fraction,
            other.perspective,
            self.shear + (other.shear - self.shear) * fraction,
            self.convergence + (other.convergence - self.convergence) * fraction,
        )

    def matrix(self, width: float, height: float, depth: float) -> Floats:
        """World to clip space, keeping what is within `depth` of the target."""
        return self.projection(width, height, depth) @ self.view

    @property
    def view(self) -> Floats:
        """World to the eye's axes, about the target and in units of `reach`."""
        view = np.eye(4)
        view[:3] = np.c_[self.rotation, -self.rotation @ self.target] / self.reach
        return view

    def projection(self, width: float, height: float, depth: float) -> Floats:
        depth = max(depth / self.reach, 1.0)
        projection = np.diag([min(width, height) / width, min(width, height) / height, -1 / depth, 1.0])
        projection[:2, 2] = projection[:2, :2] @ self.shear
        convergence = self.convergence * self.reach + self.perspective / EYE_DISTANCE
        if (spread := abs(convergence) * depth) > 1e-6:
            near, far = max(1 - spread, 0.015), 1 + spread  # as values of w
            projection[3, 2] = -convergence
            projection[2] = (projection[3] * (far + near) - [0, 0, 0, 2 * far * near]) / (far - near)
            projection[2] *= np.sign(convergence)
        return projection


def _turn(axis: Floats, degrees: float) -> Floats:
    return _matrix(QQuaternion.fromAxisAndAngle(axis[0], axis[1], axis[2], degrees))


def _matrix(turn: QQuaternion) -> Floats:
    return np.array(turn.toRotationMatrix().data()).reshape(3, 3).T  # Qt stores columns
