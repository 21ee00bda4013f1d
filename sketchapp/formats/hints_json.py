"""The hints and the chosen reading in a drawing file. Facts here name vertices by index."""

from typing import Any

from sketchapp.document.hinting import SYMMETRIES
from sketchapp.geometry.drawing import MAX_COORDINATE
from sketchapp.geometry.facts import Fact, Hints, Kind

MAX_FACTS = 10_000
MAX_VALUE = 1e6


def encode_hints(hints: Hints) -> dict[str, Any]:
    """Returns only what differs from the defaults."""
    fields = {
        "camera": None if hints.camera == "auto" else hints.camera,
        "depth_scale": hints.depth_scale,
        "required": [_encode_fact(fact) for fact in hints.required],
        "vetoed": [_encode_fact(fact) for fact in hints.vetoed],
        "pinned": hints.pinned,
        "least_error": hints.least_error,
        "frame": hints.frame,
    }
    return {name: value for name, value in fields.items() if value}


def decode_hints(fields: object, name: str, vertex_count: int, arc_count: int = 0) -> Hints:
    """Returns the hints in a JSON value. Raises ValueError, starting with the field's `name`, if it is malformed."""
    try:
        return Hints() if fields is None else _decode(fields, vertex_count, arc_count)
    except ValueError as error:
        raise ValueError(f"{name}: {error!s:.160}") from None


def _encode_fact(fact: Fact) -> dict[str, Any]:
    optional = {"value": fact.value, "arcs": fact.arcs}
    return {"kind": fact.kind, "parts": fact.parts} | {name: value for name, value in optional.items() if value}


def _decode(fields: object, vertex_count: int, arc_count: int) -> Hints:
    if not isinstance(fields, dict):
        raise ValueError("expected an object")
    required, vetoed, scale = fields.get("required", []), fields.get("vetoed", []), fields.get("depth_scale")
    if not isinstance(required, list) or not isinstance(vetoed, list):
        raise ValueError('"required" and "vetoed" must be lists')
    if len(required) + len(vetoed) > MAX_FACTS:
        raise ValueError(f"there are {len(required) + len(vetoed):,} facts; the limit is {MAX_FACTS:,}")
    if scale is not None and type(scale) not in (int, float):
        raise ValueError("the depth scale must be a number")
    if type(least_error := fields.get("least_error", 0)) not in (int, float) or abs(least_error) > MAX_COORDINATE:
        raise ValueError("the least error must be a number")
    if not isinstance(frame := fields.get("frame", False), bool):
        raise ValueError('"frame" must be true or false')
    return Hints(
        tuple(_decode_fact(fact, vertex_count, arc_count) for fact in required),
        tuple(_decode_fact(fact, vertex_count, arc_count) for fact in vetoed),
        fields.get("camera") or "auto",
        scale,
        _decode_pins(fields.get("pinned", []), vertex_count),
        float(least_error),
        frame,
    )


def _decode_pins(rows: object, vertex_count: int) -> tuple[tuple[int, float], ...]:
    def is_pin(row: object) -> bool:
        match row:
            case [int(vertex) | float(vertex), int(depth) | float(depth)]:
                return 0 <= vertex < vertex_count and not vertex % 1 and abs(depth) <= MAX_COORDINATE
        return False

    if not isinstance(rows, list) or len(rows) > vertex_count or not all(map(is_pin, rows)):
        raise ValueError('"pinned" must list pairs of a vertex index and its z')
    return tuple((int(vertex), float(depth)) for vertex, depth in rows)


def _decode_fact(fields: object, vertex_count: int, arc_count: int) -> Fact:
    if not isinstance(fields, dict) or fields.get("kind") not in list(Kind):
        raise ValueError(f'each fact needs a "kind", one of {", ".join(Kind)}')
    kind, parts, value = Kind(fields["kind"]), fields.get("parts", []), fields.get("value", 0)
    if not isinstance(parts, list) or not all(isinstance(part, list) for part in parts):
        raise ValueError(f'the parts of a "{kind}" fact must be lists of vertex indices')
    for part in parts:
        for vertex in part:
            if type(vertex) not in (int, float) or not 0 <= vertex < vertex_count or vertex % 1:
                raise ValueError(
                    f'a "{kind}" fact refers to vertex {vertex!r:.30}, '
                    f"but there are {vertex_count} vertices, numbered from 0"
                )
        if kind not in SYMMETRIES and len(set(part)) < len(part):
            raise ValueError(f'a part of a "{kind}" fact names one vertex twice')
    if type(value) not in (int, float) or not abs(value) <= MAX_VALUE:
        raise ValueError(f'the value of a "{kind}" fact must be a number, at most {MAX_VALUE:,.0f} in size')
    arcs = fields.get("arcs", [])
    if not isinstance(arcs, list) or not all(type(arc) in (int, float) and arc in range(arc_count) for arc in arcs):
        raise ValueError(f'the arcs of a "{kind}" fact must be among the drawing\'s {arc_count}, numbered from 0')
    return Fact(kind, tuple(tuple(map(int, part)) for part in parts), float(value), tuple(map(int, arcs)))
