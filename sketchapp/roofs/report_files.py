"""A study's scores and findings for other programs: JSON and CSV."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sketchapp.formats.atomic import write_bytes
from sketchapp.roofs.paired import comparisons
from sketchapp.roofs.remedies.trial import Half, RemedyTrial
from sketchapp.roofs.report import MEASURES, summaries
from sketchapp.roofs.results import Loss, SceneRow
from sketchapp.roofs.study import Study


def as_json(
    study: Study,
    scenes: Sequence[Sequence[SceneRow]],
    listed: Sequence[Sequence[SceneRow]],
    findings: Mapping[str, dict[str, Any]],
) -> dict[str, Any]:
    """Returns the report, with `findings`. Totals are of all `scenes`; the top level has the first submission's."""
    totals = {
        name: asdict(summary) | {"unknown": study.unknown_ids(name)} | findings[name]
        for name, summary in summaries(scenes).items()
    }
    conventions = study.conventions
    assumed = ("year", "unit", "up", "threshold", "building3d_threshold", "ranking")
    return {
        **next(iter(totals.values())),
        "scenes": [_row_as_json(row) for rows in listed for row in rows],
        "submissions": totals,
        "comparisons": {name: asdict(each) for name, each in comparisons(scenes, conventions.ranking).items()},
        "assumed": {key: getattr(conventions, key) for key in assumed},
        "skipped": dict(study.skipped),
        "unrecognised": list(study.unrecognised),
        "notices": study.notices(),
    }


def loss_as_json(loss: Loss) -> dict[str, Any]:
    return {"by": loss.grouping.value, "name": loss.name, "cost": loss.cost, "gain": loss.gain, "scenes": loss.scenes}


def trial_as_json(trial: RemedyTrial) -> dict[str, Any]:
    def outcome(half: Half) -> dict[str, Any] | None:
        found = trial.outcome(half)
        return None if found is None else asdict(found)

    return {
        "remedy": trial.remedy.name,
        "threshold": trial.step.threshold,
        "tuned": trial.is_tuned,
        "oracle": trial.is_oracle,
        **{half.name.lower(): outcome(half) for half in Half},
    }


def _row_as_json(row: SceneRow) -> dict[str, Any]:
    return {
        "id": row.id,
        "submission": row.submission,
        "status": row.standing.value,
        **{key: row.values.get(key) for key in MEASURES},
        "problems": list(row.problems),
        "blunders": [
            {"blunder": mend.blunder.value, "advice": mend.advice, "wed": mend.wed, "hss": mend.hss}
            for mend in row.mends
        ],
    }


def write_csv(scenes: Iterable[Sequence[SceneRow]], path: Path) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["id", "submission", "status", *MEASURES, "notes"])
    for row in (row for rows in scenes for row in rows):
        values = (row.values.get(key, "") for key in MEASURES)
        writer.writerow([_inert(row.id), _inert(row.submission), row.standing.value, *values, _inert(row.notes)])
    write_bytes(path, text.getvalue().encode("utf-8-sig"))  # without the mark, Excel misreads accents


def _inert(text: str) -> str:
    """Keeps a spreadsheet from running a name as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
