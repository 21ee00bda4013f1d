"""Scoring, explaining and picturing the scenes of a study that is open in the worker process."""

from __future__ import annotations

import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from sketchapp.gui.roofs.messages import UNCLASSIFIED_GREY, Picture, RunningTotals, Unscored
from sketchapp.gui.roofs.tasks import forget_before, study_of
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.roofs.conventions import GESTALT
from sketchapp.roofs.explaining import explain
from sketchapp.roofs.explanation import Explanation
from sketchapp.roofs.formats.records import Entry
from sketchapp.roofs.paired import comparisons
from sketchapp.roofs.report import summaries
from sketchapp.roofs.report_files import write_csv
from sketchapp.roofs.results import SceneRow, Standing
from sketchapp.roofs.scene import Cloud, Layer, Scene, View
from sketchapp.roofs.scoring import score_task, task_for
from sketchapp.roofs.study import Study
from sketchapp.roofs.wireframe import Wireframe

MOST_POINTS = 60_000  # of a cloud: more would slow a software renderer


_awaited: set[int] = set()  # the threads whose work the user is waiting for
_has_scored = threading.Event()
_scores: dict[str, list[SceneRow]] = {}  # of the latest study, by scene


def score_all(key: int, checkpoint: Checkpoint) -> Iterator[list[SceneRow] | RunningTotals]:
    """Yields each scene's rows and, every so often and at the end, the totals so far.

    It keeps to this process, since each further worker would take 200 MB, and gives way to the user's requests.
    """
    forget_before(key)
    scene_of.cache_clear()
    _scores.clear()
    study, due = study_of(key), time.monotonic() + 1
    for scene in study.scenes.values():
        while _awaited:
            time.sleep(0.005)
        rows = score_task(task_for(study, scene))
        checkpoint()
        _scores[scene.id] = rows
        yield rows
        if time.monotonic() > due:
            yield _totals(study)
            due = time.monotonic() + 2
    yield _totals(study)


def _totals(study: Study) -> RunningTotals:
    scenes = list(_scores.values())
    return RunningTotals(summaries(scenes), comparisons(scenes, study.conventions.ranking))


def write_table(ids: Sequence[str], path: Path) -> Path:
    write_csv([_scores[name] for name in ids if name in _scores], path)
    return path


def explain_scene(
    key: int, name: str, edits: dict[str, Wireframe | None], checkpoint: Checkpoint, *, with_views: bool
) -> Iterator[Explanation]:
    """Yields an explanation for each submission in `edits`, as edited or, given None, as in its file."""
    study = study_of(key)
    if not _has_scored.is_set() and study.scenes[name].wireframe:
        yield _unscored(study, name, next(iter(edits)))

    task = task_for(study, study.scenes[name], with_cameras=False)
    offers = {submission: Entry(name, edit) for submission, edit in edits.items() if edit is not None}
    task = replace(
        task, predictions={**task.predictions, **offers}, cameras=scene_of(key, name).cameras if with_views else ()
    )
    for submission in edits:
        with _in_foreground():
            checkpoint()
            explanation = explain(task, submission)
        if explanation.hss:
            _has_scored.set()
        yield explanation


def _unscored(study: Study, name: str, submission: str) -> Unscored:
    scene, offer = study.scenes[name], study.submissions.get(submission, {}).get(name)
    prediction = offer.wireframe if offer and not offer.fault else None
    row = SceneRow(name, submission, Standing.SCORED, {})
    return Unscored(row, study.conventions_of(scene), prediction or Wireframe(), scene.wireframe or Wireframe())


def load_surroundings(key: int, name: str, checkpoint: Checkpoint) -> Scene:
    """Returns the scene with its cloud thinned, and with its images named but left behind."""
    time.sleep(0.03)  # the explanation comes first, and holding an arrow key loads none of the scenes that it passes
    while _awaited:
        time.sleep(0.005)
    with _in_foreground():
        checkpoint()
        scene = scene_of(key, name)
    step = len(scene.cloud.points) // MOST_POINTS + 1
    cloud = Cloud(scene.cloud.points[::step], None if scene.cloud.colours is None else scene.cloud.colours[::step])
    views = tuple(View(view.id, view.camera, dict.fromkeys(view.images, b"")) for view in scene.views)
    return replace(scene, cloud=cloud, views=views)


def load_pictures(
    key: int, name: str, layer: Layer, numbers: Sequence[int], height: int, checkpoint: Checkpoint
) -> Generator[tuple[int, Picture]]:
    """Yields some of a scene's views, at no more than twice `height`."""
    views = scene_of(key, name).views
    for number in numbers:
        view = views[number]
        picture = Picture(View(view.id, view.camera), layer, view.camera.size if view.camera else (4, 3))
        try:
            if layer in view.images:
                with _in_foreground():
                    whole = view.pixels(layer)
                step = max(len(whole) // height, 1)
                thinned, is_depth = whole[::step, ::step], layer is Layer.DEPTH
                pixels = np.ascontiguousarray(_shaded(thinned) if is_depth else _calmed(thinned))
                picture = replace(picture, size=whole.shape[1::-1], pixels=pixels, depths=thinned if is_depth else None)
        except ValueError as error:
            picture = replace(picture, problem=str(error))
        yield number, picture


@contextmanager
def _in_foreground() -> Iterator[None]:
    _awaited.add(threading.get_ident())
    try:
        yield
    finally:
        _awaited.discard(threading.get_ident())


@lru_cache(maxsize=2)
def scene_of(key: int, name: str) -> Scene:
    entry = study_of(key).scenes[name]
    return entry.load(study_of(key).conventions_of(entry))


def _calmed(segmentation: Any) -> Any:
    is_unclassified = (segmentation == GESTALT["unclassified"]).all(axis=2, keepdims=True)
    return np.where(is_unclassified, np.uint8(UNCLASSIFIED_GREY), segmentation)


def _shaded(depth: Any) -> Any:
    """Returns a depth map in greys: near is light, and where there is no value is black."""
    known = np.isfinite(depth) & (depth > 0)
    nearness = np.divide(1, depth, out=np.zeros(depth.shape), where=known)
    far, near = np.percentile(nearness[known], [2, 98]) if known.any() else (0, 1)
    grey = known * (60 + 180 * np.clip((nearness - far) / (near - far or 1), 0, 1))
    return np.repeat(grey.astype(np.uint8)[..., None], 3, axis=2)
