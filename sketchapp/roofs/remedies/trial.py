"""What one remedy did to every scene's score, at each threshold that was tried."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats
from sketchapp.roofs.paired import PairedComparison
from sketchapp.roofs.remedies.steps import Remedy, RemedyStep
from sketchapp.roofs.report import improvement, ranking_number


class Half(StrEnum):
    """A threshold flatters the scenes that chose it, so the others report on it."""

    TUNING = "tuning half"
    HELD_OUT = "held-out half"
    ALL = "all scenes"


@dataclass(frozen=True)
class RemedyOutcome:
    scenes: int
    before: float  # the ranking number
    after: float
    paired: PairedComparison


@dataclass(frozen=True, eq=False)
class RemedyTrial:
    remedy: Remedy
    earlier: tuple[RemedyStep, ...]  # applied first, and so part of the scores before
    ranking: str
    thresholds: tuple[float | None, ...]
    # By half and then by threshold. They are worked out here so that the window need not load SciPy.
    outcomes: dict[Half, list[RemedyOutcome]] = field(repr=False)
    chosen: int = 0  # of the thresholds

    @classmethod
    def of(
        cls,
        remedy: Remedy,
        earlier: Sequence[RemedyStep],
        ranking: str,
        thresholds: Sequence[float | None],
        ids: Sequence[str],
        scores: Floats,
    ) -> "RemedyTrial":
        """Returns the trial at the best threshold for the tuning half. `scores` are before, then after each one."""
        tuning = tuning_half(ids)
        parts = {Half.TUNING: scores[tuning], Half.HELD_OUT: scores[~tuning], Half.ALL: scores}
        outcomes = {
            half: [_outcome(part[:, 0], after, ranking) for after in part.T[1:]] if len(part) else []
            for half, part in parts.items()
        }
        trial = cls(remedy, tuple(earlier), ranking, tuple(thresholds), outcomes)
        return replace(trial, chosen=trial.best)

    @property
    def best(self) -> int:
        """Returns the best threshold's index: of equally good ones, the mildest."""
        return int(improvement(0, self.curve(Half.TUNING).round(6), self.ranking).argmax())

    @property
    def step(self) -> RemedyStep:
        return RemedyStep(self.remedy, self.thresholds[self.chosen])

    @property
    def steps(self) -> tuple[RemedyStep, ...]:
        return (*self.earlier, self.step)

    @property
    def is_tuned(self) -> bool:
        return len(self.thresholds) > 1

    @property
    def is_oracle(self) -> bool:
        return any(step.remedy.is_oracle for step in self.steps)

    @property
    def reported(self) -> Half:
        """Returns the scenes that had no say in the threshold, if there are any."""
        if not self.is_tuned:
            return Half.ALL
        return Half.HELD_OUT if self.outcomes[Half.HELD_OUT] else Half.TUNING

    @property
    def result(self) -> RemedyOutcome:
        return self.outcomes[self.reported][self.chosen]

    @property
    def gain(self) -> float:
        return improvement(self.result.before, self.result.after, self.ranking)

    def outcome(self, half: Half) -> RemedyOutcome | None:
        return self.outcomes[half][self.chosen] if self.outcomes[half] else None

    def curve(self, half: Half) -> Floats:
        """Returns the ranking number at each threshold."""
        return np.array([outcome.after for outcome in self.outcomes[half]])


def tuning_half(ids: Sequence[str]) -> Flags:
    """Returns the scenes to tune on, by a hash of their ids, so that the files' order does not matter."""
    digests = [hashlib.sha256(name.encode(errors="replace")).hexdigest() for name in ids]
    return np.argsort(np.argsort(digests)) % 2 == 0


def _outcome(before: Floats, after: Floats, ranking: str) -> RemedyOutcome:
    numbers = ranking_number(before, ranking), ranking_number(after, ranking)
    return RemedyOutcome(len(before), *numbers, PairedComparison.of(before, after, ranking))
