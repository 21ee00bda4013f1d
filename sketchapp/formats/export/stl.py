"""STL, in millimetres with z up. It is the text form, since the binary one rounds to seven digits."""

from pathlib import Path

from sketchapp.cad.part import Part
from sketchapp.formats.atomic import write_bytes
from sketchapp.geometry.arrays import unit
from sketchapp.geometry.mesh import Mesh


def write_stl(part: Part, path: Path) -> None:
    rows, mesh = ["solid part"], Mesh.joined(part.on_bed)
    for (x, y, z), corners in zip(unit(mesh.area_vectors).tolist(), mesh.corners.tolist(), strict=True):
        rows += [f"facet normal {x:z.6f} {y:z.6f} {z:z.6f}", "outer loop"]
        rows += [f"vertex {x!r} {y!r} {z!r}" for x, y, z in corners]
        rows += ["endloop", "endfacet"]
    write_bytes(path, "\n".join([*rows, "endsolid part", ""]).encode())
