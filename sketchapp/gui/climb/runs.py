"""What passes between the window and a climb in the background. There is no Qt here."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Ints
from sketchapp.gui.viewer.model import Model
from sketchapp.hillclimb.trace import Step, Trace


@dataclass(frozen=True, eq=False)
class Run:
    adaptive: bool
    model: Model  # at the end of the climb or, until that is reached, after its first batch
    trace: Trace

    @property
    def name(self) -> str:
        return "Adaptive" if self.adaptive else "Fixed"

    @property
    def last(self) -> int:
        return self.trace.first + len(self.trace) - 1

    def step(self, number: int) -> Step:
        """The step of that number, or the last: a climb that has ended stays put while another goes on."""
        return self.trace[min(number, self.last)]

    def model_at(self, step: Step) -> Model:
        if step.number == self.last and np.array_equal(step.depths, self.model.solid.vertices[:, 2]):
            return self.model
        return self.model.posed(np.column_stack([self.model.solid.vertices[:, :2], step.depths]))


class Waypoint(NamedTuple):
    """Where some climbs had got to. It holds only for a drawing whose lines join the same corners."""

    edges: Ints
    steps: list[Step]


class FirstBatches(NamedTuple):
    """The first batch of each climb, with what the window needs to show them."""

    runs: list[Run]  # one, or adaptive and then fixed
    acted_on: list[Ints]  # for each regularity, the (k, 2) ends of its lines
    resumed: bool
    finished: bool  # so no more batches follow


class Batch(NamedTuple):
    climb: int  # its place among the runs
    trace: Trace
    model: Model | None  # given with the last batch
