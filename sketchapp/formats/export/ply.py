"""PLY, in millimetres with z up."""

from pathlib import Path

from sketchapp.cad.part import Part
from sketchapp.formats.atomic import write_bytes


def write_ply(part: Part, path: Path) -> None:
    mesh = part.mesh
    rows = ["ply", "format ascii 1.0", "comment Sketchapp; unit: mm; z is up", f"element vertex {len(mesh.vertices)}"]
    rows += [f"property double {axis}" for axis in "xyz"]
    rows += [f"element face {len(mesh.triangles)}", "property list uchar int vertex_indices", "end_header"]
    rows += [f"{x!r} {y!r} {z!r}" for x, y, z in mesh.vertices.tolist()]
    rows += [f"3 {a} {b} {c}" for a, b, c in mesh.triangles]
    write_bytes(path, "\n".join([*rows, ""]).encode())
