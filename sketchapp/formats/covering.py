"""The order of painting: a filled shape hides what was painted before it, and a drop shadow is no line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from scipy.spatial import KDTree

from sketchapp.formats.importing import Budget
from sketchapp.formats.painting import CLIP_CORNERS, Paint, Painted, common_region, region_of, with_strokes_centred
from sketchapp.geometry.arrays import Flags, Floats, diagonal

# Shares of the drawing's size:
SEAM = 1e-3  # faces that are nearer than this are meant to meet
PATCH = 0.2  # a smaller shape that shares no corner with another is a dot or a label's ground, which interrupts no line
SHADOW = 0.05  # the farthest that a shadow falls


def as_seen(painted: Sequence[Painted]) -> list[Painted]:
    """The shapes, in the order given, each clipped to what later ones leave in sight.

    A dashed line is meant to be behind, so it stays. Where the file holds a solid's every face, its back is known, and
    what is covered becomes dashed.
    """
    shapes = [shape for shape in with_strokes_centred(painted) if shape.subpaths]
    drawn = [shape for shape in shapes if shape.pen.colour] or shapes
    if len(shapes) < 2 or not (size := diagonal(np.concatenate([_corners(shape) for shape in drawn]))):
        return shapes
    shadows = _shadow_pens([shape for shape in shapes if shape.pen.colour], size)
    shapes = [shape for shape in shapes if shape.pen not in shadows]
    whole = _closes([shape for shape in shapes if shape.pen.colour and shape.opaque], size)
    seen = []
    for shape, cover in zip(shapes, _covers(shapes, size), strict=True):
        if cover is None:
            seen.append(shape)
        elif whole and shape.pen.colour:
            seen += _dashed_under(shape, cover.buffer(-SEAM * size))
        else:
            around = shapely.multipoints(_points(shape)).envelope.buffer(size, join_style="mitre")
            seen.append(shape._replace(clip=common_region(shape.clip, around.difference(cover))))
    return seen


def _covers(shapes: list[Painted], size: float) -> Iterator[shapely.Geometry | None]:
    """Yields, for each shape, the region that later ones paint over, or None if they leave it whole."""
    numbers = np.flatnonzero(_can_hide(shapes, size))
    areas = [common_region(shapes[k].clip, region_of(shapes[k].subpaths, shapes[k].even_odd)) for k in numbers]
    tree, budget, seam = shapely.STRtree(areas), Budget(), SEAM * size
    for number, shape in enumerate(shapes):
        cover = None
        if len(numbers) and number < numbers[-1] and not shape.arrow and not shape.pen.dashed:
            lines = shapely.MultiLineString([np.concatenate(subpath) for subpath in shape.subpaths])
            later = [k for k in tree.query(lines, "dwithin", 2 * seam) if numbers[k] > number]
            over = [areas[k] for k in later if shape.pen.colour or shapes[numbers[k]].pen.fill != shape.pen.fill]
            budget.spend(len(later) // 4 + int(shapely.get_num_coordinates(over).sum()) // CLIP_CORNERS)
            closed = shapely.union_all(over).buffer(seam, join_style="mitre")
            if closed.buffer(-2 * seam - shape.pen.width / 2, join_style="mitre").intersects(lines):
                cover = closed.buffer(-seam, join_style="mitre")
        yield cover


def _can_hide(shapes: list[Painted], size: float) -> Flags:
    """Which shapes are opaque, and are either large or share a corner with another, as faces do."""
    hides = np.array([shape.opaque and shape.pen.fill is not None for shape in shapes])
    if not hides.any():
        return hides
    corners = [_corners(shapes[k]) for k in np.flatnonzero(hides)]
    owners = np.repeat(np.arange(len(corners)), list(map(len, corners)))
    tree = KDTree(np.concatenate(corners))
    near = np.append(owners, -1)[tree.query(tree.data, 4, distance_upper_bound=SEAM * size)[1]]
    joined = np.bincount(owners, ((near >= 0) & (near != owners[:, None])).any(axis=1)) > 0
    hides[hides] = joined | [diagonal(each) > PATCH * size for each in corners]
    return hides


def _closes(faces: list[Painted], size: float) -> bool:
    """Whether every side of these shapes is a side of another too."""
    sides = [side for face in faces for subpath in face.subpaths for side in subpath]
    if len(faces) < 4:
        return False
    middles = np.array([side.mean(axis=0) for side in sides])
    return bool((KDTree(middles).query(middles, 2)[0][:, 1] < SEAM * size).all())


def _dashed_under(shape: Painted, cover: shapely.Geometry) -> Iterator[Painted]:
    """The shape's segments one by one, dashed if they are mostly covered."""
    for segment in (segment for subpath in shape.subpaths for segment in subpath):
        line = shapely.LineString(segment)
        dashed = cover.intersection(line).length > line.length / 2
        yield shape._replace(subpaths=[[segment]], pen=shape.pen._replace(dashed=dashed, fill=None))


def _shadow_pens(stroked: list[Painted], size: float) -> set[Paint]:
    """The pens of one colour that draw nothing but copies of later shapes, all moved by the same short step."""
    copies: dict[bytes, list[Painted]] = defaultdict(list)
    steps: dict[Paint, list[Floats]] = defaultdict(list)
    for shape in reversed(stroked):
        corners = _corners(shape)
        alike = copies[np.round((corners - corners[0]) / (10 * SEAM * size)).astype(int).tobytes()]
        others = [other for other in alike[-CLIP_CORNERS:] if other.pen.colour != shape.pen.colour]
        offsets = [corners[0] - other.subpaths[0][0][0] for other in others]
        steps[shape.pen].append(min(offsets, key=np.linalg.norm, default=np.full(2, size)))
        alike.append(shape)
    return {
        pen
        for pen, own in steps.items()
        if pen.fill in (None, pen.colour)
        and np.ptp(own, axis=0).max() < SEAM * size < np.linalg.norm(own[0]) < SHADOW * size
    }


def _points(shape: Painted) -> Floats:
    return np.concatenate([segment for subpath in shape.subpaths for segment in subpath])


def _corners(shape: Painted) -> Floats:
    """Where each of its segments starts, and where the last ends."""
    return np.array([*(segment[0] for subpath in shape.subpaths for segment in subpath), shape.subpaths[-1][-1][-1]])
