"""A drawing as the regularities see it: at a standard size, with its faces known."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchapp.geometry.arrays import Face, Floats, Ints, diagonal, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.segments import cross
from sketchapp.hillclimb.terms import Vectors, ranges
from sketchapp.hillclimb.topology import Topology

MAX_LINES = 1_000  # every two lines may be parallel, so time and memory grow with the square
# Two regularities are squared lengths, so the size sets how much they count. Fixed weights do best near this one.
DIAGONAL = 25.0


@dataclass(frozen=True, eq=False)
class Sketch:
    topology: Topology
    points: Floats  # (n, 2), centred, with a diagonal of DIAGONAL, so that zooming cannot change the answer
    scale: float  # the drawing's units in one of the sketch's

    @classmethod
    def of(cls, drawing: Drawing, faces: list[Face]) -> Sketch:
        """The sketch of a tidied drawing."""
        check_size(drawing)
        points, scale = _normalised(drawing.vertices, drawing.edges)
        return cls(Topology(drawing.edges, faces, np.pad(points, ((0, 0), (0, 1)))), points, scale)

    @classmethod
    def of_view(cls, topology: Topology, vertices: Floats) -> Sketch:
        """The sketch of a known solid whose vertices land at (n, 2) `vertices` on the page."""
        return cls(topology, *_normalised(vertices, topology.edges))

    def directions(self, starts: Ints, ends: Ints) -> Floats:
        """Unit vectors on the page: the thesis's l'."""
        return unit(self.points[ends] - self.points[starts])

    @property
    def median_line(self) -> float:
        lengths = np.linalg.norm(np.diff(self.points[self.topology.edges], axis=1), axis=2)
        return float(np.median(lengths)) if len(lengths) else 1.0

    @cached_property
    def line_pair_angles(self) -> Floats:
        """The angle in degrees, from 0 to 90, between the lines of each of `topology.line_pairs`."""
        directions = self.directions(*self.topology.edges.T)
        return acute_angle((directions @ directions.T)[tuple(self.topology.line_pairs.T)])

    def spans(self, starts: Ints, ends: Ints) -> Vectors:
        """The vectors in space from some vertices to others."""
        count = len(starts)
        flat, slopes = np.zeros((count, 3)), np.zeros((2 * count, 3))
        flat[:, :2] = self.points[ends] - self.points[starts]
        slopes[:count, 2], slopes[count:, 2] = -1, 1
        return Vectors(flat, np.arange(2 * count) % max(count, 1), np.concatenate([starts, ends]), slopes)

    def normals(self, faces: Ints) -> Vectors:
        """The faces' normals by Newell's formula, which suits bent faces too."""
        owners, starts, ends = self.topology.sides.T
        rows, picked = ranges(np.searchsorted(owners, faces), np.searchsorted(owners, faces, side="right"))
        starts, ends = starts[picked], ends[picked]
        flat, slopes = np.zeros((len(faces), 3)), np.zeros((2 * len(rows), 3))
        flat[:, 2] = np.bincount(rows, cross(self.points[starts], self.points[ends]), len(faces))
        slopes[:, :2] = np.concatenate([self.points[ends], -self.points[starts]])[:, ::-1] * [-1, 1]
        return Vectors(flat, np.concatenate([rows, rows]), np.concatenate([starts, ends]), slopes)


def check_size(drawing: Drawing) -> None:
    if len(drawing.edges) > MAX_LINES:
        raise ValueError(f"the drawing has {len(drawing.edges):,} lines; the hill climb's limit is {MAX_LINES:,}")


def _normalised(vertices: Floats, edges: Ints) -> tuple[Floats, float]:
    used = np.unique(edges)
    scale = diagonal(vertices[used]) / DIAGONAL or 1.0
    points = np.zeros_like(vertices)
    if len(used):
        points[used] = (vertices[used] - vertices[used].mean(axis=0)) / scale
    return points, scale


def compliance(value: Floats, deviation: float) -> Floats:
    """The compliance factor (2.2): a Gaussian that is 1 where `value` is 0, and fades to 0."""
    return np.maximum(0, 1.1 * np.exp(-((value / deviation) ** 2)) - 0.1)


def acute_angle(cosine: Floats) -> Floats:
    """The angle in degrees between two lines that have no direction."""
    return np.degrees(np.arccos(np.minimum(np.abs(cosine), 1)))


def dot(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]
