"""Climbs made ready to show. There is no Qt here, so that they can be built in the background."""

from dataclasses import dataclass, replace

import numpy as np

from sketchapp.document.document import Document
from sketchapp.document.inferred import accept_inferred
from sketchapp.geometry.arrays import Ints
from sketchapp.geometry.design import Design
from sketchapp.geometry.drawing import Drawing
from sketchapp.gui.viewer.model import Model
from sketchapp.hillclimb.settings import Settings
from sketchapp.hillclimb.trace import Step, Trace
from sketchapp.jobs.cancel import Checkpoint


@dataclass(frozen=True, eq=False)
class Run:
    adaptive: bool
    model: Model  # at the end of the climb
    trace: Trace

    @property
    def name(self) -> str:
        return "Adaptive" if self.adaptive else "Fixed"

    def step(self, number: int) -> Step:
        """A climb that has ended stays where it is while another goes on."""
        return self.trace[min(number, len(self.trace) - 1)]

    def model_at(self, step: Step) -> Model:
        return self.model.moved_to(np.column_stack([self.model.solid.vertices[:, :2], step.depths]))


@dataclass(frozen=True, eq=False)
class Climbs:
    runs: list[Run]  # one, or adaptive and then fixed
    acted_on: list[Ints]  # for each regularity, the (k, 2) ends of its lines

    @property
    def last_step(self) -> int:
        return max(len(run.trace) for run in self.runs) - 1


def make_climbs(document: Document, choices: list[Settings], *, checkpoint: Checkpoint) -> Climbs:
    from sketchapp.hillclimb.climb import inflate_drawing
    from sketchapp.hillclimb.objective import lines_acted_on

    drawing, inferred = _completed(document, checkpoint)
    results = [inflate_drawing(drawing, settings, checkpoint) for settings in choices]
    runs = [
        Run(settings.adaptive, Model.of(replace(result.solid, inferred=inferred)), result.trace)
        for settings, result in zip(choices, results, strict=True)
    ]
    return Climbs(runs, [results[0].solid.edges[lines] for lines in lines_acted_on(results[0].sketch)])


def _completed(document: Document, checkpoint: Checkpoint) -> tuple[Drawing, tuple[tuple[int, int], ...]]:
    """The climb needs every edge, so the exact solver supplies any hidden ones that were left out."""
    from sketchapp.hillclimb.sketch import check_size

    drawing = document.drawing()
    check_size(drawing.tidied())
    if (drawing.degrees == 2).any() and not (drawing.degrees == 1).any():
        exact = replace(document, design=Design()).solve(checkpoint=checkpoint)
        if exact.inferred and exact.status.solved:
            return accept_inferred(document, exact).drawing(), exact.inferred
    return drawing, ()
