"""A body of sweeps as a `Solid`: a closed flat-faced approximation, on the drawing's own corners where it can be."""

import numpy as np

from sketchapp.cad import kernel
from sketchapp.cad.swept_shape import joined_at_size, names_of, shape_of
from sketchapp.cad.tessellation import tessellated
from sketchapp.geometry.arrays import Face, Floats, Ints, diagonal, norms
from sketchapp.geometry.camera import Camera
from sketchapp.geometry.curved import Curved, SweptNames
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facets import outlines_of
from sketchapp.geometry.mesh import Mesh
from sketchapp.geometry.naming import Made
from sketchapp.geometry.solid import Solid, area_vector
from sketchapp.geometry.sweeps import SweptBody

__all__ = ["shape_of", "solid_of"]

CHORD, TURN = 0.2, 0.3  # of the approximation: hundredths of the body's size, and radians over two facets
REACH = 0.025  # of the diagonal: a drawn corner this near to one of the body's stands for it
BEHIND = 0.002  # of the diagonal: what it costs a corner in sight to be at the far side of the body


def solid_of(body: SweptBody, drawing: Drawing, names: SweptNames | None = None) -> Solid:
    """Returns the solid, whose first vertices are the drawing's. Raises ValueError unless it is one valid piece."""
    joined, scale = joined_at_size(body.sweeps)
    names = names or tuple(
        tuple(Made(f"Sweep {k}", f"side {n}") for n in range(len(sweep.profile) + 2))
        for k, sweep in enumerate(body.sweeps)
    )
    with kernel.refusing():
        mesh = tessellated(joined.shape, CHORD, TURN)
        box, volume = kernel.bounds(joined.shape) / scale, kernel.volume(joined.shape) / scale**3
    if not mesh.closed:
        raise ValueError("its faces make no closed mesh")
    points = body.in_drawing(mesh.vertices / scale)
    vertices, index = _with_drawn_corners(points, mesh, drawing, body.camera)
    faces, patches = _faces(vertices, index[mesh.triangles], mesh.patches, [*map(kernel.is_flat, joined.faces)])
    sides = np.array([(loop[k - 1], end) for face in faces for loop in face for k, end in enumerate(loop)])
    keys = tuple(own[0] for own in names_of(joined, names))
    curved = Curved(body, names, patches, keys, box, volume, np.vstack([body.axes, body.origin]))
    return Solid(vertices, sides[sides[:, 0] < sides[:, 1]], faces, camera=body.camera, axes=body.axes, curved=curved)


def _faces(vertices: Floats, triangles: Ints, patches: Ints, flat: list[bool]) -> tuple[list[Face], Ints]:
    """Returns each flat face whole and each curved one as triangles, and the true face that each of those is of."""
    faces: list[Face] = []
    counts = []
    for patch, is_flat in enumerate(flat):
        own = triangles[patches == patch]
        if is_flat:
            faces.append(sorted(outlines_of(own), key=lambda loop: -norms(area_vector(vertices, [loop]))))
        else:
            faces += own[:, None].tolist()
        counts.append(1 if is_flat else len(own))
    return faces, np.arange(len(flat)).repeat(counts)


def _with_drawn_corners(points: Floats, mesh: Mesh, drawing: Drawing, camera: Camera) -> tuple[Floats, Ints]:
    """Returns the solid's vertices, and where among them each of the mesh's points is.

    A drawn vertex that is no corner of the body, such as the end of a silhouette, takes the depth of the nearest point.
    """
    seen, count = camera.project(points), len(drawing.vertices)
    size, depths = diagonal(seen[:, :2]), (seen[:, 2].max() - seen[:, 2]) / np.ptp(seen[:, 2])
    in_sight = np.isin(np.arange(count), drawing.edges[~drawing.hidden])
    gaps = norms(drawing.vertices[:, None] - seen[:, :2]) / size
    gaps += BEHIND * np.where(in_sight[:, None], depths, 1 - depths)
    meetings = np.unique(mesh.triangles + len(points) * mesh.patches[:, None]) % len(points)
    is_corner = np.bincount(meetings) > 2
    on_edges = np.isin(np.arange(len(points)), mesh.edges)
    lifted = camera.lift(np.column_stack([drawing.vertices, seen[(gaps + REACH * ~on_edges).argmin(axis=1), 2]]))
    index = np.full(len(points), -1)
    gaps[:, ~is_corner] = gaps[drawing.degrees == 0] = np.inf
    for vertex in np.argsort(gaps.min(axis=1)):
        if gaps[vertex, point := gaps[vertex].argmin()] < REACH:
            index[point], lifted[vertex], gaps[:, point] = vertex, points[point], np.inf
    others = index < 0
    index[others] = count + np.arange(others.sum())
    return np.vstack([lifted, points[others]]), index
