"""A cloud's roof planes, by region growing. Each is the coefficients of its height over the plan."""

from __future__ import annotations

import heapq
from dataclasses import dataclass

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.kernels import kernel
from sketchapp.roofs.predictors.scan.surface import LocalSurface, spacing_of

_STEEPEST = np.cos(np.radians(75))  # anything steeper is a wall
_SAG = 0.08  # metres: how far one face of a real roof may lie from its plane, on average
_LEAFY = 0.18  # roughness, as a share of a neighbourhood's reach
_RELIEF = 0.1  # metres: tiles, seams and gravel, which even a perfect scan would show
_ALIGNED, _SAME_PITCH = np.cos(np.radians(20)), np.cos(np.radians(6))
_FEWEST_POINTS, _LEAST_AREA, _LEAST_WIDTH = 10, 1.5, 0.5  # of a face; square metres, and metres


@dataclass(frozen=True, eq=False)
class Patches:
    points: Floats  # (n, 3)
    owners: Ints  # (n,) the plane of each, or -1
    planes: Floats  # (p, 3)
    tolerance: float  # how far a point may lie from its plane

    def __getitem__(self, which: Ints) -> Patches:
        """Only these points, and their planes."""
        used, owners = np.unique(np.append(self.owners[which], -1), return_inverse=True)
        return Patches(self.points[which], owners[:-1] - 1, self.planes[used[1:]], self.tolerance)


def fit_plane(points: Floats) -> Floats:
    """By vertical least squares, which suits anything less steep than a wall."""
    centre = points.mean(axis=0)
    moments = (points - centre).T @ (points - centre)
    slopes = np.linalg.solve(moments[:2, :2] + 1e-9 * np.eye(2), moments[:2, 2])
    return np.append(slopes, centre[2] - slopes @ centre[:2])


def distances(planes: Floats, points: Floats) -> Floats:
    """Of (..., 3) points from their (..., 3) planes."""
    rise = planes[..., 0] * points[..., 0] + planes[..., 1] * points[..., 1] + planes[..., 2] - points[..., 2]
    return np.abs(rise) / np.sqrt(1 + planes[..., 0] ** 2 + planes[..., 1] ** 2)


def patches_in(surface: LocalSurface) -> Patches:
    """Patches grow from the flattest points. Those that explain too little are then merged or dropped."""
    points, near = surface.points, surface.near
    facing_up = surface.normals[:, 2] > _STEEPEST
    spacing = spacing_of(
        (points[facing_up] if facing_up.sum() > _FEWEST_POINTS else points)[:, :2]
    )  # walls are dense in plan
    tolerance = max(3 * surface.noise, _RELIEF)
    fewest = max(_FEWEST_POINTS, int(_LEAST_AREA / spacing**2))
    flat = surface.roughness < tolerance / 2
    seeds = np.argsort(surface.roughness)[: np.count_nonzero(flat)]
    owners = _grow(points, near, surface.normals, flat & surface.has_normal, seeds, tolerance, fewest)
    for _ in range(2):
        owners = _renumbered(points, _merged(points, near, _renumbered(points, owners, fewest)), fewest)
        owners = _renumbered(points, _without_needless(points, near, owners, tolerance, fewest), fewest)
        owners = _reassigned(points, near, owners, 1.5 * tolerance)
    owners = _renumbered(points, _without_foliage(owners, surface), fewest)
    return Patches(points, owners, _planes_of(points, owners), tolerance)


@kernel
def _grow(points: Floats, near: Ints, normals: Floats, flat: Flags, seeds: Ints, tolerance: float, fewest: int) -> Ints:
    """Each seed takes the free points that it can reach within its plane, which is fitted again as it grows."""
    owners, tried, members = np.full(len(points), -1), np.zeros(len(points), np.bool_), np.empty(len(points), np.int64)
    count = 0
    for seed in seeds:
        if owners[seed] >= 0 or tried[seed]:
            continue
        centre, normal = points[seed].copy(), normals[seed].copy()
        members[0], owners[seed], size, done, refit = seed, count, 1, 0, near.shape[1]
        while done < size:
            for other in near[members[done]]:
                gap = facing = 0.0
                for axis in range(3):
                    gap += (points[other, axis] - centre[axis]) * normal[axis]
                    facing += normals[other, axis] * normal[axis]
                if owners[other] < 0 and abs(gap) < tolerance and (abs(facing) > _ALIGNED or not flat[other]):
                    members[size], owners[other] = other, count
                    size += 1
            done += 1
            if size >= refit:
                own = points[members[:size]]
                centre, refit = own.sum(axis=0) / size, size + size // 2
                normal = np.linalg.eigh((own - centre).T @ (own - centre))[1][:, 0].copy()
        if size >= fewest:
            count += 1
        else:
            for member in members[:size]:
                owners[member], tried[member] = -1, True
    return owners


def _without_foliage(owners: Ints, surface: LocalSurface) -> Ints:
    """A slice through a tree's crown fits a plane too, but it is rough in most places.

    In a sparse cloud so is a small face, whose neighbourhoods take in other faces. A slice's take in loose points.
    """
    has_loose = (owners[surface.near] < 0).any(axis=1)
    rough = surface.roughness > np.clip(_LEAFY * surface.reach, _RELIEF, np.where(has_loose, 1.5 * _RELIEF, np.inf))
    leafy = np.bincount(owners + 1, rough) > 0.6 * np.bincount(owners + 1)
    return np.where(leafy[owners + 1], -1, owners)


def _moments(points: Floats, owners: Ints) -> Floats:
    """(p, 4, 4) sums of the products of x, y, z and 1."""
    rows, own = np.column_stack([points, np.ones(len(points))])[owners >= 0], owners[owners >= 0]
    return np.stack([np.bincount(own, a * b) for a in rows.T for b in rows.T], axis=1).reshape(-1, 4, 4).astype(float)


def _fitted(moments: Floats) -> tuple[Floats, Floats]:
    """The (..., 4) planes of least squares, with upward unit normals, and the (..., 3) variances along their axes."""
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
    """Without patches that are too small or too narrow to fix a plane, or that are walls."""
    owners = np.unique(np.append(owners, -1), return_inverse=True)[1][:-1] - 1
    planes, variances = _fitted(moments := _moments(points, owners))
    kept = (
        (moments[:, 3, 3] >= fewest)
        & (planes[:, 2] > _STEEPEST)
        & (variances[:, 1] > np.maximum(9 * variances[:, 0], _LEAST_WIDTH**2 / 12))
    )
    return np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)[owners]


def _touching(near: Ints, owners: Ints) -> Ints:
    """(k, 2) the pairs of patches with points that are neighbours, lower first."""
    rows, columns = np.nonzero((owners[near] != owners[:, None]) & (owners[near] >= 0) & (owners[:, None] >= 0))
    a, b = owners[rows], owners[near[rows, columns]]
    return np.column_stack(np.divmod(np.unique(np.minimum(a, b) * len(owners) + np.maximum(a, b)), len(owners)))


def _merged(points: Floats, near: Ints, owners: Ints) -> Ints:
    """Neighbours become one face, the most alike first, if they differ by no more than a sag or a fall to a drain."""
    moments = _moments(points, owners)
    roots = np.arange(len(moments))

    def misfit(a: int, b: int) -> float:
        parts = moments[[a, b]]
        planes, variances = _fitted(np.stack([*parts, parts.sum(axis=0)]))
        moved = float(np.sqrt(np.abs(planes[2] @ parts @ planes[2] / parts[:, 3, 3] - variances[:2, 0]).max()))
        return moved if planes[0, :3] @ planes[1, :3] > _SAME_PITCH else 4 * moved

    waiting = sorted((misfit(a, b), a, b) for a, b in _touching(near, owners).tolist())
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
    """A patch must explain points that its neighbours do not. A strip along a rounded ridge explains none."""
    planes, pairs, sizes = _planes_of(points, owners), _touching(near, owners), np.bincount(owners + 1)
    members, kept = np.split(np.argsort(owners), np.cumsum(sizes))[1:], np.ones(len(planes), bool)
    for patch in np.argsort(sizes[1:]).tolist():
        others = pairs[:, ::-1][pairs == patch]
        gaps = distances(planes[others[kept[others]]], points[members[patch], None]).min(axis=1, initial=np.inf)
        kept[patch] = np.count_nonzero(gaps > 1.5 * tolerance) >= max(0.6 * fewest, 0.2 * len(gaps))
    return np.where(np.append(kept, False)[owners], owners, -1)


def _reassigned(points: Floats, near: Ints, owners: Ints, tolerance: float) -> Ints:
    """Each point on a border joins the best fitting of its neighbours' planes."""
    planes, owners = np.vstack([_planes_of(points, owners), (0, 0, np.inf)]), owners.copy()
    for _ in range(2):
        border = np.flatnonzero((owners[near] != owners[:, None]).any(axis=1))
        options = owners[near[border]]
        gaps = distances(planes[options], points[border, None])
        best = options[np.arange(len(border)), gaps.argmin(axis=1)]
        owners[border] = np.where(gaps.min(axis=1) < tolerance, best, owners[border])
    return owners
