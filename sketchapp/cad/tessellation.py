"""A shape as triangles. A face that an edit left alone keeps its triangles, so only the changes cost time."""

from functools import lru_cache
from typing import Any

import numpy as np
from OCP.BRep import BRep_Tool
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.IMeshTools import IMeshTools_MeshAlgoType_Delabella, IMeshTools_Parameters
from OCP.TopAbs import TopAbs_REVERSED
from OCP.TopLoc import TopLoc_Location
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from sketchapp.cad import kernel
from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.mesh import Mesh

CHORD = 0.01  # mm, the most that a triangle strays from a cylinder
TURN = 0.2  # radians; OpenCASCADE puts a facet at every half of it
CROWDED = 12  # holes in a flat face. DelaBella does 500 twenty times as fast as the default, but can fail on curves
WELD = 1e-6  # mm: nodes of neighbouring faces that are this near are one


def tessellated(shape: kernel.Shape, chord: float = CHORD, turn: float = TURN) -> Mesh:
    """Returns its mesh, whose patches count through `kernel.faces(shape)`."""
    faces = kernel.faces(shape)
    if crowded := [face for face in faces if face.NbChildren() > CROWDED and kernel.flat_normal(face) is not None]:
        settings = IMeshTools_Parameters()
        settings.Deflection, settings.Angle, settings.MeshAlgo = chord, turn, IMeshTools_MeshAlgoType_Delabella
        BRepMesh_IncrementalMesh(kernel.together(crowded), settings)
    BRepMesh_IncrementalMesh(shape, chord, False, turn, False)
    nodes, triangles, count = [], [], 0
    for face in faces:
        location = TopLoc_Location()
        if (patch := BRep_Tool.Triangulation_s(face, location)) is None:
            raise ValueError("a face of the part could not be cut into triangles")
        points, own = _arrays(patch)
        if not location.IsIdentity():
            motion = location.Transformation()
            matrix = np.array([[motion.Value(row, column) for column in (1, 2, 3, 4)] for row in (1, 2, 3)])
            points = points @ matrix[:, :3].T + matrix[:, 3]
        nodes.append(points)
        triangles.append(count + (own[:, ::-1] if face.Orientation() == TopAbs_REVERSED else own))
        count += len(points)
    vertices, names = _welded(np.concatenate(nodes))
    corners = names[np.concatenate(triangles)]
    whole = (corners != np.roll(corners, 1, axis=1)).all(axis=1)  # at a pole, one side of a triangle has no length
    return Mesh(vertices, corners[whole], np.arange(len(nodes)).repeat(list(map(len, triangles)))[whole])


@lru_cache(maxsize=4096)
def _arrays(patch: Any) -> tuple[Floats, Ints]:
    nodes = [patch.Node(k + 1).Coord() for k in range(patch.NbNodes())]
    return np.array(nodes), np.array([patch.Triangle(k + 1).Get() for k in range(patch.NbTriangles())]) - 1


def _welded(points: Floats) -> tuple[Floats, Ints]:
    """Returns the distinct points, and which of them each one is."""
    pairs = KDTree(points).query_pairs(WELD, output_type="ndarray")
    links = coo_array((np.ones(len(pairs)), pairs.T), shape=(len(points),) * 2)
    names = connected_components(links, directed=False)[1].astype(np.int64)
    return points[np.unique(names, return_index=True)[1]].round(9) + 0.0, names
