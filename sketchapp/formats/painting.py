"""The way of painting that SVG and PDF share: shapes that are filled, stroked and clipped, and the lines they show."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, compress, pairwise
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from sketchapp.formats.importing import Budget, Refusal
from sketchapp.geometry.arrays import Floats, diagonal, unit
from sketchapp.geometry.drawing import MAX_COORDINATE
from sketchapp.geometry.segments import cross
from sketchapp.vectorise import vectors
from sketchapp.vectorise.outlined import FilledShape

Colour = tuple[float, float, float]  # red, green and blue, from 0 to 1
Subpath = list[Floats]  # segments joined end to end: two points for a straight one, more for a curve

ROUNDING = 1e-5  # of a clip's size: how far off its border a line that runs along it may be written
CLIP_CORNERS = 50  # cutting a segment against so many counts as a part
ADJOINING = 0.02  # of a figure's size: a shape beyond the page that comes this near belongs to it
MOST_GROWTH = 100  # rounds, after which a figure is taken to include everything


class Paint(NamedTuple):
    colour: Colour | None  # of the stroke, if there is one
    width: float  # on the page
    dashed: bool
    fill: Colour | None


class Painted(NamedTuple):
    subpaths: list[Subpath]  # on the page
    pen: Paint
    even_odd: bool = False
    clip: shapely.Geometry | None = None
    arrow: bool = False
    opaque: bool = False  # whether nothing shows through its fill


def visible_paths(painted: Sequence[Painted]) -> tuple[list[vectors.Path], list[FilledShape]]:
    """The paths that show, and the shapes that they fill without a stroke."""
    paths, shapes, budget = [], [], Budget()
    for shape in painted:
        pen, subpaths = shape.pen, shape.subpaths
        if shape.clip is not None:
            subpaths = list(_clipped(shape, budget))
        own = [
            vectors.Path(each, pen.dashed, bool(pen.colour), bool(pen.fill), shape.arrow, pen, pen.width)
            for each in subpaths
        ]
        if own and not pen.colour:
            shapes.append(FilledShape([path.points for path in own], shape.even_odd))
        if not vectors.is_hatching(own):
            paths += own
    return paths, shapes


def on_page(painted: Sequence[Painted], page: Floats) -> list[Painted]:
    """Returns the shapes without the scraps that lie beside a page, which is given by (2, 2) corners.

    A figure that runs over the edge is kept whole: the box round what is on the page grows by each shape that it meets.
    If nothing is on the page, all are kept.
    """
    shapes = [shape for shape in painted if shape.subpaths]
    outlines = (np.concatenate([part for path in shape.subpaths for part in path]) for shape in shapes)
    lows, highs = np.reshape([(each.min(axis=0), each.max(axis=0)) for each in outlines], (-1, 2, 2)).swapaxes(0, 1)
    low, high, count = page.min(axis=0), page.max(axis=0), 0
    for _ in range(MOST_GROWTH):
        if not (kept := ((lows <= high) & (highs >= low)).all(axis=1)).any():
            break
        if kept.sum() == count:
            return list(compress(shapes, kept))
        low, high, count = lows[kept].min(axis=0), highs[kept].max(axis=0), kept.sum()
        gap = ADJOINING * np.hypot(*(high - low))
        low, high = low - gap, high + gap
    return shapes


def transformed(subpaths: list[Subpath], affine: Floats) -> list[Subpath]:
    """The (3, 2) rows are where x, y and the origin go."""
    moved = []
    for subpath in subpaths:
        points = np.concatenate(subpath) @ affine[:2] + affine[2]
        if not (np.abs(points) < MAX_COORDINATE**0.5).all():
            raise Refusal("some of its coordinates are not usable numbers")
        moved.append([points[first:last] for first, last in pairwise(accumulate(map(len, subpath), initial=0))])
    return moved


def region_of(subpaths: list[Subpath], even_odd: bool) -> shapely.Geometry:
    """What they fill. By the non-zero rule, a ring that runs against the largest is a hole."""
    rings = [shapely.Polygon(points) for points in map(np.concatenate, subpaths) if len(points) > 3]
    rings.sort(key=lambda ring: -ring.area)
    region = shapely.Polygon()
    for ring in rings:
        area = shapely.make_valid(ring, method="structure", keep_collapsed=False)
        adds = not even_odd and ring.exterior.is_ccw == rings[0].exterior.is_ccw
        region = region.union(area) if adds else region.symmetric_difference(area)
    return region


def common_region(clip: shapely.Geometry | None, region: shapely.Geometry) -> shapely.Geometry:
    return region if clip is None else clip.intersection(region).buffer(0)


# Clipping


def _clipped(shape: Painted, budget: Budget) -> Iterator[Subpath]:
    """A stroke shows wherever any of its width is inside the clip, so one along the border is kept."""
    assert shape.clip is not None
    if shape.clip.is_empty:
        return
    corners = shapely.get_coordinates(shape.clip)
    budget.spend(sum(map(len, shape.subpaths)) * len(corners) // CLIP_CORNERS)
    reach = max(0.45 * shape.pen.width, ROUNDING * diagonal(corners))
    within = shape.clip.buffer(reach, join_style="mitre")
    if all(within.covers(shapely.LineString(np.concatenate(subpath))) for subpath in shape.subpaths):
        yield from shape.subpaths
    elif not shape.pen.colour:
        rings = shapely.get_rings(
            shapely.get_parts(common_region(shape.clip, region_of(shape.subpaths, shape.even_odd)))
        )
        yield from (_sides(shapely.get_coordinates(ring)) for ring in rings)
    else:
        for segment in (segment for subpath in shape.subpaths for segment in subpath):
            line = shapely.LineString(segment)
            for part in shapely.get_parts(shapely.line_merge(within.intersection(line))):
                points = shapely.get_coordinates(part)
                if len(segment) == 2:
                    points = _cut_at_border(points[[0, -1]], line, shape.clip, reach)
                if np.ptp(points, axis=0).any():
                    yield [points]


def _cut_at_border(ends: Floats, line: shapely.LineString, clip: shapely.Geometry, reach: float) -> Floats:
    """Each cut end is drawn back from where the stroke's edge leaves the clip to where its middle line does."""
    corners = shapely.points(shapely.get_coordinates(clip))
    passed = line.interpolate(line.project(corners[shapely.dwithin(line, corners, reach)]))
    stops = shapely.get_coordinates([line, clip.boundary.intersection(line), *passed])
    stops = stops[shapely.dwithin(shapely.LineString(ends), shapely.points(stops), reach / 100)]
    return stops[KDTree(stops).query(ends)[1]] if len(stops) else ends[[0, 0]]


# Strokes inside or outside their shapes


def with_strokes_centred(painted: Sequence[Painted]) -> Sequence[Painted]:
    """Strokes are always centred, so a program that offers others shrinks or grows each shape by half a pen.

    That is undone if it makes the corners of neighbouring shapes meet.
    """
    polygons = {index: corners for index, shape in enumerate(painted) if (corners := _polygon(shape)) is not None}
    if len(polygons) < 2:
        return painted
    near = 0.1 * min(painted[index].pen.width for index in polygons)

    def offset(pens: float) -> dict[int, Floats]:
        return {index: _grown(corners, pens * painted[index].pen.width) for index, corners in polygons.items()}

    def meetings(moved: dict[int, Floats]) -> int:
        corners = np.concatenate(list(moved.values()))
        return int((KDTree(corners).query(corners, 2)[0][:, 1] < near).sum())

    best = max([polygons, offset(0.5), offset(-0.5)], key=meetings)
    if best is polygons or meetings(best) < sum(map(len, polygons.values())) / 4:
        return painted
    rings = {index: _sides(np.concatenate([corners, corners[:1]])) for index, corners in best.items()}
    return [shape._replace(subpaths=[rings[index]]) if index in rings else shape for index, shape in enumerate(painted)]


def _polygon(shape: Painted) -> Floats | None:
    """Returns a shape's corners, if it is one stroked and closed run of straight segments."""
    if not 0 < shape.pen.width < MAX_COORDINATE**0.5 or len(shape.subpaths) != 1:
        return None
    sides = shape.subpaths[0]
    if len(sides) < 3 or any(len(side) > 2 for side in sides) or (sides[0][0] != sides[-1][1]).any():
        return None
    return np.array([side[0] for side in sides])


def _grown(corners: Floats, distance: float) -> Floats:
    """Returns the polygon with each side moved outwards, and mitred."""
    following = np.roll(corners, -1, axis=0)
    after = unit(following - corners)[:, ::-1] * (1, -1) * np.sign(cross(corners, following).sum())
    before = np.roll(after, 1, axis=0)
    return corners + distance * (before + after) / np.maximum(1 + (before * after).sum(axis=1), 1e-3)[:, None]


def _sides(points: Floats) -> Subpath:
    return [np.array(ends) for ends in pairwise(points)]
