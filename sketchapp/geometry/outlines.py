"""Closed outlines to cut, pad or revolve. Each lies about its own centre, in the width and height of its face."""

from __future__ import annotations

from typing import Self

import numpy as np
from msgspec.structs import replace

from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.lengths import LONGEST, millimetres, number_in, text_in, turn
from sketchapp.geometry.naming import Change, Checked, Offsets, changed_offsets, offset_list

MOST_CORNERS = 1000
STEP = np.radians(7.5)  # between the points that stand for an arc


class _Outline(Checked, frozen=True, tag_field="kind", tag=str.lower, kw_only=True):
    offsets: Offsets = ()  # of its centre, from up to two edges or faces; may be given as a dict

    def path(self) -> tuple[Floats, Floats]:
        """Its (n, 2) corners, and the bulge of the side that leaves each.

        As in DXF, a bulge is the tangent of a quarter of an arc's anticlockwise sweep: 0 is straight, 1 a semicircle.
        """
        raise NotImplementedError

    def ring(self) -> Floats:
        """(k, 2) points round it, which follow its arcs closely."""
        corners, bulges = self.path()
        return np.vstack(list(map(arc_points, corners, np.roll(corners, -1, axis=0), bulges)))

    def changed(self, change: Change) -> Self:
        return replace(self, offsets=changed_offsets(self.offsets, change))

    def label(self, unit: str) -> str:
        width, height = np.ptp(self.ring(), axis=0)
        return f"{number_in(unit, width)} × {text_in(unit, height)}"


class Rectangle(_Outline, frozen=True):
    """Its width runs from the face's first named corner to its second."""

    width: float
    height: float

    def __post_init__(self) -> None:
        self._check(width=millimetres, height=millimetres, offsets=offset_list)

    def path(self) -> tuple[Floats, Floats]:
        return np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [self.width / 2, self.height / 2], np.zeros(4)


class Circle(_Outline, frozen=True):
    diameter: float

    def __post_init__(self) -> None:
        self._check(diameter=millimetres, offsets=offset_list)

    def path(self) -> tuple[Floats, Floats]:
        return np.array([[1, 0], [-1, 0]]) * self.diameter / 2, np.ones(2)

    def label(self, unit: str) -> str:
        return f"Ø{text_in(unit, self.diameter)}"


class Slot(_Outline, frozen=True):
    """With round ends, which its `length` includes. It is turned `angle` degrees from the face's width."""

    length: float
    width: float
    angle: float = 0.0

    def __post_init__(self) -> None:
        self._check(length=millimetres, width=millimetres, angle=turn, offsets=offset_list)
        if self.length <= self.width:
            raise ValueError("a slot must be longer than it is wide")

    def path(self) -> tuple[Floats, Floats]:
        corners = Rectangle(self.length - self.width, self.width).path()[0]
        cos, sin = np.cos(np.radians(self.angle)), np.sin(np.radians(self.angle))
        return corners @ np.array([[cos, sin], [-sin, cos]]), np.array([0.0, 1, 0, 1])

    def label(self, unit: str) -> str:
        return f"{number_in(unit, self.length)} × {text_in(unit, self.width)}"


class Polygon(_Outline, frozen=True):
    """Straight sides and, where a side has a bulge, arcs."""

    points: tuple[tuple[float, float], ...]
    bulges: tuple[float, ...] = ()  # see `path`
    trimmed: bool = False  # only what lies within its face counts

    def __post_init__(self) -> None:
        self._check(points=lambda points: tuple((float(x), float(y)) for x, y in points), offsets=offset_list)
        self._check(bulges=lambda bulges: tuple(map(float, bulges)), trimmed=bool)
        if not (2 if any(self.bulges) else 3) <= len(self.points) <= MOST_CORNERS:
            raise ValueError(f"a polygon has from 3 to {MOST_CORNERS} corners, not {len(self.points)}")
        if len(self.bulges) not in (0, len(self.points)):
            raise ValueError("a polygon needs a bulge for each of its sides, or none")
        if not (np.abs([*np.ravel(self.points), *self.bulges]) <= LONGEST).all():
            raise ValueError("a polygon's points and bulges must be usable numbers")

    def path(self) -> tuple[Floats, Floats]:
        return np.array(self.points), np.array(self.bulges or [0.0] * len(self.points))


Outline = Rectangle | Circle | Slot | Polygon


def arc_points(start: Floats, end: Floats, bulge: float, count: int = 0) -> Floats:
    """(k, 2) evenly spaced points of a side, from its start and short of its end."""
    if not bulge:
        return np.linspace(start, end, count or 1, endpoint=False)
    sweep, (first, last) = 4 * np.arctan(bulge), np.array([start, end]) @ [1, 1j]
    centre = (first + last) / 2 + 1j * (last - first) * (1 - bulge**2) / (4 * bulge)
    turns = np.linspace(0, sweep, count or max(2, round(abs(sweep) / STEP)), endpoint=False)
    points = centre + (first - centre) * np.exp(1j * turns)
    return np.column_stack([points.real, points.imag])
