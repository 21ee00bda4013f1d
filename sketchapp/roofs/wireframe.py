"""A roof as corners joined by edges."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, Ints, as_rows

# Real roofs have tens of vertices, and matching them takes cubic time.
MAX_VERTICES = 5_000
MAX_EDGES = 100_000
MAX_COORDINATE = 1e12


@dataclass(frozen=True, eq=False)
class Wireframe:
    """Edges stay as they were listed, even repeated, reversed or out of range: the official metrics depend on that."""

    vertices: Floats = field(default_factory=lambda: np.empty((0, 3)))  # (n, 3) in the file's own unit and axes
    edges: Ints = field(default_factory=lambda: np.empty((0, 2), np.int64))  # (m, 2), zero-based
    edge_classes: Ints | None = None  # (m,) ids, which `Conventions.edge_classes` names

    @classmethod
    def of(cls, vertices: Any, edges: Any, edge_classes: Any = None) -> Wireframe:
        """Returns a wireframe from anything like arrays. Raises ValueError if they cannot be scored."""
        points, pairs = _rows(vertices, 3, "vertices", MAX_VERTICES), _rows(edges, 2, "edges", MAX_EDGES)
        if not (sound := np.abs(points) <= MAX_COORDINATE).all():
            row = int(np.argmin(sound.all(axis=1)))
            fault = f"is beyond {MAX_COORDINATE:g}" if np.isfinite(points[row]).all() else "is NaN or infinite"
            raise ValueError(f"vertex {row} {fault}")
        if not ((pairs == np.round(pairs)) & (np.abs(pairs) < 2**53)).all():
            raise ValueError("edges must hold whole-number vertex indices")
        classes = np.asarray(edge_classes)
        usable = classes.shape == (len(pairs),) and classes.dtype.kind in "iu"
        return cls(points, pairs.astype(np.int64), classes.astype(np.int64) if usable else None)

    @property
    def in_range(self) -> Flags:
        """Returns, shaped (m,), which edges join vertices that exist."""
        return np.all((self.edges >= 0) & (self.edges < len(self.vertices)), axis=1)

    @property
    def links(self) -> Ints:
        """Returns the (k, 2) distinct edges between two vertices that exist, lower index first."""
        pairs = {(min(a, b), max(a, b)) for a, b in self.edges[self.in_range].tolist() if a != b}
        return np.array(sorted(pairs), np.int64).reshape(-1, 2)

    @property
    def segments(self) -> Floats:
        """Returns the (k, 2, 3) ends of the edges that are in range."""
        return self.vertices[self.edges[self.in_range]]

    @property
    def is_blank(self) -> bool:
        """Returns whether it has no vertices, or is the customary "no answer": an edge of no length at the origin."""
        return len(self.vertices) <= 2 and not self.vertices.any()

    def equals(self, other: Wireframe) -> bool:
        return np.array_equal(self.vertices, other.vertices) and np.array_equal(self.edges, other.edges)

    def moved(self, vertices: Floats) -> Wireframe:
        return replace(self, vertices=vertices)

    def keeping_edges(self, kept: Flags) -> Wireframe:
        classes = None if self.edge_classes is None else self.edge_classes[kept]
        return Wireframe(self.vertices, self.edges[kept], classes)

    def keeping_vertices(self, kept: Flags) -> Wireframe:
        """Returns these vertices and the edges between them, which must all be in range."""
        rest = self.keeping_edges(np.all(kept[self.edges], axis=1))
        return Wireframe(self.vertices[kept], (np.cumsum(kept) - 1)[rest.edges], rest.edge_classes)

    def without_vertex(self, index: int) -> Wireframe:
        rest = self.keeping_edges((self.edges != index).all(axis=1))
        return Wireframe(np.delete(self.vertices, index, axis=0), rest.edges - (rest.edges > index), rest.edge_classes)

    def without_edge(self, row: int) -> Wireframe:
        """Returns the wireframe without any listing of that edge, in either direction."""
        return self.keeping_edges(np.any(np.sort(self.edges) != np.sort(self.edges[row]), axis=1))

    def with_vertex(self, point: Floats) -> Wireframe:
        return self.moved(np.vstack([self.vertices, point]))

    def with_edge(self, a: int, b: int) -> Wireframe:
        return Wireframe(self.vertices, np.vstack([self.edges, [a, b]]))

    def welded(self, tolerance: float = 0.0) -> Wireframe:
        """Returns it with each vertex merged into the first within `tolerance` of it, and each edge listed once."""
        from scipy.spatial.distance import cdist

        if not len(self.vertices):
            return Wireframe()
        first = (cdist(self.vertices, self.vertices) <= tolerance).argmax(axis=1)
        kept, renumbered = np.unique(first, return_inverse=True)
        merged = Wireframe(self.vertices[kept], renumbered[self.links])
        return Wireframe(merged.vertices, merged.links)


NO_ANSWER = Wireframe(np.zeros((2, 3)), np.array([[0, 1]]))  # the official scorers choke on an empty wireframe


def _rows(values: Any, width: int, name: str, limit: int) -> Floats:
    values = as_rows(values, any_order=name == "edges")
    try:
        rows = np.array([] if values is None else values, np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be rows of {width} numbers") from None
    if not rows.size:
        return np.empty((0, width))
    if rows.ndim != 2 or rows.shape[1] != width:
        raise ValueError(f"{name} must be rows of {width} numbers, not of shape {rows.shape}")
    if len(rows) > limit:
        raise ValueError(f"{len(rows):,} {name} are over the limit of {limit:,}")
    return rows
