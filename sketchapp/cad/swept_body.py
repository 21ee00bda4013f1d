"""A body of sweeps as a `Solid`: a closed flat-faced approximation, on the drawing's own corners where it can be."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sketchapp.cad import kernel
from sketchapp.cad.drawn_steps import steps_of
from sketchapp.cad.swept_shape import joined_at_size, sources_of
from sketchapp.cad.tessellation import tessellated
from sketchapp.geometry.arrays import Face, Flags, Floats, Ints, diagonal, norms
from sketchapp.geometry.curved import Curved, Source
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facets import outlines_of
from sketchapp.geometry.mesh import Mesh
from sketchapp.geometry.naming import Made
from sketchapp.geometry.solid import Solid, area_vector
from sketchapp.geometry.sweeps import Sweep, SweptBody

CHORD, TURN = 0.2, 0.3  # of the approximation: hundredths of the body's size, and radians over two facets
REACH = 0.025  # of the diagonal: a drawn corner this near to one of the body's stands for it
BEHIND = 0.002  # of the diagonal: what it costs a corner in sight to be at the far side of the body


def shape_of(sweeps: Sequence[Sweep]) -> kernel.Shape:
    """Returns the solid in the sweeps' own frame. Raises ValueError unless they make a single valid one."""
    joined, scale = joined_at_size(tuple(sweeps))
    return kernel.moved(joined.shape, np.zeros(3), np.eye(3) / scale)


def solid_of(body: SweptBody, drawing: Drawing) -> Solid:
    """Returns the solid, whose first vertices are the drawing's. Raises ValueError unless it is one valid piece."""
    facets = Approximation.of(body)
    mesh, seen = facets.mesh, body.camera.project(facets.mesh.vertices)
    corners, firsts = (mesh.corners - body.origin) @ body.axes.T, np.unique(mesh.patches, return_index=True)[1]
    boxes = np.stack(
        [np.minimum.reduceat(corners.min(axis=1), firsts), np.maximum.reduceat(corners.max(axis=1), firsts)], 1
    )
    keys, steps = steps_of(body.sweeps, facets.sources, boxes)
    for place, step in enumerate(steps):
        telling = [face for size in step.measures for face in size.faces] or step.faces  # flat ones may run on
        points = seen[mesh.triangles[np.array([key in telling for key in keys])[mesh.patches]].ravel(), :2]
        steps[place] = replace(step, on_page=tuple(((points.min(axis=0) + points.max(axis=0)) / 2).tolist()))
    return replace(facets.solid(*_lifted(drawing, facets), keys), drawn=tuple(steps))


@dataclass(frozen=True, eq=False)
class Approximation:
    body: SweptBody
    mesh: Mesh  # in the drawing's frame
    sources: list[list[Source]]  # of each patch, oldest first
    flat: list[bool]  # of each patch
    box: Floats  # in the body's frame, as is the volume
    volume: float

    @classmethod
    def of(cls, body: SweptBody) -> Approximation:
        joined, scale = joined_at_size(body.sweeps)
        with kernel.refusing():
            mesh = tessellated(joined.shape, CHORD, TURN)
            box, volume = kernel.bounds(joined.shape) / scale, kernel.volume(joined.shape) / scale**3
        if not mesh.closed:
            raise ValueError("its faces make no closed mesh")
        mesh = replace(mesh, vertices=body.in_drawing(mesh.vertices / scale))
        return cls(body, mesh, sources_of(joined), [*map(kernel.is_flat, joined.faces)], box, volume)

    @cached_property
    def is_corner(self) -> Flags:
        """Whether three or more true faces meet at each of the mesh's vertices."""
        count = len(self.mesh.vertices)
        return np.bincount(np.unique(self.mesh.triangles + count * self.mesh.patches[:, None]) % count) > 2

    def solid(self, own: Floats, gaps: Floats, keys: Sequence[Made]) -> Solid:
        """Returns it with some (n, 3) vertices first.

        Each of those becomes the corner to which it has the least of the (n, k) `gaps`, if that is within `REACH`.
        """
        points, index, own = self.mesh.vertices, np.full(len(self.mesh.vertices), -1), own.copy()
        gaps = np.where(self.is_corner, gaps, np.inf)
        for vertex in np.argsort(gaps.min(axis=1)):
            if gaps[vertex, point := gaps[vertex].argmin()] < REACH:
                index[point], own[vertex], gaps[:, point] = vertex, points[point], np.inf
        others = index < 0
        index[others] = len(own) + np.arange(others.sum())
        vertices, body = np.vstack([own, points[others]]), self.body
        faces, patches = self._faces(vertices, index[self.mesh.triangles])
        sides = np.array([(loop[k - 1], end) for face in faces for loop in face for k, end in enumerate(loop)])
        sources, frame = tuple(each[0] for each in self.sources), np.vstack([body.axes, body.origin])
        curved = Curved(body, len(own), patches, tuple(keys), sources, tuple(self.flat), self.box, self.volume, frame)
        edges = sides[sides[:, 0] < sides[:, 1]]
        return Solid(vertices, edges, faces, camera=body.camera, axes=body.axes, curved=curved)

    def _faces(self, vertices: Floats, triangles: Ints) -> tuple[list[Face], Ints]:
        """Returns each flat face whole and each curved one as triangles, and the patch that each of those is of."""
        faces: list[Face] = []
        counts = []
        for patch, is_flat in enumerate(self.flat):
            own = triangles[self.mesh.patches == patch]
            if is_flat:
                faces.append(sorted(outlines_of(own), key=lambda loop: -norms(area_vector(vertices, [loop]))))
            else:
                faces += own[:, None].tolist()
            counts.append(1 if is_flat else len(own))
        return faces, np.arange(len(counts)).repeat(counts)


def _lifted(drawing: Drawing, facets: Approximation) -> tuple[Floats, Floats]:
    """Returns the drawing's vertices in space, and how far each is on the page from each of the mesh's.

    One that is no corner of the body, such as the end of a silhouette, goes to the nearest point of an edge.
    """
    mesh, camera = facets.mesh, facets.body.camera
    seen = camera.project(mesh.vertices)
    size, depths = diagonal(seen[:, :2]), (seen[:, 2].max() - seen[:, 2]) / np.ptp(seen[:, 2])
    in_sight = np.isin(np.arange(len(drawing.vertices)), drawing.edges[~drawing.hidden])
    gaps = norms(drawing.vertices[:, None] - seen[:, :2]) / size
    gaps += BEHIND * np.where(in_sight[:, None], depths, 1 - depths) + (drawing.degrees == 0)[:, None]
    nearest = gaps.argmin(axis=1)
    lifted = camera.lift(np.column_stack([drawing.vertices, seen[nearest, 2]]))
    if len(ends := mesh.edges) and len(lifted):
        starts, runs = seen[ends[:, 0], :2], np.diff(seen[ends, :2], axis=1)[:, 0]
        offsets = drawing.vertices[:, None] - starts
        shares = np.clip(np.vecdot(offsets, runs) / np.maximum(np.vecdot(runs, runs), 1e-300), 0, 1)
        misses = norms(offsets - shares[..., None] * runs) / size
        misses += BEHIND * np.where(in_sight[:, None], depths[ends[:, 0]], 1 - depths[ends[:, 0]])
        edge, every = misses.argmin(axis=1), np.arange(len(lifted))
        first, second = mesh.vertices[ends[edge].T]
        on_edge = misses[every, edge] < np.minimum(REACH, gaps[every, nearest] + REACH / 2)
        lifted[on_edge] = (first + shares[every, edge, None] * (second - first))[on_edge]
    return lifted, gaps
