"""Sketchapp's own drawing file. `docs/file-format.md` describes it."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from sketchapp.document.document import Document
from sketchapp.formats.atomic import write_bytes
from sketchapp.formats.body_json import decode_body, encode_body
from sketchapp.formats.design_json import decode_design, encode_design
from sketchapp.formats.hints_json import decode_hints, encode_hints
from sketchapp.formats.ink_json import decode_ink, encode_ink
from sketchapp.formats.json_text import encode_fields, parse_json
from sketchapp.formats.reading import content_of, named
from sketchapp.formats.underlay_json import decode_underlay, encode_underlay
from sketchapp.geometry.arcs import FULL_TURN, Arc
from sketchapp.geometry.drawing import MAX_COORDINATE, Drawing

FORMAT = "sketchapp-drawing"
VERSION = 2
MAX_BYTES = 16 * 2**20  # the largest drawing allowed takes about 2 MiB, or 5 MiB with a number to each line


def read_drawing(path: str | Path) -> Document:
    """Returns a drawing file's document. Raises ValueError, naming the file and the cause, if it is not a drawing."""
    with named(path):
        return decode(content_of(Path(path), MAX_BYTES))


def write_drawing(document: Document, path: str | Path) -> None:
    write_bytes(path, encode(document))


def decode(content: bytes) -> Document:
    if not isinstance(fields := parse_json(content), dict):
        raise ValueError('not a drawing: expected an object with "vertices" and "edges"')
    if "CityObjects" in fields:
        raise ValueError("not a drawing: it is a CityJSON model")
    version = _version(fields)
    for name in ("vertices", "edges"):
        if not isinstance(fields.get(name), list):
            raise ValueError(f'not a drawing: it has no "{name}" list')
    arcs = _arcs(fields.get("arcs"))
    document = Document.from_drawing(Drawing.checked(fields["vertices"], fields["edges"], fields.get("hidden"), arcs))
    counts = len(document.vertices), len(arcs)
    hints, choice = (decode_hints(fields.get(name), name, *counts) for name in ("hints", "choice"))
    document = replace(document, hints=hints, choice=choice)
    document = replace(document, design=decode_design(fields.get("design"), len(document.vertices), version))
    body = decode_body(fields.get("body"), document.all_hints, document.design.dimensions)
    document = replace(document, body=body if body and fields["body"].get("hints") == _hints_in(fields) else None)
    document = replace(document, ink=decode_ink(fields.get("ink")))
    truth = _truth(fields.get("truth"), len(document.vertices))
    return replace(document, truth=truth, underlay=decode_underlay(fields.get("underlay")))


def encode(document: Document) -> bytes:
    drawing = document.drawing()
    Drawing.checked(drawing.vertices, drawing.edges, arcs=drawing.arcs)  # never write what would not open
    fields: dict[str, object] = {
        "format": FORMAT,
        "version": VERSION,
        "vertices": drawing.vertices.tolist(),
        "edges": drawing.edges.tolist(),
        "hidden": drawing.hidden.tolist(),
    }
    if drawing.arcs:
        fields["arcs"] = [asdict(arc) | {"hidden": bool(arc.hidden)} for arc in drawing.arcs]
    for name, hints in (("hints", document.hints), ("choice", document.choice)):
        if said := encode_hints(document.by_index(hints)):
            fields[name] = said
    if design := encode_design(document.design.renamed(document.vertex_index)):
        fields["design"] = design
    if body := document.standing_body:
        fields["body"] = encode_body(body) | {"hints": _hints_in(fields)}
    if document.truth.keys() & document.vertices.keys():
        fields["truth"] = [document.truth.get(vertex) for vertex in document.vertices]
    if document.ink.strokes:
        fields["ink"] = encode_ink(document.ink)
    if document.underlay:
        fields["underlay"] = encode_underlay(document.underlay)
    return encode_fields(fields)


def _hints_in(fields: dict[str, Any]) -> list[object]:
    """A body holds a copy, and so stands only until they are edited."""
    return [fields.get("hints"), fields.get("choice")]


def _arcs(rows: Any) -> list[Arc]:
    """`Drawing.checked` checks their numbers."""
    try:
        return [
            Arc(row["centre"], row["radii"], row.get("start", 0), row.get("sweep", FULL_TURN), row.get("hidden", False))
            for row in ([] if rows is None else rows)
        ]
    except (TypeError, KeyError):
        raise ValueError('"arcs" must list objects, each with a "centre" and "radii"') from None


def _truth(rows: object, count: int) -> dict[int, tuple[float, float, float]]:
    def is_point(row: object) -> bool:
        return (
            isinstance(row, list) and [type(c) in (int, float) and abs(c) <= MAX_COORDINATE for c in row] == [True] * 3
        )

    if rows is None:
        return {}
    if not isinstance(rows, list) or len(rows) != count or not all(row is None or is_point(row) for row in rows):
        raise ValueError(f"truth must hold [x, y, z] or null for each of the {count} vertices")
    return {vertex: (float(row[0]), float(row[1]), float(row[2])) for vertex, row in enumerate(rows) if row}


def _version(fields: dict[str, Any]) -> float:
    if fields.get("format", FORMAT) != FORMAT:
        raise ValueError(f"not a drawing: its format is {fields['format']!r:.60}")
    version = fields.get("version", 1)
    if not isinstance(version, int | float) or version < 1 or version % 1:
        raise ValueError(f"the format version must be a whole number from 1 up, not {version!r:.60}")
    if version > VERSION:
        raise ValueError(f"the file has format version {version}, and this Sketchapp reads up to {VERSION}: update it")
    return version
