"""The surface of a finished part, shown in place of its solid's plain faces."""

from dataclasses import dataclass

from sketchapp.geometry.arrays import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Tessellation:
    points: Floats  # (n, 3), in the frame of `Model.points`
    triangles: Ints  # (t, 3)
    edges: Ints  # (m, 2)
    owners: Ints  # (t,) the solid's face that each lies in, or -1
    cut: Flags  # (t,) whether it is where a section has cut
    normals: Floats  # (t, 3, 3) at the corners
    folds: tuple[Ints, Ints]  # see `Mesh.folds`
