"""Reading OBJ, STL and OFF meshes as solids with flat faces."""

import io
from pathlib import Path

import numpy as np

from sketchapp.formats.reading import content_of
from sketchapp.geometry.arrays import Floats, Ints, diagonal
from sketchapp.geometry.facets import merged
from sketchapp.geometry.solid import Solid

SUFFIXES = (".obj", ".stl", ".off")
MAX_BYTES = 16 * 2**20
MAX_TRIANGLES = 20_000
WELD_DIGITS = 6  # of the diagonal: vertices that agree so far are one


def read_mesh(path: Path) -> Solid:
    """Returns the solid with coplanar triangles merged; it may be open.

    Raises ValueError, naming the cause, if it is not a mesh.
    """
    import trimesh

    vertices, triangles = _triangles(path)
    mesh = trimesh.Trimesh((vertices - vertices.min(axis=0)) / diagonal(vertices), triangles, process=False)
    mesh.merge_vertices(digits_vertex=WELD_DIGITS)
    mesh.update_faces((mesh.faces != np.roll(mesh.faces, 1, axis=1)).all(axis=1))
    trimesh.repair.fix_winding(mesh)
    return merged(mesh.vertices * diagonal(vertices) + vertices.min(axis=0), np.array(mesh.faces))


def _triangles(path: Path) -> tuple[Floats, Ints]:
    import trimesh

    content, kind = content_of(path, MAX_BYTES), path.suffix.lower()[1:]
    if kind != "stl" or content.isascii() or b"endsolid" in content[-1024:]:
        content = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace").read().encode()  # comments vary
    try:
        mesh = trimesh.load_mesh(io.BytesIO(content), kind, process=False, skip_materials=True)
        corners = np.array(mesh.vertices, float)[mesh.faces].reshape(-1, 3)
    except Exception as error:  # trimesh's parsers raise whatever a damaged file happens to cause
        raise ValueError(f"it is not a readable {kind.upper()} file") from error
    if len(corners) > 3 * MAX_TRIANGLES:
        raise ValueError(f"it is too large: {len(corners) // 3:,} triangles, and the limit is {MAX_TRIANGLES:,}")
    if not (np.abs(corners) < 1e100).all():
        raise ValueError("some of its coordinates are not usable numbers")
    if not diagonal(corners):
        raise ValueError("it has no faces")
    return corners, np.arange(len(corners)).reshape(-1, 3)
