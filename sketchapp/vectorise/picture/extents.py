"""How far each traced line or ellipse runs, and which parts of it are dashed. Lengths are the mask's pixels."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from sketchapp.geometry.arcs import FULL_TURN, Arc
from sketchapp.geometry.arrays import Flags, Floats, Ints, norms
from sketchapp.vectorise.cutting import Piece
from sketchapp.vectorise.picture.fragments import Fragments
from sketchapp.vectorise.picture.linking import INKED, Chain, Dashing, runs_of
from sketchapp.vectorise.picture.mask import InkMask
from sketchapp.vectorise.stroke import Stroke

TAIL = 30  # pens that a curve may run on beyond its last clear fragment
SHARED = 0.7  # pens: ink this near another curve may be that curve's
MEETING = 0.45  # pens: curves that come this near each other cross or touch
FAINT, PALE = 0.55, 0.7  # of a solid line's weight and darkness


class Course(NamedTuple):
    """A curve, sampled at each pixel for as far as the ink allows."""

    chain: Chain
    places: Floats  # (n,) along a line, or angles round an ellipse
    points: Floats  # (n, 2)
    inked: Flags
    weights: Floats  # of its own fragments where they lie, and elsewhere 0
    closed: bool


def pieces_along(chains: list[Chain], found: Fragments, ink: InkMask, dashing: Dashing) -> list[Piece]:
    """Solid and hidden pieces, which end where they meet others. A chain that only goes over others' ink gives none."""
    courses = _needed([_course(chain, ink, dashing) for chain in chains], found.width)
    if not courses:
        return []
    dashes = _dash_weight(courses, found.weight)
    apart = _apart(courses, [np.ones(len(course.points), bool) for course in courses], found.width)
    own = [course.inked & ((far > SHARED) | (course.weights > 0)) for course, far in zip(courses, apart, strict=True)]
    solid = [
        _solid(course, own[k], _meetings(apart[k]), dashing, dashes) & (not _is_faint(course.chain, found))
        for k, course in enumerate(courses)
    ]
    claimed = [np.maximum.accumulate(each) & np.maximum.accumulate(each[::-1])[::-1] for each in own]
    from_solid, from_claimed = (_apart(courses, counted, found.width) for counted in (solid, claimed))
    pieces = []
    for k, course in enumerate(courses):
        hidden = ~_trimmed(solid[k], own[k], course.weights > (dashes or np.inf), from_solid[k], dashing)
        stops = from_claimed[k] < MEETING / 2  # where it has run into another at a tangent
        stops[_meetings(apart[k])] = True
        pieces += _pieces(course, own[k], hidden, stops, found.width)
    return pieces


def _apart(courses: list[Course], counted: list[Flags], width: float) -> list[Floats]:
    """How far each point of each course is from the counted points of the others, in pens, up to one and a half."""
    counts, reach, wanted = [len(course.points) for course in courses], 1.5 * width, np.concatenate(counted)
    owners, points = np.repeat(np.arange(len(courses)), counts), np.concatenate([course.points for course in courses])
    distances, near = KDTree(points[wanted]).query(points, int(2 * reach) + 4, distance_upper_bound=reach)
    apart = np.where(np.append(owners[wanted], -1)[near] == owners[:, None], reach, distances).min(axis=1)
    return np.split(apart.clip(0, reach) / width, np.cumsum(counts)[:-1])


def _meetings(apart: Floats) -> Ints:
    return np.flatnonzero(
        (apart < MEETING) & (apart <= np.append(np.inf, apart[:-1])) & (apart <= np.append(apart[1:], np.inf))
    )


def _course(chain: Chain, ink: InkMask, dashing: Dashing) -> Course:
    piece, own = chain.piece, np.concatenate([each.points for each in chain.fragments])
    tail = min(TAIL * ink.pen, 4 * ink.pen + 3 * len(own) * 3) + dashing.gap
    if isinstance(piece, Stroke):
        places, whole = np.arange(-tail, piece.length + tail), False
    else:
        spare = (FULL_TURN - piece.sweep) / 2
        beyond = min(spare, tail / np.linalg.norm(piece.radii, -2))
        angles = np.linspace(piece.start - beyond, piece.start + piece.sweep + beyond, 400)
        along = np.concatenate([[0], np.cumsum(norms(np.diff(piece.at(angles), axis=0)))])
        first, last = np.interp([piece.start, piece.start + piece.sweep], angles, along)
        whole = beyond == spare and max(first, along[-1] - last) < tail
        stops = np.arange(max(first - tail, 0), min(last + tail, along[-1]) + 1e-9, max(1, along[-1] / 20_000))
        places = np.interp(stops, along, angles)
    points = piece.at(places)
    distances, nearest = KDTree(own).query(points, distance_upper_bound=2.0)
    counts = [len(each.points) for each in chain.fragments]
    weights = np.append(np.repeat([each.weight for each in chain.fragments], counts), 0.0)[nearest]
    inked = (ink.darkness_at(points) > INKED * min(each.darkness for each in chain.fragments)) | (weights > 0)
    if not np.isfinite(distances).any():
        return Course(chain, places[:0], points[:0], inked[:0], weights[:0], closed=False)
    clear, blanks = np.flatnonzero(weights), runs_of(~inked)
    bare = blanks[(np.diff(blanks)[:, 0] > dashing.gap)]
    if whole and not len(bare):
        runs = runs_of(weights > 0)
        shift = -int(runs[np.diff(runs).argmax()].mean())  # so that it starts where it is like what comes before
        order = np.roll(np.arange(len(places)), shift)
        return Course(chain, np.unwrap(places[order]), points[order], inked[order], weights[order], closed=True)
    start = bare[bare[:, 1] <= clear[0], 1].max(initial=0)
    stop = bare[bare[:, 0] > clear[-1], 0].min(initial=len(points))
    return Course(chain, places[start:stop], points[start:stop], inked[start:stop], weights[start:stop], closed=False)


def _needed(courses: list[Course], width: float) -> list[Course]:
    """Returns the courses that have ink of their own, beyond that of the better supported."""
    courses = [course for course in courses if len(course.points) > 1]
    if not courses:
        return []
    owners = np.repeat(np.arange(len(courses)), [len(course.points) for course in courses])
    tree, kept = KDTree(np.concatenate([course.points for course in courses])), np.zeros(len(courses) + 1, bool)
    for k, course in enumerate(courses):
        near = tree.query(course.points[course.weights > 0], 12, distance_upper_bound=MEETING * width + 0.3)[1]
        kept[k] = (~kept[np.append(owners, -1)[near]].any(axis=1)).sum() > 0.5 * width
    return [course for course, keep in zip(courses, kept, strict=False) if keep]


def _dash_weight(courses: list[Course], solid: float) -> float | None:
    """The weight below which ink is more like a dash than a solid line, if their pens differ."""
    dashed = [each.weights[each.weights > 0] for each in courses if len(runs_of(~each.inked)) > 3]
    usual = float(np.median(np.concatenate(dashed))) if dashed else solid
    return (usual + solid) / 2 if usual < 0.88 * solid else None


def _pieces(course: Course, own: Flags, hidden: Flags, stops: Flags, width: float) -> list[Piece]:
    first, last = 0, len(own) - 1
    if not course.closed:
        first = last - _end(course.inked[::-1], own[::-1], hidden[::-1], stops[::-1], width)
        last = _end(course.inked, own, hidden, stops, width)
    breaks = [first, *(first + 1 + np.flatnonzero(np.diff(hidden[first : last + 1]))), last]
    spans = [[course.places[a], course.places[b], bool(hidden[a])] for a, b in pairwise(breaks) if b > a]
    if course.closed and spans[0][2] == spans[-1][2]:
        spans[0][0] = spans[0][1] - FULL_TURN - 1 if len(spans) == 1 else spans.pop()[0] - FULL_TURN
    piece = course.chain.piece
    return [
        replace(piece.piece(start, stop), hidden=dashed)
        if isinstance(piece, Arc)
        else Stroke(piece.at([start, stop]), dashed)
        for start, stop, dashed in spans
    ]


def _solid(course: Course, own: Flags, meetings: Ints, dashing: Dashing, dash_weight: float | None) -> Flags:
    """The runs of ink that are longer or heavier than a dash. A short one must go from one line to another."""
    inked = course.inked.copy()
    for start, stop in runs_of(~inked):
        inked[start:stop] = stop - start < 0.25 * dashing.gap or not dashing.dash
    solid, clear = np.zeros(len(inked), bool), course.weights > 0
    for start, stop in runs_of(inked):
        if not len(weights := course.weights[start:stop][clear[start:stop]]):
            continue
        long, inside = own[start:stop].sum() > 1.3 * dashing.dash, meetings[(meetings >= start) & (meetings < stop)]
        between = len(inside) > 1 and clear[inside[0] : inside[-1]].sum() > 0.8 * len(weights)
        if dash_weight:
            heavy = (weights > dash_weight).mean()
            solid[start:stop] = len(weights) > 3 * dashing.dash or (long and heavy > 0.3) or (between and heavy > 0.5)
        else:
            solid[start:stop] = long or (between and len(weights) == clear.sum())
    return solid


def _trimmed(solid: Flags, own: Flags, heavy: Flags, from_solid: Floats, dashing: Dashing) -> Flags:
    """A line goes out of sight only at another that is in sight. Ink just beyond that is its first dash."""
    solid, meetings = solid.copy(), _meetings(from_solid)
    travelled = np.cumsum(own * (1 + 4 * heavy))
    for start, stop in runs_of(solid):
        inside = meetings[(meetings >= start) & (meetings < stop)]
        if len(inside) and start and travelled[inside[0]] - travelled[start] < 1.5 * dashing.dash:
            solid[start : inside[0]] = False
        if len(inside) and stop < len(solid) and travelled[stop - 1] - travelled[inside[-1]] < 1.5 * dashing.dash:
            solid[inside[-1] + 1 : stop] = False
    return solid


def _is_faint(chain: Chain, found: Fragments) -> bool:
    """Whether all of it is so pale that it is hidden, though it may have no gaps."""
    heaviest = max(chain.fragments, key=lambda each: each.weight * min(len(each.points), 10))
    return heaviest.weight < FAINT * found.weight and heaviest.darkness < PALE * found.darkness


def _end(inked: Flags, own: Flags, hidden: Flags, stops: Flags, width: float) -> int:
    """The first place beyond its own ink where it meets another curve, or else the end of that ink."""
    last = int(np.flatnonzero(own)[-1])
    ahead = np.flatnonzero(stops & (np.arange(len(stops)) >= last - 0.25 * width))
    if len(ahead) and (hidden[last] or inked[last : ahead[0]].all()):
        return int(ahead[0])
    return max(int(last + np.append(inked[last:], False).argmin() - 0.5 * width), 0)
