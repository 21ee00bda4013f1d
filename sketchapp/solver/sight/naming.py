"""A closed solid in the drawing's own terms: which of its corners were drawn, and where the other vertices lie."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import networkx as nx
import numpy as np

from sketchapp.faces.noise import PRECISE, line_headings
from sketchapp.geometry.arrays import Face, Flags, Floats, Ints, norms, sides
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.segments import feet
from sketchapp.solver.initialisation.depth import match_axes
from sketchapp.solver.sight.arrangement import TOUCH
from sketchapp.solver.sight.closing import Closure
from sketchapp.solver.sight.junctions import FLAT
from sketchapp.solver.sight.surface import DRAWN_STRAIGHT

FURTHEST_CORNER = 0.05  # of the diagonal: a drawn corner that the solid lacks is put on an edge this near
Line = tuple[int, int]


def _bent(drawing: Drawing) -> Flags:
    """The vertices at which several lines meet, and no two of those are one straight line."""
    origins, ways = drawing.edges.ravel(), np.exp(1j * line_headings(drawing)).repeat(2)
    ways[1::2] *= -1
    straight = (origins[:, None] == origins) & (np.abs(ways[:, None] + ways) < DRAWN_STRAIGHT)
    return (drawing.degrees > 1) & (np.bincount(origins, straight.any(axis=1), len(drawing.vertices)) == 0)


@dataclass(frozen=True, eq=False)
class NamedSolid:
    """Vertices are numbered as the sketch's, and then come the corners that were not drawn."""

    closure: Closure

    @cached_property
    def _in_sight(self) -> tuple[Floats, Flags]:
        """Where the surface has each of the sketch's vertices, or NaN, and which of them it has as real corners."""
        relief = self.closure.relief
        surface, arrangement = relief.surface, relief.surface.arrangement
        points, real = np.full((len(arrangement.page), 3), np.nan), np.zeros(len(arrangement.page), bool)
        # Each vertex is where its own lines start. Of several such places, a corner is best, and then a stem.
        vertices, corners = (
            arrangement.lines.ravel(),
            np.minimum(surface.corners.searchsorted(surface.sectors), len(surface.corners) - 1),
        )
        own = (arrangement.junction_of[vertices] == arrangement.ends.ravel()) & (surface.edge_of.repeat(2) >= 0)
        is_corner = surface.corners[corners] == surface.sectors
        passed = np.flatnonzero(own & ~is_corner)
        ends = relief.see(relief.corners)[surface.edges[surface.edge_of[passed // 2]]]
        runs = ends[:, 1] - ends[:, 0]
        shares = np.vecdot(relief.page[arrangement.ends.ravel()[passed]] - ends[:, 0, :2], runs[:, :2]) / (
            np.vecdot(runs[:, :2], runs[:, :2]) + 1e-300
        )
        points[vertices[passed]] = relief.unsee(ends[:, 0] + shares[:, None] * runs)
        creases = np.bincount(surface.edges[surface.creases].ravel(), minlength=len(surface.corners))
        darts = np.flatnonzero(own & is_corner)
        darts = darts[np.argsort(creases[corners[darts]], kind="stable")]
        points[vertices[darts]] = relief.corners[corners[darts]]
        alone = np.array([len(arrangement.around[junction]) < 3 for junction in surface.junctions])
        # Where a seam ends on an edge that was drawn straight through, that edge stays whole.
        real[vertices[darts]] = (((creases > 1) | alone) & (surface.kinks > DRAWN_STRAIGHT))[corners[darts]]
        drawing = arrangement.sketch.drawing
        # A line that stops well short of another ends in a corner, from which the next was too short to draw.
        real |= norms(arrangement.page[arrangement.junction_of] - drawing.vertices) > TOUCH / 2
        # So may any loose end, in a drawing that leaves out short lines, or that has no likely solid without.
        sketchy = surface.added.any() or self.closure.edge_on or self.closure.misdrawn
        real |= (drawing.degrees == 1) & bool(sketchy)
        real[vertices] |= _bent(drawing)[vertices]
        return points, real

    @cached_property
    def _matches(self) -> dict[int, int]:
        """The sketch's vertex for each of the closure's corners that has one."""
        relief, corners = self.closure.relief, self.closure.points
        sketch, (points, real) = relief.surface.arrangement.sketch, self._in_sight
        gaps = norms(corners[:, None] - points) / (3 * relief.margin) + 0.3 * ~real
        unseen = self._dashed & np.isnan(points[:, 0])
        gaps[:, unseen] = norms(relief.see(corners)[:, None, :2] - sketch.page[unseen]) / self._reach + 0.3
        if relief.shape.noise < PRECISE:
            # In an isometric view, faces are seen edge on, and lines end at their far corners.
            on_page = norms(relief.see(corners)[:, None, :2] - sketch.page) < PRECISE
            bare = relief.cover(corners, relief.margin, -PRECISE)[0] < relief.margin
            gaps = np.where(on_page & bare[:, None], np.fmin(gaps, 1.2), gaps)
        matches: dict[int, int] = {}
        for corner, vertex in sorted(np.argwhere(gaps < 1.3).tolist(), key=lambda pair: gaps[*pair]):
            if corner not in matches and vertex not in matches.values():
                matches[corner] = vertex
        return matches

    @cached_property
    def _dashed(self) -> Flags:
        drawing = self.closure.relief.surface.arrangement.sketch.drawing
        return np.isin(np.arange(len(drawing.vertices)), drawing.edges[drawing.hidden])

    @cached_property
    def _retraced(self) -> Flags:
        """The vertices of lines that enclose nothing, but run along lines that do."""
        arrangement = self.closure.relief.surface.arrangement
        along = feet(arrangement.sketch.page, arrangement.page[arrangement.ends])[0].min(axis=1) < self._reach
        return along & np.isnan(self._in_sight[0][:, 0]) & ~self._dashed

    @property
    def _reach(self) -> float:
        return 0.015 + 4 * self.closure.relief.shape.noise

    @cached_property
    def _names(self) -> Ints:
        """The vertex of each of the closure's corners."""
        names = np.full(len(self.closure.points), -1)
        names[list(self._matches)] = list(self._matches.values())
        names[names < 0] = len(self._dashed) + np.arange(np.count_nonzero(names < 0))
        return names

    @cached_property
    def _placed(self) -> tuple[Floats, dict[Line, list[int]], list[Line]]:
        """All the vertices; those that lie along each edge, in order; and the lines that stand out from the solid."""
        closure, relief = self.closure, self.closure.relief
        sketch, count = relief.surface.arrangement.sketch, len(self._dashed)
        points = np.full((max(self._names.max() + 1, count), 3), np.nan)
        points[:count] = self._in_sight[0]
        points[self._names] = closure.points
        edges, others = self._names[closure.edges], np.setdiff1d(np.arange(count), self._names)
        gaps, shares = feet(points[others], points[edges])
        seen = relief.see(points)
        gaps[self._in_sight[1][others]] *= 3 * relief.margin / FURTHEST_CORNER
        for place in np.flatnonzero(np.isnan(points[others, 0]) & (self._dashed | self._retraced)[others]).tolist():
            gaps[place], shares[place] = np.squeeze(feet(sketch.page[others[[place]]], seen[edges, :2]), 1)
            gaps[place] *= 3 * relief.margin / self._reach
        stops: dict[Line, list[int]] = {}
        along: dict[Line, list[tuple[float, int]]] = {}
        for place in np.flatnonzero(gaps.min(axis=1, initial=np.inf) < 3 * relief.margin).tolist():
            a, b = edges[edge := gaps[place].argmin()].tolist()
            along.setdefault((a, b), []).append((shares[place, edge], int(others[place])))
        for (a, b), own in along.items():
            # They are kept apart, from each other and from the ends, so that no edge has no length.
            places, stops[a, b] = np.array([share for share, _ in sorted(own)]), [stop for _, stop in sorted(own)]
            stops[b, a] = stops[a, b][::-1]
            if np.diff([0, *places, 1]).min() < 1e-3:
                places = 0.98 * places + 0.02 * np.arange(1, len(own) + 1) / (len(own) + 1)
            points[stops[a, b]] = points[a] + np.outer(places, points[b] - points[a])
        return points, stops, self._place_loose_lines(points)

    def _place_loose_lines(self, points: Floats) -> list[Line]:
        """Each lies on a face, unless it leaves the solid along an axis or runs off the edge of it."""
        relief = self.closure.relief
        sketch = relief.surface.arrangement.sketch
        edges, count = sketch.drawing.edges, len(sketch.page)
        if not (loose := np.isnan(points[:count, 0])).any():
            return []
        nearness, matches = relief.see(points[:count])[:, 2], match_axes(sketch, edges, relief.settings)
        on_faces, standing = relief.nearness_at(sketch.page), []
        graph = nx.Graph()
        graph.add_edges_from(
            (a, b, {"line": line}) for line, (a, b) in enumerate(edges.tolist()) if loose[[a, b]].any()
        )
        for group in nx.connected_components(graph):
            root = min(group, key=lambda vertex: (loose[vertex], np.isnan(on_faces[vertex]), vertex))
            nearness[root] = np.nan_to_num(on_faces[root]) if loose[root] else nearness[root]
            for start, end in nx.bfs_edges(graph, root):
                line = graph.edges[start, end]["line"]
                axis = np.abs(matches.offsets[line]).argmin()
                follows = abs(matches.offsets[line, axis]) < 3
                along = nearness[start] + follows * matches.climbs[line, axis] * (1 if start < end else -1)
                rises = follows and not loose[root] and along > on_faces[end] + self._reach
                if loose[end]:
                    nearness[end] = along if rises or np.isnan(on_faces[end]) else on_faces[end]
                    standing += [(start, end)] * bool(nearness[end] != on_faces[end])
        nearness = np.where(np.isnan(nearness), np.nan_to_num(on_faces), nearness)
        points[:count][loose] = relief.unsee(np.column_stack([sketch.page, nearness])[loose])
        return standing

    @property
    def points(self) -> Floats:
        """All the vertices, in the solid's frame."""
        return self._placed[0]

    @property
    def standing(self) -> list[Line]:
        """The drawn lines that stand out from the solid."""
        return self._placed[2]

    @cached_property
    def faces(self) -> list[Face]:
        """A corner that was drawn stays one, even where its edge proves straight."""
        stops, real = self._placed[1], self._in_sight[1] | self._retraced
        loops = ([self._names[loop].tolist() for loop in face] for face in self.closure.faces)
        return [
            [
                [v for a, b in sides(loop) for v in (a, *filter(real.__getitem__, stops.get((a, b), ())))]
                for loop in face
            ]
            for face in loops
        ]

    @cached_property
    def lost(self) -> int:
        """How many drawn corners it does not pass through."""
        real = self._in_sight[1]
        return int(real.sum() - real[[v for v in set(self.edges.ravel().tolist()) if v < len(real)]].sum())

    @cached_property
    def edges(self) -> Ints:
        return np.array(sorted((a, b) for face in self.faces for loop in face for a, b in sides(loop) if a < b))

    @cached_property
    def inferred(self) -> list[Line]:
        """The stretches of the edges that no line was drawn for."""
        relief, stops = self.closure.relief, self._placed[1]
        drawing = relief.surface.arrangement.sketch.drawing
        stretches = np.array(
            [
                pair
                for a, b in self._names[self.closure.edges].tolist()
                for pair in pairwise([a, *stops.get((a, b), ()), b])
            ]
        )
        middles = self.points[stretches].mean(axis=1)
        lines = relief.surface.edges[~relief.surface.arrangement.bridges[relief.surface.segments]]
        drawn = feet(middles, relief.corners[lines])[0].min(axis=1) < 2 * relief.margin
        drawn |= feet(middles, self.points[drawing.edges[drawing.hidden]])[0].min(axis=1, initial=1) < 2 * relief.margin
        return [(a, b) for a, b in stretches[~drawn | (stretches >= len(self._dashed)).any(axis=1)].tolist()]

    @cached_property
    def markings(self) -> list[Line]:
        """The drawn lines that lie on a face: seams, and those that enclose nothing."""
        surface = self.closure.relief.surface
        arrangement, drawing = surface.arrangement, surface.arrangement.sketch.drawing
        creases = set(map(frozenset, [*arrangement.lines[surface.labels[::2] != FLAT].tolist(), *self.standing]))
        return [(a, b) for a, b in drawing.edges[~drawing.hidden].tolist() if frozenset((a, b)) not in creases]

    @cached_property
    def stray_dashes(self) -> list[Line]:
        """The dashed lines that are no hidden edge."""
        relief = self.closure.relief
        sketch = relief.surface.arrangement.sketch
        dashes = sketch.drawing.edges[sketch.drawing.hidden]
        samples = np.array([[0.9, 0.1], [0.5, 0.5], [0.1, 0.9]]) @ sketch.page[dashes]
        gaps = feet(samples.reshape(-1, 2), relief.see(self.closure.points)[self.closure.edges, :2])[0].min(axis=1)
        return [(a, b) for a, b in dashes[gaps.reshape(-1, 3).max(axis=1) > self._reach].tolist()]

    @cached_property
    def dash_ends(self) -> Floats:
        """(k, 2, 3): where a dashed line ends part way along an edge, the stretch of that edge up to there."""
        solid = self.closure.relief.surface.arrangement.sketch.drawing
        loose = self._dashed & ~np.isin(np.arange(len(self._dashed)), solid.edges[~solid.hidden])
        ends = [(a, stop) for (a, b), stops in self._placed[1].items() for stop in stops if a < b and loose[stop]]
        return self.points[np.array(ends, np.int64).reshape(-1, 2)]

    @cached_property
    def undrawn_faces(self) -> Flags:
        """The faces with an outline or a hole that no drawn line touches."""
        inferred = set(map(frozenset, self.inferred))
        count, stops = len(self._dashed), self._placed[1]

        def is_drawn(a: int, b: int) -> bool:
            return any(
                frozenset(pair) not in inferred and max(pair) < count
                for pair in pairwise([a, *stops.get((a, b), ()), b])
            )

        return np.array(
            [
                not all(any(is_drawn(*side) for side in sides(self._names[loop].tolist())) for loop in face)
                for face in self.closure.faces
            ]
        )
