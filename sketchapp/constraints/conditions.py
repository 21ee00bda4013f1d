"""Scalar conditions on up to four points in space. Each one's residual is a length: how far a point is from obeying."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sketchapp.constraints.linear import Equations
from sketchapp.geometry.arrays import Face, Floats, Ints
from sketchapp.geometry.triples import cross, inner, mix, span
from sketchapp.kernels import kernel

LINEAR, ANGLE, LENGTH, PARALLEL, PLANE, MITRED = range(6)


@dataclass(frozen=True)
class Conditions:
    """Row k asks something of the points A, B, C, D = corners[k]. The functions below say what."""

    kinds: Ints  # (r,)
    corners: Ints  # (r, 4)
    factors: Floats  # (r, 4, 3)
    targets: Floats  # (r,)

    def __len__(self) -> int:
        return len(self.kinds)

    def __getitem__(self, rows: ArrayLike) -> Conditions:
        index = np.arange(len(self))[np.asarray(rows)]
        return Conditions(*(column.take(index, axis=0) for column in vars(self).values()))

    @staticmethod
    def joined(parts: Sequence[Conditions]) -> Conditions:
        columns = zip(*(vars(part).values() for part in parts or [_blank(LINEAR, [])]), strict=True)
        return Conditions(*map(np.concatenate, columns))

    def renumbered(self, places: Ints) -> Conditions:
        """The same conditions, once each point has moved to its given place."""
        return Conditions(self.kinds, places.take(self.corners), self.factors, self.targets)

    def at(self, points: Floats) -> Equations:
        """The conditions linearised about (n, 3) points, whose coordinates are the unknowns."""
        count = len(self)
        equations = Equations(np.empty((count, 12), np.int64), np.zeros((count, 12)), np.empty(count))
        _linearise(points, self.kinds, self.corners, self.factors, self.targets, *vars(equations).values())
        return equations


def linear(corners: ArrayLike, factors: ArrayLike, targets: ArrayLike = 0.0) -> Conditions:
    """The sum of factor · point is the target. `corners` is (r, k) and `factors` (r, k, 3), with k up to 4."""
    rows = _blank(LINEAR, corners, targets)
    rows.factors[:, : np.shape(corners)[-1]] = factors
    return rows


def square_to(lines: Ints, directions: ArrayLike, targets: ArrayLike = 0.0) -> Conditions:
    """Conditions that each (r, 2) line advances by its target, usually nothing, along a fixed unit direction."""
    rows = _blank(LINEAR, lines, targets)
    rows.factors[:, 0], rows.factors[:, 1] = np.negative(directions), directions
    return rows


def angles(line_pairs: ArrayLike, arms: ArrayLike, cosines: ArrayLike = 0.0) -> Conditions:
    """AB and CD make a given angle, usually a right one. An arm is the length that turns an angle into a distance."""
    rows = _blank(ANGLE, line_pairs, cosines)
    rows.factors[:, 0, 0] = arms
    return rows


def equal_lengths(line_pairs: ArrayLike) -> Conditions:
    rows = _blank(LENGTH, line_pairs)
    rows.factors[:, 0, 0] = 1
    return rows


def lengths(lines: ArrayLike, targets: ArrayLike) -> Conditions:
    return _blank(LENGTH, lines, targets)


def parallels(line_pairs: Ints, points: Floats) -> Conditions:
    """Two rows for each pair AB, CD. They stay valid while the lines turn less than a right angle from `points`."""
    rows = _blank(PARALLEL, line_pairs.repeat(2, axis=0))
    _choose_twists(points, rows.corners, rows.factors)
    return rows


def on_planes(corners: ArrayLike, heights: ArrayLike = 0.0) -> Conditions:
    """D lies at a given height, usually none, over the plane of the anticlockwise triangle ABC."""
    return _blank(PLANE, corners, heights)


def mitred(corners: ArrayLike) -> Conditions:
    """AD makes the same angle with AB as with AC."""
    return _blank(MITRED, corners)


def flat_faces(faces: Sequence[Face], points: Floats) -> Conditions:
    """Every corner of each face lies in the plane of three that are well spread, judging by (n, 3) `points`."""
    members = [[vertex for loop in face for vertex in loop] for face in faces]
    joined = np.array([vertex for face in members for vertex in face], np.int64)
    return flat_runs(joined, np.cumsum([0, *map(len, members)]), points)


def flat_runs(members: Ints, starts: Ints, points: Floats) -> Conditions:
    """As `flat_faces`, where face k has the corners `members[starts[k] : starts[k + 1]]`."""
    corners = np.empty((len(members) - 3 * (len(starts) - 1), 4), np.int64)
    _span_faces(points, members, starts, corners)
    return on_planes(corners)


def _blank(kind: int, corners: ArrayLike, targets: ArrayLike = 0.0) -> Conditions:
    given = np.asarray(corners, np.int64)
    count = len(given)
    padded = np.empty((count, 4), np.int64)
    if count:
        padded[:] = given[:, :1]
        padded[:, : given.shape[1]] = given
    return Conditions(np.full(count, kind), padded, np.zeros((count, 4, 3)), np.full(count, targets, float))


@kernel
def _linearise(
    points: Floats,
    kinds: Ints,
    corners: Ints,
    factors: Floats,
    targets: Floats,
    columns: Ints,
    slopes: Floats,
    residuals: Floats,
) -> None:
    for row in range(len(kinds)):
        kind, a, b, c, d = kinds[row], corners[row, 0], corners[row, 1], corners[row, 2], corners[row, 3]
        for k in range(12):
            columns[row, k] = 3 * corners[row, k // 3] + k % 3
        if kind == LINEAR:
            residuals[row] = -targets[row]
            for k in range(12):
                slopes[row, k] = factors[row, k // 3, k % 3]
                residuals[row] += slopes[row, k] * points[corners[row, k // 3], k % 3]
        elif kind == PLANE:
            u, v, w = span(points, a, b), span(points, a, c), span(points, a, d)
            normal = cross(u, v)
            area = np.sqrt(inner(normal, normal)) + 1e-100
            residuals[row] = inner(normal, w) / area - targets[row]
            # Lifting a corner of the triangle lifts the plane under D by that corner's barycentric share.
            share_b, share_c = inner(cross(w, v), normal) / area**2, inner(cross(u, w), normal) / area**2
            shares = (share_b + share_c - 1, -share_b, -share_c, 1.0)
            for k in range(12):
                slopes[row, k] = shares[k // 3] * normal[k % 3] / area
        elif kind == MITRED:
            u, v, w = span(points, a, b), span(points, a, c), span(points, a, d)
            over_u, over_v = 1 / (np.sqrt(inner(u, u)) + 1e-100), 1 / (np.sqrt(inner(v, v)) + 1e-100)
            by_u = mix(over_u, w, -(over_u**3) * inner(u, w), u)
            by_v = mix(-over_v, w, over_v**3 * inner(v, w), v)
            by_w = mix(over_u, u, -over_v, v)
            residuals[row] = inner(by_w, w)
            for k in range(3):
                slopes[row, k] = -by_u[k] - by_v[k] - by_w[k]
                slopes[row, 3 + k], slopes[row, 6 + k], slopes[row, 9 + k] = by_u[k], by_v[k], by_w[k]
        else:
            u, v = span(points, a, b), span(points, c, d)
            over_u, over_v = 1 / (np.sqrt(inner(u, u)) + 1e-100), 1 / (np.sqrt(inner(v, v)) + 1e-100)
            u, v = mix(over_u, u, 0.0, u), mix(over_v, v, 0.0, v)
            factor = factors[row, 0, 0]
            if kind == LENGTH:
                residuals[row] = 1 / over_u - factor / over_v - targets[row]
                by_u, by_v = u, mix(-factor, v, 0.0, v)
            elif kind == ANGLE:
                cosine = inner(u, v)
                residuals[row] = factor * (cosine - targets[row])
                by_u = mix(factor * over_u, v, -factor * over_u * cosine, u)
                by_v = mix(factor * over_v, u, -factor * over_v * cosine, v)
            else:
                w = (factor, factors[row, 0, 1], factors[row, 0, 2])
                residuals[row] = twist = inner(w, cross(u, v))
                by_u = mix(over_u, cross(v, w), -over_u * twist, u)
                by_v = mix(over_v, cross(w, u), -over_v * twist, v)
            for k in range(3):
                slopes[row, k], slopes[row, 3 + k] = -by_u[k], by_u[k]
                slopes[row, 6 + k], slopes[row, 9 + k] = -by_v[k], by_v[k]


@kernel
def _choose_twists(points: Floats, corners: Ints, factors: Floats) -> None:
    """Two perpendicular axes across AB, about which CD may not twist from it. Each is as long as the shorter line."""
    for row in range(0, len(corners), 2):
        u, v = span(points, corners[row, 0], corners[row, 1]), span(points, corners[row, 2], corners[row, 3])
        x, y, z = abs(u[0]), abs(u[1]), abs(u[2])
        twist = (1.0, 0.0, 0.0) if x <= min(y, z) else (0.0, 1.0, 0.0) if y <= z else (0.0, 0.0, 1.0)
        for own in (row, row + 1):
            twist = cross(u, twist)
            scale = np.sqrt(min(inner(u, u), inner(v, v)) / (inner(twist, twist) + 1e-300))
            factors[own, 0, 0], factors[own, 0, 1], factors[own, 0, 2] = mix(scale, twist, 0.0, twist)


@kernel
def _span_faces(points: Floats, members: Ints, starts: Ints, corners: Ints) -> None:
    row = 0
    for face in range(len(starts) - 1):
        first, last = starts[face], starts[face + 1]
        spread = (first, first + 1, first + 2)
        for _ in range(4):  # replace each corner of the triangle in turn by the one that makes it largest
            base, best, largest = span(points, members[spread[1]], members[spread[2]]), spread[0], -1.0
            for k in range(first, last):
                normal = cross(base, span(points, members[spread[1]], members[k]))
                if k != spread[1] and k != spread[2] and inner(normal, normal) > largest * (1 + 1e-9):
                    best, largest = k, inner(normal, normal)
            spread = (spread[1], spread[2], best)
        for k in range(first, last):
            if k != spread[0] and k != spread[1] and k != spread[2]:
                for corner in range(3):
                    corners[row, corner] = members[spread[corner]]
                corners[row, 3] = members[k]
                row += 1
