"""Giving a solved solid its design. This is quick: the round features and the hollow are only checked for a place."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sketchapp.cad import measure
from sketchapp.cad.references import site_of
from sketchapp.cad.regularities import NEARLY
from sketchapp.constraints.facts import conditions_for
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.design import Angle, Base, Boss, Design, Dimension, Hole, Hollow, Item, Round
from sketchapp.geometry.facts import Fact
from sketchapp.geometry.problem import Problem
from sketchapp.geometry.solid import Origin, Solid
from sketchapp.jobs.cancel import Checkpoint, keep_going

if TYPE_CHECKING:
    from sketchapp.cad.dimension_solver import Driver

Refusals = dict[Item, str]


@dataclass(frozen=True, eq=False)
class Sized(Origin):
    unsized: Solid

    def alternatives(self, solid: Solid) -> list[Solid]:
        return [sized(other, solid.design) for other in self.unsized.alternatives]

    def assumptions(self, solid: Solid) -> list[Fact]:
        """Those of the unsized solid's assumptions that no dimension has overridden."""
        points = solid.vertices / diagonal(solid.as_drawn.vertices[solid.edges.ravel()])
        facts = self.unsized.assumptions
        return [fact for fact in facts if (abs(conditions_for(fact, points).at(points).residuals) < NEARLY).all()]


def sized(solid: Solid, design: Design, checkpoint: Checkpoint = keep_going) -> Solid:
    """Whatever cannot be met is left out, and named in `unmet` and `problems`. Earlier dimensions win."""
    if not design.items:
        return solid if design == solid.design else replace(solid, design=design)
    solid = replace(solid, design=design, origin=Sized(solid))
    if not (solid.status.solved and solid.closed):
        return solid
    unmet: Refusals = {}
    if dimensions := _measurable(solid, unmet):
        solid = _driven(solid, dimensions, unmet, checkpoint)
    solid = with_features(replace(solid, unmet=unmet), design)
    problems = tuple(Problem(message, item.corners) for item, message in solid.unmet.items())
    return replace(solid, problems=solid.problems + problems)


def with_features(solid: Solid, design: Design) -> Solid:
    """With another design that has the same dimensions."""
    unmet: Refusals = {item: message for item, message in solid.unmet.items() if isinstance(item, Dimension)}
    placed = replace(solid, design=design).placed()
    for item in design.items:
        try:
            if isinstance(item, Round):
                site_of(item, placed)
            elif isinstance(item, Hollow | Base):
                solid.face_at(item.face)
        except ValueError as error:
            unmet[item] = refusal(item, design.unit, error)
    return replace(solid, design=design, unmet=unmet)


def name_of(item: Item, unit: str) -> str:
    match item:
        case Hollow():
            return f"the hollow with {item.label(unit)}"
        case Base():
            return "the base"
        case Hole() | Boss():
            return f"the {item.label(unit).split(',')[0]} {item.noun}"
    return f"the {item.label(unit)} {item.noun}"


def refusal(item: Item, unit: str, cause: object) -> str:
    return f"Cannot make {name_of(item, unit)}: {cause}"


def _measurable(solid: Solid, unmet: Refusals) -> list[Dimension]:
    least = 1e-7 * diagonal(solid.vertices[solid.edges.ravel()])
    for item in solid.design.dimensions:
        try:
            if measure.value_of(item, solid) < least and not isinstance(item, Angle):
                raise ValueError("there is no gap to measure")
        except ValueError as error:
            unmet[item] = refusal(item, solid.design.unit, error)
    return [item for item in solid.design.dimensions if item not in unmet]


def _driven(solid: Solid, dimensions: list[Dimension], unmet: Refusals, checkpoint: Checkpoint) -> Solid:
    """The first length sets the scale."""
    from sketchapp.cad.dimension_solver import Driver

    first = next((item for item in dimensions if not isinstance(item, Angle)), None)
    scale = first.value / measure.value_of(first, solid) if first else None
    driver = Driver(solid, scale or 1.0, checkpoint)
    vertices, kept, waiting = solid.vertices, list[Dimension](), [dimensions]
    while waiting:  # all at once, halving the list wherever it fails
        batch = waiting.pop()
        try:
            moved, cause = driver.vertices(kept + batch), None
        except ValueError as error:
            moved, cause = None, error
        if moved is not None:
            vertices, kept = moved, kept + batch
        elif half := len(batch) // 2:
            waiting += [batch[half:], batch[:half]]
        else:
            unit = solid.design.unit
            unmet[batch[0]] = refusal(batch[0], unit, cause or _obstacle(driver, kept, batch[0], unit))
    if vertices is not solid.vertices:
        solid = replace(solid, undriven=solid.vertices)
    return replace(solid, vertices=vertices, scale=scale)


def _obstacle(driver: Driver, kept: list[Dimension], item: Dimension, unit: str) -> str:
    """Names as few of the earlier dimensions as are enough to rule it out."""
    contradiction = not driver.agree([*kept, item])
    culprits = kept
    for other in reversed(kept):
        rest = [each for each in culprits if each != other]
        if not driver.agree([*rest, item]) if contradiction else driver.vertices([*rest, item]) is None:
            culprits = rest
    names = " and ".join(name_of(each, unit) for each in culprits)
    if not culprits:
        return "the solid would cut through itself"
    return f"it conflicts with {names}" if contradiction else f"with {names}, the solid would cut through itself"
