"""The connectivity of a solid, or of some of its pieces, in the arrays that the solver needs."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from networkx.utils import UnionFind

from sketchapp.geometry.arrays import Face, Floats, Ints, Loop, sides
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.solver.model.automorphisms import Automorphisms, find_automorphisms

MOST_MIRRORS = 32


@dataclass(frozen=True, eq=False)
class Body:
    faces: list[Face]
    edges: Ints  # (m, 2), the lower vertex first; in an unfinished drawing, some bound no face
    pieces: tuple[Body, ...] = ()  # that it was made from; none if it is a piece itself
    closed: bool = True

    @staticmethod
    def of(loops: list[Loop]) -> Body:
        """One closed piece."""
        edges = sorted((a, b) for loop in loops for a, b in sides(loop) if a < b)
        return Body([[loop] for loop in loops], np.array(edges))

    @cached_property
    def vertices(self) -> Ints:
        return np.unique(self.edges)

    @cached_property
    def loops(self) -> list[Loop]:
        return [loop for face in self.faces for loop in face]

    @cached_property
    def sides(self) -> Ints:
        """(s, 2), loop by loop."""
        return np.array([side for loop in self.loops for side in sides(loop)], np.int64).reshape(-1, 2)

    @cached_property
    def origins(self) -> Ints:
        """The first vertex of each side."""
        return self.sides[:, 0].copy()

    @cached_property
    def starts(self) -> Ints:
        """Where each face's sides begin."""
        return np.cumsum([0, *(sum(map(len, face)) for face in self.faces)])

    @cached_property
    def following(self) -> Ints:
        """The next side around each side's loop."""
        sizes = np.array([len(loop) for loop in self.loops], np.int64)
        following = np.arange(1, len(self.sides) + 1)
        following[np.cumsum(sizes) - 1] -= sizes
        return following

    @cached_property
    def twins(self) -> Ints:
        """In a closed body, the side that runs each side's line the other way."""
        base = self.sides.max() + 1
        keys = self.sides @ [base, 1]
        order = np.argsort(keys)
        return order[np.searchsorted(keys, self.sides @ [1, base], sorter=order)]

    @cached_property
    def leaving(self) -> Ints:
        """(s, 2): in a closed body, the line that leaves each side's face at the side's first vertex."""
        return self.sides[self.following[self.twins]]

    @cached_property
    def corners(self) -> Ints:
        """(s, 4): each side of a face, and the next."""
        return np.hstack([self.sides, self.sides[self.following]])

    @cached_property
    def automorphisms(self) -> Automorphisms:
        """The ways in which one closed piece maps onto itself."""
        return find_automorphisms(np.searchsorted(self.vertices, self.origins), self.following, self.twins)

    @cached_property
    def mirrors(self) -> Ints:
        """(k, n): the first few automorphisms that could be reflections."""
        if not self.closed:
            return np.empty((0, len(self.vertices)), np.int64)
        maps = self.automorphisms
        return maps.images[maps.reflects & (maps.orders == 2)][:MOST_MIRRORS]

    @cached_property
    def inside_out(self) -> Body:
        faces = [[loop[::-1] for loop in face] for face in self.faces]
        return Body(faces, self.edges, self.closed_pieces, self.closed)

    @cached_property
    def solids(self) -> list[Ints]:
        """The vertices of each group of pieces that are joined together, largest first."""
        if len(self.pieces) < 2:
            return [self.vertices]
        groups = UnionFind(range(len(self.pieces)))
        piece_of = {vertex: k for k, piece in enumerate(self.pieces) for vertex in piece.vertices.tolist()}
        for outline, *holes in self.faces:
            for hole in holes:
                groups.union(piece_of[outline[0]], piece_of[hole[0]])
        solids = [np.concatenate([self.pieces[k].vertices for k in sorted(group)]) for group in groups.to_sets()]
        return sorted(solids, key=len, reverse=True)

    @cached_property
    def shells(self) -> list[Body]:
        """A body for each of its solids."""
        if len(self.solids) < 2:
            return [self]
        return [
            Body([face for face in self.faces if face[0][0] in own], self.edges[np.isin(self.edges[:, 0], list(own))])
            for own in (set(solid.tolist()) for solid in self.solids)
        ]

    @property
    def closed_pieces(self) -> tuple[Body, ...]:
        return self.pieces or ((self,) if self.closed else ())

    def facets(self, points: Floats) -> PackedFaces:
        return PackedFaces.packed(points, self.sides, self.starts)
