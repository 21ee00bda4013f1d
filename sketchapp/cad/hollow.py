"""Hollowing a body, so that each face but the open one has a wall of the same thickness behind it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from OCP.BRep import BRep_Tool
from OCP.BRepAlgoAPI import BRepAlgoAPI_Fuse
from OCP.BRepOffset import BRepOffset_MakeOffset, BRepOffset_Skin
from OCP.BRepTools import BRepTools, BRepTools_WireExplorer
from OCP.GeomAbs import GeomAbs_Arc, GeomAbs_Intersection
from OCP.TopAbs import TopAbs_VERTEX, TopAbs_WIRE
from OCP.TopoDS import TopoDS

from sketchapp.cad import kernel, measure
from sketchapp.cad.erosion import SMOOTH, eroded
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
    cause = "the walls would run into each other; try thinner ones, another open face, or hollowing earlier"
    for source in (body, *plainer):
        partial_ones = []
        for cavity, is_sure in _cavities(source, mouth, hollow.thickness):
            with suppress(ValueError), kernel.refusing():
                walls = body.cut(_named(cavity, source, hollow, mouth))
                walls = walls if is_sure else walls.simplified()
                if not walls.is_valid_after(body):
                    continue
                if walls.pieces > body.pieces:
                    cause = "the wall round a pocket in the open face would come loose; open another face"
                elif walls.pieces == body.pieces and (
                    (is_sure and source is body)
                    or (walls.meshes_well and _is_thick_enough(body, walls, cavity, mouth, hollow.thickness))
                ):
                    if is_sure or not _leaves_a_lump(source, cavity, hollow.thickness):
                        return walls, cavity
                    partial_ones.append((walls, cavity))
        if partial_ones:  # rightly so, where a neck is too narrow to reach through
            return max(partial_ones, key=lambda each: kernel.volume(each[1]))
    raise ValueError(cause)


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
    # OpenCASCADE's offset often fails one way and works another. Sharp inside corners come first.
    ways = (
        partial(_within_walls, join=GeomAbs_Intersection),
        partial(_within_walls, join=GeomAbs_Arc),
        _offset_but_for_mouth,
        eroded,
        _offset_and_opened,
        partial(_within_walls, join=GeomAbs_Arc, crossing=True),
    )
    for way in ways:
        copy, spaces = kernel.moved(piece, np.zeros(3)), []  # as the offset alters what it is given
        with suppress(ValueError), kernel.refusing():
            spaces = kernel.solids(way(copy, [kernel.faces(copy)[k] for k in openings if k >= 0], thickness))
        if spaces:
            yield kernel.together(spaces), False


def _within_walls(shape: Shape, mouths: list[Shape], thickness: float, join: object, crossing: bool = False) -> Shape:
    maker = _offsetter(shape, thickness, join, crossing)
    for face in mouths:
        maker.AddFace(face)
    maker.MakeThickSolid()
    return kernel.cut(shape, _offset_of(maker, shape))


def _offset_but_for_mouth(shape: Shape, mouths: list[Shape], thickness: float) -> Shape:
    maker = _offsetter(shape, thickness, GeomAbs_Intersection)
    for face in mouths:
        maker.SetOffsetOnFace(face, 0)
    maker.MakeOffsetShape()
    return _offset_of(maker, shape)


def _offset_and_opened(shape: Shape, mouths: list[Shape], thickness: float) -> Shape:
    """Returns a closed cavity, with the wall between it and a flat mouth taken out."""
    maker = _offsetter(shape, thickness, GeomAbs_Arc)
    maker.MakeOffsetShape()
    closed, (point, outwards) = _offset_of(maker, shape), kernel.on_surface(mouths[0])
    behind = []
    for face in filter(kernel.is_flat, kernel.faces(closed)):
        at, normal = kernel.on_surface(face)
        if normal @ outwards > 1 - NEAR and abs((point - at) @ outwards / thickness - 1) < ROUGHLY:
            behind += [face] * (kernel.gap(face, kernel.together(mouths)) < (1 + ROUGHLY) * thickness)
    if not behind or not kernel.is_flat(mouths[0]):
        raise ValueError("no wall lies behind the mouth")
    plugs = [kernel.prism(face, thickness * outwards) for face in behind]
    return kernel.unifier(kernel.combined(BRepAlgoAPI_Fuse(), closed, plugs).Shape()).Shape()


def _offsetter(shape: Shape, thickness: float, join: object, crossing: bool = False) -> BRepOffset_MakeOffset:
    """Returns an inward offset, ready to run.

    With `crossing`, every face is intersected with every other, and not only with its neighbours.
    """
    maker = BRepOffset_MakeOffset()
    maker.Initialize(shape, -thickness, 1e-5, BRepOffset_Skin, crossing, False, join)
    return maker


def _offset_of(maker: BRepOffset_MakeOffset, shape: Shape) -> Shape:
    made = maker.Shape()
    if made.IsNull() or not kernel.is_valid(made) or not 0 < kernel.volume(made) < kernel.volume(shape):
        raise ValueError("the offset failed")
    return made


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


def _leaves_a_lump(body: NamedShape, cavity: Shape, thickness: float) -> bool:
    """Returns whether some point behind a face is deep in the body and yet not in the cavity, as offsets may leave."""
    surface, spaces, pieces = kernel.together(body.faces), kernel.solids(cavity), kernel.solids(body.shape)
    probes = (point - 2 * thickness * normal for point, normal in map(kernel.on_surface, body.faces))
    return any(
        not any(kernel.contains(space, probe) for space in spaces)
        and any(kernel.contains(piece, probe) for piece in pieces)
        and kernel.gap(probe, surface) > np.sqrt(3) * thickness  # which is past a sharp inside corner
        for probe in probes
    )


def _meets_the_cavity(body: NamedShape, mouth: FaceName, index: int) -> bool:
    """Returns whether a face rightly does: it is level with the opening, rounds or bevels its rim, or rises from it."""
    point, outwards = kernel.on_surface(body.called[mouth][0])
    heights = [(kernel.along(edge) - point) @ outwards for edge in kernel.edges(body.faces[index])]
    if np.abs(heights).max() < NEAR:
        return True
    sides = [(edge, two) for edge, two in body.meeting if index in two and len(two) == 2]
    rim = [(edge, two) for edge, two in sides if mouth in body.names[sum(two) - index]]
    if not rim:
        return False
    if any(abs(kernel.turn_at(edge, *(body.faces[k] for k in two))) < SMOOTH for edge, two in rim):
        return True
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
