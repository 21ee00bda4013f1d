"""`sketchapp predict SCENES... --method M -o SUBMISSION`"""

import json
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from sketchapp.cli.output import RESUMABLE, UNSOLVED, complain, say
from sketchapp.cli.progress import progress_bar
from sketchapp.cli.scenes import SceneOptions
from sketchapp.roofs.formats.catalogue import files_in
from sketchapp.roofs.predictors.batch import check_output, predict_study, read_scenes, write_predictions
from sketchapp.roofs.predictors.journal import Journal
from sketchapp.roofs.predictors.methods import Prediction, method_named


def predict(
    *scenes: Path,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    method: Literal["fused", "colmap", "one-line"] = "fused",
    settings: Annotated[list[str] | None, Parameter(name="--set")] = None,
    confidence: bool = False,
    options: SceneOptions = SceneOptions(),
) -> int:
    """Predict each scene's roof, and write a submission. After an interruption, the same command resumes.

    Args:
        scenes: Shards, records, clouds or folders of them.
        output: A .json or .parquet submission, an .obj file of all the roofs, or a folder for an .obj file of each.
        method: Ours, or one of the two in Rozumnyi's paper.
        settings: A parameter of the method, such as `padding=repeat`, `edges=false` or `n=predicted`. May be repeated.
        confidence: Add the columns `vertex_confidence` and `edge_confidence`, which only `fused` fills.
    """
    chosen = method_named(method, dict(map(_setting, settings or [])))
    if not scenes:
        raise ValueError("name the scenes to predict")
    check_output(output, scenes)

    with progress_bar("Reading") as progress:
        catalogue = read_scenes(scenes, progress, with_truth=chosen.is_oracle)
    study = options.study(None, catalogue)
    for notice in study.notices():
        complain(notice)

    files = [file for path in scenes for file in files_in(path) if not file.resolve().is_relative_to(output.resolve())]
    journal = Journal(output.resolve(), files, (chosen, study.year, study.unit, study.up))
    finished, failed = journal.resume(), len(study.skipped)
    if finished:
        complain(f"resuming after {len(finished):,} of {len(study.scenes):,} scenes")
    waiting = [name for name in study.scenes if name not in finished]
    try:
        with progress_bar("Predicting") as progress:
            for outcome in predict_study(study, chosen, waiting, progress=progress, **options.spreading):
                for problem in outcome.prediction.problems:
                    complain(f"scene {outcome.id}: {problem}")
                if outcome.failure:
                    complain(f"scene {outcome.id} failed: {outcome.failure}")
                    failed += 1
                else:
                    journal.add(outcome)
                    finished[outcome.id] = outcome.prediction
    except KeyboardInterrupt:
        complain(RESUMABLE)
        raise
    finally:
        if not finished:
            journal.discard()
    if not finished:
        raise ValueError("no scene could be predicted, so nothing was written")

    predictions = {name: finished.get(name, Prediction()) for name in (*study.scenes, *study.skipped)}
    write_predictions(predictions, output, study.conventions.year, with_confidence=confidence)
    journal.discard()
    note = f"; {failed:,} failed, and have the customary empty answer" if failed else ""
    say(f"Wrote {len(predictions):,} prediction{'s' * (len(predictions) > 1)} by {chosen} to {output}{note}")
    return UNSOLVED if failed else 0


def _setting(text: str) -> tuple[str, object]:
    name, equals, value = (part.strip() for part in text.lower().partition("="))
    if not equals:
        raise ValueError(f"--set takes NAME=VALUE, not {text}")
    try:
        # The true count is a word here, where every other "true" is a switch.
        return name.replace("-", "_"), value if (name, value) == ("n", "true") else json.loads(value)
    except ValueError:
        return name.replace("-", "_"), value
