"""Taking a solid out of the drawing's frame and standing it on the ground, at a real size."""

from dataclasses import replace

import numpy as np

from sketchapp.geometry.arrays import Floats, diagonal, sides, unit
from sketchapp.geometry.solid import Solid, area_vector

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4}
DEFAULT_SIZE = 100.0  # mm, the longest of width, depth and height
USUAL_DOWN = -np.array([0.0, np.cos(np.radians(25)), np.sin(np.radians(25))])  # solids are drawn from a little above


def place(solid: Solid, unit_name: str) -> Solid:
    """Levelled, with z up, its front towards -y and the least corner of its bounding box at the origin."""
    if unit_name not in MILLIMETRES:
        raise ValueError(f"the unit must be one of {', '.join(MILLIMETRES)}, not {unit_name!r}")
    vertices, used = solid.vertices, np.unique(solid.edges)
    if solid.unit:
        vertices = vertices * MILLIMETRES[solid.unit]
    elif len(used):
        vertices = vertices @ _ground_axes(solid, vertices[used]).T
        vertices = (vertices - vertices[used].min(axis=0)) * DEFAULT_SIZE / np.ptp(vertices[used], axis=0).max()
    return replace(solid, vertices=vertices / MILLIMETRES[unit_name], unit=unit_name, find_alternatives=list)


def _ground_axes(solid: Solid, corners: Floats) -> Floats:
    """Rows x, y and z of the ground's frame, in the drawing's."""
    vertices = solid.vertices / diagonal(corners)
    normals = unit(np.array([area_vector(vertices, face) for face in solid.faces]).reshape(-1, 3))
    if not normals.any():
        return np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
    # The base faces down the page, and has nothing beyond it.
    centres = np.array([vertices[face[0]].mean(axis=0) for face in solid.faces])
    overhangs = (corners @ normals.T).max(axis=0) / diagonal(corners) - (centres * normals).sum(axis=1)
    base = int(np.where(normals.any(axis=1), normals @ USUAL_DOWN - overhangs, -np.inf).argmax())
    up = -normals[base]
    across = np.cross(np.diff(vertices[sides(solid.faces[base][0])], axis=1)[:, 0], up)
    across = unit(across[np.linalg.norm(across, axis=1).argmax()])
    along = np.cross(up, across)
    right = max((along, -along, across, -across), key=lambda axis: axis[0])
    return np.array([right, np.cross(up, right), up])
