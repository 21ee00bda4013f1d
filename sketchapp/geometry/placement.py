"""Which way up a solid stands, and how large it is when no length has been typed."""

import numpy as np

from sketchapp.geometry.arrays import Face, Floats, Ints, area_vectors, diagonal, sides, unit

DEFAULT_SIZE = 100.0  # mm, the longest of width, depth and height, when no length has been typed
USUAL_DOWN = -np.array([0.0, np.cos(np.radians(25)), np.sin(np.radians(25))])  # solids are drawn from a little above
ALIGNED = 1e-6


def ground_axes(vertices: Floats, edges: Ints, faces: list[Face], own_axes: Floats | None, base: int | None) -> Floats:
    """Rows x, y and z of the ground's frame. With no `base` chosen, one faces down and has nothing beyond it."""
    used = np.unique(edges)
    vertices = vertices / (diagonal(vertices[used]) or 1.0)
    normals = unit(area_vectors(vertices, faces))
    if not normals.any():
        return np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
    if base is None:
        centres = np.array([vertices[face[0]].mean(axis=0) for face in faces])
        overhangs = (vertices[used] @ normals.T).max(axis=0) - (centres * normals).sum(axis=1)
        down = USUAL_DOWN if own_axes is None else -own_axes[2]
        base = int(np.where(normals.any(axis=1), normals @ down - overhangs, -np.inf).argmax())
    up = -normals[base]
    outline = np.cross(np.diff(vertices[sides(faces[base][0])], axis=1)[:, 0], up)
    weights = np.linalg.norm(outline, axis=1)
    if own_axes is not None:  # a side that follows one of the solid's own axes beats a longer one that is aslant
        weights = weights * (1 + 100 * (np.abs(unit(outline) @ own_axes.T).max(axis=1) > 1 - ALIGNED))
    across = unit(outline[weights.argmax()])
    along = np.cross(up, across)
    right = max((along, -along, across, -across), key=lambda axis: (round(axis[0], 6), axis[2]))
    return np.array([right, np.cross(up, right), up])
