"""A line drawing, as the solvers see it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Flags, Floats, Ints, as_rows, diagonal

MAX_VERTICES = 20_000
MAX_EDGES = 60_000
MAX_COORDINATE = 1e100  # squares of differences must stay finite
SAME_POINT = 1e-9  # of the drawing's diagonal


@dataclass(frozen=True, eq=False)
class Drawing:
    vertices: Floats  # (n, 2), x right and y up, at any scale
    edges: Ints  # (m, 2)
    hidden: Flags  # (m,), True where dashed
    arcs: tuple[Arc, ...] = ()

    @classmethod
    def checked(cls, vertices: ArrayLike, edges: ArrayLike, hidden: ArrayLike | None = None) -> Drawing:
        """A drawing from a caller's arrays or lists. Raises ValueError, naming the cause, if they are malformed."""
        points, ends = _pairs(vertices, "vertices", MAX_VERTICES), _pairs(edges, "edges", MAX_EDGES)
        if (wild := ~(np.abs(points) <= MAX_COORDINATE).all(axis=1)).any():
            raise ValueError(f"vertex {wild.argmax()} is not a usable point: {points[wild.argmax()].tolist()}")
        if (astray := (ends != np.floor(ends)) | (ends < 0) | (ends >= len(points))).any():
            edge, end = np.argwhere(astray)[0]
            raise ValueError(
                f"edge {edge} refers to vertex {ends[edge, end]:g}, "
                f"but there are {len(points)} vertices, numbered from 0"
            )
        return cls(points, ends.astype(np.int64), _dashes(hidden, len(ends)))

    @property
    def degrees(self) -> Ints:
        """How many lines end in each vertex."""
        return np.bincount(self.edges.ravel(), minlength=len(self.vertices))

    def tidied(self) -> Drawing:
        """Without repeated or zero-length edges. Vertices keep their indices, so some may be left unused.

        The ends of a zero-length edge become the lower-numbered one. A repeated line is dashed if every copy is.
        """
        lengths = np.linalg.norm(np.diff(self.vertices[self.edges], axis=1)[:, 0], axis=1)
        collapsed = self.edges[lengths <= SAME_POINT * diagonal(self.vertices[self.edges.ravel()])]
        names = np.arange(len(self.vertices))
        while (names[collapsed[:, 0]] != names[collapsed[:, 1]]).any():
            np.minimum.at(names, names[collapsed], names[collapsed[:, ::-1]])
            names = names[names]
        edges = names[self.edges]
        keys = edges.min(axis=1) * len(names) + edges.max(axis=1)
        first = np.sort(np.unique(keys, return_index=True)[1])
        first = first[edges[first, 0] != edges[first, 1]]
        return Drawing(self.vertices, edges[first], ~np.isin(keys[first], keys[~self.hidden]), self.arcs)


def _pairs(values: ArrayLike, name: str, limit: int) -> Floats:
    try:
        array = np.asarray(as_rows(values, any_order=name == "edges"))
    except ValueError:
        raise ValueError(f"{name} must be pairs of numbers, but the rows differ in length") from None
    if array.shape in {(0,), (0, 2)}:
        return np.empty((0, 2))
    if array.dtype.kind not in "iuf":
        raise ValueError(f"{name} must be pairs of numbers, but something else is among them")
    if array.ndim != 2 or array.shape[1] != 2:
        raise ValueError(f"{name} must have shape (n, 2), not {array.shape}")
    if len(array) > limit:
        raise ValueError(f"the drawing has {len(array):,} {name}; the limit is {limit:,}")
    return array.astype(np.float64)


def _dashes(hidden: ArrayLike | None, edge_count: int) -> Flags:
    if hidden is None:
        return np.zeros(edge_count, bool)
    flags = np.asarray(hidden, dtype=object)
    if flags.shape != (edge_count,) or not all(flag in (True, False) for flag in flags):
        raise ValueError(f"hidden must hold one true or false for each of the {edge_count} edges")
    return flags.astype(bool)
