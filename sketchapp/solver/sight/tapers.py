"""Pyramids, frustums and hipped roofs: solids whose slanted edges, the *hips*, are mirror images of one another."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from sketchapp.constraints.conditions import linear
from sketchapp.faces.noise import line_vectors, turn
from sketchapp.geometry.arrays import unit
from sketchapp.solver.model.camera_model import corners_of
from sketchapp.solver.sight import priors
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
    hips, segments = surface.edges[slanted], surface.segments[slanted]
    if len(hips) not in HIPS_IN_SIGHT or surface.stems[hips].any():
        return None
    headings, slacks = surface.arrangement.headings[2 * segments], lift.labelling.segments.slacks[segments]
    if (np.abs(turn(headings[:, None], headings)) < FAN * np.hypot(slacks[:, None], slacks)).all():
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


def is_tapered(relief: Relief) -> bool:
    """Whether every crease that follows no axis is a hip."""
    if relief.shape.noise > priors.USUAL_ROUGHNESS:  # a wild hand's lines fan out by themselves
        return False
    runs = line_vectors(relief.corners, relief.surface.edges[relief.surface.creases])
    hips = runs[np.abs(unit(runs)).max(axis=1) < 1 - 1e-6]
    ways = np.unique(np.sign(hips.round(6) * hips[:, 2:]), axis=0)
    return len(hips) == len(ways) in HIPS_IN_SIGHT and bool(ways.all() and np.ptp(np.abs(hips), axis=0).max() < 1e-6)
