"""What a labelling of the plan is worth, in square metres: the area that it explains, less its borders' price."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.kernels import kernel, kernel_part
from sketchapp.roofs.predictors.scan.plan import PlanView
from sketchapp.roofs.predictors.scan.planes import Patches

OUTSIDE = -1
# A border's price is the width, in metres, of the strip along it that it must explain.
_CREASE, _STEP, _OUTLINE = 0.06, 0.2, 0.15
_CORNER_AREA, _CORNER_POINTS = 0.12, 1.0  # a corner must explain so many square metres, and so many points more
_FULL_STEP = 0.5  # metres; a lower one costs less
_UNEXPLAINED = 3  # tolerances from a plane
_BARE = 0.5  # of what a covered area proves; chance, shadows and dark roofing leave bare patches too
_GAP = 0.1  # what a gap among the points or a shadow proves, likewise


class Evidence(NamedTuple):
    """A building's planes and its view in plan, in a form that kernels take."""

    points: Floats  # (n, 3)
    planes: Floats  # (p, 3)
    cover: Floats  # how far each pixel proves a roof, up to 1, or if it is negative the lack of one
    walls: Floats  # how far it proves a step, from 0 to 1
    nearest: Ints
    origin: Floats
    pixel: float
    spacing: float
    reach: float  # the distance from a plane at which a point is no longer explained
    corner: float  # the price of one

    @staticmethod
    def of(patches: Patches, plan: PlanView) -> Evidence:
        cover = np.where(plan.covered, np.clip(2 - 1.4 * plan.away / plan.grain, _GAP, 1), -_BARE)
        cover[plan.shadows(patches.points)] *= _GAP
        arrays = patches.points, patches.planes, cover, plan.near_walls()
        points, planes, cover, walls = (np.ascontiguousarray(array, np.float64) for array in arrays)
        nearest, reach = np.ascontiguousarray(plan.nearest, np.int64), float(_UNEXPLAINED * patches.tolerance)
        corner = _CORNER_AREA + _CORNER_POINTS * plan.spacing**2
        return Evidence(points, planes, cover, walls, nearest, plan.origin, plan.pixel, plan.spacing, reach, corner)


@kernel_part
def _pixel_at(x: float, y: float, evidence: Evidence) -> tuple[int, int]:
    row, column = round((x - evidence.origin[0]) / evidence.pixel), round((y - evidence.origin[1]) / evidence.pixel)
    rows, columns = evidence.cover.shape
    return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)


@kernel_part
def _explained(x: float, y: float, label: int, evidence: Evidence) -> float:
    """Returns the share of the plan around a place that a label explains."""
    row, column = _pixel_at(x, y, evidence)
    cover = evidence.cover[row, column]
    if label == OUTSIDE or cover < 0:
        return -cover * (label == OUTSIDE and cover < 0)
    plane, point = evidence.planes[label], evidence.points[evidence.nearest[row, column]]
    rise = plane[0] * point[0] + plane[1] * point[1] + plane[2] - point[2]
    return cover * max(1 - rise**2 / (1 + plane[0] ** 2 + plane[1] ** 2) / evidence.reach**2, 0.02)


@kernel_part
def explained_in(a: Floats, b: Floats, c: Floats, label: int, rival: int, evidence: Evidence) -> float:
    """Returns how much more of a triangle a label explains than its rival, negated if the triangle is clockwise."""
    ux, uy, vx, vy = b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]
    area, total = (ux * vy - uy * vx) / 2, 0.0
    count = 12 + int(4 * abs(area) / evidence.spacing**2)
    for k in range(count):  # The golden ratio spreads the samples evenly.
        out, across = np.sqrt((k + 0.5) / count), (0.5 + k * 0.6180339887) % 1
        x, y = a[0] + out * (ux + across * (vx - ux)), a[1] + out * (uy + across * (vy - uy))
        total += _explained(x, y, label, evidence) - _explained(x, y, rival, evidence)
    return area * total / count


@kernel_part
def border_price(start: Floats, end: Floats, left: int, right: int, evidence: Evidence) -> tuple[float, float]:
    """Returns the price of a border between two labels, and how far it is a step, from 0 for a crease to 1."""
    if left == right:
        return 0.0, 0.0
    dx, dy = end[0] - start[0], end[1] - start[1]
    count, length = 1 + int(np.hypot(dx, dy) / evidence.pixel), 0.0
    for k in range(count):  # What runs along a wall is free.
        along = (k + 0.5) / count
        length += 1 - evidence.walls[_pixel_at(start[0] + along * dx, start[1] + along * dy, evidence)]
    length *= np.hypot(dx, dy) / count
    if OUTSIDE in (left, right):
        return length * _OUTLINE, 1.0
    a, b = evidence.planes[left], evidence.planes[right]
    x, y, z = a[0] - b[0], a[1] - b[1], a[2] - b[2]
    share = min((abs(x * start[0] + y * start[1] + z) + abs(x * end[0] + y * end[1] + z)) / 2 / _FULL_STEP, 1.0)
    return length * (_CREASE + (_STEP - _CREASE) * share), share


@kernel
def border_prices(ends: Floats, lefts: Ints, rights: Ints, evidence: Evidence) -> Floats:
    """Returns the price of each of (m, 2, 2) borders."""
    prices = np.empty(len(ends))
    for k in range(len(ends)):
        prices[k] = border_price(ends[k, 0], ends[k, 1], lefts[k], rights[k], evidence)[0]
    return prices
