"""The wireframe edit distance, which ranked the 2024 challenge."""

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.roofs.metrics.costs import CostKind, Term
from sketchapp.roofs.metrics.matching import Matching, checked, match
from sketchapp.roofs.wireframe import Wireframe

# As shares of the largest distance between two true vertices.
DELETION_COST = 1 / 4
INSERTION_COST = 1 / 2


@dataclass(frozen=True, eq=False)
class Wed:
    total: float  # the five terms, which are in world units, over `true_length`
    vertex_translation: float
    vertex_deletion: float
    vertex_insertion: float
    edge_deletion: float
    edge_insertion: float
    true_length: float
    terms: tuple[Term, ...] = field(repr=False)  # the same five, by vertex and edge
    registered: Floats = field(repr=False)  # (n, 3) the predicted vertices where they were matched
    matching: Matching = field(repr=False)

    @property
    def shares(self) -> tuple[Term, ...]:
        """Returns the terms over `true_length`, so that they sum to the total."""
        return tuple(replace(term, costs=term.costs / self.true_length) for term in self.terms)


def wed(
    predicted_vertices: Any,
    predicted_edges: Any,
    true_vertices: Any,
    true_edges: Any,
    preregister: bool = True,
    *,
    corrected: bool = False,
) -> Wed:
    """Returns the leaderboard's WED, faults included unless `corrected`. Lower is better, and 0 is perfect."""
    prediction = checked("prediction", predicted_vertices, predicted_edges)
    return edit_distance(prediction, checked("truth", true_vertices, true_edges), preregister, corrected=corrected)


def edit_distance(prediction: Wireframe, truth: Wireframe, preregister: bool = True, *, corrected: bool = False) -> Wed:
    length = true_length(truth)
    placed = preregistered(prediction.vertices, truth.vertices) if preregister else prediction.vertices
    matching = match(placed, truth.vertices)
    diameter = pdist(truth.vertices).max()

    translation = np.zeros(len(placed))
    translation[matching.predicted] = matching.distances
    deletion = np.full(len(placed), DELETION_COST * diameter)
    deletion[matching.predicted] = 0
    insertion = np.full(len(truth.vertices), INSERTION_COST * diameter)
    insertion[matching.true] = 0

    partners = np.full(len(placed), -1)
    partners[matching.predicted] = matching.true
    mapped = np.full_like(prediction.edges, -1)
    in_range = prediction.in_range
    mapped[in_range] = partners[prediction.edges[in_range]]
    offered, wanted = _first_listings(mapped, corrected), _first_listings(truth.edges, corrected)

    # The official code looks a partner up by its place among the pairs, which is wrong after an unmatched vertex.
    positions = np.zeros_like(truth.vertices)
    positions[matching.true] = placed[matching.predicted] if corrected else placed[: len(matching.true)]
    terms = (
        Term("vertex translation", CostKind.PREDICTED_VERTEX, translation),
        Term("vertex deletion", CostKind.PREDICTED_VERTEX, deletion),
        Term("vertex insertion", CostKind.TRUE_VERTEX, insertion),
        Term("edge deletion", CostKind.PREDICTED_EDGE, _lengths_of_unshared(positions, mapped, offered, wanted)),
        Term("edge insertion", CostKind.TRUE_EDGE, _lengths_of_unshared(truth.vertices, truth.edges, wanted, offered)),
    )
    moved, deleted, inserted, cut, added = totals = [term.total for term in terms]
    return Wed(sum(totals) / length, moved, deleted, inserted, cut, added, length, terms, placed, matching)


def true_length(truth: Wireframe) -> float:
    """Returns the length that WED is divided by. Raises ValueError if `truth` cannot serve as one."""
    if not truth.in_range.all():
        raise ValueError(f"true edge {np.argmin(truth.in_range)} refers to a vertex that does not exist")
    if not (length := float(_lengths(truth.vertices, truth.edges).sum())):
        raise ValueError("the truth has no edges")
    return length


def preregistered(predicted: Floats, true: Floats) -> Floats:
    """Returns the predicted vertices, shifted and scaled to the true ones' mean and spread."""
    if not len(predicted):
        return predicted
    return (predicted - predicted.mean(axis=0)) / _spread(predicted) * _spread(true) + true.mean(axis=0)


def one_line(count: int) -> Wireframe:
    """Returns Rozumnyi's winning entry: every vertex at the origin, and every possible edge."""
    return Wireframe(np.zeros((count, 3)), np.indices((count, count)).reshape(2, -1).T)


def _spread(vertices: Floats) -> float:
    """Returns the norm of the deviations along the axes, where a deviation of exactly 0 counts as 1.

    With repeated vertices its last bit decides ties in the matching, and NumPy's last bit depends on the processor.
    So round as the official code does where it has fused multiply-add: once for each term.
    """
    squares = 0.0
    for deviation in vertices.std(axis=0).tolist():
        squares = float(Fraction(deviation or 1) ** 2 + Fraction(squares))
    return math.sqrt(squares)


def _lengths(vertices: Floats, edges: Ints) -> Floats:
    return np.linalg.norm(vertices[edges[:, 0]] - vertices[edges[:, 1]], axis=1)


Listings = dict[tuple[int, int], int]  # an edge's identity, and the row in which it first appears


def _first_listings(edges: Ints, corrected: bool) -> Listings:
    listings: Listings = {}
    for row, (a, b) in enumerate(edges.tolist()):
        if a != b and a >= 0 and b >= 0:
            forwards = a < b if corrected else _iterates_first(a, b)
            listings.setdefault((a, b) if forwards else (b, a), row)
    return listings


def _iterates_first(a: int, b: int) -> bool:
    """Returns whether `a` leads in the CPython set {a, b}, by which the official code tells edges apart.

    The set has eight slots. When both want the same one, `b` moves on, so the order of listing matters.
    """
    slot, perturbation = b % 8, b
    while slot == a % 8:
        perturbation >>= 5
        slot = (5 * slot + 1 + perturbation) % 8
    return a % 8 < slot


def _lengths_of_unshared(vertices: Floats, edges: Ints, these: Listings, those: Listings) -> Floats:
    costs = np.zeros(len(edges))
    if rows := [row for identity, row in these.items() if identity not in those]:
        costs[rows] = _lengths(vertices, edges[rows])
    return costs
