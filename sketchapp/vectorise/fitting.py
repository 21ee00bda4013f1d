"""Laying straight lines on ink, and the price in nats of what they miss. Lengths are shares of the ink's diagonal."""

import math

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.kernels import kernel, kernel_part

ROUNDS = 2
ANCHOR = 0.08  # how firmly a corner stays where it was, against 1 for each line that pulls it


@kernel_part
def _nearest(corners: Floats, edges: Ints, x: float, y: float) -> tuple[int, float, float]:
    """The nearest line, the share of the way along it, and the squared distance."""
    best, share, least = 0, 0.0, math.inf
    for line in range(len(edges)):
        ax, ay = corners[edges[line, 0], 0], corners[edges[line, 0], 1]
        dx, dy = corners[edges[line, 1], 0] - ax, corners[edges[line, 1], 1] - ay
        along = min(max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy + 1e-18), 0.0), 1.0)
        squared = (ax + along * dx - x) ** 2 + (ay + along * dy - y) ** 2
        if squared < least:
            best, share, least = line, along, squared
    return best, share, least


@kernel
def laid_on(corners: Floats, edges: Ints, ink: Floats, reach: float) -> Floats:
    """The corners, moved to where the lines through their ink meet: iterative closest points, with Cauchy weights.

    Ink counts least near a line's ends, where a hand rounds, hooks and overshoots.
    """
    corners = corners.copy()
    for _ in range(ROUNDS):
        sums = np.zeros((len(edges), 6))  # the weight, and its products with x, y, xx, xy and yy
        for point in range(len(ink)):
            x, y = ink[point, 0], ink[point, 1]
            line, along, squared = _nearest(corners, edges, x, y)
            _add(sums, line, x, y, min(6 * along * (1 - along), 1.0) / (1 + (squared / reach**2) ** 2))
        pulls = np.zeros((len(corners), 5))  # the normal equations: xx, xy, yy, and their right side
        for line in range(len(edges)):
            for end in range(2):
                _add(sums, line, corners[edges[line, end], 0], corners[edges[line, end], 1], 0.5)
            weight = sums[line, 0]
            x, y = sums[line, 1] / weight, sums[line, 2] / weight
            xx, xy, yy = sums[line, 3] / weight - x * x, sums[line, 4] / weight - x * y, sums[line, 5] / weight - y * y
            angle = math.atan2(2 * xy, xx - yy) / 2
            nx, ny, trust = -math.sin(angle), math.cos(angle), weight / (weight + 4)
            for end in range(2):
                corner = edges[line, end]
                offset = nx * (x - corners[corner, 0]) + ny * (y - corners[corner, 1])
                for column, term in enumerate((nx * nx, nx * ny, ny * ny, nx * offset, ny * offset)):
                    pulls[corner, column] += trust * term
        for corner in range(len(corners)):
            xx, xy, yy = pulls[corner, 0] + ANCHOR, pulls[corner, 1], pulls[corner, 2] + ANCHOR
            corners[corner, 0] += (yy * pulls[corner, 3] - xy * pulls[corner, 4]) / (xx * yy - xy * xy)
            corners[corner, 1] += (xx * pulls[corner, 4] - xy * pulls[corner, 3]) / (xx * yy - xy * xy)
    return corners


@kernel_part
def _add(sums: Floats, line: int, x: float, y: float, weight: float) -> None:
    for column, term in enumerate((1.0, x, y, x * x, x * y, y * y)):
        sums[line, column] += weight * term


@kernel
def misses(corners: Floats, edges: Ints, ink: Floats, reach: float) -> tuple[Floats, Ints, Floats, Floats]:
    """For each point: how far it is from the nearest line, which that is, and the share of the way along it.

    A line may bow as a parabola to meet its ink. Last comes how far each does, as a share of its length.
    """
    owners, shares, distances = np.empty(len(ink), np.int64), np.empty(len(ink)), np.empty(len(ink))
    sides, sums, lengths = np.empty(len(ink)), np.zeros((len(edges), 2)), np.ones(len(edges))
    for point in range(len(ink)):
        line, along, squared = _nearest(corners, edges, ink[point, 0], ink[point, 1])
        ax, ay = corners[edges[line, 0], 0], corners[edges[line, 0], 1]
        dx, dy = corners[edges[line, 1], 0] - ax, corners[edges[line, 1], 1] - ay
        owners[point], shares[point], distances[point] = line, along, math.sqrt(squared)
        lengths[line] = math.hypot(dx, dy) + 1e-9
        sides[point] = (dx * (ink[point, 1] - ay) - dy * (ink[point, 0] - ax)) / lengths[line]
        arch, weight = 4 * along * (1 - along) - 0.4, 1 / (1 + (squared / reach**2) ** 2)
        sums[line, 0] += weight * arch * sides[point]
        sums[line, 1] += weight * arch * arch
    bows = sums[:, 0] / (sums[:, 1] + 1) / lengths
    for point in range(len(ink)):
        line, along = owners[point], shares[point]
        if 0 < along < 1:
            distances[point] = abs(sides[point] - bows[line] * lengths[line] * (4 * along * (1 - along) - 0.4))
    return distances, owners, shares, bows


@kernel
def bare_lengths(segments: Floats, clearance: Floats, cell: float, margin: float) -> Floats:
    """How much of each of (m, 2, 2) segments has no ink beside it. `clearance` is a grid of shares from 0 to 1."""
    bare = np.zeros(len(segments))
    for line in range(len(segments)):
        x, y = segments[line, 0, 0] + margin, segments[line, 0, 1] + margin
        dx, dy = segments[line, 1, 0] + margin - x, segments[line, 1, 1] + margin - y
        steps = int(math.hypot(dx, dy) / cell) + 1
        for step in range(steps):
            column, row = int((x + dx * (step + 0.5) / steps) / cell), int((y + dy * (step + 0.5) / steps) / cell)
            on_grid = 0 <= row < clearance.shape[0] and 0 <= column < clearance.shape[1]
            bare[line] += (clearance[row, column] if on_grid else 1.0) * math.hypot(dx, dy) / steps
    return bare


@kernel
def enclosed(ring: Floats, points: Floats) -> Flags:
    """Which points lie within a closed outline, by the parity of a ray's crossings."""
    inside = np.zeros(len(points), np.bool_)
    for side in range(len(ring)):
        ax, ay, bx, by = ring[side - 1, 0], ring[side - 1, 1], ring[side, 0], ring[side, 1]
        for point in range(len(points)):
            x, y = points[point, 0], points[point, 1]
            if (ay > y) != (by > y) and x < ax + (y - ay) / (by - ay) * (bx - ax):
                inside[point] = not inside[point]
    return inside
