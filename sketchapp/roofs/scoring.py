"""Every score of every scene in a study."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sketchapp.jobs.parallel import Progress, parallel_map, unwatched
from sketchapp.roofs.conventions import Conventions, is_normalised
from sketchapp.roofs.diagnosis import diagnose
from sketchapp.roofs.formats.records import Entry
from sketchapp.roofs.metrics.building3d import pooled_counts
from sketchapp.roofs.metrics.hss import MAX_TUBES, Hss, structure_score
from sketchapp.roofs.metrics.reprojection import reprojected_score
from sketchapp.roofs.metrics.tubes import tube_axes
from sketchapp.roofs.metrics.wed import Wed, edit_distance, one_line
from sketchapp.roofs.results import EMPTY, SceneRow, Standing
from sketchapp.roofs.scene import Pinhole, Scene
from sketchapp.roofs.study import Study
from sketchapp.roofs.wireframe import Wireframe

ONE_LINE_COUNT = 25  # the paper's best
# Starting the workers takes as long as scoring about this many predictions.
_WORTH_SPREADING = 250


@dataclass(frozen=True, eq=False)
class Comparison:
    """A prediction against its truth, by each of the metrics in 3D."""

    official: Wed
    corrected: Wed
    unregistered: Wed
    hss: Hss
    values: dict[str, float] = field(repr=False)


def compare(prediction: Wireframe, truth: Wireframe, threshold: float, cameras: Sequence[Pinhole] = ()) -> Comparison:
    official, corrected = edit_distance(prediction, truth), edit_distance(prediction, truth, corrected=True)
    unregistered = edit_distance(prediction, truth, preregister=False)
    hss = structure_score(prediction, truth, threshold)
    values = {
        "hss": hss.score,
        "corner_f1": hss.corner_f1,
        "edge_iou": hss.edge_iou,
        "wed": official.total,
        "wed_corrected": corrected.total,
        "wed_unregistered": unregistered.total,
        **{term.name.replace(" ", "_"): term.total for term in official.terms},
        "corner_precision": hss.corners.precision,
        "corner_recall": hss.corners.recall,
        "edge_precision": hss.edges.precision,
        "edge_recall": hss.edges.recall,
        "edge_f1": hss.edges.f1,
    }
    if cameras and (reprojected := reprojected_score(prediction, truth, cameras)) is not None:
        values["reprojected"] = reprojected
    return Comparison(official, corrected, unregistered, hss, values)


@dataclass(frozen=True, eq=False)
class Task:
    """All that scoring one scene needs, small enough to send to another machine."""

    id: str
    truth: Wireframe | None
    predictions: Mapping[str, Entry | None]  # by submission
    conventions: Conventions
    cameras: Sequence[Pinhole] = ()
    problems: tuple[str, ...] = ()  # of the scene's own files


def task_for(study: Study, scene: Entry, names: Sequence[str] = (), *, with_cameras: bool = True) -> Task:
    """Returns the task of scoring a scene, for the submissions that `names` lists or else for all."""
    offers = {name: study.submissions[name].get(scene.id) for name in names or study.submissions} or {"": None}
    bare = {name: offer and Entry(offer.id, offer.wireframe, fault=offer.fault) for name, offer in offers.items()}
    posed = scene.load_poses() if with_cameras and scene.wireframe is not None else Scene(scene.id)
    return Task(scene.id, scene.wireframe, bare, study.conventions_of(scene), posed.cameras, posed.problems)


def score_study(
    study: Study, *, workers: int | None = None, cluster: str | None = None, progress: Progress = unwatched
) -> Iterator[list[SceneRow]]:
    """Yields each scene's rows, one for each submission, as they are ready."""
    workers = workers_for(len(study.scenes) * len(study.submissions), workers, cluster)
    tasks = (task_for(study, scene) for scene in study.scenes.values())
    return parallel_map(score_task, tasks, len(study.scenes), workers=workers, cluster=cluster, progress=progress)


def workers_for(predictions: int, workers: int | None, cluster: str | None) -> int | None:
    """Returns the caller's choice, or else one process if there is too little to share out."""
    return 1 if workers is None and cluster is None and predictions < _WORTH_SPREADING else workers


def ranking_score(prediction: Wireframe, truth: Wireframe, threshold: float, ranking: str) -> float:
    """Returns the score by one metric alone."""
    return (
        edit_distance(prediction, truth).total
        if ranking == "wed"
        else structure_score(prediction, truth, threshold).score
    )


def usable(offer: Entry | None) -> Wireframe:
    """Returns the prediction that is scored: an empty one in place of any that is missing or invalid."""
    if offer is None or offer.wireframe is None or offer.fault:
        return Wireframe()
    is_too_large = len(offer.wireframe.edges) > MAX_TUBES and len(tube_axes(offer.wireframe)[0]) > MAX_TUBES
    return Wireframe() if is_too_large else offer.wireframe


def score_task(task: Task) -> list[SceneRow]:
    reference = {}
    if task.truth is not None:
        reference["true_vertices"] = float(len(task.truth.vertices))
        reference["wed_one_line"] = edit_distance(one_line(ONE_LINE_COUNT), task.truth).total
    rows = []
    for name, offer in task.predictions.items():
        try:
            row = _score_offer(task, name, offer)
        except ValueError as error:
            row = _score_offer(task, name, Entry(task.id, fault=str(error)))
        rows.append(replace(row, values={**row.values, **reference}, problems=row.problems + task.problems))
    return rows


def _score_offer(task: Task, submission: str, offer: Entry | None) -> SceneRow:
    prediction = Wireframe() if offer is None or offer.wireframe is None else offer.wireframe
    if offer is not None and offer.fault:
        standing, problems = Standing.INVALID, [offer.fault]
    elif offer is None or offer.wireframe is None:
        standing, problems = Standing.MISSING, []
    else:
        standing, problems = Standing.NO_TRUTH if task.truth is None else Standing.SCORED, _untidiness(prediction)
    values = {"vertices": float(len(prediction.vertices)), "edges": float(len(prediction.edges))}
    mends = diagnose(prediction, task.truth, task.conventions)
    pooled = {}
    if task.truth is None and is_normalised(prediction.vertices):
        problems.append("looks normalised")
    if task.truth is not None and (submission or offer):
        pooled = pooled_counts(prediction, task.truth, task.conventions.building3d_threshold)
        values |= compare(prediction, task.truth, task.conventions.threshold, task.cameras).values
        values["wed_mended"] = mends[-1].wed if mends and mends[-1].wed is not None else values["wed"]
        values["hss_mended"] = mends[-1].hss if mends and mends[-1].hss is not None else values["hss"]
    return SceneRow(task.id, submission, standing, values, tuple(problems), tuple(mends), pooled)


def _untidiness(prediction: Wireframe) -> list[str]:
    if prediction.is_blank:
        return [EMPTY]
    stray = int(np.count_nonzero(~prediction.in_range))
    return [f"{stray} edge{'s' * (stray > 1)} out of range"] if stray else []
