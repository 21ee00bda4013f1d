"""OpenCASCADE's boundary representations, to and from our arrays. Importing this takes half a second."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from OCP.BRep import BRep_Builder, BRep_Tool
from OCP.BRepAlgoAPI import BRepAlgoAPI_Common, BRepAlgoAPI_Cut, BRepAlgoAPI_Fuse
from OCP.BRepBuilderAPI import (
    BRepBuilderAPI_MakeEdge,
    BRepBuilderAPI_MakeFace,
    BRepBuilderAPI_MakePolygon,
    BRepBuilderAPI_MakeVertex,
)
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.BRepExtrema import BRepExtrema_DistShapeShape
from OCP.BRepGProp import BRepGProp
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.BRepPrimAPI import BRepPrimAPI_MakeCylinder, BRepPrimAPI_MakePrism
from OCP.collections import IndexedMap_TopoDS_Shape_TopTools_ShapeMapHasher, List_TopoDS_Shape
from OCP.Geom import Geom_Plane
from OCP.gp import gp_Ax2, gp_Dir, gp_Pnt, gp_Vec
from OCP.GProp import GProp_GProps
from OCP.ShapeUpgrade import ShapeUpgrade_UnifySameDomain
from OCP.TopAbs import TopAbs_EDGE, TopAbs_FACE, TopAbs_REVERSED, TopAbs_SOLID
from OCP.TopExp import TopExp, TopExp_Explorer
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS, TopoDS_Compound, TopoDS_Face, TopoDS_Shell, TopoDS_Solid, TopoDS_Wire

from sketchapp.cad import measure
from sketchapp.geometry.arrays import Floats, sides
from sketchapp.geometry.mesh import Mesh
from sketchapp.geometry.solid import Solid

Shape = Any  # TopoDS_Shape; the binding has no types
TOLERANCE = 1e-7  # mm, OpenCASCADE's own
CHORD = 0.01  # mm, the most that a triangle strays from a cylinder
TURN = 0.2  # radians; OpenCASCADE puts a facet at every half of it


def polyhedron(solid: Solid) -> tuple[Shape, list[Shape]]:
    """The shape of a closed solid with flat faces, and each of its faces."""
    builder = BRep_Builder()
    tolerance = max(TOLERANCE, 2 * warp(solid))
    corners = [BRepBuilderAPI_MakeVertex(gp_Pnt(*point)).Vertex() for point in solid.vertices.tolist()]
    for corner in corners:
        builder.UpdateVertex(corner, tolerance)
    edges: dict[tuple[int, int], Shape] = {}
    faces = []
    for index, loops in enumerate(solid.faces):
        face = TopoDS_Face()
        plane = Geom_Plane(gp_Pnt(*solid.vertices[loops[0][0]]), gp_Dir(*measure.normal(solid, index)))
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
    """The furthest that any corner is from the plane of its face."""
    offsets = (solid.vertices[np.concatenate(face)] - solid.vertices[face[0][0]] for face in solid.faces)
    return max(float(np.abs(each @ measure.normal(solid, index)).max()) for index, each in enumerate(offsets))


def bodies_of(solid: Solid) -> list[list[int]]:
    """The faces of each separate piece."""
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
    return BRepPrimAPI_MakeCylinder(gp_Ax2(gp_Pnt(*start), gp_Dir(*way)), diameter / 2, length).Shape()


def polygon(corners: Floats) -> Shape:
    outline = BRepBuilderAPI_MakePolygon()
    for corner in corners:
        outline.Add(gp_Pnt(*corner))
    outline.Close()
    return BRepBuilderAPI_MakeFace(outline.Wire(), True).Face()


def prism(face: Shape, sweep: Floats) -> Shape:
    return BRepPrimAPI_MakePrism(face, gp_Vec(*sweep), True).Shape()


def simplified(shape: Shape) -> Shape:
    """With neighbouring faces in one plane joined."""
    joiner = ShapeUpgrade_UnifySameDomain(shape)
    joiner.Build()
    return joiner.Shape()


def gap(first: Shape, second: Shape) -> float:
    return BRepExtrema_DistShapeShape(first, second).Value()


def cut(shape: Shape, *tools: Shape) -> Shape:
    return _combined(BRepAlgoAPI_Cut(), shape, tools)


def fused(shape: Shape, *tools: Shape) -> Shape:
    return _combined(BRepAlgoAPI_Fuse(), shape, tools)


def common(shape: Shape, tool: Shape) -> Shape:
    return _combined(BRepAlgoAPI_Common(), shape, [tool])


def solids(shape: Shape) -> list[Shape]:
    return _parts(shape, TopAbs_SOLID)


def faces(shape: Shape) -> list[Shape]:
    return [TopoDS.Face(face) for face in _parts(shape, TopAbs_FACE)]


def edges(shape: Shape) -> list[Shape]:
    return [TopoDS.Edge(edge) for edge in _parts(shape, TopAbs_EDGE)]


def volume(shape: Shape) -> float:
    properties = GProp_GProps()
    BRepGProp.VolumeProperties_s(shape, properties)
    return properties.Mass()


def area(shape: Shape) -> float:
    properties = GProp_GProps()
    BRepGProp.SurfaceProperties_s(shape, properties)
    return properties.Mass()


def is_valid(shape: Shape) -> bool:
    """OpenCASCADE passes a wall that thins to nothing, as where a hole touches a side: four faces share that edge."""
    distinct = IndexedMap_TopoDS_Shape_TopTools_ShapeMapHasher()
    TopExp.MapShapes_s(shape, TopAbs_EDGE, distinct)
    return len(_parts(shape, TopAbs_EDGE)) <= 2 * distinct.Extent() and BRepCheck_Analyzer(shape).IsValid()


def tessellated(shape: Shape) -> Mesh:
    """Its patches count through `faces(shape)`."""
    BRepMesh_IncrementalMesh(shape, CHORD, False, TURN, False)
    nodes: list[tuple[float, float, float]] = []
    triangles, patches = [], []
    for index, face in enumerate(faces(shape)):
        location = TopLoc_Location()
        if (patch := BRep_Tool.Triangulation_s(face, location)) is None:
            raise ValueError("a face of the part could not be cut into triangles")
        own = np.array([patch.Triangle(k + 1).Get() for k in range(patch.NbTriangles())]) + len(nodes) - 1
        triangles.append(own[:, ::-1] if face.Orientation() == TopAbs_REVERSED else own)
        nodes += [patch.Node(k + 1).Transformed(location.Transformation()).Coord() for k in range(patch.NbNodes())]
        patches += [index] * len(own)
    vertices, names = np.unique(np.round(nodes, 9) + 0.0, axis=0, return_inverse=True)
    return Mesh(vertices, names[np.concatenate(triangles)], np.array(patches))


def _combined(operation: Any, shape: Shape, tools: Sequence[Shape]) -> Shape:
    for assign, shapes in (operation.SetArguments, [shape]), (operation.SetTools, tools):
        listed = List_TopoDS_Shape()
        for each in shapes:
            listed.Append(each)
        assign(listed)
    operation.Build()
    if not operation.IsDone():
        raise ValueError("its surfaces could not be joined to the rest")
    return operation.Shape()


def _parts(shape: Shape, kind: object) -> list[Shape]:
    explorer, found = TopExp_Explorer(shape, kind), []
    while explorer.More():
        found.append(explorer.Current())
        explorer.Next()
    return found
