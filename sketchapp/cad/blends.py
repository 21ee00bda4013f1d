"""Rounding and bevelling edges."""

from collections.abc import Iterator

import numpy as np
from OCP.BRepFilletAPI import BRepFilletAPI_MakeChamfer, BRepFilletAPI_MakeFillet
from OCP.BRepLib import BRepLib
from OCP.GeomAbs import GeomAbs_C0

from sketchapp.cad import kernel
from sketchapp.cad.named_shape import NamedShape
from sketchapp.cad.references import Datums
from sketchapp.geometry.features import Blend, Fillet
from sketchapp.geometry.naming import Between, EdgeName, FaceName, Made
from sketchapp.geometry.segments import distances_to

SMOOTH = 1e-3  # radians: faces that meet at less have no edge to round
SLACK = 1e-3  # mm
TOO_LARGE = "it is too large for its edges"


def blended(bodies: tuple[NamedShape, ...], blend: Blend, datums: Datums) -> tuple[NamedShape, ...]:
    chosen: list[set[int]] = [set() for _ in bodies]
    finds = [[set(_edges_named(body, edge, datums)) for body in bodies] for edge in blend.edges]
    finds += [[set(_edges_round(body, datums.key(face))) for body in bodies] for face in blend.faces]
    for found in finds:
        if not any(found):
            raise ValueError("an edge that it needs is gone, or is smooth already")
        chosen = [before | more for before, more in zip(chosen, found, strict=True)]
    return tuple(_blended(body, blend, edges) if edges else body for body, edges in zip(bodies, chosen, strict=True))


def _blended(body: NamedShape, blend: Blend, edges: set[int]) -> NamedShape:
    rounds = isinstance(blend, Fillet)
    maker = (BRepFilletAPI_MakeFillet if rounds else BRepFilletAPI_MakeChamfer)(body.shape)
    for index in sorted(edges):
        maker.Add(blend.radius if isinstance(blend, Fillet) else blend.distance, body.meeting[index][0])
    maker.Build()
    if not maker.IsDone():
        raise ValueError(TOO_LARGE)
    # A blend runs on along edges that are tangent to those chosen, so any edge may have made a face.
    made = [
        (face, Made(blend.name, "blend", tuple(sorted((body.names[index][0] for index in beside), key=repr))))
        for edge, beside in body.meeting
        for face in kernel.unlisted(maker.Generated(edge))
    ]
    shape = kernel.together(kernel.solids(maker.Shape()))
    result = NamedShape.traced(shape, maker, [body], made, Made(blend.name, "corner"))
    # One that overruns a face can still be reported as done, with faces that cross or stick out.
    if result.pieces != body.pieces or not kernel.is_valid(shape) or not result.meshes_well:
        raise ValueError(TOO_LARGE)
    if ((kernel.bounds(shape) - kernel.bounds(body.shape)) * [[-1], [1]] > SLACK).any():
        raise ValueError(TOO_LARGE)
    return result


def _edges_named(body: NamedShape, name: EdgeName, datums: Datums) -> Iterator[int]:
    first, second = datums.beside(name)
    for index in _edges_round(body, first, second):
        middle = kernel.along(body.meeting[index][0])
        if isinstance(name, Between) or not _is_of_another_edge(middle, name, datums):
            yield index


def _is_of_another_edge(middle: np.ndarray, edge: tuple[int, ...], datums: Datums) -> bool:
    """Returns whether a point is on another edge between the same two faces, as across a notch."""
    drawn, faces, names = datums.drawn, set(datums.drawn.beside(edge)), datums.drawn.names
    shared = [side for side, face in drawn.owners.items() if {names[face], names[drawn.owners[side[::-1]]]} == faces]
    nearest = distances_to(drawn.solid.vertices[shared], middle).min()
    return bool(distances_to(drawn.ends(edge)[None], middle)[0] > nearest + SLACK)


def _edges_round(body: NamedShape, face: FaceName, other: FaceName | None = None) -> Iterator[int]:
    """Yields the sharp edges of a face, or only those that it shares with another."""
    for index, (edge, beside) in enumerate(body.meeting):
        if len(set(beside)) == 2:
            a, b = (body.names[each] for each in beside)
            if any(face in own and (other is None or other in across) for own, across in ((a, b), (b, a))):
                faces = (body.faces[each] for each in beside)
                if BRepLib.ContinuityOfFaces_s(edge, *faces, SMOOTH) == GeomAbs_C0:
                    yield index
