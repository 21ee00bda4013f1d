"""Point clouds in `.xyz` and `.ply` files."""

import re
from pathlib import Path

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.roofs.formats.members import check_size, lines, reading
from sketchapp.roofs.scene import Cloud

SUFFIXES = (".xyz", ".ply")

_POINT = re.compile(r"(?:[-+]?\.?\d[\d.eE+-]*+(?:[\s,;]+|$)){3}")


def read_cloud(path: Path) -> Cloud:
    with reading(path.name):
        check_size(path.stat().st_size)
        table = _ply_table(path) if path.suffix.lower() == ".ply" else _xyz_table(path)
        table = table[np.isfinite(table[:, :3]).all(axis=1)]
        colours = table[:, 3:6]
        # Columns after the position may also be normals or intensities.
        is_colour = colours.shape[1] == 3 and ((colours >= 0) & (colours <= 255) & (colours == colours.round())).all()
        return Cloud(np.ascontiguousarray(table[:, :3]), colours.astype(np.uint8) if is_colour else None)


def _xyz_table(path: Path) -> Floats:
    """Whatever stands above the first point is a heading: a title, the columns' names, or the number of points."""
    rows = [row for line in lines(path.read_bytes().replace(b'"', b"")) if (row := line.strip(" \t;,"))]
    if (first := next((number for number, row in enumerate(rows) if _POINT.match(row)), None)) is None:
        raise ValueError("it holds no points: each line must start with x, y and z")
    delimiter = next((mark for mark in ";," if mark in rows[first]), None)
    points = (row.replace(",", ".") if delimiter == ";" else row for row in rows[first:])
    try:
        table = np.loadtxt(points, delimiter=delimiter, comments=("#", "//"), ndmin=2)
    except ValueError as error:
        raise ValueError(f"each line must hold as many numbers as the first ({str(error).partition(';')[0]})") from None
    names = re.findall(r"\w+", rows[first - 1].lower()) if first else []
    if len(names) == table.shape[1] and set("xyz") <= set(names):
        position = [names.index(axis) for axis in "xyz"]
        return table[:, position + [column for column in range(len(names)) if column not in position]]
    return table


def _ply_table(path: Path) -> Floats:
    from trimesh.exchange.ply import load_ply

    with path.open("rb") as file:
        try:
            content = load_ply(file, skip_materials=True, fix_texture=False)
        except Exception as error:  # trimesh's parsers raise whatever a damaged file happens to cause
            raise ValueError("it is not a readable PLY file") from error
    if "vertices" not in content:
        raise ValueError("it holds no points")
    colours = content.get("vertex_colors")
    return np.column_stack([content["vertices"], *([] if colours is None else [colours[:, :3]])]).astype(np.float64)
