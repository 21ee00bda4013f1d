"""Hollowing a body, so that each face but the open one has a wall of the same thickness behind it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from OCP.BRep import BRep_Tool
from OCP.BRepOffset import BRepOffset_Skin
from OCP.BRepOffsetAPI import BRepOffsetAPI_MakeThickSolid
from OCP.BRepTools import BRepTools, BRepTools_WireExplorer
from OCP.GeomAbs import GeomAbs_Arc, GeomAbs_Intersection
from OCP.TopAbs import TopAbs_VERTEX, TopAbs_WIRE
from OCP.TopoDS import TopoDS

from sketchapp.cad import kernel, measure
from sketchapp.cad.kernel import Shape
from sketchapp.cad.named_shape import NamedShape
from sketchapp.cad.references import NEAR
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.facets import solid_of
from sketchapp.geometry.features import Hollow
from sketchapp.geometry.naming import FaceName, Made
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.geometry.solid import Solid

ROUGHLY = 1e-3  # of the thickness


def hollowed(
    body: NamedShape, hollow: Hollow, mouth: FaceName, plainer: Sequence[NamedShape]
) -> tuple[NamedShape, Shape]:
    """Returns the walls and the cavity. Of separate pieces, only the one with the open face is hollowed.

    A small fillet leaves a sharp corner inside and a thin pad stays solid, so the body is also tried as it was before
    those, `plainer`.
    """
    for source in (body, *plainer):
        for cavity, is_sure in _cavities(source, mouth, hollow.thickness):
            walls = body.cut(_named(cavity, source, hollow, mouth))
            walls = walls if is_sure else walls.simplified()
            if walls.pieces != body.pieces or not walls.is_valid_after(body):
                continue
            if (is_sure and source is body) or (
                walls.meshes_well and _is_thick_enough(body, walls, cavity, mouth, hollow.thickness)
            ):
                return walls, cavity
    raise ValueError("the walls would run into each other; try thinner ones, another open face, or hollowing earlier")


def _cavities(body: NamedShape, mouth: FaceName, thickness: float) -> Iterator[tuple[Shape, bool]]:
    """Yields possible cavities, each with whether it is sure to leave the full thickness."""
    if not (mouths := body.called.get(mouth)):
        return
    piece = next(each for each in kernel.solids(body.shape) if kernel.index_of(each).Contains(mouths[0]))
    if len(mouths) == 1 and (solid := _flat_faced(piece)):
        opening = kernel.index_of(piece).FindIndex(mouths[0]) - 1
        for find in (_shrunk, _carved):
            if (cavity := find(solid, opening, thickness)) is not None:
                yield cavity, find is _shrunk
        return
    openings = [kernel.index_of(piece).FindIndex(face) - 1 for face in mouths]
    for join in (GeomAbs_Intersection, GeomAbs_Arc):  # sharp inside corners if possible
        maker, copy = BRepOffsetAPI_MakeThickSolid(), kernel.moved(piece, np.zeros(3))  # as it alters what it is given
        gone = kernel.listed([kernel.faces(copy)[index] for index in openings if index >= 0])
        spaces = []
        with suppress(ValueError), kernel.refusing():
            maker.MakeThickSolidByJoin(copy, gone, -thickness, 1e-5, BRepOffset_Skin, False, False, join)
            spaces = kernel.solids(kernel.cut(copy, maker.Shape())) if kernel.is_valid(maker.Shape()) else []
        if spaces:
            yield kernel.together(spaces), False


def _flat_faced(shape: Shape) -> Solid | None:
    """Returns the shape as a solid with its faces in the same order, or None if any is curved."""
    faces, corners = kernel.faces(shape), kernel.index_of(shape, TopAbs_VERTEX)
    if any(kernel.flat_normal(face) is None for face in faces):
        return None

    def loop(wire: Shape, face: Shape) -> list[int]:
        walk, found = BRepTools_WireExplorer(TopoDS.Wire(wire), face), []
        while walk.More():
            found.append(corners.FindIndex(walk.CurrentVertex()) - 1)
            walk.Next()
        return found

    loops = []
    for face in faces:
        outer, wires = BRepTools.OuterWire_s(face), kernel.parts(face, TopAbs_WIRE)
        loops.append([loop(wire, face) for wire in sorted(wires, key=lambda wire: not wire.IsSame(outer))])
    points = [BRep_Tool.Pnt_s(TopoDS.Vertex(corners.FindKey(k + 1))).Coord() for k in range(corners.Extent())]
    return solid_of(np.array(points), loops)


def _named(cavity: Shape, body: NamedShape, hollow: Hollow, mouth: FaceName) -> NamedShape:
    """Returns the cavity with each face named as the inside of the body's face that is one wall further out."""
    points, normals = np.array([kernel.on_surface(face) for face in body.faces]).swapaxes(0, 1)
    flat = np.array([kernel.flat_normal(face) is not None for face in body.faces])

    def name(face: Shape) -> Made:
        point, normal = kernel.on_surface(face)
        point = point + hollow.thickness * normal
        level = flat & (normals @ normal > 1 - NEAR) & (np.abs((points - point) @ normal) < ROUGHLY * hollow.thickness)
        outer = np.flatnonzero(~flat if kernel.flat_normal(face) is None else level).tolist()
        if len(outer) > 1:
            outer = [min(outer, key=lambda index: kernel.gap(point, body.faces[index]))]
        return Made(hollow.name, "inside", (body.names[outer[0]][0] if outer else mouth,))

    return NamedShape.of(cavity, name)


def _is_thick_enough(body: NamedShape, walls: NamedShape, cavity: Shape, mouth: FaceName, thickness: float) -> bool:
    whole = kernel.volume(body.shape)
    left, removed = kernel.volume(walls.shape) / whole, kernel.volume(cavity) / whole
    if min(left, removed) < 1e-6 or abs(1 - left - removed) > ROUGHLY:
        return False
    outside = [face for index, face in enumerate(body.faces) if not _meets_the_cavity(body, mouth, index)]
    return kernel.gap(kernel.together(kernel.faces(cavity)), kernel.together(outside)) > (1 - ROUGHLY) * thickness


def _meets_the_cavity(body: NamedShape, mouth: FaceName, index: int) -> bool:
    """Returns whether a face rightly does: it is level with the opening, blends its rim, or rises from it."""
    point, outwards = kernel.on_surface(body.called[mouth][0])
    heights = [(kernel.along(edge) - point) @ outwards for edge in kernel.edges(body.faces[index])]
    if np.abs(heights).max() < NEAR:
        return True
    if not any(index in two and mouth in body.names[sum(two) - index] for _, two in body.meeting):
        return False
    return bool(min(heights) > -NEAR) or any(isinstance(name, Made) and mouth in name.of for name in body.names[index])


def _shrunk(solid: Solid, mouth: int, thickness: float) -> Shape | None:
    """Returns the body with every face but one moved inwards, or None if that changes which faces meet."""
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
    edges = np.array([side for side in measure.owners(solid) if side[0] < side[1]])
    before, after = (np.diff(points[edges], axis=1)[:, 0] for points in (solid.vertices, vertices))
    if ((before * after).sum(axis=1) <= NEAR).any():
        return None
    if (PackedFaces.of(vertices / diagonal(vertices), solid.faces).cuts(edges, 1e-9) >= 0).any():
        return None
    cavity = kernel.polyhedron(replace(solid, vertices=vertices))[0]
    return cavity if kernel.is_valid(cavity) else None


def _carved(solid: Solid, mouth: int, thickness: float) -> Shape | None:
    """Returns what is left when each wall is cut away. This is slow, but lets corners split and ribs stay solid."""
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
    return kernel.unifier(kernel.together(opening)).Shape() if opening else None
