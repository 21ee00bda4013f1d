"""What the questions about a whole submission ask of the inspector's worker process."""

import threading
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TypeVar

from sketchapp.gui.roofs.messages import RemediedScene
from sketchapp.gui.roofs.tasks import reporting, study_of
from sketchapp.jobs.cancel import Cancelled, Checkpoint
from sketchapp.jobs.parallel import Progress
from sketchapp.roofs.losses import find_losses, sum_losses
from sketchapp.roofs.remedies.batch import prediction_of, save_remedied, try_remedy
from sketchapp.roofs.remedies.edits import remedied
from sketchapp.roofs.remedies.steps import RemedyStep
from sketchapp.roofs.remedies.trial import RemedyTrial
from sketchapp.roofs.results import Loss
from sketchapp.roofs.scoring import ranking_score, usable, workers_for
from sketchapp.roofs.thumbnails import Thumbnail

Result = TypeVar("Result")

_pool = threading.Lock()


@contextmanager
def all_cores(checkpoint: Checkpoint) -> Iterator[None]:
    """Jobs take turns with the one pool of processes, since cancelling a job kills every process in it."""
    while not _pool.acquire(timeout=0.1):
        checkpoint()
    try:
        yield
    finally:
        _pool.release()


def losses(key: int, submission: str, checkpoint: Checkpoint) -> Generator[float, None, list[Loss]]:
    study = study_of(key)

    def work(progress: Progress) -> list[Loss]:
        return sum_losses(list(find_losses(study, submission, progress=progress)), study.conventions.ranking)

    return (yield from _over_scenes(work, len(study.scenes), checkpoint))


def trial(
    key: int, submission: str, step: RemedyStep, earlier: Sequence[RemedyStep], checkpoint: Checkpoint
) -> Generator[float, None, RemedyTrial]:
    study = study_of(key)

    def work(progress: Progress) -> RemedyTrial:
        return try_remedy(study, submission, step, earlier, progress=progress)

    return (yield from _over_scenes(work, len(study.scenes), checkpoint))


def remedied_scene(key: int, submission: str, name: str, steps: Sequence[RemedyStep]) -> RemediedScene:
    study = study_of(key)
    scene, before = study.scenes[name], prediction_of(study.submissions[submission].get(name))
    conventions, truth = study.conventions_of(scene), scene.wireframe
    after = remedied(before, steps, conventions, truth)
    metric = conventions.threshold, study.conventions.ranking
    scores = [ranking_score(each.wireframe, truth, *metric) for each in (before, after)] if truth else []
    return RemediedScene(after.wireframe, scores)


def save(
    key: int, submission: str, steps: Sequence[RemedyStep], path: Path, checkpoint: Checkpoint
) -> Generator[float, None, Path]:
    yield from reporting(lambda progress: save_remedied(study_of(key), submission, steps, path, progress), checkpoint)
    return path


def thumbnails(key: int, wanted: Collection[tuple[str, str]]) -> dict[tuple[str, str], Thumbnail]:
    """Returns the wanted thumbnails, by submission and scene."""
    study, found = study_of(key), {}
    for submission, name in wanted:
        scene, offer = study.scenes[name], study.submissions.get(submission, {}).get(name)
        found[submission, name] = Thumbnail.of(usable(offer), scene.wireframe, study.conventions_of(scene))
    return found


def _over_scenes(
    work: Callable[[Progress], Result], scenes: int, checkpoint: Checkpoint
) -> Generator[float, None, Result]:
    def in_turn(progress: Progress) -> Result:
        is_alone = workers_for(scenes, None, None) == 1
        # The exception holds the work's frames, and so its processes, which must go before the turn ends.
        with nullcontext() if is_alone else all_cores(checkpoint), suppress(Cancelled):
            return work(progress)
        raise Cancelled

    return reporting(in_turn, checkpoint)
