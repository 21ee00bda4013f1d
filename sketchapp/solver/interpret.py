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
from sketchapp.solver.attempt import Attempt
from sketchapp.solver.hypotheses.hypothesis import Hypothesis
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.priors import RIVALRY
from sketchapp.solver.report.verdict import problem_with
from sketchapp.solver.search.multistart import Effort
from sketchapp.solver.sight.doubts import FAITHFUL
from sketchapp.solver.sight.lifting import Front
from sketchapp.solver.sight.mending import arrangements
from sketchapp.solver.sight.plausibility import crookedness
from sketchapp.solver.sight.priors import EVIDENCE_SHARE
from sketchapp.solver.sight.reading import SightReading, choice_of, sight_readings, solid_of
from sketchapp.solver.unfinished import contradiction, is_a_sheet
from sketchapp.solver.wireframes import RESOLUTION, AllEdges, best_wireframe, surplus

FLIMSY, MOST_EDGE_ON, MOST_MISDRAWN = (
    0.02,
    0.15,
    0.25,
)  # shares of a solid's area, twice, and of the drawn lines' length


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
            + (1 - EVIDENCE_SHARE) * best.front.evidence
            + crookedness(best.front.relief)  # it ranks fronts, but between drawings it would reward losing a roof
            - surplus(len(best.front.relief.surface.arrangement.page), RESOLUTION)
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

    @property
    def shortfall(self) -> tuple[bool, float]:
        """Whether it is forced, and the length of the lines that the best solid gets wrong or leaves out."""
        if not self.readings:
            return True, np.inf
        closure = self.readings[0].closure
        arrangement = closure.relief.surface.arrangement
        return self.is_forced, closure.misdrawn - float(arrangement.lengths[~arrangement.bridges].sum())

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
    best = best_wireframe(drawing, as_drawn, hints, effort)
    if best and best.is_unmistakable:
        return best, best.solid
    if best and best.solid.status.solved and (drawing.hidden.any() or best.attempt is not as_drawn):
        return best, best.solid

    in_sight, untangled = None, list[InSight]()
    for arrangement in arrangements(NormalisedDrawing.of(drawing, hints, checkpoint)):
        whole = arrangement.sketch.drawing.hidden.sum() == drawing.hidden.sum()
        if whole or not (best and best.solid.status.solved):
            option = InSight(drawing, *sight_readings(arrangement, effort))
            if option.is_natural and (not best or _outdoes(option, best)):
                if whole:
                    return option, option.solid
                untangled.append(option)
            # Setting lines aside must lead to more than a poor solid.
            if whole and (not in_sight or option.shortfall < in_sight.shortfall):
                in_sight = option
    if untangled:
        option = max(untangled, key=lambda each: each.solid.score)
        return option, option.solid
    if best:
        return best, best.solid
    unsolved = AllEdges(as_drawn, as_drawn.readings(effort))
    if in_sight and in_sight.fronts and len(lines := contradiction(in_sight.fronts[0])) and in_sight.is_forced:
        message = "No solid looks like this: going round the marked lines leads to two depths for one corner"
        return unsolved, replace(unsolved.solid, status=Status.IMPOSSIBLE, problems=(problem_with(message, lines),))
    if in_sight and not in_sight.is_forced:
        closure = in_sight.readings[0].closure
        # A sheet that has just these lines is likelier than a solid that needs thin walls and still misdraws them.
        flimsy = closure.misdrawn > FAITHFUL and closure.edge_on > FLIMSY
        if not (flimsy and is_a_sheet(as_drawn, unsolved.readings[0])):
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
    # If the outline is flat, which the drawing could have refuted, then it bounds a face.
    flat_back = closed.solid.status.solved and closed.readings[0].shape.evidence > front.evidence + RIVALRY
    return bool(regular and not flat_back and (not front.lift or closed.solid.status != Status.EXACT))
