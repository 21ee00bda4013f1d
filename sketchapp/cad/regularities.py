"""What the solver assumed of a solid, in pieces small enough for a typed dimension to override one at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from sketchapp.constraints import conditions
from sketchapp.constraints.conditions import Conditions
from sketchapp.constraints.facts import conditions_for
from sketchapp.constraints.linear import normal_equations
from sketchapp.geometry.arrays import Flags, Floats, Ints, diagonal, unit
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.geometry.naming import Corners
from sketchapp.geometry.solid import Solid

KEPT_FIRST = (Kind.PARALLEL, Kind.RIGHT_ANGLE, Kind.COPLANAR, Kind.MIRROR, Kind.ROTATION, Kind.REGULAR, Kind.EQUAL)
NEARLY = 1e-6  # of the solid's diagonal: a regularity that is off by less still holds


@dataclass(frozen=True)
class Regularities:
    """Runs of conditions that stand or fall together, those most worth keeping first."""

    conditions: Conditions
    sizes: Ints  # of each run
    kinds: np.ndarray  # of each run

    @staticmethod
    def of(facts: list[Fact], points: Floats) -> Regularities:
        """Returns the facts as runs. A group goes pair by pair, so that one member can leave; a symmetry goes whole."""
        found = [
            (rows, size, kind)
            for kind in KEPT_FIRST
            for rows, size in _runs(kind, [fact for fact in facts if fact.kind == kind], points)
            if size
        ]
        sizes = np.array([size for rows, size, _ in found for _ in range(len(rows) // size)], np.int64)
        kinds = np.array([kind for rows, size, kind in found for _ in range(len(rows) // size)], str)
        return Regularities(Conditions.joined([rows for rows, _, _ in found]), sizes, kinds)

    def __getitem__(self, which: Flags) -> Regularities:
        return Regularities(self.conditions[np.repeat(which, self.sizes)], self.sizes[which], self.kinds[which])

    def mends(self, kept: Conditions, points: Floats) -> Floats:
        """Returns, for each run, the least move that `kept` leaves free and that would make its worst row hold.

        It is to first order, and in terms of those moves: zero if the run holds, and vast if nothing free affects it.
        """
        strengths, moves = np.linalg.eigh(normal_equations([kept.at(points)], points.size)[0])
        rows, owners = self.conditions.at(points), np.repeat(np.arange(len(self.sizes)), self.sizes)
        worst = np.lexsort([np.abs(rows.residuals), owners])[np.cumsum(self.sizes) - 1]
        slopes = np.einsum("rk,rkf->rf", rows.slopes[worst], moves[:, strengths < 1e-9][rows.columns[worst]]) + 1e-30
        misses = np.where(np.abs(rows.residuals[worst]) > NEARLY, rows.residuals[worst], 0)
        return -slopes * (misses / (slopes**2).sum(axis=1))[:, None]


def still_true(facts: list[Fact], solid: Solid) -> list[Fact]:
    points = solid.vertices / diagonal(solid.as_drawn.vertices[solid.edges.ravel()])
    return [fact for fact in facts if (abs(conditions_for(fact, points).at(points).residuals) < NEARLY).all()]


def _runs(kind: Kind, facts: list[Fact], points: Floats) -> Iterator[tuple[Conditions, int]]:
    """Yields conditions, and how many of them make each run."""
    if kind not in (Kind.PARALLEL, Kind.EQUAL, Kind.COPLANAR):
        yield from ((rows := conditions_for(fact, points), len(rows)) for fact in facts)
        return
    pairs = [pair for fact in facts for pair in _pairs(fact.parts, points)]
    if kind == Kind.COPLANAR:
        yield from ((rows := conditions_for(Fact(kind, pair), points), len(rows)) for pair in pairs)
    elif pairs:
        lines = np.array([second + first for first, second in pairs])
        yield (
            (conditions.parallels(lines, points), 2) if kind == Kind.PARALLEL else (conditions.equal_lengths(lines), 1)
        )


def _pairs(parts: tuple[Corners, ...], points: Floats) -> list[tuple[Corners, Corners]]:
    """Returns pairs of parts, likest first: parallel lines, and among them those that are level with each other."""
    along = unit(np.diff(points[[part[:2] for part in parts]], axis=1)[:, 0])
    along *= np.sign(along @ [3.1, 1.7, 1.0])[:, None]
    levels = (along * [points[list(part)].mean(axis=0) for part in parts]).sum(axis=1)
    ranked = [parts[k] for k in np.lexsort(np.vstack([levels, along.T[::-1]]).round(6))]
    pairs = [*pairwise(ranked), *combinations(ranked[:8], 2), *((ranked[0], part) for part in ranked[8:])]
    return list(dict.fromkeys(pairs))
