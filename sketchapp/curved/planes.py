"""The ink as it would lie in a plane across one axis. Points of that plane are complex numbers, u + iv."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchapp.curved.pieces import BALL, CIRCLE, SLOPING, Carrier, Pieces
from sketchapp.curved.tracing import CircleFit
from sketchapp.geometry.arcs import FULL_TURN
from sketchapp.geometry.arrays import Floats, norms

GRAZING = 0.45  # radians: a hand's lines that meet more gently are tangent


@dataclass(frozen=True, eq=False)
class Track:
    """A line or a circle, with the stretches of it that are inked. A place on it is a distance or an angle."""

    origin: complex  # a point of a line, or a circle's centre
    way: complex  # a line's unit direction
    radius: float  # 0 for a line
    inked: list[tuple[float, float]]

    @property
    def is_square(self) -> bool:
        """Whether it is a line along an axis."""
        return not self.radius and abs(self.way.real * self.way.imag) < 1e-9

    @property
    def length(self) -> float:
        return sum(last - first for first, last in self.inked) * (self.radius or 1)

    def at(self, place: float) -> complex:
        return self.origin + (cmath.rect(self.radius, place) if self.radius else place * self.way)

    def place_of(self, point: complex) -> float:
        return cmath.phase(point - self.origin) if self.radius else ((point - self.origin) / self.way).real

    def share_inked(self, first: float, last: float) -> float:
        low, high = min(first, last), max(first, last)
        shifts = (-2 * FULL_TURN, -FULL_TURN, 0, FULL_TURN) if self.radius else (0,)
        overlaps = (min(high, end + shift) - max(low, start + shift) for start, end in self.inked for shift in shifts)
        return sum(overlap for overlap in overlaps if overlap > 0) / (high - low)


@dataclass(frozen=True, eq=False)
class Plane:
    """The one through the body's origin."""

    pieces: Pieces
    axis: int

    @property
    def reach(self) -> float:
        return self.pieces.tracing.reach

    @cached_property
    def drift(self) -> complex:
        """How far a point seems to move in this plane for each unit that it moves along the axis."""
        return complex(self.from_page(self.pieces.view.matrix[:, self.axis]))

    def from_page(self, points: Floats) -> np.ndarray:
        return points @ self._inverse.T @ [1, 1j]

    def on_page(self, offset: complex) -> complex:
        return offset.real * self._axes[0] + offset.imag * self._axes[1]

    @cached_property
    def circles(self) -> list[Track]:
        return self._tracks([CIRCLE + self.axis])

    @cached_property
    def lines(self) -> list[Track]:
        """Those that could lie in it."""
        return self._tracks(model for model in range(SLOPING + 1) if model != self.axis)

    @cached_property
    def rulings(self) -> list[Track]:
        """The lines along the axis."""
        return self._tracks([self.axis])

    @cached_property
    def balls(self) -> list[Track]:
        """For each ball's outline, the equator that it would have."""
        found = []
        for (centre, radius, _), runs in self.pieces.carriers[BALL]:
            turn = norms(np.diff(runs, axis=1)).sum() / radius
            found.append(Track(complex(self.from_page(centre)), 1, float(radius), [(0.0, float(turn))]))
        return found

    def rise(self, offset: complex) -> float | None:
        """How far along the axis one point is from another, if their offset is that way on the page."""
        ratio = self.on_page(offset) / (step := self.on_page(self.drift))
        return ratio.real if abs(ratio.imag * step) < self.reach * (1 + 2 * abs(ratio.real * step)) else None

    def meeting(self, one: Track, other: Track, near: complex) -> complex | None:
        """Where two tracks cross or touch, nearest to a point."""
        one, other = sorted((one, other), key=lambda track: track.radius)
        if not other.radius:
            sine = (one.way / other.way).imag
            return one.at(((other.origin - one.origin) / other.way).imag / sine) if abs(sine) > 0.05 else None
        apart = one.origin - other.origin
        if one.radius:
            if abs(apart) < self.reach:
                return None
            reach = (abs(apart) ** 2 + other.radius**2 - one.radius**2) / (2 * abs(apart))
            foot, way = other.origin + reach * apart / abs(apart), 1j * apart / abs(apart)
        else:
            foot, way = one.at(one.place_of(other.origin)), one.way
        depth = other.radius - abs(foot - other.origin)
        half = math.sqrt(max(other.radius**2 - abs(foot - other.origin) ** 2, 0))
        if depth <= 0 or (depth < 0.7 * self.reach and half < 2 * GRAZING * other.radius):
            return foot
        return min(foot + half * way, foot - half * way, key=lambda point: abs(point - near))

    @cached_property
    def _inverse(self) -> Floats:
        return np.linalg.inv(self.pieces.view.plane(self.axis)).astype(float)

    @cached_property
    def _axes(self) -> list[complex]:
        return ([1, 1j] @ self.pieces.view.plane(self.axis)).tolist()

    def _tracks(self, models: Iterable[int]) -> list[Track]:
        return [self._track(carrier) for model in models for carrier in self.pieces.carriers[model]]

    def _track(self, carrier: Carrier) -> Track:
        runs = self.from_page(np.array(carrier.runs))
        if isinstance(fit := carrier.fit, CircleFit):
            origin, way, radius = complex(*fit.centre), 1 + 0j, float(fit.radius)
            places = np.unwrap(np.angle(runs - origin))
            places -= (places.min(axis=1, keepdims=True) + math.pi) // FULL_TURN * FULL_TURN
        else:
            origin, way, radius = complex(self.from_page(fit.middle)), complex(self.from_page(fit.way)), 0.0
            places = ((runs - origin) / (way := way / abs(way))).real
        inked: list[tuple[float, float]] = []
        gap = self.reach / (radius or 1)
        for first, last in sorted(zip(places.min(axis=1).tolist(), places.max(axis=1).tolist(), strict=True)):
            if inked and first < inked[-1][1] + gap:
                first, earlier = inked.pop()
                last = max(last, earlier)
            inked.append((first, last))
        while radius and len(inked) > 1 and inked[-1][1] + gap > inked[0][0] + FULL_TURN:
            inked[-1] = inked[-1][0], max(inked[-1][1], inked.pop(0)[1] + FULL_TURN)
        return Track(origin, way, radius, inked)
