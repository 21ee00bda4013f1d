"""Scores as tables and totals: the same ones for the window, the terminal and files."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sketchapp.formats.atomic import write_bytes
from sketchapp.roofs.results import Row, Standing, abridged

if TYPE_CHECKING:
    from sketchapp.roofs.study import Study

PERCENTILES = (5, 25, 50, 75, 95)


@dataclass(frozen=True)
class Measure:
    title: str
    meaning: str
    higher_is_better: bool | None = None  # None for plain counts

    def text(self, value: float | None) -> str:
        if value is None:
            return "–"
        whole_digits = len(f"{abs(value):.0f}")
        return f"{value:.{0 if self.higher_is_better is None else max(4 - whole_digits, 0)}f}"


MEASURES = {
    "hss": Measure("HSS", "The leaderboard's number since 2025: the harmonic mean of corner F1 and edge IoU", True),
    "corner_f1": Measure("Corner F1", "Corners within half a metre of their partners", True),
    "edge_iou": Measure("Edge IoU", "The overlap of the tubes around the edges", True),
    "wed": Measure("WED", "The 2024 leaderboard's number, with its two indexing faults", False),
    "wed_corrected": Measure("WED corrected", "WED without the official code's two indexing faults", False),
    "wed_unregistered": Measure("WED in place", "The official WED with no pre-registration", False),
    "wed_one_line": Measure("One-line WED", "The WED of 25 vertices at the origin, all joined", False),
    "reprojected": Measure("Reprojected", "Corner and line agreement in the scene's views, from 0 to 1", True),
    "corner_precision": Measure("Corner precision", "The share of predicted corners that are correct", True),
    "corner_recall": Measure("Corner recall", "The share of true corners that were found", True),
    "edge_precision": Measure("Edge precision", "The share of predicted edges that are correct", True),
    "edge_recall": Measure("Edge recall", "The share of true edges that were found", True),
    "edge_f1": Measure("Edge F1", "Edges that join two correct corners as the truth does", True),
    "vertex_translation": Measure("Vertex translation", "A WED term, in the scene's unit", False),
    "vertex_deletion": Measure("Vertex deletion", "A WED term, in the scene's unit", False),
    "vertex_insertion": Measure("Vertex insertion", "A WED term, in the scene's unit", False),
    "edge_deletion": Measure("Edge deletion", "A WED term, in the scene's unit", False),
    "edge_insertion": Measure("Edge insertion", "A WED term, in the scene's unit", False),
    "hss_mended": Measure("HSS mended", "HSS with every diagnosed blunder undone", True),
    "wed_mended": Measure("WED mended", "WED with every diagnosed blunder undone", False),
    "vertices": Measure("Vertices", "How many were predicted"),
    "edges": Measure("Edges", "How many were predicted"),
    "true_vertices": Measure("True vertices", "How many the truth has"),
}


@dataclass(frozen=True)
class Summary:
    """One submission's totals."""

    mean: dict[str, float]  # over all scenes with a truth; a missing or invalid prediction counts as an empty one
    mean_predicted: dict[str, float]  # over those with a usable prediction
    leaderboard: dict[str, float]  # under the leaderboards' own column names
    scenes: int
    missing: list[str]
    invalid: list[str]
    blunders: dict[str, int]  # in how many scenes each was found


def summarise(rows: Sequence[Row]) -> Summary:
    mean = _means(rows)
    leaderboard = {}
    if mean.keys() >= {"wed", "hss"}:
        weds, hsses = ([row.values[key] for row in rows if key in row.values] for key in ("wed", "hss"))
        leaderboard = {"WED2": (mean["wed"] + float(np.percentile(weds, [50, 95]).sum())) / 3, "WED_mu": mean["wed"]}
        leaderboard |= {f"{key}_mean": mean[key] for key in ("hss", "corner_f1", "edge_iou")}
        for prefix, values in ("WED_p", weds), ("hss_q", hsses):
            levels = np.percentile(values, PERCENTILES).tolist()
            leaderboard |= {f"{prefix}{share}": level for share, level in zip(PERCENTILES, levels, strict=True)}
    return Summary(
        mean,
        _means([row for row in rows if row.standing is Standing.SCORED]),
        leaderboard,
        len(rows),
        [row.id for row in rows if row.standing is Standing.MISSING],
        [row.id for row in rows if row.standing is Standing.INVALID],
        dict(Counter(mend.blunder.value for row in rows for mend in row.mends).most_common()),
    )


def _means(rows: Sequence[Row]) -> dict[str, float]:
    columns = {key: [row.values[key] for row in rows if key in row.values] for key in MEASURES}
    return {key: float(np.mean(values)) for key, values in columns.items() if values}


def headline(summary: Summary, ranking: str) -> list[tuple[str, str]]:
    """A submission's totals as titles and values, with the year's ranking number first."""
    if not summary.leaderboard:
        return []
    board, mean = summary.leaderboard, summary.mean
    hss = [("Mean HSS", mean["hss"]), ("Corner F1", mean["corner_f1"]), ("Edge IoU", mean["edge_iou"])]
    wed = [("WED2", board["WED2"]), ("Mean WED", mean["wed"]), ("WED corrected", mean["wed_corrected"])]
    first, *lines = [(title, f"{value:.4f}") for title, value in (wed + hss if ranking == "wed" else hss + wed)]
    title, prefix = MEASURES[ranking].title, "WED_p" if ranking == "wed" else "hss_q"
    return [
        first,
        ("Counted as empty", f"{len(summary.missing) + len(summary.invalid):,}"),
        (f"{title}, predicted only", MEASURES[ranking].text(summary.mean_predicted.get(ranking))),
        *lines,
        (f"{title}, mended", f"{mean[f'{ranking}_mended']:.3f}"),
        *((f"{title}, {share}th percentile", f"{board[f'{prefix}{share}']:.3f}") for share in PERCENTILES),
        ("One-line WED", f"{mean['wed_one_line']:.3f}"),
    ]


def remarks(name: str, summary: Summary) -> list[str]:
    """What a submission's totals would hide."""
    if not name:
        return []
    found = [
        f"{name}: {blunder} in {count:,} of {summary.scenes:,} scenes" for blunder, count in summary.blunders.items()
    ]
    counted = ", counted as empty" if summary.leaderboard else ""
    for kind, ids in ("no prediction", summary.missing), ("an invalid prediction", summary.invalid):
        if ids:
            found.append(f"{name}: {kind} for {len(ids):,} of {summary.scenes:,} scenes{counted}: {abridged(ids)}")
    return found


def scene_notes(rows: Sequence[Row]) -> str:
    return " · ".join(f"{row.submission}: {row.notes}" if len(rows) > 1 else row.notes for row in rows if row.notes)


def group_of(row: Row) -> int:
    """Scenes with a prediction and a truth are listed first, and the others apart."""
    return list(Standing).index(row.standing)


def worst_first(scenes: Iterable[Sequence[Row]], ranking: str) -> list[Sequence[Row]]:
    """By the first submission."""
    sign = 1 if MEASURES[ranking].higher_is_better else -1
    return sorted(scenes, key=lambda rows: (group_of(rows[0]), sign * rows[0].values.get(ranking, 0)))


def columns_for(study: Study) -> list[str]:
    """The measures that a table shows at first."""
    ranking = study.conventions.ranking
    if not study.submissions:
        return ["true_vertices"]
    if all(scene.wireframe is None for scene in study.scenes.values()):
        return ["vertices", "edges"]
    if len(study.submissions) > 1:
        return [ranking]
    wed = ["wed", "wed_corrected", "wed_one_line"]
    return [*wed, "hss"] if ranking == "wed" else ["hss", "corner_f1", "edge_iou", *wed]


def summaries(scenes: Sequence[Sequence[Row]]) -> dict[str, Summary]:
    return {rows[0].submission: summarise(rows) for rows in zip(*scenes, strict=True)}


def as_json(study: Study, scenes: Sequence[Sequence[Row]]) -> dict[str, Any]:
    """The totals at the top level are the first submission's."""
    totals = {
        name: asdict(summary) | {"unknown": study.unknown_ids(name) if name in study.submissions else []}
        for name, summary in summaries(scenes).items()
    }
    conventions = study.conventions
    return {
        **next(iter(totals.values())),
        "scenes": [_row_as_json(row) for rows in worst_first(scenes, conventions.ranking) for row in rows],
        "submissions": totals,
        "assumed": asdict(conventions) | {"threshold": conventions.threshold, "ranking": conventions.ranking},
        "skipped": dict(study.skipped),
        "unrecognised": list(study.unrecognised),
        "notices": study.notices(),
    }


def _row_as_json(row: Row) -> dict[str, Any]:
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


def write_csv(scenes: Iterable[Sequence[Row]], path: Path) -> None:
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
