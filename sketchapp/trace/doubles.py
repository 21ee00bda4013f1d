"""Making one stroke of several that lie along the same line."""

from dataclasses import replace

import numpy as np
import shapely

from sketchapp.geometry.arrays import Floats
from sketchapp.trace.stroke import Stroke, ends_of, fitted

PARALLEL = np.cos(np.radians(14))


def merge_doubles(strokes: list[Stroke], tolerances: Floats, *, abutting: bool = True) -> list[Stroke]:
    """Strokes that overlap, each within its tolerance, become one. A solid stroke covers a dashed one.

    `abutting` also merges those that meet end to end. That suits ink, which breaks by chance, but not exact lines.
    """
    lines = shapely.linestrings(ends_of(strokes))
    tree, waiting, merged = shapely.STRtree(lines), set(range(len(strokes))), []
    for seed in sorted(waiting, key=lambda index: -strokes[index].length):
        if seed not in waiting:
            continue
        waiting.remove(seed)
        whole, members = strokes[seed], [seed]
        for member in members:
            for other in tree.query(lines[member], "dwithin", tolerances.max()).tolist():
                tolerance = max(tolerances[member], tolerances[other])
                if other in waiting and (both := _joined(whole, strokes[other], tolerance, abutting)):
                    whole = both
                    waiting.remove(other)
                    members.append(other)
        merged.append(whole)
    return _uncovered(merged, float(tolerances.min()))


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
