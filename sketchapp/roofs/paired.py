"""Whether one submission beats another, judged scene by scene."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.roofs.report import MEASURES, improvement
from sketchapp.roofs.results import SceneRow

TIE = 1e-6  # HSS is exact to about this


@dataclass(frozen=True)
class PairedComparison:
    """Of a second set of scores against a first, on the same scenes."""

    measure: str
    wins: int
    losses: int
    ties: int
    change: float  # the mean of the second less the first
    interval: tuple[float, float] | None  # Student's 95% interval for that mean; None with one scene

    @classmethod
    def of(cls, first: Floats, second: Floats, measure: str) -> "PairedComparison":
        from scipy.special import stdtrit

        changes, gains, interval = second - first, improvement(first, second, measure), None
        mean, count = float(changes.mean()), len(changes)
        if count > 1:
            margin = float(stdtrit(count - 1, 0.975) * changes.std(ddof=1) / np.sqrt(count))
            interval = mean - margin, mean + margin
        wins, losses = int(np.sum(gains > TIE)), int(np.sum(gains < -TIE))
        return cls(measure, wins, losses, count - wins - losses, mean, interval)

    @property
    def verdict(self) -> str:
        if not self.wins and not self.losses:
            return "the same"
        if self.interval is None or self.interval[0] <= 0 <= self.interval[1]:
            return "could be chance"
        return "better" if improvement(0, self.change, self.measure) > 0 else "worse"

    @property
    def interval_text(self) -> str:
        return "{:+z.4f} to {:+z.4f}".format(*self.interval) if self.interval else "–"

    def lines(self) -> list[tuple[str, str]]:
        """Returns the comparison as titles and values."""
        return [
            ("Wins, losses, ties", f"{self.wins:,} / {self.losses:,} / {self.ties:,}"),
            (f"Change in mean {MEASURES[self.measure].title}", f"{self.change:+z.4f}"),
            ("95% interval", self.interval_text),
            ("Verdict", self.verdict),
        ]


def comparisons(scenes: Sequence[Sequence[SceneRow]], ranking: str) -> dict[str, PairedComparison]:
    """Compares each later submission with the first, over the scenes that have a truth."""
    scored = [rows for rows in scenes if ranking in rows[0].values]
    if not scored:
        return {}
    first, *others = np.array([[row.values[ranking] for row in rows] for rows in scored]).T
    return {
        row.submission: PairedComparison.of(first, scores, ranking)
        for row, scores in zip(scored[0][1:], others, strict=True)
    }
