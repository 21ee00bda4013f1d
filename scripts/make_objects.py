"""Write `resources/objects/objects.jsonl`: the solids that weights are learned on. z is up, and y runs away."""

import json
from itertools import pairwise, product
from pathlib import Path

import numpy as np
from manifold3d import CrossSection, Manifold

from sketchapp.geometry.facets import merged

TARGET = Path(__file__).parents[1] / "resources" / "objects" / "objects.jsonl"


def box(left, right, front, back, bottom, top):
    return hull(*product((left, right), (front, back), (bottom, top)))


def block(width, depth, height):
    return box(0, width, 0, depth, 0, height)


def hull(*points):
    return Manifold.hull_points(np.array(points, float))


def ring(corners, radius, z, turn=0.0):
    angles = 2 * np.pi * (np.arange(corners) + turn) / corners
    return [(radius * np.cos(angle), radius * np.sin(angle), z) for angle in angles]


def level(half_width, half_depth, z):
    return list(product((-half_width, half_width), (-half_depth, half_depth), (z,)))


def stack(*rings):
    """Through convex rings, from the bottom up."""
    return sum((hull(*lower, *upper) for lower, upper in pairwise(rings) if lower[0][2] != upper[0][2]), Manifold())


def turned(corners, *outline):
    """As on a lathe, but with flat sides. The outline is of (radius, height)."""
    return stack(*(ring(corners, radius, z, 0.5) for radius, z in outline))


def plan(height, *outline):
    return CrossSection([np.array(outline, float)]).extrude(height)


def profile(depth, *outline):
    """An outline in x and z, swept back."""
    return plan(depth, *outline).rotate((90, 0, 0)).translate((0, depth, 0))


def gabled(width, depth, eaves, ridge):
    return profile(depth, (0, 0), (width, 0), (width, eaves), (width / 2, ridge), (0, eaves))


BLOCKS = {
    "cube": block(4, 4, 4),
    "wedge": profile(4, (0, 0), (6, 0), (0, 3.5)),
    "ramp": profile(3.5, (0, 0), (7, 0), (7, 3), (4.5, 3)),
    "leaning block": profile(3.5, (0, 0), (4.5, 0), (6, 3.5), (1.5, 3.5)),
    "chamfered block": profile(4, (0, 0), (6, 0), (6, 2), (4.2, 3.8), (0, 3.8)),
    "clipped cube": block(4, 4, 4) - hull((4, 0, 4), (1.8, 0, 4), (4, 2.2, 4), (4, 0, 1.8)),
    "bitten cube": block(5, 5, 5) - box(2.5, 5, 0, 2.5, 2.5, 5),
    "notched block": block(7, 4, 3) - box(2.3, 4.7, 0, 1.8, 1.5, 3),
    "bevelled corner": block(6, 4, 3) - hull((4, 0, 3), (6, 0, 3), (4, 2, 3), (6, 2, 3), (4, 0, 1.2), (6, 0, 1.2)),
    "sliced post": block(3, 3, 9).trim_by_plane((-0.35, -0.25, -1), -5),
    "ingot": profile(7, (0, 0), (4, 0), (3.2, 2), (0.8, 2)),
    "hexagonal prism": turned(6, (2.5, 0), (2.5, 4)),
    "pentagonal prism": turned(5, (2.5, 0), (2.5, 3.5)),
    "octagonal prism": turned(8, (3, 0), (3, 2.5)),
}
POINTED = {
    "tetrahedron": hull(*ring(3, 3, 0), (0, 0, 3 * 2**0.5)),
    "pyramid": turned(4, (3.5, 0), (0, 4)),
    "corner pyramid": hull(*level(2, 2, 0), (-2, 2, 4)),
    "pentagonal pyramid": turned(5, (3, 0), (0, 4)),
    "hexagonal pyramid": turned(6, (3, 0), (0, 5)),
    "frustum": turned(4, (4, 0), (2.2, 3)),
    "triangular frustum": turned(3, (4, 0), (2, 3)),
    "octahedron": turned(4, (0, 0), (3, 3), (0, 6)),
    "triangular bipyramid": turned(3, (0, 0), (3, 3.5), (0, 7)),
    "square antiprism": hull(*ring(4, 3, 0), *ring(4, 3, 3.5, 0.5)),
    "gem": turned(6, (0, 0), (3, 3), (1.9, 4.2)),
    "crystal": turned(4, (0, 0), (2, 1.8), (2, 5), (0, 6.8)),
    "obelisk": turned(4, (1.8, 0), (1.2, 6), (0, 7.3)),
    "cupola": hull(*ring(6, 3, 0, 0.5), *ring(3, 3**0.5, 6**0.5)),
}
PARTS = {
    "angle bracket": block(6, 4, 5) - box(1.4, 6, 0, 4, 1.4, 5),
    "channel": block(6, 5, 3.5) - box(1.3, 4.7, 0, 5, 1.3, 3.5),
    "tee": box(0, 6, 0, 3, 3.5, 5) + box(2.2, 3.8, 0, 3, 0, 3.5),
    "zed": box(0, 3.8, 0, 3.5, 3, 4.3) + box(2.5, 3.8, 0, 3.5, 0, 4.3) + box(2.5, 6.3, 0, 3.5, 0, 1.3),
    "cross": box(0, 6, 2, 4, 0, 2) + box(2, 4, 0, 6, 0, 2),
    "vee block": profile(4, (0, 0), (6, 0), (6, 3.5), (4.8, 3.5), (3, 1.7), (1.2, 3.5), (0, 3.5)),
    "dovetail": profile(4, (0, 0), (6, 0), (6, 1.6), (3.9, 1.6), (4.7, 3.2), (1.3, 3.2), (2.1, 1.6), (0, 1.6)),
    "arrow": plan(1.8, (0, -1), (3.5, -1), (3.5, -2.4), (7, 0), (3.5, 2.4), (3.5, 1), (0, 1)),
    "chevron": plan(2, (0, -3), (2.2, -3), (4.7, 0), (2.2, 3), (0, 3), (2.5, 0)),
    "dart": plan(2, (0, -3), (6, 0), (0, 3), (1.8, 0)),
    "square tube": block(4, 6, 4) - box(1, 3, 0, 6, 1, 3),
    "triangular tube": turned(3, (4, 0), (4, 3)) - turned(3, (2, 0), (2, 3)),
    "tray": block(7, 5, 2.4) - box(1, 6, 1, 4, 1, 2.4),
    "plinth": block(6, 6, 1.6) + box(1.6, 4.4, 1.6, 4.4, 0, 4.4),
    "corner step": block(6, 5, 1.8) + box(0, 2.6, 2.4, 5, 0, 4.2),
    "corner joint": block(5, 1.8, 1.8) + block(1.8, 5, 1.8) + block(1.8, 1.8, 5),
    "twisted pair": block(6, 2, 2) + box(0, 2, 0, 6, 2, 4),
    "gusset": block(6, 4, 1.3) + profile(1.4, (0, 1.3), (4, 1.3), (0, 4.5)),
    "hopper": turned(4, (1.4, 0), (1.4, 1.6), (4, 4.2)),
    "mallet": box(0, 5.5, 0, 2.6, 4.5, 7)
    + box(2.1, 3.4, 0.65, 1.95, 0, 4.5)
    - profile(2.6, (4, 7), (5.5, 5.7), (5.5, 7)),
}
FURNITURE = {
    "lamp": turned(4, (2, 0), (0.7, 1), (0.7, 3.6), (3, 3.6), (1.6, 6.4)),
    "desk": block(8, 4, 4.2) - box(0.9, 5.2, 0, 4, 0, 3.3) + box(0, 8, 3, 4, 3.3, 5.4),
    "bed": block(8, 5, 1.9) + block(1, 5, 4) + box(7, 8, 0, 5, 0, 2.9),
    "chair": block(4, 4, 3.6) - box(0.9, 3.1, 0, 4, 0, 2.6) + block(0.9, 4, 7),
    "armchair": block(6, 5, 4) - box(1.2, 4.8, 0, 3.7, 2, 4),
    "sofa": block(8, 4, 1.9) + box(0, 8, 2.8, 4, 0, 4.2) + block(1.3, 4, 3),
    "pedestal table": box(-3, 3, -3, 3, 3.2, 4.2) + turned(4, (2.2, 0), (1.2, 3.2)),
    "stool": profile(3.5, (0, 0), (1.2, 0), (1.9, 2.8), (4.1, 2.8), (4.8, 0), (6, 0), (5, 3.9), (1, 3.9)),
    "lectern": profile(3.5, (0, 0), (2.6, 0), (2.6, 4), (4.2, 4), (4.2, 4.9), (0, 6.4)),
    "lounger": profile(3.5, (0, 0), (8, 0), (8, 1.3), (3.2, 1.3), (1, 3.8), (0, 3)),
    "television": hull(*product((-3, 3), (0, 1.5), (0, 4.5)), *product((-1.8, 1.8), (4,), (0, 3))),
    "planter": turned(4, (2.6, 0), (3.8, 3.6)) - turned(4, (1.7, 1.2), (2.6, 3.6)),
    "stairs": block(6, 4, 1.3) + block(4, 4, 2.6) + block(2, 4, 3.9),
    "podium": block(5, 3, 2.4) + box(2.5, 5, 0, 3, 0, 3.7) + box(5, 7.5, 0.9, 3, 0, 1.3),
}
BUILDINGS = {
    "gabled house": gabled(5, 7, 3, 5),
    "hipped house": hull(*level(3.5, 2.5, 0), *level(3.5, 2.5, 2.8), (-1.5, 0, 4.6), (1.5, 0, 4.6)),
    "half-hipped house": gabled(5, 7, 2.6, 5.1).trim_by_plane((0, 1, -1), -3.8 / 2**0.5),
    "mansard house": stack(level(3.5, 2.5, 0), level(3.5, 2.5, 2.8), level(2.6, 1.6, 4.5)),
    "barn": profile(7, (0, 0), (6, 0), (6, 2.5), (5, 4.3), (3, 5.2), (1, 4.3), (0, 2.5)),
    "tower": turned(4, (2.4, 0), (2.4, 5), (0, 7.5)),
    "turret": turned(6, (2.2, 0), (2.2, 4), (0, 6.8)),
    "house with garage": gabled(4.5, 6, 3.4, 5.2) + box(4.5, 7.5, 2, 6, 0, 2.1),
    "house with chimney": gabled(6, 6.5, 2.8, 5) + box(4, 5.2, 2.5, 3.9, 0, 5.8),
    "corner house": hull(
        *product((0, 4), (0,), (0, 2.6)), (2, 0, 4.3), (0, 7, 0), (0, 7, 2.6), (4, 3, 0), (4, 3, 2.6), (2, 5, 4.3)
    )
    + hull(*product((7,), (3, 7), (0, 2.6)), (7, 5, 4.3), (0, 7, 0), (0, 7, 2.6), (4, 3, 0), (4, 3, 2.6), (2, 5, 4.3)),
    "factory": profile(5, (0, 0), (7, 0), (7, 2.4), (3.5, 4), (3.5, 2.4), (0, 4)),
    "ridge tent": hull(*level(3.5, 2.2, 0), (-2, 0, 3), (2, 0, 3)),
    "gateway": gabled(6, 2.5, 4.4, 6) - box(1.6, 4.4, 0, 2.5, 0, 3.2),
    "boat": hull(
        (0, -1.2, 0),
        (0, 1.2, 0),
        (4.5, -1.2, 0),
        (4.5, 1.2, 0),
        (6, 0, 0),
        (0, -2, 2),
        (0, 2, 2),
        (5, -2, 2),
        (5, 2, 2),
        (7.5, 0, 2),
    ),
}


def main():
    rows = []
    for name, shape in {**BLOCKS, **POINTED, **PARTS, **FURNITURE, **BUILDINGS}.items():
        mesh = shape.to_mesh64()
        solid = merged(np.array(mesh.vert_properties)[:, :3], np.array(mesh.tri_verts, np.int64))
        fields = {"name": name, "vertices": (solid.vertices.round(9) + 0.0).tolist(), "faces": solid.faces}
        rows.append(json.dumps(fields, separators=(",", ":")) + "\n")
    TARGET.write_text("".join(rows), "utf-8")


if __name__ == "__main__":
    main()
