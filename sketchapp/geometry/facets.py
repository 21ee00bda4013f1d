"""From a mesh of triangles back to the flat faces that were cut up to make it."""

from collections import Counter, defaultdict

import numpy as np

from sketchapp.geometry.arrays import Face, Floats, Ints, Loop, diagonal, sides, unit
from sketchapp.geometry.solid import Solid, area_vector

FLAT = 2e-4  # of the diagonal: how far a corner may be from its face's plane, which allows for a file's rounding


def merged(vertices: Floats, triangles: Ints, flat: float = FLAT) -> Solid:
    """The solid of (t, 3) triangles that wind alike, without the vertices that lie within a face or along an edge."""
    groups = _coplanar_groups(vertices, triangles, flat)
    outlines = [outlines_of(triangles[group]) for group in groups]
    faces_at = Counter(vertex for loops in outlines for loop in loops for vertex in loop)
    # Only two faces meet at a vertex in the middle of an edge.
    outlines = [[[v for v in loop if faces_at[v] != 2] for loop in loops] for loops in outlines]
    faces = [
        sorted(kept, key=lambda loop: -np.linalg.norm(area_vector(vertices, [loop])))
        for loops in outlines
        if (kept := [loop for loop in loops if len(loop) > 2])
    ]
    return solid_of(vertices, faces)


def solid_of(vertices: Floats, faces: list[Face]) -> Solid:
    """Returns a solid with the faces' sides as its edges, and only the vertices that they use."""
    used = sorted({vertex for face in faces for loop in face for vertex in loop})
    index = {vertex: k for k, vertex in enumerate(used)}
    faces = [[[index[vertex] for vertex in loop] for loop in face] for face in faces]
    edges = sorted({(min(side), max(side)) for face in faces for loop in face for side in sides(loop)})
    return Solid(vertices[used], np.array(edges, np.int64).reshape(-1, 2), faces)


def _coplanar_groups(vertices: Floats, triangles: Ints, flat: float) -> list[list[int]]:
    """Each grows from its largest triangle, whose plane is the surest. Slivers have no normal worth comparing."""
    corners = vertices[triangles]
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals, tolerance = unit(areas), flat * diagonal(vertices)
    rows = triangles.tolist()
    along = {side: k for k, triangle in enumerate(rows) for side in sides(triangle)}
    free, groups = set(range(len(rows))), []
    for seed in np.argsort(-np.linalg.norm(areas, axis=1), kind="stable").tolist():
        if seed not in free:
            continue
        free.remove(seed)
        group = [seed]
        for member in group:
            for a, b in sides(rows[member]):
                other = along.get((b, a))
                if other in free and np.abs((corners[other] - corners[seed, 0]) @ normals[seed]).max() <= tolerance:
                    free.remove(other)
                    group.append(other)
        groups.append(group)
    return groups


def outlines_of(triangles: Ints) -> list[Loop]:
    """The loops that are left when sides that are run both ways cancel."""
    runs = Counter(side for triangle in triangles.tolist() for side in sides(triangle))
    onward = defaultdict(list)
    for a, b in (runs - Counter({(b, a): count for (a, b), count in runs.items()})).elements():
        onward[a].append(b)
    loops = []
    for start in sorted(onward):
        while onward[start]:
            loop = [start]
            while (following := onward[loop[-1]].pop()) != start:
                loop.append(following)
            loops.append(loop)
    return loops
