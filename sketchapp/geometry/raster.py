"""Filling triangles into a depth buffer, by homogeneous edge functions (Olano and Greer, 1997)."""

import math

import numpy as np
from numpy.typing import NDArray

from sketchapp.geometry.arrays import Floats
from sketchapp.kernels import kernel

Shown = NDArray[np.int32]  # (height, width): the triangle at each pixel, or -1
Nearness = NDArray[np.float32]  # (height, width): greater is nearer


def rasterise(corners: Floats, size: tuple[int, int]) -> tuple[Shown, Nearness]:
    """Returns what each pixel shows and its nearness, by z-buffer, in a parallel view of this width and height.

    `corners` is (t, 3, 3): pixels right and down, and nearness.
    """
    nearness = np.full(size[::-1], -np.inf, np.float32)
    return _rasterise(corners * [1, 1, 0] + [0, 0, 1], corners[..., 2], nearness), nearness


def rasterise_in_perspective(corners: Floats, inverse_depth: Nearness) -> Shown:
    """Returns what each pixel shows over what `inverse_depth` holds, which is updated.

    `corners` is (t, 3, 3): pixels times depth, and depth. A triangle that passes behind the lens needs no clipping.
    """
    return _rasterise(corners, np.ones(corners.shape[:2]), inverse_depth)


def _rasterise(corners: Floats, values: Floats, nearness: Nearness) -> Shown:
    """The nearness at a corner is its value over its third coordinate."""
    sides = np.cross(np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1))
    scales = np.vecdot(corners[:, 0], sides[:, 0])
    drawn = (corners[..., 2].max(axis=1) > 0) & (np.abs(scales) > 1e-6)
    planes = np.einsum("ti,tij->tj", values, sides) / np.where(drawn, scales, 1)[:, None]
    levels = np.clip(corners[..., 1] / np.maximum(corners[..., 2], 1e-6), 0, len(nearness) - 1)
    rows = np.column_stack([levels.min(axis=1), levels.max(axis=1) + 1]).astype(np.int64) * drawn[:, None]
    shown = np.full(nearness.shape, -1, np.int32)
    _fill(sides * np.sign(scales)[:, None, None], planes, rows, nearness, shown)
    return shown


@kernel
def _fill(sides: Floats, planes: Floats, rows: NDArray[np.int64], nearness: Nearness, shown: Shown) -> None:
    """Row by row. Triangles that share a side cut each row at the same place, so they leave no cracks."""
    for triangle in range(len(sides)):
        slope, tilt, level = planes[triangle, 0], planes[triangle, 1], planes[triangle, 2]
        for row in range(rows[triangle, 0], rows[triangle, 1]):
            y, left, right = row + 0.5, 0.0, float(nearness.shape[1])
            for k in range(3):
                across, rest = sides[triangle, k, 0], sides[triangle, k, 1] * y + sides[triangle, k, 2]
                if across > 0:
                    left = max(left, -rest / across)
                elif across < 0:
                    right = min(right, -rest / across)
                elif rest < 0:
                    right = -1.0
            if left <= right:
                for column in range(math.ceil(left - 0.5), math.floor(right - 0.5) + 1):
                    near = slope * (column + 0.5) + tilt * y + level
                    if near > nearness[row, column]:
                        nearness[row, column], shown[row, column] = near, triangle
