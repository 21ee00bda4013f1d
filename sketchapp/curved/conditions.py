"""Conditions on the numbers of some sweeps: coplanar, coaxial, equal in radius, and tangent.

The numbers are each sweep's profile, row by row, and then its place.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sketchapp.constraints.linear import Equations, least_squares
from sketchapp.curved.csg import bounds
from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.sweeps import RADIUS, Sweep

LINEAR, ON_CIRCLE, TANGENT_LINE, TANGENT_ARC = range(4)
RADII = 3  # a level's group, after the three axes
FACE, CENTRE, EXTREME = range(
    3
)  # a level's kinds: of a corner or a cap, of a circle's centre, and of its furthest point
EXACT = 1e-8  # of the body's size
WIDTH, MOST_STEPS = 6, 20


@dataclass(frozen=True)
class Relations:
    """Row k asks something of the numbers x[columns[k]]. Each residual is a length.

    LINEAR: the sum of factors times numbers is the target. The others are of a corner, an arc's centre, and then:
    ON_CIRCLE, its radius; TANGENT_LINE, the line's other end; TANGENT_ARC, the other arc's centre.
    """

    kinds: Ints  # (r,)
    columns: Ints  # (r, 6)
    factors: Floats  # (r, 6)
    targets: Floats  # (r,)

    @staticmethod
    def of(kind: int, columns: ArrayLike, factors: ArrayLike = 0.0, targets: ArrayLike = 0.0) -> Relations:
        """From (r, k) columns and factors, with k up to 6."""
        given = np.asarray(columns, np.int64)
        count, padded = len(given), np.zeros((2, len(given), WIDTH))
        if count:
            padded[0, :, : given.shape[1]], padded[1, :, : given.shape[1]] = given, factors
        return Relations(np.full(count, kind), padded[0].astype(np.int64), padded[1], np.full(count, targets, float))

    @staticmethod
    def joined(parts: Sequence[Relations]) -> Relations:
        return Relations(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def __len__(self) -> int:
        return len(self.kinds)

    def __getitem__(self, rows: ArrayLike) -> Relations:
        return Relations(*(column[np.asarray(rows)] for column in vars(self).values()))

    def at(self, numbers: Floats) -> Equations:
        values = numbers[self.columns]
        residuals, slopes = np.vecdot(values, self.factors) - self.targets, self.factors.copy()
        corner, centre, third = values.view(complex).T
        spoke, gradients = corner - centre, slopes.view(complex)
        on = self.kinds == ON_CIRCLE
        outwards = np.exp(1j * np.angle(spoke[on]))
        residuals[on] = np.abs(spoke[on]) - np.abs(third[on].real)
        gradients[on] = np.column_stack([outwards, -outwards, -np.sign(third[on].real)])
        # A tangent line is square to the spoke, and so is the other arc's spoke after a quarter turn.
        on = self.kinds >= TANGENT_LINE
        quarter = np.where(self.kinds[on] == TANGENT_ARC, 1j, 1)
        run = (third[on] - corner[on]) * quarter
        way = np.exp(1j * np.angle(run))
        residuals[on] = (spoke[on] / way).real
        swing = (spoke[on] - residuals[on] * way) / (np.abs(run) + 1e-9) / quarter
        gradients[on] = np.column_stack([way - swing, -way, swing])
        return Equations(self.columns, slopes, residuals)


class Levels(NamedTuple):
    """Coordinates and radii that might be equal. Each is a sum of two numbers times their factors."""

    groups: Ints  # (n,) an axis, or RADII
    kinds: Ints
    columns: Ints  # (n, 2)
    factors: Floats  # (n, 2)
    values: Floats

    def equated(self, first: Ints, second: Ints) -> Relations:
        columns = np.hstack([self.columns[first], self.columns[second]])
        return Relations.of(LINEAR, columns, np.hstack([self.factors[first], -self.factors[second]]))

    def neighbours(self) -> tuple[Ints, Ints, Floats]:
        """Each with the next greater of its group, and the gap between them."""
        order = np.lexsort((self.values, self.groups))
        first, second = order[:-1], order[1:]
        first, second = (each[self.groups[first] == self.groups[second]] for each in (first, second))
        return first, second, self.values[second] - self.values[first]


def numbers_of(sweeps: Sequence[Sweep]) -> Floats:
    return np.concatenate([part for sweep in sweeps for part in (sweep.profile.ravel(), sweep.place)])


def offsets_of(sweeps: Sequence[Sweep]) -> Ints:
    """Where each sweep's numbers start, and then how many there are."""
    return np.cumsum([0, *(sweep.profile.size + 2 for sweep in sweeps)])


def with_numbers(sweeps: Sequence[Sweep], numbers: Floats) -> tuple[Sweep, ...]:
    parts = np.split(numbers, offsets_of(sweeps)[1:])
    return tuple(
        replace(sweep, profile=own[:-2].reshape(-1, 5) * _in_use(sweep), place=own[-2:])
        for sweep, own in zip(sweeps, parts, strict=False)
    )


def _in_use(sweep: Sweep) -> Floats:
    """(n, 5): 0 for the centre and radius of a straight side, and for the radius of a corner on the axis."""
    mask = np.ones_like(sweep.profile)
    mask[sweep.profile[:, RADIUS] == 0, 2:] = 0
    if sweep.turned:
        mask[:, [0, 2]] *= np.abs(sweep.profile[:, [0, 2]]) > 1e-9
    return mask


def levels_of(sweeps: Sequence[Sweep]) -> Levels:
    parts = [_levels(sweep) for sweep in sweeps]
    parts = [own._replace(columns=own.columns + start) for own, start in zip(parts, offsets_of(sweeps), strict=False)]
    return Levels(*map(np.concatenate, zip(*parts, strict=True)))


@lru_cache(maxsize=4096)
def _levels(sweep: Sweep) -> Levels:
    place, (low, high) = sweep.profile.size, bounds(sweep)
    groups = [RADII, sweep.axis] if sweep.turned else sweep.across
    rows: list[tuple[int, int, int, float, int, float]] = []
    for k in range(2):
        rows.append(
            (sweep.across[k], CENTRE, place + k, 1, 0, 0) if sweep.turned else (sweep.axis, FACE, place + k, 1, 0, 0)
        )
    for side, (u, _, *centre, radius) in enumerate(sweep.profile.tolist()):
        first, sense = 5 * side, np.sign(radius)
        rows += [(groups[k], FACE, first + k, 1, 0, 0) for k in range(2) if k or u or not sweep.turned]
        if radius:
            rows += [
                (groups[k], CENTRE, first + 2 + k, 1, 0, 0) for k in range(2) if k or centre[0] or not sweep.turned
            ]
            rows.append((RADII, FACE, first + RADIUS, sense, 0, 0))
        for k, sign in ((0, -1), (0, 1), (1, -1), (1, 1)):
            furthest = (low if sign < 0 else high)[sweep.across[k]]
            if sweep.turned and abs(sweep.place[k] + sign * u - furthest) < 1e-12 > abs(u - sweep.profile[side - 1, 0]):
                rows.append((sweep.across[k], EXTREME, place + k, 1, first, sign))
            elif not sweep.turned and radius and abs(centre[k] + sign * abs(radius) - furthest) < 1e-12:
                rows.append((sweep.across[k], EXTREME, first + 2 + k, 1, first + RADIUS, sign * sense))
    table = np.array(rows)
    columns, factors = table[:, 2::2].astype(np.int64), table[:, 3::2]
    values = np.vecdot(numbers_of([sweep])[columns], factors)
    return Levels(table[:, 0].astype(np.int64), table[:, 1].astype(np.int64), columns, factors, values)


def structure_of(sweeps: Sequence[Sweep]) -> tuple[Relations, Relations]:
    """What must hold for them to be sweeps at all; and a tangency at each end of each arc, whether it holds or not."""
    on_circles, on_axes, with_lines, with_arcs = [], [], [], []
    for sweep, start in zip(sweeps, offsets_of(sweeps).tolist(), strict=False):
        rows, count = sweep.profile.tolist(), len(sweep.profile)

        def pair(side: int, column: int = 0, start: int = start, count: int = count) -> tuple[int, int]:
            return start + 5 * (side % count) + column, start + 5 * (side % count) + column + 1

        for side, (u, _, centre, _, radius) in enumerate(rows):
            if sweep.turned:
                on_axes += [
                    pair(side, k)[:1] for k, value in ((0, u), (2, centre if radius else 1)) if abs(value) < 1e-9
                ]
            for corner, beside, beyond in (
                ((side, side - 1, side - 1), (side + 1, side + 1, side + 2)) if radius else ()
            ):
                ours = *pair(corner), *pair(side, 2)
                on_circles.append((*ours, pair(side, RADIUS)[0]))
                if not rows[beside % count][RADIUS]:
                    with_lines.append((*ours, *pair(beyond)))
                elif corner == side:
                    with_arcs.append((*ours, *pair(beside, 2)))
    needed = [Relations.of(ON_CIRCLE, on_circles), Relations.of(LINEAR, on_axes, 1.0)]
    tangents = [Relations.of(TANGENT_LINE, with_lines), Relations.of(TANGENT_ARC, with_arcs)]
    return Relations.joined(needed), Relations.joined(tangents)


def squarings(sweeps: Sequence[Sweep], leaning: float) -> Relations:
    """That each straight side which leans from an axis, by less than some angle, follows that axis."""
    pairs = []
    for sweep, start in zip(sweeps, offsets_of(sweeps).tolist(), strict=False):
        rows = sweep.profile.tolist()
        for side, k in product(range(len(rows)), range(2)):
            following = (side + 1) % len(rows)
            aside, along = (abs(rows[following][j] - rows[side][j]) for j in (k, 1 - k))
            if not rows[side][RADIUS] and EXACT < aside < leaning * along:
                pairs.append((start + 5 * side + k, start + 5 * following + k))
    return Relations.of(LINEAR, pairs, [1, -1])


def holding(sweeps: Sequence[Sweep], *, equal_radii: bool = True) -> Relations:
    """All that holds exactly among them."""
    numbers, levels, (needed, tangents) = numbers_of(sweeps), levels_of(sweeps), structure_of(sweeps)
    (first, second, gaps), exact = levels.neighbours(), EXACT * np.ptp(levels.values)
    equal = (gaps < exact) & (equal_radii | (levels.groups[first] != RADII))
    touching = np.abs(tangents.at(numbers).residuals) < exact
    return Relations.joined([needed, levels.equated(first[equal], second[equal]), tangents[touching]])


def obeying(numbers: Floats, relations: Relations) -> Floats | None:
    """Numbers near these for which the relations hold. None if there are none.

    By the Levenberg-Marquardt method, with a damping that fades with the residual, since many relations are redundant.
    """
    size = np.abs(numbers).max()
    for _ in range(MOST_STEPS):
        if not np.isfinite(numbers).all():
            return None
        equations = relations.at(numbers)
        if not (worst := np.abs(equations.residuals).max(initial=0) / size) > 1e-13:
            break
        numbers = numbers + least_squares([equations], np.full(len(numbers), np.sqrt(worst) + 1e-6))
    return numbers if worst < 0.1 * EXACT else None
