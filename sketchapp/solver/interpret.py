"""Choosing what a drawing's lines are: a wireframe as drawn, one with accidents undone, or only the lines in sight."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sketchapp.faces.skeleton import Skeleton
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.solver import priors
from sketchapp.solver.attempt import Attempt
from sketchapp.solver.hypotheses.coincidences import untangled
from sketchapp.solver.hypotheses.hypothesis import Hypothesis
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.report.choice import choosing
from sketchapp.solver.report.verdict import problem_with
from sketchapp.solver.search.multistart import Effort
from sketchapp.solver.search.reading import Reading, aligned_share
from sketchapp.solver.sight.arrangement import Arrangement
from sketchapp.solver.sight.lifting import Front
from sketchapp.solver.sight.reading import FAITHFUL, SightReading, choice_of, sight_readings, solid_of
from sketchapp.solver.unfinished import contradiction, is_a_sheet

RESOLUTION = 0.01  # of the diagonal: how finely ink shows where a corner is
MOST_EDGE_ON, MOST_MISDRAWN = 0.15, 0.25  # shares of a solid's area, and of the drawn lines' length


def _surplus(corners: float, resolution: float) -> float:
    """Each corner has two coordinates to earn evidence with, so graphs are compared with that taken off."""
    return float(corners * 2 * np.log(priors.CORNER_ROOM / resolution))


@dataclass(frozen=True, eq=False)
class AllEdges:
    """The drawing has every edge, or is on its way to that."""

    attempt: Attempt
    readings: list[Reading]

    @cached_property
    def solid(self) -> Solid:
        return replace(self.attempt.solid(self.readings[0], self.readings), score=self.merit(RESOLUTION))

    def merit(self, resolution: float) -> float:
        """A twin pays half, which favours undoing an accident over explaining as much without."""
        corners = len(self.attempt.sketch.page) - self.attempt.hypothesis.twins / 2
        return self.readings[0].score - _surplus(corners, resolution)

    def choices(self) -> Iterator[Solid]:
        """Each reading, with the hints that select it. Without dashes, the best's Necker reversal comes last."""
        attempt, sketch = self.attempt, self.attempt.sketch
        for reading in [] if attempt.lacks else self.readings:
            rivals = [other for other in self.readings if other is not reading]
            yield replace(attempt.solid(reading), choice=attempt.in_callers_terms(choosing(sketch, reading, rivals)))

    def reversal(self, rank: int) -> Solid | None:
        """Without dashes, a reading's Necker reversal is always a reading too."""
        attempt, shape = self.attempt, self.readings[rank].shape
        if (
            attempt.sketch.has_dashes
            or attempt.sketch.hints.pinned
            or camera_model.settings_of(shape.state)[camera_model.CONVERGENCE]
        ):
            return None
        shape = replace(shape, state=camera_model.reversed_in_depth(shape.state), body=shape.body.inside_out)
        reading = replace(self.readings[rank], shape=shape)
        return replace(attempt.solid(reading), choice=attempt.in_callers_terms(choosing(attempt.sketch, reading, [])))


@dataclass(frozen=True, eq=False)
class InSight:
    """The drawing has the lines in sight, and perhaps some hidden ones."""

    drawing: Drawing
    readings: list[SightReading]
    fronts: list[Front]

    @cached_property
    def solid(self) -> Solid:
        best = self.readings[0]
        score = (
            best.score
            + (1 - priors.EVIDENCE_SHARE) * best.front.evidence
            - _surplus(len(best.front.relief.surface.arrangement.page), RESOLUTION)
        )
        return replace(self._solid(best), score=score)

    @property
    def is_natural(self) -> bool:
        """Whether the best solid shows just the drawn lines, with a back of likely faces."""
        return (
            bool(self.readings)
            and self.readings[0].closure.misdrawn < FAITHFUL
            and not self.readings[0].closure.edge_on
        )

    @property
    def is_intricate(self) -> bool:
        """Whether it has so many faces, and so regular, that even a poor solid says more than none."""
        front = self.readings[0].front
        return len(front.relief.planes) > 5 and front.evidence > len(front.relief.corners)

    @property
    def is_forced(self) -> bool:
        """Whether the best solid is so far from that as to be no reading of the drawing."""
        if not self.readings:
            return True
        closure = self.readings[0].closure
        faces, length = len(closure.relief.planes), closure.relief.surface.arrangement.lengths.sum()
        return faces < 3 or closure.edge_on > MOST_EDGE_ON or closure.misdrawn > MOST_MISDRAWN * length

    def choices(self) -> Iterator[Solid]:
        for reading in self.readings:
            if reading.closure.misdrawn <= max(FAITHFUL, self.readings[0].closure.misdrawn):
                yield replace(self._solid(reading), choice=choice_of(reading))

    def reversal(self, rank: int) -> Solid | None:
        return None

    def _solid(self, reading: SightReading) -> Solid:
        return solid_of(reading, self.readings, self.fronts, self.drawing.vertices)


def interpret(
    drawing: Drawing, hints: Hints, effort: Effort, checkpoint: Checkpoint
) -> tuple[AllEdges | InSight, Solid]:
    """The likeliest interpretation of a tidied drawing, and its solid."""
    as_drawn = Attempt(Hypothesis(Skeleton.of(drawing)), hints, checkpoint)
    found = [] if as_drawn.lacks else [AllEdges(as_drawn, as_drawn.readings(effort))]
    if not (found and _is_beyond_doubt(found[0])):
        attempts = (Attempt(hypothesis, hints, checkpoint) for hypothesis in untangled(drawing, checkpoint))
        others = (AllEdges(attempt, attempt.readings(effort)) for attempt in attempts if not attempt.lacks)
        found += [other for other in others if other.solid.status.solved]
    best = max(found, key=lambda each: (each.solid.status.solved, each.merit(as_drawn.sketch.noise)), default=None)
    if best and best.solid.status.solved and (drawing.hidden.any() or best.attempt is not as_drawn):
        return best, best.solid

    in_sight = None
    for arrangement in Arrangement.options(NormalisedDrawing.of(drawing, hints, checkpoint)):
        whole = arrangement.sketch.drawing.hidden.sum() == drawing.hidden.sum()
        if whole or not (best and best.solid.status.solved):
            option = InSight(drawing, *sight_readings(arrangement, effort))
            if option.is_natural and (not best or _outdoes(option, best)):
                return option, option.solid
            in_sight = option if whole else None  # setting lines aside must lead to more than a poor solid
    if best:
        return best, best.solid
    unsolved = AllEdges(as_drawn, as_drawn.readings(effort))
    if in_sight and in_sight.fronts and len(lines := contradiction(in_sight.fronts[0])) and in_sight.is_forced:
        message = "No solid looks like this: going round the marked lines leads to two depths for one corner"
        return unsolved, replace(unsolved.solid, status=Status.IMPOSSIBLE, problems=(problem_with(message, lines),))
    if in_sight and not in_sight.is_forced:
        return in_sight, in_sight.solid
    if is_a_sheet(as_drawn, unsolved.readings[0]):
        problem = Problem("This is an open surface, with nothing behind it")
        return unsolved, replace(unsolved.solid, status=Status.UNDERDETERMINED, problems=(problem,))
    if in_sight and in_sight.readings and in_sight.is_intricate:
        return in_sight, in_sight.solid
    return unsolved, unsolved.solid


def _outdoes(in_sight: InSight, closed: AllEdges) -> bool:
    """Lines that close as they are, with no crossings, may yet be the front of a polyhedron."""
    front = in_sight.readings[0].front
    regular = front.evidence > len(front.relief.corners) and in_sight.solid.inferred
    return bool(regular and (not front.lift or closed.solid.status != Status.EXACT))


def _is_beyond_doubt(wireframe: AllEdges) -> bool:
    """Accidents garble a drawing, so one that reads as a large and regular solid has none."""
    best = wireframe.readings[0]
    corners = len(best.shape.body.vertices)
    regular = best.score > 3 * corners and (best.shape.mirrors > 0 or aligned_share(best.shape) > 0.5)
    return wireframe.solid.status == Status.EXACT and corners > 8 and best.shape.noise < 0.01 and regular
