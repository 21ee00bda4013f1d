"""`sketchapp score PREDICTIONS... --truth TRUTH`"""

import json as json_module
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from sketchapp.cli.progress import progress_bar
from sketchapp.geometry.conventions import Unit, Up


def score(
    *predictions: Path,
    truth: Annotated[list[Path] | None, Parameter(consume_multiple=True)] = None,
    json: bool = False,
    csv: Path | None = None,
    columns: str | None = None,
    year: Literal[2024, 2025, 2026] | None = None,
    unit: Unit | None = None,
    up: Annotated[Up | None, Parameter(allow_leading_hyphen=True)] = None,
    workers: int | None = None,
    cluster: str | None = None,
) -> int:
    """Score roof predictions against the truth, worst scene first.

    Args:
        predictions: Submissions (.parquet, .json), wireframes (.obj, .npz, .json) or folders. Several are compared.
        truth: Shards, records, wireframes or folders of them. Without it, predictions are only validated.
        json: Print every measure of every scene as JSON.
        csv: Also write every measure of every scene to this file.
        columns: The measures to print, such as hss,reprojected,edge_f1.
        year: The challenge's year, if the files' own hints mislead. It sets the unit and the ranking metric.
        unit: The unit of the coordinates, which HSS's threshold of half a metre follows.
        up: The up direction. No score depends on it.
        workers: How many processes to use. The default is one for each core.
        cluster: Score on the Dask cluster whose scheduler has this address.
    """
    from sketchapp.roofs import report
    from sketchapp.roofs.scoring import score_study
    from sketchapp.roofs.study import open_study
    from sketchapp.roofs.text_report import as_text

    if not predictions:
        raise ValueError("name the predictions to score")
    chosen = [name.strip() for name in columns.split(",")] if columns else []
    if unknown := [name for name in chosen if name not in report.MEASURES]:
        raise ValueError(f"there is no column {unknown[0]}; choose from {', '.join(report.MEASURES)}")
    if csv and csv.suffix.lower() != ".csv":
        raise ValueError(f"{csv}: the table's name must end in .csv")

    with progress_bar("Reading") as progress:
        study = open_study(predictions, truth, year=year, unit=unit, up=up, progress=progress)
    if not study.submissions:
        raise ValueError(f"{predictions[0]}: found no predicted wireframes")
    with progress_bar("Scoring") as progress:
        scenes = list(score_study(study, workers=workers, cluster=cluster, progress=progress))

    print(json_module.dumps(report.as_json(study, scenes)) if json else as_text(study, scenes, chosen))
    if csv:
        report.write_csv(report.worst_first(scenes, study.conventions.ranking), csv)
    return 0
