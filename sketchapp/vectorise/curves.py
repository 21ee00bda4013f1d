"""Ink as a drawing of lines and arcs that follows all of it, and an estimate of how rough it is."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, diagonal, norms
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.segments import cross
from sketchapp.vectorise.cutting import Noise, PathCut, Piece, cut, saving
from sketchapp.vectorise.ink import InkStroke, size_of
from sketchapp.vectorise.stroke import Stroke, ends_of, weighted_median

# Shares of the ink's diagonal:
EXACT = 1e-4  # how closely a program's Bézier curves and polylines follow its ellipses
TOUCHING = 5e-4
STEP = 0.005  # between the points of a rough stroke
SPAN = 0.06  # over which a hand's error persists
STEADIEST, USUAL, COARSEST = 0.002, 0.003, 0.011  # the spread of that error
DRIFT = 0.003  # how far even a steady hand misplaces a whole stroke

SMALL_SPREAD = 0.025  # of a stroke's own diagonal: a small one is drawn more carefully
CAUTION = 1.4  # a fit hides some of the noise


class CurvedReading(NamedTuple):
    drawing: Drawing
    error: float  # the root mean square distance from the ink to what was meant, on the page; 0 if it is precise
    saving: float = math.inf  # nats, by which its arcs describe the ink more briefly than lines would


def curved_drawing(strokes: Sequence[InkStroke], *, rough: bool | None = None) -> CurvedReading:
    """Nothing is left out, and ends are joined only where they coincide. `rough` says whether a hand drew it."""
    size = size_of(strokes)
    if not (strokes := [stroke for stroke in strokes if diagonal(stroke.path) > EXACT * size]):
        return CurvedReading(Drawing.checked([], []), 0.0)
    if not rough and (rough is False or _is_precise(strokes, size)):
        cuts = [cut(stroke.path, Noise(EXACT * size), stroke.hidden) for stroke in strokes]
        return CurvedReading(drawing_of([piece for each in cuts for piece in each.pieces], EXACT * size / 5), 0.0)
    least = min(max(STEADIEST * size, _coarseness(strokes)), COARSEST * size)
    spread = max(least, USUAL * size)
    for _ in range(3):
        noises = [_noise_of(stroke, spread, size) for stroke in strokes]
        cuts = [cut(stroke.path, noise, stroke.hidden) for stroke, noise in zip(strokes, noises, strict=True)]
        found = _spread_of(cuts, noises)
        assumed, spread = spread, max(CAUTION * found, least)
        if 0.8 < spread / assumed < 1.25:
            break
    pieces = [piece for each in cuts for piece in each.pieces]
    bent = [k for k, each in enumerate(cuts) if any(isinstance(piece, Arc) for piece in each.pieces)]
    saved = sum(saving(strokes[k].path, noises[k]) for k in bent)
    return CurvedReading(drawing_of(pieces, EXACT * size), math.hypot(spread, DRIFT * size), saved)


def drawing_of(pieces: Sequence[Piece], tolerance: float) -> Drawing:
    """Lines whose ends are within the tolerance share a vertex."""
    lines = [piece for piece in pieces if isinstance(piece, Stroke)]
    ends = ends_of(lines).reshape(-1, 2)
    firsts = [min(near) for near in KDTree(ends).query_ball_point(ends, tolerance)]
    kept, names = np.unique(np.array(firsts, np.int64), return_inverse=True)
    arcs = tuple(piece for piece in pieces if isinstance(piece, Arc))
    return Drawing(ends[kept], names.reshape(-1, 2), np.array([line.hidden for line in lines], bool), arcs).tidied()


def _noise_of(stroke: InkStroke, spread: float, size: float) -> Noise:
    own = diagonal(stroke.path)
    return Noise(min(spread, SMALL_SPREAD * own), min(STEP * size, own / 10), min(SPAN * size, own / 3))


def _coarseness(strokes: Sequence[InkStroke]) -> float:
    """How far a usual point stands out from its neighbours' chord. A thinned stroke has lost about that much."""
    steps = [np.diff(stroke.path, axis=0) for stroke in strokes]
    before, after = np.concatenate([own[:-1] for own in steps]), np.concatenate([own[1:] for own in steps])
    if not (chords := norms(before + after)).any():
        return 0.0
    return weighted_median(np.abs(cross(before, after)) / np.maximum(chords, 1e-300), chords)


def _spread_of(cuts: list[PathCut], noises: list[Noise]) -> float:
    """The spread at which the misfit would be half a nat for each span of ink, as a smooth wobble's is."""
    squares = sum(each.misfit * noise.spread**2 for each, noise in zip(cuts, noises, strict=True))
    spans = sum(each.points * noise.step / noise.span for each, noise in zip(cuts, noises, strict=True))
    return math.sqrt(2 * squares / max(spans, 1))


def _is_precise(strokes: Sequence[InkStroke], size: float) -> bool:
    """Whether most strokes end exactly on some ink, or most of the ink is in strokes that are one line or arc."""
    paths = np.array([shapely.LineString(stroke.path) for stroke in strokes], object)
    ends = np.array([stroke.path[[0, -1]] for stroke in strokes]).reshape(-1, 2)
    end, path = shapely.STRtree(paths).query(shapely.points(ends), "dwithin", TOUCHING * size)
    met = np.repeat(norms(ends[::2] - ends[1::2]) < EXACT * size, 2)
    met[end[end // 2 != path]] = True
    if met.mean() > 0.8:
        return True
    single = [_is_one_piece(stroke.path, size) for stroke in strokes]
    return bool(shapely.length(paths) @ single > 0.6 * shapely.length(paths).sum())


def _is_one_piece(path: Floats, size: float) -> bool:
    """Any gently bent stroke is close to some ellipse, so that does not count."""
    first, *others = cut(path[:: 1 + len(path) // 200], Noise(EXACT * size)).pieces
    return not others and (isinstance(first, Stroke) or first.sweep > 1.5)
