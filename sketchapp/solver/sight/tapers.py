"""Pyramids, frustums and hipped roofs: solids whose slanted edges, the *hips*, are mirror images of one another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sketchapp.constraints.conditions import linear
from sketchapp.faces.noise import line_vectors, turn
from sketchapp.geometry.arrays import Flags, Ints, unit
from sketchapp.solver.model.camera_model import corners_of
from sketchapp.solver.sight import priors
from sketchapp.solver.sight.labelling import Labelling
from sketchapp.solver.sight.plane_filter import ASLANT
from sketchapp.solver.sight.relief import Relief
from sketchapp.solver.sight.voting import Lift

HIPS_IN_SIGHT = 3, 4
FAN = 2.0  # standard errors between two hips' headings
LEAST_RISE = 0.4  # of the greatest


def tapered(lift: Lift) -> Lift | None:
    """The lift with its slanted edges made hips.

    None unless they fan out on the page, climb about equally, and each start at its own corner of the plan.
    """
    surface, corners = lift.surface, corners_of(lift.state)
    slanted = surface.axes == ASLANT
    hips = surface.edges[slanted]
    if not _fan_out(lift.labelling, surface.segments[slanted]) or surface.stems[hips].any():
        return None
    hips = np.take_along_axis(hips, corners[hips, 2].argsort(axis=1), axis=1)
    plan, rises = corners[hips[:, 0], :2], line_vectors(corners, hips)[:, 2]
    outwards = np.sign(plan - (plan.min(axis=0) + plan.max(axis=0)) / 2)
    if rises.min() <= LEAST_RISE * rises.max() + 1e-3 or len(np.unique(outwards, axis=0)) < len(hips):
        return None
    mirrors = np.eye(3) * np.column_stack([outwards * outwards[0], np.ones(len(hips))])[1:, None]
    identity = np.broadcast_to(np.eye(3), mirrors.shape)
    factors = np.stack([-identity, identity, mirrors, -mirrors], axis=2).reshape(-1, 4, 3)
    pairs = np.hstack([hips[1:], np.broadcast_to(hips[0], hips[1:].shape)])
    return replace(lift, choices=linear(pairs.repeat(3, axis=0), factors), tapers=True)


def disguised_hips(labelling: Labelling) -> Iterator[Flags]:
    """Sets of segments that a rough hand may have meant as hips: all that climb, and those that top the uprights."""
    ends, upright = labelling.arrangement.ends, labelling.axes == 2
    eaves = np.take_along_axis(ends, labelling.arrangement.page[ends, 1].argmax(axis=1)[:, None], axis=1)[upright]
    rafters = ~upright & (np.isin(ends, eaves).sum(axis=1) == 1)
    disguised = (
        hips for hips in (upright | (labelling.axes == ASLANT), rafters) if (labelling.axes[hips] != ASLANT).any()
    )
    return (hips for hips in disguised if _fan_out(labelling, np.flatnonzero(hips)))


def _fan_out(labelling: Labelling, segments: Ints) -> bool:
    """Whether there are as many as a taper shows, and they are not parallel on the page."""
    headings, slacks = labelling.arrangement.headings[2 * segments], labelling.segments.slacks[segments]
    apart = np.abs(turn(headings[:, None], headings)) > FAN * np.hypot(slacks[:, None], slacks)
    return len(segments) in HIPS_IN_SIGHT and bool(apart.any())


def is_tapered(relief: Relief) -> bool:
    """Whether every crease that follows no axis is a hip."""
    if relief.shape.noise > priors.USUAL_ROUGHNESS:  # a wild hand's lines fan out by themselves
        return False
    runs = line_vectors(relief.corners, relief.surface.edges[relief.surface.creases])
    hips = runs[np.abs(unit(runs)).max(axis=1) < 1 - 1e-6]
    if len(hips) not in HIPS_IN_SIGHT or np.ptp(np.abs(hips), axis=0).max() > 1e-6:
        return False
    ways = np.unique(np.sign(hips.round(6) * hips[:, 2:]), axis=0)
    return len(ways) == len(hips) and bool(ways.all())
