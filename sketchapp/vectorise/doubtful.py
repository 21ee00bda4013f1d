"""Lines that a solid can do without, such as a diagonal, a height, a cut, or the outline of a door."""

from collections.abc import Iterator
from itertools import pairwise

import networkx as nx
import numpy as np
import shapely

from sketchapp.geometry.arrays import Flags, diagonal, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.segments import cross

PARALLEL = np.sin(np.radians(4))
STRAIGHT_ON = np.cos(np.radians(6))
NEAR = 0.004  # of the drawing's size
MOST_LINES = 80


def without_doubtful(drawing: Drawing) -> Iterator[Drawing]:
    """The drawing less one set of doubtful lines after another, the likeliest first."""
    if len(drawing.edges) > MOST_LINES:
        return
    ways = unit(np.diff(drawing.vertices[drawing.edges], axis=1)[:, 0])
    parallels = (np.abs(cross(ways[:, None], ways)) < PARALLEL).sum(axis=1) - 1
    # Dashed lines come before solid ones, and odd directions first. A solid line of the outline is beyond doubt.
    inner = _inner(drawing) | drawing.hidden
    order = [line for line in np.lexsort((parallels, ~drawing.hidden)).tolist() if inner[line]]
    lines = np.arange(len(ways))
    spare = [line for line in order if _is_spare(drawing, lines != line, line)]
    seen = {lines[:0].tobytes()}
    for gone in (
        _peeled(drawing, [line for line in order if parallels[line] < 2]),
        _peeled(drawing, order),
        drawing.hidden,
        *(lines == line for line in spare),
    ):
        if (key := np.flatnonzero(gone).tobytes()) not in seen and len((rest := _less(drawing, gone)).edges) > 5:
            seen.add(key)
            yield rest


def with_crossings_joined(drawing: Drawing) -> Drawing:
    """With a corner wherever two of its lines cross, or one passes a corner. It must have no dashes."""
    lines, near = shapely.linestrings(drawing.vertices[drawing.edges]), NEAR * diagonal(drawing.vertices)
    corners = shapely.points(drawing.vertices).tolist()
    for crossing in shapely.intersection(*lines[shapely.STRtree(lines).query(lines, "crosses")]):
        if not shapely.dwithin(crossing, corners, 3 * near).any():
            corners.append(crossing)
    points, edges = np.array(corners), list[tuple[int, int]]()
    for line in lines:
        stops = np.flatnonzero(shapely.dwithin(line, points, near))
        edges += pairwise(stops[np.argsort(shapely.line_locate_point(line, points[stops]))].tolist())
    return Drawing.checked(shapely.get_coordinates(points), edges).tidied()


def _inner(drawing: Drawing) -> Flags:
    """The lines that are not part of the outline."""
    segments = drawing.vertices[drawing.edges]
    area = shapely.union_all(shapely.get_parts(shapely.polygonize([shapely.node(shapely.multilinestrings(segments))])))
    margin = 1e-3 * diagonal(drawing.vertices)
    return (
        np.asarray(~shapely.dwithin(area.boundary, shapely.points(segments.mean(axis=1)), margin))
        if area.area
        else drawing.hidden
    )


def without_rings(drawing: Drawing) -> Drawing:
    """Less the separate outlines that have no depth, as no three of their lines meet. Itself, if it has none."""
    pieces, degrees = nx.connected_components(nx.Graph(drawing.edges.tolist())), drawing.degrees
    flat = np.isin(
        drawing.edges[:, 0], [corner for piece in pieces if degrees[list(piece)].max() < 3 for corner in piece]
    )
    return _less(drawing, flat) if flat.any() and not flat.all() else drawing


def _is_spare(drawing: Drawing, kept: Flags, line: int) -> bool:
    """Whether each of its ends is still a whole corner without it, or else no corner at all."""
    for end in drawing.edges[line]:
        others = drawing.edges[kept & (drawing.edges == end).any(axis=1)].sum(axis=1) - end
        ways = unit(drawing.vertices[others] - drawing.vertices[end])
        if (len(others) == 1 and not drawing.hidden[line]) or (len(others) == 2 and ways[0] @ ways[1] > -STRAIGHT_ON):
            return False
    return True


def _peeled(drawing: Drawing, order: list[int]) -> Flags:
    """The lines that go if each that is spare is taken away in turn."""
    kept = np.ones(len(drawing.edges), bool)
    for line in order:
        kept[line] = False
        kept[line] = not _is_spare(drawing, kept, line)
    return ~kept


def _less(drawing: Drawing, gone: Flags) -> Drawing:
    """Nor the loose ends that this leaves, nor corners that only marked where the lines met others."""
    graph = nx.Graph()
    for (a, b), hidden in zip(drawing.edges[~gone].tolist(), drawing.hidden[~gone].tolist(), strict=True):
        graph.add_edge(a, b, hidden=hidden)
    graph = nx.k_core(graph, 2)
    for corner in [corner for corner in graph if graph.degree[corner] == 2 < drawing.degrees[corner]]:
        ways = unit(drawing.vertices[list(graph[corner])] - drawing.vertices[corner])
        if len(ways) == 2 and ways[0] @ ways[1] < -STRAIGHT_ON:
            graph.add_edge(*graph[corner], hidden=all(line["hidden"] for line in graph[corner].values()))
            graph.remove_node(corner)
    used = sorted(graph)
    edges = np.searchsorted(used, np.array(list(graph.edges), int).reshape(-1, 2))
    return Drawing(drawing.vertices[used], edges, np.array([hidden for *_, hidden in graph.edges(data="hidden")], bool))
