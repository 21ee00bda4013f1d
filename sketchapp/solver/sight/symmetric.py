"""Lifts that start from the depths which a symmetry gives, and label the lines to suit them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, norms
from sketchapp.solver.model.camera_model import CameraGuess, seen_in
from sketchapp.solver.sight.arrangement import Arrangement
from sketchapp.solver.sight.axes import axis_costs
from sketchapp.solver.sight.labelling import KnownDepths, labellings
from sketchapp.solver.sight.rings import Rings
from sketchapp.solver.sight.voting import Lift, lifts

GATE = 3.0  # standard errors
LEEWAY, RING_LEEWAY = 7e-4, 0.03  # added to a depth's error: some of a ring's faces are always nearly edge on


def belies(lift: Lift, known: KnownDepths) -> bool:
    return bool((_misses(lift, known) > GATE).any())


def symmetric_lifts(
    arrangement: Arrangement, view: CameraGuess, noise: float, known: KnownDepths, bar: float
) -> Iterator[Lift]:
    """The lifts, cheapest labelling first. The symmetry is to be exact among the corners that agree with it."""
    arrangement.sketch.checkpoint()
    allowed = _allowed_axes(arrangement, view, noise, known)
    leeway = RING_LEEWAY if isinstance(known, Rings) else LEEWAY
    for labelling in labellings(arrangement, view, noise, allowed, bar, known):
        lift = lifts(labelling)[0]
        agreeing, corner_at = np.flatnonzero(_misses(lift, known, leeway) < GATE), np.full(len(known.nearness), -1)
        corner_at[lift.surface.junctions[agreeing]] = agreeing
        ring = known.ring(corner_at) if isinstance(known, Rings) else None
        yield replace(lift, choices=known.conditions(corner_at, view) or lift.choices, ring=ring)


def _misses(lift: Lift, known: KnownDepths, leeway: float = LEEWAY) -> Floats:
    """How far each corner's depth is off, in standard errors; NaN for a stem, and where nothing is known."""
    vertices = lift.surface.junctions
    misses = np.where(lift.surface.stems, np.nan, known.nearness[vertices] - seen_in(lift.state)[:, 2])
    if np.isnan(misses).all():
        return misses
    return np.abs(misses - np.nanmedian(misses)) / (known.errors[vertices] + leeway)


def _allowed_axes(arrangement: Arrangement, view: CameraGuess, noise: float, known: KnownDepths) -> Flags:
    """(s, 4): a line cannot follow an axis along which it would climb more or less than its ends' depths say."""
    axes, (starts, ends) = axis_costs(arrangement, view, noise)[1], arrangement.lines.T
    runs = arrangement.sketch.page[ends] - arrangement.sketch.page[starts]
    climbs = np.vecdot(runs[:, None], axes[..., :2]) / (norms(axes[..., :2]) ** 2 + 1e-12) * axes[..., 2]
    misses = climbs - (known.nearness[ends] - known.nearness[starts])[:, None]
    refuted = np.abs(misses) > 2.5 * np.hypot(known.errors[starts], known.errors[ends])[:, None]
    return np.column_stack([~refuted, np.ones(len(runs), bool)])
