"""Point clouds: LAS and LAZ, PLY, NumPy arrays, and text with a point on each line."""

import io
import pkgutil
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.roofs.formats.members import check_size, lines, read_npy, reading
from sketchapp.roofs.scene import Cloud

SUFFIXES = (".xyz", ".pts", ".txt", ".ply", ".npy", ".las", ".laz")

_POINT = re.compile(r"(?:[-+]?\.?\d[\d.eE+-]*+(?:[\s,;]+|$)){3}")
_NUMBER = re.compile(r"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|nan|inf(?:inity)?)", re.IGNORECASE)
_COMMENT = re.compile(r"//|#(?![A-Z/0]+[!?]|N/A|#+[\s,;]+[-+]?\d)")  # but not a spreadsheet's #REF!, #N/A or ####
_QUOTED_COMMA = re.compile(rb'"-?\d+,\d+(?:,\d{3})*(?:\.\d+)?"')
_EMPTY_ELEMENT = re.compile(rb"element (?!vertex )\S+ 0\s+(?:property .*\n)*")
_NPY_SHAPE = re.compile(rb"'descr': '.[fiu]\d'.*'shape': \((\d+), (\d+)\)")
_FEWEST_ROWS = 20  # of a file that is taken for a cloud by its looks; a camera's matrix has three or four
_MOST_COLUMNS = 16  # unless it has even more rows; a wider table is on its side


def is_cloud(path: Path) -> bool:
    """Returns whether a file is a cloud. Other things are kept as `.txt` and `.npy`, so there its start decides."""
    if (suffix := path.suffix.lower()) not in (".txt", ".npy"):
        return suffix in SUFFIXES
    with reading(path.name), path.open("rb") as file:
        start = file.read(16_384)
    if suffix == ".npy":
        return bool(
            (shape := _NPY_SHAPE.search(start))
            and int(shape[1]) >= _FEWEST_ROWS
            and 3 <= int(shape[2]) <= _MOST_COLUMNS
        )
    return sum(bool(_POINT.match(row)) for _, row in _rows(start)) >= _FEWEST_ROWS


def read_cloud(path: Path) -> Cloud:
    with reading(path.name):
        check_size(path.stat().st_size)
        if (suffix := path.suffix.lower()) in (".las", ".laz"):
            return pkgutil.resolve_name(f"{__package__}.las:read_las")(path)  # the window has no use for laspy
        table = {".ply": _ply_table, ".npy": read_npy}.get(suffix, _text_table)(path.read_bytes())
        return cloud_of(np.delete(table, 3, axis=1) if suffix == ".pts" and table.shape[1] == 7 else table)


def cloud_of(rows: Any) -> Cloud:
    """Returns the cloud in rows of x, y, z and perhaps red, green and blue, less those that are not finite."""
    table = np.asarray(rows)
    if table.ndim != 2 or not 3 <= table.shape[1] <= max(len(table), _MOST_COLUMNS) or table.dtype.kind not in "fiu":
        raise ValueError(f"points must be rows of numbers that start with x, y and z, not of shape {table.shape}")
    count, table = len(table), table[np.isfinite(table[:, :3]).all(axis=1)]
    colours = table[:, 3:6]
    # Columns after the position may also be normals or intensities.
    is_colour = colours.shape[1] == 3 and ((colours >= 0) & (colours <= 255) & (colours == colours.round())).all()
    points = np.ascontiguousarray(table[:, :3], np.float64)
    return Cloud(points, colours.astype(np.uint8) if is_colour else None, unplaced=count - len(points))


def _rows(data: bytes) -> Iterator[tuple[int, str]]:
    """Yields the lines that are not blank, with their numbers."""
    for number, line in enumerate(lines(data.replace(b'"', b"")), 1):
        if row := line.strip(" \t;,"):
            yield number, row


def _text_table(data: bytes) -> Floats:
    """Returns the numbers. What stands above the first point is a heading: a title, a count or the columns' names."""
    if b";" not in data and _QUOTED_COMMA.search(data):
        raise ValueError("a quoted number has a comma in it: save them with a decimal point and no thousands marks")
    rows = dict(_rows(data))
    if (first := next((number for number, row in rows.items() if _POINT.match(row)), None)) is None:
        raise ValueError("it holds no points: each line must start with x, y and z")
    delimiter = next((mark for mark in ";," if mark in rows[first]), None)
    columns, heading = len(_cells(rows[first], delimiter)), [row for number, row in rows.items() if number < first]
    is_counted = any(map(str.isdecimal, heading))  # A .pts file has a count before each scan.
    points = {
        number: row.replace(",", ".") if delimiter == ";" else row
        for number, row in rows.items()
        if not (_COMMENT.match(row) or (is_counted and row.isdecimal()))
        and (number >= first or _is_spoiled_point(_cells(row, delimiter), columns))
    }
    try:
        table = np.loadtxt(points.values(), delimiter=delimiter, comments=("# ", "//"), ndmin=2)
    except ValueError as error:
        faults = (
            f"line {n} {fault}" for n, row in points.items() if (fault := _fault(_cells(row, delimiter), columns))
        )
        raise ValueError(next(faults, str(error))) from None
    names = re.findall(r"\w+", heading[-1].lower()) if heading else []
    if len(names) == table.shape[1] and set("xyz") <= set(names):
        position = [names.index(axis) for axis in "xyz"]
        return table[:, position + [column for column in range(len(names)) if column not in position]]
    return table


def _cells(row: str, delimiter: str | None) -> list[str]:
    return [cell.strip().replace(",", ".") for cell in re.split("# |//", row)[0].split(delimiter)]


def _is_spoiled_point(cells: list[str], columns: int) -> bool:
    """Returns whether a line is a point but for one cell, rather than a title."""
    numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)
    return len(cells) <= columns + 1 and numbers >= max(columns - 1, len(cells) - 1)


def _fault(cells: list[str], columns: int) -> str:
    for cell in cells:
        if not _NUMBER.fullmatch(cell):
            return f"has {cell[:30]!r} in place of a number" if cell else "has an empty cell"
    return f"has {len(cells)} numbers, and the first point has {columns}" * (len(cells) != columns)


def _ply_table(data: bytes) -> Floats:
    from trimesh.exchange.ply import load_ply

    header, end, body = data.partition(b"end_header")
    file = io.BytesIO(_EMPTY_ELEMENT.sub(b"", header) + end + body)  # trimesh fails on `element face 0`
    try:
        content = load_ply(file, skip_materials=True, fix_texture=False)
        points = np.asarray(content.get("vertices", ()), np.float64)
    except Exception as error:  # trimesh's parsers raise whatever a damaged file happens to cause
        raise ValueError("it is not a readable PLY file") from error
    if not len(points):
        raise ValueError("it holds no points")
    if len(points) < (count := content["metadata"]["_ply_raw"]["vertex"]["length"]):
        raise ValueError(f"it is cut short: it holds {len(points):,} of its {count:,} points")
    colours = content.get("vertex_colors")
    return np.column_stack([points, *([] if colours is None else [colours[:, :3]])]).astype(np.float64)
