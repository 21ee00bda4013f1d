"""From labelled cells to a wireframe: the borders between planes, tidied in plan and raised to those planes."""

from collections.abc import Iterator

import networkx as nx
import numpy as np

from sketchapp.geometry.arrays import Floats, Ints, norms, unit
from sketchapp.geometry.segments import cross
from sketchapp.roofs.facets import heights
from sketchapp.roofs.predictors.scan.cells import OUTSIDE, Cells
from sketchapp.roofs.wireframe import Wireframe

_LEAST_CORNER = 0.3  # square metres that a corner must add or cut off
_LEAST_STEP = 0.2  # metres


def wireframe_of(cells: Cells, labels: Ints, planes: Floats, spacing: float) -> Wireframe:
    graph, places = nx.Graph(), cells.nodes.copy()
    for (a, b), pair in zip(cells.edges.tolist(), labels[cells.beside].tolist(), strict=True):
        if pair[0] != pair[1]:
            graph.add_edge(a, b, planes=set(pair))
    _straighten(graph, places, 1e-3)
    _collapse(graph, places, spacing)
    _straighten(graph, places, spacing / 2, _LEAST_CORNER)

    corners, corner_of = list[Floats](), dict[tuple[int, int], int]()
    for node in graph:
        meeting = {plane for *_, pair in graph.edges(node, "planes") for plane in pair} - {OUTSIDE}
        for level, height in _levels(np.array(sorted(meeting), int), planes, places[node], spacing):
            corner_of |= {(node, plane): len(corners) for plane in level.tolist()}
            corners.append(np.append(places[node], height))
    edges = graph.edges(data="planes")
    roof = nx.Graph((corner_of[a, plane], corner_of[b, plane]) for a, b, pair in edges for plane in pair - {OUTSIDE})
    points = np.reshape(corners, (-1, 3))
    _straighten(roof, points, spacing / 2)
    kept = sorted(roof)
    return Wireframe(points[kept], np.searchsorted(kept, list(roof.edges)).reshape(-1, 2))


def _levels(meeting: Ints, planes: Floats, place: Floats, spacing: float) -> Iterator[tuple[Ints, float]]:
    """The groups of planes that share a corner above a place, and its height, which flatter planes know best."""
    above = heights(planes[meeting].T, place)
    meeting, above = meeting[np.argsort(above)], np.sort(above)
    slopes = planes[meeting, :2]
    steps = np.diff(above) > _LEAST_STEP + norms(np.diff(slopes, axis=0)) * spacing / 2
    for level in np.split(np.arange(len(meeting)), 1 + np.flatnonzero(steps)) if len(meeting) else ():
        yield meeting[level], np.average(above[level], weights=(0.1 + norms(slopes[level])) ** -2)


def _straighten(graph: nx.Graph, places: Floats, tolerance: float, area: float = 0.0) -> None:
    """Removes the nodes that bend an edge by less than `tolerance`, or cut off less than `area`, the least first."""

    def excess(node: int) -> float:
        if graph.degree[node] != 2:
            return np.inf
        start, end = places[list(graph[node])] - places[node]
        length = max(float(norms(end - start)), 1e-6)
        bend = norms(start + np.clip(-start @ (end - start) / length**2, 0, 1) * (end - start))
        return float(bend / max(tolerance, 2 * area / length))

    for node in sorted(graph, key=excess):
        if excess(node) < 1:
            a, b = graph[node]
            _join(graph, a, b, graph.edges[node, a].get("planes", set()))
            graph.remove_node(node)


def _join(graph: nx.Graph, a: int, b: int, planes: set[int]) -> None:
    """If they are joined already, the sliver between the two edges goes."""
    if graph.has_edge(a, b) and planes:
        planes = planes ^ graph.edges[a, b]["planes"]
        graph.remove_edge(a, b)
        if not planes:
            return
    graph.add_edge(a, b, planes=planes)


def _collapse(graph: nx.Graph, places: Floats, shortest: float) -> None:
    """Shrinks to a point each edge that is short, or that only blunts a corner of the edges around it."""

    def length(edge: tuple[int, int]) -> float:
        return float(np.hypot(*(places[edge[0]] - places[edge[1]])))

    size = 0
    while size != (size := len(graph)):
        for a, b in sorted((edge for edge in graph.edges if length(edge) < 6 * shortest), key=length):
            if not graph.has_edge(a, b):
                continue
            middle, others = (places[a] + places[b]) / 2, [edge for edge in graph.edges([a, b]) if {*edge} != {a, b}]
            shift, miss = _meeting(places[np.array(others, int).reshape(-1, 2)] - middle, 0.05 * shortest)
            added = abs(cross(places[b] - places[a], shift)) / 2
            is_blunt = miss < shortest / 4 and added < _LEAST_CORNER and norms(shift) < length((a, b))
            if is_blunt or length((a, b)) < shortest:
                places[a] = middle + shift * (1 if is_blunt else min(1, shortest / max(np.hypot(*shift), 1e-12)))
                graph.remove_edge(a, b)
                for other, planes in [(other, edge["planes"]) for other, edge in graph[b].items()]:
                    _join(graph, a, other, planes)
                graph.remove_node(b)


def _meeting(lines: Floats, hold: float) -> tuple[Floats, float]:
    """The point nearest some (k, 2, 2) lines, by Garland and Heckbert's quadrics, and how far it misses any of them.

    A line weighs as much as it is long, and the origin as much as `hold`.
    """
    spans = lines[:, 1] - lines[:, 0]
    normals = unit(spans)[:, ::-1] * (1, -1)
    offsets, weighted = (normals * lines[:, 0]).sum(axis=1), normals.T * norms(spans)
    point = np.linalg.solve(weighted @ normals + hold * np.eye(2), weighted @ offsets)
    return point, float(np.abs(normals @ point - offsets).max(initial=0))
