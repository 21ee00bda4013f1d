"""One view's depth in metres: the monocular estimate, scaled and bent to agree with points that are known."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from sketchapp.geometry.arrays import Flags, Floats
from sketchapp.roofs.predictors.inputs import located
from sketchapp.roofs.scene import Pinhole

CELL = 4  # pixels
_BLOCK = 4  # cells; the correction is smooth, so it is found on a coarser grid still
FEWEST_ANCHORS = 3


@dataclass(frozen=True, eq=False)
class Depth:
    """Grids of cells, which are NaN where nothing is known."""

    near: Floats  # the nearest surface around each cell. A corner is on a silhouette, so this is its depth
    far: Floats  # the farthest; whatever lies beyond is hidden


def grid_camera(camera: Pinhole) -> Pinhole:
    return camera.resized(*(max(1, side // CELL) for side in camera.size))


def resampled(image: NDArray, size: tuple[int, int]) -> NDArray:
    rows, columns = (
        ((np.arange(n) + 0.5) * old / n).astype(int) for n, old in zip(size[::-1], image.shape, strict=True)
    )
    return image[np.ix_(rows, columns)]


def depth_of(
    camera: Pinhole, monocular: NDArray | None, covered: Flags | None, anchors: Floats, *, are_corners: bool
) -> Depth:
    """Returns a view's depth, fitted to the `anchors` that it sees. `covered` marks what stands before the house."""
    grid = grid_camera(camera)
    rows, columns, depths, _ = located(grid, anchors)
    if monocular is not None:
        estimate = monocular.astype(np.float64)
        estimate[~(estimate > 0)] = np.inf  # the sky
        at_anchors = _foreground(estimate) if are_corners else estimate
        surface = estimate * _correction(at_anchors, rows, columns, depths)
    else:  # the anchors alone, which are sparse
        surface = np.full(grid.size[::-1], np.inf)
        np.minimum.at(surface, (rows, columns), depths)
        surface = ndimage.minimum_filter(surface, 3)
    hidden = np.zeros(surface.shape, bool) if covered is None else ndimage.maximum_filter(covered, 3)
    near = _foreground(np.where(hidden, np.inf, surface))
    near[np.isinf(near) | hidden] = np.nan
    far = ndimage.maximum_filter(surface, 2)
    # The segmenter sees through trees at times, so nothing can be concluded from what it omits there.
    return Depth(near, np.where(hidden, 0, far))


def _foreground(surface: Floats) -> Floats:
    """Returns the nearest depth around each cell. A network rounds off a roof's thin tip, which then looks further."""
    close, wide = ndimage.minimum_filter(surface, 3), ndimage.minimum_filter(surface, 5)
    return np.where(close > 1.12 * wide, wide, close)


def _correction(estimate: Floats, rows: NDArray, columns: NDArray, depths: Floats) -> Floats:
    """Returns a smooth factor for each cell, which brings the estimate to the depths that are known at some."""
    usable = np.isfinite(estimate[rows, columns])
    if np.count_nonzero(usable) < FEWEST_ANCHORS:
        return np.ones(estimate.shape)
    rows, columns = rows[usable], columns[usable]
    misfits = np.log(depths[usable] / estimate[rows, columns])
    shape = tuple(side // _BLOCK + 1 for side in estimate.shape)
    blocks = np.ravel_multi_index((rows // _BLOCK, columns // _BLOCK), shape)
    correction = np.full(shape, np.median(misfits))
    for radius, tolerance in (6, 0.15), (2, 0.06):  # broadly, then locally; the rest are mismatched points
        left = misfits - correction.take(blocks)
        sound = np.abs(left) < tolerance
        counts, sums = (
            np.bincount(blocks[sound], weights, correction.size).reshape(shape) for weights in (None, left[sound])
        )
        # A crowded block counts for no more than a few points, since their errors are alike.
        trust = 1 / (counts + 3)
        correction += ndimage.gaussian_filter(sums * trust, radius) / (
            ndimage.gaussian_filter(counts * trust, radius) + 0.02
        )
    return np.exp(correction).repeat(_BLOCK, 0).repeat(_BLOCK, 1)[: len(estimate), : estimate.shape[1]]
