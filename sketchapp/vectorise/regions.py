"""The borders between the regions that ink encloses, gaps and all.

The ink's points are triangulated, and triangles are united across ever shorter sides, as in Kurlin's auto-completion of
contours by persistence. A side that is a narrow neck between two roomy regions stays as a border. The result depends on
neither the pen's width nor the order of the strokes. Lengths are shares of the ink's diagonal.
"""

from collections import defaultdict

import numpy as np
from scipy.spatial import Delaunay, KDTree

from sketchapp.geometry.arrays import Floats, Ints, norms, unit
from sketchapp.kernels import kernel, kernel_part
from sketchapp.vectorise.misfit import SPACING

NECK = 0.7  # a gap is at most this share of the narrower region's width
SPECK = 0.03  # a narrower region lies between two passes of the pen
TIP_PULL = 0.35  # a gap counts as this much shorter for each of its ends at which a line stops


class Regions:
    """Of (n, 2) points along the ink, which must not all lie on one line."""

    def __init__(self, points: Floats) -> None:
        mesh = Delaunay(points, qhull_options="QJ")
        self._outside = len(mesh.simplices)
        beyond = np.where(mesh.neighbors < 0, self._outside, mesh.neighbors)
        ends = mesh.simplices[:, [[1, 2], [2, 0], [0, 1]]]  # of the side that faces each neighbour
        lengths = norms(points[ends[..., 0]] - points[ends[..., 1]])
        gaps = lengths * (1 - TIP_PULL * _tips(points)[ends]).prod(axis=2)
        triangle, side = np.nonzero(beyond > np.arange(self._outside)[:, None])
        order = np.argsort(-gaps[triangle, side], kind="stable")
        triangle, side = triangle[order], side[order]
        self._ends, self._gaps = ends[triangle, side], gaps[triangle, side]
        self._pairs = np.column_stack([triangle, beyond[triangle, side]])
        self._widths = np.append(gaps.max(axis=1), np.inf)

    def borders(self, widest_gap: float) -> list[list[int]]:
        """Each border as indices of points, from one junction of three regions to the next."""
        labels = _united(self._pairs, self._gaps, self._widths, widest_gap)[self._pairs]
        return _chains(self._ends[labels[:, 0] != labels[:, 1]])


@kernel
def _united(pairs: Ints, gaps: Floats, widths: Floats, widest_gap: float) -> Ints:
    """Each triangle's region, by union-find over the pairs of neighbours, widest gap first."""
    parents = np.arange(len(widths))
    for side in range(len(pairs)):
        first, second = _root(parents, pairs[side, 0]), _root(parents, pairs[side, 1])
        if widths[first] > widths[second]:
            first, second = second, first
        if widths[first] < SPECK or gaps[side] > min(widest_gap, NECK * widths[first]):
            parents[first] = second
    for triangle in range(len(parents)):
        parents[triangle] = _root(parents, triangle)
    return parents


@kernel_part
def _root(parents: Ints, region: int) -> int:
    while parents[region] != region:
        parents[region] = parents[parents[region]]
        region = parents[region]
    return region


def _tips(points: Floats) -> Floats:
    """For each point, from 0 in the middle of a line to 1 at its loose end: how one-sided its neighbours are."""
    distances, others = KDTree(points).query(points, min(9, len(points)))
    near = (distances > 0) & (distances < 2.5 * SPACING)
    ways = unit(points[others] - points[:, None]) * near[..., None]
    return np.asarray((norms(ways.sum(axis=1)) / np.maximum(near.sum(axis=1), 1)) ** 2)


def _chains(links: Ints) -> list[list[int]]:
    """The paths between a graph's junctions. A ring with no junction is left out."""
    around = defaultdict(list)
    for first, second in links.tolist():
        around[first].append(second)
        around[second].append(first)
    chains, walked = [], set[tuple[int, int]]()
    for junction in (point for point, others in around.items() if len(others) > 2):
        for step in around[junction]:
            if (junction, step) not in walked:
                chain = [junction, step]
                while len(around[chain[-1]]) == 2:
                    chain.append(sum(around[chain[-1]]) - chain[-2])
                walked.add((chain[-1], chain[-2]))
                chains.append(chain)
    return chains
