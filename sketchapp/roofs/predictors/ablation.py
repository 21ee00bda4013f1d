"""The paper's two tables: WED by method over many scenes, and its terms in one scene."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sketchapp.jobs.parallel import Progress, parallel_map, unwatched
from sketchapp.roofs.metrics.wed import edit_distance, one_line
from sketchapp.roofs.predictors.batch import WORTH_SPREADING, Parcel
from sketchapp.roofs.predictors.colmap import padded
from sketchapp.roofs.predictors.methods import Colmap, Fused
from sketchapp.roofs.predictors.run import attempt, predicted_count
from sketchapp.roofs.scene import Scene
from sketchapp.roofs.study import Study
from sketchapp.roofs.wireframe import Wireframe

TERMS = {
    "wed": "WED",
    "vertex_translation": "V_t",
    "vertex_deletion": "V_d",
    "vertex_insertion": "V_i",
    "edge_deletion": "E_d",
    "edge_insertion": "E_i",
}
_COLMAP_ROWS = {
    "colmap (vertices, edges)": Colmap(),
    "colmap (vertices)": Colmap(edges=False),
    "colmap (vertices) + zeros": Colmap(edges=False, padding="zeros"),
    "colmap (vertices) + centre": Colmap(edges=False, padding="centre"),
    "colmap (vertices, edges) + repeat": Colmap(padding="repeat"),
    "colmap (vertices) + repeat": Colmap(edges=False, padding="repeat"),
}
_COUNTS = range(18, 29)


@dataclass(frozen=True)
class Ablation:
    """Of one scene."""

    id: str
    scores: Mapping[str, float]  # its share of Table 1: WED by row
    terms: Mapping[str, Mapping[str, float]]  # Table 2: by row, then by the keys of `TERMS`
    failure: str = ""  # why a method predicted nothing


def ablate_study(
    study: Study, *, workers: int | None = None, cluster: str | None = None, progress: Progress = unwatched
) -> Iterator[Ablation]:
    """Yields the ablation of each scene that has a truth."""
    entries = [entry for entry in study.scenes.values() if entry.wireframe is not None]
    if not entries:
        raise ValueError("none of the scenes has a true wireframe")
    if workers is None and cluster is None and len(entries) < WORTH_SPREADING:
        workers = 1
    parcels = (Parcel(entry.id, study.conventions_of(entry), entry.wireframe, entry.record()) for entry in entries)
    return parallel_map(_ablate_parcel, parcels, len(entries), workers=workers, cluster=cluster, progress=progress)


def _ablate_parcel(parcel: Parcel) -> Ablation:
    return ablate(parcel.opened())


def ablate(scene: Scene) -> Ablation:
    truth, outcomes = scene.truth, [attempt(scene, method) for method in (Colmap(), Fused())]
    assert truth is not None
    found, fused = (outcome.prediction.wireframe for outcome in outcomes)
    failure = "; ".join(dict.fromkeys(outcome.failure for outcome in outcomes if outcome.failure))
    variants = {
        name: padded(found if method.edges else Wireframe(found.vertices), scene.cloud.points, method)
        for name, method in _COLMAP_ROWS.items()
    }
    predicted, true = predicted_count(len(found.vertices)), len(truth.vertices)
    first = {
        **variants,
        **{f"one-line({count})": one_line(count) for count in _COUNTS},
        "one-line(N_pred)": one_line(predicted),
        "one-line(N_gt) [oracle]": one_line(true),
        "fused": fused,
    }
    second = {
        **{name: variant for name, variant in variants.items() if name.endswith("repeat")},
        f"one-line(N_pred = {predicted})": one_line(predicted),
        f"one-line(N_gt = {true}) [oracle]": one_line(true),
        "one-line(25)": one_line(25),
        f"one-line(N_gt - 1 = {true - 1}) [oracle]": one_line(true - 1),
        "fused": fused,
    }
    distances = {name: edit_distance(wireframe, truth) for name, wireframe in second.items()}
    terms = {name: {key: getattr(wed, key, wed.total) for key in TERMS} for name, wed in distances.items()}
    return Ablation(scene.id, {name: edit_distance(each, truth).total for name, each in first.items()}, terms, failure)


def mean_scores(ablations: Sequence[Ablation]) -> dict[str, float]:
    """Returns the paper's Table 1: the mean WED of each method."""
    return {name: float(np.mean([each.scores[name] for each in ablations])) for name in ablations[0].scores}
