"""`sketchapp score PREDICTIONS... --truth TRUTH`"""

import json as json_module
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from sketchapp.cli.output import check_place, complain, say
from sketchapp.cli.progress import progress_bar
from sketchapp.cli.scenes import SceneOptions


def score(
    *predictions: Path,
    truth: Annotated[list[Path] | None, Parameter(consume_multiple=True)] = None,
    json: bool = False,
    csv: Path | None = None,
    columns: str | None = None,
    options: SceneOptions = SceneOptions(),
) -> int:
    """Score roof predictions against the truth, worst scene first.

    Args:
        predictions: Submissions (.parquet, .json), wireframes (.obj, .npz, .json) or folders. Several are compared.
        truth: Shards, records, wireframes or folders of them. Without it, predictions are only validated.
        json: Print every measure of every scene as JSON.
        csv: Also write every measure of every scene to this file.
        columns: The measures to print, such as hss,reprojected,edge_f1.
    """
    from sketchapp.roofs import report
    from sketchapp.roofs.scoring import score_study
    from sketchapp.roofs.text_report import as_text

    if not predictions:
        raise ValueError("name the predictions to score" + ", before --truth" * bool(truth))
    chosen = [name.strip().lower() for name in columns.split(",")] if columns else []
    if unknown := [name for name in chosen if name not in report.MEASURES]:
        raise ValueError(f"there is no column {unknown[0]}; choose from {', '.join(report.MEASURES)}")
    if csv:
        check_place(csv, ".csv")

    with progress_bar("Reading") as progress:
        study = options.study(predictions, truth, progress=progress)
    if not study.submissions:
        raise ValueError(f"{predictions[0]}: found no predicted wireframes")
    if misplaced := _scenes_among(predictions, truth or []):
        complain(f"{misplaced} looks like the scenes, not predictions. If so, it belongs after --truth")
    with progress_bar("Scoring") as progress:
        scenes = list(score_study(study, progress=progress, **options.spreading))

    say(json_module.dumps(report.as_json(study, scenes)) if json else as_text(study, scenes, chosen))
    if csv:
        report.write_csv(report.worst_first(scenes, study.conventions.ranking), csv)
    return 0


def _scenes_among(predictions: Sequence[Path], truth: Sequence[Path]) -> Path | None:
    from sketchapp.roofs.formats.catalogue import holds_scenes

    misplaced = next((path for path in predictions if path.is_file() and holds_scenes(path)), None)
    return None if misplaced is None or any(map(holds_scenes, truth)) else misplaced
