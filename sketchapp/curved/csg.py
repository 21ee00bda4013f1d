"""Constructive solid geometry on sweeps: which points are inside, and where a ray meets their faces."""

from __future__ import annotations

import math
import typing
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats
from sketchapp.geometry.sweeps import CENTRE, CORNER, RADIUS, Sweep
from sketchapp.geometry.triples import Vector, mix
from sketchapp.kernels import kernel, kernel_part

# The columns of a sweep's head. Its sides are the rows FIRST to LAST, and its bounding box is LOW to HIGH.
AXIS, TURNED, ADDS, FIRST, LAST, PLACE, LOW, HIGH = 0, 1, 2, 3, 4, 5, 7, 10
# The columns of a side: its ends, its centre and signed radius, its first angle about that centre, and its turn.
U0, V0, U1, V1, CU, CV, R, START, TURN = range(9)
# A face is the number of a side, or one of these.
BOTTOM, TOP, NO_FACE = typing.cast(list[int], -np.arange(1, 4))  # numba would compile anew for each literal
FACET = 0.3  # radians of a turned arc that a ray takes for one cone
MOST_HITS = 64


class Packed(NamedTuple):
    heads: Floats  # (k, 13)
    sides: Floats  # (n, 9)


def packed(sweeps: Sequence[Sweep]) -> Packed:
    parts = list(map(_rows_of, sweeps))
    heads = np.array([head for head, _ in parts])
    heads[:, FIRST : LAST + 1] += (heads[:, LAST].cumsum() - heads[:, LAST])[:, None]
    return Packed(heads, np.concatenate([sides for _, sides in parts]))


def bounds(sweep: Sweep) -> Floats:
    """(2, 3): the least and greatest corners of its box."""
    return _rows_of(sweep)[0][LOW:].reshape(2, 3)


@lru_cache(maxsize=4096)
def _rows_of(sweep: Sweep) -> tuple[Floats, Floats]:
    head, sides = np.empty(13), np.empty((len(sweep.profile), 9))
    head[:LOW] = sweep.axis, sweep.turned, sweep.adds, 0, len(sides), *sweep.place
    sides[:, U0:U1], sides[:, CU:R], sides[:, R] = (sweep.profile[:, columns] for columns in (CORNER, CENTRE, RADIUS))
    _complete(head, sides)
    return head, sides


@kernel
def _complete(head: Floats, sides: Floats) -> None:
    least_u = least_v = np.inf
    most_u = most_v = -np.inf
    for k in range(len(sides)):
        side, following = sides[k], sides[(k + 1) % len(sides)]
        side[U1], side[V1], side[START], side[TURN] = following[U0], following[V0], 0.0, 0.0
        if side[R] != 0:
            side[START], sense = math.atan2(side[V0] - side[CV], side[U0] - side[CU]), np.sign(side[R])
            last = math.atan2(side[V1] - side[CV], side[U1] - side[CU])
            side[TURN] = sense * (sense * (last - side[START]) % (2 * math.pi))
        for quarter in range(4):
            u, v, angle = side[U0], side[V0], quarter * math.pi / 2
            if side[R] != 0 and 0 < share_of_arc(sides, k, angle) < 1:
                u, v = side[CU] + abs(side[R]) * math.cos(angle), side[CV] + abs(side[R]) * math.sin(angle)
            least_u, most_u, least_v, most_v = min(least_u, u), max(most_u, u), min(least_v, v), max(most_v, v)
    axis, first, second = int(head[AXIS]), head[PLACE], head[PLACE + 1]
    if head[TURNED]:
        low, high = (
            placed(axis, first - most_u, second - most_u, least_v),
            placed(axis, first + most_u, second + most_u, most_v),
        )
    else:
        low, high = placed(axis, least_u, least_v, first), placed(axis, most_u, most_v, second)
    for k in range(3):
        head[LOW + k], head[HIGH + k] = low[k], high[k]


@kernel_part
def placed(axis: int, u: float, v: float, along: float) -> Vector:
    """The point with these coordinates across an axis and along it."""
    return (along, u, v) if axis == 0 else (v, along, u) if axis == 1 else (u, v, along)


@kernel_part
def parted(axis: int, point: Vector) -> Vector:
    """The inverse of `placed`."""
    x, y, z = point
    return (y, z, x) if axis == 0 else (z, x, y) if axis == 1 else (x, y, z)


@kernel_part
def share_of_arc(sides: Floats, side: int, angle: float) -> float:
    """How far along a side's arc an angle about its centre is. Past its end the share goes on above 1."""
    turn = sides[side, TURN]
    return (np.sign(turn) * (angle - sides[side, START]) % (2 * math.pi)) / max(abs(turn), 1e-12)


@kernel_part
def along_side(sides: Floats, side: int, share: float) -> tuple[float, float]:
    if sides[side, R] == 0:
        u, v = sides[side, U0], sides[side, V0]
        return u + share * (sides[side, U1] - u), v + share * (sides[side, V1] - v)
    angle, radius = sides[side, START] + share * sides[side, TURN], abs(sides[side, R])
    return sides[side, CU] + radius * math.cos(angle), sides[side, CV] + radius * math.sin(angle)


@kernel
def contains(body: Packed, points: Floats) -> Flags:
    inside = np.empty(len(points), np.bool_)
    for k in range(len(points)):
        inside[k] = holds(body.heads, body.sides, points[k, 0], points[k, 1], points[k, 2])
    return inside


@kernel_part
def holds(heads: Floats, sides: Floats, x: float, y: float, z: float) -> bool:
    """Whether a point is in the solid: the last sweep that it is in decides."""
    for k in range(len(heads) - 1, -1, -1):
        if not (heads[k, LOW] < x < heads[k, HIGH] and heads[k, LOW + 1] < y < heads[k, HIGH + 1]):
            continue
        if not heads[k, LOW + 2] < z < heads[k, HIGH + 2]:
            continue
        u, v, along = parted(int(heads[k, AXIS]), (x, y, z))
        if heads[k, TURNED]:
            u, v = math.sqrt((u - heads[k, PLACE]) ** 2 + (v - heads[k, PLACE + 1]) ** 2) + 1e-12, along
        # The even-odd rule on the chords, corrected by the segment between each arc and its chord.
        inside = False
        for j in range(int(heads[k, FIRST]), int(heads[k, LAST])):
            u0, v0, v1, radius = sides[j, U0], sides[j, V0], sides[j, V1], sides[j, R]
            left = (sides[j, U1] - u0) * (v - v0) > (v1 - v0) * (u - u0)
            inside ^= (v0 > v) != (v1 > v) and left == (v1 > v0)
            inside ^= left != (radius > 0) and (u - sides[j, CU]) ** 2 + (v - sides[j, CV]) ** 2 < radius**2
        if inside:
            return heads[k, ADDS] > 0
    return False


@kernel_part
def normal_of(heads: Floats, sides: Floats, sweep: int, face: int, point: Vector) -> Vector:
    """The unit normal that points out of a sweep, at a point of one of its faces."""
    axis = int(heads[sweep, AXIS])
    if face < 0:
        return placed(axis, 0.0, 0.0, 1.0 if face == TOP else -1.0)
    u, v, along = parted(axis, point)
    out_u, out_v = u - heads[sweep, PLACE], v - heads[sweep, PLACE + 1]
    if heads[sweep, TURNED]:
        u, v = math.sqrt(out_u**2 + out_v**2) + 1e-12, along
    if sides[face, R] == 0:
        first, second = sides[face, V1] - sides[face, V0], sides[face, U0] - sides[face, U1]
    else:
        first, second = (u - sides[face, CU]) * sides[face, R], (v - sides[face, CV]) * sides[face, R]
    length = math.sqrt(first**2 + second**2) + 1e-300
    first, second = first / length, second / length
    if heads[sweep, TURNED]:
        return placed(axis, first * out_u / u, first * out_v / u, second)
    return placed(axis, first, second, 0.0)


@kernel_part
def is_curved(heads: Floats, sides: Floats, sweep: int, face: int) -> bool:
    if face < 0:
        return False
    return sides[face, R] != 0 or (heads[sweep, TURNED] > 0 and abs(sides[face, V0] - sides[face, V1]) > 1e-9)


@kernel_part
def cast(heads: Floats, sides: Floats, sweep: int, start: Vector, run: Vector, margin: float, hits: Floats) -> int:
    """How often a segment meets a sweep's faces, at least `margin` within their ends.

    Each row of `hits` gets the share of the run and the face. A cap is taken for all of its bounding box.
    """
    enter, leave = 0.0, 1.0
    for k in range(3):
        first = (heads[sweep, LOW + k] - 1e-9 - start[k]) / run[k]
        last = (heads[sweep, HIGH + k] + 1e-9 - start[k]) / run[k]
        enter, leave = max(enter, min(first, last)), min(leave, max(first, last))
    if enter > leave:
        return 0
    axis, count = int(heads[sweep, AXIS]), 0
    start, run = parted(axis, start), parted(axis, run)
    low, high = heads[sweep, PLACE], heads[sweep, PLACE + 1]
    for face in range(int(heads[sweep, FIRST]), int(heads[sweep, LAST])):
        facets = int(abs(sides[face, TURN]) / FACET) + 1 if heads[sweep, TURNED] else 1
        for facet in range(facets):
            if heads[sweep, TURNED]:
                ends = along_side(sides, face, facet / facets), along_side(sides, face, (facet + 1) / facets)
                shares = _on_cone(ends[0], ends[1], (start[0] - low, start[1] - high, start[2]), run, margin)
            else:
                shares = _on_wall(sides, face, start, run, margin)
            for share in shares:
                within = heads[sweep, TURNED] > 0 or low + margin < start[2] + share * run[2] < high - margin
                if 0 < share < 1 and within and count < MOST_HITS - 2:
                    hits[count, 0], hits[count, 1] = share, face
                    count += 1
    for face, level in ((BOTTOM, low), (TOP, high)):
        share = (level - start[2]) / run[2]
        if not heads[sweep, TURNED] and enter <= share <= leave:
            hits[count, 0], hits[count, 1] = share, face
            count += 1
    return count


@kernel_part
def _roots(a: float, half_b: float, c: float) -> tuple[float, float]:
    """Of a t² + 2 half_b t + c. They are NaN if there are none."""
    q = -half_b - math.copysign(np.sqrt(half_b**2 - a * c), half_b)
    return q / a, c / q


@kernel_part
def _on_wall(sides: Floats, face: int, start: Vector, run: Vector, margin: float) -> tuple[float, float]:
    u, v = start[0] - sides[face, U0], start[1] - sides[face, V0]
    du, dv, radius = sides[face, U1] - sides[face, U0], sides[face, V1] - sides[face, V0], sides[face, R]
    length = math.sqrt(du**2 + dv**2)
    if radius == 0:
        share = (du * v - dv * u) / (dv * run[0] - du * run[1])
        reach = (du * (u + share * run[0]) + dv * (v + share * run[1])) / length
        return share if margin < reach < length - margin else np.nan, np.nan
    out_u, out_v = start[0] - sides[face, CU], start[1] - sides[face, CV]
    first, second = _roots(run[0] ** 2 + run[1] ** 2, out_u * run[0] + out_v * run[1], out_u**2 + out_v**2 - radius**2)
    right, rate = np.sign(radius) * (dv * u - du * v) / length, np.sign(radius) * (dv * run[0] - du * run[1]) / length
    return first if right + first * rate > 0 else np.nan, second if right + second * rate > 0 else np.nan


@kernel_part
def _on_cone(
    first: tuple[float, float], last: tuple[float, float], start: Vector, run: Vector, margin: float
) -> tuple[float, float]:
    """Where a ray meets the surface that a segment sweeps about the third axis."""
    if abs(last[1] - first[1]) < 1e-9:
        share = (first[1] - start[2]) / run[2]
        point = mix(1.0, start, share, run)
        radius = math.sqrt(point[0] ** 2 + point[1] ** 2)
        return share if min(first[0], last[0]) - 1e-9 < radius < max(first[0], last[0]) - margin else np.nan, np.nan
    slope = (last[0] - first[0]) / (last[1] - first[1])
    radius, rate = first[0] + slope * (start[2] - first[1]), slope * run[2]
    one, other = _roots(
        run[0] ** 2 + run[1] ** 2 - rate**2,
        start[0] * run[0] + start[1] * run[1] - radius * rate,
        start[0] ** 2 + start[1] ** 2 - radius**2,
    )
    low, high = min(first[1], last[1]) + margin - start[2], max(first[1], last[1]) - margin - start[2]
    return one if low < one * run[2] < high else np.nan, other if low < other * run[2] < high else np.nan
