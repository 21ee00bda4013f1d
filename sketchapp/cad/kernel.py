"""OpenCASCADE's boundary representations, to and from our arrays. Importing this takes half a second."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, zip_longest
from typing import Any

import numpy as np
from OCP.Bnd import Bnd_Box
from OCP.BRep import BRep_Builder, BRep_Tool
from OCP.BRepAdaptor import BRepAdaptor_Curve, BRepAdaptor_Curve2d, BRepAdaptor_Surface
from OCP.BRepAlgoAPI import BRepAlgoAPI_Common, BRepAlgoAPI_Cut
from OCP.BRepBndLib import BRepBndLib
from OCP.BRepBuilderAPI import (
    BRepBuilderAPI_MakeEdge,
    BRepBuilderAPI_MakeFace,
    BRepBuilderAPI_MakeVertex,
    BRepBuilderAPI_MakeWire,
    BRepBuilderAPI_Transform,
)
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.BRepClass3d import BRepClass3d_SolidClassifier
from OCP.BRepExtrema import BRepExtrema_DistShapeShape
from OCP.BRepGProp import BRepGProp, BRepGProp_Face
from OCP.BRepPrimAPI import BRepPrimAPI_MakeCone, BRepPrimAPI_MakeCylinder, BRepPrimAPI_MakePrism
from OCP.BRepTools import BRepTools
from OCP.collections import IndexedMap_TopoDS_Shape_TopTools_ShapeMapHasher, List_TopoDS_Shape
from OCP.GC import GC_MakeArcOfCircle
from OCP.Geom import Geom_Plane
from OCP.GeomAbs import GeomAbs_Plane
from OCP.gp import gp_Ax2, gp_Circ, gp_Dir, gp_Pnt, gp_Trsf, gp_Vec
from OCP.GProp import GProp_GProps
from OCP.ShapeUpgrade import ShapeUpgrade_UnifySameDomain
from OCP.TopAbs import TopAbs_EDGE, TopAbs_FACE, TopAbs_IN, TopAbs_INTERNAL, TopAbs_REVERSED, TopAbs_SOLID
from OCP.TopExp import TopExp, TopExp_Explorer
from OCP.TopoDS import TopoDS, TopoDS_Compound, TopoDS_Face, TopoDS_Shell, TopoDS_Solid, TopoDS_Wire

from sketchapp.cad import measure
from sketchapp.geometry.arrays import Floats, area_vectors, sides, unit
from sketchapp.geometry.solid import Solid

Shape = Any  # TopoDS_Shape; the binding has no types
TOLERANCE = 1e-7  # mm, OpenCASCADE's own
FUZZ = 2e-5  # mm: faces this near are one, since a solved drawing is square only to about 1e-7 of its size


@contextmanager
def refusing() -> Iterator[None]:
    """Turns OpenCASCADE's own errors, which have no common base in Python, into ValueError."""
    try:
        yield
    except Exception as error:
        if not type(error).__module__.startswith("OCP"):
            raise
        raise ValueError("its surfaces could not be worked out") from error


def polyhedron(solid: Solid) -> tuple[Shape, list[Shape]]:
    """Returns the shape of a closed solid with flat faces, and each of its faces."""
    builder = BRep_Builder()
    tolerance = max(TOLERANCE, 2 * warp(solid))
    corners = [BRepBuilderAPI_MakeVertex(gp_Pnt(*point)).Vertex() for point in solid.vertices.tolist()]
    for corner in corners:
        builder.UpdateVertex(corner, tolerance)
    edges: dict[tuple[int, int], Shape] = {}
    faces = []
    for loops, normal in zip(solid.faces, unit(area_vectors(solid.vertices, solid.faces)).tolist(), strict=True):
        face = TopoDS_Face()
        plane = Geom_Plane(gp_Pnt(*solid.vertices[loops[0][0]]), gp_Dir(*normal))
        builder.MakeFace(face, plane, TOLERANCE)
        for loop in loops:
            wire = TopoDS_Wire()
            builder.MakeWire(wire)
            for a, b in sides(loop):
                if (a, b) not in edges:
                    edges[a, b] = BRepBuilderAPI_MakeEdge(corners[a], corners[b]).Edge()
                    builder.UpdateEdge(edges[a, b], tolerance)
                    edges[b, a] = edges[a, b].Reversed()
                builder.Add(wire, edges[a, b])
            wire.Closed(True)
            builder.Add(face, wire)
        faces.append(face)
    bodies = []
    for group in bodies_of(solid):
        shell, body = TopoDS_Shell(), TopoDS_Solid()
        builder.MakeShell(shell)
        for index in group:
            builder.Add(shell, faces[index])
        shell.Closed(True)
        builder.MakeSolid(body)
        builder.Add(body, shell)
        bodies.append(body)
    return together(bodies), faces


def warp(solid: Solid) -> float:
    """Returns the furthest that any corner is from the plane of its face."""
    offsets = (solid.vertices[np.concatenate(face)] - solid.vertices[face[0][0]] for face in solid.faces)
    normals = unit(area_vectors(solid.vertices, solid.faces))
    return max(float(np.abs(each @ normal).max()) for each, normal in zip(offsets, normals, strict=True))


def bodies_of(solid: Solid) -> list[list[int]]:
    """Returns the faces of each separate piece."""
    owner = measure.owners(solid)
    free, bodies = set(range(len(solid.faces))), []
    while free:
        body = [free.pop()]
        for index in body:
            met = free & {owner[b, a] for loop in solid.faces[index] for a, b in sides(loop)}
            free -= met
            body += met
        bodies.append(sorted(body))
    return bodies


def together(shapes: list[Shape]) -> Shape:
    if len(shapes) == 1:
        return shapes[0]
    builder, compound = BRep_Builder(), TopoDS_Compound()
    builder.MakeCompound(compound)
    for shape in shapes:
        builder.Add(compound, shape)
    return compound


def cylinder(start: Floats, way: Floats, diameter: float, length: float) -> Shape:
    """Returns a cylinder whose faces are its side, its far end and its start."""
    return BRepPrimAPI_MakeCylinder(gp_Ax2(gp_Pnt(*start), gp_Dir(*way)), diameter / 2, length).Shape()


def cone(start: Floats, way: Floats, diameters: tuple[float, float], length: float) -> Shape:
    """Returns a cone whose faces are in the order of a cylinder's."""
    axis = gp_Ax2(gp_Pnt(*start), gp_Dir(*way))
    return BRepPrimAPI_MakeCone(axis, diameters[0] / 2, diameters[1] / 2, length).Shape()


def polygon(corners: Floats, middles: Sequence[Floats | None] = ()) -> Shape:
    """Returns a flat face. A side that is given a middle is an arc through that."""
    ends, wire = [BRepBuilderAPI_MakeVertex(gp_Pnt(*corner)).Vertex() for corner in corners], BRepBuilderAPI_MakeWire()
    for (a, b), middle in zip_longest(sides(list(range(len(ends)))), middles):
        arc = [] if middle is None else [GC_MakeArcOfCircle(*(gp_Pnt(*p) for p in (corners[a], middle, corners[b])))]
        wire.Add(BRepBuilderAPI_MakeEdge(*(each.Value() for each in arc), ends[a], ends[b]).Edge())
    return BRepBuilderAPI_MakeFace(wire.Wire(), True).Face()


def disc(centre: Floats, normal: Floats, across: Floats, diameter: float) -> Shape:
    rim = BRepBuilderAPI_MakeEdge(gp_Circ(gp_Ax2(gp_Pnt(*centre), gp_Dir(*normal), gp_Dir(*across)), diameter / 2))
    return BRepBuilderAPI_MakeFace(BRepBuilderAPI_MakeWire(rim.Edge()).Wire(), True).Face()


def prism(face: Shape, sweep: Floats) -> Shape:
    return BRepPrimAPI_MakePrism(face, gp_Vec(*sweep), True).Shape()


def moved(shape: Shape, step: Floats, turn: Floats | None = None) -> Shape:
    """Returns a copy, turned about the origin by a (3, 3) matrix, which may also scale or mirror, and then stepped."""
    motion = gp_Trsf()
    motion.SetValues(*np.column_stack([np.eye(3) if turn is None else turn, step]).ravel())
    return BRepBuilderAPI_Transform(shape, motion, True).Shape()


def unifier(shape: Shape) -> Any:
    """Returns the finished operation, whose `Shape()` has neighbouring faces on one surface joined."""
    joiner = ShapeUpgrade_UnifySameDomain(shape)
    joiner.SetLinearTolerance(FUZZ)
    joiner.SetAngularTolerance(1e-6)
    joiner.Build()
    return joiner


def gap(first: Shape | Floats, second: Shape) -> float:
    if isinstance(first, np.ndarray):
        first = BRepBuilderAPI_MakeVertex(gp_Pnt(*first)).Vertex()
    return BRepExtrema_DistShapeShape(first, second).Value()


def contains(solid: Shape, point: Floats) -> bool:
    return BRepClass3d_SolidClassifier(solid, gp_Pnt(*point), TOLERANCE).State() == TopAbs_IN


def cut(shape: Shape, *tools: Shape) -> Shape:
    return combined(BRepAlgoAPI_Cut(), shape, tools).Shape()


def common(shape: Shape, *tools: Shape) -> Shape:
    return combined(BRepAlgoAPI_Common(), shape, tools).Shape()


def combined(operation: Any, shape: Shape, tools: Sequence[Shape]) -> Any:
    """Returns a finished boolean operation. It leaves its inputs as they were, since earlier steps share them."""
    operation.SetArguments(listed([shape]))
    operation.SetTools(listed(tools))
    operation.SetNonDestructive(True)
    operation.SetFuzzyValue(FUZZ)
    operation.SetCheckInverted(False)
    operation.Build()
    if not operation.IsDone():
        raise ValueError("its surfaces could not be joined to the rest")
    return operation


def listed(shapes: Sequence[Shape]) -> Any:
    found = List_TopoDS_Shape()
    for shape in shapes:
        found.Append(shape)
    return found


def unlisted(shapes: Any) -> list[Shape]:
    """Returns the shapes of an OpenCASCADE list, without iterating to its end, which throws a slow exception."""
    count = shapes.Extent()
    return list(islice(shapes, count)) if count > 1 else [shapes.First()] if count else []


def index_of(shape: Shape, kind: object = TopAbs_FACE) -> Any:
    """Returns its distinct faces, or other parts, numbered from 1."""
    index = IndexedMap_TopoDS_Shape_TopTools_ShapeMapHasher()
    TopExp.MapShapes_s(shape, kind, index)
    return index


def solids(shape: Shape) -> list[Shape]:
    return parts(shape, TopAbs_SOLID)


def faces(shape: Shape) -> list[Shape]:
    return [TopoDS.Face(face) for face in parts(shape, TopAbs_FACE)]


def edges(shape: Shape) -> list[Shape]:
    """Returns each edge once for each side of a face that runs along it."""
    return [TopoDS.Edge(edge) for edge in parts(shape, TopAbs_EDGE)]


def along(edge: Shape, share: float = 0.5) -> Floats:
    curve = BRepAdaptor_Curve(edge)
    return np.array(curve.Value((1 - share) * curve.FirstParameter() + share * curve.LastParameter()).Coord())


def heading(edge: Shape, share: float = 0.5) -> Floats:
    """Returns the unit tangent of an edge's curve."""
    curve = BRepAdaptor_Curve(edge)
    return unit(np.array(curve.DN((1 - share) * curve.FirstParameter() + share * curve.LastParameter(), 1).Coord()))


def turn_at(edge: Shape, first: Shape, second: Shape) -> float:
    """Returns the angle between two faces' normals, halfway along the first's edge. An inner corner's is negative."""
    normals = []
    for face in first, second:
        curve, normal = BRepAdaptor_Curve2d(edge, face), gp_Vec()
        place = curve.Value((curve.FirstParameter() + curve.LastParameter()) / 2).Coord()
        BRepGProp_Face(face).Normal(*place, gp_Pnt(), normal)
        normals.append(normal.Coord())
    way = heading(edge) * (-1 if edge.Orientation() == TopAbs_REVERSED else 1)
    return float(np.arctan2(np.cross(*normals) @ way, np.dot(*normals)))


def is_flat(face: Shape) -> bool:
    return BRepAdaptor_Surface(face, False).GetType() == GeomAbs_Plane


def flat_normal(face: Shape) -> Floats | None:
    """Returns the outward normal, or None if the face is curved."""
    return on_surface(face)[1] if is_flat(face) else None


def on_surface(face: Shape) -> tuple[Floats, Floats]:
    """Returns the point in the middle of a face's parameters, and the outward normal there."""
    left, right, low, high = BRepTools.UVBounds_s(face)
    point, normal = gp_Pnt(), gp_Vec()
    BRepGProp_Face(face).Normal((left + right) / 2, (low + high) / 2, point, normal)
    return np.array(point.Coord()), unit(np.array(normal.Coord()))


def centroid(face: Shape) -> Floats:
    """Returns the centroid of a flat face's outline, taken as filled."""
    properties = GProp_GProps()
    BRepGProp.SurfaceProperties_s(BRepBuilderAPI_MakeFace(BRepTools.OuterWire_s(face), True).Face(), properties)
    return np.array(properties.CentreOfMass().Coord())


def bounds(shape: Shape) -> Floats:
    """Returns the (2, 3) least and greatest corners of its box."""
    box = Bnd_Box()
    BRepBndLib.AddOptimal_s(shape, box, False, False)
    return np.array([box.CornerMin().Coord(), box.CornerMax().Coord()])


def volume(shape: Shape) -> float:
    properties = GProp_GProps()
    BRepGProp.VolumeProperties_s(shape, properties)
    return properties.Mass()


def is_valid(shape: Shape, changed: Sequence[Shape] | None = None) -> bool:
    """Returns whether it is a sound solid. If only some faces have `changed`, only those are analysed.

    OpenCASCADE passes a wall that thins to nothing, as where a hole touches a side: four faces share that edge.
    """
    bounding = (edge for edge in edges(shape) if edge.Orientation() != TopAbs_INTERNAL)
    uses = Counter(hash(edge) for edge in bounding if not BRep_Tool.Degenerated_s(edge))
    suspect = shape if changed is None else together(list(changed))
    return set(uses.values()) == {2} and BRepCheck_Analyzer(suspect).IsValid()


def parts(shape: Shape, kind: object) -> list[Shape]:
    explorer, found = TopExp_Explorer(shape, kind), []
    while explorer.More():
        found.append(explorer.Current())
        explorer.Next()
    return found
