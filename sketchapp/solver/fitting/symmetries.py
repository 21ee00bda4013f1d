"""Mirror and rotational symmetries that line up with the solid's axes, which makes them linear conditions."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.spatial import KDTree

from sketchapp.constraints.conditions import Conditions, linear
from sketchapp.faces.noise import line_vectors
from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.solver.model.body import Body

NEARLY = 0.3  # of a piece's radius: how far its image may be from it, for a symmetry to be worth weighing
_NORMALS = np.vstack([np.eye(3), np.array([[1, 1, 0], [1, -1, 0]]) / np.sqrt(2)])
MIRRORS = np.eye(3) - 2 * _NORMALS[:, :, None] * _NORMALS[:, None]


@dataclass(frozen=True)
class Symmetry:
    kind: Kind
    matrix: Floats  # (3, 3)
    vertices: Ints
    images: Ints

    @property
    def fact(self) -> Fact:
        pairs = zip(self.vertices.tolist(), self.images.tolist(), strict=True)
        return Fact(self.kind, tuple((a, b) for a, b in pairs if self.kind == Kind.ROTATION or a <= b))

    @cached_property
    def is_a_boxs(self) -> bool:
        """Whether every box along the axes has it."""
        return bool(abs(self.matrix.diagonal().prod()) > 1 - 1e-9)

    @cached_property
    def is_round(self) -> bool:
        """Whether it is a turn of under 40°."""
        return bool(self.matrix.trace() > 1 + 2 * np.cos(np.radians(40)))

    def gap(self, corners: Floats) -> float:
        """How far the furthest corner is from obeying."""
        shifts = corners[self.images] - corners[self.vertices] @ self.matrix.T
        return float(np.abs(shifts - shifts[0]).max())

    def holds(self, corners: Floats) -> bool:
        return self.gap(corners) < 1e-7

    @cached_property
    def conditions(self) -> Conditions:
        """Image − the first one's image = matrix @ (vertex − the first one)."""
        needed = self.vertices <= self.images if self.kind == Kind.MIRROR else np.ones(len(self.images), bool)
        needed[0], needed[self.vertices == self.images[0]] = False, True
        corners = np.empty((needed.sum(), 4), np.int64)
        corners[:, 0], corners[:, 1], corners[:, 2:] = (
            self.images[needed],
            self.vertices[needed],
            (self.images[0], self.vertices[0]),
        )
        factors = np.array([np.eye(3), -self.matrix, -np.eye(3), self.matrix]).swapaxes(0, 1)
        return linear(corners.repeat(3, axis=0), factors[np.arange(3 * len(corners)) % 3])


def likely_symmetries(body: Body, corners: Floats) -> list[Symmetry]:
    """The symmetries that the corners nearly have: the whole body's, then each piece's."""
    whole = _mirrors_by_position(body, corners) if len(body.pieces) > 1 else []
    # What symmetry would say of a part that is a box, its edges say already.
    pieces = [piece for piece in body.closed_pieces if len(body.pieces) < 2 or not _is_box(piece, corners)]
    return whole + [symmetry for piece in pieces for symmetry in _of_piece(piece, corners)]


def symmetries_within(slack: float, body: Body, corners: Floats) -> Conditions | None:
    """Conditions for all the symmetries that no corner is further than `slack` from obeying, if there are any."""
    held = [each.conditions for each in likely_symmetries(body, corners) if each.gap(corners) < slack]
    return Conditions.joined(held) if held else None


def _is_box(piece: Body, corners: Floats) -> bool:
    return len(piece.edges) == 12 and np.abs(unit(line_vectors(corners, piece.edges))).max(axis=1).min() > 0.99


def _of_piece(piece: Body, corners: Floats) -> list[Symmetry]:
    maps, vertices = piece.automorphisms, piece.vertices
    if not len(maps.orders):
        return []
    points = corners[vertices]
    points -= points.sum(axis=0) / len(points)
    overlap = points.take(maps.images, axis=0).transpose(0, 2, 1) @ points / np.vdot(points, points)
    gaps = 2 - 2 * np.vecdot(_matrices(piece).reshape(len(overlap), -1, 9), overlap.reshape(-1, 1, 9))
    best: dict[tuple[int, int], int] = {}
    near = (gaps < NEARLY**2).nonzero()
    for _, which, slot in sorted(zip(gaps[near].tolist(), *(index.tolist() for index in near), strict=True)):
        best.setdefault((-int(maps.orders[which]), slot), which)
    # A half turn adds nothing to two mirrors, so it goes last.
    ranked = sorted(best.items(), key=lambda item: (item[0][0], item[0][1] < 3))
    return [_symmetry(piece, which, slot) for (_, slot), which in ranked]


@lru_cache(maxsize=64)
def _symmetry(piece: Body, which: int, slot: int) -> Symmetry:
    kind, images = Kind.ROTATION if slot < 3 else Kind.MIRROR, piece.vertices[piece.automorphisms.images[which]]
    return Symmetry(kind, _matrices(piece)[which, slot], piece.vertices, images)


@lru_cache(maxsize=16)
def _matrices(piece: Body) -> Floats:
    """(a, slots, 3, 3): each automorphism as a turn about each axis, and as each mirror. Zero where it cannot be."""
    maps = piece.automorphisms
    cosines, sines = np.cos(2 * np.pi / maps.orders), np.sin(2 * np.pi / maps.orders)
    matrices = np.zeros((len(maps.orders), 3 + len(MIRRORS), 3, 3))
    for axis in range(3):
        i, j, turn = axis - 2, axis - 1, matrices[:, axis]
        turn[:, axis, axis] = 1
        turn[:, i, i], turn[:, j, j], turn[:, j, i], turn[:, i, j] = cosines, cosines, sines, -sines
    matrices[maps.reflects, :3] = 0
    matrices[maps.reflects & (maps.orders == 2), 3:] = MIRRORS
    return matrices


def _mirrors_by_position(body: Body, corners: Floats) -> list[Symmetry]:
    vertices = body.vertices
    points = corners[vertices] - corners[vertices].mean(axis=0)
    edges, radix = vertices.searchsorted(body.edges), np.array([len(points), 1])
    keys, images = np.sort(edges @ radix), KDTree(points).query(points @ MIRRORS)[1]
    mutual = (np.take_along_axis(images, images, axis=1) == np.arange(len(points))).all(axis=1)
    return [
        Symmetry(Kind.MIRROR, mirror, vertices, vertices[own])
        for mirror, own in zip(MIRRORS[mutual], images[mutual], strict=True)
        if (np.sort(np.sort(own[edges], axis=1) @ radix) == keys).all()
    ]
