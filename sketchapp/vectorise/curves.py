"""Ink as a drawing of lines and arcs that follows all of it, and an estimate of how rough it is."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, diagonal, norms
from sketchapp.geometry.drawing import MAX_ARCS, Drawing
from sketchapp.vectorise.cutting import Piece, cut, saving
from sketchapp.vectorise.figure import annotations_among, lone_loops, path_of
from sketchapp.vectorise.ink import Ink, InkStroke, size_of
from sketchapp.vectorise.precise import EXACT, TOUCHING, is_precise, precise_pieces
from sketchapp.vectorise.splicing import is_outline, with_dashes_joined
from sketchapp.vectorise.stroke import Stroke, ends_of
from sketchapp.vectorise.wobble import coarseness, cut_by_hand

# Shares of the ink's diagonal:
BROAD = 0.02  # a pen's width
MOST_LENGTH = 60  # of rough ink; any more is a texture or a scribble

BLUR = 0.2  # of a broad pen's width
SCRIBBLED = 7  # a stroke that is this many times as long as it is large is shading


class CurvedReading(NamedTuple):
    drawing: Drawing
    error: float  # the root mean square distance from the ink to what was meant, on the page; 0 if it is precise
    saving: float = math.inf  # nats, by which its arcs describe the ink more briefly than lines would
    markings: tuple[InkStroke, ...] = ()  # what is drawn on and around the figure
    outline: bool = False  # it is a rough flat shape, with nothing to give it depth

    def mapped(self, scale: Floats, shift: Floats) -> "CurvedReading":
        """Stretched in x and y, and then shifted."""
        arcs = tuple(arc.mapped(np.diag(scale), shift) for arc in self.drawing.arcs)
        drawing = replace(self.drawing, vertices=self.drawing.vertices * scale + shift, arcs=arcs)
        markings = Ink(self.markings).mapped(np.diag(scale), shift).strokes
        return self._replace(drawing=drawing, error=self.error * float(np.abs(scale).mean()), markings=markings)


NOTHING = CurvedReading(Drawing.checked([], []), 0.0)


def curved_drawing(
    strokes: Sequence[InkStroke], *, rough: bool = False, pen: float = 0.0, beside: Drawing | None = None
) -> CurvedReading:
    """No edge is left out, and ends are joined only where they coincide.

    `rough` says that it is a hand's, in full detail; else the ink decides. A broad `pen`, as an icon's is, blurs
    whatever is finer than itself, so its ink is rough too. `beside` is what was on the page already.
    """
    earlier = pieces_in(beside) if beside else []
    size = size_of([*strokes, *(InkStroke(path_of(piece)) for piece in earlier)])
    if not (strokes := [stroke for stroke in strokes if diagonal(stroke.path) > EXACT * size]):
        return NOTHING
    strokes = with_dashes_joined(strokes)
    blur = pen * BLUR if pen > BROAD * size else 0.0
    if not rough and not blur and is_precise(strokes, size):
        return neat_reading(precise_pieces(strokes, size), 0.0, 4 * TOUCHING * size)
    lengths = np.array([norms(np.diff(stroke.path, axis=0)).sum() for stroke in strokes])
    scribbled = lengths > [SCRIBBLED * diagonal(stroke.path) for stroke in strokes]
    if scribbled.all() or lengths.sum() > MOST_LENGTH * size:
        return NOTHING
    blur = blur if rough else max(blur, coarseness(strokes, size))
    reading = _rough_reading(list(compress(strokes, ~scribbled)), earlier, size, blur)
    return reading._replace(markings=(*reading.markings, *compress(strokes, scribbled)))


def _rough_reading(strokes: list[InkStroke], earlier: list[Piece], size: float, blur: float) -> CurvedReading:
    cuts, noises, error = cut_by_hand(strokes, size, blur)
    if outline := not earlier and is_outline(strokes, 4 * error):
        cuts = [cut(each.path, noise, each.hidden, noise.spread) for each, noise in zip(strokes, noises, strict=True)]
    pieces = [piece for each in cuts for piece in each.pieces]
    lone = lone_loops([*pieces, *earlier], 3 * error)[: len(pieces)]
    owners = np.repeat(np.arange(len(cuts)), [len(each.pieces) for each in cuts])
    bent = np.unique(owners[~lone & [isinstance(piece, Arc) for piece in pieces]])
    saved = sum(saving(strokes[k].path, noises[k]) for k in bent)
    markings = [InkStroke(path_of(piece)) for piece in compress(pieces, lone)]
    drawing = _drawing_of(list(compress(pieces, ~lone)), EXACT * size)
    return CurvedReading(drawing, error, saved, tuple(markings), outline)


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
    if len(arcs) > MAX_ARCS:
        raise ValueError(f"it has more than {MAX_ARCS:,} arcs, the limit")
    return Drawing(ends[kept], names.reshape(-1, 2), np.array([line.hidden for line in lines], bool), arcs).tidied()
