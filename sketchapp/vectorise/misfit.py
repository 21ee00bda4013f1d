"""How well a graph explains some ink. Lengths are shares of the ink's diagonal, and prices are in nats."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
import shapely

from sketchapp.geometry.arrays import Flags, Floats, Ints, diagonal, norms
from sketchapp.geometry.segments import cross
from sketchapp.kernels import kernel
from sketchapp.vectorise.fitting import bare_lengths, enclosed, misses
from sketchapp.vectorise.ink import resampled

SPACING = 0.01  # between the ink's points
REACH = 0.04  # ink that lies further from a line hardly belongs to it
SWAY = 0.033  # ink this far from its line costs half as much as ink that has none
BESIDE = 0.03  # a line this far from any ink is half bare
BOW = 0.06  # the spread of a line's bow, as a share of its length
CELL, MARGIN = 0.008, 0.05  # of the grid that tells inked paper from bare
ROUND = 1.5  # an ellipse has fewer numbers than a polygon, so it may fit this much worse
UNSEEN = 6.0  # a line with no ink of its own, however short
# For each diagonal's length:
STRAY = 40.0  # of ink that is no line
MARKING = 16.0  # of such ink that lies on a face
BARE = 45.0  # of line that has no ink


class InkPoints:
    """Points at even steps along some paths, scaled to a diagonal of 1."""

    def __init__(self, paths: Sequence[Floats]) -> None:
        everything = np.concatenate(paths)
        self.origin, self.size = everything.min(axis=0), diagonal(everything)
        self.ends = self.from_page(np.concatenate([path[[0, -1]] for path in paths]))
        points = np.concatenate([resampled(self.from_page(path), SPACING) for path in paths])
        # Going over a line again does not make it count twice.
        self.points = points[np.sort(np.unique(np.rint(points / (0.7 * SPACING)) @ [1, 1000], return_index=True)[1])]
        paper = np.ones((int((1 + 2 * MARGIN) / CELL),) * 2, np.uint8)
        paper[*((points + MARGIN) / CELL).astype(int).T[::-1]] = 0
        clear = (cv2.distanceTransform(paper, cv2.DIST_L2, 3).astype(float) * CELL / BESIDE) ** 4
        self._clearance = clear / (1 + clear)

    def from_page(self, points: Floats) -> Floats:
        return (points - self.origin) / self.size

    def to_page(self, points: Floats) -> Floats:
        return points * self.size + self.origin

    def misfit(self, corners: Floats, edges: Ints, outline: Floats, detail: float = 1.0) -> float:
        """The price of ink that the lines miss, of lines that have no ink, and of their bows.

        In a drawing with twice the `detail`, a length of ink or of bare line says twice as much.
        """
        bare = BARE * detail * float(self.bare(corners[edges]).sum())
        return bare + _price_of_misses(corners, edges, outline, self.points, detail)

    def bare(self, segments: Floats) -> Floats:
        """The length of each of (m, 2, 2) segments that has no ink beside it."""
        return bare_lengths(segments, self._clearance, CELL, MARGIN)

    def wobble(self, corners: Floats, edges: Ints) -> float:
        """How far the lines' own ink usually lies from them, bows apart."""
        distances = self.strays(corners, edges)
        return float(np.quantile(near, 0.7)) if len(near := distances[distances < REACH]) else REACH

    def worst_gap(self, corners: Floats, edges: Ints) -> float:
        """How far from any ink the middle part of a line is, at the most."""
        probes = corners[edges[:, :1]] + np.array([[0.3], [0.5], [0.7]]) * np.diff(corners[edges], axis=1)
        return float(norms(probes[:, :, None] - self.points).min(axis=2).max())

    def worst_bow(self, corners: Floats, edges: Ints) -> float:
        """Of the ink along a line's middle part, clear of rounded corners, as a share of the line's length."""
        distances, owners, shares, _ = misses(corners, edges, self.points, REACH)
        bows = [0.0]
        for line, (start, end) in enumerate(corners[edges]):
            if (own := (owners == line) & (distances < SPACING) & (np.abs(shares - 0.5) < 0.3)).sum() > 8:
                sides = cross(end - start, self.points[own] - start) / norms(end - start) ** 2
                bows.append(abs(np.polyfit(shares[own], sides, 2)[0]) / 4)
        return max(bows)

    def is_round(self, outline: Floats) -> bool:
        """Whether an ellipse follows the ink along a closed outline about as closely as its straight sides do."""
        distances = shapely.distance(shapely.LinearRing(outline), shapely.points(self.points))
        if (own := distances < 1.5 * REACH).sum() < 12:
            return False
        centre, sides, degrees = cv2.fitEllipseDirect((1000 * self.points[own]).astype(np.float32))
        rim = cv2.ellipse2Poly(
            np.rint(centre).astype(int).tolist(),
            np.rint(np.divide(sides, 2)).astype(int).tolist(),
            round(degrees),
            0,
            360,
            6,
        )
        return bool(
            shapely.distance(shapely.LineString(np.divide(rim, 1000)), shapely.points(self.points[own])).mean()
            < ROUND * distances[own].mean()
        )

    def near(self, corners: Floats, edges: Ints) -> Flags:
        """Which points the lines explain."""
        return self.strays(corners, edges) < REACH

    def strays(self, corners: Floats, edges: Ints) -> Floats:
        """Each point's distance from the nearest line, once that has bowed to meet its ink."""
        return misses(corners, edges, self.points, REACH)[0]


@kernel
def _price_of_misses(corners: Floats, edges: Ints, outline: Floats, ink: Floats, detail: float) -> float:
    """The price of stray ink, which is less within the outline, of lines that own too little ink, and of bows."""
    distances, owners, shares, bows = misses(corners, edges, ink, REACH)
    within, inked, total = enclosed(outline, ink), np.zeros(len(edges)), 0.0
    for point in range(len(ink)):
        price = STRAY * distances[point] ** 2 / (distances[point] ** 2 + SWAY**2 / detail)
        total += detail * SPACING * (min(price, MARKING) if within[point] else price)
        inked[owners[point]] += SPACING if 0 < shares[point] < 1 and distances[point] < REACH else 0.0
    for line in range(len(edges)):
        a, b = edges[line, 0], edges[line, 1]
        length = math.hypot(corners[a, 0] - corners[b, 0], corners[a, 1] - corners[b, 1])
        total += UNSEEN * max(1 - inked[line] / (0.8 * length + 1e-9), 0.0) ** 2 + bows[line] ** 2 / (2 * BOW**2)
    return total
