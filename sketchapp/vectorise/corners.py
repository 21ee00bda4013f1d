"""Deciding which ends of strokes belong to one corner, and which lie on another stroke.

End 2i and end 2i + 1 belong to stroke i. Each has a window, long and narrow, in which its corner may lie.
"""

import heapq
import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Floats, unit
from sketchapp.geometry.segments import cross
from sketchapp.vectorise.stroke import Stroke, ends_of, weighted_median

OVERSHOOT = 2.0  # a pen misses a corner by this much more along its line than across it
CARE = 0.17  # no stroke misses by more than this share of its length, across the line
NEIGHBOURS = 12  # the most ends that are tried with each

Point = tuple[float, float]


class End(NamedTuple):
    x: float
    y: float
    dx: float  # outwards
    dy: float
    back: float
    reach: float
    length: float

    @classmethod
    def of(cls, stroke: Stroke, side: int) -> "End":
        (x, y), (dx, dy) = stroke.ends[side].tolist(), (stroke.direction * (2 * side - 1)).tolist()
        return cls(x, y, dx, dy, stroke.back[side], stroke.reach[side], stroke.length)

    def misfit(self, point: Point, tolerance: float) -> float:
        """Up to 1 within the window."""
        x, y = point[0] - self.x, point[1] - self.y
        along, across = x * self.dx + y * self.dy, x * self.dy - y * self.dx
        if along < -0.6 * self.length - self.reach:
            return math.inf
        beyond = max(along - self.reach, -along - self.back, 0)
        slack = min(tolerance, CARE * (self.length + self.reach))
        return math.hypot(across, beyond / OVERSHOOT) / slack


def meeting_point(ends: list[End]) -> Point:
    """Nearest to all their lines, and to their windows along those lines."""
    x, y = sum(end.x for end in ends) / len(ends), sum(end.y for end in ends) / len(ends)
    pulls = [(1e-3, 0.0)] * len(ends)  # along each line: how hard, and to where
    for _ in range(3):
        xx = xy = yy = bx = by = 0.0
        for end, (pull, to) in zip(ends, pulls, strict=True):
            weight = math.sqrt(end.length / ends[0].length)
            for dx, dy, strength, offset in ((end.dy, -end.dx, weight, 0.0), (end.dx, end.dy, weight * pull, to)):
                target = strength * ((end.x - x) * dx + (end.y - y) * dy + offset)
                xx, xy, yy = xx + strength * dx * dx, xy + strength * dx * dy, yy + strength * dy * dy
                bx, by = bx + target * dx, by + target * dy
        determinant = xx * yy - xy * xy
        x, y = x + (yy * bx - xy * by) / determinant, y + (xx * by - xy * bx) / determinant
        before = list(pulls)
        for index, end in enumerate(ends):
            along = (x - end.x) * end.dx + (y - end.y) * end.dy
            if not -end.back <= along <= end.reach:
                pulls[index] = (OVERSHOOT**-2, min(max(along, -end.back), end.reach))
        if pulls == before:
            break
    return x, y


class CornerClusters:
    """Groups of ends. `tolerance` is how well the drawing's lines meet; an end left over may go as far as `stretch`."""

    def __init__(self, strokes: list[Stroke], tolerance: float, stretch: float) -> None:
        self.strokes, self.tolerance = strokes, tolerance
        self.ends = [End.of(stroke, side) for stroke in strokes for side in (0, 1)]
        self.group = [[end] for end in range(len(self.ends))]  # for each end, all the ends at its corner
        self._lines = ends_of(strokes)
        self._tree, self._tips = shapely.STRtree(shapely.linestrings(self._lines)), KDTree(self._lines.reshape(-1, 2))
        near = self._neighbours(tolerance)
        self._gather(near)
        self._merge(near, tolerance, set(range(len(self.ends))))
        self._landings = {
            end: self._landing(end, tolerance) or self._clear_landing(end, stretch / 3) for end in self._alone()
        }
        loose = {end for end, landing in self._landings.items() if landing is None or strokes[end // 2].hidden}
        self._strays = set(self._alone())
        self._merge(self._neighbours(stretch), stretch, loose)
        for end in self._alone():
            self._landings[end] = self._landings[end] or self._landing(end, max(tolerance, stretch / 3))

    def groups(self) -> list[list[int]]:
        return [group for end, group in enumerate(self.group) if group[0] == end]

    def place(self, group: list[int]) -> Point:
        if len(group) > 1:
            agreed = [end for end in group if end not in self._strays]
            return meeting_point([self.ends[end] for end in (agreed if len(agreed) > 1 else group)])
        return self._landings.get(group[0]) or self.ends[group[0]][:2]

    def strokes_at(self, points: Floats) -> list[list[int]]:
        """Pairs of a point's index and that of a stroke which comes within the tolerance of it."""
        return self._tree.query(shapely.points(points), "dwithin", self.tolerance).T.tolist()

    def _alone(self) -> list[int]:
        return [end for end, group in enumerate(self.group) if len(group) == 1]

    def _neighbours(self, tolerance: float) -> list[list[int]]:
        """For each end, those whose windows may overlap its own."""
        table = np.array(self.ends)
        radii = table[:, 4:6].max(axis=1) + OVERSHOOT * np.minimum(tolerance, CARE * (table[:, 6] + table[:, 5]))
        distances, others = self._tips.query(table[:, :2], min(NEIGHBOURS + 1, len(table)))
        near: list[set[int]] = [set() for _ in table]
        for end, column in np.argwhere(distances <= radii[:, None] + radii[others]).tolist():
            if (other := int(others[end, column])) // 2 != end // 2:
                near[end].add(other)
                near[other].add(end)
        return [sorted(ends) for ends in near]

    def _gather(self, near: list[list[int]]) -> None:
        """The points that most ends agree on come first: two lines may cross by chance, but three seldom do."""

        def support(point: Point, among: Iterable[int]) -> tuple[int, float, list[int]]:
            fits = sorted((self.ends[end].misfit(point, self.tolerance), end) for end in among)
            best = {end // 2: (misfit, end) for misfit, end in reversed(fits) if misfit <= 1}.values()
            cost = sum(misfit + math.dist(point, self.ends[end][:2]) / self.ends[end].length for misfit, end in best)
            return -len(best), cost, sorted(end for _, end in best)

        heap = []
        for end, others in enumerate(near):
            for other in (other for other in others if other > end):
                point = meeting_point([self.ends[end], self.ends[other]])
                if all(self.ends[each].misfit(point, self.tolerance) <= 1 for each in (end, other)):
                    heap.append((*support(point, {*others, *near[other]}), point))
        heapq.heapify(heap)
        while heap:
            _, _, group, point = heapq.heappop(heap)
            free = [end for end in group if len(self.group[end]) == 1]
            if free == group:
                self._unite(group)
            elif len(free) > 1:
                heapq.heappush(heap, (*support(point, free), point))

    def _merge(self, near: list[list[int]], tolerance: float, movable: set[int]) -> None:
        """Join groups that fit together, best first, if one of them holds a movable end."""

        def misfit(first: int, second: int) -> float:
            both = self.group[first] + self.group[second]
            if len({end // 2 for end in both}) < len(both):
                return math.inf
            settled = [self.ends[end] for end in both if end not in movable]
            point = meeting_point(settled if len(settled) > 1 else [self.ends[end] for end in both])
            return max(self.ends[end].misfit(point, tolerance) for end in both)

        pairs = sorted((misfit(end, other), end, other) for end in movable for other in near[end])
        for cost, end, other in pairs:
            if cost <= 1.5 and misfit(end, other) <= 1 and not self._would_join_corners(end, other, movable):
                self._unite(self.group[end] + self.group[other])

    def _would_join_corners(self, first: int, second: int, movable: set[int]) -> bool:
        """A stray end that has joined one corner must not drag a second one in."""
        return all(len(set(self.group[end]) - movable) > 1 for end in (first, second))

    def _unite(self, group: list[int]) -> None:
        group = sorted(group)
        for end in group:
            self.group[end] = group

    def _clear_landing(self, index: int, tolerance: float) -> Point | None:
        """One that is much nearer than any corner."""
        landing, tip = self._landing(index, tolerance), self.ends[index][:2]
        return landing if landing and 4 * math.dist(tip, landing) < self._tips.query(landing, 2)[0][1] else None

    def _landing(self, index: int, tolerance: float) -> Point | None:
        """Where an end meets the side of another stroke."""
        end, way = self.ends[index], self.strokes[index // 2].direction
        tip, radius = np.array(end[:2]), max(end.back, end.reach) + OVERSHOOT * tolerance
        hosts = self._lines[self._tree.query(shapely.Point(tip), "dwithin", radius)]
        hosts = hosts[np.abs(cross(way, unit(hosts[:, 1] - hosts[:, 0]))) > 0.1]
        offsets, runs = hosts[:, 0] - tip, hosts[:, 1] - hosts[:, 0]
        ahead, shares = np.array([cross(offsets, runs), cross(offsets, way)]) / cross(way, runs)
        on_host = (shares > 0) & (shares < 1)
        costs = np.abs(ahead) / np.linalg.norm(runs, axis=1) ** 0.5
        met = sorted(zip(costs[on_host].tolist(), (tip + np.outer(ahead[on_host], way)).tolist(), strict=True))
        return next(((x, y) for _, (x, y) in met if end.misfit((x, y), tolerance) <= 1), None)


def sloppiness(strokes: list[Stroke], limit: float) -> float:
    """The usual distance from an end to the nearest end of a line that runs another way. Past `limit` there is none."""
    points = ends_of(strokes).reshape(-1, 2)
    directions = np.repeat([stroke.direction for stroke in strokes], 2, axis=0)
    lengths = np.repeat([stroke.length for stroke in strokes], 2)
    distances, others = KDTree(points).query(points, min(NEIGHBOURS, len(points)))
    across = np.abs(cross(directions[:, None], directions[others])) > 0.2
    gaps: Floats = np.where(across & (lengths[others] > 0.15 * lengths[:, None]), distances, np.inf).min(axis=1)
    met = gaps < limit
    return weighted_median(gaps[met], lengths[met]) if met.any() else 0.0
