"""Hollowing a placed solid, then adding its bosses, then drilling its holes."""

from collections.abc import Callable

import numpy as np
from OCP.BRepExtrema import BRepExtrema_DistShapeShape
from OCP.BRepOffset import BRepOffset_Mode
from OCP.BRepOffsetAPI import BRepOffsetAPI_MakeThickSolid
from OCP.collections import List_TopoDS_Shape
from OCP.GeomAbs import GeomAbs_Intersection

from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.design import Boss, Hole, Hollow, Item
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Cancelled, Checkpoint
from sketchapp.part import brep, measure
from sketchapp.part.brep import Shape
from sketchapp.part.sites import site_of
from sketchapp.part.sizing import refusal

FLAT = 1e-8  # of the diagonal
TOO_THICK = "walls so thick do not fit this solid"


def build(solid: Solid, checkpoint: Checkpoint) -> tuple[Shape, dict[Item, str]]:
    """The shape, and why each feature that it lacks could not be made."""
    size = diagonal(solid.vertices[solid.edges.ravel()])
    if brep.warp(solid) > FLAT * size:
        raise ValueError("the solid's faces are not quite flat: solve it by the exact method")
    shape, faces = brep.polyhedron(solid)
    if not brep.is_valid(shape):
        raise ValueError("the solid's faces cut through each other")
    steps: dict[type, Callable[..., Shape]] = {
        Hollow: lambda item: _hollowed(shape, faces, solid, item),
        Boss: lambda item: _with_boss(shape, solid, item),
        Hole: lambda item: _drilled(shape, solid, item, size),
    }
    unmet: dict[Item, str] = {}
    for item in sorted(solid.design.features, key=lambda item: list(steps).index(type(item))):
        checkpoint()
        if item in solid.unmet:
            continue
        try:
            if not brep.is_valid(changed := steps[type(item)](item)):
                raise ValueError("it would leave a wall of no thickness")
            shape = changed
        except Cancelled:
            raise
        except Exception as error:  # OpenCASCADE's errors have no common base in Python
            cause = error if isinstance(error, ValueError) else "its surfaces could not be worked out"
            unmet[item] = refusal(item, solid.design.unit, cause)
    return brep.together(brep.solids(shape)), unmet


def _hollowed(shape: Shape, faces: list[Shape], solid: Solid, hollow: Hollow) -> Shape:
    mouth, bodies, groups = solid.face_at(hollow.face), brep.solids(shape), brep.bodies_of(solid)
    index = next(index for index, group in enumerate(groups) if mouth in group)
    opened, maker = List_TopoDS_Shape(), BRepOffsetAPI_MakeThickSolid()
    opened.Append(faces[mouth])
    skin = BRepOffset_Mode.BRepOffset_Skin
    maker.MakeThickSolidByJoin(bodies[index], opened, -hollow.thickness, 1e-6, skin, False, False, GeomAbs_Intersection)
    if not maker.IsDone() or not brep.is_valid(walls := maker.Shape()):
        raise ValueError(TOO_THICK)
    # Where the walls run into each other, OpenCASCADE can return nonsense and call it done.
    cavity = brep.cut(bodies[index], walls)
    whole, left, removed = map(brep.volume, (bodies[index], walls, cavity))
    if min(left, removed) < 1e-6 * whole or abs(whole - left - removed) > 1e-6 * whole:
        raise ValueError(TOO_THICK)
    outside = brep.together([faces[face] for face in groups[index] if not _in_plane_of(solid, mouth, face)])
    if BRepExtrema_DistShapeShape(brep.together(brep.faces(cavity)), outside).Value() < 0.999 * hollow.thickness:
        raise ValueError(TOO_THICK)
    return brep.together([*bodies[:index], walls, *bodies[index + 1 :]])


def _in_plane_of(solid: Solid, first: int, second: int) -> bool:
    offsets = solid.vertices[solid.faces[second][0]] - solid.vertices[solid.faces[first][0][0]]
    return bool(np.abs(offsets @ measure.normal(solid, first)).max() < 1e-6)


def _with_boss(shape: Shape, solid: Solid, boss: Boss) -> Shape:
    site = site_of(boss, solid)
    joined = brep.fused(shape, brep.cylinder(site.centre, site.outwards, boss.diameter, boss.depth or 0.0))
    if len(brep.solids(joined)) > len(brep.solids(shape)):
        raise ValueError("there is no wall under it")
    return joined


def _drilled(shape: Shape, solid: Solid, hole: Hole, size: float) -> Shape:
    site = site_of(hole, solid)
    reach = hole.depth or 2 * (size + sum(boss.depth or 0.0 for boss in solid.design.of_kind(Boss)))
    drill = brep.cylinder(site.centre, -site.outwards, hole.diameter, reach)
    plugs = brep.solids(brep.common(shape, drill))
    depths = [(site.centre - brep.tessellated(plug).vertices) @ site.outwards for plug in plugs]
    if not (walls := [each.max() for each in depths if each.min() < 1e-5]):
        raise ValueError("there is no wall there to drill")
    if hole.depth is None:
        beyond = min((each.min() for each in depths if each.min() > max(walls)), default=reach)
        drill = brep.cylinder(site.centre, -site.outwards, hole.diameter, (max(walls) + beyond) / 2)
    drilled = brep.cut(shape, drill)
    if len(brep.solids(drilled)) != len(brep.solids(shape)):
        raise ValueError("it would cut the part to pieces")
    return drilled
