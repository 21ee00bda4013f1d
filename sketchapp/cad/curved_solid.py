"""The solid that a drawing with arcs shows: the best reading of it that OpenCASCADE can build."""

from dataclasses import replace
from itertools import islice

import numpy as np

from sketchapp.cad.swept_body import solid_of
from sketchapp.curved.facts import facts_of
from sketchapp.curved.interpret import readings_of
from sketchapp.curved.placing import body_of
from sketchapp.curved.tracing import Tracing
from sketchapp.curved.verdict import may_be_round, unfitted, verdict_on
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Origin, Solid
from sketchapp.geometry.straightening import straightened
from sketchapp.jobs.cancel import Checkpoint, keep_going

MOST_CURVES = 600  # lines and arcs together
MOST_INK = 80  # times the drawing's diagonal
MOST_BUILT = 6


def solve_swept(drawing: Drawing, hints: Hints, checkpoint: Checkpoint = keep_going) -> Solid:
    """Returns a solid with true surfaces, or else one with no faces whose problems mark the curves that fit none."""
    tracing = Tracing.of(drawing.tidied(), hints.least_error)
    if len(tracing.dashed) > MOST_CURVES or tracing.ink.lengths.sum() > MOST_INK:
        limit = f"{MOST_CURVES} lines and arcs, which together may be {MOST_INK} times as long as it is wide"
        return _unsolved(drawing, Status.GAVE_UP, (Problem(f"A drawing with curves may have up to {limit}"),))
    if tracing.is_flat and not may_be_round(tracing):
        return _unsolved(drawing, *unfitted(tracing))
    for reading in islice(readings_of(tracing, hints, checkpoint), MOST_BUILT):
        status, problems = verdict_on(reading, hints.least_error / tracing.size)
        if not status.solved:
            return _unsolved(drawing, status, problems)
        try:
            solid = solid_of(body_of(reading), drawing)
        except ValueError:  # it is in several pieces, or touches itself along a line
            continue
        origin, precision = Origin(facts=tuple(facts_of(reading))), reading.tracing.noise * tracing.size
        return replace(
            solid, status=status, problems=problems, origin=origin, score=reading.evidence, precision=precision
        )
    return _unsolved(drawing, *unfitted(tracing))


def _unsolved(drawing: Drawing, status: Status, problems: tuple[Problem, ...]) -> Solid:
    flat = straightened(drawing)
    return Solid(np.column_stack([flat.vertices, np.zeros(len(flat.vertices))]), flat.edges, [], status, problems)
