"""Choosing how to join up a drawing's lines: as drawn, with accidents undone, or with its hidden lines added."""

from dataclasses import dataclass, replace

import numpy as np

from sketchapp.faces.skeleton import Skeleton
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.solver.attempt import Attempt
from sketchapp.solver.hypotheses.coincidences import untangled
from sketchapp.solver.hypotheses.completion import completed
from sketchapp.solver.hypotheses.hypothesis import Hypothesis
from sketchapp.solver.hypotheses.outline import VisibleLines
from sketchapp.solver.model import camera_model
from sketchapp.solver.report.verdict import problem_with
from sketchapp.solver.search.multistart import Effort
from sketchapp.solver.search.reading import WRONG_DASH, Reading, aligned_share, dash_costs
from sketchapp.solver.unfinished import contradiction, is_a_sheet

ROOM, RESOLUTION = 0.15, 0.01  # of the diagonal: where a corner might have been, and how finely ink shows where it is
INFERRED_CORNER = 6.0  # nats: what its guessed position earns by agreeing with itself, and a little for simplicity


@dataclass(frozen=True)
class Interpretation:
    attempt: Attempt
    readings: list[Reading]
    solid: Solid  # of the best reading

    @staticmethod
    def of(attempt: Attempt, effort: Effort) -> "Interpretation":
        readings = attempt.readings(effort)
        return Interpretation(attempt, readings, attempt.solid(readings[0]))

    def merit(self, resolution: float) -> tuple[bool, float]:
        """Hypotheses differ in their corners, and each corner has two coordinates to earn credit with: take that off.

        A twin pays half, which favours the hypothesis that undoes an accident over one that explains as much without.
        """
        hypothesis, reading = self.attempt.hypothesis, self.readings[0]
        drawn = len(self.attempt.sketch.page) - hypothesis.inferred - hypothesis.twins / 2
        surplus = drawn * 2 * np.log(ROOM / resolution)
        return self.solid.status.solved, reading.score - surplus - hypothesis.inferred * INFERRED_CORNER


def interpretations(drawing: Drawing, hints: Hints, effort: Effort, checkpoint: Checkpoint) -> list[Interpretation]:
    """Of a tidied drawing, best first."""
    as_drawn = Attempt(Hypothesis(Skeleton.of(drawing)), hints, checkpoint)
    found = [] if as_drawn.lacks else [Interpretation.of(as_drawn, effort)]
    if not (found and found[0].solid.status == Status.EXACT and _is_beyond_doubt(found[0])):
        attempts = (Attempt(hypothesis, hints, checkpoint) for hypothesis in untangled(drawing, checkpoint))
        found += [
            other
            for attempt in attempts
            if not attempt.lacks and (other := Interpretation.of(attempt, effort)).solid.status.solved
        ]
    if found:
        return sorted(found, key=lambda interpretation: interpretation.merit(as_drawn.sketch.noise), reverse=True)
    outline = VisibleLines.of(as_drawn.skeleton)
    if outline and (found := _completed(outline, as_drawn, hints, effort, checkpoint)):
        return found
    return [_unfinished(Interpretation.of(as_drawn, effort), outline)]


def _is_beyond_doubt(interpretation: Interpretation) -> bool:
    """Accidents garble a drawing, so one that reads as a large and regular solid has none."""
    corners = len(interpretation.readings[0].shape.body.vertices)
    return (
        corners > 8 and interpretation.readings[0].shape.noise < 0.01 and interpretation.readings[0].score > 3 * corners
    )


def _completed(
    outline: VisibleLines, as_drawn: Attempt, hints: Hints, effort: Effort, checkpoint: Checkpoint
) -> list[Interpretation]:
    found: list[Interpretation] = []
    for hypotheses in completed(outline, checkpoint):
        for hypothesis in hypotheses:
            attempt = Attempt(hypothesis, hints, checkpoint)
            if not attempt.lacks and _hides_its_guesses(other := Interpretation.of(attempt, effort)):
                found.append(other)
                if other.solid.status == Status.EXACT and aligned_share(other.readings[0].shape) == 1:
                    break
        if any(other.solid.status == Status.EXACT for other in found):
            break
    return sorted(found, key=lambda interpretation: interpretation.merit(as_drawn.sketch.noise), reverse=True)


def _hides_its_guesses(interpretation: Interpretation) -> bool:
    """A completed solid must look like the drawing: what was added is out of sight, and what was drawn is not."""
    if not interpretation.solid.status.solved:
        return False
    shape = interpretation.readings[0].shape
    costs = dash_costs(
        interpretation.attempt.sketch, shape.body.facets(camera_model.seen_in(shape.state)), shape.body.edges
    )
    return bool(costs.max() < WRONG_DASH and interpretation.attempt.sketch.has_dashes)


def _unfinished(interpretation: Interpretation, outline: VisibleLines | None) -> Interpretation:
    attempt, solid = interpretation.attempt, interpretation.solid
    if outline and not interpretation.readings[0].shape.body.closed and len(lines := contradiction(outline)):
        message = "No solid looks like this: going round the marked lines leads to two depths for one corner"
        solid = replace(solid, status=Status.IMPOSSIBLE, problems=(problem_with(message, lines),))
    elif is_a_sheet(attempt, interpretation.readings[0]):
        solid = replace(
            solid, status=Status.UNDERDETERMINED, problems=(Problem("This is an open surface, with nothing behind it"),)
        )
    return replace(interpretation, solid=solid)
