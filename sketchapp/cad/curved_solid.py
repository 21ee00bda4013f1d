"""The solid that a drawing with arcs shows: the best reading of it that OpenCASCADE can build."""

from dataclasses import replace

import numpy as np

from sketchapp.cad.swept_body import solid_of
from sketchapp.curved.facts import facts_of
from sketchapp.curved.interpret import readings_of
from sketchapp.curved.placing import body_of
from sketchapp.curved.tracing import Tracing
from sketchapp.curved.verdict import is_flat, unfitted, verdict_on
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.solid import Origin, Solid
from sketchapp.geometry.straightening import straightened
from sketchapp.jobs.cancel import Checkpoint, keep_going

ROUND = 1.02  # a lone ellipse whose axes are nearer to equal is a ball


def solve_swept(drawing: Drawing, hints: Hints, checkpoint: Checkpoint = keep_going) -> Solid:
    """Returns a solid with true surfaces, or else one with no faces whose problems mark the curves that fit none."""
    tracing = Tracing.of(drawing.tidied(), hints.least_error)
    status, problems = unfitted(tracing)
    is_ball = bool(tracing.arcs) and np.linalg.cond(tracing.arcs[0].radii) < ROUND and len(tracing.dashed) == 1
    for reading in () if is_flat(tracing) and not is_ball else readings_of(tracing, hints, checkpoint):
        status, problems = verdict_on(reading, tracing.noise)
        if not status.solved:
            break
        try:
            solid = solid_of(body_of(reading), drawing)
        except ValueError:  # it is in several pieces, or touches itself along a line
            status, problems = unfitted(tracing)
            continue
        origin, precision = Origin(facts=tuple(facts_of(reading))), reading.tracing.noise * tracing.size
        return replace(
            solid, status=status, problems=problems, origin=origin, score=reading.evidence, precision=precision
        )
    flat = straightened(drawing)
    return Solid(np.column_stack([flat.vertices, np.zeros(len(flat.vertices))]), flat.edges, [], status, problems)
