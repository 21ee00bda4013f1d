"""Finding the closed outline, or the part of a face, that the pointer is in."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely

from sketchapp.document.document import Document
from sketchapp.drafting.base_body import BaseBody, Plane
from sketchapp.drafting.shapes import is_regular
from sketchapp.geometry.arrays import Floats, diagonal, unit
from sketchapp.geometry.segments import around, cross, distances_to

TOUCHING = 0.004  # of the drawing's size: a corner this near a face's side is on it
ASKEW = np.sin(np.radians(9))  # on the page: a side this nearly along or across its face was meant to be so
WOBBLE = 0.03  # of a flat outline's size: how far out of parallel a hand leaves a side
ROUGH, LEVEL = np.sin(np.radians([13, 3.5]))  # the most that such a side is turned, and that all its parallels are


@dataclass(frozen=True, eq=False)
class Outline:
    rings: list[Floats]  # (n, 2) on the page: the outer one, then any holes
    lines: list[int]  # the ids of the lines that were drawn for it; none if it is a whole face
    plane: Plane | None  # the face that it lies on

    @cached_property
    def in_plane(self) -> list[Floats]:
        """The rings in the face's coordinates, with the wobble taken out."""
        assert self.plane
        return [_squared(ring, self.plane) for ring in self.rings]

    @cached_property
    def steadied(self) -> list[Floats]:
        """The rings with nearly parallel sides made parallel: a prism would repeat a wobble as if it were meant."""
        points, sides = np.vstack(self.rings), np.concatenate([around(ring) for ring in self.rings])
        starts = np.cumsum([0, *map(len, self.rings)])
        following = np.concatenate([np.roll(np.arange(first, last), -1) for first, last in pairwise(starts)])
        runs, slack, rows = sides[:, 1] - sides[:, 0], WOBBLE * diagonal(points), []
        lengths, waiting = np.hypot(*runs.T), np.ones(len(runs), bool)
        while waiting.any():
            way = unit(runs[(lengths * waiting).argmax()])
            group = waiting & (np.abs(cross(runs, way)) < np.minimum(ROUGH * lengths, slack + 0.02 * lengths))
            way = unit((runs[group] @ way) @ runs[group])
            way = way.round() if np.abs(way).min() < LEVEL else way
            rows += [_across(len(points), way, following[side], side) for side in np.flatnonzero(group).tolist()]
            waiting &= ~group
        moved = _least_change(points, rows, [0.0] * len(rows))
        assert moved is not None  # shrinking to a point would always do
        return np.split(moved if np.abs(moved - points).max() < 1.5 * slack else points, starts[1:-1])


class Outlines:
    """Of one document."""

    def __init__(self, document: Document, base_body: BaseBody | None) -> None:
        self.document, self.base_body = document, base_body
        self._ids = np.array(base_body.additions(document) if base_body else document.line_ids, int)
        drawing = document.drawing()
        edges = drawing.edges[np.isin(document.line_ids, self._ids)]
        self._lines = shapely.linestrings(drawing.vertices[edges])
        # An outline with three lines at every corner is a face already, and has to wait for its solid.
        unfinished = shapely.multipoints(drawing.vertices[drawing.degrees == 2])
        loops = shapely.get_parts(shapely.polygonize(self._lines))
        self._loops = loops if base_body else loops[shapely.intersects(shapely.get_exterior_ring(loops), unfinished)]

    def at(self, point: Floats, reach: float = 0.0) -> Outline | None:
        """A drawn outline is taken from `reach` outside it, so that a near miss does not move the whole face."""
        plane = self.base_body.face_at(point) if self.base_body else None
        regions = self._loops[shapely.intersects_xy(self._loops, *point)].tolist()
        regions = regions or self._loops[shapely.dwithin(self._loops, shapely.Point(point), reach)].tolist()
        if plane and not regions:
            regions = [cell for cell in self._cells(plane) if shapely.intersects_xy(cell, *point)]
        if not regions:
            return None
        region = min(regions, key=shapely.area)
        hair = 1e-6 * region.length
        own = shapely.dwithin(shapely.centroid(self._lines), region.boundary, hair)
        rings = shapely.get_rings(region.simplify(hair))
        return Outline([shapely.get_coordinates(ring)[:-1] for ring in rings], self._ids[own].tolist(), plane)

    def _cells(self, plane: Plane) -> list[shapely.Polygon]:
        """The face, as the added lines divide it."""
        lines = shapely.multilinestrings(self._lines)
        if not len(self._lines):
            return [plane.outline]
        boundary = shapely.snap(plane.outline.boundary, lines, 1e-6 * plane.base_body.size)
        cells = shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union(boundary, lines))))
        return list(cells)


def _squared(ring: Floats, plane: Plane) -> Floats:
    """The least change that puts corners on the face's sides, and sides along or across them, where they nearly are."""
    points, base_body = plane.from_page(ring), plane.base_body
    if len(ring) != 4 and is_regular(points):
        return points
    rims = plane.local(base_body.solid.vertices[plane.sides])[..., :2]
    ways = unit(rims[:, 1] - rims[:, 0])
    rows, targets, count = [], [], len(ring)
    for index, corner in enumerate(ring):
        for side in np.flatnonzero(distances_to(base_body.drawn[plane.sides], corner) < TOUCHING * base_body.size):
            rows.append(_across(count, ways[side], index))
            targets.append(_normal(ways[side]) @ rims[side, 0])
    touching = len(rows)
    ways = np.concatenate([ways, _normal(ways)])
    for index, (start, end) in enumerate(around(ring)):
        on_page = unit(plane.to_page(points[index] + 0.01 * base_body.size * ways) - plane.to_page(points[[index]]))
        if (sines := np.abs(cross(on_page, unit(end - start)))).min() < ASKEW:
            rows.append(_across(count, ways[sines.argmin()], (index + 1) % count, index))
            targets.append(0.0)
    for used in (len(rows), touching):
        if (moved := _least_change(points, rows[:used], targets[:used])) is not None:
            return moved
    return points


def _across(count: int, way: Floats, point: int, less: int | None = None) -> Floats:
    """The row that measures one of `count` flattened points, less any other, across a direction."""
    row = np.zeros((count, 2))
    row[point] = _normal(way)
    if less is not None:
        row[less] = -_normal(way)
    return row.ravel()


def _least_change(points: Floats, rows: list[Floats], targets: list[float]) -> Floats | None:
    matrix = np.reshape(rows, (len(rows), points.size))
    misses = np.array(targets) - matrix @ points.ravel()
    change = np.linalg.lstsq(matrix, misses, rcond=1e-6)[0]
    return (
        points + change.reshape(-1, 2) if np.allclose(matrix @ change, misses, atol=1e-6 * diagonal(points)) else None
    )


def _normal(ways: Floats) -> Floats:
    return ways[..., ::-1] * [-1, 1]
