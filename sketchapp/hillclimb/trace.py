"""The record of a climb, from which any step can be looked at again."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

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


@dataclass(frozen=True, eq=False)
class Trace:
    """A sequence of steps: the flat start, and one after each move."""

    vertex_count: int
    moved: Ints  # (moves,) vertices
    distances: Floats  # (moves,)
    rounds: Ints  # (moves + 1,)
    terms: Floats  # (moves + 1, 12)
    weights: Floats  # (moves + 1, 12)
    objectives: Floats  # (moves + 1,)

    def __len__(self) -> int:
        return len(self.terms)

    def __iter__(self) -> Iterator[Step]:
        return (self[number] for number in range(len(self)))

    def __getitem__(self, index: int) -> Step:
        number = range(len(self))[index]
        depths = np.bincount(self.moved[:number], self.distances[:number], self.vertex_count).astype(float)
        move = Move(int(self.moved[number - 1]), float(self.distances[number - 1])) if number else None
        terms, weights = self.terms[number], self.weights[number]
        return Step(number, depths, move, int(self.rounds[number]), terms, weights, float(self.objectives[number]))
