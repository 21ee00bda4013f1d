"""The two forms in which a regularity lists the places where it applies."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Vectors:
    """Vectors in space that are linear in the depths, as lines and the normals of faces are.

    Vector `rows[k]` gains `slopes[k]` for each unit of depth of `vertices[k]`.
    """

    flat: Floats  # (count, 3), with every depth 0
    rows: Ints
    vertices: Ints
    slopes: Floats  # (k, 3)

    @classmethod
    def constant(cls, vectors: Floats) -> Vectors:
        return cls(vectors, np.empty(0, np.int64), np.empty(0, np.int64), np.empty((0, 3)))

    def __add__(self, other: Vectors) -> Vectors:
        return Vectors(
            self.flat + other.flat,
            np.concatenate([self.rows, other.rows]),
            np.concatenate([self.vertices, other.vertices]),
            np.concatenate([self.slopes, other.slopes]),
        )


@dataclass(frozen=True, eq=False)
class VectorTerms:
    """Terms whose formula reads the angle between two vectors."""

    first: Vectors
    second: Vectors
    compliance: Floats  # for each term, the thesis's w
    lines: Ints  # (k, 2), the ends of the lines acted on; may repeat


@dataclass(frozen=True, eq=False)
class PointTerms:
    """Terms whose formula reads points, listed in threes."""

    triples: Ints  # (k, 3) vertices
    rows: Ints  # (k,), the term that each triple belongs to
    compliance: Floats
    lines: Ints


Terms = VectorTerms | PointTerms


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Returns, for every number in each of several ranges: which range it is in, and the number."""
    counts = stops - starts
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) + (stops - counts.cumsum())[rows]
