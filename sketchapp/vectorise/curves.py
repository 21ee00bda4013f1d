"""Ink as a drawing of lines and arcs that follows all of it, and an estimate of how rough it is."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, diagonal, norms, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.segments import cross
from sketchapp.vectorise.cutting import Noise, PathCut, Piece, cut, is_one_piece, saving
from sketchapp.vectorise.figure import annotations_among, lone_loops, path_of
from sketchapp.vectorise.ink import Ink, InkStroke, size_of
from sketchapp.vectorise.splicing import spliced, with_dashes_joined
from sketchapp.vectorise.stroke import Stroke, ends_of, weighted_median

# Shares of the ink's diagonal:
EXACT = 1e-4  # how closely a program's Bézier curves and polylines follow its ellipses
TOUCHING = 5e-4
BROAD = 0.02  # a pen's width
FACET = 0.05  # the longest side of a flattened curve
STEP = 0.005  # between the points of a rough stroke
SPAN = 0.06  # over which a hand's error persists
STEADIEST, COARSEST = 0.0022, 0.011  # the spread of that error
DRIFT = 0.003  # how far even a steady hand misplaces a whole stroke

SMALL_SPREAD = 0.025  # of a stroke's own diagonal: a small one is drawn more carefully
BOWS = np.radians([25, 40])  # how far a steady hand's line may turn, and a sloppy one's
BLUR = 0.2  # of a broad pen's width
CAUTION = 1.4  # a fit hides some of the noise


class CurvedReading(NamedTuple):
    drawing: Drawing
    error: float  # the root mean square distance from the ink to what was meant, on the page; 0 if it is precise
    saving: float = math.inf  # nats, by which its arcs describe the ink more briefly than lines would
    markings: tuple[InkStroke, ...] = ()  # what is drawn on and around the figure

    def mapped(self, scale: Floats, shift: Floats) -> "CurvedReading":
        """Stretched in x and y, and then shifted."""
        arcs = tuple(arc.mapped(np.diag(scale), shift) for arc in self.drawing.arcs)
        drawing = replace(self.drawing, vertices=self.drawing.vertices * scale + shift, arcs=arcs)
        markings = Ink(self.markings).mapped(np.diag(scale), shift).strokes
        return CurvedReading(drawing, self.error * float(np.abs(scale).mean()), self.saving, markings)


def curved_drawing(
    strokes: Sequence[InkStroke], *, rough: bool = False, pen: float = 0.0, beside: Drawing | None = None
) -> CurvedReading:
    """No edge is left out, and ends are joined only where they coincide.

    `rough` says that a hand drew it; else the ink decides. A broad `pen`, as an icon's is, blurs whatever is finer
    than itself, so its ink is rough too. `beside` is what was on the page already.
    """
    earlier = pieces_in(beside) if beside else []
    size = size_of([*strokes, *(InkStroke(path_of(piece)) for piece in earlier)])
    if not (strokes := [stroke for stroke in strokes if diagonal(stroke.path) > EXACT * size]):
        return CurvedReading(Drawing.checked([], []), 0.0)
    strokes = with_dashes_joined(strokes)
    blur = pen * BLUR if pen > BROAD * size else 0.0
    if not rough and not blur and _is_precise(strokes, size):
        return neat_reading(_precise_pieces(strokes, size), 0.0, 4 * TOUCHING * size)
    least = min(max(STEADIEST * size, _coarseness(strokes)), COARSEST * size)
    least = max(least, blur)
    spread = least
    for _ in range(3):
        noises = [_noise_of(stroke, spread, size) for stroke in strokes]
        cuts = [cut(stroke.path, noise, stroke.hidden) for stroke, noise in zip(strokes, noises, strict=True)]
        found = _spread_of(cuts, noises)
        assumed, spread = spread, max(CAUTION * found, least)
        if 0.8 < spread / assumed < 1.25:
            break
    error = math.hypot(spread, DRIFT * size)
    if not earlier and _is_outline(strokes, 4 * error):
        cuts = [cut(each.path, noise, each.hidden, noise.spread) for each, noise in zip(strokes, noises, strict=True)]
    pieces = [piece for each in cuts for piece in each.pieces]
    lone = lone_loops([*pieces, *earlier], 3 * error)[: len(pieces)]
    owners = np.repeat(np.arange(len(cuts)), [len(each.pieces) for each in cuts])
    bent = np.unique(owners[~lone & [isinstance(piece, Arc) for piece in pieces]])
    saved = sum(saving(strokes[k].path, noises[k]) for k in bent)
    markings = [InkStroke(path_of(piece)) for piece in compress(pieces, lone)]
    return CurvedReading(_drawing_of(list(compress(pieces, ~lone)), EXACT * size), error, saved, tuple(markings))


def neat_reading(pieces: Sequence[Piece], error: float, reach: float) -> CurvedReading:
    """The figure among pieces whose ends, where they meet others, do so within reach."""
    marks = annotations_among(pieces, reach)
    markings = tuple(InkStroke(path_of(piece), piece.hidden) for piece in compress(pieces, marks))
    return CurvedReading(_drawing_of(list(compress(pieces, ~marks)), error or reach / 100), error, markings=markings)


def pieces_in(drawing: Drawing) -> list[Piece]:
    return [*map(Stroke, drawing.vertices[drawing.edges], drawing.hidden.tolist()), *drawing.arcs]


def _drawing_of(pieces: Sequence[Piece], tolerance: float) -> Drawing:
    """Lines whose ends are within the tolerance share a vertex."""
    lines = [piece for piece in pieces if isinstance(piece, Stroke)]
    ends = ends_of(lines).reshape(-1, 2)
    firsts = [min(near) for near in KDTree(ends).query_ball_point(ends, tolerance)]
    kept, names = np.unique(np.array(firsts, np.int64), return_inverse=True)
    arcs = tuple(piece for piece in pieces if isinstance(piece, Arc))
    return Drawing(ends[kept], names.reshape(-1, 2), np.array([line.hidden for line in lines], bool), arcs).tidied()


def _precise_pieces(strokes: Sequence[InkStroke], size: float) -> list[Piece]:
    """Short lines in a row may be a flattened curve. They are facets if other lines start from many of their joints."""
    short = np.array([len(stroke.path) == 2 and diagonal(stroke.path) < FACET * size for stroke in strokes])
    if short.sum() > 4:
        strokes = [*compress(strokes, ~short), *spliced(list(compress(strokes, short)), EXACT * size)]
    corners, pieces = KDTree(np.concatenate([_corners(stroke.path) for stroke in strokes])), list[Piece]()
    tolerance = TOUCHING * size * _is_outline(strokes, TOUCHING * size)
    for stroke in strokes:
        joints = stroke.path[1:-1]
        if len(joints) > 2 and np.mean(corners.query(joints, distance_upper_bound=EXACT * size / 5)[0] < size) > 0.4:
            pieces += [Stroke(np.array(ends), stroke.hidden) for ends in pairwise(stroke.path)]
        else:
            pieces += cut(stroke.path, Noise(EXACT * size), stroke.hidden, tolerance).pieces
    return pieces


def _is_outline(strokes: Sequence[InkStroke], reach: float) -> bool:
    """Whether the strokes only follow one another round a flat shape, or part of one, which is then seen face on."""
    ends = np.array([stroke.path[[0, -1]] for stroke in strokes]).reshape(-1, 2)
    meeting = KDTree(ends).query_ball_point(ends, reach, return_length=True)
    if meeting.max() > 2 or (loose := np.count_nonzero(meeting == 1)) > 2:
        return False
    band = shapely.MultiLineString([stroke.path for stroke in strokes]).buffer(reach / 2, quad_segs=2)
    return isinstance(band, shapely.Polygon) and len(band.interiors) == (not loose)


def _corners(path: Floats) -> Floats:
    """Its ends, and the points where it turns sharply."""
    ways = unit(np.diff(path, axis=0))
    return path[np.concatenate([[True], np.vecdot(ways[:-1], ways[1:]) < 0.5, [True]])]


def _noise_of(stroke: InkStroke, spread: float, size: float) -> Noise:
    own = diagonal(stroke.path)
    least_turn = float(np.interp(spread / size, (STEADIEST, 2 * STEADIEST), BOWS))
    return Noise(min(spread, SMALL_SPREAD * own), min(STEP * size, own / 10), min(SPAN * size, own / 3), least_turn)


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
    """Whether most strokes end exactly on some ink, or most of the ink is in strokes that a program made."""
    paths = np.array([shapely.LineString(stroke.path) for stroke in strokes], object)
    ends = np.array([stroke.path[[0, -1]] for stroke in strokes]).reshape(-1, 2)
    end, path = shapely.STRtree(paths).query(shapely.points(ends), "dwithin", TOUCHING * size)
    met = np.repeat(norms(ends[::2] - ends[1::2]) < EXACT * size, 2)
    met[end[end // 2 != path]] = True
    if met.mean() > 0.8:
        return True
    single = [_is_computed(stroke.path, size) for stroke in strokes]
    return bool(shapely.length(paths) @ single > 0.6 * shapely.length(paths).sum())


def _is_computed(path: Floats, size: float) -> bool:
    """Whether it is one exact line or arc, or has both a long side and a deep arc that are exact."""
    if is_one_piece(path, EXACT * size):
        return True
    if len(path) < 12 or norms(np.diff(path, axis=0)).max() < 2 * FACET * size:
        return False
    pieces = cut(path, Noise(EXACT * size)).pieces
    return 4 * len(pieces) < len(path) and any(isinstance(piece, Arc) and piece.sweep > 1.5 for piece in pieces)
