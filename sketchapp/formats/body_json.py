"""The solved body in a drawing file. It names vertices by index, and its first are the drawing's own."""

from dataclasses import astuple
from typing import Annotated, Any

import msgspec
import numpy as np

from sketchapp.document.saved_body import SavedBody
from sketchapp.geometry.arrays import sides
from sketchapp.geometry.camera import Camera
from sketchapp.geometry.curved import Curved
from sketchapp.geometry.design import Dimension
from sketchapp.geometry.drawn import Drawn
from sketchapp.geometry.facts import Fact, Hints
from sketchapp.geometry.naming import Made
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Origin, Solid
from sketchapp.geometry.sweeps import Sweep, SweptBody

ADVICE = 'remove "body" to have the drawing solved again'
Number = Annotated[float, msgspec.Meta(ge=-1e100, le=1e100)]
Index = Annotated[int, msgspec.Meta(ge=0, le=10**7)]
Triple = tuple[Number, Number, Number]
IndexLoop = Annotated[list[Index], msgspec.Meta(min_length=3)]


class SweepFields(msgspec.Struct):
    axis: Annotated[int, msgspec.Meta(ge=0, le=2)]
    turned: bool
    profile: Annotated[list[tuple[Number, Number, Number, Number, Number]], msgspec.Meta(min_length=2, max_length=1000)]
    place: tuple[Number, Number]
    adds: bool


class TrueFace(msgspec.Struct):
    name: Made
    source: tuple[Index, Index]
    flat: bool
    facets: Index  # how many of the body's faces, in order, approximate it


class CurvedFields(msgspec.Struct):
    sweeps: Annotated[list[SweepFields], msgspec.Meta(min_length=1, max_length=1000)]
    origin: Triple
    own: Index
    faces: list[TrueFace]
    box: tuple[Triple, Triple]
    volume: Annotated[float, msgspec.Meta(gt=0, le=1e300)]


class BodyFields(msgspec.Struct, omit_defaults=True):
    digest: str
    status: Status
    vertices: list[Triple]
    faces: list[Annotated[list[IndexLoop], msgspec.Meta(min_length=1)]]
    camera: tuple[str, tuple[Number, Number], tuple[Number, Number], Number]
    axes: tuple[Triple, Triple, Triple] | None = None
    precision: Number = 0.0
    inferred: tuple[tuple[Index, Index], ...] = ()
    guessed: tuple[Index, ...] = ()
    assumptions: tuple[Fact, ...] = ()
    problems: tuple[Problem, ...] = ()
    seams: tuple[tuple[Index, Index], ...] = ()
    sticks: list[tuple[Index, Index]] | None = None  # given, even if empty, for a body that needs a thickness
    drawn: tuple[Drawn, ...] = ()
    curved: CurvedFields | None = None


def encode_body(body: SavedBody) -> Any:
    solid = body.solid
    axes = None if solid.axes is None else solid.axes.tolist()
    known = solid.precision, solid.inferred, solid.guessed, solid.origin.facts, solid.problems, solid.seams
    extras = (
        solid.sticks if solid.is_thin else None,
        solid.drawn,
        _curved_fields(solid.curved) if solid.curved else None,
    )
    fields = BodyFields(
        body.digest, solid.status, solid.vertices.tolist(), solid.faces, astuple(solid.camera), axes, *known, *extras
    )
    return msgspec.to_builtins(fields, enc_hook=lambda number: number.item())


def decode_body(fields: object, hints: Hints, dimensions: list[Dimension]) -> SavedBody | None:
    """`hints` and `dimensions` are those of the same file."""
    if fields is None:
        return None
    try:
        body = msgspec.convert(fields, BodyFields, strict=False)
    except ValueError as error:
        raise ValueError(f"body: {error!s:.200}") from None
    edges = sorted({(min(side), max(side)) for face in body.faces for loop in face for side in sides(loop)})
    edges += body.sticks or []
    runs = [*edges, *body.inferred, *body.seams, *(part for fact in body.assumptions for part in fact.parts)]
    runs += [run for problem in body.problems for run in (problem.vertices, *problem.edges)]
    solid = Solid(
        np.reshape(body.vertices, (-1, 3)),
        np.array(edges, np.int64).reshape(-1, 2),
        body.faces,
        body.status,
        body.problems,
        Camera(*body.camera),
        Origin(facts=body.assumptions),
        guessed=body.guessed,
        axes=None if body.axes is None else np.array(body.axes),
        inferred=body.inferred,
        seams=body.seams,
        precision=body.precision,
        curved=_curved(body, body.curved) if body.curved else None,
        drawn=body.drawn,
    )
    runs += [step.mouth for step in body.drawn]
    in_range = all(0 <= vertex < len(body.vertices) for run in runs for vertex in run)
    whole = solid.closed if body.sticks is None else solid.is_thin
    if not (in_range and whole and max(body.guessed, default=-1) < len(body.faces)):
        raise ValueError(f"body: its faces do not close round its vertices; {ADVICE}")
    return SavedBody(body.digest, hints, solid, dimensions)


def _curved_fields(curved: Curved) -> CurvedFields:
    body = curved.body
    sweeps = [
        SweepFields(int(s.axis), bool(s.turned), s.profile.tolist(), s.place.tolist(), bool(s.adds))
        for s in body.sweeps
    ]
    faces = list(map(TrueFace, curved.keys, curved.sources, curved.flat, np.bincount(curved.patches).tolist()))
    return CurvedFields(sweeps, body.origin.tolist(), curved.own, faces, curved.box.tolist(), curved.body_volume)


def _curved(body: BodyFields, fields: CurvedFields) -> Curved:
    sweeps = tuple(Sweep(s.axis, s.turned, np.array(s.profile), np.array(s.place), s.adds) for s in fields.sweeps)
    axes, count = np.array(body.axes or np.zeros((3, 3))), sum(sweep.profile.size + 2 for sweep in sweeps)
    sizes, facets = [size for step in body.drawn for size in step.measures], [face.facets for face in fields.faces]
    is_sound = np.allclose(axes @ axes.T, np.eye(3)) and sum(facets) == len(body.faces) and all(facets)
    is_sound &= all(0 < len(size.terms) <= 6 and all(0 <= k < count for k, _ in size.terms) for size in sizes)
    is_sound &= all(size.span[0] in range(3) for size in sizes if size.span)
    named = {face for size in sizes for face in size.faces}.union(*(step.faces for step in body.drawn))
    is_sound &= named <= {face.name for face in fields.faces} and all(step.faces for step in body.drawn)
    is_sound &= all(
        index < len(sweeps) and side < len(sweeps[index].profile) + 2
        for index, side in (face.source for face in fields.faces)
    )
    if not is_sound or fields.own > len(body.vertices):
        raise ValueError(f"body: its sweeps do not match its faces; {ADVICE}")
    keys, sources, flat = zip(*((face.name, face.source, face.flat) for face in fields.faces), strict=True)
    swept, patches = SweptBody(sweeps, axes, np.array(fields.origin), Camera(*body.camera)), np.arange(len(keys))
    frame, box = np.vstack([axes, fields.origin]), np.array(fields.box)
    return Curved(swept, fields.own, patches.repeat(facets), keys, sources, flat, box, fields.volume, frame)
