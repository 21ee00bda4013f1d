"""Giving a solved solid its design. This is quick: its features are only checked for a place."""

from __future__ import annotations

import pkgutil
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sketchapp.cad import measure
from sketchapp.cad.drawn_features import with_drawn_features
from sketchapp.cad.references import Datums, DrawnBody
from sketchapp.cad.sites import site_of
from sketchapp.cad.skeleton import steadied
from sketchapp.cad.suiting import suiting
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.design import Angle, Base, Design, Dimension, Item, Size, Thickness
from sketchapp.geometry.facts import Fact
from sketchapp.geometry.features import Blend, Feature, Hollow, Placed, Revolve, Rib, Split
from sketchapp.geometry.lengths import text_in
from sketchapp.geometry.naming import GONE
from sketchapp.geometry.patterns import Pattern
from sketchapp.geometry.problem import Problem
from sketchapp.geometry.solid import Origin, Solid
from sketchapp.jobs.cancel import Checkpoint, keep_going

if TYPE_CHECKING:
    from sketchapp.cad.dimension_solver import Driver

# By name, so that holding a document loads none of SciPy, numba and OpenCASCADE.
DRIVER, STILL_TRUE = "sketchapp.cad.dimension_solver:Driver", "sketchapp.cad.regularities:still_true"
SWEEP_DRIVER = "sketchapp.cad.sweep_dimensions:SweepDriver"
THICKENED = "sketchapp.cad.thickening:thickened"
Refusals = dict[Item, str]


@dataclass(frozen=True, eq=False)
class Sized(Origin):
    unsized: Solid

    def alternatives(self, solid: Solid) -> list[Solid]:
        return [sized(other, solid.design, chosen=True) for other in self.unsized.alternatives]

    def assumptions(self, solid: Solid) -> list[Fact]:
        """Returns those of the unsized solid's assumptions that no dimension has overridden."""
        if solid.curved or not solid.design.dimensions:
            return self.unsized.assumptions
        return pkgutil.resolve_name(STILL_TRUE)(self.unsized.assumptions, solid)


def unsized(solid: Solid) -> Solid:
    """Returns the solid as the solver gave it."""
    return solid.origin.unsized if isinstance(solid.origin, Sized) else solid


def sized(solid: Solid, design: Design, checkpoint: Checkpoint = keep_going, *, chosen: bool = False) -> Solid:
    """Returns the solid with its design. What cannot be met is named in `unmet` and `problems`; earlier items win.

    Unless this reading was `chosen`, another that suits the dimensions may take its place.
    """
    if not (design.items or (solid.drawn and not solid.curved)):
        return solid if design == solid.design else replace(solid, design=design)
    if solid.closed and not chosen:
        solid = suiting(solid, design.dimensions)
    if solid.is_thin and (thickness := design.of_kind(Thickness)):
        return _thickened(solid, design, thickness[-1], checkpoint)
    solid = replace(solid, design=design, origin=Sized(solid))
    if not (solid.status.solved and solid.closed):
        return solid
    solid = _with_dimensions(solid, checkpoint)
    for idle in design.of_kind(Thickness):
        solid = replace(solid, unmet={**solid.unmet, idle: refusal(idle, design.unit, "there are no sticks or sheets")})
    return with_features(solid, design)


def with_features(solid: Solid, design: Design) -> Solid:
    """Returns it with another design that has the same dimensions. The holes that are drawn join that."""
    unmet: Refusals = {
        item: message for item, message in solid.unmet.items() if isinstance(item, Dimension | Thickness)
    }
    placed = replace(solid, design=design).placed()
    design, datums = with_drawn_features(design, placed), Datums(DrawnBody(placed), wall=0.0)
    for item in design.items:
        try:
            if isinstance(item, Base):
                solid.face_at(item.face)
            elif isinstance(item, Feature) and not (item.suppressed or item.needs):
                _find(item, datums)
        except ValueError as error:
            unmet[item] = refusal(item, design.unit, error)
    problems = [problem for problem in solid.problems if problem.message not in solid.unmet.values()]
    problems += [Problem(message, tuple({*item.corners} - {GONE})) for item, message in unmet.items()]
    return replace(solid, design=design, unmet=unmet, problems=tuple(problems))


def name_of(item: Item, unit: str) -> str:
    if isinstance(item, Base):
        return "the base"
    if isinstance(item, Size):
        return f"the {text_in(unit, item.value)} {item.name} of {item.of}"
    if isinstance(item, Feature) and item.name.lower().startswith(item.noun):
        return item.name
    if isinstance(item, Hollow):
        words = f"the hollow with {item.label(unit)}"
    elif isinstance(item, Pattern | Split | Revolve | Rib) or getattr(item, "outline", True) is None:
        words = f"the {item.noun}"
    else:
        words = f"the {item.label(unit).split(',')[0]} {item.noun}"
    return f"{item.name}, {words}" if isinstance(item, Feature) and item.name else words


def refusal(item: Item, unit: str, cause: object) -> str:
    return f"Cannot make {name_of(item, unit)}: {cause}"


def _thickened(thin: Solid, design: Design, thickness: Thickness, checkpoint: Checkpoint) -> Solid:
    """Returns the solid whose drawn lines have the dimensions, with the thickness added to those."""
    solid = _with_dimensions(replace(steadied(thin), design=design), checkpoint)
    try:
        solid = pkgutil.resolve_name(THICKENED)(solid, thickness.value)
    except ValueError as error:
        message = refusal(thickness, design.unit, error)
        problems = (Problem(message), *thin.problems)
        return replace(thin, design=design, origin=Sized(thin), unmet={thickness: message}, problems=problems)
    return with_features(replace(solid, origin=Sized(thin)), design)


def _with_dimensions(solid: Solid, checkpoint: Checkpoint) -> Solid:
    unmet: Refusals = {}
    if dimensions := _measurable(solid, unmet):
        solid = _driven(solid, dimensions, unmet, checkpoint)
    return replace(solid, unmet=unmet)


def _find(feature: Feature, datums: Datums) -> None:
    """Raises ValueError if it has no place on the drawn body."""
    if isinstance(feature, Placed):
        site_of(feature, datums)
    elif isinstance(feature, Hollow | Split):
        datums.key(feature.face)
    elif isinstance(feature, Blend):
        _ = [*map(datums.beside, feature.edges), *map(datums.key, feature.faces)]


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
    """Returns the solid with each dimension that can hold. The first length sets the scale."""
    first = next((item for item in dimensions if not isinstance(item, Angle)), None)
    scale = first.value / measure.value_of(first, solid) if first else None
    driver = pkgutil.resolve_name(SWEEP_DRIVER if solid.curved else DRIVER)(solid, scale or 1.0, checkpoint)
    kept, waiting = list[Dimension](), [dimensions]
    while waiting:  # all at once, halving the list wherever it fails
        batch = waiting.pop()
        try:
            moved, cause = driver.driven(kept + batch), None
        except ValueError as error:
            moved, cause = None, error
        if moved is not None:
            solid, kept = moved, kept + batch
        elif half := len(batch) // 2:
            waiting += [batch[half:], batch[:half]]
        else:
            unit = solid.design.unit
            unmet[batch[0]] = refusal(batch[0], unit, cause or _obstacle(driver, kept, batch[0], unit))
    return replace(solid, scale=scale)


def _obstacle(driver: Driver, kept: list[Dimension], item: Dimension, unit: str) -> str:
    """Returns why a dimension fails, naming as few of the earlier ones as are enough to rule it out."""
    contradiction = not driver.agree([*kept, item])
    culprits = kept
    for other in reversed(kept):
        rest = [each for each in culprits if each != other]
        if not driver.agree([*rest, item]) if contradiction else driver.driven([*rest, item]) is None:
            culprits = rest
    names = " and ".join(name_of(each, unit) for each in culprits)
    if not culprits:
        return "the solid would cut through itself"
    return f"it conflicts with {names}" if contradiction else f"with {names}, the solid would cut through itself"
