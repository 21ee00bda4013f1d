"""Strokes and the points at which they meet, while it is being decided which of them belong to the figure."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import shapely

from sketchapp.geometry.arrays import Floats, diagonal, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.vectorise.corners import CornerClusters
from sketchapp.vectorise.stroke import Stroke

STRAIGHT_ON = np.cos(np.radians(9))


class Network:
    """Each line is a stroke's index, with its stops: the nodes along it. It ends at its first and last stop."""

    def __init__(self, corners: CornerClusters) -> None:
        self._corners, self.strokes = corners, corners.strokes
        self.tolerance = corners.tolerance
        self._groups = corners.groups()
        self.points = np.array([corners.place(group) for group in self._groups])
        node_of = {end: node for node, group in enumerate(self._groups) for end in group}
        passed = defaultdict(list)
        for node, line in corners.strokes_at(self.points):
            if node not in (node_of[2 * line], node_of[2 * line + 1]):
                passed[line].append(node)
        self.stops: dict[int, list[int]] = {}
        self.ending: dict[int, set[int]] = defaultdict(set)  # the lines that end at each node
        self.passing: dict[int, set[int]] = defaultdict(set)
        for line, stroke in enumerate(self.strokes):
            first, last = node_of[2 * line], node_of[2 * line + 1]
            along = {node: stroke.local(self.points[node])[0] for node in (first, last, *passed[line])}
            between = [node for node in passed[line] if along[first] < along[node] < along[last]]
            self.put(line, [first, *sorted(between, key=along.__getitem__), last])

    def ends(self, line: int) -> tuple[int, int]:
        return self.stops[line][0], self.stops[line][-1]

    def segments(self, lines: Iterable[int]) -> Floats:
        return self.points[np.array([self.ends(line) for line in lines], int).reshape(-1, 2)]

    def remove(self, lines: Iterable[int]) -> None:
        for line in list(lines):
            for node in self.stops.pop(line):
                self.ending[node].discard(line)
                self.passing[node].discard(line)

    def prune(self) -> None:
        """Cut each loose end back to the last line that ends on it, until none is left."""
        waiting = set(self.stops)
        while waiting:
            line = waiting.pop()
            stops = self.stops.get(line, [])
            held = [index for index, node in enumerate(stops) if self._holds(node, line)]
            if stops and (len(held) < 2 or held[-1] - held[0] + 1 < len(stops)):
                self.remove([line])
                if len(held) > 1:
                    self.put(line, stops[held[0] : held[-1] + 1])
                waiting.update(*(self.ending[node] | self.passing[node] for node in stops))

    def cut_bridges(self) -> None:
        """Every edge of a solid is on a cycle. A line that is not may hold a scribble to the figure."""
        links = {line: list(pairwise(n for n in stops if self.ending[n])) for line, stops in self.stops.items()}
        bridges = set(map(frozenset, nx.bridges(nx.Graph(link for line in links.values() for link in line))))
        for line, pairs in links.items():
            cyclic, stops = [pair for pair in pairs if frozenset(pair) not in bridges], self.stops[line]
            self.remove([line])
            if cyclic:
                self.put(line, stops[stops.index(cyclic[0][0]) : stops.index(cyclic[-1][1]) + 1])

    def runs_on(self, node: int, lines: Iterable[int]) -> bool:
        """Whether the lines that end here are two, and one continues the other."""
        far = [sum(self.ends(line)) - node for line in lines]
        return len(far) == 2 and _is_straight(self.points[[far[0], node, far[1]]], self.tolerance)

    def pieces(self, lines: Iterable[int], *, by_ends_only: bool = False) -> list[set[int]]:
        """The lines, in connected sets."""
        graph = nx.Graph()
        for line in lines:
            nodes = self.ends(line) if by_ends_only else [node for node in self.stops[line] if self.ending[node]]
            graph.add_edges_from((line, ~node) for node in nodes)
        return [{line for line in piece if line >= 0} for piece in nx.connected_components(graph)]

    def silhouette(self, lines: Iterable[int]) -> shapely.Geometry:
        """All that the lines enclose, and a narrow margin."""
        # Bands merge as they are united. Bare lines are cut at every crossing, which in a scribble takes gigabytes.
        bands = shapely.buffer(shapely.linestrings(self.segments(lines)), 2 * self.tolerance, quad_segs=2)
        outlines = shapely.get_exterior_ring(shapely.get_parts(shapely.union_all(bands)))
        shapely.prepare(whole := shapely.union_all(shapely.polygons(outlines)))
        return whole

    def total_length(self) -> float:
        return float(np.linalg.norm(np.diff(self.segments(self.stops), axis=1), axis=2).sum())

    def is_complete(self) -> bool:
        """Whether three or more lines end in every corner."""
        return all(len(lines) > 2 or not lines or self.runs_on(node, lines) for node, lines in self.ending.items())

    def drawing(self) -> Drawing:
        """A line is split where one or two others end on it. A whole corner lies on a line only by chance."""
        points = self._settled_points()
        graph = nx.Graph()
        for line, stops in self.stops.items():
            nodes = [stops[0], *filter(self._is_junction, stops[1:-1]), stops[-1]]
            for pair in pairwise(nodes):
                if not self.strokes[line].curved and (not graph.has_edge(*pair) or graph.edges[pair]["hidden"]):
                    graph.add_edge(*pair, hidden=self.strokes[line].hidden)
        for node in list(graph):
            _uncross(graph, points, node, self.tolerance)
        for node in list(graph):
            _smooth(graph, points, node, self.tolerance)
        index = {node: rank for rank, node in enumerate(sorted(graph))}
        edges = [(index[start], index[end]) for start, end in graph.edges]
        return Drawing.checked(points[list(index)], edges, [hidden for *_, hidden in graph.edges(data="hidden")])

    def put(self, line: int, stops: list[int]) -> None:
        self.stops[line] = stops
        for index, node in enumerate(stops):
            (self.passing if 0 < index < len(stops) - 1 else self.ending)[node].add(line)

    def _holds(self, node: int, line: int) -> bool:
        return bool(self.ending[node] - {line} or (line in self.ending[node] and self.passing[node]))

    def _is_junction(self, node: int) -> bool:
        return 0 < len(self.ending[node]) < 3 and not self.runs_on(node, self.ending[node])

    def _settled_points(self) -> Floats:
        """Each corner, placed again by those of its lines that are left."""
        points = self.points.copy()
        for node, group in enumerate(self._groups):
            left = [end for end in group if end // 2 in self.ending[node]]
            if 1 < len(left) < len(group):
                points[node] = self._corners.place(left)
        return points


def _is_straight(three: Floats, tolerance: float) -> bool:
    """Whether a line from the first point to the last may as well pass through the second."""
    ways, chord = unit(three[::2] - three[1]), Stroke(three[::2])
    return bool(ways[0] @ ways[1] < -STRAIGHT_ON and abs(chord.local(three[1])[1]) < 3 * tolerance)


def _uncross(graph: nx.Graph, points: Floats, node: int, tolerance: float) -> None:
    """Remove a node at which two lines only cross."""
    if graph.degree[node] != 4:
        return
    pairs = [
        (first, second)
        for first, second in combinations(graph[node], 2)
        if graph.edges[node, first] == graph.edges[node, second]
        and _is_straight(points[[first, node, second]], tolerance)
    ]
    if len({end for pair in pairs for end in pair}) == 4:
        graph.add_edges_from((first, second, graph.edges[node, first]) for first, second in pairs)
        graph.remove_node(node)


def _smooth(graph: nx.Graph, points: Floats, node: int, tolerance: float) -> None:
    """Remove a node that only joins two parts of one line, or one of whose two lines is a mere speck."""
    if graph.degree[node] != 2:
        return
    near, far = sorted(graph[node], key=lambda other: diagonal(points[[node, other]]))
    style = graph.edges[node, far]
    straight = graph.edges[node, near] == style and _is_straight(points[[near, node, far]], tolerance)
    if straight or diagonal(points[[node, near]]) < 4 * tolerance:
        graph.remove_node(node)
        if not graph.has_edge(near, far):
            graph.add_edge(near, far, **style)
