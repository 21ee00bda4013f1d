"""Making one closed solid of sticks and sheets. It has flat faces, so it takes features like any drawn body."""

from dataclasses import replace

import networkx as nx
import numpy as np
from OCP.BRep import BRep_Tool
from OCP.BRepAlgoAPI import BRepAlgoAPI_Fuse
from OCP.BRepTools import BRepTools_WireExplorer
from OCP.TopAbs import TopAbs_VERTEX, TopAbs_WIRE
from OCP.TopoDS import TopoDS
from scipy.spatial import KDTree

from sketchapp.cad import kernel, measure
from sketchapp.cad.skeleton import ASKEW, own_axes
from sketchapp.cad.thin_parts import ThinParts
from sketchapp.geometry.arrays import Face, Floats, area_vectors, diagonal, norms, sides
from sketchapp.geometry.placement import DEFAULT_SIZE
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Solid

MOST_LINES = 400
SIZE = 20.0  # the diagonal at which pieces are joined, where the kernel's tolerance covers the solver's
THINNEST, THICKEST = 1e-4, 0.5  # of the diagonal


def thickened(solid: Solid, millimetres: float) -> Solid:
    """Returns the thick solid, on the same first vertices. Raises ValueError if the thickness will not do."""
    if len(solid.edges) > MOST_LINES:
        raise ValueError(f"the drawing has {len(solid.edges):,} lines, and the limit is {MOST_LINES}")
    axes, used = own_axes(solid), np.unique(solid.edges)
    middle, zoom = solid.vertices[used].mean(axis=0), SIZE / diagonal(solid.vertices[used])
    parts = ThinParts((solid.vertices - middle) @ axes.T * zoom, solid, axes @ [*np.negative(solid.camera.shear), 1])
    for each in (parts, replace(parts, flush=False)):  # beside a slanting face, a flush bar may only graze it
        thickness = _checked(millimetres * zoom / solid.scale) if solid.scale else _at_usual_size(each, millimetres)
        if kernel.is_valid(shape := _fused(each.pieces(thickness))):
            break
    else:
        raise ValueError("some of its sticks and panels would touch only along an edge")
    corners, faces = _boundary(shape)

    gaps, names = KDTree(parts.points[used]).query(corners)
    is_new = gaps > kernel.FUZZ
    names = np.where(is_new, len(solid.vertices) + np.cumsum(is_new) - 1, used[names])
    faces = [[names[loop].tolist() for loop in face] for face in faces]
    edges = sorted((a, b) for face in faces for loop in face for a, b in sides(loop) if a < b)
    added = corners[is_new] @ axes / zoom + middle
    doubts = _doubts(solid, parts.points)
    return replace(
        solid,
        vertices=np.vstack([solid.vertices, added]),
        edges=np.array(edges),
        faces=faces,
        status=Status.UNDERDETERMINED if doubts else Status.EXACT,
        problems=doubts,
        guessed=(),
        skeleton=solid.edges,
        undriven=None if solid.undriven is None else np.vstack([solid.undriven, _undriven(solid, added)]),
    )


def _checked(thickness: float) -> float:
    if not THINNEST < thickness / SIZE < THICKEST:
        raise ValueError(f"it is too {'thick' if thickness > THINNEST * SIZE else 'thin'} for a part of this size")
    return thickness


def _at_usual_size(parts: ThinParts, millimetres: float) -> float:
    """Returns the scale at which the part, with its thickness, has the size of one with no length typed."""
    extent, thickness = np.ptp(parts.points[parts.solid.edges.ravel()], axis=0).max(), 0.0
    for _ in range(60):  # fixed-point iteration
        before, thickness = thickness, _checked(millimetres * extent / DEFAULT_SIZE)
        if abs(thickness - before) < 1e-12:
            break
        corners = np.vstack([piece.vertices[piece.edges.ravel()] for piece in parts.pieces(thickness)])
        extent = np.ptp(corners, axis=0).max()
    return thickness


def _fused(pieces: list[Solid]) -> kernel.Shape:
    first, *rest = (kernel.polyhedron(piece)[0] for piece in pieces)
    if not all(map(kernel.is_valid, (first, *rest))):
        raise ValueError("a panel would cut through itself")
    return kernel.unifier(kernel.combined(BRepAlgoAPI_Fuse(), first, rest).Shape() if rest else first).Shape()


def _boundary(shape: kernel.Shape) -> tuple[Floats, list[Face]]:
    """Returns the corners and faces of a shape whose faces are flat."""
    index = kernel.index_of(shape, TopAbs_VERTEX)
    corners = np.array([BRep_Tool.Pnt_s(TopoDS.Vertex(index.FindKey(k + 1))).Coord() for k in range(index.Extent())])
    faces = []
    for face in kernel.faces(shape):
        loops = []
        for wire in kernel.parts(face, TopAbs_WIRE):
            explorer, loop = BRepTools_WireExplorer(TopoDS.Wire(wire), face), []
            while explorer.More():
                loop.append(index.FindIndex(explorer.CurrentVertex()) - 1)
                explorer.Next()
            loops += [loop] * (len(loop) > 2)  # any other is only where something touches the face
        areas = norms(area_vectors(corners, [[loop] for loop in loops]))
        faces.append([loops[k] for k in np.argsort(-areas)])
    return corners, faces


def _doubts(solid: Solid, points: Floats) -> tuple[Problem, ...]:
    """Returns the problems with its depth, which is settled only for joined lines along three upright axes."""
    found = []
    if solid.guessed or solid.seams:
        found.append(Problem("The back is out of sight, so it is a guess"))
    lines = solid.sticks if solid.closed else solid.edges.tolist()
    followed = {measure.axis_of(points[b] - points[a]) for a, b in lines}
    if None in followed or not (solid.closed or len(followed) == 3) or abs(own_axes(solid)[2, 0]) > np.sin(ASKEW):
        found.append(Problem("The drawing does not settle every depth; a likely one is shown"))
    if (count := nx.number_connected_components(nx.Graph(solid.edges.tolist()))) > 1:
        found.append(Problem(f"The drawing does not say how its {count} pieces are placed"))
    return tuple(found)


def _undriven(solid: Solid, added: Floats) -> Floats:
    """Returns the vertices as drawn.

    Each new corner goes back with the nearest drawn one, stretched as the whole was.
    """
    used = np.unique(solid.edges)
    now, before = solid.vertices[used], solid.as_drawn.vertices[used]
    change = np.linalg.lstsq(now - now.mean(axis=0), before - now - (before - now).mean(axis=0), rcond=1e-6)[0]
    nearest = KDTree(now).query(added)[1]
    return before[nearest] + (added - now[nearest]) @ (np.eye(3) + change)
