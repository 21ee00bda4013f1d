"""A score taken apart, so that each piece of it points at the geometry to blame."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Floats


class CostKind(Enum):
    PREDICTED_VERTEX = "predicted vertex"
    TRUE_VERTEX = "true vertex"
    PREDICTED_EDGE = "predicted edge"
    TRUE_EDGE = "true edge"

    @property
    def is_predicted(self) -> bool:
        return self in (CostKind.PREDICTED_VERTEX, CostKind.PREDICTED_EDGE)

    @property
    def is_vertex(self) -> bool:
        return self in (CostKind.PREDICTED_VERTEX, CostKind.TRUE_VERTEX)


class CostPart(NamedTuple):
    """A vertex or an edge, by its row in the file."""

    kind: CostKind
    row: int


@dataclass(frozen=True, eq=False)
class Term:
    """One cause of lost score."""

    name: str
    kind: CostKind  # of what it blames
    costs: Floats  # one for each vertex or listed edge of that kind

    @property
    def total(self) -> float:
        return float(self.costs.sum())

    def blamed(self) -> Iterator[tuple[CostPart, float]]:
        for row in np.flatnonzero(self.costs > 1e-9).tolist():
            yield CostPart(self.kind, row), float(self.costs[row])
