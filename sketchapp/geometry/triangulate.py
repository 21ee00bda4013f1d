"""Cutting faces into triangles. A face may be non-convex, have holes, and be not quite flat."""

import mapbox_earcut
import numpy as np

from sketchapp.geometry.arrays import Face, Floats, Ints
from sketchapp.geometry.solid import area_vector


def triangulate(vertices: Floats, faces: list[Face]) -> tuple[Ints, Ints]:
    """The (t, 3) triangles of all faces, and the (t,) face that each belongs to."""
    pieces = [triangulate_face(vertices, face) for face in faces]
    owners = np.repeat(np.arange(len(faces)), [len(piece) for piece in pieces])
    return np.concatenate([np.empty((0, 3), np.int64), *pieces]), owners


def triangulate_face(vertices: Floats, face: Face) -> Ints:
    """(t, 3) indices into the (n, 3) vertices. They wind as the face does and use all of its corners."""
    corners = np.concatenate(face)
    if len(corners) == 3:
        return corners[None]
    outline = _seen_from_outside(vertices[corners] - vertices[corners[0]], area_vector(vertices, face[:1]))
    loop_ends = np.cumsum([len(loop) for loop in face], dtype=np.uint32)
    triangles = mapbox_earcut.triangulate_float64(outline, loop_ends).reshape(-1, 3)  # always anticlockwise
    return _without_cracks(corners[triangles].tolist(), face, vertices)


def _seen_from_outside(points: Floats, normal: Floats) -> Floats:
    right = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
    return points @ np.array([right, np.cross(normal, right) / (np.linalg.norm(normal) or 1)]).T


def _without_cracks(triangles: list[list[int]], face: Face, vertices: Floats) -> Ints:
    """Earcut may run a side straight past a corner, which would leave a crack in a mesh: split such sides there."""
    corners = np.concatenate(face)
    if len(triangles) < len(corners) + 2 * len(face) - 4:
        pending, triangles = triangles, []
        while pending:
            triangle = pending.pop()
            for a, b, c in (triangle[k:] + triangle[:k] for k in range(3)):
                if (passed := _corner_between(a, b, corners[corners != c], vertices)) is not None:
                    pending += [[a, passed, c], [passed, b, c]]
                    break
            else:
                triangles.append(triangle)
    return np.array(triangles, np.int64).reshape(-1, 3)


def _corner_between(start: int, end: int, corners: Ints, vertices: Floats) -> int | None:
    along, offsets = vertices[end] - vertices[start], vertices[corners] - vertices[start]
    reach, tolerance = offsets @ along, 1e-9 * (along @ along)
    on_line = np.linalg.norm(np.cross(offsets, along), axis=1) <= tolerance
    between = corners[on_line & (reach > tolerance) & (reach < along @ along - tolerance)]
    return int(between[0]) if len(between) else None
