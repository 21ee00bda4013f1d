"""The terms of all twelve regularities in one drawing, packed into arrays for the kernel."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.hillclimb.regularities import (
    corner_orthogonality,
    face_perpendicularity,
    face_planarity,
    isometry,
    line_collinearity,
    line_orthogonality,
    line_parallelism,
    line_verticality,
    msda,
    skewed_facial_orthogonality,
    skewed_facial_symmetry,
    whole_symmetry,
)
from sketchapp.hillclimb.settings import Regularity
from sketchapp.hillclimb.sketch import Sketch
from sketchapp.hillclimb.terms import PointTerms, Terms
from sketchapp.kernels import kernel_part

FINDERS: dict[Regularity, Callable[[Sketch], Terms]] = {
    Regularity.MSDA: msda.find,
    Regularity.FACE_PLANARITY: face_planarity.find,
    Regularity.LINE_PARALLELISM: line_parallelism.find,
    Regularity.ISOMETRY: isometry.find,
    Regularity.CORNER_ORTHOGONALITY: corner_orthogonality.find,
    Regularity.SKEWED_FACIAL_ORTHOGONALITY: skewed_facial_orthogonality.find,
    Regularity.SKEWED_FACIAL_SYMMETRY: skewed_facial_symmetry.find,
    Regularity.LINE_ORTHOGONALITY: line_orthogonality.find,
    Regularity.FACE_PERPENDICULARITY: face_perpendicularity.find,
    Regularity.WHOLE_SYMMETRY: whole_symmetry.find,
    Regularity.LINE_COLLINEARITY: line_collinearity.find,
    Regularity.LINE_VERTICALITY: line_verticality.find,
}


@kernel_part
def measure_angle(regularity: int, angle: float) -> float:
    if regularity == Regularity.LINE_PARALLELISM:
        return line_parallelism.measure(angle)
    if regularity == Regularity.FACE_PERPENDICULARITY:
        return face_perpendicularity.measure(angle)
    if regularity == Regularity.MSDA:
        return msda.measure(angle)
    if regularity == Regularity.LINE_ORTHOGONALITY:
        return line_orthogonality.measure(angle)
    if regularity == Regularity.CORNER_ORTHOGONALITY:
        return corner_orthogonality.measure(angle)
    if regularity == Regularity.SKEWED_FACIAL_ORTHOGONALITY:
        return skewed_facial_orthogonality.measure(angle)
    if regularity == Regularity.SKEWED_FACIAL_SYMMETRY:
        return skewed_facial_symmetry.measure(angle)
    if regularity == Regularity.ISOMETRY:
        return isometry.measure(angle)
    return line_verticality.measure(angle)


@kernel_part
def measure_points(regularity: int, points: Floats, triples: Ints, start: int, stop: int) -> float:
    if regularity == Regularity.FACE_PLANARITY:
        return face_planarity.measure(points, triples, start, stop)
    if regularity == Regularity.WHOLE_SYMMETRY:
        return whole_symmetry.measure(points, triples, start, stop)
    return line_collinearity.measure(points, triples, start, stop)


class Objective(NamedTuple):
    """A drawing's terms, built once and climbed with any settings. A slot is one vertex's part in one term.

    Each `first_...` array says where the run of rows for each term or vertex starts, and last where they all end.
    """

    flat_points: Floats  # (n, 3), the sketch with every depth 0
    median_line: float  # its length in the sketch, which step sizes are shares of
    counts: Floats  # (12,), the sum of each regularity's compliance factors
    regularities: Ints  # (terms,)
    compliance: Floats  # (terms,)
    flat_vectors: Floats  # (terms, 6), a vector term's two vectors with every depth 0
    first_triple: Ints  # (terms + 1,); a vector term has no triples
    triples: Ints  # (k, 3)
    first_slot: Ints  # (terms + 1,)
    slot_vertices: Ints  # (slots,)
    slot_slopes: Floats  # (slots, 6), what the two vectors gain for each unit of the vertex's depth
    first_touched: Ints  # (n + 2,); after the vertices' runs comes a run of all terms
    touched: Ints  # (slots + terms,), the terms that each vertex has a part in


def objective_of(sketch: Sketch) -> Objective:
    found = [FINDERS[regularity](sketch) for regularity in Regularity]
    sizes = [len(terms.compliance) for terms in found]
    count, vertex_count = sum(sizes), len(sketch.points)
    flat_vectors = np.zeros((count, 6))
    triples, triple_terms, keys, slopes = [], [], [], []
    for terms, offset in zip(found, np.cumsum([0, *sizes]), strict=False):
        if isinstance(terms, PointTerms):
            order = np.argsort(terms.rows, kind="stable")
            triples.append(terms.triples[order])
            triple_terms.append(offset + terms.rows[order])
            keys.append((triple_terms[-1][:, None] * vertex_count + triples[-1]).ravel())
            slopes.append(np.zeros((terms.triples.size, 6)))
            continue
        for vectors, columns in ((terms.first, slice(0, 3)), (terms.second, slice(3, 6))):
            flat_vectors[offset : offset + len(vectors.flat), columns] = vectors.flat
            keys.append((offset + vectors.rows) * vertex_count + vectors.vertices)
            slopes.append(np.zeros((len(vectors.rows), 6)))
            slopes[-1][:, columns] = vectors.slopes
    # A vertex that appears in a term more than once gets one slot.
    slot_keys, slots = np.unique(np.concatenate(keys), return_inverse=True)
    slot_terms, slot_vertices = np.divmod(slot_keys, max(vertex_count, 1))
    slot_slopes = np.column_stack([np.bincount(slots, column) for column in np.concatenate(slopes).T])
    return Objective(
        flat_points=np.column_stack([sketch.points, np.zeros(vertex_count)]),
        median_line=sketch.median_line,
        counts=np.array([terms.compliance.sum() for terms in found]),
        regularities=np.repeat(np.arange(len(found)), sizes),
        compliance=np.concatenate([terms.compliance for terms in found]),
        flat_vectors=flat_vectors,
        first_triple=_run_starts(np.bincount(np.concatenate(triple_terms), minlength=count)),
        triples=np.ascontiguousarray(np.concatenate(triples)),
        first_slot=_run_starts(np.bincount(slot_terms, minlength=count)),
        slot_vertices=slot_vertices,
        slot_slopes=slot_slopes.astype(float, copy=False),
        first_touched=_run_starts(np.append(np.bincount(slot_vertices, minlength=vertex_count), count)),
        touched=np.concatenate([slot_terms[np.argsort(slot_vertices, kind="stable")], np.arange(count)]),
    )


def _run_starts(lengths: Ints) -> Ints:
    return np.concatenate([[0], lengths.cumsum()])


def lines_acted_on(sketch: Sketch) -> list[Ints]:
    """Returns, for each regularity, the indices of the sketch's lines that its terms involve."""

    def keys(lines: Ints) -> Ints:
        return lines.min(axis=1) * len(sketch.points) + lines.max(axis=1)

    drawn = keys(sketch.topology.edges)
    return [np.flatnonzero(np.isin(drawn, keys(FINDERS[regularity](sketch).lines))) for regularity in Regularity]
