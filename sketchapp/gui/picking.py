"""What lies under the pointer. Points are in pixels, with shape (n, 2)."""

from dataclasses import dataclass

import numpy as np

from sketchapp.geometry.arrays import Face, Floats, Ints, sides
from sketchapp.geometry.segments import cross, distances_to
from sketchapp.geometry.solid import Solid

VERTEX_REACH = 10.0
LINE_REACH = 6.0


@dataclass(frozen=True)
class Highlight:
    """Parts to light up, by vertex index, which a drawing and its solid share."""

    vertices: tuple[int, ...] = ()
    edges: tuple[tuple[int, int], ...] = ()
    faces: tuple[Face, ...] = ()
    figures: tuple[tuple[tuple[float, ...], ...], ...] = ()  # lines and flat convex outlines, in the solid's frame
    notes: tuple[tuple[int, str], ...] = ()  # words beside vertices, on the page
    arcs: tuple[int, ...] = ()  # the drawing's
    is_smooth: bool = False  # its faces are the facets of one curved face

    @property
    def outline(self) -> list[tuple[int, int]]:
        """The edges, with the sides of the faces."""
        rims = dict.fromkeys(side for face in self.faces for loop in face for side in sides(loop))
        return [*self.edges, *((a, b) for a, b in rims if not (self.is_smooth and (b, a) in rims))]

    def fits(self, vertex_count: int) -> bool:
        """Whether its indices exist; for a moment after an edit, a solid lags behind its drawing."""
        return max([*self.vertices, *dict(self.notes), *map(max, self.outline)], default=-1) < vertex_count


NOTHING = Highlight()


def face_light(solid: Solid, face: int) -> Highlight:
    """The whole of the true face that one of the solid's faces is part of."""
    facets = np.flatnonzero(solid.patches == solid.patches[face])
    return Highlight(faces=tuple(solid.faces[facet] for facet in facets), is_smooth=len(facets) > 1)


def nearest_vertex(points: Floats, edges: Ints, at: Floats, reach: float = VERTEX_REACH) -> int | None:
    """Returns the vertex under the pointer. Only the ends of `edges` count."""
    ends = edges.ravel()
    index = _least(np.hypot(*(points[ends] - at).T), reach)
    return None if index is None else int(ends[index])


def nearest_edge(points: Floats, edges: Ints, at: Floats, reach: float = LINE_REACH) -> int | None:
    return _least(distances_to(points[edges], at), reach)


def front_triangle(points: Floats, nearness: Floats, triangles: Ints, at: Floats) -> tuple[int, float] | None:
    """The nearest triangle that covers `at`, and its nearness there."""
    corners = points[triangles] - at
    weights = cross(np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1))
    total = weights.sum(axis=1)
    covering = np.flatnonzero((weights * total[:, None] >= 0).all(axis=1) & (total != 0))
    if not len(covering):
        return None
    near = (weights[covering] * nearness[triangles[covering]]).sum(axis=1) / total[covering]
    return int(covering[near.argmax()]), float(near.max())


def _least(distances: Floats, reach: float) -> int | None:
    return int(distances.argmin()) if len(distances) and distances.min() <= reach else None
