"""Ink that a program drew: telling it from a hand's, and cutting it with no loss."""

from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np
from scipy.spatial import KDTree

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, diagonal, norms, unit
from sketchapp.vectorise.cutting import Noise, Piece, cut, is_one_piece
from sketchapp.vectorise.ink import InkStroke, gaps_at_ends
from sketchapp.vectorise.splicing import is_outline, spliced
from sketchapp.vectorise.stroke import Stroke

# Shares of the ink's diagonal:
EXACT = 1e-4  # how closely a program's Bézier curves and polylines follow its ellipses
TOUCHING = 5e-4
FACET = 0.05  # the longest side of a flattened curve


def is_precise(strokes: Sequence[InkStroke], size: float) -> bool:
    """Whether most strokes end exactly on some ink, or most of the ink is in strokes that a program made."""
    if np.mean(gaps_at_ends(strokes, TOUCHING * size) < TOUCHING * size) > 0.8:
        return True
    lengths = np.array([norms(np.diff(stroke.path, axis=0)).sum() for stroke in strokes])
    return bool(lengths @ [_is_computed(stroke.path, size) for stroke in strokes] > 0.6 * lengths.sum())


def precise_pieces(strokes: Sequence[InkStroke], size: float) -> list[Piece]:
    """Short lines in a row may be a flattened curve. They are facets if other lines start from many of their joints."""
    short = np.array([len(stroke.path) == 2 and diagonal(stroke.path) < FACET * size for stroke in strokes])
    if short.sum() > 4:
        strokes = [*compress(strokes, ~short), *spliced(list(compress(strokes, short)), EXACT * size)]
    corners, pieces = KDTree(np.concatenate([_corners(stroke.path) for stroke in strokes])), list[Piece]()
    tolerance = TOUCHING * size * is_outline(strokes, TOUCHING * size)
    for stroke in strokes:
        joints = stroke.path[1:-1]
        if len(joints) > 2 and np.mean(corners.query(joints, distance_upper_bound=EXACT * size / 5)[0] < size) > 0.4:
            pieces += [Stroke(np.array(ends), stroke.hidden) for ends in pairwise(stroke.path)]
        else:
            pieces += cut(stroke.path, Noise(EXACT * size), stroke.hidden, tolerance).pieces
    return pieces


def _corners(path: Floats) -> Floats:
    """Its ends, and the points where it turns sharply."""
    ways = unit(np.diff(path, axis=0))
    return path[np.concatenate([[True], np.vecdot(ways[:-1], ways[1:]) < 0.5, [True]])]


def _is_computed(path: Floats, size: float) -> bool:
    """Whether it closes exactly, is one exact line or arc, or has both a long side and a deep arc that are exact."""
    if np.array_equal(path[0], path[-1]) or is_one_piece(path, EXACT * size):
        return True
    if len(path) < 12 or norms(np.diff(path, axis=0)).max() < 2 * FACET * size:
        return False
    pieces = cut(path, Noise(EXACT * size)).pieces
    return 4 * len(pieces) < len(path) and any(isinstance(piece, Arc) and piece.sweep > 1.5 for piece in pieces)
