"""How far a reading can be trusted, and which curves it leaves over."""

from __future__ import annotations

import numpy as np

from sketchapp.curved.csg import bounds
from sketchapp.curved.edges import FACES, POINT
from sketchapp.curved.readings import MISSED, Reading
from sketchapp.curved.tracing import Tracing
from sketchapp.geometry.arrays import Flags
from sketchapp.geometry.problem import Problem, Status

MOST_LEFT = 0.2  # of the ink: a body that misses more is no reading of it
STRAY = 0.35  # of a curve: one with more of it unexplained is marked


def is_likeness(reading: Reading) -> bool:
    return reading.unexplained < MOST_LEFT * reading.tracing.ink.lengths.sum()


def verdict_on(reading: Reading) -> tuple[Status, tuple[Problem, ...]]:
    tracing, ink = reading.tracing, reading.tracing.ink
    missed, whole = (np.bincount(ink.curves, ink.lengths * share) for share in (reading.match.ink_misses > MISSED, 1))
    stray = missed > np.maximum(STRAY * whole, 2 * tracing.reach)
    if not is_likeness(reading):
        return Status.IMPOSSIBLE, (unfitted(tracing, stray if stray.any() else None),)
    if stray.any():
        return Status.UNDERDETERMINED, (_marking("the solid does not explain the marked strokes", tracing, stray),)
    if not reading.is_clean:
        return Status.UNDERDETERMINED, (Problem("the solid's lines and the drawing's differ in places"),)
    if _has_unseen_end(reading):
        return Status.UNDERDETERMINED, (Problem("the far end of a hole is out of sight, so its depth is a guess"),)
    return Status.EXACT, ()


def unfitted(tracing: Tracing, curves: Flags | None = None) -> Problem:
    """Marks the given curves, counting the lines and then the arcs, or else all of the arcs."""
    arcs = np.arange(len(tracing.dashed)) >= len(tracing.lines)
    return _marking("no solid was found that has the marked curves", tracing, arcs if curves is None else curves)


def _marking(message: str, tracing: Tracing, curves: Flags) -> Problem:
    lines, arcs = np.split(curves, [len(tracing.lines)])
    edges = tuple((start, end) for start, end in tracing.edges[lines].tolist())
    return Problem(message, edges=edges, arcs=tuple(np.flatnonzero(arcs).tolist()))


def _has_unseen_end(reading: Reading) -> bool:
    """Whether some cut has a rim of which nothing is drawn, and no cut like it shows that rim either."""
    samples, drawn = reading.samples, reading.match.line_misses < MISSED
    ends: dict[tuple[int, float], bool] = {}
    for index, sweep in enumerate(reading.sweeps):
        own = (samples[:, [FACES, FACES + 2]] == index).any(axis=1)
        for level in () if sweep.adds else bounds(sweep)[:, sweep.axis].round(7).tolist():
            if (rim := own & (np.abs(samples[:, POINT + sweep.axis] - level) < 1e-6)).any():
                ends[sweep.axis, level] = ends.get((sweep.axis, level), False) or bool(drawn[rim].any())
    return not all(ends.values())
