"""Telling the ground from what stands on it, in a cloud that may hold nothing but a roof."""

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Flags, Floats, Ints, norms
from sketchapp.roofs.predictors.scan.surface import LocalSurface, pieces_of, spacing_of

# Metres.
_CELL = 2.0
_HEADROOM = 1.8  # no roof is nearer the ground
_KERB = 0.5  # the most that the ground steps
_LOOKOUT = 20.0  # how far off a lower surface is sought
_LEVEL = np.cos(np.radians(20))
_LEAST_TILE, _LEAST_HOUSE = 600.0, 10.0  # square metres
_CHUNK = 4000


def above_ground(surface: LocalSurface, has_ground: bool) -> Flags:
    """Returns the points that could be on a roof. Unless the cloud is known to have ground, it may have none."""
    points = surface.points
    smooth = surface.roughness < max(2 * surface.noise, 0.1)
    level = smooth & (surface.normals[:, 2] > _LEVEL)
    if not level.any():
        return np.ones(len(points), bool)
    terrain = points[_lowest_surfaces(surface, np.flatnonzero(level))]
    away, nearest = KDTree(terrain[:, :2]).query(points[:, :2])
    heights = points[:, 2] - terrain[nearest, 2]
    above, near = heights > _HEADROOM, away < 2 * _CELL
    low, beneath = level & near & (np.abs(heights) < _KERB), near & (heights < -2 * _KERB)
    # Walls go down from a roof, and up from the ground. A few points under the ground are strays.
    is_wall = surface.normals[:, 2] < 0.5
    is_on_walls = beneath.sum() > max(5, low.sum() / 100, is_wall.sum() / 10)
    # The ridges of low roofs are level too, but most of what is as low as them is not.
    is_broad = low.sum() > np.count_nonzero(smooth & ~above & ~is_wall) / 2
    if has_ground or (
        is_broad and not is_on_walls and _is_ground(points[low, :2], points[above & smooth, :2], len(points))
    ):
        return above
    return np.ones(len(points), bool)


def _lowest_surfaces(surface: LocalSurface, level: Ints) -> Ints:
    """Returns the lowest level point of each cell, less those of surfaces whose borders look down on others."""
    level = level[np.argsort(surface.points[level, 2])]
    cells, first = np.unique(surface.points[level, :2] // _CELL @ (1, 1j), return_index=True)
    seeds, cells = level[first], np.column_stack([cells.real, cells.imag])
    points, normals, tree = surface.points[seeds], surface.normals[seeds], KDTree(cells)
    slopes = norms(normals[:, :2]) / normals[:, 2]

    a, b = tree.query_pairs(1.5, output_type="ndarray").T
    offsets = points[a] - points[b]
    joined = np.abs(offsets[:, 2]) < _KERB + np.minimum(slopes[a], slopes[b]) * norms(offsets[:, :2])
    a, b = a[joined], b[joined]
    count, surfaces = connected_components(coo_array((np.ones(len(a)), (a, b)), (len(seeds),) * 2), directed=False)
    border = np.flatnonzero(np.bincount(np.append(a, b), minlength=len(seeds)) < 8)
    is_broad = np.bincount(surfaces)[surfaces] > 2  # a cellar door or a cluster of echoes is not

    looks_down = np.zeros(len(seeds), bool)
    for some in np.array_split(border, 1 + len(border) // _CHUNK):
        pairs = KDTree(cells[some]).sparse_distance_matrix(tree, _LOOKOUT / _CELL, output_type="ndarray")
        here, there = some[pairs["i"]], pairs["j"]
        hillside = (0.05 + slopes[there]) * pairs["v"] * _CELL
        lower = points[here, 2] - points[there, 2] > _HEADROOM - _KERB + hillside
        looks_down[here[lower & is_broad[there] & (surfaces[here] != surfaces[there])]] = True
    raised = np.bincount(surfaces, looks_down, count) > 0.3 * np.bincount(surfaces[border], minlength=count)
    # Nothing lower may be in sight of a ledge or a chimney's top, so only broad surfaces are trusted.
    kept = ~raised[surfaces] & is_broad
    return seeds[kept] if kept.any() else seeds[[points[:, 2].argmin()]]


def _is_ground(low: Floats, above: Floats, total: int) -> bool:
    """Returns whether the lowest level points, in plan, are ground rather than a flat roof or an annex.

    Ground fills a tile cut along the map's axes. Or else it reaches past a building on all sides or round two
    corners, and its own corners are not square with that building's.
    """
    if len(low) < 20:
        return False
    spacing, hull = spacing_of(low), shapely.MultiPoint(low[:: 1 + len(low) // 20_000]).convex_hull
    along_axes = hull.area > 0.93 * hull.envelope.area
    if along_axes and hull.area > _LEAST_TILE and len(low) > total / 4:
        return True
    if len(above) * spacing**2 < _LEAST_HOUSE / 2:
        return False
    for piece in sorted(pieces_of(above, 4 * spacing), key=len)[-5:]:
        frame = shapely.MultiPoint(above[piece]).oriented_envelope
        if frame.area < _LEAST_HOUSE:
            continue
        corners = shapely.get_coordinates(frame)
        axes = np.diff(corners[:3], axis=0) / norms(np.diff(corners[:3], axis=0))[:, None]
        ways = np.concatenate([axes, -axes]).T
        reach = np.quantile(low @ ways, 0.995, axis=0)
        box = np.column_stack([reach[[0, 2, 2, 0]] * (1, -1, -1, 1), reach[[1, 1, 3, 3]] * (1, 1, -1, -1)]) @ axes
        is_podium = not along_axes and np.count_nonzero(KDTree(low).query(box)[0] < 2 * spacing) >= 3
        beyond = low @ ways > np.quantile(above[piece] @ ways, 0.98, axis=0) + 2 * spacing
        rounded = (beyond & np.roll(beyond, 1, axis=1)).sum(axis=0) >= 3
        if (rounded.sum() >= 2 or (beyond.sum(axis=0) >= 3).all()) and not is_podium:
            return True
    return False
