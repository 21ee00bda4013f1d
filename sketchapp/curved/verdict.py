"""How far a reading can be trusted, and which curves it leaves over."""

from __future__ import annotations

import numpy as np

from sketchapp.curved.conditions import CENTRE, offsets_of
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
    if _has_lone_circle(reading):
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


def _has_lone_circle(reading: Reading) -> bool:
    """Whether there is a cut of which only one end is drawn, and nothing else in the drawing tells what it is.

    A hole that is coaxial with a boss or a round end is no lone circle, and nor is one beside a hole that shows its depth.
    """
    samples, drawn, levels = reading.samples, reading.match.line_misses < MISSED, reading.levels
    owners, is_lone = np.searchsorted(offsets_of(reading.sweeps), levels.columns[:, 0], "right") - 1, False
    for index, sweep in ((k, each) for k, each in enumerate(reading.sweeps) if not each.adds):
        own = (samples[:, [FACES, FACES + 2]] == index).any(axis=1)
        rims = [own & (np.abs(samples[:, POINT + sweep.axis] - level) < 1e-6) for level in bounds(sweep)[:, sweep.axis]]
        if sweep.turned and all(drawn[rim].any() for rim in rims):
            return False
        centres = levels.values[(owners != index) & (levels.kinds == CENTRE)]
        is_coaxial = sweep.turned and (np.abs(centres[:, None] - sweep.place) < 1e-7).any(axis=0).all()
        is_lone |= not is_coaxial and any(rim.any() and not drawn[rim].any() for rim in rims)
    return is_lone
