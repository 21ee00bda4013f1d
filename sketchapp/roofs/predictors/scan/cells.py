"""Cutting a roof's plan into cells along its borders, and giving each cell a plane or none."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from scipy.sparse import coo_array, csc_array, csr_array, hstack

from sketchapp.geometry.arrays import Flags, Floats, Ints, unit
from sketchapp.geometry.min_cut import min_cut
from sketchapp.roofs.predictors.scan.evidence import OUTSIDE, Evidence, border_prices
from sketchapp.roofs.predictors.scan.plan import PlanView
from sketchapp.roofs.predictors.scan.planes import Patches, distances

Price = Callable[[Ints, Ints, Ints], Floats]  # of some edges, given the label on each side

_RUN_ON = 3.0  # metres that a border runs on past its points, to meet the next
_ROUNDS = 3


@dataclass(frozen=True, eq=False)
class Cells:
    polygons: np.ndarray  # (c,)
    nodes: Floats  # (n, 2)
    edges: Ints  # (m, 2) their nodes
    beside: Ints  # (m, 2) the cell to the left of each, and to the right

    @staticmethod
    def of(borders: Floats, plan: PlanView) -> Cells:
        """Returns the arrangement of (m, 2, 2) segments, within the plan's picture."""
        frame = shapely.box(*plan.origin, *plan.origin + plan.pixel * (np.array(plan.covered.shape) - 1))
        ways = unit(borders[:, 1] - borders[:, 0])
        lines = shapely.linestrings(borders + ways[:, None] * [[-1], [1]] * max(_RUN_ON, 8 * plan.spacing))
        linework = shapely.union_all([frame.boundary, *lines], grid_size=1e-5)
        polygons = shapely.orient_polygons(shapely.get_parts(shapely.polygonize(shapely.get_parts(linework))))
        rings, owners = shapely.get_rings(polygons, return_index=True)
        corners, ring = shapely.get_coordinates(rings, return_index=True)
        nodes, node = np.unique(corners @ (1, 1j), return_inverse=True)
        sides = np.column_stack([node[:-1], node[1:], owners[ring[1:]]])[ring[:-1] == ring[1:]]
        keys = np.sort(sides[:, :2]) @ (len(nodes), 1)
        sides, keys = sides[order := np.argsort(keys)], keys[order]
        shared = np.flatnonzero(keys[:-1] == keys[1:])
        beside = np.column_stack([sides[shared, 2], sides[shared + 1, 2]])
        return Cells(polygons, np.column_stack([nodes.real, nodes.imag]), sides[shared, :2], beside)


def labels_of(cells: Cells, patches: Patches, plan: PlanView, evidence: Evidence) -> Ints:
    """Returns each cell's plane or OUTSIDE, by alpha-expansion on what they explain less their borders' price."""
    gains = _gains(cells, patches, plan, evidence)
    ends = cells.nodes[cells.edges]

    def price(edges: Ints, a: Ints, b: Ints) -> Floats:
        return border_prices(ends[edges], np.ascontiguousarray(a), np.ascontiguousarray(b), evidence)

    outside = gains.shape[1] - 1
    labels, earned = gains.argmax(axis=1), gains.max(axis=1).toarray()
    labels[(labels == outside) | (earned <= 0)] = OUTSIDE
    for _ in range(_ROUNDS):
        before = labels.copy()
        for column in range(outside + 1):
            label, offered = OUTSIDE if column == outside else column, np.zeros(len(labels))
            own = slice(*gains.indptr[column : column + 2])
            offered[gains.indices[own]] = gains.data[own]
            free = offered > 0
            free[cells.beside[free[cells.beside].any(axis=1)]] = True
            free &= labels != label
            if free.any():
                taken = _expansion(cells, labels, label, free, offered - earned, price)
                labels[taken], earned[taken] = label, offered[taken]
        if (labels == before).all():
            break
    return labels


def _expansion(cells: Cells, labels: Ints, label: int, free: Flags, gains: Floats, price: Price) -> Ints:
    """Returns the `free` cells that do best to take the label: Boykov, Veksler and Zabih's move, by a minimum cut."""
    edges = np.flatnonzero(free[cells.beside].any(axis=1))
    pairs, new = cells.beside[edges], np.full(len(edges), label)
    a, b = labels[pairs].T
    neither, first, second = price(edges, a, b), price(edges, new, b), price(edges, a, new)
    both = free[pairs].all(axis=1)
    parting = np.where(both, np.maximum(first + second - neither, 0) / 2, 0)
    saved = np.column_stack([neither - first + parting, neither - second + parting])
    worth = gains + np.bincount(pairs.ravel(), saved.ravel(), len(labels))
    places = np.cumsum(free) - 1
    return np.flatnonzero(free)[min_cut(worth[free] - 1e-9, places[pairs[both]], parting[both] + 1e-9)]


def _areas_by_point(cells: Cells, plan: PlanView, evidence: Evidence, points: int) -> tuple[csr_array, Floats]:
    """Returns the (cells, points) area of each cell that each point stands for, and the area of each that is bare."""
    picture, areas = np.full(plan.covered.shape, -1, np.int32), shapely.area(cells.polygons)
    corners, owners = shapely.get_coordinates(shapely.get_exterior_ring(cells.polygons), return_index=True)
    sixteenths = np.rint(16 * (corners - plan.origin)[:, ::-1] / plan.pixel).astype(np.int32)
    rings = np.split(sixteenths, np.flatnonzero(np.diff(owners)) + 1)
    for index in np.argsort(-shapely.area(shapely.envelope(cells.polygons))).tolist():  # an island after its sea
        cv2.fillPoly(picture, [rings[index]], (index,), shift=4)
    # Every other pixel will do. A sliver may have none of its own, so each cell's middle counts too.
    middles = np.rint((shapely.get_coordinates(shapely.point_on_surface(cells.polygons)) - plan.origin) / plan.pixel)
    sampled = 2 * np.argwhere(picture[::2, ::2] >= 0)
    x, y = np.vstack([sampled, np.clip(middles, 0, np.subtract(picture.shape, 1)).astype(int)]).T
    cell = np.append(picture[*sampled.T], np.arange(len(areas)))
    shares, covered = (areas / np.bincount(cell))[cell], evidence.cover[x, y]
    by_point = coo_array((shares * np.maximum(covered, 0), (cell, plan.nearest[x, y])), (len(areas), points)).tocsr()
    by_point.eliminate_zeros()
    return by_point, np.bincount(cell, shares * np.maximum(-covered, 0)).astype(float)


def _gains(cells: Cells, patches: Patches, plan: PlanView, evidence: Evidence) -> csc_array:
    """Returns the (cells, planes + 1) area that each plane explains in each cell, and last the area that is bare."""
    stands_for, bare = _areas_by_point(cells, plan, evidence, len(patches.points))
    # A point may take its own plane, or any that has points in a cell with that one.
    planar, count = np.flatnonzero(patches.owners >= 0), len(patches.planes)
    owning = coo_array((np.ones(len(planar)), (planar, patches.owners[planar])), (len(patches.points), count)).tocsr()
    present = stands_for @ owning
    options = (owning @ (present.T @ present)).tocoo()
    gaps = distances(patches.planes[options.col], patches.points[options.row]) / evidence.reach
    options.data = np.maximum(1 - gaps**2, 0.02)
    return hstack([stands_for @ options, coo_array(bare[:, None])], format="csc")
