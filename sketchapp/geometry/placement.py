"""Taking a solid out of the drawing's frame and standing it on the ground, at a real size."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from sketchapp.geometry.arrays import Floats, diagonal, sides, unit
from sketchapp.geometry.design import Base
from sketchapp.geometry.lengths import MILLIMETRES, checked_unit
from sketchapp.geometry.solid import Origin, Solid, area_vector

DEFAULT_SIZE = 100.0  # mm, the longest of width, depth and height, when no length has been typed
USUAL_DOWN = -np.array([0.0, np.cos(np.radians(25)), np.sin(np.radians(25))])  # solids are drawn from a little above
ALIGNED = 1e-6


def place(solid: Solid, unit_name: str) -> Solid:
    """Levelled, with z up, its front towards -y and the least corner of its bounding box at the origin."""
    checked_unit(unit_name)
    vertices, used = solid.vertices, np.unique(solid.edges)
    if solid.unit:
        vertices = vertices * MILLIMETRES[solid.unit]
    elif len(used):
        vertices = vertices @ ground_axes(solid).T
        scale = solid.scale or DEFAULT_SIZE / np.ptp(vertices[used], axis=0).max()
        vertices = (vertices - vertices[used].min(axis=0)) * scale
    return replace(solid, vertices=vertices / MILLIMETRES[unit_name], unit=unit_name, undriven=None)


def mirrored(solid: Solid) -> Solid:
    """The other reading of the same lines, with near and far swapped. It is the mirror image."""
    faces = [[loop[::-1] for loop in face] for face in solid.faces]
    axes = None if solid.axes is None else solid.axes * [1, 1, -1] * [[1], [-1], [1]]
    return replace(
        solid,
        vertices=solid.vertices * [1, 1, -1],
        faces=faces,
        axes=axes,
        undriven=None,
        origin=Origin(facts=tuple(solid.assumptions)),
    )


def ground_axes(solid: Solid) -> Floats:
    """Rows x, y and z of the ground's frame, in the drawing's."""
    used = np.unique(solid.edges)
    vertices = solid.vertices / (diagonal(solid.vertices[used]) or 1.0)
    normals = unit(np.array([area_vector(vertices, face) for face in solid.faces]).reshape(-1, 3))
    if not normals.any():
        return np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
    base = _base(solid, vertices, normals)
    up = -normals[base]
    outline = np.cross(np.diff(vertices[sides(solid.faces[base][0])], axis=1)[:, 0], up)
    weights = np.linalg.norm(outline, axis=1)
    if solid.axes is not None:  # a side that follows one of the solid's own axes beats a longer one that is aslant
        weights = weights * (1 + 100 * (np.abs(unit(outline) @ solid.axes.T).max(axis=1) > 1 - ALIGNED))
    across = unit(outline[weights.argmax()])
    along = np.cross(up, across)
    right = max((along, -along, across, -across), key=lambda axis: (round(axis[0], 6), axis[2]))
    return np.array([right, np.cross(up, right), up])


def _base(solid: Solid, vertices: Floats, normals: Floats) -> int:
    """The face that was chosen or, failing that, one that faces down and has nothing beyond it."""
    for chosen in solid.design.of_kind(Base):
        with suppress(ValueError):  # it is among the solid's problems
            return solid.face_at(chosen.face)
    centres = np.array([vertices[face[0]].mean(axis=0) for face in solid.faces])
    overhangs = (vertices[np.unique(solid.edges)] @ normals.T).max(axis=0) - (centres * normals).sum(axis=1)
    down = USUAL_DOWN if solid.axes is None else -solid.axes[2]
    return int(np.where(normals.any(axis=1), normals @ down - overhangs, -np.inf).argmax())
