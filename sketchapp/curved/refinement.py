"""Fitting all of a body's sizes, and its view, to the ink, under the regularities that the evidence supports."""

from __future__ import annotations

import math

import numpy as np
from scipy.linalg import solve_triangular

from sketchapp.constraints.evidence import ACCEPTED, FORBIDDEN, IMPLIED, REQUIRED, Beliefs, Candidates, weigh
from sketchapp.constraints.linear import Equations, normal_equations
from sketchapp.curved import conditions
from sketchapp.curved.conditions import CENTRE, EXTREME
from sketchapp.curved.csg import (
    AXIS,
    BOTTOM,
    FIRST,
    LAST,
    NO_FACE,
    PLACE,
    TURNED,
    U0,
    U1,
    V0,
    V1,
    Packed,
    R,
    normal_of,
    packed,
    parted,
)
from sketchapp.curved.edges import FACES, POINT, TANGENT
from sketchapp.curved.facts import relations_for
from sketchapp.curved.outlines import is_simple
from sketchapp.curved.readings import Redrawing, redrawn
from sketchapp.geometry.arrays import Floats, Ints, norms, unit
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.sweeps import RADIUS
from sketchapp.geometry.triples import Vector, inner
from sketchapp.kernels import kernel

VIEW = 5  # numbers: a small turn, and a shift on the page
STRIDE = 0.1  # of the diagonal: the spread of a number before it is measured
FIRM = 1e4  # the weight of a condition that holds
# Prior log odds:
HOLDING, SQUARE, SMOOTH, SHARED, GRAZING = 2.0, 2.0, 1.0, 0.3, -1.5
NEAR = 0.02  # of the diagonal: levels that are this close are tried as one, however precise the ink
LEANING = 0.15  # radians: a side that is further from an axis is not tried along it
KINKED = 0.5  # radians: a sharper corner is not tried as a tangency


def refined(reading: Redrawing, hints: Hints | None = None) -> Redrawing:
    """After one Gauss-Newton step. It is the same reading if the step would spoil a sweep."""
    tracing, sweeps = reading.tracing, reading.sweeps
    numbers = np.concatenate([conditions.numbers_of(sweeps), np.zeros(VIEW)])
    normal, gradient = normal_equations([_misfits(reading)], len(numbers))
    spreads = _spreads(reading)
    modes = solve_triangular(np.linalg.cholesky(normal + np.diag(spreads**-2)), np.eye(len(numbers)), lower=True)
    shifts = np.array([-modes.T @ (modes @ gradient), np.zeros(len(numbers))])
    candidates = _candidates(reading, numbers)
    for facts, odds in ((hints.required, REQUIRED), (hints.vetoed, FORBIDDEN)) if hints else ():
        hinted = [Candidates.of(relations_for(fact, reading), 1.0, odds) for fact in facts if fact.arcs]
        candidates = Candidates.joined([*hinted, candidates])
    verdict = weigh(candidates, numbers, Beliefs(shifts, np.array([modes, np.diag(spreads)])), tracing.noise)
    held = candidates.conditions[(verdict.states == ACCEPTED) | (verdict.states == IMPLIED)]
    if (moved := conditions.obeying(numbers + verdict.shift, held)) is None:
        return reading
    changed = conditions.with_numbers(sweeps, moved[:-VIEW])
    for old, new in zip(sweeps, changed, strict=True):
        inverted = (old.profile[:, RADIUS] * new.profile[:, RADIUS] < 0).any() or abs(old.turns - new.turns).max() > 2
        if inverted or not is_simple(new) or (not new.turned and new.place[1] - new.place[0] < 1e-4):
            return reading
    return redrawn(tracing, reading.view.moved(moved[-VIEW:-2], moved[-2:]), changed)


def vagueness(reading: Redrawing) -> float:
    """The greatest standard error of a face's place, as a share of the diagonal, leaving out shifts and scaling."""
    numbers, levels = np.concatenate([conditions.numbers_of(reading.sweeps), np.zeros(VIEW)]), reading.levels
    held = conditions.holding(reading.sweeps).at(numbers)
    normal, _ = normal_equations([_misfits(reading), held.weighted(np.full(len(held.residuals), FIRM))], len(numbers))
    slopes = np.zeros((len(levels.values), len(numbers)))
    np.add.at(slopes, (np.arange(len(slopes))[:, None], levels.columns), levels.factors)
    similar = np.column_stack([levels.groups[:, None] == np.arange(3), levels.values])
    slopes = (slopes - similar @ np.linalg.lstsq(similar, slopes)[0])[levels.kinds != CENTRE]
    return float(
        np.sqrt(np.vecdot(slopes, np.linalg.solve(normal + np.diag(_spreads(reading) ** -2), slopes.T).T).max())
    )


def _spreads(reading: Redrawing) -> Floats:
    """Of each number, before it is measured. An oblique view is not turned."""
    spreads = np.full(conditions.offsets_of(reading.sweeps)[-1] + VIEW, STRIDE)
    spreads[-VIEW:-2] *= 1e-9 if reading.view.is_oblique else 1
    return spreads


def _candidates(reading: Redrawing, numbers: Floats) -> Candidates:
    needed, tangents = conditions.structure_of(reading.sweeps)
    spokes = norms(numbers[tangents.columns[:, :2]] - numbers[tangents.columns[:, 2:4]])
    tangents = tangents[np.abs(tangents.at(numbers).residuals) < KINKED * spokes]
    levels = conditions.levels_of(reading.sweeps)
    first, second, gaps = levels.neighbours()
    grazing = (levels.kinds[first] == EXTREME) | (levels.kinds[second] == EXTREME)
    odds = np.where(gaps < conditions.EXACT, HOLDING, np.where(grazing, GRAZING, SHARED))
    near = np.argsort(gaps)[: (gaps < max(1.5 * reading.tracing.reach, NEAR)).sum()]
    exact = (gaps[near] < conditions.EXACT).sum()
    equal = levels.equated(first[near], second[near])
    return Candidates.joined(
        [
            Candidates.of(needed, 1.0, REQUIRED),
            Candidates.of(equal[np.arange(exact)], 1.0, odds[near[:exact]]),
            Candidates.of(conditions.squarings(reading.sweeps, LEANING), 1.0, SQUARE),
            Candidates.of(tangents, 1.0, SMOOTH),
            Candidates.of(equal[np.arange(exact, len(near))], 1.0, odds[near[exact:]]),
        ]
    )


def _misfits(reading: Redrawing) -> Equations:
    """Of the ink that the reading explains, in standard errors."""
    ink, match = reading.tracing.ink, reading.match
    used = match.partners >= 0
    samples, offsets = reading.samples[match.partners[used]], conditions.offsets_of(reading.sweeps)
    # Across the line and not the ink, so that sliding along the line counts for nothing, whatever causes it.
    runs = unit(samples[:, TANGENT : TANGENT + 3] @ reading.view.matrix.T)
    normals = runs[:, ::-1] * [-1, 1] * np.sign(np.vecdot(runs, ink.tangents[used]))[:, None]
    columns, slopes = np.zeros((len(samples), 12 + VIEW), np.int64), np.zeros((len(samples), 12 + VIEW))
    ways = normals @ reading.view.matrix
    usable = _linearise(packed(reading.sweeps), offsets, samples, ways, columns, slopes)
    columns[:, -VIEW:] = offsets[-1] + np.arange(VIEW)
    slopes[:, -VIEW:] = np.hstack([np.cross(samples[:, POINT : POINT + 3], ways), normals])
    weights = (
        usable
        * np.sqrt((1 - match.ink_misses[used]) * ink.lengths[used] / reading.tracing.wavelength)
        / reading.tracing.noise
    )
    return Equations(columns, slopes, match.offsets[used]).weighted(weights)


@kernel
def _linearise(body: Packed, offsets: Ints, samples: Floats, ways: Floats, columns: Ints, slopes: Floats) -> Floats:
    """How far each sample moves in its given way as its faces move. Returns 0 for those where that is unknown."""
    usable = np.zeros(len(samples))
    for k in range(len(samples)):
        point, way = (samples[k, 0], samples[k, 1], samples[k, 2]), (ways[k, 0], ways[k, 1], ways[k, 2])
        sweep, face = int(samples[k, FACES]), int(samples[k, FACES + 1])
        other, met = int(samples[k, FACES + 2]), int(samples[k, FACES + 3])
        one = normal_of(body.heads, body.sides, sweep, face, point)
        if met == NO_FACE:
            usable[k] = 1
            _face_slopes(
                body.heads, body.sides, sweep, face, offsets[sweep], point, one, inner(way, one), columns[k], slopes[k]
            )
            continue
        two = normal_of(body.heads, body.sides, other, met, point)
        cosine = inner(one, two)
        if abs(cosine) < 0.98:
            usable[k] = 1
            first = (inner(way, one) - cosine * inner(way, two)) / (1 - cosine**2)
            second = inner(way, two) - cosine * first
            _face_slopes(body.heads, body.sides, sweep, face, offsets[sweep], point, one, first, columns[k], slopes[k])
            _face_slopes(
                body.heads, body.sides, other, met, offsets[other], point, two, second, columns[k, 6:], slopes[k, 6:]
            )
        elif sweep == other and min(face, met) >= 0:
            usable[k] = 1
            _corner_slopes(body.heads, sweep, face, offsets[sweep], point, way, columns[k], slopes[k])
    return usable


@kernel
def _corner_slopes(
    heads: Floats, sweep: int, face: int, start: int, point: Vector, way: Vector, columns: Ints, slopes: Floats
) -> None:
    """A tangent edge is not fixed by its faces, but by the corner of the profile that sweeps it."""
    (u, v, _), (way_u, way_v, way_along) = parted(int(heads[sweep, AXIS]), point), parted(int(heads[sweep, AXIS]), way)
    corner, place = (
        start + 5 * (face - int(heads[sweep, FIRST])),
        start + 5 * int(heads[sweep, LAST] - heads[sweep, FIRST]),
    )
    columns[0], columns[1], slopes[0], slopes[1] = corner, corner + 1, way_u, way_v
    if heads[sweep, TURNED]:
        columns[2], columns[3], slopes[2], slopes[3] = place, place + 1, way_u, way_v
        u, v = u - heads[sweep, PLACE], v - heads[sweep, PLACE + 1]
        slopes[0], slopes[1] = (way_u * u + way_v * v) / (math.hypot(u, v) + 1e-12), way_along


@kernel
def _face_slopes(
    heads: Floats,
    sides: Floats,
    sweep: int,
    face: int,
    start: int,
    point: Vector,
    normal: Vector,
    scale: float,
    columns: Ints,
    slopes: Floats,
) -> None:
    axis, count = int(heads[sweep, AXIS]), int(heads[sweep, LAST] - heads[sweep, FIRST])
    place, side = start + 5 * count, face - int(heads[sweep, FIRST])
    if face < 0:
        columns[0], slopes[0] = (place, -scale) if face == BOTTOM else (place + 1, scale)
        return
    (u, v, along), (out_u, out_v, out_along) = parted(axis, point), parted(axis, normal)
    if heads[sweep, TURNED]:
        columns[4], columns[5], slopes[4], slopes[5] = place, place + 1, scale * out_u, scale * out_v
        u, v = u - heads[sweep, PLACE], v - heads[sweep, PLACE + 1]
        radius = math.hypot(u, v) + 1e-12
        u, v, out_u, out_v = radius, along, (out_u * u + out_v * v) / radius, out_along
    first, following = start + 5 * side, start + 5 * ((side + 1) % count)
    if sides[face, R] != 0:
        columns[0], columns[1], columns[2] = first + 2, first + 3, first + RADIUS
        slopes[0], slopes[1], slopes[2] = scale * out_u, scale * out_v, scale
        return
    du, dv = sides[face, U1] - sides[face, U0], sides[face, V1] - sides[face, V0]
    share = ((u - sides[face, U0]) * du + (v - sides[face, V0]) * dv) / (du**2 + dv**2 + 1e-24)
    columns[0], columns[1], columns[2], columns[3] = first, first + 1, following, following + 1
    slopes[0], slopes[1] = scale * (1 - share) * out_u, scale * (1 - share) * out_v
    slopes[2], slopes[3] = scale * share * out_u, scale * share * out_v
