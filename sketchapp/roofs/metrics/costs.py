"""A score taken apart, so that each piece of it points at the geometry to blame."""

from dataclasses import dataclass, field

import numpy as np

from sketchapp.geometry.arrays import Floats


def _none() -> Floats:
    return np.zeros(0)


@dataclass(frozen=True, eq=False)
class Term:
    """One cause of lost score. Each array has a cost for every vertex or listed edge, or is empty if none is blamed."""

    name: str
    predicted_vertices: Floats = field(default_factory=_none)
    true_vertices: Floats = field(default_factory=_none)
    predicted_edges: Floats = field(default_factory=_none)
    true_edges: Floats = field(default_factory=_none)

    @property
    def total(self) -> float:
        parts = self.predicted_vertices, self.true_vertices, self.predicted_edges, self.true_edges
        return float(sum(part.sum() for part in parts))
