"""The surface around each point of a cloud, and the cloud's own spacing and noise."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Flags, Floats, Ints

_FINEST = 0.15  # metres; closer points add time and no detail
_NOISIEST = 0.1  # metres; what is rougher is foliage
RELIEF = 0.1  # metres: tiles, seams and gravel, which even a perfect scan would show
NEIGHBOURS = 10
_CHUNK = 50_000  # points whose neighbourhoods are held at once


@dataclass(frozen=True, eq=False)
class LocalSurface:
    points: Floats  # (n, 3)
    near: Ints  # (n, k) each one's nearest points, itself first
    normals: Floats  # (n, 3) upwards
    roughness: Floats  # (n,) the standard deviation of those points from their plane
    reach: Floats  # (n,) the distance to the last of them

    @staticmethod
    def of(points: Floats) -> LocalSurface:
        """Fits each neighbourhood by principal components. There must be more points than NEIGHBOURS."""
        tree, parts = KDTree(points), []
        for start in range(0, len(points), _CHUNK):
            distances, near = tree.query(points[start : start + _CHUNK], NEIGHBOURS)
            offsets = points[near] - points[near].mean(axis=1, keepdims=True)
            spreads, axes = np.linalg.eigh(offsets.transpose(0, 2, 1) @ offsets)
            normals = axes[..., 0] * np.where(axes[:, 2:, 0] < 0, -1, 1)
            roughness = np.sqrt(np.abs(spreads[:, 0]) / (NEIGHBOURS - 3))
            parts.append((near.astype(np.int32), normals, roughness, distances[:, -1].copy()))
        return LocalSurface(points, *map(np.concatenate, zip(*parts, strict=True)))

    @property
    def noise(self) -> float:
        """Returns the standard deviation of a point from a flat surface, judged by the flatter neighbourhoods."""
        return min(float(np.quantile(self.roughness, 0.25)) / 0.78, _NOISIEST)  # 0.78 is that quantile of chi

    @property
    def has_normal(self) -> Flags:
        """Returns whether each neighbourhood is enough wider than the noise for its normal to mean something."""
        return self.reach > 8 * self.noise


def thinned(points: Floats) -> Ints:
    """Returns one point from each cell of a grid."""
    cells = ((points - points.min(axis=0)) // _FINEST).astype(np.int64)
    return np.unique(np.ravel_multi_index(cells.T, cells.max(axis=0) + 1), return_index=True)[1]


def spacing_of(plan: Floats) -> float:
    """Returns the side of the square that each of some (n, 2) points has to itself."""
    count = min(16, len(plan) - 1)
    reach = KDTree(plan).query(plan[:: 1 + len(plan) // 500], count + 1)[0][:, -1]
    return max(float(np.median(reach)) * np.sqrt(np.pi / count), _FINEST / 2)


def width_of(points: Floats, count: int) -> float:
    """Returns how wide a sheet of points is in most places, however it winds, from neighbourhoods of `count`."""
    around = points[KDTree(points).query(points[:: 1 + len(points) // 15], count)[1]]
    around -= around.mean(axis=1, keepdims=True)
    across = np.abs(np.linalg.eigvalsh(around.transpose(0, 2, 1) @ around)[:, -2])
    return float(np.sqrt(12 * np.median(across) / count))  # A strip's variance is a twelfth of its width squared.


def pieces_of(plan: Floats, gap: float) -> list[Ints]:
    """Returns the groups of (n, 2) points that gaps of about this width, or more, keep apart."""
    cells, cell = np.unique(plan // (gap / 2) @ (1, 1j), return_inverse=True)
    a, b = KDTree(np.column_stack([cells.real, cells.imag])).query_pairs(2.1, output_type="ndarray").T
    pieces = connected_components(coo_array((np.ones(len(a)), (a, b)), (len(cells),) * 2), directed=False)[1][cell]
    return np.split(np.argsort(pieces, kind="stable"), np.cumsum(np.bincount(pieces))[:-1])
