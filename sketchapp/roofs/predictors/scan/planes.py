"""A cloud's roof planes, by region growing. Each is the coefficients of its height over the plan."""

from __future__ import annotations

import heapq
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Floats, Ints, norms
from sketchapp.roofs.facets import heights
from sketchapp.roofs.predictors.scan.growth import grown, with_leftovers
from sketchapp.roofs.predictors.scan.surface import RELIEF, LocalSurface, spacing_of, width_of

_STEEPEST = np.cos(np.radians(75))  # anything steeper is a wall
_SAG = 0.08  # metres: how far one face of a real roof may lie from its plane, on average
LEAST_STEP = 0.2  # metres
_CHIMNEY = 3.0  # square metres: the largest top that is no roof
_PANEL, _PARALLEL = 0.3, 0.15  # how far a solar panel stands off a roof, and how its slope may differ
_LEAFY = 0.18  # roughness, as a share of a neighbourhood's reach
_LARGEST_PANEL = 0.3  # as a share of its roof
_LEDGE, _PARAPET = 0.8, 1.0  # metres: the widest ledge, and the highest that one stands on a roof
_SAME_PITCH = np.cos(np.radians(6))
_FEWEST_POINTS, _LEAST_AREA, _LEAST_WIDTH = 10, 1.5, 0.5  # of a face; square metres, and metres


@dataclass(frozen=True, eq=False)
class Patches:
    points: Floats  # (n, 3)
    owners: Ints  # (n,) the plane of each, or -1
    planes: Floats  # (p, 3)
    tolerance: float  # how far a point may lie from its plane
    noise: float  # the standard deviation of that

    def __getitem__(self, which: Ints) -> Patches:
        """Returns only these points, and their planes."""
        used, owners = np.unique(np.append(self.owners[which], -1), return_inverse=True)
        return Patches(self.points[which], owners[:-1] - 1, self.planes[used[1:]], self.tolerance, self.noise)


def fit_plane(points: Floats) -> Floats:
    """Returns the plane of vertical least squares, which suits anything less steep than a wall."""
    centre = points.mean(axis=0)
    moments = (points - centre).T @ (points - centre)
    slopes = np.linalg.solve(moments[:2, :2] + 1e-9 * np.eye(2), moments[:2, 2])
    return np.append(slopes, centre[2] - slopes @ centre[:2])


def distances(planes: Floats, points: Floats) -> Floats:
    """Returns the distances of (..., 3) points from their (..., 3) planes."""
    rise = planes[..., 0] * points[..., 0] + planes[..., 1] * points[..., 1] + planes[..., 2] - points[..., 2]
    return np.abs(rise) / np.sqrt(1 + planes[..., 0] ** 2 + planes[..., 1] ** 2)


def patches_in(surface: LocalSurface) -> Patches:
    """Returns patches grown from the flattest points, after those that explain too little are merged or dropped."""
    points, near = surface.points, surface.near
    facing_up = surface.normals[:, 2] > _STEEPEST
    # Walls are dense in plan.
    spacing = spacing_of((points[facing_up] if facing_up.sum() > _FEWEST_POINTS else points)[:, :2])
    tolerance = max(3 * surface.noise, RELIEF)
    fewest = max(_FEWEST_POINTS, int(_LEAST_AREA / spacing**2))

    def settled(owners: Ints) -> Ints:
        owners = _renumbered(points, _merged(points, near, _renumbered(points, owners, fewest)), fewest)
        owners = _renumbered(points, _without_needless(points, near, owners, tolerance, fewest), fewest)
        return _reassigned(points, near, owners, 1.5 * tolerance)

    owners = settled(grown(surface, tolerance, fewest))
    owners = settled(with_leftovers(surface, owners, tolerance, fewest))
    owners = _renumbered(points, _without_foliage(owners, surface), fewest)
    owners = _renumbered(points, _without_chimneys(points, owners, spacing), fewest)
    return Patches(points, owners, _planes_of(points, owners), tolerance, surface.noise)


def _without_chimneys(points: Floats, owners: Ints, spacing: float) -> Ints:
    """Drops small faces that nowhere come down to the roof beside them: the tops of chimneys, tanks and vents."""
    sizes, planes = np.bincount(owners + 1), _planes_of(points, owners)
    is_small = (sizes * spacing**2 < _CHIMNEY)[owners + 1]
    small, large = np.flatnonzero(is_small & (owners >= 0)), np.flatnonzero(~is_small & (owners >= 0))
    if not len(large):
        return owners
    hosts = planes[owners[large[KDTree(points[large, :2]).query(points[small, :2])[1]]]]
    rises = points[small, 2] - np.vecdot(hosts[:, :2], points[small, :2]) - hosts[:, 2]
    meets = np.bincount(owners[small] + 1, rises < _PANEL, len(sizes)) > 0
    return np.where(is_small & ~meets[owners + 1], -1, owners)


def _without_foliage(owners: Ints, surface: LocalSurface) -> Ints:
    """Drops slices through trees' crowns, which fit planes too but are rough in most places.

    In a sparse cloud so is a small face, whose neighbourhoods take in other faces. A slice's take in loose points.
    """
    has_loose = (owners[surface.near] < 0).any(axis=1)
    rough = surface.roughness > np.clip(_LEAFY * surface.reach, RELIEF, np.where(has_loose, 1.5 * RELIEF, np.inf))
    leafy = np.bincount(owners + 1, rough) > 0.6 * np.bincount(owners + 1)
    return np.where(leafy[owners + 1], -1, owners)


def _moments(points: Floats, owners: Ints) -> Floats:
    """Returns each patch's (4, 4) sums of the products of x, y, z and 1."""
    rows, own = np.column_stack([points, np.ones(len(points))])[owners >= 0], owners[owners >= 0]
    return np.stack([np.bincount(own, a * b) for a in rows.T for b in rows.T], axis=1).reshape(-1, 4, 4).astype(float)


def _fitted(moments: Floats) -> tuple[Floats, Floats]:
    """Returns (..., 4) planes with upward unit normals, by principal components, and their (..., 3) variances."""
    centres = moments[..., 3, :3] / moments[..., 3, 3:]
    variances, axes = np.linalg.eigh(
        moments[..., :3, :3] / moments[..., 3:, 3:] - centres[..., None] * centres[..., None, :]
    )
    normals = axes[..., 0] * np.where(axes[..., 2:, 0] < 0, -1, 1)
    return np.concatenate([normals, -(normals * centres).sum(axis=-1, keepdims=True)], axis=-1), variances


def _planes_of(points: Floats, owners: Ints) -> Floats:
    planes = _fitted(_moments(points, owners))[0]
    return -planes[:, [0, 1, 3]] / np.maximum(planes[:, 2:3], 1e-6)


def _renumbered(points: Floats, owners: Ints, fewest: int) -> Ints:
    """Renumbers the patches, without those that are too small or too narrow to fix a plane, or are walls."""
    owners = np.unique(np.append(owners, -1), return_inverse=True)[1][:-1] - 1
    planes, variances = _fitted(moments := _moments(points, owners))
    kept = (
        (moments[:, 3, 3] >= fewest)
        & (planes[:, 2] > _STEEPEST)
        & (variances[:, 1] > np.maximum(9 * variances[:, 0], _LEAST_WIDTH**2 / 12))
    )
    return np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)[owners]


def _touching(points: Floats, near: Ints, owners: Ints) -> tuple[Ints, Floats]:
    """Returns the (k, 2) pairs of patches with points that are neighbours, lower first, and the middle of those."""
    rows, columns = np.nonzero((owners[near] != owners[:, None]) & (owners[near] >= 0) & (owners[:, None] >= 0))
    a, b = owners[rows], owners[near[rows, columns]]
    keys, pair = np.unique(np.minimum(a, b) * len(owners) + np.maximum(a, b), return_inverse=True)
    middles = np.column_stack([np.bincount(pair, axis) for axis in points[rows].T]) / np.bincount(pair)[:, None]
    return np.column_stack(np.divmod(keys, len(owners))), middles


def _merged(points: Floats, near: Ints, owners: Ints) -> Ints:
    """Merges neighbours, the most alike first, if they differ by no more than a sag or a fall to a drain."""
    moments = _moments(points, owners)
    roots, (pairs, middles) = np.arange(len(moments)), _touching(points, near, owners)
    # One tilted plane may fit two levels, so a step between them must be measured where they touch.
    folds = np.diff(_planes_of(points, owners)[pairs], axis=1)[:, 0]
    pairs = pairs[np.abs(np.vecdot(folds[:, :2], middles[:, :2]) + folds[:, 2]) < LEAST_STEP]

    def misfit(a: int, b: int) -> float:
        parts = moments[[a, b]]
        planes, variances = _fitted(np.stack([*parts, parts.sum(axis=0)]))
        moved = float(np.sqrt(np.abs(planes[2] @ parts @ planes[2] / parts[:, 3, 3] - variances[:2, 0]).max()))
        return moved if planes[0, :3] @ planes[1, :3] > _SAME_PITCH else 4 * moved

    waiting = sorted((misfit(a, b), a, b) for a, b in pairs.tolist())
    while waiting and waiting[0][0] < _SAG:
        known, a, b = heapq.heappop(waiting)
        if (a := roots[a]) != (b := roots[b]):
            if (now := misfit(a, b)) > known + 1e-9:
                heapq.heappush(waiting, (now, a, b))
            else:
                moments[a] += moments[b]
                roots[roots == b] = a
    return np.append(roots, -1)[owners]


def _without_needless(points: Floats, near: Ints, owners: Ints, tolerance: float, fewest: int) -> Ints:
    """Drops patches that neighbours explain, such as a strip along a rounded ridge, a panel or a parapet."""
    planes, pairs, sizes = _planes_of(points, owners), _touching(points, near, owners)[0], np.bincount(owners + 1)
    members, kept = np.split(np.argsort(owners), np.cumsum(sizes))[1:], np.ones(len(planes), bool)
    for patch in np.argsort(sizes[1:]).tolist():
        others = pairs[:, ::-1][pairs == patch]
        others, own = others[kept[others]], points[members[patch]]
        is_parallel = norms(planes[others, :2] - planes[patch, :2]) < _PARALLEL
        is_small = sizes[1 + patch] < _LARGEST_PANEL * sizes[1 + others]
        slack = np.maximum(1.5 * tolerance, _PANEL * (is_parallel & is_small)) * (sizes[1 + others] >= len(own))
        if is_parallel.any() and width_of(own, fewest) < _LEDGE:
            is_lower = heights(planes[others].T, own.mean(axis=0)) < own[:, 2].mean()
            slack[is_parallel] = np.where(is_lower, _PARAPET, _PANEL * (slack > 0))[is_parallel]
        kept[patch] = (distances(planes[others], own[:, None]) > slack).all(axis=1).sum() >= max(
            0.6 * fewest, 0.2 * len(own)
        )
    return np.where(np.append(kept, False)[owners], owners, -1)


def _reassigned(points: Floats, near: Ints, owners: Ints, tolerance: float) -> Ints:
    """Gives each point on a border to the best fitting of its neighbours' planes."""
    planes, owners = np.vstack([_planes_of(points, owners), (0, 0, np.inf)]), owners.copy()
    for _ in range(2):
        border = np.flatnonzero((owners[near] != owners[:, None]).any(axis=1))
        options = owners[near[border]]
        gaps = distances(planes[options], points[border, None])
        best = options[np.arange(len(border)), gaps.argmin(axis=1)]
        owners[border] = np.where(gaps.min(axis=1) < tolerance, best, owners[border])
    return owners
