"""Wavefront OBJ. It has no holes, and readers fan a polygon out from one corner, so faces go as triangles."""

from pathlib import Path

import numpy as np

from sketchapp.formats.atomic import write_bytes
from sketchapp.geometry.arrays import sides
from sketchapp.geometry.solid import Solid
from sketchapp.geometry.triangulate import triangulate


def write_obj(solid: Solid, path: Path) -> None:
    placed = solid if solid.unit else solid.placed()
    triangles, _ = triangulate(placed.vertices, placed.faces)
    bounding = {frozenset(side) for face in placed.faces for loop in face for side in sides(loop)}
    loose = placed.edges[[frozenset(edge) not in bounding for edge in placed.edges.tolist()]]
    used = np.union1d(triangles, loose)
    rows = [f"# Sketchapp; unit: {placed.unit}; z is up"]
    rows += [f"v {x!r} {y!r} {z!r}" for x, y, z in placed.vertices[used].tolist()]
    rows += [f"f {a} {b} {c}" for a, b, c in np.searchsorted(used, triangles) + 1]
    rows += [f"l {a} {b}" for a, b in np.searchsorted(used, loose) + 1]
    write_bytes(path, "\n".join([*rows, ""]).encode())
