"""Finding a roof's planes in a bare cloud. Each is the coefficients of its height over the plan."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Flags, Floats, Ints, unit

_NEIGHBOURS = 12
_MOST_POINTS, _MOST_PLANES, _FEWEST_POINTS, _TRIALS = 6000, 30, 20, 80
_STEEPEST = 0.4  # the upward part of a roof's normal is more than this
_HEADROOM = 1.8  # metres; no roof is nearer the ground


@dataclass(frozen=True, eq=False)
class Patches:
    points: Floats  # (n, 3) those that lie on the roof
    owners: Ints  # (n,) the plane of each
    planes: Floats  # (p, 3)


def fit_plane(points: Floats) -> Floats:
    """By vertical least squares, which suits anything less steep than a wall."""
    centre = points.mean(axis=0)
    moments = (points - centre).T @ (points - centre)
    slopes = np.linalg.solve(moments[:2, :2] + 1e-9 * np.eye(2), moments[:2, 2])
    return np.append(slopes, centre[2] - slopes @ centre[:2])


def distances_to(planes: Floats, points: Floats) -> Floats:
    """(n, p)"""
    return np.abs(points[:, :2] @ planes[:, :2].T + planes[:, 2] - points[:, 2:]) / np.hypot(1, np.hypot(*planes.T[:2]))


def patches_in(cloud: Floats) -> Patches | None:
    """Each point proposes the plane of its neighbourhood, and the one that fits most points takes them."""
    points = _thinned(cloud)
    if len(points) < _FEWEST_POINTS:
        return None
    reach, near = KDTree(points).query(points, _NEIGHBOURS)
    centres = points[near].mean(axis=1)
    offsets = points[near] - centres[:, None]
    spreads, axes = np.linalg.eigh(offsets.transpose(0, 2, 1) @ offsets / _NEIGHBOURS)
    normals, roughness = axes[..., 0], np.sqrt(np.abs(spreads[:, 0]))
    usable = reach[:, -1] < 3 * np.median(reach[:, -1])
    facing_up = np.abs(normals[:, 2]) > _STEEPEST
    if np.mean(~facing_up[usable]) > 0.2:  # there are walls, so the lowest surface is the ground
        usable &= points[:, 2] > np.percentile(points[usable, 2], 5) + _HEADROOM
    free = usable & facing_up
    if np.count_nonzero(free) < _FEWEST_POINTS:
        return None
    tolerance = float(np.clip(3.5 * np.percentile(roughness[free], 35), 0.03, 0.2))
    slopes = -normals[:, :2] / np.where(facing_up, normals[:, 2], 1)[:, None]
    local = np.column_stack([slopes, centres[:, 2] - (slopes * centres[:, :2]).sum(axis=1)])

    def fitting(planes: Floats) -> Flags:
        aligned = np.abs(normals @ unit(np.column_stack([-planes[:, :2], np.ones(len(planes))])).T) > 0.93
        return aligned & (distances_to(planes, points) < tolerance) & free[:, None]

    planes, owners = list[Floats](), np.full(len(points), -1)
    for _ in range(_MOST_PLANES):
        seeds = np.flatnonzero(free)
        if len(seeds) < _FEWEST_POINTS:
            break
        trials = local[seeds[:: 1 + len(seeds) // _TRIALS]]
        members = (votes := fitting(trials))[:, votes.sum(axis=0).argmax()]
        for _ in range(3):
            if np.count_nonzero(members) >= 3:
                members = _in_large_pieces(fitting(fit_plane(points[members])[None])[:, 0], near)
        if not members.any():
            free &= ~votes[:, votes.sum(axis=0).argmax()]
            continue
        # Points along a crease have normals between those of its two faces, and could pass for a third.
        if not planes or np.mean(distances_to(np.array(planes), points[members]).min(axis=1) < tolerance) < 0.7:
            owners[members] = len(planes)
            planes.append(fit_plane(points[members]))
        free &= ~members
    if not planes:
        return None
    for _ in range(3):  # each point joins the best fitting of its neighbours' planes
        distances = np.column_stack([distances_to(np.array(planes), points), np.full(len(points), np.inf)])
        options = np.take_along_axis(distances, owners[near], axis=1)
        best = owners[near][np.arange(len(points)), options.argmin(axis=1)]
        owners = np.where(usable & (options.min(axis=1) < 1.5 * tolerance), best, -1)
    kept = np.flatnonzero(np.bincount(owners + 1, minlength=2)[1:] >= _FEWEST_POINTS / 2)
    on_roof = np.isin(owners, kept)
    if not on_roof.any():
        return None
    fitted = np.array([fit_plane(points[owners == owner]) for owner in kept])
    return Patches(points[on_roof], np.searchsorted(kept, owners[on_roof]), fitted)


def _thinned(cloud: Floats) -> Floats:
    """One point from each cell of a grid, so that dense walls do not crowd out the roof."""
    cell, cloud = 0.05, cloud[(np.abs(cloud) < 500).all(axis=1)]
    while True:
        cloud = cloud[np.unique((cloud // cell).astype(np.int64) @ [1 << 40, 1 << 20, 1], return_index=True)[1]]
        if len(cloud) <= _MOST_POINTS:
            return cloud
        cell *= 1.4


def _in_large_pieces(members: Flags, near: Ints) -> Flags:
    rows, columns = np.nonzero(members[:, None] & members[near])
    links = coo_array((np.ones(len(rows)), (rows, near[rows, columns])), shape=(len(members),) * 2)
    pieces = connected_components(links, directed=False)[1]
    return members & (np.bincount(pieces)[pieces] >= _FEWEST_POINTS)
