"""The climb as the window runs it in the background."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from sketchapp.document.document import Document
from sketchapp.document.inferred import with_inferred
from sketchapp.geometry.design import Design
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.straightening import COARSE, straightened
from sketchapp.gui.climb.runs import Batch, FirstBatches, Run, Waypoint
from sketchapp.gui.viewer.model import Model
from sketchapp.hillclimb.inflation import Inflation
from sketchapp.hillclimb.objective import lines_acted_on
from sketchapp.hillclimb.settings import Settings
from sketchapp.hillclimb.sketch import check_size
from sketchapp.jobs.cancel import Checkpoint


def climb(
    document: Document, choices: list[Settings], waypoint: Waypoint | None, *, checkpoint: Checkpoint
) -> Iterator[FirstBatches | Batch]:
    """Yield batches of one climb for each choice, by turns. They carry on from the waypoint if it fits."""
    drawing, inferred = _completed(document, checkpoint)
    straight = straightened(drawing, COARSE).tidied()
    fits = waypoint and len(waypoint.steps[0].depths) == len(straight.vertices)
    starts = waypoint.steps if waypoint and fits and np.array_equal(waypoint.edges, straight.edges) else []
    climbs = [Inflation.of(drawing, settings, start, checkpoint) for settings, start in zip_longest(choices, starts)]

    def model_of(climb: Inflation) -> Model:
        return Model.of(replace(climb.solid, inferred=inferred))

    traces = [climb.advance(checkpoint) for climb in climbs]
    runs = [
        Run(each.adaptive, model_of(climb), trace) for each, climb, trace in zip(choices, climbs, traces, strict=True)
    ]
    acted_on = [runs[0].model.solid.edges[lines] for lines in lines_acted_on(climbs[0].sketch)]
    yield FirstBatches(runs, acted_on, bool(starts), all(climb.finished for climb in climbs))
    while going := [(place, climb) for place, climb in enumerate(climbs) if not climb.finished]:
        for place, climb in going:
            yield Batch(place, climb.advance(checkpoint), model_of(climb) if climb.finished else None)


def _completed(document: Document, checkpoint: Checkpoint) -> tuple[Drawing, tuple[tuple[int, int], ...]]:
    """The drawing with any hidden edges that were left out, which the exact solver supplies, and those edges."""
    drawing = document.drawing()
    check_size(drawing.tidied())
    if not drawing.arcs and (drawing.degrees == 2).any() and not (drawing.degrees == 1).any():
        exact = replace(document, design=Design()).solve(checkpoint=checkpoint)
        if exact.inferred and exact.status.solved:
            return with_inferred(document, exact).drawing(), exact.inferred
    return drawing, ()
