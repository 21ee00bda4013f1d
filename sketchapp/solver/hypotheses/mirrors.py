"""Completing a drawing by symmetry: the solid is the same from left and right, and from front and back."""

from collections.abc import Iterator
from itertools import islice

import networkx as nx
import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.solver.hypotheses.outline import Completion, VisibleLines
from sketchapp.solver.initialisation.camera_estimation import SQUARE, find_bundles, oblique_views, orthographic_views
from sketchapp.solver.initialisation.depth import depth_along_axes, match_axes
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body

MOST_DOUBTED = 3
QUARTERS = np.array([[1, 1, 1], [-1, 1, 1], [1, -1, 1], [-1, -1, 1]])


def mirrored(outline: VisibleLines) -> Iterator[Completion]:
    bundles = find_bundles(outline.sketch, outline.sketch.drawing.edges)
    views = [*orthographic_views(bundles), *oblique_views(bundles, None, insist=False)]
    for view in [view for view in views if abs(view.settings[camera_model.ROLL]) < SQUARE][:2]:
        edges = outline.sketch.drawing.edges
        ties = nx.Graph(
            edges[np.abs(match_axes(outline.sketch, edges, view.settings).offsets).min(axis=1) < 3].tolist()
        )
        for doubted in [
            None,
            *islice(nx.bridges(ties), MOST_DOUBTED),
        ]:  # a line in no cycle may follow an axis by chance
            if ties.edges and (
                centred := _centred(outline, nx.restricted_view(ties, [], [doubted] if doubted else []), view.settings)
            ):
                yield from _with_images(outline, *centred, view.settings)


def _centred(outline: VisibleLines, ties: nx.Graph, settings: Floats) -> tuple[Floats, Floats] | None:
    """The vertices in the solid's frame, about its upright axis, and where that axis was.

    Lines along the axes tie vertices into rigid groups. Each is slid along the line of sight onto the largest's axis.
    """
    sketch = outline.sketch
    depth = depth_along_axes(sketch, Body([], np.array(ties.edges, np.int64).reshape(-1, 2), closed=False), settings)[0]
    points, nearer = (
        camera_model.corners_of(camera_model.state_from(np.column_stack([sketch.page, depth + step]), settings))
        for step in (0, 1)
    )
    sight = (nearer - points)[0]
    groups = [sorted(group - outline.stems.keys()) for group in nx.connected_components(ties)]
    groups += [[vertex] for vertex in outline.graph if vertex not in ties and vertex not in outline.stems]
    largest, *others = sorted(filter(None, groups), key=len, reverse=True)
    shift = (points[largest].min(axis=0) + points[largest].max(axis=0)) / 2
    points = points - shift
    for group in others:
        middle = (points[group, :2].min(axis=0) + points[group, :2].max(axis=0)) / 2
        slide = -(middle @ sight[:2]) / (sight[:2] @ sight[:2] + 1e-9)
        if np.hypot(*(middle + slide * sight[:2])) > 5 * outline.error:
            return None
        points[group] += slide * sight
    return points, shift


def _with_images(outline: VisibleLines, points: Floats, shift: Floats, settings: Floats) -> list[Completion]:
    reach = 10 * outline.error
    drawn = [vertex for vertex in outline.graph if vertex not in outline.stems]
    points[list(outline.stems)] = np.inf
    wanted = set()
    for quarter in QUARTERS:
        images = {}
        for vertex in drawn:
            gaps = np.linalg.norm(points - points[vertex] * quarter, axis=1)
            images[vertex] = int(gaps.argmin()) if gaps.min() < reach else len(points)
            if images[vertex] == len(points):
                points = np.vstack([points, points[vertex] * quarter])
        wanted |= {frozenset((images[a], images[b])) for a, b in outline.graph.subgraph(drawn).edges}
    page = camera_model.camera_from(settings).project(
        (points[len(outline.points) :] + shift) @ camera_model.rotation(settings).T
    )
    edges = sorted((min(edge), max(edge)) for edge in wanted if len(edge) == 2)
    return outline.completed_by((page[:, :2] @ [1, 1j]).tolist(), edges, reach, 0.0)
