"""Section 2 of Rozumnyi's paper: vertices by clustering the cloud near corner labels, and edges by their type.

Where the paper is unclear, we read it so. Its 50 cm is what pixels span at the point's depth, and its edge thresholds
are pixels. A point is visible in the views of its COLMAP track, and a vertex wherever it is in the picture and one of
its points is. A view with no pixel of a label is left out of the mean. K-means has seeded k-means++ starts.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.roofs.predictors.inputs import CLASS, Inputs, Labels, camera_for, located
from sketchapp.roofs.predictors.methods import Colmap, PredictorStage
from sketchapp.roofs.scene import Layer, Pinhole
from sketchapp.roofs.wireframe import Wireframe

CENTIMETRE = 0.01
CORNER_LABELS = ("eave_end_point", "apex")  # the paper's l = 0 and l = 1
EDGE_LABELS = (("eave",), ("rake", "valley"), ("ridge",))  # by type, the sum of the ends' l
SAMPLES = 20
MOST_ITERATIONS, SETTLED = 200, 0.3 * CENTIMETRE
# The paper gives neither of these.
DILATION = 1  # pixels
RESTARTS = 3


@dataclass(frozen=True, eq=False)
class _Picture:
    camera: Pinhole
    labels: Labels
    observed: Ints

    def distances(self, names: tuple[str, ...], rows: Ints, columns: Ints) -> Floats:
        """Returns the distance transform of some classes at some pixels; infinite if the picture has none of them."""
        marked = np.flatnonzero(np.any([self.labels == CLASS[name] for name in names], axis=0))
        if not len(marked):
            return np.full(len(rows), np.inf)
        tree = KDTree(np.column_stack(np.divmod(marked, self.labels.shape[1])))
        return tree.query(np.column_stack([rows, columns]))[0]


def predict_colmap(inputs: Inputs, settings: Colmap) -> tuple[Wireframe, list[PredictorStage]]:
    """Returns the paper's prediction before any padding, and its stages."""
    pictures = [
        _Picture(camera_for(view, labels), labels, view.observed)
        for view in inputs.views
        if (labels := inputs.image(view, Layer.GESTALT)) is not None
    ]
    if not pictures or not len(inputs.points):
        raise ValueError("colmap needs both a cloud and posed gestalt pictures")
    points, selected, dense, members, kinds = inputs.points, [], [], [], []
    for kind, name in enumerate(CORNER_LABELS):
        selected.append(_near_label(points, pictures, name, settings.label_distance * CENTIMETRE))
        dense.append(selected[-1][supported(points[selected[-1]], settings)])
        for cluster in clusters(points[dense[-1]], settings):
            members.append(dense[-1][cluster])
            kinds.append(kind)
    vertices = np.reshape([points[cluster].mean(axis=0) for cluster in members], (-1, 3))
    stages = [
        PredictorStage("Selected points", Wireframe(points[np.concatenate(selected)])),
        PredictorStage("After the density filter", Wireframe(points[np.concatenate(dense)])),
        PredictorStage("Clusters", _stars(vertices, [points[cluster] for cluster in members])),
    ]
    if not settings.edges or len(vertices) < 2:
        return Wireframe(vertices), stages

    pairs = np.array(list(combinations(range(len(vertices)), 2)))
    types = np.array(kinds)[pairs].sum(axis=1)
    distances = np.ma.masked_invalid([_edge_distances(vertices, members, pairs, types, each) for each in pictures])
    mean, best = distances.mean(axis=0).filled(np.inf), distances.min(axis=0).filled(np.inf)
    kept = np.where(
        types == 0,
        (mean < settings.eave_mean) & (best < settings.eave_best),
        (mean < settings.other_mean) & (best < settings.other_best),
    )
    stages.append(PredictorStage("Candidate edges", Wireframe(vertices, pairs[np.isfinite(best)])))
    return Wireframe(vertices, pairs[kept]), stages


def padded(found: Wireframe, cloud: Floats, settings: Colmap) -> Wireframe:
    """Returns the roof with its padding. It and the cloud are in the file's frame, whose origin is where zeros go."""
    count = len(found.vertices)
    if settings.padding == "none" or not count:
        return found
    source = {"zeros": np.zeros(3), "centre": cloud[np.isfinite(cloud).all(axis=1)].mean(axis=0)}
    extra = np.resize(source.get(settings.padding, found.vertices), (settings.padded_count(count) - count, 3))
    return found.moved(np.vstack([found.vertices, extra]))


def _near_label(points: Floats, pictures: list[_Picture], name: str, threshold: float) -> Ints:
    """Returns the points whose mean distance to a label, over the views that observe them, is under the threshold."""
    totals, counts = np.zeros((2, len(points)))
    for picture in pictures:
        rows, columns, depths, inside = located(picture.camera, points[picture.observed])
        # The threshold is a length, so pixels count for what they span at the point's depth.
        lengths = picture.distances((name,), rows, columns) * depths / picture.camera.intrinsics[0, 0]
        if np.isfinite(lengths).all():
            totals[picture.observed[inside]] += lengths
            counts[picture.observed[inside]] += 1
    return np.flatnonzero(totals < threshold * counts)


def supported(points: Floats, settings: Colmap) -> Ints:
    """Returns the points that have enough neighbours."""
    within = KDTree(points).query_ball_point(points, settings.neighbourhood * CENTIMETRE, return_length=True)
    return np.flatnonzero(within - 1 >= settings.neighbours)


def clusters(points: Floats, settings: Colmap) -> list[Ints]:
    """Returns k-means clusters, less small ones. K grows until one more would bring two centres too close."""
    random, assigned = np.random.default_rng(0), np.zeros(len(points), np.int64)
    for count in range(2, min(settings.most_clusters, len(np.unique(points, axis=0))) + 1):
        _, centres, attempt = min((_k_means(points, count, random) for _ in range(RESTARTS)), key=lambda run: run[0])
        if pdist(centres).min() < settings.cluster_distance * CENTIMETRE:
            break
        assigned = attempt
    return [np.flatnonzero(assigned == k) for k in np.flatnonzero(np.bincount(assigned) >= settings.cluster_size)]


def _k_means(points: Floats, count: int, random: np.random.Generator) -> tuple[float, Floats, Ints]:
    """Returns the summed squared distances, centres and assignment, from a greedy k-means++ start.

    SciPy's `kmeans2` cannot stop on the centres' movement, and a poor start here would end the growth of K early.
    """
    centres = points[random.integers(len(points), size=1)]
    nearest = cdist(centres, points, "sqeuclidean")[0]
    for _ in range(count - 1):
        options = points[random.choice(len(points), 4, p=nearest / nearest.sum())]
        outcomes = np.minimum(nearest, cdist(options, points, "sqeuclidean"))
        best = outcomes.sum(axis=1).argmin()
        centres, nearest = np.vstack([centres, options[best]]), outcomes[best]
    for _ in range(MOST_ITERATIONS):
        squares = cdist(points, centres, "sqeuclidean")
        assigned = squares.argmin(axis=1)
        shares = assigned == np.arange(count)[:, None]
        sizes = shares.sum(axis=1, keepdims=True)
        previous, centres = centres, np.where(sizes > 0, shares @ points / np.maximum(sizes, 1), centres)
        if np.linalg.norm(centres - previous, axis=1).max() < SETTLED:
            break
    return float(squares.min(axis=1).sum()), centres, assigned


def _edge_distances(vertices: Floats, members: list[Ints], pairs: Ints, types: Ints, picture: _Picture) -> Floats:
    """Returns each pair's mean distance from its type's label, in pixels; infinite unless both ends are visible."""
    visible = np.zeros(len(vertices), bool)
    visible[located(picture.camera, vertices)[3]] = True
    visible &= [np.isin(cluster, picture.observed).any() for cluster in members]
    means = np.full(len(pairs), np.inf)
    for kind, names in enumerate(EDGE_LABELS):
        if len(chosen := np.flatnonzero(visible[pairs].all(axis=1) & (types == kind))):
            samples = np.linspace(vertices[pairs[chosen, 0]], vertices[pairs[chosen, 1]], SAMPLES, axis=1)
            columns, rows = picture.camera.project(samples.reshape(-1, 3))[0].astype(np.int64).T
            distances = np.maximum(picture.distances(names, rows, columns) - DILATION, 0)
            means[chosen] = distances.reshape(-1, SAMPLES).mean(axis=1)
    return means


def _stars(centres: Floats, members: list[Floats]) -> Wireframe:
    """Returns each centre joined to its points."""
    owners = np.repeat(np.arange(len(centres)), [len(points) for points in members])
    return Wireframe(np.vstack([centres, *members]), np.column_stack([owners, len(centres) + np.arange(len(owners))]))
