"""How a drawing's lines and faces meet. It is the same from every side, so views of one solid can share it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from sketchapp.geometry.arrays import Face, Floats, Ints, sides
from sketchapp.geometry.triangulate import triangulate


@dataclass(frozen=True, eq=False)
class Topology:
    edges: Ints  # (m, 2), none repeated
    faces: list[Face]
    vertices: Floats  # (n, 3), in any pose in which no face is squashed: only for cutting faces into triangles

    @cached_property
    def neighbours(self) -> list[list[int]]:
        neighbours: list[list[int]] = [[] for _ in self.vertices]
        for a, b in self.edges.tolist():
            neighbours[a].append(b)
            neighbours[b].append(a)
        return neighbours

    @cached_property
    def angles(self) -> Ints:
        """(k, 3): a junction and the far ends of two of its lines, for every such pair of lines."""
        pairs = [(junction, *ends) for junction, far in enumerate(self.neighbours) for ends in combinations(far, 2)]
        return _rows(pairs, 3)

    @cached_property
    def corners(self) -> Ints:
        """(k, 4): each junction of exactly three lines, and their far ends."""
        return _rows([(junction, *far) for junction, far in enumerate(self.neighbours) if len(far) == 3], 4)

    @cached_property
    def line_pairs(self) -> Ints:
        """(k, 2): every two lines."""
        return np.transpose(np.triu_indices(len(self.edges), 1))

    @cached_property
    def sides(self) -> Ints:
        """(k, 3): a face, and the start and end of one of its sides. In order of face."""
        return _rows([(k, *side) for k, face in enumerate(self.faces) for loop in face for side in sides(loop)], 3)

    @cached_property
    def loops(self) -> list[Ints]:
        """The outlines and holes of faces, as one (count, size) array for each size."""
        loops = [loop for face in self.faces for loop in face]
        return [_rows([loop for loop in loops if len(loop) == size], size) for size in sorted(set(map(len, loops)))]

    @cached_property
    def adjacent_faces(self) -> Ints:
        """(k, 2): every two faces that share a line."""
        along: dict[frozenset[int], list[int]] = {}
        for face, start, end in self.sides.tolist():
            along.setdefault(frozenset((start, end)), []).append(face)
        return _rows(sorted({(a, b) for faces in along.values() for a, b in combinations(faces, 2) if a != b}), 2)

    @cached_property
    def triangles(self) -> tuple[Ints, Ints]:
        """(t, 3) vertices, and the (t,) face of each triangle."""
        return triangulate(self.vertices, self.faces)


def _rows(rows: list, width: int) -> Ints:
    return np.array(rows, np.int64).reshape(-1, width)
