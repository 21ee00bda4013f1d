"""The faces of a flat-faced solid, as the lines of sight through its drawing meet them, under any camera."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import shapely

from sketchapp.cad import measure
from sketchapp.cad.frames import FaceFrame
from sketchapp.geometry.arrays import Floats, area_vectors, norms, unit
from sketchapp.geometry.solid import Solid

EDGE_ON = 0.05  # the sine of the angle at which a face is seen, below which it shows no circle


class SeenFaces:
    def __init__(self, solid: Solid, slack: float) -> None:
        """Sizes and places that differ by no more than `slack` are the same."""
        self.solid, self.slack = solid, slack
        self.normals = unit(area_vectors(solid.vertices, solid.faces))
        self.anchors = solid.vertices[[face[0][0] for face in solid.faces]]

    def under(self, point: Floats) -> list[int]:
        """Returns the faces at a point of the page, nearest first."""
        (start,), (way,) = self.rays(point[None])
        return [face for _, face in sorted(self.crossed(start, way), reverse=True)]

    def holds(self, face: int, centre: Floats, radius: float) -> bool:
        """Returns whether a circle, in a face's own frame, is clear of its edges."""
        return bool(self.regions[face].boundary.distance(shapely.Point(centre)) > radius)

    def wall_at(self, frame: FaceFrame) -> float:
        """Returns how deep the solid is below a frame on one of its faces."""
        reaches = (reach for reach, _ in self.crossed(frame.origin, -frame.normal) if reach > 1e-6 * self.slack)
        return min(reaches, default=np.inf)

    @cached_property
    def regions(self) -> list[shapely.Polygon]:
        """Each face in its own frame."""
        loops = (
            [self.frames[k].local(self.solid.vertices[loop])[:, :2] for loop in face]
            for k, face in enumerate(self.solid.faces)
        )
        return [shapely.Polygon(outline, holes) for outline, *holes in loops]

    @cached_property
    def frames(self) -> list[FaceFrame]:
        frames = []
        for index, (outline, *_) in enumerate(self.solid.faces):
            runs = np.roll(self.solid.vertices[outline], -1, axis=0) - self.solid.vertices[outline]
            across, normal = unit(runs[norms(runs).argmax()]), self.normals[index]
            frames.append(
                FaceFrame(measure.centroid(self.solid, index), np.array([across, np.cross(normal, across), normal]))
            )
        return frames

    def rays(self, page: Floats) -> tuple[Floats, Floats]:
        """Returns a point of each line of sight through (n, 2) points of the page, and its way towards the viewer."""
        starts = np.insert(page, 2, 0.0, axis=1)
        return starts, unit(starts - self.solid.camera.lift(starts - [0, 0, self.slack]))

    def on_plane(self, frame: FaceFrame, page: Floats, depth: float = 0.0) -> Floats:
        """Returns where (n, 2) points of the page are in a frame, at a depth below it."""
        starts, ways = self.rays(page)
        starts, ways = frame.local(starts), ways @ frame.axes.T
        return (starts - ways * ((starts[:, 2] + depth) / ways[:, 2])[:, None])[:, :2]

    def crossed(self, start: Floats, way: Floats) -> Iterator[tuple[float, int]]:
        """Yields how far along a line it crosses each face that it does."""
        slopes = self.normals @ way
        for face in np.flatnonzero(np.abs(slopes) > EDGE_ON).tolist():
            reach = (self.anchors[face] - start) @ self.normals[face] / slopes[face]
            if shapely.contains_xy(self.regions[face], *self.frames[face].local(start + reach * way)[:2]):
                yield float(reach), face


def circle_through(points: Floats) -> tuple[Floats, float, float]:
    """Returns the centre and radius of Kåsa's fit to (n, 2) points, and its worst miss."""
    centre = np.linalg.lstsq(np.insert(2 * points, 2, 1.0, axis=1), np.vecdot(points, points))[0][:2].astype(float)
    radii = norms(points - centre)
    return centre, float(radii.mean()), float(np.abs(radii - radii.mean()).max())
