"""The submissions' totals, laid out for reading, with the year's own metric first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sketchapp.roofs.conventions import Conventions
from sketchapp.roofs.paired import PairedComparison
from sketchapp.roofs.report import MEASURES, PERCENTILES, Summary

Lines = list[tuple[str, str]]  # titles and values


@dataclass(frozen=True)
class TotalsSection:
    title: str
    submissions: Sequence[str]
    lines: Sequence[Sequence[str]]  # a title, then a value for each submission
    is_pooled: bool = False  # whether it is Building3D's

    @classmethod
    def of(cls, title: str, columns: Mapping[str, Lines], is_pooled: bool = False) -> "TotalsSection":
        lines = [[cells[0][0], *(value for _, value in cells)] for cells in zip(*columns.values(), strict=True)]
        return cls(title, list(columns), lines, is_pooled)


def totals_of(
    summaries: Mapping[str, Summary], comparisons: Mapping[str, PairedComparison], conventions: Conventions
) -> list[TotalsSection]:
    """Returns the sections of the totals, or none if nothing was scored."""
    if not any(summary.leaderboard for summary in summaries.values()):
        return []
    (first_name, first), ranking = next(iter(summaries.items())), conventions.ranking
    count = f"{first.scenes:,} scene{'s' * (first.scenes > 1)}"
    sections = [TotalsSection.of(count, {name: _headline(each, ranking) for name, each in summaries.items()})]
    if comparisons:
        lines = {name: each.lines() for name, each in comparisons.items()}
        sections.append(TotalsSection.of(f"Against {first_name}", lines))
    sections.append(TotalsSection.of("In detail", {name: _details(each, ranking) for name, each in summaries.items()}))
    for variant in first.building3d:
        title = f"Building3D {variant}, {conventions.building3d_threshold:.4g} {conventions.unit}"
        lines = {name: _pooled(each.building3d[variant]) for name, each in summaries.items()}
        sections.append(TotalsSection.of(title, lines, is_pooled=True))
    return sections


def _headline(summary: Summary, ranking: str) -> Lines:
    count = len(summary.missing) + len(summary.invalid) + len(summary.empty)
    return [*_metric(summary, ranking), ("Counted as empty", f"{count:,}")]


def _details(summary: Summary, ranking: str) -> Lines:
    measure, prefix = MEASURES[ranking], "WED_p" if ranking == "wed" else "hss_q"
    levels = {f"{share}th percentile": summary.leaderboard[f"{prefix}{share}"] for share in PERCENTILES}
    versions = {"submitted only": summary.mean_predicted.get(ranking), "mended": summary.mean[f"{ranking}_mended"]}
    return [
        *((f"{measure.title}, {title}", measure.text(value)) for title, value in (versions | levels).items()),
        *_metric(summary, "hss" if ranking == "wed" else "wed"),
        ("One-line WED", f"{summary.mean['wed_one_line']:.3f}"),
    ]


def _metric(summary: Summary, metric: str) -> Lines:
    mean = summary.mean
    if metric == "wed":
        values = {"WED2": summary.leaderboard["WED2"], "Mean WED": mean["wed"], "WED corrected": mean["wed_corrected"]}
    else:
        values = {"Mean HSS": mean["hss"], "Corner F1": mean["corner_f1"], "Edge IoU": mean["edge_iou"]}
    return [(title, f"{value:.4f}") for title, value in values.items()]


def _pooled(scores: Mapping[str, float | None]) -> Lines:
    return [
        (MEASURES[key].title if key in MEASURES else "Average corner offset", "–" if value is None else f"{value:.4f}")
        for key, value in scores.items()
    ]
