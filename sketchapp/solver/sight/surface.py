"""The surface in sight that a labelling implies: its corners, edges and faces, with no depths yet."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from math import cos, pi, remainder

import numpy as np
from networkx.utils import UnionFind

from sketchapp.faces.lacks import STRAIGHT
from sketchapp.geometry.arrays import Face, Flags, Floats, Ints
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.normalised_drawing import UNNAMED
from sketchapp.solver.sight.arrangement import OUTSIDE, Arrangement
from sketchapp.solver.sight.junctions import FLAT, LEFT, RIGHT
from sketchapp.solver.sight.plane_filter import ASLANT

DRAWN_STRAIGHT = 2e-3  # radians


@dataclass(frozen=True, eq=False)
class VisibleSurface:
    """A junction holds one corner for each set of its regions that lines join, so a T holds two. Each corner is named
    by a dart that leaves its junction with one of those regions on the left."""

    arrangement: Arrangement
    labels: Ints  # of each dart
    sectors: Ints  # (2s,) for each dart, the name of the corner that its own line starts from
    corners: Ints  # (k,) the names of those where lines do more than run straight on
    edges: Ints  # (m, 2) indices into `corners`, the lower first
    segments: Ints  # (m,) a segment of each edge
    axes: Ints  # (m,)
    edge_of: Ints  # (s,) for each segment; -1 for a bridge that proved to be no line

    @staticmethod
    def of(arrangement: Arrangement, labels: Ints, axes: Ints) -> VisibleSurface:
        sectors = np.array(_sectors(arrangement, labels.tolist()))
        real = ~(arrangement.bridges & (labels[::2] == FLAT))
        leaving = defaultdict(list)
        for dart in np.flatnonzero(real.repeat(2)).tolist():
            leaving[int(sectors[dart])].append(dart)
        passing = {name for name, darts in leaving.items() if _runs_on(arrangement, labels, axes, darts)}
        corners = np.array(sorted(leaving.keys() - passing), np.int64)
        edges: dict[tuple[int, int], int] = {}
        edge_of, segments = np.full(len(real), -1), list[int]()
        for start, name in enumerate(corners.tolist()):
            for dart in leaving[name]:
                path = [dart]
                while (end := sectors[path[-1] ^ 1]) in passing:
                    path.append(sum(leaving[end]) - (path[-1] ^ 1))
                if start < (end := int(corners.searchsorted(end))):
                    edge_of[np.array(path) // 2] = edge = edges.setdefault((start, end), len(edges))
                    segments[edge:] = segments[edge:] or [
                        max((d // 2 for d in path), key=arrangement.lengths.__getitem__)
                    ]
        pairs = np.array(list(edges), np.int64).reshape(-1, 2)
        return VisibleSurface(
            arrangement, labels, sectors, corners, pairs, np.array(segments, np.int64), axes[segments], edge_of
        )

    @cached_property
    def junctions(self) -> Ints:
        """Each corner's junction."""
        return self.arrangement.ends.ravel()[self.corners]

    @cached_property
    def stems(self) -> Flags:
        """The corners that are none, but only where a line goes out of sight."""
        return np.bincount(self.edges.ravel(), minlength=len(self.corners)) < 2

    @cached_property
    def added(self) -> Flags:
        """The segments that are edges, though not drawn. A stub is left out: like any hidden edge, it barely shows."""
        arrangement = self.arrangement
        stubs = (arrangement.sketch.names[arrangement.lines] == UNNAMED).any(axis=1)
        return arrangement.bridges & (self.edge_of >= 0) & ~stubs

    @cached_property
    def creases(self) -> Flags:
        """The edges that are not seams."""
        return self.labels[2 * self.segments] != FLAT

    @cached_property
    def kinks(self) -> Floats:
        """At each corner of two creases, about the angle by which they were drawn out of line; elsewhere infinite."""
        ways = np.exp(1j * self.arrangement.headings) * (self.labels != FLAT)
        pulls = np.hypot(np.bincount(self.sectors, ways.real), np.bincount(self.sectors, ways.imag))[self.corners]
        return np.where(np.bincount(self.edges[self.creases].ravel(), minlength=len(pulls)) == 2, pulls, np.inf)

    @cached_property
    def face_of(self) -> Ints:
        """For each region, and lastly the outside: the least of the regions that seams join it to, or -1 for one that
        owns no line, and so shows no face."""
        sides, count = self.arrangement.sides, len(self.arrangement.regions)
        joined = UnionFind(range(count))
        for left, right in sides[(self.labels[::2] == FLAT) & (sides != OUTSIDE).all(axis=1)].tolist():
            joined.union(left, right)
        face_of, owners = np.full(count + 1, -1), set(sides.ravel()[self.labels != RIGHT].tolist())
        for group in map(sorted, joined.to_sets()):
            face_of[group] = group[0] if group[0] in owners else -1
        return face_of

    @cached_property
    def faces(self) -> dict[int, Face]:
        """The faces, keyed by their least region. A loop passes over whatever its region does not own."""
        index = {name: k for k, name in enumerate(self.corners.tolist())}
        sectors, labels, faces = self.sectors.tolist(), self.labels.tolist(), defaultdict(list)
        for face, cycles in zip(self.face_of.tolist(), self.arrangement.regions, strict=False):
            for cycle in cycles:
                owned = [end for dart in cycle if labels[dart] != RIGHT for end in (dart, dart ^ 1)]
                loop = [index[sectors[dart]] for dart in owned if sectors[dart] in index]
                # A line that runs on straight past the region has no corner on it, but lies in its plane all the same.
                loop = [corner for k, corner in enumerate(loop) if corner != loop[k - 1]]
                if len(loop) > 1:
                    faces[face].append(loop)
        return dict(faces)

    @cached_property
    def broad(self) -> list[int]:
        """The faces whose corners are enough to fix a plane."""
        page = self.arrangement.page[self.junctions] @ [1, 1j]
        spreads = {face: page[np.concatenate(loops)] - page[loops[0][0]] for face, loops in self.faces.items()}
        return [
            face
            for face, own in spreads.items()
            if np.abs((own * own[np.abs(own).argmax()].conj()).imag).max() > 1e-3 * np.abs(own).max()
        ]

    @cached_property
    def body(self) -> Body:
        return Body([self.faces[face] for face in self.broad], self.edges, closed=False)


def _sectors(arrangement: Arrangement, labels: list[int]) -> list[int]:
    sectors = [0] * len(labels)
    for darts in arrangement.around:
        contours = [k for k, dart in enumerate(darts) if labels[dart] in (LEFT, RIGHT)] or [0]
        name = 0
        for dart in darts[contours[0] :] + darts[: contours[0]]:
            if labels[dart] == RIGHT:
                sectors[dart] = name
            if labels[dart] in (LEFT, RIGHT) or dart == darts[contours[0]]:
                name = dart
            if labels[dart] != RIGHT:
                sectors[dart] = name
        if darts and labels[darts[contours[0]]] == RIGHT:
            sectors[darts[contours[0]]] = name
    return sectors


def _runs_on(arrangement: Arrangement, labels: Ints, axes: Ints, darts: list[int]) -> bool:
    """Whether the darts from one corner are two parts of one edge."""
    if len(darts) != 2:
        return False
    first, second = darts[0] // 2, darts[1] // 2
    heading, other = arrangement.headings[darts[0]], arrangement.headings[darts[1]]
    if cos(heading - other) > 0:
        return False
    if arrangement.lines[first].tolist() == arrangement.lines[second].tolist():
        return True
    split = labels[darts[0]] == labels[darts[1]] or len(arrangement.around[arrangement.ends.flat[darts[0]]]) > 2
    return bool(
        abs(remainder(heading - other, pi))
        < STRAIGHT * (2 if axes[first] == axes[second] != ASLANT else 1 if split else 0.05)
    )
