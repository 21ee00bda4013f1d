"""Predicting many scenes: on all cores or a cluster, carrying on past failures."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from sketchapp.jobs.parallel import Progress, parallel_map, unwatched
from sketchapp.roofs.conventions import Conventions
from sketchapp.roofs.formats.catalogue import Catalogue, holds_scenes, read_catalogue
from sketchapp.roofs.formats.records import Entry, Record, read_scene
from sketchapp.roofs.formats.submissions import check_submission_name, write_submission
from sketchapp.roofs.predictors.methods import Method, OneLine, Outcome, Prediction, method_named
from sketchapp.roofs.predictors.run import attempt
from sketchapp.roofs.scene import Scene
from sketchapp.roofs.study import Study, open_study, paths_in
from sketchapp.roofs.wireframe import Wireframe

# Starting the workers takes as long as predicting about this many scenes.
WORTH_SPREADING = 8


@dataclass(frozen=True, eq=False)
class Parcel:
    """A scene on its way to a worker, which need not be able to read our files."""

    id: str
    conventions: Conventions
    truth: Wireframe | None = None
    record: Record = field(default_factory=dict)

    def opened(self) -> Scene:
        return read_scene(self.id, self.record, self.conventions, self.truth)


def predict_roofs(
    scenes: Any,
    method: str = "fused",
    *,
    output: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    **parameters: Any,
) -> dict[str, Prediction]:
    """Each scene's roof, by id. `scenes` is a path, several, or records. A scene that fails warns, and is empty.

    `output` names a submission to write as well.
    """
    chosen, paths = method_named(method, parameters), paths_in(scenes)
    if output is not None:
        check_output(Path(output), paths or ())
    study = open_study(None, read_scenes(paths, with_truth=chosen.is_oracle) if paths else scenes)
    outcomes = list(predict_study(study, chosen, workers=workers, cluster=cluster))
    for name, failure in [*study.skipped.items(), *((each.id, each.failure) for each in outcomes if each.failure)]:
        warnings.warn(f"scene {name} failed: {failure}", stacklevel=2)
    roofs = {outcome.id: outcome.prediction for outcome in outcomes} | dict.fromkeys(study.skipped, Prediction())
    if output is not None:
        write_predictions(roofs, Path(output), study.conventions.year)
    return roofs


def read_scenes(paths: Sequence[Path], progress: Progress = unwatched, *, with_truth: bool = True) -> Catalogue:
    """Leaves out submissions that lie among the scenes. Without the truth, a fault in it cannot cost a scene."""
    catalogue = read_catalogue(paths, progress)
    observed = {name: group for name, group in catalogue.groups.items() if any(each.record() for each in group[:1])}
    groups = observed if observed and not catalogue.surroundings else catalogue.groups
    if not with_truth:
        groups = {name: [replace(entry, wireframe=None, fault="") for entry in group] for name, group in groups.items()}
    return replace(catalogue, groups=groups)


def predict_study(
    study: Study,
    method: Method,
    ids: Iterable[str] | None = None,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = unwatched,
) -> Iterator[Outcome]:
    """Yields an outcome for each scene, or each of `ids`, in order and without its stages."""
    entries = [study.scenes[name] for name in (study.scenes if ids is None else ids)]
    looks = not isinstance(method, OneLine) or method.n == "predicted"
    if workers is None and cluster is None and (len(entries) < WORTH_SPREADING or not looks):
        workers = 1

    def parcel(entry: Entry) -> Parcel:
        truth = entry.wireframe if method.is_oracle else None
        return Parcel(entry.id, study.conventions_of(entry), truth, entry.record() if looks else {})

    job = partial(_attempt, method)
    return parallel_map(job, map(parcel, entries), len(entries), workers=workers, cluster=cluster, progress=progress)


def check_output(path: Path, scenes: Sequence[Path] = ()) -> None:
    """Refuses a place for a submission before the work is done, and any that holds something else."""
    check_submission_name(path)
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise ValueError(f"{path}: " + ("it is a folder" if path.is_dir() else "its folder does not exist"))
    if path.exists() and (any(other.exists() and other.samefile(path) for other in scenes) or holds_scenes(path)):
        raise ValueError(f"{path}: it holds scenes, which the submission would replace")
    if path.exists() and path.stat().st_size and not _holds_a_submission(path):
        raise ValueError(f"{path}: it holds something other than a submission, which would be lost")


def _holds_a_submission(path: Path) -> bool:
    """Not a drawing or a lone wireframe, which are JSON too."""
    try:
        catalogue = read_catalogue([path])
    except ValueError:
        return False
    return not catalogue.loose


def write_predictions(
    predictions: Mapping[str, Prediction], path: Path, year: int | None, *, with_confidence: bool = False
) -> None:
    """The official scorers choke on an empty wireframe, so one is written as entrants do: an edge of no length."""
    nothing = Prediction(Wireframe.of(np.zeros((2, 3)), [[0, 1]]), np.zeros(2), np.zeros(1))
    filled = {name: made if len(made.wireframe.vertices) else nothing for name, made in predictions.items()}
    extras = {
        title: {name: np.empty(0) if (sure := getattr(made, title)) is None else sure for name, made in filled.items()}
        for title in ("vertex_confidence", "edge_confidence")
        if with_confidence
    }
    write_submission({name: made.wireframe for name, made in filled.items()}, path, year, extras)


def _attempt(method: Method, parcel: Parcel) -> Outcome:
    return attempt(parcel.opened(), method)
