"""A line drawing, as the solvers see it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from sketchapp.geometry.arcs import FULL_TURN, Arc
from sketchapp.geometry.arrays import Flags, Floats, Ints, as_rows, diagonal, norms

MAX_VERTICES = 20_000
MAX_EDGES = 60_000
MAX_ARCS = 5_000
ROUNDED = 0.005  # radians: a sweep this near a full turn is one, typed to a few places
MAX_COORDINATE = 1e100  # squares of differences must stay finite
SAME_POINT = 1e-9  # of the drawing's diagonal


@dataclass(frozen=True, eq=False)
class Drawing:
    vertices: Floats  # (n, 2), x right and y up, at any scale
    edges: Ints  # (m, 2)
    hidden: Flags  # (m,), True where dashed
    arcs: tuple[Arc, ...] = ()

    @classmethod
    def checked(
        cls, vertices: ArrayLike, edges: ArrayLike, hidden: ArrayLike | None = None, arcs: Iterable[Arc] | None = None
    ) -> Drawing:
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
        return cls(points, ends.astype(np.int64), _dashes(hidden, len(ends)), _arcs(arcs))

    @cached_property
    def extent(self) -> Floats:
        """(k, 2) points whose bounding box is that of what is drawn."""
        return np.vstack([self.vertices[self.edges.ravel()], *(arc.box for arc in self.arcs)])

    @property
    def degrees(self) -> Ints:
        """How many lines end in each vertex."""
        return np.bincount(self.edges.ravel(), minlength=len(self.vertices))

    def arcs_around(self, point: Floats, reach: float) -> list[int]:
        """The indices of the arcs whose ellipses may come within reach of a point, or hold it."""
        return np.flatnonzero(norms(self._discs[:, :2] - point) <= self._discs[:, 2] + reach).tolist()

    @cached_property
    def _discs(self) -> Floats:
        return np.reshape([(*arc.centre, arc.size) for arc in self.arcs], (-1, 3))

    def tidied(self) -> Drawing:
        """Returns the drawing without repeated or zero-length edges.

        Vertices keep their indices, so some may be left unused. The ends of a zero-length edge become the lower-
        numbered one. A repeated line is dashed if every copy is.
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


def _arcs(given: Iterable[Arc] | None) -> tuple[Arc, ...]:
    arcs = list(given) if isinstance(given, Iterable) else [] if given is None else [given]
    if len(arcs) > MAX_ARCS:
        raise ValueError(f"the drawing has {len(arcs):,} arcs; the limit is {MAX_ARCS:,}")
    return tuple(_arc(arc, f"arc {index}") for index, arc in enumerate(arcs))


def _arc(arc: Arc, name: str) -> Arc:
    try:
        numbers = np.array([arc.centre, *arc.radii, (arc.start, arc.sweep)])
    except (AttributeError, TypeError, ValueError):
        numbers = np.empty(0)
    if numbers.shape != (4, 2) or numbers.dtype.kind not in "iuf" or not (np.abs(numbers) <= MAX_COORDINATE).all():
        raise ValueError(f"{name} must be an Arc of usable numbers: a centre [x, y], two radii [x, y], and its angles")
    if not numbers[1:3].any():
        raise ValueError(f"{name} has no size: its radii are zero")
    start, sweep = numbers[3].tolist()
    if not (0 < abs(sweep) <= FULL_TURN + ROUNDED and abs(start) <= 10 * FULL_TURN):
        raise ValueError(f"{name} starts at {start:g} and sweeps {sweep:g}: these are radians, and a full turn is 2π")
    if not isinstance(arc.hidden, int | np.bool_) or arc.hidden not in (True, False):
        raise ValueError(f"{name} must be hidden or not: true or false")
    whole = abs(sweep) > FULL_TURN - ROUNDED
    return replace(Arc.of(numbers[0], numbers[1:3], start, FULL_TURN if whole else sweep), hidden=bool(arc.hidden))


def _dashes(hidden: ArrayLike | None, edge_count: int) -> Flags:
    if hidden is None:
        return np.zeros(edge_count, bool)
    flags = np.asarray(hidden, dtype=object)
    if flags.shape != (edge_count,) or not all(flag in (True, False) for flag in flags):
        raise ValueError(f"hidden must hold one true or false for each of the {edge_count} edges")
    return flags.astype(bool)
