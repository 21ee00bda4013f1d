"""Where the lines that are no edges go: on the solid, through it, or out from it."""

from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np

from sketchapp.faces.noise import turn
from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Solid
from sketchapp.solver.hypotheses.hypothesis import Hypothesis

ALONG_AXIS = np.radians(5)
ON_FACE = 0.01  # of the diagonal


def with_extras(solid: Solid, hypothesis: Hypothesis) -> Solid:
    """The solid stays as it is. Each extra line is placed by its ends, by an axis, or on the face in front."""
    extras = hypothesis.extras
    seen, graph = solid.camera.project(solid.vertices), nx.Graph(extras)
    size = diagonal(seen[np.unique(solid.edges), :2])
    faces = PackedFaces.of(seen / size, solid.faces)
    fronts = _fronts(faces, seen[:, :2] / size) * size
    placed = set(graph) - hypothesis.strays
    for group in nx.connected_components(graph):
        roots = sorted(group & placed) or [min(group)]
        attached = roots[0] in placed
        seen[roots, 2] = seen[roots, 2] if attached else np.nan_to_num(fronts[roots])
        for start, end in _outwards(graph, roots):
            nearness = _between(seen, end, [other for other in graph[end] if other in placed])
            if np.isnan(nearness) and attached:
                nearness = _along_an_axis(solid, seen, start, end)
            nearness = fronts[end] if np.isnan(nearness) else nearness
            seen[end, 2] = seen[start, 2] if np.isnan(nearness) else nearness
    outside = ~(seen[:, 2] < fronts + ON_FACE * size)
    standing = tuple(line for line in extras if any(outside[end] and end not in placed for end in line))
    seams = tuple(line for line in extras if line not in standing)
    if standing:
        message = "The marked lines stand out from the solid, and are no part of it until they close a face"
    else:
        message = "The marked lines lie on the solid or pass through it, and are no edges"
    marked = standing or seams
    if all(degree > 3 or vertex in solid.edges for vertex, degree in graph.degree):
        marked = ()  # they only join its corners and cross one another, as diagonals do
    return replace(
        solid,
        vertices=np.where(
            np.isin(np.arange(len(seen)), list(set(graph) - placed))[:, None], solid.camera.lift(seen), solid.vertices
        ),
        edges=np.vstack([solid.edges, *standing]),
        seams=seams,
        status=Status.UNDERDETERMINED if marked and solid.status.solved else solid.status,
        problems=(*solid.problems, *[Problem(message, tuple(np.unique(marked).tolist()), marked)] * bool(marked)),
    )


def _outwards(graph: nx.Graph, roots: list[int]) -> list[tuple[int, int]]:
    """A step to each other vertex that the roots lead to, from one that is nearer to them."""
    paths = nx.multi_source_dijkstra_path(graph, roots).values()
    return [(path[-2], path[-1]) for path in sorted(paths, key=len) if len(path) > 1]


def _fronts(faces: PackedFaces, page: Floats) -> Floats:
    """The nearness of the face in front at each point of the page; NaN where there is none."""
    nearness = np.full(len(page), np.nan)
    for face, (x, y, z, offset) in enumerate(faces.planes.tolist()):
        if z > 1e-3:
            seen = np.column_stack([page, (offset - page @ [x, y]) / z])
            lies = faces.cover(seen, ON_FACE, np.full(len(faces.planes), -ON_FACE), 1e-9)[1] == face
            nearness[lies] = np.fmax(nearness, seen[:, 2])[lies]
    return nearness


def _between(seen: Floats, vertex: int, neighbours: list[int]) -> float:
    """The nearness of a vertex on the straight line between two of its neighbours; NaN if it is on none."""
    for a, b in combinations(neighbours, 2):
        before, after = (complex(*(seen[other, :2] - seen[vertex, :2])) for other in (a, b))
        if abs(np.angle(-after / before)) < ALONG_AXIS:
            return float(np.average(seen[[a, b], 2], weights=[abs(after), abs(before)]))
    return np.nan


def _along_an_axis(solid: Solid, seen: Floats, start: int, end: int) -> float:
    """The nearness of a line's end, if it follows one of the solid's axes; else NaN."""
    assert solid.axes is not None
    run = seen[end, :2] - seen[start, :2]
    ways = solid.camera.project(solid.camera.lift(seen[[start]]) + 1e-3 * np.hypot(*run) * solid.axes) - seen[start]
    skews = np.abs(turn(np.arctan2(run[1], run[0]), np.arctan2(ways[:, 1], ways[:, 0])))
    way = ways[skews.argmin()]
    return (
        float(seen[start, 2] + way[2] * (run @ way[:2]) / (way[:2] @ way[:2])) if skews.min() < ALONG_AXIS else np.nan
    )
