"""Reading exported solids again, each by another route than the one that wrote it."""

import zipfile
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import trimesh

SOLID_FORMATS = (".step", ".stl", ".3mf", ".obj", ".glb", ".ply")


class Found(NamedTuple):
    closed: bool
    volume: float  # mm³
    vertices: np.ndarray  # mm, z up
    tolerance: float = 0.0  # of a STEP file, after OpenCASCADE has repaired what it can
    surfaces: frozenset = frozenset()
    diameters: tuple = ()  # of a STEP file's circles, from the least


def read_back(path):
    if path.suffix == ".step":
        return _step(path)
    mesh = _three_mf(path) if path.suffix == ".3mf" else trimesh.load_mesh(path, process=False)
    vertices = np.array(mesh.vertices) * (1000 if path.suffix == ".glb" else 1)
    if path.suffix in (".obj", ".glb"):
        vertices = vertices[:, [0, 2, 1]] * [1, -1, 1] + [0, vertices[:, 2].max(), 0]
    mesh = trimesh.Trimesh(vertices, mesh.faces)
    return Found(mesh.is_watertight and mesh.is_winding_consistent, mesh.volume, np.array(mesh.vertices))


def _three_mf(path):
    with zipfile.ZipFile(path) as package:
        target = ElementTree.fromstring(package.read("_rels/.rels"))[0].get("Target")
        model = ElementTree.fromstring(package.read(target.lstrip("/")))
    assert model.get("unit") == "millimeter"
    meshes = []
    for body in model.iterfind(".//{*}object"):
        vertices = [[float(vertex.get(axis)) for axis in "xyz"] for vertex in body.iterfind(".//{*}vertex")]
        triangles = [[int(triangle.get(f"v{k}")) for k in "123"] for triangle in body.iterfind(".//{*}triangle")]
        meshes.append(trimesh.Trimesh(vertices, triangles, process=False))
    return trimesh.util.concatenate(meshes)


def _step(path):
    from OCP.BRep import BRep_Tool
    from OCP.BRepAdaptor import BRepAdaptor_Curve, BRepAdaptor_Surface
    from OCP.ShapeAnalysis import ShapeAnalysis_ShapeTolerance
    from OCP.STEPControl import STEPControl_Reader
    from OCP.TopExp import TopExp

    from sketchapp.cad import kernel

    reader = STEPControl_Reader()
    reader.ReadFile(str(path))
    reader.TransferRoots()
    shape = reader.OneShape()
    closed = bool(kernel.solids(shape)) and kernel.is_valid(shape)
    corners = [
        BRep_Tool.Pnt_s(vertex).Coord()
        for edge in kernel.edges(shape)
        for vertex in (TopExp.FirstVertex_s(edge), TopExp.LastVertex_s(edge))
    ]
    surfaces = frozenset(BRepAdaptor_Surface(face).GetType().name for face in kernel.faces(shape))
    tolerance = ShapeAnalysis_ShapeTolerance().Tolerance(shape, 1)
    curves = [BRepAdaptor_Curve(edge) for edge in kernel.edges(shape)]
    circles = [curve.Circle() for curve in curves if curve.GetType().name == "GeomAbs_Circle"]
    diameters = sorted(2 * radius for radius, _ in {(each.Radius(), each.Location().Coord()) for each in circles})
    return Found(closed, kernel.volume(shape), np.unique(corners, axis=0), tolerance, surfaces, tuple(diameters))
