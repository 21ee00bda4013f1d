"""A roof as flat pieces over its plan, and the wireframe that they make. Metres, with +Z up."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from sketchapp.geometry.arrays import Floats, sides
from sketchapp.roofs.wireframe import Wireframe


@dataclass(frozen=True, eq=False)
class Facet:
    plane: Floats  # (3,) the height is plane · (x, y, 1)
    region: shapely.Geometry  # in plan; may have holes, or several parts

    def loops(self, tolerance: float) -> list[Floats]:
        """Returns its (k, 3) outlines, without slivers or corners that stray less than `tolerance` from straight."""
        closed = self.region.buffer(tolerance, join_style="mitre")
        tidy = closed.buffer(-2 * tolerance, join_style="mitre").buffer(tolerance, join_style="mitre")
        rings = shapely.get_rings(shapely.get_parts(tidy.simplify(tolerance)))
        return [lifted(self.plane, shapely.get_coordinates(ring)[:-1]) for ring in rings if not ring.is_empty]


def heights(plane: Floats, plan: Floats) -> Floats:
    return plan[..., :2] @ plane[:2] + plane[2]


def lifted(plane: Floats, plan: Floats) -> Floats:
    return np.column_stack([plan, heights(plane, plan)])


def wireframe_of(facets: Sequence[Facet], weld: float) -> tuple[Wireframe, list[list[int]]]:
    """Returns the facets' wireframe, and the facets beside each edge.

    Corners within `weld` become one, and split any edge that they lie on.
    """
    loops = [(number, loop) for number, facet in enumerate(facets) for loop in facet.loops(weld / 5)]
    if not loops:
        return Wireframe(), []
    corners = np.vstack([loop for _, loop in loops])
    count, merged = connected_components(cdist(corners, corners) <= weld)
    vertices = np.array([corners[merged == vertex].mean(axis=0) for vertex in range(count)])
    beside: dict[tuple[int, int], list[int]] = {}
    ends = np.cumsum([len(loop) for _, loop in loops])
    for (number, _), loop in zip(loops, np.split(merged, ends[:-1]), strict=True):
        for a, b in sides(loop.tolist()):
            chain = [a, *vertices_along(vertices, a, b, weld / 2), b] if a != b else [a]
            for start, end in sides(chain)[:-1]:
                beside.setdefault((min(start, end), max(start, end)), []).append(number)
    return Wireframe.of(vertices, list(beside)), list(beside.values())


def vertices_along(vertices: Floats, a: int, b: int, tolerance: float) -> list[int]:
    """Returns, in order, the vertices within `tolerance` of the line from `a` to `b` and strictly between them."""
    span, offsets = vertices[b] - vertices[a], vertices - vertices[a]
    shares = offsets @ span / (span @ span)
    near = np.linalg.norm(offsets - shares[:, None] * span, axis=1) < tolerance
    found = np.flatnonzero(near & (shares > 1e-6) & (shares < 1 - 1e-6))
    return found[np.argsort(shares[found])].tolist()
