"""The roof's planes: those that its edges span, each fitted to the cloud's points on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.roofs.facets import heights
from sketchapp.roofs.predictors.fused.edges import Roof
from sketchapp.roofs.predictors.scan.planes import fit_plane

OVERHANG = 0.35  # metres, of a typical roof beyond its wall
_THICKNESS = 0.3  # metres, vertically
_FEWEST_POINTS = 20


@dataclass(frozen=True, eq=False)
class Face:
    """Its outline need not be closed."""

    corners: Ints
    plane: Floats  # as in `Facet`
    outline: shapely.Geometry  # the convex hull of its corners, in plan


def is_level(lines: Floats) -> Flags:
    spans = lines[..., 1, :] - lines[..., 0, :]
    return np.abs(spans[..., 2]) < 0.12 + 0.04 * np.hypot(spans[..., 0], spans[..., 1])


def faces_of(roof: Roof) -> list[Face]:
    """Returns faces by flood fill: a level edge and one that meets it span a plane, which spreads along edges in it."""
    points, edges, faces = roof.points, roof.edges, list[Face]()
    lengths = np.linalg.norm(np.diff(roof.lines, axis=1)[:, 0], axis=1)
    meeting = (edges[:, None, :, None] == edges[None, :, None]).sum(axis=(2, 3)) == 1
    seeds = np.argwhere(meeting & is_level(roof.lines)[:, None])
    for seed in seeds[np.argsort(-lengths[seeds].prod(axis=1))]:
        members = np.unique(edges[seed])
        normal = np.cross(*(points[members[1:]] - points[members[0]]))
        spans_area = abs(normal[2]) > max(0.2 * lengths[seed].prod(), 0.5 * np.hypot(*normal[:2]))
        if not spans_area or any(set(members) <= set(face.corners) for face in faces):
            continue
        inside = np.isin(np.arange(len(points)), members)
        while True:
            plane = fit_plane(points[inside])
            within = np.abs(heights(plane, points) - points[:, 2]) < _THICKNESS
            more = edges[within[edges].all(axis=1) & (inside[edges].sum(axis=1) == 1)]
            if not len(more):
                break
            inside[more] = True
        faces.append(Face(np.flatnonzero(inside), plane, _hull(points[inside])))
    return faces


def plane_in_cloud(face: Face, cloud: Floats) -> Floats | None:
    """Returns the plane of the points on a face, or None unless enough of it is covered with them."""
    cloud = cloud[np.abs(heights(face.plane, cloud) - cloud[:, 2]) < 2 * _THICKNESS]
    cloud, plane = cloud[shapely.contains_xy(face.outline, *cloud[:, :2].T)], face.plane
    for thickness in _THICKNESS, _THICKNESS / 2:
        near = cloud[np.abs(heights(plane, cloud) - cloud[:, 2]) < thickness]
        if len(near) < _FEWEST_POINTS:
            return None
        plane = fit_plane(near)
    return plane if _hull(near).area > 0.5 * face.outline.area else None


def depth_under(faces: Sequence[Face], points: Floats, inset: float = 0.0) -> Floats:
    """Returns how far each of (..., 3) points is below the highest face over it; minus infinity in the open."""
    depths = np.full(points.shape[:-1], -np.inf)
    for face in faces:
        outline = face.outline.buffer(-inset, join_style="mitre") if inset else face.outline
        over = shapely.contains_xy(outline, points[..., 0], points[..., 1])
        depths[over] = np.maximum(depths[over], heights(face.plane, points[over]) - points[over, 2])
    return depths


def _hull(points: Floats) -> shapely.Geometry:
    return shapely.convex_hull(shapely.linestrings(points[:, :2]))
