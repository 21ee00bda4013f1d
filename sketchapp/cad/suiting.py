"""Choosing, of the readings that a drawing leaves open, the one that typed dimensions describe."""

from dataclasses import dataclass, replace

import numpy as np

from sketchapp.cad import measure
from sketchapp.geometry.design import Angle, Dimension
from sketchapp.geometry.facts import Fact
from sketchapp.geometry.problem import Status
from sketchapp.geometry.solid import Origin, Solid

FITS = 0.03  # a share of a length, or radians: as near as a hand draws
MUCH_BETTER = 3.0
MOST_EDGES = 300  # a larger solid's other readings take seconds to find


@dataclass(frozen=True, eq=False)
class Suited(Origin):
    likeliest: Solid
    chosen: Solid

    def alternatives(self, solid: Solid) -> list[Solid]:
        return [self.likeliest, *(other for other in self.likeliest.alternatives if other is not self.chosen)]

    def assumptions(self, solid: Solid) -> list[Fact]:
        return self.chosen.assumptions


def suiting(solid: Solid, dimensions: list[Dimension]) -> Solid:
    """Returns the likeliest reading that has the dimensions nearly as drawn, if the solid is much further off.

    An exact solid has no rivals, so dimensions only ever reshape it.
    """
    if solid.status != Status.UNDERDETERMINED or solid.curved or len(solid.edges) > MOST_EDGES:
        return solid
    if (misfit := _misfit(solid, dimensions)) <= FITS:
        return solid
    for other in solid.alternatives:
        if other.closed and _misfit(other, dimensions) < min(FITS, misfit / MUCH_BETTER):
            return replace(other, origin=Suited(solid, other))
    return solid


def _misfit(solid: Solid, dimensions: list[Dimension]) -> float:
    """Returns the worst misfit, at the scale that suits the lengths best. It is infinite if a named part is missing."""
    turns, stretches = [0.0], []
    for item in dimensions:
        try:
            value = measure.value_of(item, solid)
        except ValueError:
            return np.inf
        if isinstance(item, Angle):
            turns.append(np.radians(abs(item.value - value)))
        else:
            stretches.append(np.log(item.value / max(value, 1e-100)))
    return float(max(*turns, np.ptp(stretches or [0]) / 2))
