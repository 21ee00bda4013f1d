"""Arcs of ellipses on the page, which is how circles in space are drawn."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sketchapp.geometry.arrays import Floats, norms

Pair = tuple[float, float]
FULL_TURN = 2 * math.pi
MOST_CHORDS = 4096
SAMPLES = 64  # round an arc, from the nearest of which Newton's method starts
FINE = 2e-4  # of an arc's size: a tolerance at which its chords look like it


@dataclass(frozen=True)
class Arc:
    """The points centre + cos(t) * radii[0] + sin(t) * radii[1], for t from `start` to `start + sweep`."""

    centre: Pair
    radii: tuple[Pair, Pair]  # conjugate, so that they stay valid under any affine map
    start: float = 0.0
    sweep: float = FULL_TURN  # positive, and at most a full turn
    hidden: bool = False

    @classmethod
    def of(cls, centre: Floats, radii: Floats, start: float = 0.0, sweep: float = FULL_TURN) -> Arc:
        """Returns an arc from arrays. A negative sweep gives the same points in the same order."""
        (x, y), ((a, b), (c, d)), way = map(float, centre), np.asarray(radii, float).tolist(), -1 if sweep < 0 else 1
        return cls((x, y), ((a, b), (way * c, way * d)), float(way * start), min(float(way * sweep), FULL_TURN))

    @property
    def numbers(self) -> tuple[float, ...]:
        return *self.centre, *self.radii[0], *self.radii[1], self.start, self.sweep, float(self.hidden)

    @property
    def principal(self) -> Floats:
        """(2, 2): its ellipse's major and minor radii. A circle's lie along the page's axes."""
        _, lengths, ways = np.linalg.svd(self.radii)
        return lengths[:, None] * (np.eye(2) if math.isclose(*lengths, rel_tol=1e-6) else ways)

    @cached_property
    def size(self) -> float:
        """Its ellipse's major radius."""
        (a, b), (c, d) = self.radii
        return (math.hypot(a + d, b - c) + math.hypot(a - d, b + c)) / 2

    @cached_property
    def box(self) -> Floats:
        """(2, 2): the least and the greatest corner."""
        turning = np.concatenate([self.furthest(way) for way in np.eye(2)])
        points = np.vstack([self.ends, self.at(self.within(turning))])
        return np.array([points.min(axis=0), points.max(axis=0)])

    @property
    def closed(self) -> bool:
        return self.sweep >= FULL_TURN

    @property
    def ends(self) -> Floats:
        """(2, 2): its first and last points."""
        return self._ends.copy()

    @cached_property
    def _ends(self) -> Floats:
        return self.at(np.array([self.start, self.start + self.sweep]))

    def at(self, angles: Floats) -> Floats:
        """(n, 2) points of its ellipse."""
        return self.centre + np.column_stack([np.cos(angles), np.sin(angles)]) @ self.radii

    def headings(self, angles: Floats) -> Floats:
        """(n, 2) derivatives of `at`."""
        return np.column_stack([-np.sin(angles), np.cos(angles)]) @ self.radii

    def furthest(self, way: Floats) -> Floats:
        """The two angles at which its ellipse reaches furthest in a direction, and furthest against it."""
        first, second = self.radii @ way
        return math.atan2(second, first) + np.array([0, math.pi])

    def within(self, angles: Floats) -> Floats:
        """Returns the angles that are on the arc, counted on from its start."""
        turns = (angles - self.start) % FULL_TURN
        return self.start + turns[turns <= self.sweep]

    def nearest(self, points: Floats) -> tuple[Floats, Floats]:
        """Returns, for each of (n, 2) points: the angle at which it comes nearest, and the distance there."""
        samples, step = np.linspace(self.start, self.start + self.sweep, SAMPLES, retstep=True)
        angles = samples[norms(points[:, None] - self.at(samples)).argmin(axis=1)]
        for _ in range(5):
            on, headings = self.at(angles), self.headings(angles)
            speeds = np.vecdot(headings, headings)
            slopes = np.maximum(speeds + np.vecdot(points - on, on - self.centre), speeds / 4 + 1e-300)
            angles = angles + np.clip(np.vecdot(points - on, headings), -step * slopes, step * slopes) / slopes
            angles = self.within(angles) if self.closed else angles.clip(self.start, self.start + self.sweep)
        return angles, norms(points - self.at(angles))

    def piece(self, first: float, last: float) -> Arc:
        """Returns the arc of its ellipse between two angles."""
        return replace(self, start=float(first), sweep=min(float(last - first), FULL_TURN))

    def between(self, ends: Floats) -> Arc:
        """Returns the arc with these (2, 2) ends, and the same sweep.

        Its ellipse keeps its shape, and so its plane in space.
        """
        chord, turn = np.linalg.lstsq(np.transpose(self.radii), ends[1] - ends[0])[0], np.exp(1j * self.sweep) - 1
        first = complex(*chord) / turn  # where it starts, from its centre, in the frame of its radii
        if not first:
            return self
        centre = ends[0] - np.array([first.real, first.imag]) @ self.radii
        arc = Arc.of(centre, abs(first) * np.array(self.radii), np.angle(first), self.sweep)
        return replace(arc, hidden=self.hidden)

    def path(self, tolerance: float = 0.0) -> Floats:
        """(n, 2) points from end to end, whose chords stray from it by no more than the tolerance, if there is one."""
        return self.at(self.start + np.linspace(0, self.sweep, self.chord_count(tolerance) + 1))

    def chord_count(self, tolerance: float) -> int:
        step = math.sqrt(8 * (min(tolerance / max(self.size, 1e-300), 1) or FINE))
        return max(4, math.ceil(min(self.sweep / step, MOST_CHORDS)))

    def mapped(self, matrix: Floats, shift: Floats) -> Arc:
        """Returns the arc with each point multiplied by a (2, 2) matrix on its right, and then shifted."""
        return mapped_arcs([self], matrix, shift)[0]


def mapped_arcs(arcs: Iterable[Arc], matrix: Floats, shift: Floats) -> list[Arc]:
    """`Arc.mapped` for many, in plain floats, since a drag maps thousands for each frame."""
    ((p, q), (r, s)), (across, up), found = matrix.tolist(), shift.tolist(), []
    for arc in arcs:
        (x, y), ((a, b), (c, d)) = arc.centre, arc.radii
        radii = (a * p + b * r, a * q + b * s), (c * p + d * r, c * q + d * s)
        found.append(Arc((x * p + y * r + across, x * q + y * s + up), radii, arc.start, arc.sweep, arc.hidden))
    return found


def chords_of(arcs: Iterable[Arc], tolerance: float = 0.0) -> Floats:
    """(m, 2, 2) segments that follow the arcs."""
    paths = [arc.path(tolerance) for arc in arcs]
    return np.concatenate([np.empty((0, 2, 2)), *(np.stack([path[:-1], path[1:]], axis=1) for path in paths)])
