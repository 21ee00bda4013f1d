"""Opening files in the inspector's own worker process, which keeps the study so that the window need not."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Callable, Collection, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sketchapp.jobs.cancel import Checkpoint
from sketchapp.jobs.parallel import Progress
from sketchapp.roofs import report
from sketchapp.roofs.conventions import Conventions, Unit, Up
from sketchapp.roofs.predictors.methods import Prediction

if TYPE_CHECKING:
    from sketchapp.roofs.formats.catalogue import Catalogue
    from sketchapp.roofs.study import Study

GLIMPSE_BYTES = 64 * 2**20  # a smaller truth is read in a moment


@dataclass(frozen=True)
class Request:
    predictions: tuple[Path, ...] | Catalogue = ()
    truth: tuple[Path, ...] | Catalogue = ()
    year: int | None = None
    unit: Unit | None = None
    up: Up | None = None
    unsorted: tuple[Path, ...] = ()  # scenes among these replace the truth, and predictions join the others
    made: tuple[str, ...] = ()  # submissions that were predicted here, and are only in the worker's memory


@dataclass(frozen=True)
class Contents:
    """What the window knows of an open study."""

    key: int = 0
    request: Request = Request()
    ids: Sequence[str] = ()
    submissions: Sequence[str] = ("",)
    conventions: Conventions = field(default_factory=Conventions)
    columns: Sequence[str] = ()
    notices: Sequence[str] = ()
    held: Collection[str] = ()  # the submissions that were predicted here, whole or in part, and are still in memory
    is_glimpse: bool = False  # something to look at while a large truth is being read
    has_truth: bool = True  # False only for a glimpse of the predictions alone


_keys = itertools.count(1)
_studies: dict[int, Study] = {}
# By study: from which files, conventions and scenes, and then see `made_for`.
_made: dict[int, tuple[tuple[Any, ...], dict[str, dict[str, Prediction]]]] = {}
_catalogues: dict[str, tuple[object, Catalogue]] = {}  # each side's latest, and the state of its files


def open_request(request: Request, checkpoint: Checkpoint) -> Generator[float | Contents, None, Contents]:
    """Yields the share of the reading that is done and, if that will take a while, a glimpse."""
    share, glimpses = 0.0, list[Contents]()

    def progress(done: int, total: int) -> None:
        nonlocal share
        checkpoint()
        share = done / max(total, 1)

    with ThreadPoolExecutor(1) as pool:
        opening = pool.submit(_open, request, progress, glimpses.append)
        while not wait([opening], timeout=0.1).done:
            yield glimpses.pop() if glimpses else share
    return opening.result()


def _open(request: Request, progress: Progress, offer: Callable[[Contents], None]) -> Contents:
    from sketchapp.roofs.formats.catalogue import holds_scenes

    sys.setswitchinterval(0.001)  # or each NumPy call of a quick job waits 5 ms behind a long one
    scenes = tuple(filter(holds_scenes, request.unsorted))
    if added := [path for path in request.unsorted if path not in scenes]:
        present = request.predictions if isinstance(request.predictions, tuple) else ()
        request = replace(request, predictions=tuple(dict.fromkeys([*present, *added])))
    request = replace(request, truth=scenes or request.truth, unsorted=())
    predictions = _catalogue("predictions", request.predictions, progress)
    if isinstance(request.truth, tuple) and not _is_known("truth", state := _state_of(request.truth)):
        with suppress(ValueError):  # the whole will say what is wrong, if anything is
            if sum(size for _, _, size in state) > GLIMPSE_BYTES:
                offer(_glimpse(request, predictions, [file for file, _, _ in state], progress))
    return _contents(request, predictions, _catalogue("truth", request.truth, progress))


def _glimpse(request: Request, predictions: Catalogue, files: list[Path], progress: Progress) -> Contents:
    """With the first of several shards as the truth, or else with none."""
    from sketchapp.roofs.formats.catalogue import TABLE_SUFFIXES, read_catalogue
    from sketchapp.roofs.formats.shards import SUFFIXES

    shards = [file for file in files if file.name.lower().endswith((*SUFFIXES, *TABLE_SUFFIXES))]
    first = shards[:1] if len(shards) > 2 else []  # it is read twice, which with fewer would be felt
    contents = _contents(request, predictions, read_catalogue(first, progress))
    return replace(contents, notices=(), is_glimpse=True, has_truth=bool(first))


def _contents(request: Request, predictions: Catalogue, truth: Catalogue) -> Contents:
    from sketchapp.roofs.study import open_study

    study = open_study(predictions, truth, year=request.year, unit=request.unit, up=request.up)
    key = next(_keys)
    study, request = _with_made(study, request, key)
    _studies[key] = study
    names, columns = list(study.submissions) or [""], report.columns_for(study)
    notices, held = study.notices(most=200), list(made_for(key))
    return Contents(key, request, list(study.scenes), names, study.conventions, columns, notices, held)


def _with_made(study: Study, request: Request, key: int) -> tuple[Study, Request]:
    """Predictions made here last as long as the scenes and the conventions that they were made from."""
    from sketchapp.roofs.formats.records import Entry

    source = request.truth or request.predictions
    basis = source if isinstance(source, tuple) else None, request.year, request.unit, request.up, list(study.scenes)
    earlier = {name: each for other, made in list(_made.values()) if other == basis for name, each in made.items()}
    made = {name: earlier[name] for name in request.made if name in earlier}
    _made[key] = basis, earlier
    added = {
        name: {scene: Entry(scene, prediction.wireframe) for scene, prediction in list(predictions.items())}
        for name, predictions in made.items()
    }
    return replace(study, submissions={**study.submissions, **added}), replace(request, made=tuple(made))


def study_of(key: int) -> Study:
    return _studies[key]


def forget_before(key: int) -> None:
    for older in [other for other in _studies if other < key]:
        del _studies[older], _made[older]


def made_for(key: int) -> dict[str, dict[str, Prediction]]:
    """By method, then by scene."""
    return _made[key][1]


def files_behind(key: int) -> list[Path]:
    """Those that its scenes were read from: none if they came from a notebook."""
    return [file for file, _, _ in _state_of(_made[key][0][0] or ())]


def _catalogue(side: str, source: tuple[Path, ...] | Catalogue, progress: Progress) -> Catalogue:
    """A large truth is not indexed again just because the predictions or the unit have changed."""
    from sketchapp.roofs.formats.catalogue import read_catalogue

    if not isinstance(source, tuple):
        return source
    if not _is_known(side, state := _state_of(source)):
        _catalogues[side] = state, read_catalogue(source, progress)
    return _catalogues[side][1]


def _state_of(paths: tuple[Path, ...]) -> list[tuple[Path, int, int]]:
    """Each file, with when it was written and its size."""
    from sketchapp.roofs.formats.catalogue import files_in

    return [(file, file.stat().st_mtime_ns, file.stat().st_size) for path in paths for file in files_in(path)]


def _is_known(side: str, state: list[tuple[Path, int, int]]) -> bool:
    return bool(state) and side in _catalogues and _catalogues[side][0] == state
