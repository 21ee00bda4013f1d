"""Scores as tables and totals: the same ones for the window, the terminal and files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sketchapp.roofs.results import EMPTY, PooledCounts, SceneRow, Standing, abridged

PERCENTILES = (5, 25, 50, 75, 95)
RANKING_TITLES = {"hss": "mean HSS", "wed": "WED2"}
POOLED = ("corner_precision", "corner_recall", "corner_f1", "corner_offset", "edge_precision", "edge_recall", "edge_f1")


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
    "hss": Measure("HSS", "The harmonic mean of corner F1 and edge IoU, which ranks 2025 and 2026", True),
    "corner_f1": Measure("Corner F1", "Corners within the threshold of their partners", True),
    "edge_iou": Measure("Edge IoU", "The overlap of the tubes around the edges", True),
    "wed": Measure("WED", "The wireframe edit distance that ranked 2024, with its two indexing faults", False),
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
    empty: list[str]  # submitted, but with nothing in them
    blunders: dict[str, int]  # in how many scenes each was found
    building3d: dict[str, dict[str, float | None]]  # by variant, then by the keys of `POOLED`


def ranking_number(scores: ArrayLike, ranking: str) -> float:
    """Returns what a leaderboard makes of the scenes' scores: the mean HSS, or WED2."""
    values = np.asarray(scores, float)
    return (
        float(values.mean() + np.percentile(values, [50, 95]).sum()) / 3 if ranking == "wed" else float(values.mean())
    )


def improvement(before: Any, after: Any, ranking: str) -> Any:
    """Returns the change of score, positive if `after` is the better."""
    return after - before if MEASURES[ranking].higher_is_better else before - after


def summarise(rows: Sequence[SceneRow]) -> Summary:
    mean = _means(rows)
    leaderboard = {}
    if mean.keys() >= {"wed", "hss"}:
        weds, hsses = ([row.values[key] for row in rows if key in row.values] for key in ("wed", "hss"))
        leaderboard = {"WED2": ranking_number(weds, "wed"), "WED_mu": mean["wed"]}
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
        [row.id for row in rows if EMPTY in row.problems],
        dict(Counter(mend.blunder.value for row in rows for mend in row.mends).most_common()),
        {
            variant: _pooled([row.pooled[variant] for row in rows if row.pooled])
            for variant in next((row.pooled for row in rows if row.pooled), ())
        },
    )


def _pooled(counts: Sequence[PooledCounts]) -> dict[str, float | None]:
    def ratios(correct: float, predicted: float, true: float) -> list[float | None]:
        return [correct / max(predicted, 1), correct / max(true, 1), 2 * correct / max(predicted + true, 1)]

    total = PooledCounts(*np.sum(counts, axis=0).tolist())
    corners = ratios(total.correct_corners, total.predicted_corners, total.true_corners)
    edges = ratios(total.correct_edges, total.predicted_edges, total.true_edges)
    offset = total.offset / total.correct_corners if total.correct_corners else None
    return dict(zip(POOLED, [*corners, offset, *edges], strict=True))


def _means(rows: Sequence[SceneRow]) -> dict[str, float]:
    columns = {key: [row.values[key] for row in rows if key in row.values] for key in MEASURES}
    return {key: float(np.mean(values)) for key, values in columns.items() if values}


def remarks(name: str, summary: Summary) -> list[str]:
    """Returns what a submission's totals would hide."""
    if not name:
        return []
    found = [
        f"{name}: {blunder} in {count:,} of {summary.scenes:,} scenes" for blunder, count in summary.blunders.items()
    ]
    counted = ", counted as empty" if summary.leaderboard else ""
    lacking = {"no": summary.missing, "an invalid": summary.invalid, "an empty": summary.empty}
    for kind, ids in lacking.items():
        if ids:
            share = f"{len(ids):,} of {summary.scenes:,} scenes{counted * (ids is not summary.empty)}"
            found.append(f"{name}: {kind} prediction for {share}: {abridged(ids)}")
    return found


def scene_notes(rows: Sequence[SceneRow]) -> str:
    return " · ".join(f"{row.submission}: {row.notes}" if len(rows) > 1 else row.notes for row in rows if row.notes)


def group_of(row: SceneRow) -> int:
    """Scenes with a prediction and a truth are listed first, and the others apart."""
    return list(Standing).index(row.standing)


def worst_first(scenes: Iterable[Sequence[SceneRow]], ranking: str) -> list[Sequence[SceneRow]]:
    """Returns the scenes in the order of the first submission's scores, the worst first."""
    sign = 1 if MEASURES[ranking].higher_is_better else -1
    return sorted(scenes, key=lambda rows: (group_of(rows[0]), sign * rows[0].values.get(ranking, 0)))


def summaries(scenes: Sequence[Sequence[SceneRow]]) -> dict[str, Summary]:
    return {rows[0].submission: summarise(rows) for rows in zip(*scenes, strict=True)}
