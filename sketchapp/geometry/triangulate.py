"""Cutting faces into triangles. A face may be non-convex, have holes, and be not quite flat."""

import mapbox_earcut
import numpy as np

from sketchapp.geometry.arrays import Face, Floats, Ints, area_vectors, norms


def triangulate(vertices: Floats, faces: list[Face]) -> tuple[Ints, Ints]:
    """The (t, 3) triangles of all faces, and the (t,) face that each belongs to.

    They wind as their face does, and use all of its corners.
    """
    normals = area_vectors(vertices, [face[:1] for face in faces])
    rights = np.cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)])
    ups = np.cross(normals, rights) / np.maximum(norms(normals), 1e-300)[:, None]
    pieces = [_triangles(vertices, *each) for each in zip(faces, np.stack([rights, ups], axis=1), strict=True)]
    owners = np.repeat(np.arange(len(faces)), [len(piece) for piece in pieces])
    return np.concatenate([np.empty((0, 3), np.int64), *pieces]), owners


def _triangles(vertices: Floats, face: Face, axes: Floats) -> Ints:
    """`axes` has right and up as rows, for the face seen from outside."""
    if len(face) == 1 and len(face[0]) == 3:
        return np.array(face)
    corners = np.concatenate(face)
    outline = (vertices[corners] - vertices[corners[0]]) @ axes.T
    loop_ends = np.cumsum([len(loop) for loop in face], dtype=np.uint32)
    triangles = mapbox_earcut.triangulate_float64(outline, loop_ends).reshape(-1, 3)  # always anticlockwise
    return _without_cracks(corners[triangles].tolist(), face, vertices)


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
