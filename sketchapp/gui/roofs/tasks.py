"""Opening files in the inspector's own worker process, which keeps the study so that the window need not."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from sketchapp.gui.roofs.messages import Contents, Request
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.jobs.parallel import Progress
from sketchapp.roofs.formats.catalogue import Catalogue, apart_from, files_in, holds_scenes, read_catalogue
from sketchapp.roofs.formats.records import Entry
from sketchapp.roofs.predictors.methods import Prediction
from sketchapp.roofs.study import Study, open_study

Result = TypeVar("Result")

_keys = itertools.count(1)
_studies: dict[int, Study] = {}
# By study: from which files, conventions and scenes, and then see `made_for`.
_made: dict[int, tuple[tuple[Any, ...], dict[str, dict[str, Prediction]]]] = {}
_catalogues: dict[str, tuple[object, Catalogue]] = {}  # each side's latest, and the state of its files


def open_request(request: Request, checkpoint: Checkpoint) -> Generator[float, None, Contents]:
    return (yield from reporting(partial(_open, request), checkpoint))


def reporting(work: Callable[[Progress], Result], checkpoint: Checkpoint) -> Generator[float, None, Result]:
    """Does the work on another thread, and meanwhile yields the share of it that is done."""
    share = 0.0

    def progress(done: int, total: int) -> None:
        nonlocal share
        checkpoint()
        share = done / max(total, 1)

    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work, progress)
        while not wait([working], timeout=0.1).done:
            yield share
    return working.result()


def _open(request: Request, progress: Progress) -> Contents:
    sys.setswitchinterval(0.001)  # or each NumPy call of a quick job waits 5 ms behind a long one
    scenes = tuple(filter(holds_scenes, request.unsorted))
    if added := [path for path in request.unsorted if path not in scenes]:
        present = request.predictions if isinstance(request.predictions, tuple) else ()
        request = replace(request, predictions=tuple(dict.fromkeys([*present, *added])))
    if scenes:  # which may be in another unit than the threshold
        request = replace(request, truth=scenes, threshold=None)
    request = replace(request, unsorted=())
    truth_paths = request.truth if isinstance(request.truth, tuple) else ()
    predictions = _catalogue("predictions", request.predictions, truth_paths, progress)
    truth = apart_from(truth_paths, predictions.paths) or request.truth
    return _contents(request, predictions, _catalogue("truth", truth, predictions.paths, progress))


def _contents(request: Request, predictions: Catalogue, truth: Catalogue) -> Contents:
    study = open_study(
        predictions, truth, year=request.year, unit=request.unit, up=request.up, threshold=request.threshold
    )
    key = next(_keys)
    study, request = _with_made(study, request, key)
    _studies[key] = study
    names, columns = list(study.submissions) or [""], study.columns
    notices, held = study.notices(most=200), list(made_for(key))
    return Contents(key, request, list(study.scenes), names, study.conventions, columns, notices, held)


def _with_made(study: Study, request: Request, key: int) -> tuple[Study, Request]:
    """Predictions made here last as long as the scenes and the conventions that they were made from."""
    source = request.truth or request.predictions
    basis = source if isinstance(source, tuple) else None, request.year, request.unit, request.up, list(study.scenes)
    earlier = {name: each for other, made in list(_made.values()) if other == basis for name, each in made.items()}
    made = {name: earlier[name] for name in request.made if name in earlier}
    _made[key] = basis, earlier
    added = {
        name: {scene: _entry_of(scene, prediction) for scene, prediction in list(predictions.items())}
        for name, predictions in made.items()
    }
    return replace(study, submissions={**study.submissions, **added}), replace(request, made=tuple(made))


def _entry_of(scene: str, made: Prediction) -> Entry:
    return Entry(scene, made.wireframe, vertex_confidence=made.vertex_confidence, edge_confidence=made.edge_confidence)


def study_of(key: int) -> Study:
    return _studies[key]


def forget_before(key: int) -> None:
    for older in [other for other in _studies if other < key]:
        del _studies[older], _made[older]


def made_for(key: int) -> dict[str, dict[str, Prediction]]:
    """Returns the predictions that were made here, by method and then by scene."""
    return _made[key][1]


def paths_behind(key: int) -> tuple[Path, ...]:
    """Returns the paths that its scenes were read from: none if they came from a notebook."""
    return _made[key][0][0] or ()


def files_behind(key: int) -> list[Path]:
    return [file for file, _, _ in _state_of(paths_behind(key))]


def _catalogue(
    side: str, source: tuple[Path, ...] | Catalogue, without: tuple[Path, ...], progress: Progress
) -> Catalogue:
    """Returns one side's catalogue. A large truth is not indexed again for new predictions or a new unit."""
    if not isinstance(source, tuple):
        return source
    if not _is_known(side, state := _state_of(source, without)):
        _catalogues[side] = state, read_catalogue(source, progress, without)
    return _catalogues[side][1]


def _state_of(paths: tuple[Path, ...], without: tuple[Path, ...] = ()) -> list[tuple[Path, int, int]]:
    """Returns each file, with when it was written and its size."""
    return [(file, file.stat().st_mtime_ns, file.stat().st_size) for path in paths for file in files_in(path, without)]


def _is_known(side: str, state: list[tuple[Path, int, int]]) -> bool:
    return bool(state) and side in _catalogues and _catalogues[side][0] == state
