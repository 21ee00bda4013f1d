"""Wavefront OBJ, in millimetres. By custom y is up."""

from pathlib import Path

from sketchapp.cad.part import Part
from sketchapp.formats.atomic import write_bytes


def write_obj(part: Part, path: Path) -> None:
    rows = ["# Sketchapp; unit: mm; y is up"]
    rows += [f"v {x!r} {y!r} {z!r}" for x, y, z in part.mesh.with_y_up.tolist()]
    rows += [f"f {a} {b} {c}" for a, b, c in part.mesh.triangles + 1]
    write_bytes(path, "\n".join([*rows, ""]).encode())
