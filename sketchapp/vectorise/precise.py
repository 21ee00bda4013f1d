"""Ink that a program drew: telling it from a hand's, and cutting it with no loss."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise
from operator import attrgetter

import networkx as nx
import numpy as np
from scipy.spatial import KDTree

from sketchapp.geometry.arcs import FULL_TURN, Arc
from sketchapp.geometry.arrays import Floats, diagonal, norms, unit
from sketchapp.vectorise.cutting import Noise, Piece, cut, is_one_piece
from sketchapp.vectorise.ellipses import angles_on, offsets_from
from sketchapp.vectorise.ink import InkStroke, gaps_at_ends
from sketchapp.vectorise.splicing import is_outline, spliced
from sketchapp.vectorise.stroke import Stroke

# Shares of the ink's diagonal:
EXACT = 1e-4  # how closely a program's Bézier curves and polylines follow its ellipses
TOUCHING = 5e-4
FACET = 0.05  # the longest side of a flattened curve
STEPS = np.linspace(0, 1, 65)  # along an arc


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
    arcs = _rejoined([piece for piece in pieces if isinstance(piece, Arc)], TOUCHING * size)
    return [*(piece for piece in pieces if isinstance(piece, Stroke)), *arcs]


def _rejoined(arcs: list[Arc], reach: float) -> Iterator[Arc]:
    """Each run of arcs on one ellipse as one. CAD programs split a rim at its seam and wherever a side touches it."""
    graph, paths = nx.empty_graph(len(arcs)), [arc.at(arc.start + arc.sweep * STEPS) for arc in arcs]
    for ends in KDTree(np.reshape([path[[0, -1]] for path in paths], (-1, 2))).query_pairs(reach):
        less, more = sorted((end // 2 for end in ends), key=lambda k: arcs[k].sweep)
        if arcs[less].hidden == arcs[more].hidden and np.abs(offsets_from(arcs[more], paths[less])).max() < reach / 2:
            graph.add_edge(less, more)
    for run in nx.connected_components(graph):
        longest, points = max((arcs[k] for k in run), key=attrgetter("sweep")), np.vstack([paths[k] for k in run])
        if len(run) == 1 or np.abs(offsets_from(longest, points)).max() > reach:
            yield from (arcs[k] for k in sorted(run))
            continue
        angles = np.sort(angles_on(longest, points))
        gaps = np.diff(angles, prepend=angles[-1] - FULL_TURN)
        gap = gaps.max() if gaps.max() > 1.1 * longest.sweep * STEPS[1] else 0.0
        yield replace(longest, start=float(angles[gaps.argmax()]), sweep=float(FULL_TURN - gap))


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
