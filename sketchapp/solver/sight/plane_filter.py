"""A Kalman filter over the regions' planes, into which each labelled line is fed.

A region's plane is nearness = slope · (page − its centre) + height. Given a camera, a line's label and the axis that it
follows are linear conditions on the two planes beside it. Its label also implies inequalities, which are only priced.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.triples import Vector, inner, mix
from sketchapp.kernels import kernel, kernel_part
from sketchapp.solver.sight import priors
from sketchapp.solver.sight.junctions import (
    CONVEX,
    FLAT,
    LEFT,
    RIGHT,
)

ASLANT = 3  # in place of an axis
CAMERA_DOUBT = 0.02  # of a slope that follows from an axis
TESTED = 0.3  # a prediction whose standard error is greater could not have been refuted

Row = tuple[float, float, float, float, float, float]  # over the left region's plane, then the right's


class Segments(NamedTuple):
    """All have a row for each segment."""

    ends: Ints  # (2,) junctions
    planes: Ints  # (2,) where the unknowns of the regions to the left and right begin
    offsets: Floats  # (2, 2) of the middle from each of those regions' centres
    ways: Floats  # (2,) of unit length
    lengths: Floats
    errors: Floats  # of its place, within those regions
    slacks: Floats  # of its heading
    label_costs: Floats  # (5,)
    axis_costs: Floats  # (4,)
    axes: Floats  # (3, 3) rows: the way that each axis runs there, in page x, page y and nearness
    to_solid: Floats  # (3, 3) takes such a direction into the solid's frame
    anchors: Floats  # (2, 3) for each end of its line: how far along, the nearness if known or else NaN, and its error
    convergence: float
    prices: priors.LinePrices


@kernel_part
def impose(
    segments: Segments,
    segment: int,
    label: int,
    axis: int,
    mean: Floats,
    covariance: Floats,
    left: int,
    right: int,
    size: int,
    gain: Floats,
) -> float:
    """Update the first `size` unknowns by a segment's conditions, and return the price of their misses."""
    cost, (u, v) = 0.0, segments.ways[segment]
    belief = (mean, covariance, left, right, size, gain)
    for side in range(2 * (axis != ASLANT)):
        if label != (RIGHT, LEFT)[side]:
            x, y, z = segments.axes[segment, axis]
            growth, (dx, dy) = z * segments.convergence, segments.offsets[segment, side]
            a, b, c = x - growth * dx, y - growth * dy, -growth
            row = (0.0, 0.0, 0.0, a, b, c) if side else (a, b, c, 0.0, 0.0, 0.0)
            cost += _observe(belief, row, z, CAMERA_DOUBT)
    for end in range(2):
        along, nearness, error = segments.anchors[segment, end]
        for side in range(0 if np.isnan(nearness) else 2):
            if label != (RIGHT, LEFT)[side]:
                at, (dx, dy) = (left, right)[side], segments.offsets[segment, side]
                a, b, tilt = dx + along * u, dy + along * v, np.hypot(mean[at], mean[at + 1])
                row = (0.0, 0.0, 0.0, a, b, 1.0) if side else (a, b, 1.0, 0.0, 0.0, 0.0)
                cost += _observe(belief, row, nearness, 2 * np.hypot(error, segments.errors[segment] * tilt))
    if label in (LEFT, RIGHT):
        return cost
    bend = 1.5 + np.hypot(mean[left] - mean[right], mean[left + 1] - mean[right + 1])
    if axis == ASLANT:
        cost += _observe(belief, (u, v, 0.0, -u, -v, 0.0), 0.0, segments.slacks[segment] * bend)
    if label == FLAT:
        cost += _observe(belief, (-v, u, 0.0, v, -u, 0.0), 0.0, CAMERA_DOUBT)
    return cost + _observe(belief, _gap(segments, segment, 0.0), 0.0, segments.errors[segment] * bend)


@kernel_part
def _gap(segments: Segments, segment: int, along: float) -> Row:
    """How far the left plane is in front of the right one, some way from the segment's middle."""
    x, y, offsets = along * segments.ways[segment, 0], along * segments.ways[segment, 1], segments.offsets[segment]
    return offsets[0, 0] + x, offsets[0, 1] + y, 1.0, -offsets[1, 0] - x, -offsets[1, 1] - y, -1.0


@kernel
def _predict(mean: Floats, covariance: Floats, left: int, right: int, row: Row) -> tuple[float, float]:
    value, variance = 0.0, 0.0
    for i in range(6):
        at = (left if i < 3 else right) + i % 3
        value += row[i] * mean[at]
        for j in range(6):
            variance += row[i] * row[j] * covariance[at, (left if j < 3 else right) + j % 3]
    return value, max(variance, 0.0)


@kernel
def _observe(belief: tuple[Floats, Floats, int, int, int, Floats], row: Row, target: float, slack: float) -> float:
    mean, covariance, left, right, size, gain = belief
    value, variance = _predict(mean, covariance, left, right, row)
    miss, total = target - value, variance + slack**2
    surprise = miss**2 / total
    if variance > 0.05 * slack**2:
        total *= max(1.0, surprise / 9) if variance < TESTED**2 else 1.0  # one bad line must not bend every plane
        for k in range(size):
            gain[k] = 0.0
        for i in range(6):
            source = covariance[(left if i < 3 else right) + i % 3]
            for k in range(size):
                gain[k] += row[i] * source[k]
        for i in range(size):
            mean[i] += gain[i] * miss / total
            share, target_row = gain[i] / total, covariance[i]
            for k in range(size):
                target_row[k] -= share * gain[k]
    return 2.5 * np.log1p(surprise / 4) * (1.0 if variance < TESTED**2 else 0.1)


@kernel_part
def misfit(
    segments: Segments, segment: int, label: int, mean: Floats, covariance: Floats, left: int, right: int
) -> float:
    u, v = segments.ways[segment]
    if label == FLAT:
        return 0.0
    if label < LEFT:
        fold, variance = _predict(mean, covariance, left, right, (v, -u, 0.0, -v, u, 0.0))
        return _shortfall((fold if label == CONVEX else -fold) - 0.1, variance + 1e-3, segments.prices.wrong_fold)
    sign, owner, cost = (1.0, left, 0.0) if label == LEFT else (-1.0, right, 0.0)
    if segments.planes[segment, 0] and segments.planes[segment, 1]:
        slack = segments.errors[segment] * (1.5 + np.hypot(mean[left] - mean[right], mean[left + 1] - mean[right + 1]))
        for along in (-0.5, 0.0, 0.5):
            gap, variance = _predict(
                mean, covariance, left, right, _gap(segments, segment, along * segments.lengths[segment])
            )
            if along:
                cost += _shortfall(sign * gap, variance + slack**2, segments.prices.wrong_order)
            else:
                cost += _shortfall(sign * gap - 0.02, variance + slack**2, segments.prices.grazing_contour)
                fold, doubt = _predict(mean, covariance, left, right, (v, -u, 0.0, -v, u, 0.0))
                coplanar = fold**2 + doubt < 0.01 and gap**2 + variance < 4 * slack**2
                cost += segments.prices.wrong_fold * coplanar
    if covariance[owner, owner] + covariance[owner + 1, owner + 1] < TESTED**2:
        # Were the hidden face square to this one, it would look the way that this one runs on past the line.
        turn_by, x, y = segments.to_solid[segment], mean[owner], mean[owner + 1]
        line = _turned(turn_by, (u, v, x * u + y * v))
        onward = _turned(turn_by, (sign * v, -sign * u, sign * (x * v - y * u)))
        onward, sight = (
            mix(1.0, onward, -inner(onward, line) / inner(line, line), line),
            _turned(turn_by, (0.0, 0.0, 1.0)),
        )
        facing = inner(onward, sight) / np.sqrt(inner(onward, onward) * inner(sight, sight))
        cost += (
            segments.prices.sharp_edge
            * min(max(10 * facing - 0.5, 0.0), 1.0)
            * min(30 * segments.lengths[segment], 1.0)
        )
    return cost


@kernel_part
def _turned(matrix: Floats, vector: Vector) -> Vector:
    x, y, z = vector
    return (
        matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2] * z,
        matrix[1, 0] * x + matrix[1, 1] * y + matrix[1, 2] * z,
        matrix[2, 0] * x + matrix[2, 1] * y + matrix[2, 2] * z,
    )


@kernel_part
def _shortfall(value: float, variance: float, most: float) -> float:
    """The price of a value that should be positive."""
    return min(min(value, 0.0) ** 2 / variance / 2, most)


@kernel
def all_misfits(segments: Segments, labels: Ints, mean: Floats, covariance: Floats) -> float:
    cost = 0.0
    for segment in range(len(segments.ends)):
        left, right = segments.planes[segment, 0], segments.planes[segment, 1]
        cost += misfit(segments, segment, labels[2 * segment], mean, covariance, left, right)
    return cost
