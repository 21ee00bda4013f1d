"""Telling trees from roofs: a crown lets pulses through, and a roof does not."""

import numpy as np
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Flags, Floats
from sketchapp.roofs.predictors.scan.surface import RELIEF, LocalSurface, pieces_of, width_of

_COLUMN = 16  # the points nearest in plan, which show what is under one
_DEEPER = 0.5  # metres
_PIERCED = 0.4  # the least share of a crown's points that have others beneath them
_GAP, _LEAST_CROWN = 1.5, 1.2  # metres in plan; a narrower band is an eave over its wall
_FEWEST_LEAVES = 30
_CHUNK = 50_000


def leaves_in(surface: LocalSurface) -> Flags:
    """Returns the points of trees' crowns, but not those of any roof beneath."""
    points, tree = surface.points, KDTree(surface.points[:, :2])
    rough = np.flatnonzero(surface.roughness > RELIEF)
    pierced, is_raised = np.zeros(len(points), np.float32), np.zeros(len(points), bool)
    for some in np.array_split(rough, 1 + len(rough) // _CHUNK):
        offsets = points[tree.query(points[some, :2], _COLUMN)[1]] - points[some, None]
        is_lower = offsets[..., 2] < -_DEEPER
        pierced[some], is_raised[some] = surround(offsets, is_lower), is_lower.sum(axis=1) >= _COLUMN / 4
    for _ in range(2):
        pierced = pierced[surface.near].mean(axis=1)
    suspects, leaves = np.flatnonzero(is_raised & (pierced > _PIERCED)), np.zeros(len(points), bool)
    for piece in pieces_of(points[suspects, :2], _GAP) if len(suspects) else ():
        if len(crown := suspects[piece]) > _FEWEST_LEAVES:
            leaves[crown] = width_of(points[crown, :2], len(crown) // 2) > _LEAST_CROWN
    return leaves


def surround(offsets: Floats, chosen: Flags) -> Flags:
    """Returns whether the chosen of (n, k, 3) offsets lie all around in plan. Beside an eave, they are to one side."""
    angles = np.sort(np.where(chosen, np.arctan2(offsets[..., 1], offsets[..., 0]), np.nan), axis=1)
    closed = np.where(np.isnan(angles), angles[:, :1] + 2 * np.pi, angles)  # NaNs come last, and close the circle.
    return np.diff(closed, axis=1).max(axis=1) < np.pi
