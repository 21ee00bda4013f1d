"""Where the part lies on the page, although typed dimensions have given it other proportions than the drawing's."""

import numpy as np

from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.geometry.solid import Solid

SAME = 4  # decimals of a millimetre


class PageMap:
    """Along each of the part's axes, every level of corners goes back to where it was drawn, and the rest between."""

    def __init__(self, solid: Solid, placed: Solid) -> None:
        used = np.unique(solid.edges)
        self._camera, self._size = solid.camera, diagonal(solid.as_drawn.vertices[used])
        now = placed.vertices[used]
        self._to_drawing = np.linalg.lstsq(_padded(now), solid.vertices[used])[0]
        drawn = (solid.as_drawn.vertices[used] - self._to_drawing[3]) @ np.linalg.inv(self._to_drawing[:3])
        self._levels = []
        for here, there in zip(now.T, drawn.T, strict=True):
            levels, group = np.unique(here.round(SAME), return_inverse=True)
            goals = np.sort(np.bincount(group, there) / np.bincount(group))
            ends = [0, -1]
            beyond = [each[ends] + np.array([-1e3, 1e3]) * np.ptp(each) for each in (levels, goals)]
            self._levels.append([np.insert(far, 1, near) for far, near in zip(beyond, (levels, goals), strict=True)])

    def __call__(self, points: Floats) -> Floats:
        """Returns points taken from (n, 3) millimetres to page x, page y and nearness, the last as a share of the
        drawing's size.
        """
        drawn = np.column_stack(
            [np.interp(own, now, was) for own, (now, was) in zip(points.T, self._levels, strict=True)]
        )
        return self._camera.project(_padded(drawn) @ self._to_drawing) / [1, 1, self._size]


def _padded(points: Floats) -> Floats:
    return np.insert(points, 3, 1.0, axis=1)
