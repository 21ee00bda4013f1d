"""Guesses at the lines that an unfinished drawing of only the lines in sight still needs. They use the page alone."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import shapely

from sketchapp.faces.lacks import splits
from sketchapp.geometry.arrays import Floats, norms, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.segments import around, cross, feet

PARALLEL = np.sin(np.radians(8))  # as nearly as a hand draws them
USUAL_DEPTH = 0.6  # of a lone outline's shorter extent


@dataclass(frozen=True, eq=False)
class Continuation:
    """A drawing whose lines do not cross, with some lines added."""

    drawing: Drawing
    reach: float  # an end that is this near to a corner or a line is on it
    added: tuple[tuple[int, int], ...] = ()

    def steps(self) -> Iterator[Continuation]:
        """The drafts with one more piece: the rest of a prism, the fourth side of a face, or its third and fourth."""
        for segments in (*self._prisms(), *self._joins(), *self._parallelograms()):
            if (draft := self._adding(segments)) and len(draft.added) > len(self.added):
                yield draft

    @cached_property
    def regions(self) -> list[shapely.Polygon]:
        return list(shapely.polygonize(shapely.linestrings(self._segments)).geoms)

    @cached_property
    def is_plane(self) -> bool:
        return bool(shapely.multilinestrings(self._segments).is_simple)

    @cached_property
    def _segments(self) -> Floats:
        return self.drawing.vertices[self.drawing.edges]

    @cached_property
    def _ways(self) -> Floats:
        return unit(self._segments[:, 1] - self._segments[:, 0])

    def _joins(self) -> Iterator[Floats]:
        """Lines between corners that lack one, along a direction that the drawing already has."""
        degrees, points = self.drawing.degrees, self.drawing.vertices
        for a, b in combinations(np.flatnonzero((degrees > 0) & (degrees < 3) & ~splits(self.drawing)), 2):
            if np.abs(cross(self._ways, unit(points[b] - points[a]))).min() < PARALLEL:
                yield points[[[a, b]]]

    def _parallelograms(self) -> Iterator[Floats]:
        """On two lines that meet, and have no face between them yet."""
        points, edges = self.drawing.vertices, self.drawing.edges
        for corner in np.flatnonzero(self.drawing.degrees > 1):
            ends = points[edges[(edges == corner).any(axis=1)].sum(axis=1) - corner]
            ends = ends[np.arctan2(*(ends - points[corner]).T[::-1]).argsort()]
            for first, second in around(ends):
                is_wedge = cross(*unit(np.array([first, second]) - points[corner])) > 2 * PARALLEL
                if is_wedge and not shapely.contains_xy(self.regions, *(first + second) / 2).any():
                    far = first + second - points[corner]
                    yield np.array([[first, far], [second, far]])

    def _prisms(self) -> Iterator[Floats]:
        """Each region, swept along a line that leaves it, if that accounts for every line that is drawn."""
        samples = np.linspace(self._segments[:, 0], self._segments[:, 1], 3).reshape(-1, 2)
        for region in self.regions:
            ring = np.array(shapely.orient_polygons(region).exterior.coords[:-1])
            leaving = np.vstack([self._segments, self._segments[:, ::-1]])
            on_ring = (leaving[:, :, None] == ring).all(axis=3).any(axis=2)
            sweeps = np.diff(leaving[on_ring[:, 0] & ~on_ring[:, 1]], axis=1)[:, 0]
            sweep = sweeps[norms(sweeps).argmax()] if len(sweeps) else _usual_sweep(ring)
            lines = _in_sight(ring, sweep)
            if feet(samples, np.vstack([lines, around(ring)]))[0].min(axis=1).max() < 1.5 * self.reach:
                yield lines

    def _adding(self, segments: Floats) -> Continuation | None:
        """The draft with more lines, passing over those already drawn; None if one would cross another."""
        points, edges, added = self.drawing.vertices, self.drawing.edges, list(self.added)
        for segment in segments[norms(segments[:, 1] - segments[:, 0]) > 1.5 * self.reach]:
            samples = np.linspace(segment[0], segment[1], 5)
            if feet(samples, self._segments)[0].min(axis=1).max() < self.reach:
                continue
            ends: list[int] = []
            for point in segment:
                used = np.unique([*edges.ravel(), *ends])
                gaps, (offsets, shares) = norms(points[used] - point), feet(point[None], points[edges])
                if gaps.min() < 1.5 * self.reach:
                    ends.append(int(used[gaps.argmin()]))
                    continue
                if offsets[0, line := offsets.argmin()] < self.reach / 2:
                    a, b = edges[line]
                    point = points[a] + shares[0, line] * (points[b] - points[a])
                    edges = np.vstack([np.delete(edges, line, 0), [[a, len(points)], [len(points), b]]])
                ends.append(len(points))
                points = np.vstack([points, point])
            if ends[0] != ends[1] and not (np.sort(edges) == sorted(ends)).all(axis=1).any():
                edges = np.vstack([edges, ends])
                added.append((ends[0], ends[1]))
        draft = Continuation(Drawing(points, edges, np.zeros(len(edges), bool)), self.reach, tuple(added))
        return draft if draft.is_plane else None


def _usual_sweep(ring: Floats) -> Floats:
    """The way to sweep a lone outline: down if it lies level, back and left if it faces right, or else right."""
    runs = np.diff(around(ring), axis=1)[:, 0]
    depth, (across, up) = USUAL_DEPTH * np.ptp(ring, axis=0).min(), np.abs(unit(runs)).T
    if across.min() > PARALLEL and up.min() > PARALLEL:
        return np.array([0, -depth])
    base = runs[runs[:, 0].argmax()]
    return depth * unit(np.array([-1 if unit(base)[1] > PARALLEL else 1, 0.7]))


def _in_sight(ring: Floats, sweep: Floats) -> Floats:
    """(m, 2, 2): what shows of a prism behind its anticlockwise front, which hides whatever it has passed over."""
    sides, margin = around(ring), 1e-6 * float(norms(sweep))
    shows = cross(sides[:, 1] - sides[:, 0], sweep) < 0
    walls = shapely.convex_hull(shapely.multipoints(np.concatenate([sides, sides + sweep], axis=1)))
    front = shapely.Polygon(ring)
    shadow = shapely.union_all([front, *shapely.buffer(walls, margin / 10)]).buffer(-margin)
    backs = shapely.get_parts(shapely.difference(shapely.linestrings(sides[shows] + sweep), shadow))
    lines = []  # the receding ones come first, as the others may end on them
    is_corner = np.abs(cross(*(unit(np.roll(ring, step, axis=0) - ring) for step in (1, -1)))) > PARALLEL
    for corner in ring[(shows | np.roll(shows, 1)) & is_corner]:
        hidden = shapely.get_coordinates(shapely.LineString([corner, corner + sweep]) & front.buffer(-margin))
        lines.append(np.array([corner, min([*hidden, corner + sweep], key=lambda end: (end - corner) @ sweep)]))
    lines += [np.array(back.coords)[[0, -1]] for back in backs if not back.is_empty]
    return np.array(lines).reshape(-1, 2, 2)
