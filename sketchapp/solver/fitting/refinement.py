"""From a first guess to an exact shape, by passes of `regularise`."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sketchapp.constraints.conditions import Conditions
from sketchapp.faces.noise import PRECISE, UNSURE, line_vectors
from sketchapp.geometry.arrays import norms, unit
from sketchapp.geometry.facts import Kind
from sketchapp.solver.fitting.model_selection import LARGEST_WHOLE
from sketchapp.solver.fitting.regularise import regularise
from sketchapp.solver.fitting.regularities import Scope, along_axes
from sketchapp.solver.fitting.symmetries import likely_symmetries
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape

SETBACK, SETBACK_SHARE = 5.0, 0.05  # nats, and of the evidence
STRAY = 6.0  # standard errors
SLOPPILY_ALONG = 0.96  # the cosine between an edge and the axis that it may have been meant to follow


def settle(sketch: NormalisedDrawing, guess: Shape) -> Shape:
    """Make exact what is nearly so in a first guess, and then weigh that properly.

    The guess's extra conditions only steer the first pass, so the drawing can still refute them.
    """
    if len(guess.body.vertices) > LARGEST_WHOLE:
        guess = replace(guess, extra_conditions=None)
        return replace(_made_round(sketch, guess) or _settled_in_patches(sketch, guess), settled=True)
    first = replace(regularise(sketch, guess, Scope.FORM, rough=True), extra_conditions=None)
    return regularise(sketch, first) if np.isfinite(first.evidence) else first


def _made_round(sketch: NormalisedDrawing, guess: Shape) -> Shape | None:
    """No patch of a large gear shows its rotation. So that is imposed, and kept if no corner strays from the page."""
    body, hints = guess.body, sketch.hints
    if len(body.pieces) > 1 or hints.vetoed or hints.pinned:
        return None
    turns = [symmetry for symmetry in likely_symmetries(body, guess.state) if symmetry.is_round]
    least = min((turn.gap(guess.state) for turn in turns), default=np.inf)
    if least > 2 * STRAY * guess.noise:
        return None
    finest = next(turn for turn in turns if turn.gap(guess.state) <= 3 * least)
    shape = regularise(sketch, replace(guess, extra_conditions=finest.conditions), Scope.GIVEN, rough=True)
    moves = norms(camera_model.seen_in(shape.state)[:, :2] - sketch.page)[body.vertices]
    if not (np.isfinite(shape.evidence) and moves.max() < STRAY * sketch.typical_error(sketch.noise)):
        return None
    # Patches count few of its tests, when in truth nearly every coordinate on the page is one.
    noise = max(float(np.sqrt(np.mean(moves**2) / 2)), sketch.least_noise)
    evidence = 2 * len(moves) * float(np.log(sketch.drawn_lengths(body.edges).mean() / noise) - 0.5)
    return replace(shape, noise=noise, evidence=evidence)


def _settled_in_patches(sketch: NormalisedDrawing, guess: Shape) -> Shape:
    first = regularise(sketch, guess, Scope.AXES, rough=True)
    if not np.isfinite(first.evidence):
        return first
    second = regularise(sketch, first)
    # Each patch may accept a slight change that, over the whole body, adds up to a great one.
    return second if second.noise < 1.5 * first.noise else regularise(sketch, first, Scope.AXES)


def squared_up(sketch: NormalisedDrawing, shape: Shape) -> Iterator[Shape]:
    """The shape with every edge that is near an axis made to follow it; nothing if the hand is too sure for that."""
    cosines = np.abs(unit(line_vectors(shape.state, shape.body.edges)))
    near = cosines.max(axis=1) > SLOPPILY_ALONG
    if shape.noise > UNSURE and near.mean() > 0.5 and cosines[near].max(axis=1).min() < 1 - 1e-6:
        shape = replace(shape, extra_conditions=along_axes(shape.body.edges[near], cosines[near].argmax(axis=1)))
        yield regularise(sketch, regularise(sketch, shape, Scope.GIVEN, rough=True))


def made_symmetric(sketch: NormalisedDrawing, shape: Shape) -> Iterator[Shape]:
    """The shape with the mirrors that it nearly has imposed; nothing if it has them, or is drawn precisely.

    A two-point camera may then tilt, since a taper and converging uprights are hard to tell apart.
    """
    if shape.noise < PRECISE or not np.isfinite(shape.evidence):
        return
    mirrors = [
        each for each in likely_symmetries(shape.body, shape.state) if each.kind == Kind.MIRROR and each.is_a_boxs
    ]
    family = camera_model.THREE_POINT if shape.family == camera_model.TWO_POINT else shape.family
    if mirrors and (family != shape.family or not all(each.holds(shape.state) for each in mirrors)):
        shape = replace(shape, family=family, extra_conditions=Conditions.joined([each.conditions for each in mirrors]))
        yield regularise(sketch, regularise(sketch, shape, Scope.GIVEN))


def polish(sketch: NormalisedDrawing, shape: Shape, passes: int = 3) -> Shape:
    """More passes, until it settles. One that loses much evidence may have followed a distant coincidence."""
    for _ in range(passes):
        if not shape.settled:
            after = regularise(sketch, shape)
            if after.evidence < shape.evidence - SETBACK - SETBACK_SHARE * abs(shape.evidence):
                wary = replace(regularise(sketch, shape, wary=True), settled=True)
                after = max(after, wary, key=lambda each: each.evidence)
            shape = after
    return shape
