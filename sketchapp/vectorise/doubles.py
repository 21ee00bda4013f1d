"""Making one stroke of several that lie along the same line."""

from dataclasses import replace

import numpy as np
import shapely

from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.vectorise.stroke import Stroke, ends_of, fitted

PARALLEL = np.cos(np.radians(14))


def merge_doubles(strokes: list[Stroke], tolerances: Floats, *, abutting: bool = True) -> list[Stroke]:
    """Strokes that overlap, each within its tolerance, become one. A solid stroke covers a dashed one.

    `abutting` also merges those that meet end to end. That suits ink, which breaks by chance, but not exact lines.
    """
    ends, lengths = ends_of(strokes), np.array([stroke.length for stroke in strokes])
    neighbours, slack = _alongside(ends, tolerances.max()), np.minimum(tolerances.max(), 0.25 * lengths)
    waiting, merged = np.ones(len(strokes), bool), []
    for seed in np.argsort(-lengths, kind="stable").tolist():
        if not waiting[seed]:
            continue
        waiting[seed] = False
        whole, members = strokes[seed], [seed]
        for member in members:
            if len(near := neighbours[member][waiting[neighbours[member]]]):
                near = near[np.abs(whole.local(ends[near])[..., 1]).max(axis=1) <= 3 * slack[near]]  # a quick sieve
            for other in near.tolist():
                if both := _joined(whole, strokes[other], max(tolerances[member], tolerances[other]), abutting):
                    whole, waiting[other] = both, False
                    members.append(other)
        merged.append(whole)
    return _uncovered(merged, float(tolerances.min()))


def _alongside(ends: Floats, reach: float) -> list[Ints]:
    """For each of (m, 2, 2) lines, those within reach that could be parallel to a third with it."""
    lines, ways = shapely.linestrings(ends), unit(ends[:, 1] - ends[:, 0])
    pairs = shapely.STRtree(lines).query(lines, "dwithin", reach)
    first, second = pairs[:, np.abs(ways[pairs].prod(axis=0).sum(axis=1)) >= 2 * PARALLEL**2 - 1]
    return np.split(second, np.searchsorted(first, np.arange(1, len(ends))))


def _joined(long: Stroke, short: Stroke, tolerance: float, abutting: bool) -> Stroke | None:
    if long.hidden != short.hidden or long.curved or short.curved or abs(long.direction @ short.direction) < PARALLEL:
        return None
    if long.direction @ short.direction < 0:
        short = replace(short, ends=short.ends[::-1], back=short.back[::-1], reach=short.reach[::-1])
    points = np.concatenate([long.ends, short.ends])
    whole = fitted(points, np.repeat([long.length, short.length], 2))
    whole = whole if whole.direction @ long.direction > 0 else Stroke(whole.ends[::-1])
    along, across = whole.local(points).T
    gap = max(along[0], along[2]) - min(along[1], along[3])
    if np.ptp(across) > min(tolerance, 0.25 * short.length) or gap > (tolerance if abutting else -tolerance):
        return None
    if long.arrow != short.arrow and gap > -tolerance:
        return None
    first, last = long if along[0] <= along[2] else short, long if along[1] >= along[3] else short
    back, reach = (first.back[0], last.back[1]), (first.reach[0], last.reach[1])
    return replace(long, ends=whole.ends, back=back, reach=reach, arrow=long.arrow or short.arrow)


def _uncovered(strokes: list[Stroke], tolerance: float) -> list[Stroke]:
    """Without the parts of dashed strokes that lie under solid ones."""
    solid = [stroke for stroke in strokes if not stroke.hidden]
    tree, parts = shapely.STRtree(shapely.linestrings(ends_of(solid))), []
    for stroke in (stroke for stroke in strokes if stroke.hidden):
        covers = []
        for other in tree.query(shapely.LineString(stroke.ends), "dwithin", tolerance):
            along, across = stroke.local(solid[other].ends).T
            if np.abs(across).max() <= tolerance and np.ptp(along) > 4 * tolerance and not solid[other].curved:
                covers.append(sorted(along))
        start = 0.0
        for stop, resume in [*sorted(covers), [stroke.length, stroke.length]]:
            if not covers or stop - start > 2 * tolerance:
                parts.append(replace(stroke, ends=stroke.at([start, min(stop, stroke.length)])))
            start = max(start, resume)
    return solid + parts
