"""What a reading leaves to the priors, though it redraws the ink."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from sketchapp.curved.csg import NO_FACE, bounds, contains, packed
from sketchapp.curved.edges import FACES, HIDDEN, KEPT, POINT, PROBE
from sketchapp.curved.readings import MISSED, Redrawing, slopes_of
from sketchapp.curved.refinement import vagueness
from sketchapp.curved.tracing import RULED
from sketchapp.geometry.sweeps import CENTRE, RADIUS, Sweep

GLIMPSED = 0.15  # of a face's edges: with less drawn, the face could be elsewhere
STRAINED = 0.03  # a miss that precise ink should not have
CLEAR = 5  # reaches: with less of a lead, a rival is nearly as likely
VAGUE = 3.4  # times the noise: a greater standard error is the viewpoint's fault
BEVEL = 0.03  # of the diagonal
HOLE = "The far end of a hole is out of sight, so its depth is a guess"


def guesses(reading: Redrawing) -> Iterator[str]:
    """A sentence for each kind of guess."""
    samples, shows_hidden = reading.samples, reading.tracing.shows_hidden
    if (reading.excused & (shows_hidden | (samples[:, HIDDEN] == 0))).any():
        yield HOLE
    if not shows_hidden:
        yield from _unseen_ends(reading)
        # A floor would look the same as the mouth of a narrower hole.
        if any(_has_floor(sweep, reading) for sweep in reading.sweeps):
            yield HOLE
        if any(_is_pocket(reading, index) for index in range(len(reading.sweeps))):
            yield "Most of a pocket's floor is out of sight, so its depth is a guess"
        if any(map(_has_small_bevel, reading.sweeps)):
            yield "A small bevel would look much the same as a step, so its shape is a guess"
        # Sides that slope a little can pass for axes, in a view that is a little wrong.
        ink, is_sloped = reading.tracing.ink, any(map(slopes_of, reading.sweeps))
        if (
            is_sloped
            and reading.tracing.noise == RULED
            and ink.lengths @ (reading.match.ink_misses > STRAINED) > 0.05 * ink.lengths.sum()
        ):
            yield "The solid is only a loose fit to the drawing"
    is_precise = shows_hidden and reading.tracing.noise == RULED
    if not is_precise and not any(each.turned for each in reading.sweeps) and sum(map(slopes_of, reading.sweeps)) > 1:
        yield "It has sloping sides and no whole circle, so which of its lines are square is a guess"
    in_sight = set(samples[samples[:, HIDDEN] < 1][:, [FACES, FACES + 2]].ravel().tolist())
    if any(sweep.adds and index not in in_sight for index, sweep in enumerate(reading.sweeps)):
        yield "One part is wholly out of sight, so its place is a guess"
    is_bored = any(each.turned and not each.adds and slopes_of(each) for each in reading.sweeps)
    if reading.lead < CLEAR or (reading.tracing.is_rough and is_bored):
        yield "Some of its details are no larger than the wobble of the lines"
    if reading.tracing.is_rough and (spread := vagueness(reading)) > VAGUE * reading.tracing.noise:
        yield f"From this viewpoint the drawing fixes the proportions only to about {2 * spread:.0%}"
    if not is_precise and any(_graze(*pair, reading.tracing.reach) for pair in combinations(reading.sweeps, 2)):
        yield "Two round parts all but touch, so whether they join is a guess"
    if (reading.faces < GLIMPSED).any():
        yield "Too little of one face is drawn, so that face is a guess"
    if not reading.owed @ (samples[:, FACES + 3] != NO_FACE) and len(reading.sweeps) > 1:
        yield "Only its outline is drawn, so its tilt is a guess"


def _graze(one: Sweep, other: Sweep, reach: float) -> bool:
    if not (one.turned and other.turned and one.axis == other.axis and one.adds == other.adds):
        return False
    return bool(
        abs(np.linalg.norm(one.place - other.place) - one.profile[:, 0].max() - other.profile[:, 0].max()) < reach
    )


def _is_pocket(reading: Redrawing, index: int) -> bool:
    """Whether a sweep is an extruded cut with walls all round it, and a floor."""
    sweep, samples = reading.sweeps[index], reading.samples
    faces = samples[:, [FACES + 1, FACES + 3]][(samples[:, [FACES, FACES + 2]] == index) & (samples[:, KEPT:] > 0)]
    return not (sweep.adds or sweep.turned) and len(np.unique(faces)) > len(sweep.profile)


def _has_small_bevel(sweep: Sweep) -> bool:
    runs = np.abs(sweep.chords)
    return sweep.turned and bool(((runs.min(axis=1) > PROBE) & (runs.min(axis=1) < BEVEL)).any())


def _has_floor(sweep: Sweep, reading: Redrawing) -> bool:
    if sweep.adds or not sweep.turned or sweep.profile[:, 0].min() > 0:
        return False
    beyond = np.empty((2, 3))
    beyond[:, sweep.across], beyond[:, sweep.axis] = sweep.place, bounds(sweep)[:, sweep.axis] + [-PROBE, PROBE]
    return bool(contains(packed(reading.sweeps), beyond).any())


def _unseen_ends(reading: Redrawing) -> Iterator[str]:
    """For each sweep of which one end is not drawn at all, unless something else in the drawing tells what it is.

    A revolution is told by a stouter sweep that it is coaxial with, and a round hole by another that shows its depth.
    """
    samples, drawn, unseen = reading.samples, reading.match.line_misses < MISSED, []
    for index, sweep in enumerate(reading.sweeps):
        own = (samples[:, [FACES, FACES + 2]] == index).any(axis=1)
        rims = [own & (np.abs(samples[:, POINT + sweep.axis] - level) < 1e-6) for level in bounds(sweep)[:, sweep.axis]]
        unseen += [sweep] * any(rim.any() and not drawn[rim].any() for rim in rims)
    shows_depth = any(sweep.turned and not sweep.adds and sweep not in unseen for sweep in reading.sweeps)
    for sweep in unseen:
        is_coaxial = any(
            _is_about(each, sweep) for each in reading.sweeps if _girth(each, sweep) > _girth(sweep, sweep)
        )
        if not (sweep.turned and (is_coaxial or (shows_depth and not sweep.adds))):
            yield "Where one part joins the rest is out of sight, so its place is a guess" if sweep.adds else HOLE


def _girth(sweep: Sweep, about: Sweep) -> float:
    return float(np.ptp(bounds(sweep)[:, about.across], axis=0).max())


def _is_about(sweep: Sweep, revolution: Sweep) -> bool:
    """Whether a sweep has its middle or one of its arcs' centres on a revolution's axis."""
    centres = np.vstack(
        [bounds(sweep).mean(axis=0)[revolution.across], sweep.profile[sweep.profile[:, RADIUS] != 0, CENTRE]]
    )
    if sweep.turned and sweep.axis != revolution.axis and not revolution.adds:
        return False  # a cross hole may stop at the bore
    centres = centres[: 1 if sweep.turned or sweep.axis != revolution.axis else None]
    return bool((np.abs(centres - revolution.place).max(axis=1) < PROBE).any())
