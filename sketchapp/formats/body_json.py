"""The solved body in a drawing file. It names vertices by index, and its first are the drawing's own."""

from dataclasses import astuple
from typing import Annotated, Any

import msgspec
import numpy as np

from sketchapp.document.saved_body import SavedBody
from sketchapp.geometry.arrays import sides
from sketchapp.geometry.camera import Camera
from sketchapp.geometry.design import Dimension
from sketchapp.geometry.facts import Fact, Hints
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Origin, Solid

Number = Annotated[float, msgspec.Meta(ge=-1e100, le=1e100)]
Index = Annotated[int, msgspec.Meta(ge=0, le=10**7)]
Triple = tuple[Number, Number, Number]
IndexLoop = Annotated[list[Index], msgspec.Meta(min_length=3)]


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


def encode_body(body: SavedBody) -> Any:
    solid = body.solid
    axes = None if solid.axes is None else solid.axes.tolist()
    known = solid.precision, solid.inferred, solid.guessed, solid.origin.facts, solid.problems, solid.seams
    sticks = solid.sticks if solid.is_thin else None
    fields = BodyFields(
        body.digest, solid.status, solid.vertices.tolist(), solid.faces, astuple(solid.camera), axes, *known, sticks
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
    )
    in_range = all(0 <= vertex < len(body.vertices) for run in runs for vertex in run)
    whole = solid.closed if body.sticks is None else solid.is_thin
    if not (in_range and whole and max(body.guessed, default=-1) < len(body.faces)):
        raise ValueError(
            'body: its faces do not close round its vertices; remove "body" to have the drawing solved again'
        )
    return SavedBody(body.digest, hints, solid, dimensions)
