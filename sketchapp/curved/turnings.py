"""Revolutions that some of the ink suggests. Each is the solid between its axis and a line, an arc or a chain."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from sketchapp.curved.outlines import Corner, LooseSweep, profile_of
from sketchapp.curved.planes import Plane, Track
from sketchapp.curved.profiles import likeliest
from sketchapp.geometry.sweeps import Sweep

LEAST_TURN = 0.5  # radians of ink, for a circle to be a rim
WHOLE = 4.5  # and for an outline to be a whole ball's
LARGEST = 0.8  # radius, over the diagonal


def turnings(plane: Plane) -> Iterator[LooseSweep]:
    rims = [circle for circle in plane.circles if circle.length > LEAST_TURN * circle.radius < LEAST_TURN * LARGEST]
    for ball in plane.balls:
        if ball.length > WHOLE * ball.radius and plane.axis == 2:
            yield from _turned(plane, ball.origin, (0, -ball.radius), (0, ball.radius), math.pi)
        for rim in (*rims, ball):
            yield from _domes(plane, rim, ball)
    for rim in (*rims, *plane.balls):
        yield from _along_silhouettes(plane, rim)
    for one, other in combinations((*rims, *plane.balls), 2):
        yield from _between(plane, *sorted((one, other), key=lambda rim: (rim in plane.balls, -rim.length)))
    for rim in rims:
        yield from _through_all(plane, rim, rims)


def _through_all(plane: Plane, first: Track, rims: list[Track]) -> Iterator[LooseSweep]:
    """Through the widest rim at each level, from the lowest up. Piece by piece, a pulley's cones would have no seat."""
    rises = ((plane.rise(rim.origin - first.origin), rim.radius) for rim in rims)
    levels: list[list[complex]] = []
    for rise, radius in sorted((rise, radius) for rise, radius in rises if rise is not None):
        levels += [[]] if not levels or rise - levels[-1][0].imag > plane.reach / 2 else []
        levels[-1].append(complex(radius, rise))
    has_steps = any(np.ptp(np.real(level)) > plane.reach for level in levels[1:-1])
    if len(levels) > 3 and not has_steps and abs(levels[0][0].imag) < plane.reach:
        points = [max(level, key=lambda point: point.real) for level in levels]
        corners = [Corner(point, 0.0) for point in (1j * points[0].imag, *points, 1j * points[-1].imag)]
        if (profile := profile_of(corners, 0.0)) is not None:
            yield LooseSweep(Sweep(plane.axis, True, profile, np.array([first.origin.real, first.origin.imag])), None)


def _between(plane: Plane, rim: Track, other: Track) -> Iterator[LooseSweep]:
    """A cylinder, a cone or a quarter round."""
    rise, step = plane.rise(other.origin - rim.origin), abs(other.radius - rim.radius)
    if rise is None or abs(rise) < plane.reach / 2:
        return
    if step < plane.reach:
        yield from _turned(plane, rim.origin, (rim.radius, 0), (rim.radius, rise))
    if step > plane.reach / 2:
        yield from _turned(plane, rim.origin, (rim.radius, 0), (other.radius, rise))
        for turn in (math.pi / 2, -math.pi / 2) if abs(step - abs(rise)) < plane.reach else ():
            yield from _turned(plane, rim.origin, (rim.radius, 0), (other.radius, rise), turn)


def _along_silhouettes(plane: Plane, rim: Track) -> Iterator[LooseSweep]:
    """A line that touches a rim touches every circle of its cylinder or cone, as far as the line goes."""
    rises = []
    for line in (*plane.rulings, *plane.lines):
        # In the line's own frame, the real part is along it and the imaginary part is a radius.
        centre, drift = (rim.origin - line.origin) / line.way, plane.drift / line.way
        if abs(abs(centre.imag) - rim.radius) > 1.5 * plane.reach or abs(drift.real) < 0.1 * abs(drift):
            continue
        taper = drift.imag * math.copysign(1, centre.imag)
        ends = [(place - centre.real) / drift.real for span in line.inked for place in span]
        if min(map(abs, ends)) > 0.1 + 2 * plane.reach and min(ends) * max(ends) > 0:
            continue
        for rise in (end for end in ends if abs(end) > 1.5 * plane.reach):
            if abs(taper) < 1e-6:
                rises.append(rise)
                continue
            radius = rim.radius + taper * rise
            end = (radius, rise) if radius > 2 * plane.reach else (0.0, -rim.radius / taper)
            yield from _turned(plane, rim.origin, (rim.radius, 0), end)
    for rise in (*likeliest(rises, plane.reach), 0.0):
        yield from _turned(plane, rim.origin, (rim.radius, 0), (rim.radius, rise))


def _domes(plane: Plane, rim: Track, ball: Track) -> Iterator[LooseSweep]:
    rise = plane.rise(ball.origin - rim.origin)
    if rise is not None and abs(math.hypot(rim.radius, rise) - ball.radius) < 2 * plane.reach:
        for sign in (1, -1):
            turn = math.atan2(rim.radius, -sign * rise)
            yield from _turned(plane, rim.origin, (rim.radius, 0), (0, rise + sign * ball.radius), turn)


def _turned(
    plane: Plane, centre: complex, first: tuple[float, float], last: tuple[float, float], turn: float = 0.0
) -> Iterator[LooseSweep]:
    """Each end is a radius and a level. A positive turn bulges outwards."""
    is_cylinder, rise = first[0] == last[0] and not turn, last[1]
    low, high = sorted((complex(*first), complex(*last)), key=lambda end: end.imag)
    high += 1j * plane.reach * (low.imag == high.imag)
    turn *= abs(turn) > 0.01
    corners = [Corner(1j * low.imag, 0), Corner(low, turn), Corner(high, 0), Corner(1j * high.imag, 0)]
    if (profile := profile_of(corners, 0.0)) is not None:
        sweep = Sweep(plane.axis, True, profile, np.array([centre.real, centre.imag]))
        yield LooseSweep(sweep, rise if is_cylinder else None)
