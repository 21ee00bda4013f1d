"""Point clouds in `.xyz` and `.ply` files."""

from pathlib import Path

import numpy as np

from sketchapp.formats.roofs.members import check_size, lines, reading
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.scene import Cloud

SUFFIXES = (".xyz", ".ply")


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
    rows = [line for line in map(str.strip, lines(path.read_bytes())) if line and line[0] in "0123456789+-."]
    if rows and rows[0].isdecimal():  # scanners' programs start with the number of points
        del rows[0]
    if not rows:
        raise ValueError("it holds no points")
    delimiter = next((mark for mark in ";," if mark in rows[0]), None)
    table = np.loadtxt((row.rstrip(";,") for row in rows), delimiter=delimiter, ndmin=2)
    if table.shape[1] < 3:
        raise ValueError("each line must start with x, y and z")
    return table


def _ply_table(path: Path) -> Floats:
    from trimesh.exchange.ply import load_ply

    with path.open("rb") as file:
        content = load_ply(file, skip_materials=True, fix_texture=False)
    if "vertices" not in content:
        raise ValueError("it holds no points")
    colours = content.get("vertex_colors")
    return np.column_stack([content["vertices"], *([] if colours is None else [colours[:, :3]])]).astype(np.float64)
