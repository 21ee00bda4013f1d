"""Hollowing a solid, so that each face but the open one has a wall of the same thickness behind it."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from sketchapp.cad import kernel, measure
from sketchapp.cad.kernel import Shape
from sketchapp.geometry.arrays import sides
from sketchapp.geometry.design import Hollow
from sketchapp.geometry.solid import Solid

NEAR = 1e-6  # mm


def hollowed(solid: Solid, hollow: Hollow) -> Shape:
    """Of separate pieces, only the one with the open face is hollowed."""
    mouth = solid.face_at(hollow.face)
    pieces = [replace(solid, faces=[solid.faces[face] for face in body]) for body in kernel.bodies_of(solid)]
    piece = next(piece for piece in pieces if solid.faces[mouth] in piece.faces)
    mouth = piece.faces.index(solid.faces[mouth])
    shape, faces = kernel.polyhedron(piece)
    outside = kernel.together([face for index, face in enumerate(faces) if not _meets_the_cavity(piece, mouth, index)])
    for find_cavity in (_shrunk, _carved):
        if (cavity := find_cavity(piece, mouth, hollow.thickness)) is None:
            continue
        walls = kernel.simplified(kernel.cut(shape, cavity))
        if _are_sound(walls, shape, outside, hollow.thickness):
            return kernel.together([walls, *(kernel.polyhedron(other)[0] for other in pieces if other is not piece)])
    raise ValueError("the walls would run into each other; try thinner ones, or another open face")


def _shrunk(solid: Solid, mouth: int, thickness: float) -> Shape | None:
    """With every face but one moved inwards. None unless they all still meet as they did."""
    normals = np.array([measure.normal(solid, face) for face in range(len(solid.faces))])
    moves = np.where(np.arange(len(normals)) == mouth, 0.0, -thickness)
    meeting, vertices = defaultdict(list), solid.vertices.copy()
    for index, face in enumerate(solid.faces):
        for corner in np.concatenate(face):
            meeting[corner].append(index)
    for corner, faces in meeting.items():
        step = np.linalg.lstsq(normals[faces], moves[faces], rcond=1e-7)[0]
        if np.abs(normals[faces] @ step - moves[faces]).max() > kernel.TOLERANCE:
            return None
        vertices[corner] += step
    before, after = (np.diff(points[solid.edges], axis=1)[:, 0] for points in (solid.vertices, vertices))
    if ((before * after).sum(axis=1) <= NEAR).any():
        return None
    cavity = kernel.polyhedron(replace(solid, vertices=vertices))[0]
    return cavity if kernel.is_valid(cavity) else None


def _carved(solid: Solid, mouth: int, thickness: float) -> Shape | None:
    """What is left when each wall is cut away in turn. This is slow, but lets corners split and ribs stay solid."""
    shape, faces = kernel.polyhedron(solid)
    normals = [measure.normal(solid, face) for face in range(len(faces))]
    depths = np.where(np.arange(len(faces)) == mouth, 0.0, thickness)
    walls = [kernel.prism(faces[face], -thickness * normals[face]) for face in np.flatnonzero(depths)]
    owner = measure.owners(solid)
    for (a, b), first in owner.items():
        second, along = owner[b, a], measure.vector(solid, (a, b))
        pair, turn = np.array([normals[first], normals[second]]), np.cross(normals[first], normals[second]) @ along
        # Two walls leave a wedge between them at an inner corner, and so does one that leans away from the opening.
        gapes = turn > NEAR and pair[0] @ pair[1] > NEAR if mouth in (first, second) else turn < -NEAR
        if a < b and gapes:
            feet, mitre = -depths[[first, second], None] * pair, np.linalg.lstsq(pair, -depths[[first, second]])[0]
            section = [np.zeros(3), *(point for point in (feet[0], mitre, feet[1]) if point.any())]
            walls.append(kernel.prism(kernel.polygon(solid.vertices[a] + np.array(section)), along))
    for wall in walls:
        if not kernel.solids(shape):
            return None
        shape = kernel.cut(shape, wall)
    opening = [space for space in kernel.solids(shape) if kernel.gap(space, faces[mouth]) < NEAR]
    return kernel.simplified(kernel.together(opening)) if opening else None


def _are_sound(walls: Shape, whole: Shape, outside: Shape, thickness: float) -> bool:
    """One valid piece, nowhere thinner than was asked."""
    if len(kernel.solids(walls)) != 1 or not kernel.is_valid(walls):
        return False
    cavity = kernel.cut(whole, walls)
    left, removed = kernel.volume(walls) / kernel.volume(whole), kernel.volume(cavity) / kernel.volume(whole)
    if min(left, removed) < 1e-6 or abs(1 - left - removed) > 1e-6:
        return False
    return kernel.gap(kernel.together(kernel.faces(cavity)), outside) > 0.999 * thickness


def _meets_the_cavity(solid: Solid, mouth: int, face: int) -> bool:
    """Rightly: it is in the open face's plane, or rises from its edge, so that the cavity passes under its wall."""
    outwards, normal = measure.normal(solid, mouth), measure.normal(solid, face)
    offsets = solid.vertices[solid.faces[face][0]] - solid.vertices[solid.faces[mouth][0][0]]
    rim = {side for loop in solid.faces[mouth] for side in sides(loop)}
    shared = [(b, a) for loop in solid.faces[face] for a, b in sides(loop) if (b, a) in rim]
    rises = any(np.cross(outwards, normal) @ measure.vector(solid, side) < 0 for side in shared)
    return rises or bool(np.abs(offsets @ outwards).max() < NEAR)
