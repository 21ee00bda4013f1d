"""The regularities that hold exactly in a reading, as facts for people to see, veto or insist on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from sketchapp.faces.noise import line_vectors
from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.geometry.solid import Origin, Solid
from sketchapp.solver.fitting.regularities import asked_by
from sketchapp.solver.fitting.symmetries import likely_symmetries
from sketchapp.solver.search.reading import Reading

HOLDS = 1e-7
ASKEW = np.sqrt([2.0, 3.0, 5.0])  # a direction that no edge or normal is likely to be square to


@dataclass(frozen=True, eq=False)
class Regularised(Origin):
    reading: Reading
    names: list[int]  # the caller's index of each of the reading's vertices

    def assumptions(self, solid: Solid) -> list[Fact]:
        return [fact.renamed(self.names.__getitem__) for fact in assumptions_of(self.reading)]


def assumptions_of(reading: Reading) -> Iterator[Fact]:
    body, state = reading.shape.body, reading.shape.state
    yield from reading.joints
    if holds(Fact(Kind.UPRIGHT), state):
        yield Fact(Kind.UPRIGHT)
    for symmetry in likely_symmetries(body, state):
        if symmetry.holds(state):
            yield symmetry.fact
    yield from filter(lambda fact: holds(fact, state), (Fact(Kind.REGULAR, (tuple(loop),)) for loop in body.loops))

    directions = unit(line_vectors(state, body.corners.reshape(-1, 2))).reshape(-1, 2, 3)
    square = np.abs((directions[:, 0] * directions[:, 1]).sum(axis=1)) < HOLDS
    for before, corner, _, after in body.corners[square].tolist():
        yield Fact(Kind.RIGHT_ANGLE, ((corner, min(before, after)), (corner, max(before, after))))

    vectors = line_vectors(state, body.edges)
    for kind, traits in (
        (Kind.PARALLEL, _undirected(unit(vectors))),
        (Kind.EQUAL, np.linalg.norm(vectors, axis=1)[:, None]),
    ):
        for group in _alike(traits):
            yield Fact(kind, tuple(map(tuple, body.edges[group].tolist())))
    if body.faces:
        for group in _alike(_undirected(body.facets(state).planes)):
            yield Fact(Kind.COPLANAR, tuple(tuple(body.faces[face][0]) for face in group))


def holds(fact: Fact, state: Floats) -> bool:
    return bool(np.abs(asked_by(fact, state).at(state).residuals).max(initial=0) < HOLDS)


def _undirected(vectors: Floats) -> Floats:
    """The same for a vector and its opposite."""
    return vectors * np.sign(vectors[:, :3] @ ASKEW)[:, None]


def _alike(traits: Floats) -> list[Ints]:
    """Groups of two or more equal rows."""
    distinct, copies = np.unique(np.round(traits, 8), axis=0, return_inverse=True)
    pairs = KDTree(distinct).query_pairs(HOLDS, output_type="ndarray")
    labels = connected_components(coo_array((np.ones(len(pairs)), pairs.T), shape=(len(distinct),) * 2), False)[1][
        copies
    ]
    order = np.argsort(labels, kind="stable")
    return [group for group in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(group) > 1]
