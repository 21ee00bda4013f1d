"""Building3D's corner and edge counts, in both of its evaluators' variants."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from sketchapp.geometry.arrays import Floats
from sketchapp.kernels import kernel
from sketchapp.roofs.metrics.matching import match, tally_edges
from sketchapp.roofs.results import PooledCounts
from sketchapp.roofs.wireframe import Wireframe

SAMPLES = 20  # along each edge, ends included


def pooled_counts(prediction: Wireframe, truth: Wireframe, threshold: float) -> dict[str, PooledCounts]:
    return {
        "edge-first": edge_first(prediction, truth, threshold),
        "corner-first": corner_first(prediction, truth, threshold),
    }


def corner_first(prediction: Wireframe, truth: Wireframe, threshold: float) -> PooledCounts:
    """Counts as the evaluator of 2023 does: only vertices that edges use, and edges whose corners are correct."""
    used, links = np.unique(prediction.links, return_inverse=True)
    joined = Wireframe(prediction.vertices[used], links.reshape(-1, 2))
    corners = match(joined.vertices, truth.vertices).within(threshold)
    edges, offset = tally_edges(joined, truth, corners), float(corners.distances.sum())
    return PooledCounts(
        len(corners.true), len(used), len(truth.vertices), offset, edges.correct, edges.predicted, edges.true
    )


def edge_first(prediction: Wireframe, truth: Wireframe, threshold: float) -> PooledCounts:
    """Counts as the evaluator of 2024 does: edges pair by Hausdorff distance, and their ends are correct corners."""
    predicted, true = prediction.vertices[prediction.links], truth.vertices[truth.links]
    distances = np.maximum(_farthest_samples(predicted, true), _farthest_samples(true, predicted).T)
    rows, columns = linear_sum_assignment(distances)
    correct = distances[rows, columns] <= threshold
    ours, our_rest = _ends_and_rest(prediction.vertices, predicted[rows[correct]])
    theirs, their_rest = _ends_and_rest(truth.vertices, true[columns[correct]])
    leftovers = match(our_rest, their_rest).within(threshold)
    offset = float(cdist(ours, theirs).min(axis=1, initial=np.inf).sum() + leftovers.distances.sum())
    corners = len(ours) + len(leftovers.true), len(prediction.vertices), len(truth.vertices)
    return PooledCounts(*corners, offset, int(correct.sum()), len(predicted), len(true))


def _ends_and_rest(vertices: Floats, segments: Floats) -> tuple[Floats, Floats]:
    """Returns the distinct places where the segments end, and those of the other vertices."""
    ends = set(map(tuple, segments.reshape(-1, 3).tolist()))
    rest = set(map(tuple, vertices.tolist())) - ends
    return np.reshape(sorted(ends), (-1, 3)), np.reshape(sorted(rest), (-1, 3))


@kernel
def _farthest_samples(these: Floats, those: Floats) -> Floats:
    """Returns the (k, l) directed Hausdorff distances from these (k, 2, 3) segments to those, by their samples."""
    farthest, steps = np.zeros((len(these), len(those))), SAMPLES - 1
    for a in range(len(these)):
        for b in range(len(those)):
            # Sample i of a, less sample j of b, is gap + i u - j v, so these six products give every distance.
            gg = gu = gv = uu = uv = vv = 0.0
            for axis in range(3):
                gap = these[a, 0, axis] - those[b, 0, axis]
                u, v = (these[a, 1, axis] - these[a, 0, axis]) / steps, (those[b, 1, axis] - those[b, 0, axis]) / steps
                gg, gu, gv, uu, uv, vv = gg + gap * gap, gu + gap * u, gv + gap * v, uu + u * u, uv + u * v, vv + v * v
            worst = 0.0
            for i in range(SAMPLES):
                j = min(max(np.rint((gv + i * uv) / vv), 0.0), steps) if vv > 0 else 0.0
                worst = max(worst, gg + i * (2 * gu + i * uu) + j * (j * vv - 2 * (gv + i * uv)))
            farthest[a, b] = np.sqrt(worst)
    return farthest
