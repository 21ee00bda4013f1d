"""Rounding and bevelling edges."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np
from OCP.BRepFilletAPI import BRepFilletAPI_MakeChamfer, BRepFilletAPI_MakeFillet
from OCP.BRepLib import BRepLib
from OCP.GeomAbs import GeomAbs_C0
from OCP.TopAbs import TopAbs_VERTEX

from sketchapp.cad import kernel
from sketchapp.cad.named_shape import NamedShape
from sketchapp.cad.references import Datums
from sketchapp.geometry.features import Blend, Feature, Fillet
from sketchapp.geometry.naming import Between, EdgeName, FaceName, Made
from sketchapp.geometry.segments import distances_to

SMOOTH = 1e-3  # radians: faces that meet at less have no edge to round
SLACK = 1e-3  # mm
TOO_LARGE = "it is too large for its edges"


def run_alike(features: Sequence[Feature]) -> int:
    """Returns how many of the first features are blends of one kind and size."""

    kinds = ((type(each), _size(each)) if isinstance(each, Blend) else None for each in features)
    kind, run = next(groupby(kinds), (None, ()))
    return len(list(run)) if kind else 0


def blended(bodies: tuple[NamedShape, ...], blends: Sequence[Blend], datums: Datums) -> tuple[NamedShape, ...]:
    """Returns the bodies with blends that are alike, made at once. Raises ValueError if two of them would meet."""
    chosen: list[dict[int, str]] = [{} for _ in bodies]  # the name of each edge's blend
    for blend in blends:
        finds = [[set(_edges_named(body, edge, datums)) for body in bodies] for edge in blend.edges]
        finds += [[set(_edges_round(body, datums.key(face))) for body in bodies] for face in blend.faces]
        for found in finds:
            if not any(found):
                raise ValueError("an edge that it needs is gone, or is smooth already")
            for own, edges in zip(chosen, found, strict=True):
                _give(own, edges, blend.name)
    pairs = zip(bodies, chosen, strict=True)
    return tuple(_blended(body, blends[0], edges) if edges else body for body, edges in pairs)


def _size(blend: Blend) -> float:
    return blend.radius if isinstance(blend, Fillet) else blend.distance


def _give(owners: dict[int, str], parts: Iterable[int], name: str) -> None:
    if any(owners.setdefault(part, name) != name for part in parts):
        raise ValueError("it meets another blend, so they must be made in turn")


def _blended(body: NamedShape, like: Blend, edges: dict[int, str]) -> NamedShape:
    maker = (BRepFilletAPI_MakeFillet if isinstance(like, Fillet) else BRepFilletAPI_MakeChamfer)(body.shape)
    for index in sorted(edges):
        maker.Add(_size(like), body.meeting[index][0])
    # A blend runs on along edges that are tangent to those chosen, so each has a whole contour.
    owners: dict[int, str] = {}  # of the contours' edges and corners, by their hashes
    for index, name in edges.items():
        contour = maker.Contour(body.meeting[index][0])
        for edge in (maker.Edge(contour, k + 1) for k in range(maker.NbEdges(contour))):
            _give(owners, map(hash, [edge, *kernel.parts(edge, TopAbs_VERTEX)]), name)
    maker.Build()
    if not maker.IsDone():
        raise ValueError(TOO_LARGE)
    made = [
        (face, Made(owners[hash(edge)], "blend", tuple(sorted((body.names[k][0] for k in beside), key=repr))))
        for edge, beside in body.meeting
        if hash(edge) in owners
        for face in kernel.unlisted(maker.Generated(edge))
    ]
    shape = kernel.together(kernel.solids(maker.Shape()))
    # Any other new face is a corner. Among several blends it has no name, and so they are made one by one.
    first, *others = set(edges.values())
    result = NamedShape.traced(shape, maker, [body], made, None if others else Made(first, "corner"))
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
