"""A surface as triangles: a finished part, or the house of a roof scene."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints, enclosed_volume, unit
from sketchapp.geometry.solid import Solid
from sketchapp.geometry.triangulate import triangulate

SMOOTH = np.cos(np.radians(25))  # a corner that turns further from its triangle is a tip, such as a cone's


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Floats  # (n, 3)
    triangles: Ints  # (t, 3), anticlockwise from outside
    patches: Ints  # (t,) the face, flat or round, that each belongs to

    @classmethod
    def of(cls, solid: Solid) -> Mesh:
        triangles, owners = triangulate(solid.vertices, solid.faces)
        used, renumbered = np.unique(triangles, return_inverse=True)
        return cls(solid.vertices[used], renumbered.reshape(-1, 3), solid.patches[owners])

    @classmethod
    def of_triangles(cls, vertices: Floats, triangles: Ints) -> Mesh:
        """Each triangle is a face of its own."""
        return cls(vertices, triangles, np.arange(len(triangles)))

    @classmethod
    def joined(cls, meshes: list[Mesh]) -> Mesh:
        """Each keeps its own vertices, and its patches are numbered on from the last one's."""
        firsts = np.cumsum([(0, 0), *((len(mesh.vertices), mesh.patches.max() + 1) for mesh in meshes)], axis=0)
        return cls(
            np.vstack([mesh.vertices for mesh in meshes]),
            np.vstack([mesh.triangles + first for mesh, first in zip(meshes, firsts[:, 0], strict=False)]),
            np.hstack([mesh.patches + first for mesh, first in zip(meshes, firsts[:, 1], strict=False)]),
        )

    @cached_property
    def corners(self) -> Floats:
        """(t, 3, 3)"""
        return self.vertices[self.triangles]

    @property
    def with_y_up(self) -> Floats:
        """The vertices, turned so that y is up and the front faces +z. What began at the origin still does."""
        x, y, z = self.vertices.T
        return np.column_stack([x, z, y.max() - y]).round(9)

    @property
    def area_vectors(self) -> Floats:
        return np.cross(self.corners[:, 1] - self.corners[:, 0], self.corners[:, 2] - self.corners[:, 0]) / 2

    @cached_property
    def corner_normals(self) -> Floats:
        """The (t, 3, 3) normals that shade each face smoothly: means round each vertex, weighted by angle."""
        own, ways = unit(self.area_vectors)[:, None], unit(np.roll(self.corners, -1, axis=1) - self.corners)
        angles = np.arccos(np.clip(-np.vecdot(ways, np.roll(ways, 1, axis=1)), -1, 1))
        groups = np.unique(self.triangles + len(self.vertices) * self.patches[:, None], return_inverse=True)[1]
        sums = np.zeros((groups.size, 3))
        np.add.at(sums, groups, own * angles[..., None])
        means = unit(sums)[groups]
        return np.where(np.vecdot(means, own)[..., None] > SMOOTH, means, own)

    @property
    def area(self) -> float:
        return float(np.linalg.norm(self.area_vectors, axis=1).sum())

    @property
    def volume(self) -> float:
        return enclosed_volume(self.corners)

    @property
    def size(self) -> Floats:
        return np.ptp(self.vertices, axis=0)

    @property
    def closed(self) -> bool:
        forth, back = (np.sort(runs @ [len(self.vertices), 1]) for runs in (self._runs, self._runs[:, ::-1]))
        return np.array_equal(forth, back)

    @cached_property
    def seams(self) -> tuple[Ints, Ints]:
        """Each (s, 2) side of a closed mesh, and the (s, 2) triangles that share it."""
        pairs = np.argsort(np.sort(self._runs, axis=1) @ [len(self.vertices), 1], kind="stable").reshape(-1, 2)
        return self._runs[pairs[:, 0]], pairs // 3

    @property
    def edges(self) -> Ints:
        """(m, 2): where two of the faces meet."""
        ends, beside = self.seams
        return ends[self.patches[beside[:, 0]] != self.patches[beside[:, 1]]]

    @property
    def folds(self) -> tuple[Ints, Ints]:
        """The `seams` that lie within a curved face, along which its silhouettes run."""
        (ends, beside), normals = self.seams, unit(self.area_vectors)
        is_bent = np.vecdot(*normals[beside.T]) < 1 - 1e-9
        within = is_bent & (self.patches[beside[:, 0]] == self.patches[beside[:, 1]])
        return ends[within], beside[within]

    @property
    def _runs(self) -> Ints:
        return self.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
