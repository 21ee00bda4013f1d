"""Laying ink that is not an edge, such as a door or a word, on the faces that it was drawn on."""

from collections.abc import Sequence

import numpy as np
import shapely

from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.geometry.segments import cross
from sketchapp.geometry.solid import Solid
from sketchapp.geometry.triangulate import triangulate
from sketchapp.vectorise.ink import InkStroke

STEP = 0.02  # of the drawing's size: the longest piece, so that a marking can turn from one face to the next
MOST_TESTS = 2_000_000  # of a piece against a triangle


def on_faces(markings: Sequence[InkStroke], drawn: Floats, solid: Solid) -> Floats:
    """(m, 2, 3) pieces, in the solid's frame. What lies on no face is left out.

    `drawn` holds the drawing's corners. A marking keeps its place among them, however far squaring up the solid or
    giving it dimensions has moved them.
    """
    if not markings or not solid.faces or not solid.status.solved:
        return np.empty((0, 2, 3))
    seen = solid.camera.project(solid.as_drawn.vertices)
    seen[: len(drawn), :2] = drawn
    size = diagonal(seen[solid.edges.ravel(), :2])
    triangles = triangulate(solid.vertices, solid.faces)[0]
    a, b, c = seen[triangles.T, :2]
    triangles = triangles[cross(b - a, c - a) > 1e-9 * size**2]  # those that face the viewer
    lines = shapely.segmentize([shapely.LineString(each.path) for each in markings], STEP * size)
    points, owners = shapely.get_coordinates(lines, return_index=True)
    if not 0 < len(points) * len(triangles) < MOST_TESTS:
        return np.empty((0, 2, 3))
    offsets = seen[triangles, :2] - points[:, None, None]  # (point, triangle, corner, 2)
    weights = cross(np.roll(offsets, -1, axis=2), np.roll(offsets, -2, axis=2))
    weights /= weights.sum(axis=2, keepdims=True)
    nearness = np.where((weights >= -1e-9).all(axis=2), (weights * seen[triangles, 2]).sum(axis=2), -np.inf)
    front, every = nearness.argmax(axis=1), np.arange(len(points))
    lifted = np.einsum("pk,pkd->pd", weights[every, front], solid.vertices[triangles[front]])
    pieces, landed = np.stack([lifted[:-1], lifted[1:]], axis=1), np.isfinite(nearness[every, front])
    leaps = np.linalg.norm(lifted[1:] - lifted[:-1], axis=1) > 4 * STEP * diagonal(solid.vertices)  # over an outline
    return pieces[landed[:-1] & landed[1:] & (owners[:-1] == owners[1:]) & ~leaps]
