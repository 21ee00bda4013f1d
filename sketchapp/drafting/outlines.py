"""Finding the closed outline on the page that the pointer is in."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from sketchapp.document.document import Document
from sketchapp.document.edits import touching
from sketchapp.drafting.base_body import BaseBody
from sketchapp.geometry.arrays import Floats, diagonal, norms, unit
from sketchapp.geometry.segments import around, cross

MOST_ARCS = 500  # of the latest, among which outlines are looked for
WOBBLE = 0.03  # of a flat outline's size: how far out of parallel a hand leaves a side
ROUGH, LEVEL = np.sin(np.radians([13, 3.5]))  # the most that such a side is turned, and that all its parallels are


@dataclass(frozen=True, eq=False)
class FlatOutline:
    rings: list[Floats]  # (n, 2) on the page: the outer one, then any holes
    lines: list[int]  # the ids of the lines that were drawn for it
    arcs: list[int]  # likewise; the rings follow them by short chords
    through: Floats | None = (
        None  # if it is a circle on a solid's face: the step on the page that takes it right through
    )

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
        moved = points - np.linalg.lstsq(rows, np.array(rows) @ points.ravel(), rcond=1e-6)[0].reshape(-1, 2)
        return np.split(moved if np.abs(moved - points).max() < 1.5 * slack else points, starts[1:-1])


class Outlines:
    """Of one document."""

    def __init__(self, document: Document, base_body: BaseBody | None) -> None:
        self._ids = np.array(base_body.additions(document) if base_body else document.line_ids, int)
        drawing = document.drawing()
        edges = drawing.edges[np.isin(document.line_ids, self._ids)]
        self._lines = shapely.linestrings(drawing.vertices[edges])
        self._on_faces = base_body.lone_circles(document) if base_body else {}
        taken = base_body.document.arcs.keys() - self._on_faces.keys() if base_body else set()
        self._arc_ids = np.array([key for key in document.arcs if key not in taken][-MOST_ARCS:], int)
        self._arcs = _joined_paths(document, self._arc_ids.tolist(), drawing.vertices[edges.ravel()])
        # An outline with three lines at every corner is a face already, and has to wait for its solid.
        unfinished = shapely.GeometryCollection([*shapely.points(drawing.vertices[drawing.degrees == 2]), *self._arcs])
        loops = shapely.get_parts(shapely.polygonize([*self._lines, *self._arcs]))
        self._loops = loops if base_body else loops[shapely.intersects(shapely.get_exterior_ring(loops), unfinished)]

    def at(self, point: Floats, reach: float = 0.0) -> FlatOutline | None:
        """An outline is taken from `reach` outside it too."""
        regions = self._loops[shapely.intersects_xy(self._loops, *point)].tolist()
        regions = regions or self._loops[shapely.dwithin(self._loops, shapely.Point(point), reach)].tolist()
        if not regions:
            return None
        region = min(regions, key=shapely.area)
        hair = 1e-6 * region.length
        own = shapely.dwithin(shapely.centroid(self._lines), region.boundary, hair)
        rings = shapely.get_rings(region.simplify(hair))
        arcs = self._arc_ids[shapely.dwithin(shapely.get_point(self._arcs, 2), region.boundary, hair)].tolist()
        through = self._on_faces.get(arcs[0]) if len(arcs) == len(rings) == 1 else None
        return FlatOutline(
            [shapely.get_coordinates(ring)[:-1] for ring in rings], self._ids[own].tolist(), arcs, through
        )


def _joined_paths(document: Document, arcs: list[int], corners: Floats) -> NDArray[np.object_]:
    """A line string for each arc, with its ends exactly on the corners and the other ends that they touch."""
    paths, reach = [document.arcs[key].path() for key in arcs], touching(document)
    for path in paths:
        for end in (0, -1):
            if (gaps := norms(corners - path[end])).min(initial=np.inf) <= reach:
                path[end] = corners[gaps.argmin()]
            else:
                corners = np.vstack([corners, path[end]])
    return np.array([shapely.LineString(path) for path in paths], object)


def _across(count: int, way: Floats, point: int, less: int) -> Floats:
    """The row that measures one of `count` flattened points, less another, across a direction."""
    row = np.zeros((count, 2))
    row[point] = way[::-1] * [-1, 1]
    row[less] = -row[point]
    return row.ravel()
