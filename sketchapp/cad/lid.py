"""Parting a lid from a body."""

from itertools import count

import numpy as np
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeFace
from OCP.BRepOffsetAPI import BRepOffsetAPI_MakeOffset
from OCP.BRepTools import BRepTools
from OCP.GeomAbs import GeomAbs_Intersection
from OCP.TopAbs import TopAbs_WIRE
from OCP.TopoDS import TopoDS

from sketchapp.cad import kernel
from sketchapp.cad.frames import FaceFrame
from sketchapp.cad.kernel import Shape
from sketchapp.cad.named_shape import NamedShape
from sketchapp.cad.references import NEAR
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.features import Split
from sketchapp.geometry.naming import Made

SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def parted(
    body: NamedShape, split: Split, face: FaceFrame, cavity: Shape | None, wall: float
) -> tuple[NamedShape, NamedShape]:
    """Returns what is left, and the lid. `cavity` and `wall` are those of the body's hollow, if it has one."""
    reach, parting = 2 * diagonal(kernel.bounds(body.shape)), face.raised(-split.depth)
    plane = kernel.polygon(parting.at(reach * SQUARE))
    above = kernel.prism(plane, reach * face.normal)
    rest = body.cut(NamedShape.of(above, lambda _: Made(split.name, "rim")))
    lid = body.common(NamedShape.of(above, lambda _: Made(split.name, "seat")))
    if not (rest.pieces and lid.pieces):
        raise ValueError("it is as deep as the whole body")
    mouths = [] if cavity is None else kernel.faces(kernel.common(plane, cavity))
    additions = []
    if cavity is not None:  # only at the open face does it come within a wall of the surface
        slab = kernel.prism(kernel.polygon(face.at(reach * SQUARE)), -min(wall, split.depth) * face.normal)
        additions += [_named(plate, split, "plate", face) for plate in kernel.solids(kernel.common(cavity, slab))]
    if split.lip:
        if len(mouths) != 1:
            raise ValueError("a lip needs one hollow to fit into, where the lid is parted")
        within = _inset(mouths[0], split.clearance + wall)
        lip = kernel.prism(kernel.cut(_inset(mouths[0], split.clearance), within), -split.lip * face.normal)
        if kernel.solids(kernel.common(rest.shape, lip)):
            raise ValueError("its lip would run into the body; try a shorter one")
        additions.append(_named(lip, split, "lip", face))
        if (rise := split.depth - wall) > NEAR:
            collar = kernel.prism(kernel.cut(mouths[0], within), rise * face.normal)
            additions.append(_named(kernel.common(collar, cavity), split, "collar", face))
    lid = lid.fused(*additions).simplified() if additions else lid
    if (rest.pieces, lid.pieces) != (body.pieces, 1):
        raise ValueError("it would cut the part to pieces")
    return rest, lid


def _inset(face: Shape, distance: float) -> Shape:
    maker = BRepOffsetAPI_MakeOffset(BRepTools.OuterWire_s(face), GeomAbs_Intersection)
    maker.Perform(-distance)
    wires = kernel.parts(maker.Shape(), TopAbs_WIRE) if maker.IsDone() else []
    if len(wires) != 1:
        raise ValueError("the hollow is too narrow for its lip")
    return BRepBuilderAPI_MakeFace(TopoDS.Wire(wires[0]), True).Face()


def _named(shape: Shape, split: Split, part: str, face: FaceFrame) -> NamedShape:
    sides = count(1)

    def name(each: Shape) -> Made:
        facing = round(float(kernel.on_surface(each)[1] @ face.normal), 6)
        return Made(split.name, f"{part} {'top' if facing == 1 else 'underside' if facing == -1 else next(sides)}")

    return NamedShape.of(shape, name)
