"""Why one prediction scores what it does: all that the inspector draws, with the solvers' work already done."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.roofs.conventions import Conventions
from sketchapp.roofs.metrics.costs import CostKind, CostPart, Term
from sketchapp.roofs.results import SceneRow
from sketchapp.roofs.wireframe import Wireframe

STAGES = 20  # steps on the way through pre-registration

# Blue and orange, from Okabe and Ito's palette for colour-blind readers, only ever tell the truth from the prediction.
TRUE_COLOUR, PREDICTED_COLOUR = "#0072b2", "#e69f00"
# The terms have greens for what is lacking, and purples for what is extra.
TERM_COLOURS = {
    "missed corners": "#228844",
    "spurious corners": "#aa4499",
    "duplicate corners": "#8877dd",
    "uncovered volume": "#66c2a5",
    "excess volume": "#dd7788",
    "vertex translation": "#999933",
    "vertex deletion": "#aa4499",
    "vertex insertion": "#228844",
    "edge deletion": "#dd7788",
    "edge insertion": "#66c2a5",
}


@dataclass(frozen=True, eq=False)
class Account:
    """One metric's verdict. The terms sum to the WED, or to what the HSS lacks of 1."""

    terms: tuple[Term, ...]
    placed: Floats  # (n, 3) the predicted vertices where this metric sees them
    pairs: Ints  # (k, 2) matched vertices, predicted and true
    unmatched: Mapping[CostKind, Flags]  # what has no counterpart on the other side

    @property
    def total(self) -> float:
        return sum(term.total for term in self.terms)

    def costliest(self) -> list[tuple[CostPart, Term, float]]:
        blamed = ((part, term, cost) for term in self.terms for part, cost in term.blamed())
        return sorted(blamed, key=lambda item: -item[2])

    def costs_of(self, part: CostPart) -> list[tuple[Term, float]]:
        costs = ((term, float(term.costs[part.row])) for term in self.terms if term.kind is part.kind)
        return [(term, cost) for term, cost in costs if cost > 1e-9]


@dataclass(frozen=True, eq=False)
class Explanation:
    row: SceneRow
    conventions: Conventions
    prediction: Wireframe
    truth: Wireframe  # empty if it is not known. Without it or a submission, there are no accounts
    hss: Account | None = None
    stages: tuple[Account, ...] = ()  # the official WED, from in place to pre-registered
    corrected: Account | None = None
    tubes: Mapping[CostKind, Floats] = field(default_factory=dict)  # (t, 3, 3) triangles around each side's edges

    def has(self, part: CostPart) -> bool:
        side = self.prediction if part.kind.is_predicted else self.truth
        return part.row < len(side.vertices if part.kind.is_vertex else side.edges)

    def describe(self, part: CostPart) -> str:
        if part.kind.is_vertex:
            return f"{part.kind.value.capitalize()} {part.row}"
        a, b = (self.prediction if part.kind.is_predicted else self.truth).edges[part.row]
        return f"{part.kind.value.capitalize()} {a}–{b}"
