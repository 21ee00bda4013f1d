"""What predicting asks of the inspector's worker process."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from pathlib import Path

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.roofs.messages import COUNTS, Headway, PredictorTrial, title_of
from sketchapp.gui.roofs.scene_tasks import scene_of
from sketchapp.gui.roofs.tasks import files_behind, made_for, paths_behind, study_of
from sketchapp.gui.roofs.whole_tasks import all_cores
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.roofs.metrics.wed import edit_distance, one_line
from sketchapp.roofs.predictors.batch import check_output, predict_study, write_predictions
from sketchapp.roofs.predictors.journal import Journal
from sketchapp.roofs.predictors.methods import Method, Prediction
from sketchapp.roofs.predictors.run import predict
from sketchapp.roofs.scoring import compare
from sketchapp.roofs.wireframe import Wireframe

MOST_CURVES = 200  # scenes in the mean curve


def try_scene(key: int, name: str, method: Method, checkpoint: Checkpoint) -> PredictorTrial:
    scene = scene_of(key, name)
    checkpoint()
    prediction = predict(scene, method)
    scores = compare(prediction.wireframe, scene.truth, scene.conventions.threshold).values if scene.truth else {}
    return PredictorTrial(name, prediction, scores)


def predict_all(key: int, method: Method, folder: Path, checkpoint: Checkpoint) -> Generator[Headway, None, list[str]]:
    """Returns the failures. It goes on from where it was stopped, or from a journal that a crash left in `folder`."""
    study, made, failures = study_of(key), made_for(key).setdefault(title_of(method), {}), []
    journal = None
    if files := files_behind(key):
        folder.mkdir(parents=True, exist_ok=True)
        journal = Journal(folder / "unsaved", files, (method, study.year, study.unit, study.up))
        made.update(journal.resume())
    kept = journal.path if journal else None
    yield Headway(len(made), kept)
    waiting = [name for name in study.scenes if name not in made]
    with all_cores(checkpoint):
        for outcome in predict_study(study, method, waiting):
            if outcome.failure:
                failures.append(f"{outcome.id} ({outcome.failure})")
            else:
                made[outcome.id] = outcome.prediction
                if journal:
                    journal.add(outcome)
            yield Headway(len(made) + len(failures), kept)
    if not made:
        raise ValueError(failures[0])
    return failures


def save(key: int, submission: str, path: Path, checkpoint: Checkpoint) -> tuple[str, Path]:
    check_output(path, paths_behind(key))
    study, made = study_of(key), made_for(key)[submission]
    write_predictions({name: made.get(name, Prediction()) for name in study.scenes}, path, study.conventions.year)
    return submission, path


def save_roof(name: str, roof: Wireframe, path: Path) -> tuple[str, Path]:
    check_output(path)
    write_predictions({name: Prediction(roof)}, path, None)
    return name, path


def one_line_curve(key: int, name: str, checkpoint: Checkpoint) -> Floats | None:
    """Returns WED for each of `COUNTS`, if the scene has a truth."""
    if (truth := study_of(key).scenes[name].wireframe) is None:
        return None
    return np.array([edit_distance(one_line(count), truth).total for count in COUNTS.tolist()])


def mean_curves(key: int, checkpoint: Checkpoint) -> Iterator[tuple[int, Floats]]:
    """Yields the mean so far, and of how many scenes."""
    names = [name for name, scene in study_of(key).scenes.items() if scene.wireframe is not None][:MOST_CURVES]
    total = np.zeros(len(COUNTS))
    for done, name in enumerate(names, 1):
        checkpoint()
        if (curve := one_line_curve(key, name, checkpoint)) is not None:
            total = total + curve
        if done % 20 == 0 or done == len(names):
            yield done, total / done
