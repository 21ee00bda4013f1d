"""A solid as JSON, just as `sketchapp.reconstruct` returns it."""

from dataclasses import asdict
from pathlib import Path

from sketchapp.formats.atomic import write_bytes
from sketchapp.formats.design_json import encode_design
from sketchapp.formats.drawing_json import read_drawing
from sketchapp.formats.json_text import encode_fields
from sketchapp.geometry.solid import Solid

FORMAT = "sketchapp-solid"
VERSION = 1


def write_solid(solid: Solid, path: Path) -> None:
    if _holds_a_drawing(path):  # the two share an extension, and the drawing cannot be made again
        raise ValueError(f"{path}: this file is a drawing, which the solid would replace; choose another name")
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "status": solid.status,
        "problems": [asdict(problem) for problem in solid.problems],
        "unit": solid.unit,
        "scale": None if solid.unit else solid.scale,
        "design": encode_design(solid.design),
        "camera": None if solid.unit else asdict(solid.camera),
        "vertices": solid.vertices.tolist(),
        "edges": solid.edges.tolist(),
        "faces": solid.faces,
    }
    write_bytes(path, encode_fields(fields, allow_nan=False, default=int))


def _holds_a_drawing(path: Path) -> bool:
    try:
        return path.is_file() and not read_drawing(path).is_blank
    except ValueError:
        return False
