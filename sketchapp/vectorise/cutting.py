"""Cutting one path into the lines and elliptical arcs that describe it most briefly."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arcs import FULL_TURN, Arc
from sketchapp.geometry.arrays import Floats, Ints, diagonal, norms, unit
from sketchapp.geometry.segments import cross
from sketchapp.vectorise.biarcs import tangent_arcs
from sketchapp.vectorise.conics import CIRCLE, ELLIPSE, LINE, PRICES, cheapest_cut
from sketchapp.vectorise.ellipses import LOOP_GAP, arc_through, offsets_from
from sketchapp.vectorise.ink import resampled, simplified
from sketchapp.vectorise.stroke import Stroke, fitted

STOP_TURN = 0.3  # radians that a path turns through between the places where it is first tried for a cut
STOP_POINTS = 12  # and the most points between them
SMOOTH = np.cos(np.radians([8, 35]))  # pieces that meet at less have no corner, if exact and if rough
WAVER = math.cos(math.radians(12))  # rough lines that meet at less may be one
WORST_WOBBLE = 3.5  # times the noise
SIDE = 0.35  # of its path's size: a shorter line between two curves is only where they change direction
BLUNT = 2.0  # times the noise
OUT_OF_TRUE = 0.007  # of its size: how much further a rough arc may stray
MOST_POINTS = 400
CIRCULAR = 1.01  # the ratio of an ellipse's axes
DEEP = math.radians(60)
ROUNDED = 1e-3  # of the noise: how far an exact path's points are from their ellipse, if they were computed from it

Piece = Stroke | Arc


class Noise(NamedTuple):
    """How a path strays from what was meant. Lengths are on the page."""

    spread: float  # the standard deviation, across the path
    step: float = 0.0  # between the points that it is resampled to; 0 if its own points are exact
    span: float = 0.0  # along the path, over which an offset persists
    least_turn: float = 0.0  # radians: a stretch that turns less is straight

    @property
    def memory(self) -> float:
        return math.exp(-self.step / self.span) if self.span else 0.0


class PathCut(NamedTuple):
    pieces: list[Piece]
    points: int
    misfit: float  # nats; half the number of points, if the noise is as stated


def cut(path: Floats, noise: Noise, hidden: bool = False, tolerance: float = 0.0) -> PathCut:
    """The pieces of an (n, 2) path, in order. It must have some length.

    A path that is seen face on is given a `tolerance`, to which tangent circular arcs follow its free curves.
    """
    if len(path) == 2:
        return PathCut([Stroke(path, hidden)], 0, 0.0)
    points = _steadied(path, noise.step) if noise.step else _thinned(path, noise)
    rows = _cheapest(points, noise)
    if len(rows) > 1 and not noise.step and math.dist(path[0], path[-1]) < noise.spread:
        first = int(rows[0, 1])  # a loop may start in the middle of a piece
        rows = _cheapest(points := np.concatenate([points[first:-1], points[: first + 1]]), noise)
    spans = rows[:, :2].astype(int)
    pieces = [_piece(points[a : b + 1], int(kind), noise) for (a, b), kind in zip(spans, rows[:, 2], strict=True)]
    pieces, spans = _merged(pieces, spans, points, noise) if noise.step else (pieces, spans)
    pieces = _with_tangent_arcs(pieces, points, spans, noise, tolerance) if tolerance else pieces
    pieces = _with_corners(_without_blunting(pieces, noise), 4 * noise.spread) if noise.step else pieces
    return PathCut([replace(piece, hidden=hidden) for piece in pieces], len(points), float(rows[:, 3].sum()))


def is_one_piece(path: Floats, spread: float) -> bool:
    """Whether an exact path is one line or one deep arc. Any gently bent stroke is close to a shallow one."""
    if len(path) == 2:
        return True
    points = np.ascontiguousarray(path[:: 1 + len(path) // 200])
    return bool(cheapest_cut(points, np.array([0, len(points) - 1]), spread, 0.0, DEEP)[0, 3] < len(points))


def spans_of(points: Floats, noise: Noise) -> list[slice]:
    """The points of each piece of a path that is already evenly sampled."""
    rows = _cheapest(points, noise) if len(points) > 4 else [(0, len(points) - 1)]
    return [slice(int(row[0]), int(row[1]) + 1) for row in rows]


def saving(path: Floats, noise: Noise) -> float:
    """How many nats shorter a rough path's description is with arcs than with lines alone."""
    points = _steadied(path, noise.step)
    cuts = (_cheapest(points, each) for each in (noise._replace(least_turn=math.inf), noise))
    straight, curved = (rows[:, 3].sum() + np.take(PRICES, rows[:, 2].astype(int)).sum() for rows in cuts)
    return float(straight - curved)


def _steadied(path: Floats, step: float) -> Floats:
    """Resampled, and without the jitter of whole pixels, which is finer than any hand's wobble."""
    points = resampled(path, step)
    ways, gentle = unit(points[2:] - points[:-2]), np.ones(max(len(points) - 2, 0), bool)
    gentle[1:-1] = np.vecdot(ways[:-2], ways[2:]) > SMOOTH[1]  # corners stay sharp
    for _ in range(2):
        points[1:-1][gentle] = (points[:-2] + 2 * points[1:-1] + points[2:])[gentle] / 4
    return points


def _thinned(path: Floats, noise: Noise) -> Floats:
    """An exact path, less points that it has far more of than it needs."""
    return simplified(path, noise.spread / 10) if len(path) > MOST_POINTS else np.ascontiguousarray(path)


def _cheapest(points: Floats, noise: Noise) -> Floats:
    """Cut at a few stops first, and then at ever finer steps around the cuts that were chosen."""

    def at(stops: Ints) -> Floats:
        return cheapest_cut(points, stops, noise.spread, noise.memory, noise.least_turn)

    last = len(points) - 1
    rows = at(np.array([0, last]))
    if rows[0, 3] < PRICES[LINE] / (1 + rows[0, 2]):  # no second piece would pay for itself
        return rows
    rows = at(_stops(points, noise))
    for stride in (4, 2, 1) if len(rows) > 1 else ():
        near = rows[1:, :1].astype(int) + stride * np.arange(-1, 2)
        rows = at(np.unique(np.append(np.clip(near, 0, last), (0, last))))
    return rows


def _stops(points: Floats, noise: Noise) -> Ints:
    """Closer together where the path turns. On an exact path they include the ends of each long side."""
    steps = np.diff(points, axis=0)
    lengths, turns = norms(steps), np.abs(np.arctan2(cross(steps[:-1], steps[1:]), np.vecdot(steps[:-1], steps[1:])))
    due = np.diff(np.cumsum(turns / STOP_TURN + 1 / STOP_POINTS).astype(int), prepend=0) > 0
    if not noise.step:
        due |= np.maximum(lengths[1:], lengths[:-1]) > 2.5 * np.minimum(lengths[1:], lengths[:-1])
    return np.flatnonzero(np.concatenate([[True], due, [True]]))


def _piece(points: Floats, kind: int, noise: Noise) -> Piece:
    if kind == LINE:
        return fitted(points) if noise.step else Stroke(points[[0, -1]])
    ridge = noise.spread**2 * ((1 + noise.memory) / (1 - noise.memory) if noise.step else ROUNDED**2)
    arc = arc_through(points, ridge, circular=kind == CIRCLE and noise.step > 0)
    if arc is None or (arc.sweep < np.pi and np.vecdot(*_headings(arc)) > math.cos(0.8 * noise.least_turn)):
        return fitted(points)
    return _closed(arc, noise)


def _closed(arc: Arc, noise: Noise) -> Arc:
    gap = FULL_TURN - arc.sweep
    whole = gap < LOOP_GAP if noise.span else gap < 1 and diagonal(arc.ends) < 3 * noise.spread
    return replace(arc, sweep=FULL_TURN) if whole else arc


def _merged(pieces: list[Piece], spans: Ints, points: Floats, noise: Noise) -> tuple[list[Piece], Ints]:
    """A hand's worst wobbles are worse than a normal law expects, so like pieces are one if that stays near the ink."""
    merged, firsts = pieces[:1], [spans[0, 0]]
    for piece, (first, last) in zip(pieces[1:], spans[1:], strict=True):
        own, straight = points[firsts[-1] : last + 1], isinstance(piece, Stroke)
        turn = _headings(merged[-1])[1] @ _headings(piece)[0]
        if type(piece) is type(merged[-1]) and turn > (WAVER if straight else SMOOTH[1]):
            whole = _piece(own, LINE if straight else ELLIPSE, noise)
            offsets = whole.local(own)[:, 1] if isinstance(whole, Stroke) else offsets_from(whole, own)
            if np.abs(offsets).max() < WORST_WOBBLE * noise.spread + (0 if straight else OUT_OF_TRUE * diagonal(own)):
                merged[-1] = whole
                continue
        merged, firsts = [*merged, piece], [*firsts, first]
    return merged, np.column_stack([firsts, [*firsts[1:], spans[-1, 1]]])


def _with_tangent_arcs(pieces: list[Piece], points: Floats, spans: Ints, noise: Noise, tolerance: float) -> list[Piece]:
    """In place of each smooth run that has several arcs, unless those are exact and circular already."""
    headings, lengths = np.array(list(map(_headings, pieces))), [diagonal(points[a : b + 1]) for a, b in spans]
    apart = np.vecdot(headings[:-1, 1], headings[1:, 0]) < SMOOTH[int(noise.step > 0)]
    long = np.array([isinstance(piece, Stroke) for piece in pieces]) & (np.array(lengths) > SIDE * diagonal(points))
    smoothed = []
    for run in np.split(np.arange(len(pieces)), 1 + np.flatnonzero(apart | long[:-1] | long[1:])):
        arcs = [arc for k in run if isinstance(arc := pieces[k], Arc)]
        if len(arcs) > 1 and (noise.step or any(np.linalg.cond(arc.radii) > CIRCULAR for arc in arcs)):
            own = points[spans[run[0], 0] : spans[run[-1], 1] + 1]
            smoothed += tangent_arcs(own, noise.spread / (2 if noise.step else 10), tolerance)
        else:
            smoothed += [pieces[k] for k in run]
    return smoothed


def _headings(piece: Piece) -> Floats:
    """(2, 2): its directions at its ends."""
    if isinstance(piece, Stroke):
        return np.array([piece.direction] * 2)
    return unit(piece.headings(piece.start + np.array([0, piece.sweep])))


def _without_blunting(pieces: list[Piece], noise: Noise) -> list[Piece]:
    """A piece between two lines is only a blunt corner, if it is little longer than the noise is wide."""
    kept = pieces[:1]
    for piece, after in pairwise(pieces[1:]):
        before = kept[-1]
        if isinstance(before, Stroke) and isinstance(after, Stroke) and diagonal(piece.ends) < 3 * BLUNT * noise.spread:
            sine = float(cross(before.direction, after.direction))
            if abs(float(cross(after.ends[0] - before.ends[1], after.direction))) < 2 * BLUNT * noise.spread * abs(
                sine
            ):
                continue
        kept.append(piece)
    return kept + pieces[1:][-1:]


def _with_corners(pieces: list[Piece], reach: float) -> list[Piece]:
    """Each line ends where the next piece begins, which for two lines is where they cross, if that is within reach."""
    ends = np.array([piece.ends for piece in pieces])
    for k, (before, after) in enumerate(pairwise(pieces)):
        corner = before.ends[1] if isinstance(before, Arc) else after.ends[0]
        if isinstance(before, Stroke) and isinstance(after, Stroke):
            gap, sine = after.ends[0] - before.ends[1], float(cross(before.direction, after.direction))
            ahead = float(cross(gap, after.direction))
            corner = before.ends[1] + (ahead / sine * before.direction if abs(ahead) < reach * abs(sine) else gap / 2)
        for piece, end in ((k, 1), (k + 1, 0)):
            if math.dist(ends[piece, end], corner) < reach:
                ends[piece, end] = corner
    return [piece if isinstance(piece, Arc) else Stroke(own) for piece, own in zip(pieces, ends, strict=True)]
