"""Making profiles from corners and the angles that their sides turn through."""

from __future__ import annotations

import cmath
import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.sweeps import CENTRE, CORNER, RADIUS, Sweep


class Corner(NamedTuple):
    point: complex
    turn: float  # of the side that leaves it, anticlockwise


class LooseSweep(NamedTuple):
    """A sweep that is right on the page, at any depth. The ink that suggests it lies at 0 on its axis."""

    sweep: Sweep
    rise: float | None  # where its other end was drawn, or 0 if nowhere; None if that end cannot be moved


def turn_through(start: complex, middle: complex, end: complex) -> float:
    """The anticlockwise angle that the arc through three points turns by."""
    return 2 * cmath.phase((end - middle) * (middle - start).conjugate())


def middle_of(start: complex, end: complex, turn: float) -> complex:
    """The point halfway along a side."""
    return (start + end) / 2 - 0.5j * (end - start) * math.tan(turn / 4)


def fillet(apex: complex, arriving: complex, leaving: complex, reach: float) -> tuple[Corner, complex]:
    """The arc that rounds a corner between two unit headings, from `reach` before it; and where that arc ends."""
    return Corner(apex - reach * arriving, cmath.phase(leaving / arriving)), apex + reach * leaving


def profile_of(corners: list[Corner], shortest: float) -> Floats | None:
    """The anticlockwise profile, without corners that are repeated or in a straight line. None if it has no area."""
    corners, index = list(corners), 0
    while index < len(corners) > 1:
        before, (point, turn), after = corners[index - 1], corners[index], corners[(index + 1) % len(corners)].point
        bend = abs(((point - before.point).conjugate() * (after - point)).imag)
        longer = max(abs(point - before.point), abs(after - point))
        if abs(after - point) < 1e-6 or (not turn and not before.turn and bend < 0.3 * shortest * longer):
            del corners[index]
            index = 0
        else:
            index += 1
    area = perimeter = 0.0
    for (point, turn), (after, _) in zip(corners, corners[1:] + corners[:1], strict=True):
        area += (point.conjugate() * after).imag / 2
        area += abs(after - point) ** 2 * (turn - math.sin(turn)) / (8 * math.sin(turn / 2) ** 2) if turn else 0
        perimeter += abs(after - point)
    if abs(area) <= 0.05 * shortest * perimeter:
        return None
    if area < 0:
        corners = [Corner(corners[k].point, -corners[k - 1].turn) for k in reversed(range(len(corners)))]
    return rows_of(corners)


def rows_of(corners: list[Corner]) -> Floats:
    rows = []
    for (point, turn), (after, _) in zip(corners, corners[1:] + corners[:1], strict=True):
        centre = (point + after) / 2 + 0.5j * (after - point) / math.tan(turn / 2) if turn else 0j
        radius = math.copysign(abs(point - centre), turn) if turn else 0.0
        rows.append((point.real, point.imag, centre.real, centre.imag, radius))
    return np.array(rows)


def frustum(axis: int, bottom: tuple[float, float], top: tuple[float, float]) -> Sweep:
    """About an axis through the origin. Each end is a radius and a level."""
    points = 1j * bottom[1], complex(*bottom), complex(*top), 1j * top[1]
    return Sweep(axis, True, rows_of([Corner(point, 0.0) for point in points]), np.zeros(2))


def reshaped(sweep: Sweep, corners: list[Corner]) -> Sweep | None:
    """With another profile. None if two of its corners coincide."""
    if any(abs(corner.point - corners[k - 1].point) < 1e-7 for k, corner in enumerate(corners)):
        return None
    return replace(sweep, profile=_on_axis(rows_of(corners)) if sweep.turned else rows_of(corners))


def _on_axis(profile: Floats) -> Floats:
    """An arc that ends on the axis is a ball's, and so has its centre there."""
    for side, following in zip(profile, np.roll(profile, -1, axis=0), strict=True):
        if side[4] and not (side[0] and following[0]) and side[1] != following[1]:
            level = (side[:2] @ side[:2] - following[:2] @ following[:2]) / (2 * (side[1] - following[1]))
            side[2:] = 0, level, np.hypot(side[0], side[1] - level)
    return profile


def corners_of(sweep: Sweep) -> list[Corner]:
    return list(map(Corner, (sweep.profile[:, CORNER] @ [1, 1j]).tolist(), sweep.turns.tolist()))


def ring_of(sweep: Sweep, steps: int) -> Floats:
    """(n, steps, 2): points along each side, none of them at its ends."""
    shares = (np.arange(steps) + 0.5) / steps
    corners, centres = (sweep.profile[:, columns, None].swapaxes(1, 2) @ [1, 1j] for columns in (CORNER, CENTRE))
    straight = corners + shares * (np.roll(corners, -1, axis=0) - corners)
    bent = centres + (corners - centres) * np.exp(1j * shares * sweep.turns[:, None])
    points = np.where(sweep.profile[:, RADIUS, None] == 0, straight, bent)
    return np.stack([points.real, points.imag], axis=-1)


@lru_cache(maxsize=4096)
def is_simple(sweep: Sweep) -> bool:
    """Whether its profile is anticlockwise, and crosses neither itself nor its axis."""
    if not np.isfinite(sweep.profile).all():
        return False
    points = np.concatenate([sweep.profile[:, None, CORNER], ring_of(sweep, 6)], axis=1).reshape(-1, 2)
    ring = shapely.LinearRing(points)
    return bool(ring.is_simple and ring.is_ccw and not (sweep.turned and points[:, 0].min() < -1e-9))
