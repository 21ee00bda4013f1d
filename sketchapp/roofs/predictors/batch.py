"""Predicting many scenes: on all cores or a cluster, carrying on past failures."""

from __future__ import annotations

import os
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from sketchapp.jobs.parallel import Progress, parallel_map, unwatched
from sketchapp.roofs.conventions import Conventions, Unit, Up
from sketchapp.roofs.formats.catalogue import Catalogue, holds_scenes, read_catalogue
from sketchapp.roofs.formats.clouds import cloud_of
from sketchapp.roofs.formats.records import Entry, Record, read_scene
from sketchapp.roofs.formats.submissions import write_submission
from sketchapp.roofs.formats.wireframes import FIELDS, check_replaceable, write_obj
from sketchapp.roofs.predictors.methods import Method, OneLine, Outcome, Prediction, method_named
from sketchapp.roofs.predictors.run import attempt
from sketchapp.roofs.scene import Scene
from sketchapp.roofs.study import Study, open_study, paths_in
from sketchapp.roofs.wireframe import NO_ANSWER, Wireframe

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
    year: int | None = None,
    unit: Unit | None = None,
    up: Up | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    **parameters: Any,
) -> dict[str, Prediction]:
    """Returns each scene's roof, by id. A scene that fails warns, and is empty.

    `scenes` is a path, several, records, an (n, 3) array of points, whose id is "cloud", or a dict of such arrays.
    `output` names a submission, an `.obj` file or a folder for such files, to write as well.
    """
    chosen, paths = method_named(method, parameters), paths_in(scenes)
    if output is not None:
        check_output(Path(output), paths or ())
    source = read_scenes(paths, with_truth=chosen.is_oracle) if paths else _with_clouds_as_records(scenes)
    study = open_study(None, source, year=year, unit=unit, up=up)
    outcomes = list(predict_study(study, chosen, workers=workers, cluster=cluster))
    for name, failure in [*study.skipped.items(), *((each.id, each.failure) for each in outcomes if each.failure)]:
        warnings.warn(f"scene {name} failed: {failure}", stacklevel=2)
    roofs = {outcome.id: outcome.prediction for outcome in outcomes} | dict.fromkeys(study.skipped, Prediction())
    if output is not None:
        write_predictions(roofs, Path(output), study.conventions.year)
    return roofs


def _with_clouds_as_records(scenes: Any) -> Any:
    named = {"cloud": scenes} if isinstance(scenes, np.ndarray) else scenes
    if not isinstance(named, Mapping) or not all(isinstance(value, np.ndarray) for value in named.values()):
        return scenes
    if any(name in named for name in FIELDS):  # one record, and not clouds by name
        return scenes
    records = {str(name): {"cloud": cloud_of(points)} for name, points in named.items()}
    return Catalogue(surroundings={name: Entry(name, fetch=partial(_whole, each)) for name, each in records.items()})


def _whole(record: Record, fields: Collection[str]) -> Record:
    return record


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
    if not path.absolute().parent.is_dir():
        raise ValueError(f"{path}: its folder does not exist")
    if not path.suffix and not path.is_file():
        for file in path.glob("*.obj"):
            check_replaceable(file)
        return
    if path.is_dir():
        raise ValueError(f"{path}: it is a folder")
    if path.suffix.lower() == ".obj":
        check_replaceable(path)
        return
    if path.suffix.lower() not in (".json", ".parquet"):
        raise ValueError(f"{path.name}: name a .json or .parquet file, an .obj file, or a folder for those")
    if path.exists() and (any(other.exists() and other.samefile(path) for other in scenes) or holds_scenes(path)):
        raise ValueError(f"{path}: it holds scenes, which the submission would replace")
    if path.exists() and path.stat().st_size and not _holds_a_submission(path):
        raise ValueError(f"{path}: it holds something other than a submission, which would be lost")


def _holds_a_submission(path: Path) -> bool:
    """Returns whether a file is a submission, and not a drawing or a lone wireframe, which are JSON too."""
    try:
        catalogue = read_catalogue([path])
    except ValueError:
        return False
    return not catalogue.loose


def write_predictions(
    predictions: Mapping[str, Prediction], path: Path, year: int | None, *, with_confidence: bool = False
) -> None:
    """Writes a submission, one `.obj` file of all the roofs, or a folder with an `.obj` file for each."""
    if path.suffix.lower() == ".obj":
        write_obj({name: made.wireframe for name, made in predictions.items()}, path)
    elif not path.suffix:
        path.mkdir(exist_ok=True)
        for name, made in predictions.items():
            check_replaceable(file := path / f"{quote(name, safe=' ')}.obj")
            write_obj({name: made.wireframe}, file)
    else:
        _write_submission(predictions, path, year, with_confidence)


def _write_submission(
    predictions: Mapping[str, Prediction], path: Path, year: int | None, with_confidence: bool
) -> None:
    nothing = Prediction(NO_ANSWER, np.zeros(2), np.zeros(1))
    filled = {name: made if len(made.wireframe.vertices) else nothing for name, made in predictions.items()}
    extras = {
        title: {name: np.empty(0) if (sure := getattr(made, title)) is None else sure for name, made in filled.items()}
        for title in ("vertex_confidence", "edge_confidence")
        if with_confidence
    }
    write_submission({name: made.wireframe for name, made in filled.items()}, path, year, extras)


def _attempt(method: Method, parcel: Parcel) -> Outcome:
    return attempt(parcel.opened(), method)
