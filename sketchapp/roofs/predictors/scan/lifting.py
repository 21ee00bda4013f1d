"""From borders in plan to a wireframe, by raising each to the planes beside it."""

from collections.abc import Iterator

import networkx as nx
import numpy as np

from sketchapp.geometry.arrays import Floats, Ints, norms
from sketchapp.geometry.segments import feet
from sketchapp.roofs.facets import heights
from sketchapp.roofs.predictors.scan.evidence import OUTSIDE
from sketchapp.roofs.predictors.scan.network import BorderNetwork
from sketchapp.roofs.predictors.scan.planes import LEAST_STEP
from sketchapp.roofs.wireframe import Wireframe


def wireframe_of(network: BorderNetwork, planes: Floats, spacing: float) -> Wireframe:
    """Returns the roof, with a corner on each level at each node, and no upright edges."""
    corners, corner_of = list[Floats](), dict[tuple[int, int], int]()
    for node, others in network.beside.items():
        meeting, place = {plane for pair in others.values() for plane in pair} - {OUTSIDE}, network.places[node]
        for level, height in _levels(np.array(sorted(meeting), int), planes, place, spacing):
            corner_of |= {(node, plane): len(corners) for plane in level.tolist()}
            corners.append(np.append(place, height))
    sides = [(a, b, plane) for a, b in network.edges for plane in network.beside[a][b] if plane != OUTSIDE]
    roof = nx.Graph((corner_of[a, plane], corner_of[b, plane]) for a, b, plane in sides)
    points = np.reshape(corners, (-1, 3))
    _straighten(roof, points, spacing / 2)
    kept = sorted(roof)
    return Wireframe(points[kept], np.searchsorted(kept, list(roof.edges)).reshape(-1, 2))


def _levels(meeting: Ints, planes: Floats, place: Floats, spacing: float) -> Iterator[tuple[Ints, float]]:
    """Yields each group of planes that share a corner above a place, and its height, which flatter ones know best."""
    above = heights(planes[meeting].T, place)
    meeting, above = meeting[np.argsort(above)], np.sort(above)
    slopes = planes[meeting, :2]
    steps = np.diff(above) > LEAST_STEP + norms(np.diff(slopes, axis=0)) * spacing / 2
    for level in np.split(np.arange(len(meeting)), 1 + np.flatnonzero(steps)) if len(meeting) else ():
        yield meeting[level], np.average(above[level], weights=(0.1 + norms(slopes[level])) ** -2)


def _straighten(roof: nx.Graph, points: Floats, tolerance: float) -> None:
    """Removes the corners that bend an edge by less than `tolerance`, the least first."""

    def bend(node: int) -> float:
        if roof.degree[node] != 2:
            return np.inf
        return float(feet(points[[node]], points[None, list(roof[node])])[0].item())

    for node in sorted(roof, key=bend):
        if bend(node) < tolerance:
            roof.add_edge(*roof[node])
            roof.remove_node(node)
