"""Sorting a prediction's faults into kinds, and putting one kind right at a time.

This is the error analysis that Bolya et al. (2020) gave object detectors in TIDE: an oracle mends each kind alone, and
the change in score says how much that kind matters.
"""

from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from sketchapp.geometry.arrays import Ints
from sketchapp.roofs.metrics.costs import CostKind
from sketchapp.roofs.wireframe import Wireframe

NEAR_MISS = 3  # thresholds: a vertex any further from a true corner is not an attempt at it


class ErrorKind(IntEnum):
    """An edge takes the highest kind of its two ends."""

    CORNERS_SLIGHTLY_OFF = 0
    CORNERS_MISPLACED = 1
    CORNERS_REPEATED = 2
    EDGES_MISSING = 3
    EDGES_INVENTED = 4
    PARTS_MISSING = 5
    PARTS_INVENTED = 6

    @property
    def title(self) -> str:
        return self.name.lower().replace("_", " ")


MEANINGS = {
    ErrorKind.CORNERS_SLIGHTLY_OFF: "Vertices that count as correct, but are not exactly on their corners",
    ErrorKind.CORNERS_MISPLACED: f"Vertices beyond the threshold, but within {NEAR_MISS} times it",
    ErrorKind.CORNERS_REPEATED: "Further vertices at a corner that already has one",
    ErrorKind.EDGES_MISSING: "True edges between corners that were both found",
    ErrorKind.EDGES_INVENTED: "Edges between found corners that the truth does not join",
    ErrorKind.PARTS_MISSING: "True corners with no vertex near them, and their edges",
    ErrorKind.PARTS_INVENTED: "Vertices with no true corner near them, and their edges",
}


@dataclass(frozen=True, eq=False)
class SortedErrors:
    prediction: Wireframe
    truth: Wireframe
    kinds: dict[CostKind, Ints]  # the `ErrorKind` that answers for each vertex and listed edge
    aims: Ints  # (n,) the true corner that each predicted vertex is an attempt at, or -1
    finders: Ints  # (m,) the vertex that stands for each true corner, or -1
    twins: Ints  # the row of the true edge that each predicted edge is an attempt at, or -1

    def mended(self, kind: ErrorKind) -> Wireframe:
        """Returns the prediction with that kind of error, and no other, put right."""
        truth, blamed = self.truth, {part: kinds == kind for part, kinds in self.kinds.items()}
        points, finders = self.prediction.vertices.copy(), self.finders.copy()
        moved = blamed[CostKind.PREDICTED_VERTEX] & (self.aims >= 0)
        points[moved] = truth.vertices[self.aims[moved]]
        added = blamed[CostKind.TRUE_VERTEX] & (finders < 0)
        finders[added] = len(points) + np.arange(added.sum())
        points = np.vstack([points, truth.vertices[added]])

        # A repeated vertex hands its edges to the one that it repeats.
        heirs = np.arange(len(points))
        heirs[np.flatnonzero(moved)] = finders[self.aims[moved]]
        wrong = blamed[CostKind.PREDICTED_EDGE] & (self.twins < 0)
        lacking = blamed[CostKind.TRUE_EDGE] & ~np.isin(np.arange(len(truth.edges)), self.twins)
        kept_edges = self.prediction.edges[self.prediction.in_range & ~wrong]
        edges = np.vstack([heirs[kept_edges], finders[truth.edges[lacking]]])
        spare = np.setdiff1d(np.flatnonzero(blamed[CostKind.PREDICTED_VERTEX]), finders)
        return Wireframe(points, edges).keeping_vertices(~np.isin(np.arange(len(points)), spare))


def sort_errors(prediction: Wireframe, truth: Wireframe, threshold: float) -> SortedErrors:
    distances, reach = cdist(prediction.vertices, truth.vertices), NEAR_MISS * threshold
    rows, columns = linear_sum_assignment(np.minimum(distances, reach))  # capped, so that far vertices upset nothing
    near = distances[rows, columns] < reach
    rows, columns = rows[near], columns[near]
    aims, finders = np.full(len(prediction.vertices), -1), np.full(len(truth.vertices), -1)
    aims[rows], finders[columns] = columns, rows

    predicted = np.full(len(aims), ErrorKind.PARTS_INVENTED)
    true = np.full(len(finders), ErrorKind.PARTS_MISSING)
    is_correct = distances[rows, columns] <= threshold
    predicted[rows] = true[columns] = np.where(is_correct, ErrorKind.CORNERS_SLIGHTLY_OFF, ErrorKind.CORNERS_MISPLACED)
    repeats = (aims < 0) & (distances.min(axis=1) <= threshold)
    aims[repeats], predicted[repeats] = distances[repeats].argmin(axis=1), ErrorKind.CORNERS_REPEATED

    # An edge that passes by a missed corner, or is broken at an invented one, is that corner's fault.
    shortcuts = _detours(truth, np.where(finders >= 0, np.arange(len(finders)), -1))
    broken = _detours(prediction, aims)
    true_rows = {frozenset(ends): row for row, ends in enumerate(truth.edges.tolist())}
    twins, predicted_edges = (
        np.full(len(prediction.edges), -1),
        np.full(len(prediction.edges), ErrorKind.EDGES_INVENTED),
    )
    for row in np.flatnonzero(prediction.in_range).tolist():
        ends = prediction.edges[row]
        corners = frozenset(aims[ends].tolist())
        twins[row] = true_rows.get(corners, -1)
        if twins[row] >= 0 or -1 in corners or len(corners) == 1:
            predicted_edges[row] = predicted[ends].max()
        elif any(corners <= around for around in shortcuts):
            predicted_edges[row] = ErrorKind.PARTS_MISSING
    true_edges, attempted = true[truth.edges].max(axis=1), set(twins.tolist())
    for row, corners in enumerate(map(frozenset, truth.edges.tolist())):
        if true_rows[corners] not in attempted and true_edges[row] != ErrorKind.PARTS_MISSING:
            is_broken = any(corners <= around for around in broken)
            true_edges[row] = ErrorKind.PARTS_INVENTED if is_broken else ErrorKind.EDGES_MISSING
    kinds = dict(zip(CostKind, (predicted, true, predicted_edges, true_edges), strict=True))
    return SortedErrors(prediction, truth, kinds, aims, finders, twins)


def _detours(wireframe: Wireframe, corners: Ints) -> list[set[int]]:
    """Returns the true corners around each connected run of vertices that have none.

    `corners` has each vertex's, or -1.
    """
    links, is_loose = wireframe.links, corners < 0
    runs, around = DisjointSet(np.flatnonzero(is_loose).tolist()), defaultdict(set)
    for a, b in links[is_loose[links].all(axis=1)].tolist():
        runs.merge(a, b)
    for a, b in np.vstack([links, links[:, ::-1]]).tolist():
        if is_loose[a] and not is_loose[b]:
            around[runs[a]].add(int(corners[b]))
    return list(around.values())
