"""Reading a drawing that has every edge: as drawn, with accidents undone, or with extra lines set aside."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.problem import Status
from sketchapp.geometry.solid import Solid
from sketchapp.solver import priors
from sketchapp.solver.attempt import Attempt
from sketchapp.solver.hypotheses.coincidences import untangled
from sketchapp.solver.hypotheses.extras import is_see_through, without_extras
from sketchapp.solver.hypotheses.hypothesis import Hypothesis
from sketchapp.solver.model import camera_model
from sketchapp.solver.report.choice import choosing
from sketchapp.solver.search.multistart import Effort
from sketchapp.solver.search.reading import Reading, aligned_share

RESOLUTION = 0.01  # of the diagonal: how finely ink shows where a corner is
STEADY_HAND = 0.01  # a noise
MOST_SIMPLE = 8  # corners: so few may close and look regular by accident
INTRICATE = 24  # corners: more do not, however rough the hand
REGULAR_PER_CORNER, FLAWLESS_PER_CORNER = 2.5, 3.3  # nats


def surplus(corners: float, resolution: float) -> float:
    """The evidence that so many corners earn merely by having coordinates, which is taken off to compare graphs."""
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
        hypothesis = self.attempt.hypothesis
        corners = len(self.attempt.sketch.page) + len(hypothesis.strays) - hypothesis.twins / 2
        extras = priors.EXTRA_LINE * len(hypothesis.extras)
        return self.readings[0].score - surplus(corners, resolution) - extras

    @property
    def is_unmistakable(self) -> bool:
        """Whether its lines show through one another, and are too regular to have closed by chance, solid or not."""
        shape = self.readings[0].shape
        corners = len(shape.body.vertices)
        regular = shape.evidence > REGULAR_PER_CORNER * corners and (shape.noise < STEADY_HAND or corners > INTRICATE)
        telling = self.solid.status.solved or corners > MOST_SIMPLE
        return regular and telling and is_see_through(self.attempt.skeleton)

    def choices(self) -> Iterator[Solid]:
        """Each reading's solid, with the hints that select it."""
        attempt, sketch = self.attempt, self.attempt.sketch
        for reading in [] if attempt.lacks else self.readings:
            rivals = [other for other in self.readings if other is not reading]
            yield replace(attempt.solid(reading), choice=attempt.in_callers_terms(choosing(sketch, reading, rivals)))

    def reversal(self, rank: int) -> Solid | None:
        """A reading's Necker reversal; None if dashes, pins or perspective say which side is near."""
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


def best_wireframe(drawing: Drawing, as_drawn: Attempt, hints: Hints, effort: Effort) -> AllEdges | None:
    """The likeliest reading of the drawing as every edge of a solid; None if no way of joining its lines closes."""

    def solved(hypotheses: Iterable[Hypothesis]) -> list[AllEdges]:
        attempts = (Attempt(hypothesis, hints, as_drawn.checkpoint) for hypothesis in hypotheses)
        read = (AllEdges(attempt, attempt.readings(effort)) for attempt in attempts if not attempt.lacks)
        return [each for each in read if each.solid.status.solved]

    found = [] if as_drawn.lacks else [AllEdges(as_drawn, as_drawn.readings(effort))]
    if not (found and _is_beyond_doubt(found[0])):
        found += solved(untangled(drawing, as_drawn.checkpoint))
    if not any(_needs_every_line(each) for each in found):
        # If the lines close as they are, a corner of three is no mere bend in a line that another ends on.
        corners = np.flatnonzero((drawing.degrees == 3) & bool(found))
        fewer = (each for each in without_extras(drawing) if np.isin(corners, each.skeleton.drawing.edges).all())
        found += filter(_is_regular, solved(fewer))
    return max(found, key=lambda each: (each.solid.status.solved, each.merit(as_drawn.sketch.noise)), default=None)


def _is_regular(wireframe: AllEdges) -> bool:
    """Whether it is a solid that no chance lines would make."""
    best = wireframe.readings[0]
    orderly = best.shape.mirrors > 0 or aligned_share(best.shape) > 0.5
    corners = len(best.shape.body.vertices)
    return wireframe.solid.status.solved and orderly and best.score > REGULAR_PER_CORNER * corners


def _needs_every_line(wireframe: AllEdges) -> bool:
    """Whether it fits too well to gain by setting lines aside. One across a face only harms a pocket or boss there."""
    best = wireframe.readings[0]
    corners = len(best.shape.body.vertices)
    if corners > 2 * INTRICATE and not best.seams:  # so many faces do not close by chance, and no line lies across one
        return True
    flawless = best.shape.evidence > FLAWLESS_PER_CORNER * corners and not best.seams
    regular = _is_regular(wireframe) and not (best.seams and best.joints)
    return best.shape.noise < STEADY_HAND and best.sound and (flawless or regular)


def _is_beyond_doubt(wireframe: AllEdges) -> bool:
    """Accidents garble a drawing, so one that reads as a large and regular solid has none."""
    shape, status = wireframe.readings[0].shape, wireframe.solid.status
    corners = len(shape.body.vertices)
    plain = status == Status.EXACT and corners > MOST_SIMPLE and shape.noise < STEADY_HAND
    return (status.solved and corners > 2 * INTRICATE) or (plain and _is_regular(wireframe))
