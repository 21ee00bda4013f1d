"""Morphological erosion by booleans: what is left of a body when all that lies near its faces is cut away.

It is slower than an offset, but faces may vanish, split or run smoothly into the open one.
"""

from contextlib import suppress

import numpy as np
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeWire
from OCP.BRepLib import BRepLib
from OCP.BRepOffset import BRepOffset_MakeOffset, BRepOffset_Skin
from OCP.BRepOffsetAPI import BRepOffsetAPI_MakePipe
from OCP.GeomAbs import GeomAbs_Intersection
from OCP.TopoDS import TopoDS

from sketchapp.cad import kernel
from sketchapp.cad.kernel import Shape
from sketchapp.cad.named_shape import NamedShape
from sketchapp.cad.references import NEAR

SMOOTH = 1e-4  # radians between faces that are tangent
SEAM = (0.3, 0.5, 0.7)  # askew, so that a tube's seam lies in no other wall


def eroded(shape: Shape, mouths: list[Shape], thickness: float) -> Shape:
    """Returns the spaces behind the open faces that are a thickness from all the others."""
    body, opening = NamedShape(shape, ()), kernel.together(mouths)
    is_open = [kernel.index_of(opening).Contains(face) for face in body.faces]
    walls = []
    for face, skipped in zip(body.faces, is_open, strict=True):
        with suppress(ValueError), kernel.refusing():  # a tight fillet has no slab, and lies within its neighbours'
            walls += [] if skipped else [_slab(face, thickness)]
    for edge, (first, second) in (each for each in body.meeting if len(set(each[1])) == 2):
        turn = kernel.turn_at(edge, body.faces[first], body.faces[second])
        # Two walls leave a wedge between them at an inner corner, and so does one that leans away from the opening.
        if SMOOTH < turn < np.pi / 2 - SMOOTH if is_open[first] or is_open[second] else turn < -SMOOTH:
            walls.append(_tube(edge, thickness))
    for wall in walls:
        if kernel.solids(shape):
            shape = kernel.cut(shape, wall)
    spaces = [space for space in kernel.solids(shape) if kernel.gap(space, opening) < NEAR]
    return kernel.unifier(kernel.together(spaces)).Shape()


def _slab(face: Shape, thickness: float) -> Shape:
    if (normal := kernel.flat_normal(face)) is not None:
        return kernel.prism(face, -thickness * normal)
    maker, copy = BRepOffset_MakeOffset(), kernel.moved(face, np.zeros(3))
    maker.Initialize(copy, -thickness, 1e-5, BRepOffset_Skin, Join=GeomAbs_Intersection, Thickening=True)
    maker.MakeOffsetShape()
    for slab in map(TopoDS.Solid, kernel.solids(maker.Shape())):
        if BRepLib.OrientClosedSolid_s(slab) and kernel.is_valid(slab):
            return slab
    raise ValueError("the face cannot be thickened")


def _tube(edge: Shape, radius: float) -> Shape:
    way = kernel.heading(edge, 0)
    disc = kernel.disc(kernel.along(edge, 0), way, np.cross(way, SEAM), 2 * radius)
    return BRepOffsetAPI_MakePipe(BRepBuilderAPI_MakeWire(edge).Wire(), disc).Shape()
