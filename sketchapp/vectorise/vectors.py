"""From the paths of a vector file to a clean drawing."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import networkx as nx
import numpy as np
import shapely
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Flags, Floats, diagonal, norms, unit
from sketchapp.geometry.drawing import MAX_COORDINATE
from sketchapp.geometry.segments import around
from sketchapp.vectorise.clean import FINEST, NOTABLE, Cleaned, check_count, clean
from sketchapp.vectorise.ink import InkStroke, size_of
from sketchapp.vectorise.outlined import FilledShape, abutting_faces, middle_lines
from sketchapp.vectorise.polylines import PathPiece, bow, is_straight, pieces_of
from sketchapp.vectorise.stroke import Stroke, ends_of, fitted, weighted_median

CURVE_STEPS = np.linspace(0, 1, 13)  # where a reader samples each curved segment
SMOOTH = np.radians(3)
# Shares of the drawing's size:
FACET = 0.02  # a shorter straight segment may be one step of a curve or of a pencil's path
TREMOR = 0.003
SMALL = 0.12  # the most that a dash or an arrowhead measures
GRID_LINES = 4  # each way, at least


class Path(NamedTuple):
    segments: list[Floats]  # joined end to end: two points for a straight one, more for a curve
    hidden: bool = False
    stroked: bool = True
    filled: bool = False
    arrow: bool = False
    pen: Hashable = None  # the same for paths that look alike
    width: float = 0.0  # of its stroke

    @property
    def points(self) -> Floats:
        return np.concatenate(self.segments)


def quarter_steps(sweep: float) -> Floats:
    """Where a reader samples an arc, from 0 to 1: a row for each segment, which turns through a right angle at most."""
    count = int(np.clip(np.nan_to_num(np.ceil(abs(sweep) / (np.pi / 2) - 1e-6)), 1, 4))
    return (np.arange(count)[:, None] + CURVE_STEPS) / count


def trace_paths(paths: Sequence[Path], shapes: Sequence[FilledShape] = ()) -> Cleaned:
    """Stroked paths make the figure, with the middle lines of thin `shapes` if need be; else filled paths' outlines do.

    The shapes are those that the paths fill without a stroke.
    """
    paths, shapes = _without_page(paths, shapes)
    lines, fills = _without_grids([path for path in paths if path.stroked]), [path for path in paths if path.filled]
    ink = tuple(InkStroke(_joined(path), path.hidden) for path in lines)
    stroked = _trace(lines, fills)._replace(ink=ink)
    if stroked.complete or all(path.stroked for path in paths):
        return stroked
    if (traced := middle_lines(shapes)) is not None:
        edges = zip(traced.drawing.vertices[traced.drawing.edges], traced.drawing.hidden.tolist(), strict=True)
        both = _trace([*lines, *(Path([ends], hidden) for ends, hidden in edges)], [])
        return both._replace(
            curves=both.curves + traced.curves,
            others=both.others + traced.others,
            ink=ink + traced.ink,
            ruled=traced.ruled,
        )
    if len(stroked.drawing.edges):
        return stroked
    if size_of(ink) > diagonal(np.concatenate([path.points for path in paths])) / 2:
        return _trace(paths, [])._replace(ink=ink)
    faces = [Path(list(around(ring[:-1]))) for ring in abutting_faces(shapes)]
    ink = tuple(InkStroke(_joined(path), path.hidden) for path in faces or paths)
    return _trace(faces or paths, [])._replace(ink=ink, ruled=False if faces else None)  # grown faces meet only roughly


def stroked_ink(paths: Sequence[Path]) -> tuple[InkStroke, ...]:
    """What the paths' pens draw, less any page, grid or arrow."""
    lines = _without_grids([path for path in _without_page(paths, ())[0] if path.stroked])
    check_count(len(lines))
    return tuple(InkStroke(_joined(path), path.hidden) for path in lines if not path.arrow)


def pen_width(paths: Sequence[Path]) -> float:
    """That of most of the stroked paths, by their size."""
    stroked = [path for path in paths if path.stroked]
    sizes = [diagonal(path.points) + 1e-300 for path in stroked]
    return weighted_median([path.width for path in stroked], sizes) if stroked else 0.0


def _joined(path: Path) -> Floats:
    """Its points, with none repeated where two segments meet."""
    return np.concatenate([path.segments[0][:1], *(segment[1:] for segment in path.segments)])


def _without_page(paths: Sequence[Path], shapes: Sequence[FilledShape]) -> tuple[list[Path], list[FilledShape]]:
    """An upright rectangle around all the rest is the page or its frame, unless lines run to its corners."""
    if not paths:
        return [], []
    everything = np.concatenate([path.points for path in paths])
    if not (np.abs(everything) < MAX_COORDINATE**0.5).all():
        raise ValueError("some of its coordinates are not usable numbers")
    corners, near = np.array([everything.min(axis=0), everything.max(axis=0)]), FACET * diagonal(everything)

    def at_corners(points: Floats) -> Flags:
        return np.asarray((np.abs(points[:, None] - corners) < near).any(axis=1).all(axis=1))

    def is_page(ring: Floats) -> bool:
        whole = len(ring) > 3 and at_corners(ring).all()
        return bool(whole and shapely.Polygon(ring).area > 0.9 * np.ptp(corners, axis=0).prod())

    pages = [is_page(path.points) for path in paths]
    rest = [path for path, page in zip(paths, pages, strict=True) if not page]
    if not rest or sum(at_corners(path.points[[0, -1]]).any() for path in rest) > 1:
        rest = [path for path, page in zip(paths, pages, strict=True) if path.stroked or not page]
    return rest, [shape for shape in shapes if len(shape.rings) > 1 or not is_page(shape.rings[0])]


def is_hatching(paths: Sequence[Path]) -> bool:
    """Whether the parts of one shape are many separate lines that run only one or two ways, as a drawn fill's do."""
    if len(paths) < 10 or any(len(path.segments) > 1 for path in paths):
        return False
    chords = np.array([path.points[-1] - path.points[0] for path in paths])
    lengths = np.linalg.norm(chords, axis=1)
    slants = np.abs(unit(chords) @ unit(chords[lengths.argmax()]))
    return bool(lengths[(slants > 0.98) | (slants < 0.2)].sum() > 0.95 * lengths.sum())


def _without_grids(paths: list[Path]) -> list[Path]:
    """A plot's grid has a pen of its own, and its lines all run from side to side or from top to bottom."""
    by_pen = defaultdict(list)
    for path in paths:
        by_pen[path.pen].append(path)

    def is_grid(lines: list[Path]) -> bool:
        if len(lines) < 2 * GRID_LINES or any(len(path.segments) > 1 for path in lines):
            return False
        ends = np.array([path.segments[0][[0, -1]] for path in lines])
        shares = np.ptp(ends, axis=1) / (np.ptp(ends, axis=(0, 1)) + 1e-300)
        counts = [(np.abs(shares - way).max(axis=1) < 0.02).sum() for way in np.eye(2)]
        return min(counts) >= GRID_LINES and sum(counts) == len(lines)

    grids = {pen for pen, lines in by_pen.items() if is_grid(lines)}
    return [path for path in paths if path.pen not in grids]


def _is_dot(path: Path) -> bool:
    """Whether a small path is round and closed, as the mark on a corner is."""
    points = path.points
    return diagonal(points[[0, -1]]) < 0.01 * diagonal(points) and not all(map(is_straight, path.segments))


def _trace(paths: Sequence[Path], fills: list[Path]) -> Cleaned:
    if not paths:
        return clean([])
    spans = np.array([diagonal(path.points) for path in paths])
    size = min(diagonal(np.concatenate([path.points for path in paths])), 4 * weighted_median(spans, spans + 1e-300))
    strokes, curves, bent = [], [], 0
    for path, span in zip(paths, spans, strict=True):
        if span < NOTABLE * size and _is_dot(path):
            continue
        for points, curved in _pieces(path, size):
            if curved:
                curves.append(points)
            else:
                strokes.append(Stroke(points[[0, -1]], path.hidden, arrow=path.arrow))
                bent += strokes[-1].length > FACET * size and bow(points) > 0.005
        check_count(len(strokes) + len(curves))
    if strokes:
        strokes = _with_dashes_joined(_with_heads(strokes, fills, size), size)
    return clean(strokes, curves)._replace(straightened=bent)


def _pieces(path: Path, size: float) -> Iterator[PathPiece]:
    """A long straight segment is a line as it stands. The rest are judged together with their neighbours."""
    segments = path.segments
    points, starts = np.concatenate(segments), np.cumsum([0, *map(len, segments[:-1])])
    spans = norms(np.maximum.reduceat(points, starts) - np.minimum.reduceat(points, starts))

    def flows_on(index: int) -> bool:
        """Whether two curved segments meet with no corner."""
        if not 0 < index < len(segments) or min(len(segments[index - 1]), len(segments[index])) == 2:
            return False
        before, after = _tangent(segments[index - 1][::-1]), _tangent(segments[index])
        return bool(-before @ after > np.cos(SMOOTH))

    def is_line(index: int) -> bool:
        long = spans[index] > FACET * size or len(segments) == 1
        return long and is_straight(segments[index]) and not (flows_on(index) or flows_on(index + 1))

    for lines, indices in groupby(range(len(segments)), is_line):
        first, *inner = indices
        run = segments[first : first + len(inner) + 1]
        if lines or (len(run) < 4 and all(len(segment) == 2 for segment in run)):
            yield from map(PathPiece, run)
        elif len(run) <= 4 and all(map(flows_on, inner)) and not is_straight(np.concatenate(run)):
            yield PathPiece(np.concatenate(run), curved=True)
        else:
            yield from pieces_of(np.concatenate([run[0][:1], *(segment[1:] for segment in run)]), TREMOR * size)


def _tangent(samples: Floats) -> Floats:
    """At the start of a sampled curve, by a second-order difference."""
    return unit(np.array([-3.0, 4.0, -1.0]) @ samples[:3])


def _with_heads(strokes: list[Stroke], fills: list[Path], size: float) -> list[Stroke]:
    """A stroke is an arrow if it ends at a small filled shape that comes to a point straight ahead."""
    ends, arrows = ends_of(strokes).reshape(-1, 2), set()
    tree = KDTree(ends)
    for head in (path.points for path in fills if len(path.segments) > 1 and diagonal(path.points) < SMALL * size):
        hull, span = shapely.multipoints(head).convex_hull, diagonal(head)
        centre = shapely.get_coordinates(hull.centroid)[0]
        for end in tree.query_ball_point(centre, span):
            shaft = Stroke(ends[[end ^ 1, end]])
            along, across = shaft.local(head).T
            centred = abs(across.min() + across.max()) < 0.1 * span and abs(across[along.argmax()]) < 0.1 * span
            if centred and shaft.length > span and hull.area < 0.65 * np.ptp(along) * np.ptp(across):
                arrows.add(end // 2)
    return [replace(stroke, arrow=True) if index in arrows else stroke for index, stroke in enumerate(strokes)]


def _with_dashes_joined(strokes: list[Stroke], size: float) -> list[Stroke]:
    """Some programs write each dash as a line of its own."""
    ends, lengths = ends_of(strokes).reshape(-1, 2), np.repeat([stroke.length for stroke in strokes], 2)
    outwards = unit(ends - ends[np.arange(len(ends)) ^ 1])
    alone = KDTree(ends).query_ball_point(ends, FINEST * size, return_length=True) == 1
    tips = np.flatnonzero(alone & (lengths < SMALL * size))
    if len(tips) < 4:
        return strokes
    gaps, nearest = KDTree(ends[tips]).query(ends[tips], min(6, len(tips)))
    first, second = np.broadcast_arrays(tips[:, None], tips[nearest])
    steps = unit(ends[second] - ends[first])
    facing = ((steps * outwards[first]).sum(axis=2) > 0.9995) & ((steps * outwards[second]).sum(axis=2) < -0.9995)
    facing &= gaps < 4 * np.maximum(lengths[first], lengths[second])
    rows = nx.Graph(zip((first[facing] // 2).tolist(), (second[facing] // 2).tolist(), strict=True))
    dashed, used = [], set()
    for row in (sorted(row) for row in nx.connected_components(rows) if len(row) > 2):
        line = fitted(ends_of([strokes[index] for index in row]).reshape(-1, 2))
        period = line.length / (len(row) - 1)
        dashed.append(replace(line, hidden=True, reach=(period, period)))
        used.update(row)
    return [stroke for index, stroke in enumerate(strokes) if index not in used] + dashed
