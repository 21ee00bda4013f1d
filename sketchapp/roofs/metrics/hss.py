"""The hybrid structure score, which ranks the 2025 and 2026 challenges."""

from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from sketchapp.geometry.arrays import Floats
from sketchapp.roofs.metrics.costs import CostKind, Term
from sketchapp.roofs.metrics.matching import Matching, Tally, checked, harmonic_mean, match, tally_edges
from sketchapp.roofs.metrics.tubes import Volumes, tube_axes, volumes, volumes_outside
from sketchapp.roofs.wireframe import Wireframe

MAX_TUBES = 5_000


@dataclass(frozen=True, eq=False)
class Hss:
    score: float
    corner_f1: float
    edge_iou: float
    corners: Tally = field(repr=False)
    matching: Matching = field(repr=False)  # the correct corners only
    volumes: Volumes = field(repr=False)
    prediction: Wireframe = field(repr=False)
    truth: Wireframe = field(repr=False)
    threshold: float = field(repr=False)

    @cached_property
    def edges(self) -> Tally:
        return tally_edges(self.prediction, self.truth, self.matching)

    @cached_property
    def excess_volumes(self) -> Floats:
        """Returns, shaped (m,), each predicted edge's part of the volume that lies outside the true tubes."""
        return self._apportioned(self.volumes.predicted, self.prediction, self.truth)

    @cached_property
    def uncovered_volumes(self) -> Floats:
        """Returns, shaped (m,), each true edge's part of the volume that lies outside the predicted tubes."""
        return self._apportioned(self.volumes.true, self.truth, self.prediction)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """Returns five causes whose costs sum to 1 - score."""
        # The loss is shared in proportion to 1 - F1 and 1 - IoU, each of which is a plain sum over corners or volumes.
        weight = (1 - self.score) / (2 - self.corner_f1 - self.edge_iou or 1)
        per_corner = weight / max(self.corners.predicted + self.corners.true, 1)
        per_volume = weight / (self.volumes.union or 1)

        missed, extra = np.ones(self.corners.true, bool), np.ones(self.corners.predicted, bool)
        missed[self.matching.true] = extra[self.matching.predicted] = False
        taken = self.truth.vertices[self.matching.true]
        duplicate = extra & (cdist(self.prediction.vertices, taken) <= self.threshold).any(axis=1)
        return (
            Term("missed corners", CostKind.TRUE_VERTEX, missed * per_corner),
            Term("spurious corners", CostKind.PREDICTED_VERTEX, (extra & ~duplicate) * per_corner),
            Term("duplicate corners", CostKind.PREDICTED_VERTEX, duplicate * per_corner),
            Term("uncovered volume", CostKind.TRUE_EDGE, self.uncovered_volumes * per_volume),
            Term("excess volume", CostKind.PREDICTED_EDGE, self.excess_volumes * per_volume),
        )

    def _apportioned(self, volume: float, this: Wireframe, that: Wireframe) -> Floats:
        """Tubes overlap at corners, so what each leaves outside is scaled to make the parts sum to the whole."""
        axes, owners = tube_axes(this)
        outside = volumes_outside(axes, tube_axes(that)[0], self.threshold)
        parts, rows = np.zeros(len(owners)), owners >= 0
        parts[rows] = outside[owners[rows]] / np.bincount(owners[rows])[owners[rows]]
        return parts * max(volume - self.volumes.shared, 0) / (parts.sum() or 1)


def hss(
    predicted_vertices: Any, predicted_edges: Any, true_vertices: Any, true_edges: Any, threshold: float = 0.5
) -> Hss:
    """Returns the leaderboard's HSS, from 0 to a perfect 1. `threshold` is half a metre, in the vertices' unit."""
    if not (isinstance(threshold, Real) and 0 < float(threshold) < np.inf):
        raise ValueError("the threshold must be a positive distance")
    prediction = checked("prediction", predicted_vertices, predicted_edges)
    return structure_score(prediction, checked("truth", true_vertices, true_edges), threshold)


def structure_score(prediction: Wireframe, truth: Wireframe, threshold: float) -> Hss:
    # The threshold comes after the assignment, so far vertices can break up close pairs.
    matching = match(prediction.vertices, truth.vertices).within(threshold)
    corners = Tally(len(matching.true), len(prediction.vertices), len(truth.vertices))
    predicted, true = tube_axes(prediction)[0], tube_axes(truth)[0]
    if (most := max(len(predicted), len(true))) > MAX_TUBES:
        raise ValueError(f"{most:,} distinct edges are over the limit of {MAX_TUBES:,}")
    overlap = volumes(predicted, true, threshold)
    score = harmonic_mean(corners.f1, overlap.iou)
    return Hss(score, corners.f1, overlap.iou, corners, matching, overlap, prediction, truth, threshold)
