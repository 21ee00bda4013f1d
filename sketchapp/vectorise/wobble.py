"""How far a hand strays from what it means, estimated from its strokes as they are cut."""

import math
from collections.abc import Sequence

import numpy as np

from sketchapp.geometry.arrays import diagonal, norms
from sketchapp.geometry.segments import cross
from sketchapp.vectorise.cutting import Noise, PathCut, cut
from sketchapp.vectorise.ink import InkStroke, gaps_at_ends
from sketchapp.vectorise.stroke import weighted_median

# Shares of the ink's diagonal:
STEP = 0.005  # between the points of a rough stroke
SPAN = 0.06  # over which a hand's error persists
STEADIEST, COARSEST = 0.0022, 0.011  # the spread of that error
DRIFT = 0.003  # how far even a steady hand misplaces a whole stroke
WIDEST_GAP = 0.06  # an end that is further from all other ink is loose

SMALL_SPREAD = 0.025  # of a stroke's own diagonal: a small one is drawn more carefully
BOWS = np.radians([25, 40])  # how far a steady hand's line may turn, and a sloppy one's
CAUTION = 1.4  # a fit hides some of the noise


def cut_by_hand(strokes: Sequence[InkStroke], size: float, blur: float) -> tuple[list[PathCut], list[Noise], float]:
    """Each stroke's cut and noise, and the error of the whole. `blur` is the least noise.

    The noise that is assumed decides the cuts, and the cuts tell the noise, so the two are found by turns.
    """
    least = spread = max(STEADIEST * size, blur)
    for _ in range(3):
        noises = [_noise_of(stroke, spread, size) for stroke in strokes]
        cuts = [cut(stroke.path, noise, stroke.hidden) for stroke, noise in zip(strokes, noises, strict=True)]
        found = _spread_of(cuts, noises)
        assumed, spread = spread, max(CAUTION * found, least)
        if 0.8 < spread / assumed < 1.25:
            break
    error = max(math.hypot(spread, DRIFT * size), _usual_gap(strokes, size) / 2)
    return cuts, noises, error


def _noise_of(stroke: InkStroke, spread: float, size: float) -> Noise:
    own = diagonal(stroke.path)
    least_turn = float(np.interp(spread / size, (STEADIEST, 2 * STEADIEST), BOWS))
    return Noise(min(spread, SMALL_SPREAD * own), min(STEP * size, own / 10), min(SPAN * size, own / 3), least_turn)


def coarseness(strokes: Sequence[InkStroke], size: float) -> float:
    """How far a usual point stands out from its neighbours' chord. A thinned stroke has lost about that much."""
    steps = [np.diff(stroke.path, axis=0) for stroke in strokes]
    before, after = np.concatenate([own[:-1] for own in steps]), np.concatenate([own[1:] for own in steps])
    if not (chords := norms(before + after)).any():
        return 0.0
    return min(weighted_median(np.abs(cross(before, after)) / np.maximum(chords, 1e-300), chords), COARSEST * size)


def _usual_gap(strokes: Sequence[InkStroke], size: float) -> float:
    """By how much a stroke's end misses the ink that it was aimed at."""
    gaps = gaps_at_ends(strokes, WIDEST_GAP * size)
    return float(np.median(aimed)) if len(aimed := gaps[gaps < WIDEST_GAP * size]) > 1 else 0.0


def _spread_of(cuts: list[PathCut], noises: list[Noise]) -> float:
    """The spread at which the misfit would be half a nat for each span of ink, as a smooth wobble's is."""
    squares = sum(each.misfit * noise.spread**2 for each, noise in zip(cuts, noises, strict=True))
    spans = sum(each.points * noise.step / noise.span for each, noise in zip(cuts, noises, strict=True))
    return math.sqrt(2 * squares / max(spans, 1))
