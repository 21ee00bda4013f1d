"""`sketchapp score PREDICTIONS... --truth TRUTH`"""

import json as json_module
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from sketchapp.cli.output import check_place, complain, say
from sketchapp.cli.progress import progress_bar
from sketchapp.cli.scenes import SceneOptions
from sketchapp.formats.atomic import write_bytes
from sketchapp.roofs import report_files, text_report
from sketchapp.roofs.formats.catalogue import holds_scenes
from sketchapp.roofs.remedies.batch import check_savable
from sketchapp.roofs.remedies.steps import RemedyStep
from sketchapp.roofs.remedies.trial import RemedyTrial
from sketchapp.roofs.report import MEASURES
from sketchapp.roofs.results import SceneRow
from sketchapp.roofs.review import Review


def score(
    *predictions: Path,
    truth: Annotated[list[Path] | None, Parameter(consume_multiple=True)] = None,
    threshold: float | None = None,
    building3d: bool = False,
    losses: bool = False,
    loss: str | None = None,
    search: Annotated[str, Parameter(name="--filter", show_default=False)] = "",
    remedies: bool = False,
    remedy: list[str] | None = None,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    gallery: Path | None = None,
    json: bool = False,
    csv: Path | None = None,
    columns: str | None = None,
    options: SceneOptions = SceneOptions(),
) -> int:
    """Score roof predictions against the truth, worst scene first.

    Args:
        predictions: Submissions (.parquet, .json), wireframes (.obj, .npz, .json) or folders. Several are compared.
        truth: Shards, records, wireframes or folders of them. Without it, predictions are only validated.
        threshold: How near is correct, in the scenes' unit. The default is 0.5 m for HSS, and 1 m for Building3D.
        building3d: Also print Building3D's pooled corner and edge scores.
        losses: Rank what loses the most, by kind of error, by term and by edge class.
        loss: List only the scenes that have this loss, such as edges-missing or eave.
        search: List only the scenes that match, such as "hss < 0.3 offset". The totals stay those of all.
        remedies: Try each remedy on its own, and rank them.
        remedy: Try weld, drop-loose, drop-short, confidence, regularise, zero-based, or an oracle such as mend.
            A threshold is found on half the scenes, unless given as in weld=0.3. Repeat it to apply several in turn.
        output: Save the submission with each --remedy applied, as .json or .parquet.
        gallery: Draw the listed scenes, prediction over truth, in this PNG file.
        json: Print every measure of every scene as JSON.
        csv: Also write every measure of every scene to this file.
        columns: The measures to print, such as hss,wed,reprojected,edge_f1.
    """
    if not predictions:
        raise ValueError("name the predictions to score" + ", before --truth" * bool(truth))
    chosen = [name.strip().lower() for name in columns.split(",")] if columns else []
    if unknown := [name for name in chosen if name not in MEASURES]:
        raise ValueError(f"there is no column {unknown[0]}; choose from {', '.join(MEASURES)}")
    steps = [RemedyStep.parse(text) for text in remedy or ()]
    for path, extension in (csv, ".csv"), (gallery, ".png"):
        if path:
            check_place(path, extension)
    if output:
        check_savable(steps, output, [*predictions, *(truth or ())])

    with progress_bar("Reading") as progress:
        study = options.study(predictions, truth, threshold=threshold, progress=progress)
    if not study.submissions:
        raise ValueError(f"{predictions[0]}: found no predicted wireframes")
    if output and len(study.submissions) > 1:
        raise ValueError(f"-o saves one submission, but there are several: {', '.join(study.submissions)}")
    if misplaced := _scenes_among(predictions, truth or []):
        complain(f"{misplaced} looks like the scenes, not predictions. If so, it belongs after --truth")

    review, trials = Review(study, options.spreading, progress_bar), dict[str, list[RemedyTrial]]()
    for name in study.submissions:
        trials[name] = review.try_each(name) if remedies else []
        if study.has_truth or not output:  # a test set's submission can be remedied, but not scored
            trials[name] += review.try_in_turn(steps, name)
    listed = review.listed(search, loss)
    if json:
        say(json_module.dumps(_as_json(review, listed, trials, losses or loss is not None)))
    else:
        blocks = [
            text_report.table_as_text(study, listed, chosen),
            text_report.totals_as_text(study, review.scenes, building3d=building3d),
        ]
        for name in study.submissions:
            if losses:
                blocks.append(text_report.losses_as_text(name, review.losses(name), study.conventions.ranking))
            if trials[name]:
                blocks.append(text_report.trials_as_text(name, trials[name]))
        say("\n\n".join(filter(None, [*blocks, text_report.notices_as_text(study, review.scenes)])))

    if csv:
        report_files.write_csv(listed, csv)
    if gallery:
        write_bytes(gallery, review.gallery(listed))
    if output:
        (tried,) = trials.values()
        applied = tried[-1].steps if tried else steps
        count = review.save(applied, output)
        message = f"Wrote {count:,} prediction{'s' * (count > 1)} to {output}, after {', '.join(map(str, applied))}"
        say(message, sys.stderr if json else sys.stdout)
    return 0


def _as_json(
    review: Review, listed: Sequence[Sequence[SceneRow]], trials: dict[str, list[RemedyTrial]], with_losses: bool
) -> dict[str, Any]:
    findings: dict[str, dict[str, Any]] = {name: {} for name in trials}
    for name, found in findings.items():
        if with_losses:
            found["losses"] = [report_files.loss_as_json(loss) for loss in review.losses(name)]
        if trials[name]:
            found["remedies"] = [report_files.trial_as_json(trial) for trial in trials[name]]
    return report_files.as_json(review.study, review.scenes, listed, findings)


def _scenes_among(predictions: Sequence[Path], truth: Sequence[Path]) -> Path | None:
    misplaced = next((path for path in predictions if path.is_file() and holds_scenes(path)), None)
    return None if misplaced is None or any(map(holds_scenes, truth)) else misplaced
