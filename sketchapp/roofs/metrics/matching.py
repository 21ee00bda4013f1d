"""Pairing predicted corners with true ones, and the precision and recall that follow."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.roofs.wireframe import Wireframe


@dataclass(frozen=True, eq=False)
class Matching:
    """Pairs of vertices, in order of predicted index."""

    predicted: Ints
    true: Ints
    distances: Floats

    def within(self, threshold: float) -> "Matching":
        close = self.distances <= threshold
        return Matching(self.predicted[close], self.true[close], self.distances[close])

    @property
    def partners(self) -> dict[int, int]:
        """Returns the true vertex of each predicted one that has one."""
        return dict(zip(self.predicted.tolist(), self.true.tolist(), strict=True))


@dataclass(frozen=True)
class Tally:
    correct: int
    predicted: int
    true: int

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.true, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.predicted + self.true, 1)


def match(predicted: Floats, true: Floats) -> Matching:
    """Returns the one-to-one pairing of least total distance, by SciPy's Jonker-Volgenant solver.

    Only this solver and order break ties as the organisers' do.
    """
    distances = cdist(predicted, true)
    rows, columns = linear_sum_assignment(distances)
    return Matching(rows, columns, distances[rows, columns])


def tally_corners(predicted: Floats, true: Floats, threshold: float) -> Tally:
    return Tally(int(np.count_nonzero(match(predicted, true).distances <= threshold)), len(predicted), len(true))


def tally_edges(prediction: Wireframe, truth: Wireframe, correct_corners: Matching) -> Tally:
    """Counts the edges. One is correct when both its ends are, and their partners share a true edge."""
    partners = correct_corners.partners
    predicted, true = prediction.links.tolist(), {frozenset(link) for link in truth.links.tolist()}
    correct = sum(frozenset((partners.get(a), partners.get(b))) in true for a, b in predicted)
    return Tally(correct, len(predicted), len(true))


def harmonic_mean(a: float, b: float) -> float:
    return 2 * a * b / (a + b) if a + b else 0.0


def checked(side: str, vertices: Any, edges: Any) -> Wireframe:
    """Returns a caller's arrays as a wireframe, with errors that say which side is at fault."""
    try:
        return Wireframe.of(vertices, edges)
    except ValueError as error:
        raise ValueError(f"{side}: {error}") from None
