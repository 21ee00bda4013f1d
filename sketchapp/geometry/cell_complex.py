"""A box cut by planes into convex cells, which share their facets and vertices.

Each vertex is put on one side of each plane once, and each edge is cut once, so the cells fit together whatever the
rounding. A plane need not cut every cell that it meets.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.kernels import kernel, kernel_part

ON_PLANE = 3e-8  # suits a box of about unit size
BEYOND = 0  # the cell that stands for all that is outside the box
WALLS = 6  # the box's own planes come first


@dataclass(frozen=True, eq=False)
class CellComplex:
    planes: Floats  # (p, 4): the unit normal, and normal · point
    points: Floats  # (v, 3)
    rings: Ints  # each facet's vertices in turn, anticlockwise about its plane's normal
    starts: Ints  # (f + 1,) where each facet's begin
    facets: Ints  # (f, 3): its plane, the cell behind it, and the cell in front
    parents: Ints  # (c,) the cell of the complex before the last `cut` that each is part of
    halvings: tuple[
        Ints, ...
    ] = ()  # for each plane after the walls, the cells that it cut, in the order of their new halves

    @staticmethod
    def box(low: Floats, high: Floats) -> CellComplex:
        points = np.array(list(product(*zip(low, high, strict=True))))
        rings = np.array([0, 1, 3, 2, 0, 4, 5, 1, 0, 2, 6, 4, 4, 6, 7, 5, 2, 3, 7, 6, 1, 5, 7, 3])
        planes = np.column_stack([np.vstack([-np.eye(3), np.eye(3)]), np.r_[-low, high]])
        facets = np.array([(plane, 1, BEYOND) for plane in range(WALLS)])
        return CellComplex(planes, points, rings, np.arange(0, 25, 4), facets, np.arange(2))

    def cut(self, planes: Floats, reaches: Floats, most: int, among: Flags | None = None) -> CellComplex:
        """Returns the complex cut by each of (k, 4) planes in turn, through all cells or those flagged.

        Once there are `most` cells, a plane cuts only those near its reach, a (2, 3) least and greatest corner.
        """
        parents, halvings = np.arange(len(self.parents)), list(self.halvings)
        among = parents != BEYOND if among is None else among
        arrays, everywhere = (self.points, self.rings, self.starts, self.facets), np.outer([-np.inf, np.inf], [1, 1, 1])
        for index, (plane, reach) in enumerate(zip(planes, reaches, strict=True), len(self.planes)):
            cut = _cut(*arrays, plane, index, among[parents], reach if len(parents) > most else everywhere)
            arrays, halved = cut[:4], cut[4]
            parents = np.concatenate([parents, parents[halved]])
            halvings.append(halved)
        return CellComplex(np.vstack([self.planes, planes]), *arrays, parents, tuple(halvings))

    def cells_at(self, points: Floats) -> Ints:
        """The cell that holds each of (n, 3) points."""
        outside = (points @ self.planes[:WALLS, :3].T > self.planes[:WALLS, 3]).any(axis=1)
        rays = np.stack([points, points], axis=1)
        return np.where(outside, BEYOND, _trace(*self._tree, rays, np.arange(len(self.parents)))[0])

    def crossings(self, rays: Floats) -> Ints:
        """Returns, for each cell, how many of (n, 2, 3) straight segments pass through it."""
        return _trace(*self._tree, np.ascontiguousarray(rays), self.parents)[1]

    def meet(self, rays: Floats, some: Flags) -> Flags:
        """Whether each of the segments passes through a flagged cell."""
        return _trace(*self._tree, np.ascontiguousarray(rays), some.astype(np.int64))[0] > 0

    @cached_property
    def _tree(self) -> tuple[Floats, Ints, Ints]:
        """The binary space partition. Each cell past the box's own came of one halving, and stands for it here: its
        plane, the first halving of each cell, and the next halving of the same cell. 0 is none."""
        halved = np.concatenate([[BEYOND, BEYOND], *self.halvings]).astype(np.int64)
        planes = np.repeat(self.planes[WALLS - 1 :], [2, *map(len, self.halvings)], axis=0)
        order = np.argsort(halved, kind="stable")[2:]
        firsts, nexts = np.zeros((2, len(halved)), np.int64)
        firsts[halved[order[::-1]]] = order[::-1]
        nexts[order[:-1]] = order[1:] * (halved[order[:-1]] == halved[order[1:]])
        return planes, firsts, nexts

    @cached_property
    def owners(self) -> Ints:
        """The facet of each entry in `rings`."""
        return np.arange(len(self.facets)).repeat(np.diff(self.starts))

    @cached_property
    def following(self) -> Ints:
        """The next vertex round the facet, for each entry in `rings`."""
        following = np.roll(self.rings, -1)
        following[self.starts[1:] - 1] = self.rings[self.starts[:-1]]
        return following

    @cached_property
    def centres(self) -> Floats:
        """The centres of the facets."""
        return np.add.reduceat(self.points.take(self.rings, axis=0), self.starts[:-1]) / np.diff(self.starts)[:, None]

    @cached_property
    def areas(self) -> Floats:
        return _areas(self.planes, self.points, self.rings, self.starts, self.facets)

    @cached_property
    def volumes(self) -> Floats:
        cones, count = self.areas * self.planes[self.facets[:, 0], 3] / 3, len(self.parents)
        return np.abs(np.bincount(self.facets[:, 1], cones, count) - np.bincount(self.facets[:, 2], cones, count))

    @cached_property
    def outermost(self) -> Flags:
        """The cells that reach the box's walls, and the one beyond them."""
        outermost = np.zeros(len(self.parents), bool)
        outermost[self.facets[self.facets[:, 0] < WALLS, 1:]] = True
        return outermost


@kernel
def _trace(planes: Floats, firsts: Ints, nexts: Ints, rays: Floats, marks: Ints) -> tuple[Ints, Ints]:
    """The greatest mark among the cells that each ray passes through, and the number of rays through each cell."""
    found, counts = np.zeros(len(rays), np.int64), np.zeros(len(firsts), np.int64)
    waiting, spans = np.empty(len(firsts), np.int64), np.empty((len(firsts), 2))
    for ray in range(len(rays)):
        waiting[0], spans[0, 0], spans[0, 1], count = 1, 0.0, 1.0, 1
        while count:
            count -= 1
            cell, low, high = waiting[count], spans[count, 0], spans[count, 1]
            halving = firsts[cell]
            while halving:
                height, climb = -planes[halving, 3], 0.0
                for axis in range(3):
                    height += planes[halving, axis] * rays[ray, 0, axis]
                    climb += planes[halving, axis] * (rays[ray, 1, axis] - rays[ray, 0, axis])
                starts_in_front, ends_in_front = height + low * climb > 0, height + high * climb > 0
                if starts_in_front and ends_in_front:
                    cell, halving = halving, firsts[halving]
                    continue
                if starts_in_front:
                    waiting[count], spans[count, 0], spans[count, 1] = halving, low, -height / climb
                    low, count = -height / climb, count + 1
                elif ends_in_front:
                    waiting[count], spans[count, 0], spans[count, 1] = halving, -height / climb, high
                    high, count = -height / climb, count + 1
                halving = nexts[halving]
            found[ray] = max(found[ray], marks[cell])
            counts[cell] += 1
    return found, counts


@kernel
def _areas(planes: Floats, points: Floats, rings: Ints, starts: Ints, facets: Ints) -> Floats:
    areas = np.zeros(len(facets))
    for facet in range(len(facets)):
        a = rings[starts[facet + 1] - 1]
        for b in rings[starts[facet] : starts[facet + 1]]:
            for axis in range(3):
                i, j = (axis + 1) % 3, (axis + 2) % 3
                areas[facet] += planes[facets[facet, 0], axis] * (
                    points[a, i] * points[b, j] - points[a, j] * points[b, i]
                )
            a = b
    return np.abs(areas) / 2


@kernel
def _cut(
    points: Floats, rings: Ints, starts: Ints, facets: Ints, plane: Floats, index: int, among: Flags, reach: Floats
) -> tuple[Floats, Ints, Ints, Ints, Ints]:
    """The new arrays, and the cells that were halved. Each keeps its number behind the plane, and gets a new one."""
    heights, sides = np.empty(len(points)), np.empty(len(points), np.int64)  # 1 behind, 2 in front, 0 on the plane
    for vertex in range(len(points)):
        height = points[vertex, 0] * plane[0] + points[vertex, 1] * plane[1] + points[vertex, 2] * plane[2] - plane[3]
        heights[vertex], sides[vertex] = height, (height < -ON_PLANE) + 2 * (height > ON_PLANE)
    facet_sides, cell_sides = np.zeros(len(facets), np.int64), np.zeros(len(among), np.int8)
    near, crossed = np.zeros(len(among), np.int8), 0  # a bit for each of the reach's six walls that a vertex is within
    for facet in range(len(facets)):
        for entry in range(starts[facet], starts[facet + 1]):
            facet_sides[facet] |= sides[rings[entry]]
        crossed += facet_sides[facet] == 3
        for cell in (facets[facet, 1], facets[facet, 2]):
            cell_sides[cell] |= facet_sides[facet]
            for entry in range(starts[facet], starts[facet + 1] if facet_sides[facet] == 3 else 0):
                for axis in range(3):
                    place = points[rings[entry], axis]
                    near[cell] |= (place >= reach[0, axis]) << axis | (place <= reach[1, axis]) << axis + 3
    halved = np.flatnonzero(among & (cell_sides == 3) & (near == 63))
    fronts = np.arange(len(among))
    for k in range(len(halved)):
        fronts[halved[k]] = len(among) + k

    # Each cut edge is listed under its end behind the plane.
    heads, cuts, made = np.full(len(points), -1), np.empty((2 * crossed, 2), np.int64), 0
    grown = np.empty((len(points) + 2 * crossed, 3))
    for vertex in range(len(points)):
        for axis in range(3):
            grown[vertex, axis] = points[vertex, axis]
    for facet in range(len(facets)):
        a = rings[starts[facet + 1] - 1]
        for entry in range(starts[facet], starts[facet + 1] if _is_split(facets, facet_sides, fronts, facet) else 0):
            b = rings[entry]
            if sides[a] | sides[b] == 3 and _cut_on(heads, cuts, sides, a, b) < 0:
                behind, front = (a, b) if sides[a] == 1 else (b, a)
                cuts[made, 0], cuts[made, 1], heads[behind] = front, heads[behind], made
                for axis in range(3):
                    run = points[b, axis] - points[a, axis]
                    grown[len(points) + made, axis] = points[a, axis] + run * heights[a] / (heights[a] - heights[b])
                made += 1
            a = b

    new_rings, new_facets = (
        np.empty(2 * len(rings) + 8 * crossed, np.int64),
        np.empty((len(facets) + crossed + len(halved), 3), np.int64),
    )
    new_starts, count, size = np.zeros(len(new_facets) + 1, np.int64), 0, 0
    rims, rim_count = np.empty(2 * len(rings) + 4 * crossed, np.int64), 0  # a halved cell and a vertex of its cap
    total = len(points) + made
    for facet in range(len(facets)):
        split = _is_split(facets, facet_sides, fronts, facet)
        for half in range(1, 2 + split):
            side, a = half if split else facet_sides[facet], rings[starts[facet + 1] - 1]
            for entry in range(starts[facet], starts[facet + 1]):
                b = rings[entry]
                between = _cut_on(heads, cuts, sides, a, b) if sides[a] | sides[b] == 3 else -1
                for vertex in (len(points) + between if between >= 0 else -1, b if not sides[b] & ~side else -1):
                    if vertex >= 0:
                        new_rings[size] = vertex
                        size += 1
                        for cell in (facets[facet, 1], facets[facet, 2]):
                            if side == 1 and fronts[cell] != cell and (vertex != b or not sides[b]):
                                rims[rim_count] = cell * total + vertex
                                rim_count += 1
                a = b
            new_facets[count, 0] = facets[facet, 0]
            for k in (1, 2):
                new_facets[count, k] = fronts[facets[facet, k]] if side == 2 else facets[facet, k]
            count += 1
            new_starts[count] = size

    rims, first = np.unique(rims[:rim_count]), 0
    for cell in halved:
        last = int(np.searchsorted(rims, (cell + 1) * total))
        for vertex in _anticlockwise(grown, rims[first:last] - cell * total, plane):
            new_rings[size] = vertex
            size += 1
        new_facets[count, 0], new_facets[count, 1], new_facets[count, 2] = index, cell, fronts[cell]
        count, first = count + 1, last
        new_starts[count] = size
    return grown[:total], new_rings[:size], new_starts[: count + 1], new_facets[:count], halved


@kernel_part
def _is_split(facets: Ints, facet_sides: Ints, fronts: Ints, facet: int) -> bool:
    behind, front = facets[facet, 1], facets[facet, 2]
    return facet_sides[facet] == 3 and (fronts[behind] != behind or fronts[front] != front)


@kernel_part
def _cut_on(heads: Ints, cuts: Ints, sides: Ints, a: int, b: int) -> int:
    """The number of the cut that was made in an edge, or -1."""
    cut, front = (heads[a], b) if sides[a] == 1 else (heads[b], a)
    while cut >= 0 and cuts[cut, 0] != front:
        cut = cuts[cut, 1]
    return cut


@kernel
def _anticlockwise(points: Floats, vertices: Ints, plane: Floats) -> Ints:
    """The corners of a convex polygon in the plane, in order about its normal."""
    axis = 0 if abs(plane[0]) > 0.55 else 1 if abs(plane[1]) > 0.55 else 2
    i, j, x, y, angles = (axis + 1) % 3, (axis + 2) % 3, 0.0, 0.0, np.empty(len(vertices))
    for vertex in vertices:
        x, y = x + points[vertex, i] / len(vertices), y + points[vertex, j] / len(vertices)
    for k in range(len(vertices)):
        angles[k] = np.arctan2(points[vertices[k], j] - y, points[vertices[k], i] - x) * plane[axis]
    return vertices[np.argsort(angles)]
