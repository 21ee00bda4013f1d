"""The record of a climb, from which any step can be looked at again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints


class Move(NamedTuple):
    vertex: int
    distance: float  # along z, in the drawing's units


@dataclass(frozen=True, eq=False)
class Step:
    number: int  # 0 is the flat start
    depths: Floats  # (n,), in the drawing's units
    move: Move | None  # that led here
    round: int  # which step size is in use from here, from 0
    terms: Floats  # (12,), the value of each regularity
    weights: Floats  # (12,), in force for choosing the next move
    objective: float  # the terms under the weights as they were given, before any adapting
    gains: Floats  # (12,), how far each regularity lowered the cost in the move that led here


@dataclass(frozen=True, eq=False)
class Trace:
    """A sequence of steps: the one that it starts from, and one after each move."""

    first: int  # the number of the step that it starts from
    depths: Floats  # (n,), at that step
    moved: Ints  # (moves,) vertices
    distances: Floats  # (moves,)
    gains: Floats  # (moves, 12)
    rounds: Ints  # (moves + 1,)
    terms: Floats  # (moves + 1, 12)
    weights: Floats  # (moves + 1, 12)
    objectives: Floats  # (moves + 1,)

    @classmethod
    def joined(cls, pieces: Sequence[Trace]) -> Trace:
        """One trace from pieces. Each carries on from a step of the one before, and replaces the rest of that one."""
        if len(pieces) == 1:
            return pieces[0]
        kept = [after.first - before.first for before, after in pairwise(pieces)]
        columns: dict[str, Any] = {
            name: np.concatenate(
                [getattr(piece, name)[:rows] for piece, rows in zip(pieces, [*kept, None], strict=True)]
            )
            for name in ("moved", "distances", "gains", "rounds", "terms", "weights", "objectives")
        }
        return replace(pieces[0], **columns)

    def __len__(self) -> int:
        return len(self.terms)

    def __iter__(self) -> Iterator[Step]:
        depths = self.depths.copy()
        yield self._step(0, depths.copy())
        for row, (vertex, distance) in enumerate(zip(self.moved.tolist(), self.distances.tolist(), strict=True), 1):
            depths[vertex] += distance
            yield self._step(row, depths.copy())

    def __getitem__(self, index: int) -> Step:
        row, depths = range(len(self))[index], self.depths.copy()
        np.add.at(depths, self.moved[:row], self.distances[:row])
        return self._step(row, depths)

    def _step(self, row: int, depths: Floats) -> Step:
        move = Move(int(self.moved[row - 1]), float(self.distances[row - 1])) if row else None
        terms, gains = self.terms[row], self.gains[row - 1] if row else np.zeros_like(self.terms[0])
        number, objective = self.first + row, float(self.objectives[row])
        return Step(number, depths, move, int(self.rounds[row]), terms, self.weights[row], objective, gains)
