"""Joining paths that carry on from one another, end to end or as a row of dashes."""

from collections.abc import Sequence

import numpy as np
import shapely
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Floats, Ints, diagonal, norms, unit
from sketchapp.vectorise.ink import InkStroke, size_of

ONWARDS = np.cos(np.radians(30))
LONGEST_DASH = 0.08  # of the ink's size
FEWEST_DASHES = 3
WINDING = 1.15  # the most that a dash is longer than its chord


def spliced(strokes: Sequence[InkStroke], reach: float) -> list[InkStroke]:
    """With each run of strokes as one, where they are alike and their ends are within reach with no corner."""
    ends, ways = _tips(strokes)
    first, second = KDTree(ends).query_pairs(reach, output_type="ndarray").T
    hidden, onwards = np.repeat([stroke.hidden for stroke in strokes], 2), -np.vecdot(ways[first], ways[second])
    fits = (hidden[first] == hidden[second]) & (onwards > ONWARDS)
    rows = _rows(len(strokes), first[fits], second[fits], -onwards[fits])
    return [InkStroke(_path(strokes, row), strokes[row[0] // 2].hidden) for row in rows]


def with_dashes_joined(strokes: Sequence[InkStroke]) -> list[InkStroke]:
    """Hands, and some programs, draw each dash as a stroke of its own. Each row of them becomes one hidden stroke."""
    (ends, ways), size = _tips(strokes), size_of(strokes)
    lengths = np.repeat([diagonal(stroke.path) for stroke in strokes], 2)
    alone = KDTree(ends).query_ball_point(ends, 0.02 * lengths, return_length=True) == 1
    tips = np.flatnonzero(alone & (lengths < LONGEST_DASH * size) & np.repeat(list(map(_may_be_dash, strokes)), 2))
    if len(tips) < 2 * FEWEST_DASHES:
        return list(strokes)
    gaps, nearest = KDTree(ends[tips]).query(ends[tips], min(8, len(tips)))
    first, second = np.broadcast_arrays(tips[:, None], tips[nearest])
    steps, longer = unit(ends[second] - ends[first]), np.maximum(lengths[first], lengths[second])
    facing = np.minimum(np.vecdot(steps, ways[first]), -np.vecdot(steps, ways[second]))
    fits = (facing > ONWARDS) & (gaps > 0.1 * longer) & (gaps < 3 * longer)
    fits &= np.minimum(lengths[first], lengths[second]) > longer / 4
    joined = []
    for row in _rows(len(strokes), first[fits], second[fits], (gaps * (1 + 20 * (1 - facing)))[fits]):
        dashed = len(row) >= FEWEST_DASHES
        joined += [InkStroke(_path(strokes, row), hidden=True)] if dashed else [strokes[tip // 2] for tip in row]
    return joined


def _may_be_dash(stroke: InkStroke) -> bool:
    """A short stroke that is dashed already, or that turns as far as half a rim, is an edge of its own."""
    chord = norms(stroke.path[-1] - stroke.path[0])
    return not stroke.hidden and bool(norms(np.diff(stroke.path, axis=0)).sum() <= WINDING * chord)


def is_outline(strokes: Sequence[InkStroke], reach: float) -> bool:
    """Whether the strokes only follow one another round a flat shape, or part of one, which is then seen face on."""
    ends = np.array([stroke.path[[0, -1]] for stroke in strokes]).reshape(-1, 2)
    meeting = KDTree(ends).query_ball_point(ends, reach, return_length=True)
    if meeting.max() > 2 or (loose := np.count_nonzero(meeting == 1)) > 2:
        return False
    band = shapely.MultiLineString([stroke.path for stroke in strokes]).buffer(reach / 2, quad_segs=2)
    return isinstance(band, shapely.Polygon) and len(band.interiors) == (not loose)


def _tips(strokes: Sequence[InkStroke]) -> tuple[Floats, Floats]:
    """Tips 2k and 2k + 1 are the ends of stroke k. Each has a place, and a direction in which it points."""
    steps = [min(3, len(stroke.path) // 2) for stroke in strokes]
    tips = np.array([stroke.path[[0, step, -1, -1 - step]] for stroke, step in zip(strokes, steps, strict=True)])
    return tips[:, ::2].reshape(-1, 2), unit(tips[:, ::2] - tips[:, 1::2]).reshape(-1, 2)


def _rows(count: int, first: Ints, second: Ints, prices: Floats) -> list[list[int]]:
    """Each stroke is in one row, as the tip by which it is entered. The cheapest links are made first."""
    partners: dict[int, int] = {}
    for a, b in np.column_stack([first, second])[prices.argsort()].tolist():
        if a // 2 != b // 2 and a not in partners and b not in partners:
            partners[a], partners[b] = b, a
    rows, seen = [], set()
    for start in sorted(range(2 * count), key=partners.__contains__):
        row, tip = [], start
        while tip >= 0 and tip // 2 not in seen:
            seen.add(tip // 2)
            row.append(tip)
            tip = partners.get(tip ^ 1, -1)
        rows += [row] if row else []
    return rows


def _path(strokes: Sequence[InkStroke], row: list[int]) -> Floats:
    path = np.concatenate([strokes[tip // 2].path[:: -1 if tip % 2 else 1] for tip in row])
    return path[np.append(True, norms(np.diff(path, axis=0)) > 0)]
