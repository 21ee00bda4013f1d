"""Cutting a path of points into straight pieces and true curves."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.segments import cross
from sketchapp.vectorise.stroke import Stroke

WOBBLE = 0.035  # of its length: how far a line that is meant to be straight may stray from its chord
SHARP = np.radians(32)  # a greater turn is always a corner
FACETS = 8  # this many straight pieces in a row, with gentle turns between, stand for a curve


class PathPiece(NamedTuple):
    points: Floats
    curved: bool = False


def pieces_of(points: Floats, tolerance: float) -> list[PathPiece]:
    """The parts of an (n, 2) path, in order. Bends smaller than `tolerance` are noise."""
    breaks = breaks_of(points, tolerance)
    corners = [0, *(np.flatnonzero(np.abs(_turns(points[breaks])) > SHARP) + 1), len(breaks) - 1]
    sweeps = (points[breaks[first] : breaks[last] + 1] for first, last in pairwise(corners))
    return [piece for sweep in sweeps for piece in _pieces_of_sweep(sweep, tolerance)]


def _pieces_of_sweep(sweep: Floats, tolerance: float) -> list[PathPiece]:
    """A jagged line or a rounded corner looks like a curve close up, so a curve must look like one from afar too."""
    if is_straight(sweep):
        return [PathPiece(sweep)]
    for scale in (1, 2.5):
        breaks = breaks_of(sweep, scale * tolerance)
        parts = [sweep[start : end + 1] for start, end in pairwise(breaks)]
        if len(parts) == 1 or not _is_curve(parts, _turns(sweep[breaks])):
            return [PathPiece(part) for part in parts]
    return [PathPiece(sweep, curved=True)]


def _turns(points: Floats) -> Floats:
    steps = np.diff(points, axis=0)
    return np.arctan2(cross(steps[:-1], steps[1:]), (steps[:-1] * steps[1:]).sum(axis=1))


def is_straight(points: Floats) -> bool:
    return bow(points) <= WOBBLE


def bow(points: Floats) -> float:
    """How far a path strays from its chord, as a share of the chord."""
    return float(_strays(points).max() / max(np.hypot(*(points[-1] - points[0])), 1e-100)) if len(points) > 2 else 0.0


def _strays(points: Floats) -> Floats:
    """Each point's distance from the chord."""
    chord = Stroke(points[[0, -1]])
    nearest = chord.at(np.clip(chord.local(points)[:, 0], 0, chord.length))
    return np.hypot(*(points - nearest).T)


def breaks_of(points: Floats, tolerance: float) -> list[int]:
    """Douglas and Peucker's simplification, as indices, less any break that later ones made needless."""
    breaks, waiting = [0], [len(points) - 1]
    while waiting:
        strays = _strays(points[breaks[-1] : waiting[-1] + 1])
        if strays.max() > tolerance:
            waiting.append(breaks[-1] + int(strays.argmax()))
            continue
        if len(breaks) > 1 and _strays(points[breaks[-2] : waiting[-1] + 1]).max() <= tolerance:
            breaks.pop()
        breaks.append(waiting.pop())
    return breaks


def _is_curve(parts: list[Floats], turns: Floats) -> bool:
    """A curve bends within its parts as much as between them; a polygon bends only between."""
    if len(parts) >= FACETS:
        return True
    within = np.average([bend(part) for part in parts], weights=[len(part) for part in parts]) * len(turns)
    return bool(within * turns.sum() > 0.5 * turns.sum() ** 2 > 0.5 * 0.3**2)


def bend(points: Floats) -> float:
    """The angle that the best parabola turns through, anticlockwise."""
    chord = Stroke(points[[0, -1]])
    along, across = chord.local(points).T
    if len(points) < 4 or not chord.length:
        return 0.0
    middle = slice(len(points) // 7, len(points) - len(points) // 7)  # a corner is often rounded
    bow = np.linalg.lstsq(np.vander(along[middle] / chord.length, 3), across[middle])[0][0]
    return float(2 * bow / chord.length)
