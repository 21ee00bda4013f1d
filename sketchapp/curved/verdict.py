"""How far a reading can be trusted, and which curves it leaves over."""

from __future__ import annotations

import numpy as np

from sketchapp.curved.guesses import guesses
from sketchapp.curved.readings import MISSED, Redrawing
from sketchapp.curved.tracing import Tracing
from sketchapp.geometry.arrays import Flags
from sketchapp.geometry.problem import Problem, Status

MOST_LEFT, MOST_UNDRAWN = 0.35, 0.22
NEAT = 0.004  # of the diagonal: how far out of true a ruled figure may be
STRAY = 0.35  # of a curve: one with more of it unexplained is marked
FORESHORTENED = 1.15  # an ellipse's longer axis over its shorter
OVERSHOTS = 5  # reaches: more ink than this is not just a hand's overshooting

Verdict = tuple[Status, tuple[Problem, ...]]


def is_likeness(reading: Redrawing) -> bool:
    """Whether most of its lines are drawn, and the ink is mostly those lines. The rest may be dimensions."""
    ink, match = reading.tracing.ink, reading.match
    undrawn, left = reading.owed @ (match.line_misses == 1), ink.lengths @ (match.ink_misses == 1)
    return bool(undrawn < MOST_UNDRAWN * reading.owed.sum() and left < MOST_LEFT * ink.lengths.sum())


def verdict_on(reading: Redrawing, noise: float) -> Verdict:
    tracing, ink = reading.tracing, reading.tracing.ink
    missed, whole = (np.bincount(ink.curves, ink.lengths * share) for share in (reading.match.ink_misses > MISSED, 1))
    stray = missed > np.maximum(STRAY * whole, 2 * tracing.reach)
    is_turned = all(sweep.turned and sweep.adds for sweep in reading.sweeps)
    if not is_likeness(reading) or (tracing.is_flat and not (is_turned and reading.is_clean)):
        return unfitted(tracing, stray if stray.any() else None)
    if stray.any():
        return Status.UNDERDETERMINED, (_marking("The solid does not explain the marked strokes", tracing, stray),)
    if reading.unexplained > (OVERSHOTS * tracing.reach if tracing.is_rough else np.inf) or not reading.is_clean:
        return Status.UNDERDETERMINED, (Problem("The solid's lines and the drawing's differ in places"),)
    if tracing.noise > max(2.5 * noise, NEAT):
        return Status.UNDERDETERMINED, (Problem("The solid is only a loose fit to the drawing"),)
    if guess := next(guesses(reading), None):
        return Status.UNDERDETERMINED, (Problem(guess),)
    return Status.EXACT, ()


def unfitted(tracing: Tracing, curves: Flags | None = None) -> Verdict:
    """For a drawing that no solid fits. It marks the given curves, counting lines and then arcs, or else every arc."""
    if tracing.is_flat:
        return Status.INCOMPLETE, (
            Problem("These outlines are flat so far: extrude one, or draw the lines that give it depth"),
        )
    if tracing.has_loose_end:
        return Status.INCOMPLETE, (Problem("Some strokes end in the open"),)
    arcs = np.arange(len(tracing.dashed)) >= len(tracing.lines)
    problem = _marking("No solid was found that has the marked curves", tracing, arcs if curves is None else curves)
    return Status.IMPOSSIBLE, (problem,)


def may_be_round(tracing: Tracing) -> bool:
    """Whether a bare outline could be a revolution's, as a circle is a ball's or two lines on an arc are a cone's."""
    aspects = [np.linalg.cond(arc.radii) for arc in tracing.arcs]
    if len(tracing.dashed) == 1:
        return bool(aspects and tracing.arcs[0].closed and aspects[0] < 1 + 5 * tracing.reach)
    return max(aspects, default=1) > FORESHORTENED and not any(arc.closed for arc in tracing.arcs)


def _marking(message: str, tracing: Tracing, curves: Flags) -> Problem:
    lines, arcs = np.split(curves, [len(tracing.lines)])
    edges = tuple((start, end) for start, end in tracing.edges[lines].tolist())
    return Problem(message, edges=edges, arcs=tuple(np.flatnonzero(arcs).tolist()))
