"""What a run reports as it goes, and at its end."""

import time
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from sketchapp.geometry.arrays import Floats
from sketchapp.hillclimb.settings import Weights
from sketchapp.learn.plan import OptimiserName, Plan
from sketchapp.learn.samples import Sample

OPTIMISERS: dict[OptimiserName, str] = {"evolution": "Evolution", "cma-es": "CMA-ES"}


class Group(StrEnum):
    """Drawings that weights are judged on."""

    TRAINING = "training"
    TEST = "test"
    UNSELECTED = "unselected"  # random views of the test half
    OTHERS = "others"  # random views of solids from outside the database

    @property
    def label(self) -> str:
        return dict(zip(Group, ("Training set", "Test half", "Unselected views", "Other solids"), strict=True))[self]


class Progress(NamedTuple):
    stage: str
    share: float  # of the stage, if no search stops early


class Skipped(NamedTuple):
    message: str


class Baseline(NamedTuple):
    error: float  # of the manual weights, on what the search is judged by


class Generation(NamedTuple):
    optimiser: OptimiserName
    number: int  # from 1
    evaluations: int  # different weights tried so far
    population: Floats  # (k, 12), best first
    errors: Floats  # (k,)
    best: Weights  # so far
    best_error: float


Event = Progress | Skipped | Baseline | Generation


@dataclass(frozen=True, eq=False)
class Result:
    last: Generation
    errors: dict[Group, Floats]  # of its best weights, for each object


@dataclass(frozen=True, eq=False)
class LearningResult:
    plan: Plan
    samples: dict[Group, list[Sample]]
    manual: dict[Group, Floats]
    results: list[Result]  # one for each optimiser

    @property
    def best(self) -> Result:
        """The result with the least training error. The test half has no say."""
        return min(self.results, key=lambda result: result.last.best_error)

    def improvement(self, group: Group, result: Result | None = None) -> float:
        """The gain as Table 4.4 measures it: manual error / learned error − 1."""
        return float(self.manual[group].sum() / max((result or self.best).errors[group].sum(), 1e-9) - 1)


class Pace:
    """Estimates the time left in a stage, from how it has gone since it was first heard of."""

    def __init__(self) -> None:
        self._first, self._since = Progress("", 0.0), 0.0

    def time_left(self, progress: Progress) -> str:
        if progress.stage != self._first.stage:
            self._first, self._since = progress, time.monotonic()
        done, elapsed = progress.share - self._first.share, time.monotonic() - self._since
        if done <= 0 or elapsed < 2:
            return ""
        seconds = elapsed * (1 - progress.share) / done
        amount, unit = (
            (seconds, "s") if seconds < 90 else (seconds / 60, "min") if seconds < 7200 else (seconds / 3600, "h")
        )
        return f"up to {max(amount, 1):.0f} {unit} left in this stage"
