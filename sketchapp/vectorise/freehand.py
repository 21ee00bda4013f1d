"""Reading what a hand meant by a stroke: straight lines, a dash or a scribble. Lengths are in screen pixels."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely

from sketchapp.geometry.arcs import FULL_TURN, Arc
from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.geometry.segments import cross
from sketchapp.vectorise.doubles import merge_doubles
from sketchapp.vectorise.ellipses import LOOP_GAP, arc_through, offsets_from
from sketchapp.vectorise.ink import resampled
from sketchapp.vectorise.polylines import bend, bow, breaks_of
from sketchapp.vectorise.stroke import Stroke, ends_of, fitted

STEP = 2.0  # between the points that a path is resampled to
TREMOR = 3.5
HOOK = 13.0  # a shorter piece is the flick at a stroke's end, or a rounded corner
OVERTRACE = 9.0  # how far a second pass may lie from the first
TIP_REACH, CORNER_REACH = 18.0, 11.0  # how far a stroke's ends, and the corners within it, may miss
CHAMFER = 30.0  # a shorter piece may be a corner that was cut
KINK = 5.0  # with SWAY of the shorter side: how far a corner must stand out from the line between its neighbours
SWAY = 0.075
BLUNT = np.cos(np.radians(60))  # a sharper turn is always a corner
REVERSAL = np.cos(np.radians(115))
LONGEST_DASH = 48.0
FEWEST_DASHES = 3
ARCHED = 0.1  # of its chord: a stroke that bulges less is straight
OUT_OF_ROUND = 0.025  # of its size: how far a loop may stray from its ellipse


def straight_lines(path: Floats) -> list[Stroke]:
    """The lines of an (n, 2) path, with its corners sharpened. Raises ValueError if it is a curve."""
    points = resampled(path, STEP)
    breaks = _corners(points)
    runs = [points[start : end + 1] for start, end in pairwise(breaks)]
    if _is_round(runs):
        raise ValueError("the stroke is a curve")
    fits = _without_flicks([fitted(run) for run in runs])
    if not fits:
        return []
    corners = [fits[0].ends[0], *(_corner(before, after) for before, after in pairwise(fits)), fits[-1].ends[1]]
    reaches = pairwise([TIP_REACH, *[CORNER_REACH] * (len(fits) - 1), TIP_REACH])
    lines = [Stroke(np.array(ends), reach=reach) for ends, reach in zip(pairwise(corners), reaches, strict=True)]
    return merge_doubles(lines, np.full(len(lines), OVERTRACE)) if len(lines) > 1 else lines


def lines_and_arcs(path: Floats) -> tuple[list[Stroke], list[Arc]]:
    """A first look at an (n, 2) path: its lines, or its one arc. Any other curve waits to be read with the rest."""
    points = resampled(path, STEP)
    try:
        lines = straight_lines(path)
    except ValueError:
        lines = []
    if (arc := arc_through(points, TREMOR**2)) is None:
        return lines, []
    misses = np.sqrt(np.mean(offsets_from(arc, points) ** 2))
    if lines:
        strays = shapely.distance(shapely.multilinestrings(ends_of(lines)), shapely.points(points))
        if bow(points) < ARCHED or 2 * misses > np.sqrt(np.mean(strays**2)):
            return lines, []
    elif misses > TREMOR / 2 + OUT_OF_ROUND * diagonal(path):
        return [], []
    return [], [arc.piece(arc.start, arc.start + FULL_TURN) if arc.sweep > FULL_TURN - LOOP_GAP else arc]


def is_scribble(path: Floats) -> bool:
    """Back and forth, closely, and over more ground than going over one line would cover; or a small knot."""
    line, size = shapely.LineString(resampled(path, STEP)), diagonal(path)
    if line.length < 1.8 * size or line.convex_hull.area > 18 * line.length:
        return False
    reversals, (along, across) = _reversals(line), np.ptp(fitted(path).local(path), axis=0)
    knot = size < 70 and line.length > max(5 * size, 60)
    return bool(knot or reversals > 6 or (reversals > 3 and across > min(2 * OVERTRACE, along / 4)))


def scribbled_over(path: Floats, segments: Floats) -> list[int]:
    """Those of (m, 2, 2) segments that it crosses again and again, or covers. One that it only grazes is spared."""
    scribble, lines = shapely.LineString(path), shapely.linestrings(segments)
    touched = np.flatnonzero(shapely.intersects(lines, scribble.convex_hull))
    crossings = shapely.get_num_geometries(shapely.intersection(lines[touched], scribble))
    covered = shapely.contains(scribble.convex_hull.buffer(TREMOR), lines[touched])
    return touched[covered | (crossings >= max(3, crossings.max(initial=0) / 3))].tolist()


def as_dash(path: Floats) -> Stroke | None:
    short = 1 < diagonal(path) < LONGEST_DASH and bow(path) < 0.35
    return Stroke(path[[0, -1]]) if short else None


def continues(dashes: list[Stroke], dash: Stroke) -> bool:
    """Whether `dash` is the next in that row, after a gap."""
    row = Stroke(np.array([dashes[0].ends[0], dash.ends[1]]))
    along, across = row.local(ends_of([*dashes, dash]).reshape(-1, 2)).T
    return bool(2 < along[-2] - along[-3] < LONGEST_DASH and along[-1] > along[-2] and np.ptp(across) < OVERTRACE + 2)


def dashed_line(dashes: list[Stroke]) -> Stroke:
    """A row of dashes often starts and stops a gap short of its corners."""
    return replace(fitted(ends_of(dashes).reshape(-1, 2)), hidden=True, reach=(1.3 * TIP_REACH,) * 2)


def _corners(points: Floats) -> list[int]:
    """The indices of a path's ends and of its clear bends. The least clear is dropped first."""
    breaks = breaks_of(points, TREMOR)
    while len(breaks) > 2:
        steps = np.diff(points[breaks], axis=0)
        before, after, lengths = steps[:-1], steps[1:], np.hypot(*steps.T)
        heights = np.abs(cross(before, after)) / np.maximum(np.hypot(*(before + after).T), STEP)
        clarity = heights / (KINK + SWAY * np.minimum(lengths[:-1], lengths[1:]))
        clarity[(before * after).sum(axis=1) < BLUNT * lengths[:-1] * lengths[1:]] = np.inf
        if clarity.min() > 1:
            break
        del breaks[int(clarity.argmin()) + 1]
    return breaks


def _is_round(runs: list[Floats]) -> bool:
    """A curve bends within its runs about as much as between them, and the same way."""
    chords = np.array([run[-1] - run[0] for run in runs])
    turns = np.arctan2(cross(chords[:-1], chords[1:]), (chords[:-1] * chords[1:]).sum(axis=1)).sum()
    within = np.median([bend(run) for run in runs]) * len(runs)
    return bool(abs(within) > 1.8 and within * turns > 0.55 * turns**2)


def _without_flicks(fits: list[Stroke]) -> list[Stroke]:
    """Nor the short cuts that a quick hand takes across corners."""
    longest = max(fit.length for fit in fits)
    kept = [fit for fit in fits if fit.length > min(HOOK, longest / 2)]
    for index in range(len(kept) - 2, 0, -1):
        before, cut, after = kept[index - 1 : index + 2]
        if cut.length < min(CHAMFER, before.length / 2, after.length / 2) and index < len(kept) - 1:
            sharp = _crossing(before, after)
            if sharp is not None and abs(cut.local(sharp)[1]) < OVERTRACE:
                del kept[index]
    return kept


def _crossing(before: Stroke, after: Stroke) -> Floats | None:
    """Where two lines in a row would meet, if that is near their ends."""
    gap, sine = after.ends[0] - before.ends[1], cross(before.direction, after.direction)
    if abs(sine) > 0.2 and abs(ahead := cross(gap, after.direction) / sine) < CHAMFER * min(abs(2 * float(sine)), 0.8):
        return before.ends[1] + ahead * before.direction
    return None


def _corner(before: Stroke, after: Stroke) -> Floats:
    sharp = _crossing(before, after)
    return (before.ends[1] + after.ends[0]) / 2 if sharp is None else sharp


def _reversals(line: shapely.LineString) -> int:
    steps = np.diff(shapely.get_coordinates(line.simplify(OVERTRACE)), axis=0)
    lengths = np.hypot(*steps.T)
    return int(np.count_nonzero((steps[:-1] * steps[1:]).sum(axis=1) < REVERSAL * lengths[:-1] * lengths[1:]))
