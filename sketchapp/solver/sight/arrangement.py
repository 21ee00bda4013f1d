"""The lines in sight as a plane graph: junctions, the segments between them, and the regions that they enclose."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely
from networkx.utils import UnionFind

from sketchapp.faces.noise import USUAL, line_vectors
from sketchapp.geometry.arrays import Flags, Floats, Ints, norms
from sketchapp.geometry.segments import closest_points, cross, crossings, feet
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.sight.gaps import NONE, Link

# Lengths are shares of the diagonal.
TOUCH = 0.011  # a loose end this near a line ends on it
GRAZE = 0.02  # a line that crosses another by less only touches it
GENTLE = 0.05, 0.5  # radians: the least and the greatest bend of a curve that is drawn as lines
COINCIDENT = 5e-5
OUTSIDE = -1

Pair = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Junctions are numbered as the sketch's vertices. A *dart* is a segment in one direction: dart 2s runs segment s
    forwards, and 2s + 1 backwards."""

    sketch: NormalisedDrawing
    page: Floats  # (n, 2) the junctions, with each loose end moved onto the line that it ends on
    ends: Ints  # (s, 2) junctions
    lines: Ints  # (s, 2) the vertices of the whole line that each segment is part of, in the same direction
    bridges: Flags  # (s,) not drawn: a guess at a line that was too short to draw
    junction_of: Ints  # (n,) for each vertex; several may coincide

    @staticmethod
    def of(sketch: NormalisedDrawing, links: list[Link]) -> Arrangement | None:
        """The arrangement of the solid lines and their links, or None if they enclose nothing."""
        lines = sketch.drawing.edges[~sketch.drawing.hidden]
        touching, stubs = contacts(sketch, links)[0], [link for link in links if link.place is not None]
        shorts = [(link.vertex, link.other) for link in links if link.other != NONE]
        for end, stub in enumerate(stubs, len(sketch.page)):
            touching.add((end, stub.bar))
            shorts.append((stub.vertex, end))
        sketch = sketch.with_points(np.array([stub.place for stub in stubs]).reshape(-1, 2))
        page, junction_of, stops = _joined(sketch, lines, touching)
        segments: dict[tuple[int, int], tuple[int, int]] = {}
        for (a, b), passed in zip(lines.tolist(), stops, strict=True):
            along = sorted(passed, key=lambda stop: (page[stop] - page[a]) @ (page[b] - page[a]))
            for start, end in pairwise(junction_of[[a, *along, b]].tolist()):
                if start != end and (end, start) not in segments:
                    segments[start, end] = a, b
        drawn = len(segments)
        for (a, b), (start, end) in zip(shorts, junction_of[np.array(shorts, np.int64)].tolist(), strict=True):
            if start != end and (end, start) not in segments:
                segments.setdefault((start, end), (a, b))
        ends = np.array(list(segments)).reshape(-1, 2)
        if not (kept := _without_loose_ends(ends)).any():
            return None
        bridges = np.arange(len(ends)) >= drawn
        return Arrangement(
            sketch, page, ends[kept], np.array(list(segments.values()))[kept], bridges[kept], junction_of
        )

    @cached_property
    def around(self) -> list[list[int]]:
        """For each junction, the darts that leave it, anticlockwise."""
        around: list[list[int]] = [[] for _ in self.page]
        origins = self.ends.ravel().tolist()
        for dart in np.argsort(_headings(self.page, self.ends), kind="stable").tolist():
            around[origins[dart]].append(dart)
        return around

    @cached_property
    def headings(self) -> Floats:
        """Each dart's heading, taken from its whole line."""
        return _headings(self.sketch.page, self.lines)

    @cached_property
    def loose(self) -> Flags:
        """The darts that start at a line's loose end, which was drawn up to the junction but not joined to it."""
        origins = self.lines.ravel()
        alone = (
            np.bincount(self.sketch.drawing.edges[~self.sketch.drawing.hidden].ravel(), minlength=len(self.page)) == 1
        )
        bridged = np.isin(self.ends.ravel(), self.ends[self.bridges])
        return alone[origins] & (self.junction_of[origins] == self.ends.ravel()) & ~bridged

    @cached_property
    def regions(self) -> list[list[list[int]]]:
        """Each as its cycles of darts, with the region on their left: its outline, then any islands."""
        before = {dart: darts[k - 1] for darts in self.around for k, dart in enumerate(darts)}
        cycles = []
        while before:
            cycle, dart = [], next(iter(before)) ^ 1
            while dart ^ 1 in before:
                cycle.append(dart)
                dart = before.pop(dart ^ 1)
            cycles.append(cycle)
        origins = self.ends.ravel()
        swept = cross(self.page[origins], self.page[self.ends[:, ::-1].ravel()])
        cycles.sort(key=lambda cycle: -swept[cycle].sum())
        regions = [[cycle] for cycle in cycles if swept[cycle].sum() > 0]
        for island in cycles[len(regions) : -1]:
            for region in reversed(regions):
                outline = origins[region[0]]
                if set(outline).isdisjoint(origins[island]) and shapely.contains_xy(
                    shapely.Polygon(self.page[outline]), *self.page[origins[island[0]]]
                ):
                    region.append(island)
                    break
        return regions

    @cached_property
    def sides(self) -> Ints:
        """(s, 2): the region to the left of each segment, and to its right. Flattened, it is each dart's left."""
        sides = np.full(self.ends.size, OUTSIDE)
        for index, region in enumerate(self.regions):
            sides[[dart for cycle in region for dart in cycle]] = index
        return sides.reshape(-1, 2)

    @cached_property
    def boxes(self) -> Floats:
        """(r + 1, 2, 2): each region's least and greatest corner. The last is the outside's."""
        boxes = np.tile([[np.inf], [-np.inf]], (len(self.regions) + 1, 1, 2))
        for extreme, which in ((np.minimum, 0), (np.maximum, 1)):
            extreme.at(boxes[:, which], self.sides.ravel(), self.page[self.ends.ravel()])
        return np.where(np.isfinite(boxes), boxes, 0.0)

    @cached_property
    def widths(self) -> Floats:
        """Each region's width, as twice its area over its perimeter. The last is the outside's, and is infinite."""
        swept = cross(self.page[self.ends.ravel()], self.page[self.ends[:, ::-1].ravel()])
        regions = self.sides.ravel() % (len(self.regions) + 1)
        return np.append((np.bincount(regions, swept) / np.bincount(regions, self.lengths.repeat(2)))[:-1], np.inf)

    @cached_property
    def bare_islands(self) -> Ints:
        """For each dart that goes round an island with no lines in it, outside that: how many sides it has; else 0."""
        bare, across = np.zeros(self.ends.size, np.int64), self.sides[:, ::-1].ravel()
        for island in (island for region in self.regions for island in region[1:]):
            bare[island] = 0 if np.ptp(across[island]) else len(island)
        return bare

    @cached_property
    def on_curves(self) -> Flags:
        """The segments from both of whose ends another runs on with a gentle bend, as an arch's do."""
        origins, bends = self.ends.ravel(), np.abs(np.sin((self.headings[:, None] + np.pi - self.headings) / 2))
        gentle = (origins[:, None] == origins) & (bends > GENTLE[0] / 2) & (bends < GENTLE[1] / 2)
        return gentle.any(axis=1).reshape(-1, 2).all(axis=1)

    def underside(self, flattest: float) -> Flags:
        """The segments with the outside below them, whose headings have a cosine of more than `flattest`."""
        rightwards, (left, right) = np.cos(self.headings[::2]), (self.sides == OUTSIDE).T
        return (right & (rightwards > flattest)) | (left & (rightwards < -flattest))

    @cached_property
    def widest_gap(self) -> float:
        """The furthest that a loose end was moved."""
        return float(norms(self.page[self.junction_of] - self.sketch.page).max())

    @cached_property
    def lengths(self) -> Floats:
        return norms(line_vectors(self.page, self.ends))


def _headings(page: Floats, ends: Ints) -> Floats:
    run, rise = line_vectors(page, ends).T
    return np.column_stack([np.arctan2(rise, run), np.arctan2(-rise, -run)]).ravel()


def contacts(sketch: NormalisedDrawing, links: list[Link]) -> tuple[set[Pair], list[Pair]]:
    """Each vertex that touches a solid line, with that line; and the pairs of lines that cross outright."""
    page, lines = sketch.page, sketch.drawing.edges[~sketch.drawing.hidden]
    degrees, gaps, clashes = np.bincount(lines.ravel(), minlength=len(page)), feet(page, page[lines])[0], []
    gaps[lines.T, np.arange(len(lines))] = np.inf
    gaps[degrees == 0] = np.inf
    touching = {(vertex, line) for vertex, line in np.argwhere(gaps < COINCIDENT).tolist()}
    touching |= {(link.vertex, link.bar) for link in links if link.is_contact}
    for first, second in crossings(page[lines], page[lines]).tolist():
        ends = [(vertex, line) for own, line in ((first, second), (second, first)) for vertex in lines[own].tolist()]
        if first < second and len({vertex for vertex, _ in ends}) == 4 and touching.isdisjoint(ends):
            if gaps[nearest := min(ends, key=gaps.__getitem__)] > GRAZE + (degrees[nearest[0]] > 1) * sketch.noise:
                clashes.append((first, second))
            else:
                touching.add(nearest)
    return touching, clashes


def _joined(sketch: NormalisedDrawing, lines: Ints, touching: set[Pair]) -> tuple[Floats, Ints, list[list[int]]]:
    """Where each vertex is put, the junction that it joins, and the vertices that end up along each line."""
    page, degrees = sketch.page.copy(), np.bincount(lines.ravel(), minlength=len(sketch.page))
    slack = min(sketch.noise, USUAL)
    junctions, stops = UnionFind(range(len(page))), [list[int]() for _ in lines]
    for vertex, line in sorted(touching):
        foot = closest_points(sketch.page[None, lines[line]], sketch.page[vertex])[0]
        corner = int(lines[line, norms(sketch.page[lines[line]] - foot).argmin()])
        reach = max(1.5 * slack, 2e-3) if degrees[vertex] < 2 else COINCIDENT
        if near := [other for other in (corner, *stops[line]) if np.hypot(*(foot - page[other])) < reach]:
            junctions.union(vertex, near[0])
        else:
            stops[line].append(vertex)
            page[vertex] = foot if degrees[vertex] == 1 else page[vertex]
    junction_of = np.arange(len(page))
    for group in map(sorted, junctions.to_sets()):
        junction_of[group] = max(group, key=degrees.__getitem__)
    return page, junction_of, stops


def _without_loose_ends(ends: Ints) -> Flags:
    """The segments that are left once every branch that leads nowhere is pruned."""
    kept = np.ones(len(ends), bool)
    while (loose := kept & (np.bincount(ends.ravel(), kept.repeat(2))[ends] == 1).any(axis=1)).any():
        kept &= ~loose
    return kept
