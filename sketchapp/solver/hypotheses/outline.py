"""A drawing of only the lines in sight, ready to be completed."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import networkx as nx
import numpy as np
import shapely

from sketchapp.faces.lacks import STRAIGHT
from sketchapp.faces.noise import lines_at
from sketchapp.faces.skeleton import Skeleton
from sketchapp.geometry.arrays import Floats, Ints, Loop, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.jobs.cancel import keep_going
from sketchapp.solver.hypotheses.hypothesis import Hypothesis
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing

MOST_LINES = 150


@dataclass(frozen=True)
class Completion:
    """A closed graph over an outline's vertices and then some new ones. No edge ends in a stem."""

    cost: float
    corners: tuple[complex, ...]  # the new ones
    edges: tuple[tuple[int, int], ...]  # added, or drawn but now longer
    absorbed: tuple[tuple[int, int], ...]  # each stem, with the index of the edge above that it lies on
    markings: tuple[tuple[int, int], ...] = ()  # drawn lines that only lie across a flat face, and so are no edges


@dataclass(frozen=True, eq=False)
class VisibleLines:
    """A line that passes behind a face ends on that face's edge, in a T. Its end there is a *stem*, not a corner."""

    sketch: NormalisedDrawing  # with every T's bar made whole, so that each stem has one line
    skeleton: Skeleton  # the same, in the caller's terms

    @staticmethod
    def of(skeleton: Skeleton) -> VisibleLines | None:
        """None if this is rather a wireframe in the making, with loose ends or lines that cross in plain sight."""
        if len(skeleton.drawing.edges) > MOST_LINES:
            return None
        skeleton = _without_tees(skeleton)
        sketch = NormalisedDrawing.of(
            skeleton.drawing, np.zeros(len(skeleton.drawing.vertices), bool), Hints(), keep_going
        )
        outline = VisibleLines(sketch, skeleton)
        return outline if outline._stems_touch() and not outline._lines_cross() else None

    @cached_property
    def points(self) -> list[complex]:
        return (self.sketch.page @ [1, 1j]).tolist()

    @cached_property
    def graph(self) -> nx.Graph:
        return nx.Graph(self.sketch.drawing.edges.tolist())

    @cached_property
    def stems(self) -> dict[int, int]:
        """Each with the other end of its line."""
        return {vertex: next(iter(self.graph[vertex])) for vertex, degree in self.graph.degree if degree == 1}

    @cached_property
    def error(self) -> float:
        return float(np.clip(self.sketch.noise, 0.0025, 0.012))

    @cached_property
    def silhouette(self) -> shapely.Geometry:
        """A little larger than drawn."""
        inked = shapely.union_all(shapely.buffer(self._lines, 3 * self.error + 0.01, quad_segs=1))
        filled = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(inked))))
        shapely.prepare(filled)
        return filled

    @cached_property
    def whole_faces(self) -> list[Loop]:
        """The regions of the page that lines enclose, with no stem pointing in."""
        around = {
            vertex: sorted(self.graph[vertex], key=lambda other: np.angle(self.points[other] - self.points[vertex]))
            for vertex in self.graph
        }
        faces, walked = [], set()
        for side in [*self.graph.edges, *(edge[::-1] for edge in self.graph.edges)]:
            loop = []
            while side not in walked:
                walked.add(side)
                loop.append(side[0])
                side = side[1], around[side[1]][around[side[1]].index(side[0]) - 1]
            if (
                len(loop) > 2
                and len(set(loop)) == len(loop)
                and shapely.is_ccw(shapely.linearrings(self.sketch.page[loop]))
            ):
                faces.append(loop)
        return faces

    def completed_by(
        self, corners: list[complex], wanted: list[tuple[int, int]], reach: float, cost: float
    ) -> list[Completion]:
        """The completion whose edges are `wanted`, if those account for every drawn line to within `reach`."""
        whole = {frozenset(edge) for edge in self.graph.edges if self.stems.keys().isdisjoint(edge)}
        edges = [edge for edge in wanted if frozenset(edge) not in whole]
        if not edges or not whole <= set(map(frozenset, wanted)):
            return []
        points = np.array([*self.points, *corners])
        starts, along = points[[a for a, _ in edges]], np.array([points[b] - points[a] for a, b in edges])
        absorbed = []
        for stem, other in self.stems.items():
            ends = points[[stem, other], None] - starts
            gaps = np.abs(ends - np.clip((ends / along).real, 0, 1) * along).max(axis=0)
            gaps[[other not in self.stems and other not in edge for edge in edges]] = np.inf
            if not gaps.min() < reach:
                return []
            absorbed.append((stem, int(gaps.argmin())))
        return [Completion(cost + len(corners), tuple(corners), tuple(edges), tuple(absorbed))]

    def graph_of(self, completion: Completion) -> list[tuple[int, int]]:
        kept = [(a, b) for a, b in self.graph.edges if a not in self.stems and b not in self.stems]
        markings = set(map(frozenset, completion.markings))
        return [*(edge for edge in kept if frozenset(edge) not in markings), *completion.edges]

    def page_of(self, completion: Completion) -> Floats:
        return np.vstack([self.sketch.page, np.array(completion.corners, complex).view(float).reshape(-1, 2)])

    def hypothesis(self, completion: Completion) -> Hypothesis:
        """In the caller's terms, with the added lines dashed."""
        sketch, drawn, page = self.sketch, self.skeleton.drawing, self.page_of(completion)
        names = [*sketch.names.tolist(), *range(len(drawn.vertices), len(drawn.vertices) + len(completion.corners))]
        edges = self.graph_of(completion)
        hidden = sketch.dashed(np.sort(edges[: len(edges) - len(completion.edges)]).reshape(-1, 2).astype(int)).tolist()
        stops, inferred = dict(self.skeleton.stops), []
        for index, (a, b) in enumerate(completion.edges):
            along = page[b] - page[a]
            path = [
                a,
                *sorted((s for s, edge in completion.absorbed if edge == index), key=lambda s: page[s] @ along),
                b,
            ]
            passed, unseen = [], 0.0
            for start, end in pairwise(path):
                passed += [names[start], *stops.pop((names[start], names[end]), ())]
                stops.pop((names[end], names[start]), None)
                if not self.graph.has_edge(start, end):
                    inferred.append((names[start], names[end]))
                if not self.graph.has_edge(start, end) or sketch.dashed(np.sort([[start, end]]))[0]:
                    unseen += (page[end] - page[start]) @ along / (along @ along)
            hidden.append(unseen > 0.5)
            if passed[1:]:
                stops[names[a], names[b]], stops[names[b], names[a]] = passed[1:], passed[:0:-1]
        vertices = np.vstack([drawn.vertices, page[len(sketch.page) :] * sketch.size + sketch.origin])
        whole = Drawing(vertices, np.array(names)[np.array(edges)], np.array(hidden, bool))
        return Hypothesis(Skeleton(whole, stops), inferred=len(completion.corners), inferred_lines=tuple(inferred))

    @cached_property
    def _lines(self) -> np.ndarray:
        return shapely.linestrings(self.sketch.page[self.sketch.drawing.edges])

    def _stems_touch(self) -> bool:
        edges, reach = self.sketch.drawing.edges, 4 * self.error + 0.008
        gaps = (
            shapely.distance(shapely.points(self.sketch.page[stem]), self._lines[(edges != stem).all(axis=1)])
            for stem in self.stems
        )
        return all(gap.min(initial=np.inf) < reach for gap in gaps)

    def _lines_cross(self) -> bool:
        solid = ~self.sketch.drawing.hidden
        lines, edges = self._lines[solid], self.sketch.drawing.edges[solid]
        first, second = shapely.STRtree(lines).query(lines, "crosses")
        crossings = shapely.get_coordinates(shapely.centroid(shapely.intersection(lines[first], lines[second])))
        ends = self.sketch.page[np.hstack([edges[first], edges[second]])]
        return bool((np.linalg.norm(ends - crossings[:, None], axis=2).min(axis=1) > 6 * self.error + 0.02).any())


def _without_tees(skeleton: Skeleton) -> Skeleton:
    """The canvas splits a line where another ends on it. Join the two halves again, leaving the third line loose."""
    drawing, stops = skeleton.drawing, dict(skeleton.stops)
    for vertex in np.flatnonzero(drawing.degrees == 3).tolist():
        lines = np.array(lines_at(drawing)[vertex])
        others: Ints = drawing.edges[lines].sum(axis=1) - vertex
        ways = unit(drawing.vertices[others] - drawing.vertices[vertex])
        bends = np.linalg.norm(ways + np.roll(ways, 1, axis=0), axis=1)
        if bends.min() < STRAIGHT / 3:
            bar = [bends.argmin() - 1, bends.argmin()]
            a, b = others[bar].tolist()
            passed = [*stops.pop((a, vertex), ()), *stops.pop((vertex, b), ())]
            stops.pop((vertex, a), None), stops.pop((b, vertex), None)
            if passed:
                stops[a, b], stops[b, a] = passed, passed[::-1]
            edges = np.vstack([np.delete(drawing.edges, lines[bar], axis=0), [a, b]])
            hidden = np.append(np.delete(drawing.hidden, lines[bar]), drawing.hidden[lines[bar]].all())
            drawing = Drawing(drawing.vertices, edges, hidden)
    return Skeleton(drawing.tidied(), stops)
