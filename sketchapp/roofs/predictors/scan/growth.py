"""Patches of points that lie in planes, by region growing."""

import numpy as np
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.kernels import kernel
from sketchapp.roofs.predictors.scan.surface import NEIGHBOURS, LocalSurface

_ALIGNED = np.cos(np.radians(20))
_REACH = 3  # of a usual neighbourhood; under a tree, a roof has fewer points
_WORST_SEED = 0.5  # its misfit


def grown(surface: LocalSurface, tolerance: float, fewest: int) -> Ints:
    """Returns each point's patch, or -1. The flattest neighbourhoods are the first seeds."""
    flat = surface.roughness < tolerance / 2
    seeds = np.argsort(surface.roughness)[: np.count_nonzero(flat)]
    return _grow(surface.points, surface.near, surface.normals, flat & surface.has_normal, seeds, tolerance, fewest)


def with_leftovers(surface: LocalSurface, owners: Ints, tolerance: float, fewest: int) -> Ints:
    """Adds patches among the loose points. A small face has no flat neighbourhood until the larger ones are gone."""
    loose, owners = np.flatnonzero(owners < 0), owners.copy()
    if len(points := surface.points[loose]) >= max(fewest, NEIGHBOURS):
        gaps, near = KDTree(points).query(points, NEIGHBOURS)
        near = np.where(gaps < _REACH * np.median(surface.reach), near, near[:, :1]).astype(np.int32)
        normals, misfits = _consensus(points, near, tolerance)
        seeds = np.argsort(misfits)[: np.count_nonzero(misfits < _WORST_SEED)]
        found = _grow(points, near, normals, np.zeros(len(loose), bool), seeds, tolerance, fewest)
        owners[loose] = np.where(found < 0, -1, found + owners.max() + 1)
    return owners


@kernel
def _consensus(points: Floats, near: Ints, tolerance: float) -> tuple[Floats, Floats]:
    """Returns the normal of the best plane through each point and two neighbours, and its MSAC misfit, up to 1."""
    normals, misfits = np.zeros((len(points), 3)), np.ones(len(points))
    for index in range(len(points)):
        offsets = points[near[index]] - points[index]
        for i in range(2, len(offsets)):
            for j in range(1, i):
                (a, b, c), (d, e, f) = offsets[i], offsets[j]
                x, y, z = b * f - c * e, c * d - a * f, a * e - b * d
                size, misfit = np.sqrt(x * x + y * y + z * z), 0.0
                if size > tolerance**2:
                    for k in range(1, len(offsets)):
                        gap = (x * offsets[k, 0] + y * offsets[k, 1] + z * offsets[k, 2]) / size / tolerance
                        misfit += (min(gap * gap, 1) if near[index, k] != index else 1) / len(offsets)
                    if misfit < misfits[index]:
                        misfits[index], normals[index] = misfit, (x / size, y / size, z / size)
    return normals, misfits


@kernel
def _grow(points: Floats, near: Ints, normals: Floats, flat: Flags, seeds: Ints, tolerance: float, fewest: int) -> Ints:
    """Returns each point's patch. A seed takes the free points that it can reach in its plane, refitted as it grows."""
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
