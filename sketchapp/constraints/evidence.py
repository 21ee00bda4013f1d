"""Which regularities the measurements support, and how strongly.

We keep two Gaussian beliefs about the points: one informed by the measurements, and one ignorant of them. For a
condition, the first predicts a residual r with a standard error s, and the second a standard error S. The log of its
Bayes factor (the Savage-Dickey ratio) is then

    log(S / s) − r² / 2s²

Accepting it narrows both beliefs. A condition that only uses up freedom which nothing measures has s = S and earns
nothing. One that the others imply has S = 0, and earns nothing either. Only a coincidence that the measurements might
have refuted counts, and the total does not depend on which of many equivalent conditions were used to state it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from sketchapp.constraints.linear import Equations
from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.kernels import kernel, kernel_part

REQUIRED, FORBIDDEN = np.inf, -np.inf  # as prior log odds
OPEN, ACCEPTED, IMPLIED, REFUTED = range(4)
INFORMED, IGNORANT = range(2)
# Each sweep accepts what clears its bar, in nats, so that the strongest go first. The first takes common kinds that
# already hold, whose slopes are exact. That leaves little freedom for a chance coincidence to spend.
BARS = (0.0, 2.0, 0.7, 0.0, 0.0)
COMMON = -1.0  # log odds
FAR = 0.15  # of its scale: an uncommon kind that is further from holding is not weighed


class Rows(Protocol):
    """Conditions of any sort, which can be linearised about some unknowns."""

    def __len__(self) -> int: ...
    def __getitem__(self, rows: ArrayLike) -> Self: ...
    def at(self, unknowns: Floats, /) -> Equations: ...
    @staticmethod
    def joined(parts: Sequence[Any]) -> Any: ...


Sort = TypeVar("Sort", bound=Rows)


@dataclass(frozen=True)
class Candidates(Generic[Sort]):
    """Regularities, in the order to try them. Each is a run of conditions that stand or fall together."""

    conditions: Sort
    scales: Floats  # (r,) about how large each residual could be, were it chance
    sizes: Ints  # (c,) how many conditions each has
    odds: Floats  # (c,) prior log odds

    @staticmethod
    def of(conditions: Sort, scales: ArrayLike, odds: ArrayLike, size: int = 1) -> Candidates[Sort]:
        count = len(conditions) // max(size, 1)
        return Candidates(
            conditions, np.full(len(conditions), scales, float), np.full(count, size), np.full(count, odds, float)
        )

    @staticmethod
    def joined(parts: Sequence[Candidates[Sort]]) -> Candidates[Sort]:
        conditions, *others = zip(*(vars(part).values() for part in parts), strict=True)
        return Candidates(conditions[0].joined(conditions), *map(np.concatenate, others))

    def distances(self, unknowns: Floats) -> Floats:
        """(c,) how far each is from holding: its largest residual, over that one's scale."""
        misses = np.abs(self.conditions.at(unknowns).residuals) / self.scales
        return np.maximum.reduceat(misses, np.cumsum(self.sizes) - self.sizes)

    def rows(self, which: Flags) -> Flags:
        return which.repeat(self.sizes)

    def __getitem__(self, which: Flags) -> Candidates[Sort]:
        rows = self.rows(which)
        return Candidates(self.conditions[rows], self.scales[rows], self.sizes[which], self.odds[which])


@dataclass(frozen=True)
class Beliefs:
    """The flattened points are a shift from where they are now, give or take a standard normal mix of modes."""

    shifts: Floats  # (2, 3n): informed, then ignorant
    modes: Floats  # (2, d, 3n)


@dataclass(frozen=True)
class Acceptance:
    states: Ints  # (c,) ACCEPTED, IMPLIED, or neither
    credit: float  # nats, for the accepted ones, before half the chi-square of fitting them is taken off
    shift: Floats  # (3n,) of the informed belief
    modes: Floats  # (d, 3n) the freedom that it has left


def weigh(candidates: Candidates, points: Floats, beliefs: Beliefs, error: float, rough: bool = False) -> Acceptance:
    """Accept candidates greedily, using up `beliefs`. `error` is a typical measurement's standard error.

    Points are `rough` if not even the required conditions hold there.
    """
    equations = candidates.conditions.at(points)
    starts = np.zeros(len(candidates.sizes) + 1, np.int64)
    candidates.sizes.cumsum(out=starts[1:])
    table = (equations.columns, equations.slopes, equations.residuals, candidates.scales, np.empty(starts[-1]), starts)
    count, (_, freedom, width) = len(candidates.odds), beliefs.modes.shape
    states, astray, early = np.empty(count, np.int64), np.empty(count), np.empty(count, bool)
    deepest = min(int(candidates.sizes.max(initial=0)), freedom) + 1
    scratch = np.empty((2, deepest, freedom)), np.zeros((2, deepest)), np.empty(width)
    plan = candidates.odds, error, rough, astray, early, (candidates.odds == FORBIDDEN).nonzero()[0]
    freedom, credit = _sweep(table, *plan, beliefs.shifts, beliefs.modes, states, *scratch)
    return Acceptance(states, credit, beliefs.shifts[INFORMED], beliefs.modes[INFORMED, :freedom])


Table = tuple[Ints, Floats, Floats, Floats, Floats, Ints]  # columns, slopes, residuals, scales, slacks, starts


@kernel
def _sweep(
    table: Table,
    odds: Floats,
    error: float,
    rough: bool,
    astray: Floats,
    early: Flags,
    vetoes: Ints,
    shifts: Floats,
    modes: Floats,
    states: Ints,
    axes: Floats,
    moves: Floats,
    spare: Floats,
) -> tuple[int, float]:
    """`axes` holds the orthonormal directions, among the modes, that the candidate in hand would fix, and `moves`
    how far along each it would take us."""
    _screen(table, odds, error, rough, astray, early, states)
    scales, slacks, starts = table[3], table[4], table[5]
    informed = (shifts[INFORMED], modes[INFORMED], axes[INFORMED], moves[INFORMED])
    ignorant = (shifts[IGNORANT], modes[IGNORANT], axes[IGNORANT], moves[IGNORANT])
    freedom, credit, tests, drift = modes.shape[1], 0.0, 0, 0.0
    for sweep in range(len(BARS)):
        for candidate in range(len(odds)):
            if states[candidate] != OPEN or odds[candidate] == FORBIDDEN or not (sweep or early[candidate]):
                continue
            required = odds[candidate] == REQUIRED
            rank, tested, misfit = 0, 0, 0.0
            earned, floor = 0.0, max(astray[candidate], drift)
            for row in range(starts[candidate], starts[candidate + 1]):
                residual, spread = _predict(table, row, informed, freedom, rank)
                chance = _predict(table, row, ignorant, freedom, rank)[1]
                if chance <= floor * scales[row]:
                    misfit += (residual / slacks[row]) ** 2
                else:
                    moves[INFORMED, rank] = -residual / spread
                    # Student's t, since the measurements' error is itself estimated, from about as many tests.
                    misfit += (tests + 5) * np.log1p((residual / spread) ** 2 / (tests + 4))
                    earned += np.log(min(chance / spread, 10 / error))  # a collapsed line must not earn without bound
                    tested += spread < 0.2 * chance
                    rank += 1
                if misfit > 16 + 5 * rank and not required:
                    states[candidate] = REFUTED
                    break
            if states[candidate] == REFUTED:
                continue
            if rank == 0:
                states[candidate] = IMPLIED if required or misfit < 1 else REFUTED
            elif required or odds[candidate] + earned * (tested > 0) - misfit / 2 > BARS[sweep] * np.sqrt(rank):
                states[candidate] = ACCEPTED
                for veto in vetoes:
                    forced = not required
                    for row in range(starts[veto], starts[veto + 1]):
                        forced &= (
                            _predict(table, row, ignorant, freedom, rank)[1] <= max(astray[veto], floor) * scales[row]
                        )
                        forced &= abs(_predict(table, row, informed, freedom, rank)[0]) < 3 * slacks[row]
                    if forced:
                        states[candidate] = REFUTED
                if states[candidate] == ACCEPTED:
                    for belief in (informed, ignorant):
                        _narrow(belief, freedom, rank, spare)
                    # Favourable odds only break ties. Credited, they would reward saying one thing in many parts.
                    credit += earned + min(odds[candidate], 0.0)
                    freedom, tests, drift = freedom - rank, tests + tested, floor
    return freedom, credit


@kernel_part
def _screen(table: Table, odds: Floats, error: float, rough: bool, astray: Floats, early: Flags, states: Ints) -> None:
    """How far each candidate is from holding decides whether it is weighed first, or at all, and with what slack.

    Redundant conditions look slightly independent when linearised where they do not hold: the more, the further off.
    """
    _, _, residuals, scales, slacks, starts = table
    for candidate in range(len(odds)):
        off, common = 0.0, odds[candidate] > COMMON
        for row in range(starts[candidate], starts[candidate + 1]):
            off = max(off, abs(residuals[row]) / scales[row])
        early[candidate] = odds[candidate] == REQUIRED or (common and off < 1e-3 * error and not rough)
        states[candidate] = OPEN if common or off <= FAR or odds[candidate] == FORBIDDEN else REFUTED
        astray[candidate] = min(off, 0.04) + 0.02 * rough + 1e-5
        for row in range(starts[candidate], starts[candidate + 1]):
            slacks[row] = 0.3 * error + 2 * astray[candidate] ** 2 * scales[row]


Belief = tuple[Floats, Floats, Floats, Floats]  # shift, modes, axes, moves


@kernel_part
def _predict(table: Table, row: int, belief: Belief, freedom: int, rank: int) -> tuple[float, float]:
    """A row's residual and standard error, once the first `rank` axes are fixed. Leaves its direction in axes[rank]."""
    columns, slopes, residual = table[0], table[1], table[2][row]
    shift, modes, axes, moves = belief
    own = axes[rank]
    for mode in range(freedom):
        own[mode] = 0.0
    for k in range(columns.shape[1]):
        slope = slopes[row, k]
        if slope != 0:
            column = columns[row, k]
            residual += slope * shift[column]
            for mode in range(freedom):
                own[mode] += slope * modes[mode, column]
    for earlier in range(rank):
        other, overlap = axes[earlier], 0.0
        for mode in range(freedom):
            overlap += other[mode] * own[mode]
        for mode in range(freedom):
            own[mode] -= overlap * other[mode]
        residual += overlap * moves[earlier]
    variance = 0.0
    for mode in range(freedom):
        variance += own[mode] ** 2
    spread = np.sqrt(variance) + 1e-150
    for mode in range(freedom):
        own[mode] /= spread
    return residual, spread


@kernel_part
def _narrow(belief: Belief, freedom: int, rank: int, mix: Floats) -> None:
    """Fix each axis in turn: a Householder reflection makes it the last mode, which is then dropped."""
    shift, modes, axes, moves = belief
    width = len(shift)
    for fixed in range(rank):
        mirror, last = axes[fixed], freedom - fixed - 1
        sign = 1.0 if mirror[last] > 0 else -1.0
        mirror[last] += sign
        scale = 1 / abs(mirror[last])
        for k in range(width):
            mix[k] = 0.0
        for mode in range(last + 1):
            share = scale * mirror[mode]
            if share != 0:
                source = modes[mode]
                for k in range(width):
                    mix[k] += share * source[k]
        for mode in range(last + 1):
            share = mirror[mode]
            if share != 0:
                target = modes[mode]
                for k in range(width):
                    target[k] -= share * mix[k]
        for k in range(width):
            shift[k] -= sign * moves[fixed] * modes[last, k]
        for later in range(fixed + 1, rank):
            overlap = 0.0
            for mode in range(last + 1):
                overlap += scale * mirror[mode] * axes[later, mode]
            for mode in range(last + 1):
                axes[later, mode] -= overlap * mirror[mode]
