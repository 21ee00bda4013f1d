"""The union of solids that touch or overlap, as one boundary with whole faces."""

import numpy as np

from sketchapp.geometry.arrays import Face, Floats, norms
from sketchapp.geometry.cell_boundary import boundary, pinches
from sketchapp.geometry.cell_complex import BEYOND, ON_PLANE, CellComplex
from sketchapp.geometry.packed_faces import PackedFaces

BATCH = 20_000  # pairs of a triangle and a point that are held at once
MOST_CELLS = 2000  # past this, a plane cuts only the cells near its faces


def union(faces: PackedFaces) -> tuple[Floats, list[Face]] | None:
    """Returns the union of closed shells of about unit size that face outwards; None if two would meet along no more
    than an edge.
    """
    corners = faces.points[faces.sides[:, 0]]
    cells = CellComplex.box(corners.min(axis=0) - 0.1, corners.max(axis=0) + 0.1).cut(*_planes(faces), MOST_CELLS)
    owners, count = cells.facets[:, 1:].ravel(), len(cells.parents)
    middles = np.column_stack([np.bincount(owners, along.repeat(2), count) for along in cells.centres.T])
    full = winding_numbers(faces, middles / np.bincount(owners, minlength=count)[:, None]) > 0.5
    full[BEYOND] = False
    return boundary(cells, full) if full.any() and not pinches(cells, full) else None


def _planes(faces: PackedFaces) -> tuple[Floats, Floats]:
    """Each distinct plane, and the box that holds the faces in it."""
    gaps = np.minimum(*(np.abs(faces.planes[:, None] + sign * faces.planes).max(axis=2) for sign in (1, -1)))
    firsts = (gaps < 30 * ON_PLANE).argmax(axis=1)
    boxes = [faces.boxes[firsts == first] for first in np.unique(firsts)]
    reaches = np.array([[own[:, 0].min(axis=0) - ON_PLANE, own[:, 1].max(axis=0) + ON_PLANE] for own in boxes])
    return faces.planes[np.unique(firsts)], reaches


def winding_numbers(faces: PackedFaces, points: Floats) -> Floats:
    """How many shells each point is inside, from triangles' solid angles, after Van Oosterom and Strackee."""
    triangles = faces.points[np.column_stack([faces.sides[faces.starts[faces.owners], 0], faces.sides])]
    angles = np.zeros(len(points))
    for some in np.array_split(triangles, len(triangles) * len(points) // BATCH + 1):
        a, b, c = rays = some.swapaxes(0, 1)[:, :, None] - points
        p, q, r = norms(rays)
        below = p * q * r + np.vecdot(a, b) * r + np.vecdot(b, c) * p + np.vecdot(c, a) * q
        angles += 2 * np.arctan2(np.vecdot(a, np.cross(b, c)), below).sum(axis=0)
    return angles / (4 * np.pi)
