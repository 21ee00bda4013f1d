"""Why one prediction scores what it does: all that the inspector draws, with the solvers' work already done."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.roofs.conventions import Conventions
from sketchapp.roofs.metrics.costs import CostKind, CostPart, Term
from sketchapp.roofs.results import Row, Standing
from sketchapp.roofs.wireframe import Wireframe

if TYPE_CHECKING:
    from sketchapp.roofs.metrics.hss import Hss
    from sketchapp.roofs.metrics.wed import Wed
    from sketchapp.roofs.scoring import Task

STAGES = 20  # steps on the way through pre-registration

# From Okabe and Ito's palette for colour-blind readers: blues for what is lacking, warm colours for what is extra.
TRUE_COLOUR, PREDICTED_COLOUR = "#0072b2", "#e69f00"
TERM_COLOURS = {
    "missed corners": "#0072b2",
    "spurious corners": "#d55e00",
    "duplicate corners": "#cc79a7",
    "uncovered volume": "#56b4e9",
    "excess volume": "#e69f00",
    "vertex translation": "#009e73",
    "vertex deletion": "#d55e00",
    "vertex insertion": "#0072b2",
    "edge deletion": "#e69f00",
    "edge insertion": "#56b4e9",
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
    row: Row
    conventions: Conventions
    prediction: Wireframe
    truth: Wireframe  # empty if it is not known, and then there are no accounts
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


def explain(task: Task, submission: str) -> Explanation:
    from sketchapp.roofs.metrics.hss import structure_score
    from sketchapp.roofs.metrics.tubes import tube_triangles
    from sketchapp.roofs.metrics.wed import edit_distance
    from sketchapp.roofs.scoring import score_task

    offer, truth, radius = task.predictions[submission], task.truth, task.conventions.threshold
    (row,) = score_task(replace(task, predictions={submission: offer}))
    prediction = offer.wireframe if offer and offer.wireframe and row.standing is not Standing.INVALID else Wireframe()
    if truth is None:
        return Explanation(row, task.conventions, prediction, Wireframe())

    official = edit_distance(prediction, truth)
    on_the_way = (
        edit_distance(
            prediction.moved(prediction.vertices + share * (official.registered - prediction.vertices)), truth, False
        )
        for share in np.arange(STAGES) / STAGES
    )
    return Explanation(
        row,
        task.conventions,
        prediction,
        truth,
        _hss_account(structure_score(prediction, truth, radius)),
        tuple(_wed_account(stage, prediction) for stage in (*on_the_way, official)),
        _wed_account(edit_distance(prediction, truth, corrected=True), prediction),
        {
            CostKind.PREDICTED_EDGE: tube_triangles(prediction, radius),
            CostKind.TRUE_EDGE: tube_triangles(truth, radius),
        },
    )


def _wed_account(wed: Wed, prediction: Wireframe) -> Account:
    terms = tuple(replace(term, costs=term.costs / wed.true_length) for term in wed.terms)
    unmatched = {term.kind: term.costs > 0 for term in terms[1:]}
    # The edges of a deleted vertex go with it, free of charge.
    unmatched[CostKind.PREDICTED_EDGE] |= ~np.isin(prediction.edges, wed.matching.predicted).all(axis=1)
    return Account(terms, wed.registered, np.column_stack([wed.matching.predicted, wed.matching.true]), unmatched)


def _hss_account(hss: Hss) -> Account:
    def mostly_alone(wireframe: Wireframe, volumes: Floats) -> Flags:
        flags, sound = np.zeros(len(volumes), bool), wireframe.in_range
        lengths = np.linalg.norm(np.diff(wireframe.segments, axis=1)[:, 0], axis=1)
        flags[sound] = volumes[sound] > 1.5 * hss.threshold**2 * lengths  # a whole tube has up to 2.6 r² a unit
        return flags

    unmatched = {
        CostKind.PREDICTED_VERTEX: ~np.isin(np.arange(hss.corners.predicted), hss.matching.predicted),
        CostKind.TRUE_VERTEX: ~np.isin(np.arange(hss.corners.true), hss.matching.true),
        CostKind.PREDICTED_EDGE: mostly_alone(hss.prediction, hss.excess_volumes),
        CostKind.TRUE_EDGE: mostly_alone(hss.truth, hss.uncovered_volumes),
    }
    pairs = np.column_stack([hss.matching.predicted, hss.matching.true])
    return Account(hss.terms, hss.prediction.vertices, pairs, unmatched)
