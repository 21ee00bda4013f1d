"""Adding one flat-faced solid to another, or cutting it away, with whole faces as the result.

A push or pull nearly always lays faces exactly on faces, the very case in which a mesh boolean leaves slivers. So
this works plane by plane instead: there is a face wherever the result is solid on one side of a plane only.
"""

from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Face, Floats, Ints, Loop, diagonal, sides, unit
from sketchapp.geometry.segments import cross, distances_to
from sketchapp.geometry.solid import area_vector
from sketchapp.jobs.cancel import Checkpoint, keep_going

THINNEST = 1e-5  # of the diagonal: anything thinner is rounding
SAME_CORNER = 3e-4


class Polyhedron(NamedTuple):
    vertices: Floats
    faces: list[Face]

    @property
    def edges(self) -> Ints:
        pairs = {(min(side), max(side)) for face in self.faces for loop in face for side in sides(loop)}
        return np.array(sorted(pairs), np.int64).reshape(-1, 2)


def prism(bottom: list[Floats], offset: Floats) -> Polyhedron:
    """From the (n, 3) rings of an outline and its holes. The faces may be wound either way."""
    points = np.concatenate(bottom)
    count = len(points)
    loops = [loop.tolist() for loop in np.split(np.arange(count), np.cumsum([len(ring) for ring in bottom])[:-1])]
    walls = [[[a, b, b + count, a + count]] for loop in loops for a, b in sides(loop)]
    return Polyhedron(np.vstack([points, points + offset]), [loops, [[v + count for v in k] for k in loops], *walls])


def combine(first: Polyhedron, second: Polyhedron, *, add: bool, checkpoint: Checkpoint = keep_going) -> Polyhedron:
    size = diagonal(first.vertices[first.edges.ravel()])
    thinnest, operation = THINNEST * size, shapely.union if add else shapely.difference
    cutters, faces = (_Cutter(first), _Cutter(second)), []
    planes = _planes([first, second], thinnest)
    for origin, frame in planes:
        checkpoint()
        below, above = (
            _tidy(operation(*(cutter.section(origin, frame, lift, thinnest) for cutter in cutters)), thinnest)
            for lift in (-thinnest, thinnest)
        )
        for region, clockwise in ((below - above, False), (above - below, True)):
            for part in shapely.get_parts(shapely.orient_polygons(_tidy(region, thinnest), exterior_cw=clockwise)):
                if not part.is_empty:
                    faces.append([origin + ring @ frame[:2] for ring in _rings(part)])
    result = _welded(faces, SAME_CORNER * size)
    return result._replace(vertices=_seated(result.vertices, planes, thinnest))


def _rings(polygon: shapely.Polygon) -> list[Floats]:
    return [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(polygon)]


def _planes(bodies: list[Polyhedron], thinnest: float) -> list[tuple[Floats, Floats]]:
    """Each once, as a point and a frame whose last row is the normal."""
    planes: list[tuple[Floats, Floats]] = []
    for vertices, faces in bodies:
        for face in faces:
            corners = vertices[face[0]]
            if all(np.abs((corners - origin) @ frame[2]).max() > thinnest for origin, frame in planes):
                normal, along = unit(area_vector(vertices, face[:1])), unit(corners[1] - corners[0])
                planes.append((corners[0], np.array([along, np.cross(normal, along), normal])))
    return planes


def _seated(points: Floats, planes: list[tuple[Floats, Floats]], thinnest: float) -> Floats:
    """Exactly on the planes that each is all but on, which takes out the rounding of the sections."""
    normals = np.array([frame[2] for _, frame in planes])
    offsets = np.array([origin @ frame[2] for origin, frame in planes])
    seated = points.copy()
    for point in seated:
        on = np.abs(misses := offsets - normals @ point) < thinnest
        point += np.linalg.lstsq(normals[on], misses[on], rcond=1e-3)[0]
    return seated


class _Cutter:
    def __init__(self, body: Polyhedron) -> None:
        runs = [[side for loop in face for side in sides(loop)] for face in body.faces]
        self._vertices, self._sides = body.vertices, np.sort(np.concatenate(runs), axis=1)
        self._owners = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
        self._normals = np.array([area_vector(body.vertices, face[:1]) for face in body.faces])

    def section(self, origin: Floats, frame: Floats, lift: float, thinnest: float) -> shapely.Geometry:
        """What is solid just to one side of a plane. Corners within `lift` of it count as being on the other."""
        ends = ((self._vertices - origin) @ frame.T)[self._sides]
        cut = (ends[:, 0, 2] > lift) != (ends[:, 1, 2] > lift)
        if not cut.any():
            return shapely.Polygon()
        start, end, owners = ends[cut, 0], ends[cut, 1], self._owners[cut]
        points = (start + np.clip(start[:, 2:] / (start[:, 2:] - end[:, 2:]), 0, 1) * (end - start))[:, :2]
        along = cross(self._normals[owners] @ frame[:2].T, points)
        segments = points[np.lexsort([along, owners])].reshape(-1, 2, 2)
        lines = shapely.union_all(shapely.linestrings(segments), grid_size=thinnest / 100)
        cells = shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))
        return shapely.union_all([cell for cell in cells if _encloses(segments, cell)] or [shapely.Polygon()])


def _encloses(segments: Floats, cell: shapely.Polygon) -> bool:
    """By whether a ray from within the cell crosses an odd number of them."""
    start, end = (segments - shapely.get_coordinates(cell.point_on_surface())).swapaxes(0, 1)
    straddles = (start[:, 1] > 0) != (end[:, 1] > 0)
    return bool(np.count_nonzero(straddles & (cross(start, end) * (end[:, 1] - start[:, 1]) > 0)) % 2)


def _tidy(region: shapely.Geometry, thinnest: float) -> shapely.Geometry:
    """Without cracks, slivers, or corners in the middle of a side."""
    for distance in (thinnest, -2 * thinnest, thinnest):
        with np.errstate(divide="ignore", invalid="ignore"):  # GEOS tries to mitre straight joins, and recovers
            region = region.buffer(distance, join_style="mitre", mitre_limit=1000)
    return region.simplify(thinnest)


def _welded(faces: list[list[Floats]], tolerance: float) -> Polyhedron:
    if not faces:
        return Polyhedron(np.empty((0, 3)), [])
    points = np.concatenate([ring for face in faces for ring in face])
    firsts = [min(near) for near in KDTree(points).query_ball_point(points, tolerance)]
    kept, names = np.unique(firsts, return_inverse=True)
    vertices, waiting = points[kept], iter(names.tolist())

    def loop_of(ring: Floats) -> Loop:
        """A corner of other faces may lie in the middle of a side."""
        loop = []
        for a, b in sides([next(waiting) for _ in ring]):
            run, offsets = vertices[b] - vertices[a], vertices - vertices[a]
            on = np.flatnonzero(distances_to(np.stack([-offsets, run - offsets], axis=1), np.zeros(3)) < tolerance / 2)
            loop += [vertex for vertex in on[np.argsort(offsets[on] @ run)].tolist() if vertex != b]
        return loop

    loops = ([loop_of(ring) for ring in face] for face in faces)
    return Polyhedron(vertices, [face for face in loops if len(face[0]) > 2])
