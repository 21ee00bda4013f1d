"""The depths at which a proposed sweep would sit flush with a body, and whether it would add to it or cut it."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from sketchapp.curved.conditions import CENTRE, EXTREME, FACE, RADII, levels_of
from sketchapp.curved.csg import bounds, contains, packed
from sketchapp.curved.outlines import Corner, LooseSweep, reshaped, ring_of
from sketchapp.curved.readings import Redrawing
from sketchapp.curved.views import ParallelView
from sketchapp.geometry.arrays import Floats, norms, unit
from sketchapp.geometry.sweeps import Sweep

MOST_DEPTHS = 12
PROBES, GOLDEN_ANGLE = 36, np.pi * (3 - np.sqrt(5))
VOTE, AS_DRAWN = 0.08, 0.25  # beside the share of its surface that is flush
COAXIAL, CENTRED = 1.8, 0.7  # votes, where a face that is level with another has 1
MIXED = 0.2  # a sweep that is this far from wholly in or out of the body is tried both ways


def seatings(proposal: LooseSweep, view: ParallelView, reading: Redrawing, count: int) -> Iterator[tuple[Sweep, ...]]:
    """The body with the sweep in each of its `count` likeliest places. It was proposed in `view`."""
    sweep, reach, axis = proposal.sweep, reading.tracing.reach, proposal.sweep.axis
    shifts, votes = _shifts(proposal, view, reading)
    rows = [
        (k, *ends, votes[k] * VOTE + bonus)
        for k, shift in enumerate(shifts)
        for ends, bonus in _extents(proposal, shift[axis], reading)
    ]
    if not rows:
        return
    table = np.array(rows)
    which, extents = table[:, 0].astype(int), table[:, 1:3]
    across, shares, lifts = _probes(sweep, 0.7 * reach)
    points = np.empty((len(rows), *shares.shape, 3))
    points[..., sweep.across] = across + shifts[which][:, None, None, sweep.across]
    points[..., axis] = extents[:, :1, None] + shares * np.diff(extents)[:, None] + lifts
    within, without = contains(packed(reading.sweeps), points.reshape(-1, 3)).reshape(points.shape[:-1]).swapaxes(0, 1)
    buried, flush = within.mean(axis=1), (within != without).mean(axis=1)
    merits = np.where((flush > 0) | ((buried > 0) & (buried < 1)), flush + table[:, 3], -np.inf)
    for row in np.argsort(-merits)[: min(count, np.isfinite(merits).sum())]:
        seated = snapped(stretched(shifted(sweep, shifts[which[row]]), *extents[row]), reading, reach)
        if seated is not None and buried[row] < 1 - MIXED:
            yield _added(reading.sweeps, seated, points[row, 0])
        if seated is not None and buried[row] > MIXED:
            yield *reading.sweeps, replace(seated, adds=False)


def _added(sweeps: tuple[Sweep, ...], new: Sweep, inner: Floats) -> tuple[Sweep, ...]:
    """It goes before the cuts, so that it does not fill them, unless it stands in one."""
    first_cut = next((k for k, sweep in enumerate(sweeps) if not sweep.adds), len(sweeps))
    cuts = [replace(sweep, adds=True) for sweep in sweeps if not sweep.adds]
    if cuts and contains(packed(cuts), inner).mean() > 0.5:
        return *sweeps, new
    return *sweeps[:first_cut], new, *sweeps[first_cut:]


def _shifts(proposal: LooseSweep, view: ParallelView, reading: Redrawing) -> tuple[Floats, Floats]:
    """(k, 3) moves along the line of sight that bring a face or a centre level with the body's, and how many do."""
    sweep, eye, reach = proposal.sweep, reading.view.eye, reading.tracing.reach
    # The view has been refined since, so the sweep is first brought back to its place on the page.
    matrix, middle = reading.view.matrix, bounds(sweep).mean(axis=0)
    start = np.linalg.lstsq(matrix, (view.matrix - matrix) @ middle + view.shift - reading.view.shift)[0]
    ours, theirs = _distinct((sweep,), reach / 2), _distinct(reading.sweeps, 1e-6)
    if proposal.rise == 0:
        ours = ours[(ours[:, 0] != sweep.axis) | (ours[:, 2] == 0)]
    own, other = np.nonzero((ours[:, None, :2] == theirs[:, :2]).all(axis=2))
    axes = ours[own, 0].astype(int)
    depths, rates = (theirs[other, 2] - ours[own, 2] - start[axes]) / eye[axes], np.abs(eye[axes])
    agree = np.abs(depths[:, None] - depths) * rates < reach
    weights = np.where(
        ours[own, 1] == CENTRE, np.where(sweep.turned & (axes != sweep.axis), COAXIAL, CENTRED), 1.0
    ) + 0.2 * (axes == sweep.axis)
    votes, means = agree @ weights, agree @ (depths * rates**2) / (agree @ rates**2)
    boxes, shifts = np.array([bounds(each) for each in reading.sweeps if each.adds]), start + means[:, None] * eye
    low, high = bounds(sweep)[:, None, None] + shifts[:, None]
    apart = np.maximum(low - boxes[:, 1], boxes[:, 0] - high)
    apart[..., sweep.axis] *= proposal.rise is None
    touching, chosen, at = np.flatnonzero((apart.max(axis=2) < reach).any(axis=1)), list[int](), means.tolist()
    for k in touching[np.argsort(-votes[touching])].tolist():
        if len(chosen) < MOST_DEPTHS and all(abs(at[k] - at[other]) > reach for other in chosen):
            chosen.append(k)
    return shifts[chosen], votes[chosen]


@lru_cache(maxsize=4096)
def _marks(sweep: Sweep) -> Floats:
    """Rows of an axis, FACE or CENTRE, and a coordinate. The middle of its box is a centre."""
    levels = levels_of([sweep])
    rows = np.column_stack([levels.groups, np.where(levels.kinds == EXTREME, FACE, levels.kinds), levels.values])
    return np.vstack(
        [rows[levels.groups != RADII], np.column_stack([range(3), [CENTRE] * 3, bounds(sweep).mean(axis=0)])]
    )


@lru_cache(maxsize=1024)
def _distinct(sweeps: tuple[Sweep, ...], gap: float) -> Floats:
    rows = np.vstack([_marks(sweep) for sweep in sweeps])
    rows = rows[np.lexsort(rows.T[::-1])]
    return rows[np.abs(np.diff(rows, axis=0, prepend=-1)).max(axis=1) > gap]


def _extents(proposal: LooseSweep, level: float, reading: Redrawing) -> Iterator[tuple[tuple[float, float], float]]:
    """Its ends on its axis: as drawn, or carried on to each of the body's levels."""
    sweep, rise, reach = proposal.sweep, proposal.rise, reading.tracing.reach
    if rise != 0:
        low, high = bounds(sweep)[:, sweep.axis] + level
        yield (low, high), AS_DRAWN
    if rise is not None:
        for end in reading.stops.get((sweep.axis, FACE), []):
            if abs(end - level) > abs(rise) + reach and (end - level) * rise >= 0:
                yield (min(level, end), max(level, end)), -0.1 * abs(end - level)


@lru_cache(maxsize=4096)
def _probes(sweep: Sweep, offset: float) -> tuple[Floats, Floats, Floats]:
    """Points just inside and outside it: (2, n, 2) across its axis, with a share of its length and a lift."""
    ring = ring_of(sweep, 12)
    steps = np.gradient(ring, axis=1).reshape(-1, 2)
    ring, outwards = ring.reshape(-1, 2), unit(steps)[:, ::-1] * [1, -1]
    along = (norms(steps) * (ring[:, 0] if sweep.turned else 1)).cumsum()
    count = PROBES if sweep.turned else PROBES // 3
    chosen = np.searchsorted(along, (np.arange(count) + 0.5) / count * along[-1])
    ring, outwards, sides = ring[chosen], offset * outwards[chosen], np.array([[-1], [1]])
    if sweep.turned:
        angles, (low, high) = np.arange(count) * GOLDEN_ANGLE, bounds(sweep)[:, sweep.axis]
        spokes = (ring[:, 0] + sides * outwards[:, 0])[..., None] * np.column_stack([np.cos(angles), np.sin(angles)])
        return sweep.place + spokes, np.array([(ring[:, 1] - low) / (high - low)] * 2), sides * outwards[:, 1]
    # Round the bottom, the middle and the top.
    pulls, lifts = np.array([[-1, -1, -1], [-1, 1, -1]]), offset * sides * [-1, 0, 1]
    across = (ring + pulls[..., None, None] * outwards).reshape(2, -1, 2)
    return across, np.array([[0, 0.5, 1]] * 2).repeat(count, axis=1), lifts.repeat(count, axis=1)


def shifted(sweep: Sweep, shift: Floats) -> Sweep:
    along, across = shift[sweep.axis], shift[sweep.across]
    profile, step = sweep.profile.copy(), [0, along] if sweep.turned else across
    profile[:, :2] += step
    profile[profile[:, 4] != 0, 2:4] += step
    return replace(sweep, profile=profile, place=sweep.place + (across if sweep.turned else along))


def stretched(sweep: Sweep, low: float, high: float) -> Sweep:
    """With these ends on its axis. A revolution must keep its length, unless its sides are straight."""
    if not sweep.turned:
        return replace(sweep, place=np.array([low, high]))
    profile = sweep.profile.copy()
    profile[:, 1] = np.interp(profile[:, 1], bounds(sweep)[:, sweep.axis], [low, high])
    return replace(sweep, profile=profile)


def snapped(sweep: Sweep, reading: Redrawing | None, reach: float) -> Sweep | None:
    """With its coordinates made equal to the body's, and to one another, where they nearly are. None if spoilt."""
    groups, stops = [RADII, sweep.axis] if sweep.turned else sweep.across, reading.stops if reading else {}
    for tolerance in (reach, reach / 3):
        us, vs = (_pulled(sweep.profile[:, k].tolist(), stops.get((groups[k], FACE), []), tolerance) for k in range(2))
        if sweep.turned:
            us = [u * bool(old) for u, old in zip(us, sweep.profile[:, 0].tolist(), strict=True)]
            pairs = zip(sweep.place.tolist(), sweep.across, strict=True)
            place = [_pulled([value], stops.get((axis, CENTRE), []), tolerance)[0] for value, axis in pairs]
        else:
            place = _pulled(sweep.place.tolist(), stops.get((sweep.axis, FACE), []), tolerance)
        moved = list(map(Corner, map(complex, us, vs), sweep.turns.tolist()))
        if (sweep.turned or place[0] < place[1]) and (result := reshaped(replace(sweep, place=np.array(place)), moved)):
            return result
    return None


def _pulled(values: list[float], stops: list[float], tolerance: float) -> list[float]:
    """Each goes to the nearest of the sorted stops, if that is near, and is then a stop itself."""
    stops, found = [-np.inf, *stops, np.inf], []
    for value in values:
        k = bisect(stops, value)
        nearest = stops[k - 1] if value - stops[k - 1] < stops[k] - value else stops[k]
        if abs(nearest - value) >= tolerance:
            stops.insert(k, nearest := value)
        found.append(nearest)
    return found
