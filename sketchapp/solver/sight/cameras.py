"""The cameras and the levels of noise under which the lines in sight are worth labelling."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import product
from math import prod

import numpy as np
from scipy.ndimage import maximum_filter

from sketchapp.faces.noise import PRECISE, ROUGH, USUAL, turn
from sketchapp.geometry.arrays import Flags, Floats, Ints, unit
from sketchapp.geometry.camera import Projection
from sketchapp.solver.initialisation import starts
from sketchapp.solver.initialisation.camera_estimation import perspective_views, usual_depth_scale
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.camera_model import (
    AZIMUTH,
    DEPTH_SCALE,
    ELEVATION,
    EYE_LEVEL,
    OBLIQUE,
    ORTHOGRAPHIC,
    ROLL,
    SLANT,
    CameraGuess,
)
from sketchapp.solver.priors import USUAL_ELEVATION, VIEW_SPREAD
from sketchapp.solver.search.reading import viewpoint_cost
from sketchapp.solver.sight import priors
from sketchapp.solver.sight.arrangement import Arrangement
from sketchapp.solver.sight.axes import axis_costs
from sketchapp.solver.sight.convex import regular_nearness
from sketchapp.solver.sight.plane_filter import ASLANT

PERSPECTIVE_NOISE = 2e-3, 4e-3  # converging lines spoil the first estimate, so it is kept within these
STEADIEST = 2e-3  # a hand that seems to have less noise than this has had luck with a few parallels
MOST_UPRIGHT, PLAIN_LENGTH = 3, 1.2  # the second is in diagonals
MOST_SWEPT, MOST_EXTRUSIONS, MOST_EXTRUDED_FACES = 5, 3, 8
ROUGH_ROLL = 0.5  # radians: a rough polygon that seems to lean by less is level
LOW_EYE = np.radians(5)
ISOMETRIC = CameraGuess(ORTHOGRAPHIC, np.r_[np.pi / 4, np.arctan(np.sqrt(0.5)), np.zeros(camera_model.SETTINGS - 2)])
_SWEEPS: dict[camera_model.CameraFamily, dict[int, np.ndarray]] = {
    ORTHOGRAPHIC: {AZIMUTH: np.arange(7.5, 85, 5), ELEVATION: np.arange(3, 64, 6), ROLL: np.arange(-40, 41, 10)},
    EYE_LEVEL: {AZIMUTH: np.arange(35, 56, 10), ROLL: np.arange(-10, 11, 5)},
    OBLIQUE: {SLANT: np.arange(15, 166, 6), ROLL: np.arange(-20, 21, 10)},
}


@dataclass(frozen=True, eq=False)
class Viewpoint:
    view: CameraGuess
    noise: float
    prior: float  # nats, as a cost
    hope: float  # the least that a labelling could cost, with the prior
    allowed: Flags  # (s, 4): the axes that each segment may follow, and lastly whether it may follow none
    extruded: int | None = None  # the axis that every line follows or is square to
    regular: bool = False  # whether the face that is drawn out is a regular polygon


@lru_cache(maxsize=2)
def viewpoints(arrangement: Arrangement, rough: bool) -> list[Viewpoint]:
    """The viewpoints that leave each line free to follow any axis or none, most hopeful first."""
    found: list[Viewpoint] = []
    anything = np.ones((len(arrangement.ends), 4), bool)
    matches: list[Ints] = []
    for view, noise, bonus in (_for_a_rough_hand if rough else _for_a_steady_hand)(arrangement):
        view = _fitted(arrangement, view, noise, anything)
        costs = np.column_stack([axis_costs(arrangement, view, noise)[0], np.zeros(len(anything))])
        match = np.array([0, 0, 2, ASLANT])[costs.argmin(axis=1)]
        if not any(
            other.noise == noise and _is_same(view, other.view, noise * (1 if rough or (match != own).any() else 4))
            for other, own in zip(found, matches, strict=True)
        ):
            prior = _cost(view, noise) - bonus
            found.append(Viewpoint(view, noise, prior, prior + float(costs.min(axis=1).sum()), anything))
            matches.append(match)
    found += [_from_below(each) for each in found if each.view.family in (ORTHOGRAPHIC, OBLIQUE)]
    return sorted(found, key=lambda each: each.hope)


def extrusions(arrangement: Arrangement, noise: float) -> list[Viewpoint]:
    """The viewpoints under which a rough drawing of few faces is best explained as one face drawn out along an axis."""
    if not (caps := list(_leaving_lines(arrangement))):
        return []
    gains, found, underside = _gains(arrangement, noise), [], arrangement.underside(0.85)
    free, leaves = np.logaddexp(0, gains), np.transpose(caps)
    shares = _shares(arrangement)[:, None]
    for family, axis in product(_SWEEPS, (0, 1)):
        if arrangement.sketch.allows(family.projection):
            settings, degrees, costs = _grid(family)
            along, level, upright = degrees.reshape(-1, 3).T[[axis, 1 - axis, 2]]
            across = np.where(underside, gains[level], np.maximum(free[level], free[upright]))
            scores = gains[along] @ (shares * leaves) + across @ (shares * ~leaves) - costs.reshape(-1, 1)
            for leaving, own in zip(caps, scores.T, strict=True):
                allowed = leaving[:, None] == (np.arange(4) == axis)
                allowed[underside & ~leaving, 2:] = False  # it stands on the ground
                view = CameraGuess(family, settings.reshape(len(own), -1)[own.argmax()])
                found.append((own.max(), view, allowed, axis))
    regular: list[Viewpoint] = []
    for view, _, _ in _by_polygon(arrangement, noise):
        for leaving in caps:
            costs = axis_costs(arrangement, view, noise)[0][leaving, 2]
            if np.isfinite(costs).all() and costs.sum() < 0:
                allowed = np.arange(4) == np.where(leaving, 2, ASLANT)[:, None]
                regular = [Viewpoint(view, noise, _cost(view, noise), 0.0, allowed, 2, regular=True)]
    best = sorted(found, key=lambda each: -each[0])[:MOST_EXTRUSIONS]
    return regular + [
        Viewpoint(_fitted(arrangement, view, noise, allowed), noise, _cost(view, noise), -score, allowed, axis)
        for score, view, allowed, axis in best
    ]


def _leaving_lines(arrangement: Arrangement) -> Iterator[Flags]:
    """For each region, and each two together as a gable is with its wall: the segments that leave it, if it could be
    the end of an extrusion. No two of them meet, and all lead the same way."""
    sides, count = arrangement.sides, len(arrangement.regions)
    pairs = {(min(pair), max(pair)) for pair in sides.tolist() if min(pair) >= 0}
    for cap in [*((region,) for region in range(count)), *sorted(pairs)] if count <= MOST_EXTRUDED_FACES else []:
        on_cap = np.isin(arrangement.ends, arrangement.ends[np.isin(sides, cap).any(axis=1)])
        leaving = on_cap.sum(axis=1) == 1
        ways = np.exp(1j * arrangement.headings.reshape(-1, 2)[leaving][on_cap[leaving]])
        if len(ways) > 1 and np.bincount(arrangement.ends[leaving].ravel()).max() == 1 and abs(ways.mean()) > 0.9:
            yield leaving


def _for_a_steady_hand(arrangement: Arrangement) -> Iterator[tuple[CameraGuess, float, float]]:
    """Each with its noise, and with any evidence for it that its axes will not show."""
    # Many short lines, each a little off, can make a steady hand seem rough.
    sketch = arrangement.sketch
    steady = sketch.as_precise_as(max(USUAL, sketch.least_noise)) if sketch.is_rough else sketch
    if steady.is_rough:
        return
    if 2 * PRECISE < steady.noise < STEADIEST:
        steady = steady.as_precise_as(STEADIEST)
    lines = np.unique(arrangement.lines[~arrangement.bridges], axis=0)
    parallel = starts.parallel_views(steady, Body([], lines, closed=False))
    if steady.noise < PRECISE and sketch.allows(Projection.ORTHOGRAPHIC):
        follows = axis_costs(arrangement, ISOMETRIC, steady.noise)[0] < 0
        if follows[:, :2].any():
            yield ISOMETRIC, steady.noise, priors.ISOMETRIC
    yield from ((view, steady.noise, 0.0) for view in parallel)
    if not (parallel and _is_plain(arrangement, parallel[0], steady.noise)):
        yield from ((view, steady.noise, 0.0) for view in _upright(arrangement, steady.noise))
    yield from _by_polygon(arrangement, steady.noise)
    finer = sketch.as_precise_as(max(float(np.clip(sketch.noise, *PERSPECTIVE_NOISE)), sketch.least_noise))
    converging = sketch.noise > USUAL or sketch.hints.camera == Projection.PERSPECTIVE
    if sketch.allows(Projection.PERSPECTIVE) and converging:
        rivals = [view.settings for view in parallel if view.family == ORTHOGRAPHIC]
        yield from ((view, finer.noise, 0.0) for view in perspective_views(finer, rivals))


def _is_plain(arrangement: Arrangement, view: CameraGuess, noise: float) -> bool:
    """Whether the camera is upright, and each of its axes is followed by several long lines."""
    lengths = arrangement.lengths @ (axis_costs(arrangement, view, noise)[0] < 0)
    return bool(abs(view.settings[ROLL]) < priors.USUAL_TILT and lengths.min() > PLAIN_LENGTH)


def _upright(arrangement: Arrangement, noise: float) -> Iterator[CameraGuess]:
    """Cameras with no roll. Any two lines that slope opposite ways could be level and square, which fixes one. The few
    that suit most lines are kept. Unlike bundles, this needs no line to be upright, or parallel to another."""
    if not arrangement.sketch.allows(Projection.ORTHOGRAPHIC):
        return
    slacks = np.hypot(arrangement.sketch.slack(arrangement.lines, noise), noise)
    surest = np.argsort(slacks + arrangement.bridges, kind="stable")[:40]
    headings, slacks, underside = arrangement.headings[::2][surest], slacks[surest], arrangement.underside(0.3)[surest]
    slopes = np.tan(headings)
    squares = -np.outer(slopes, slopes) * (slopes[:, None] < 0)  # of the elevation's sine
    first, second = np.nonzero((squares > 0.03) & (squares < 0.7))
    offsets = turn(headings[:, None], headings) / np.hypot(slacks[:, None], slacks)
    shares = _shares(arrangement)[surest] * (1 + underside / 2)
    support = np.exp(-(offsets**2) / 4) @ (shares * np.log1p(0.3 / slacks))
    elevations = np.arcsin(np.sqrt(squares[first, second]))
    merits = support[first] + support[second] - ((elevations - USUAL_ELEVATION) / VIEW_SPREAD) ** 2
    grounded = underside[first] & underside[second]
    if grounded.any():  # most solids stand on a base, so its likeliest corner goes first
        merits[np.where(grounded, merits, -np.inf).argmax()] = np.finfo(float).max
    for _ in range(MOST_UPRIGHT * bool(len(merits))):
        if np.isfinite(merits[best := merits.argmax()]):
            settings = np.zeros(camera_model.SETTINGS)
            settings[[AZIMUTH, ELEVATION]] = (
                np.arctan(-slopes[first[best]] / np.sin(elevations[best])),
                elevations[best],
            )
            yield CameraGuess(ORTHOGRAPHIC, settings)
            merits[np.hypot(offsets[first, first[best]], offsets[second, second[best]]) < 2.5] = -np.inf


def _for_a_rough_hand(arrangement: Arrangement) -> Iterator[tuple[CameraGuess, float, float]]:
    noise = max(arrangement.sketch.noise, 2 * ROUGH)
    yield from _by_polygon(arrangement, noise)
    yield from ((view, noise, 0.0) for view in _swept(arrangement, noise))


def _swept(arrangement: Arrangement, noise: float) -> Iterator[CameraGuess]:
    """Rough lines make no clear bundles, so every parallel camera on a grid is tried, and the local bests are kept."""
    sketch, gains = arrangement.sketch, np.logaddexp(0, _gains(arrangement, noise)) * _shares(arrangement)
    peaks = []
    for family in _SWEEPS:
        if sketch.allows(family.projection):
            settings, degrees, costs = _grid(family)
            each = gains[degrees]
            scores = each.max(axis=-2).sum(axis=-1) - costs
            for place in np.argwhere(scores == maximum_filter(scores, 3, mode="nearest")):
                peaks.append((scores[*place], CameraGuess(family, settings[*place])))
    yield from (view for _, view in sorted(peaks, key=lambda peak: -peak[0])[:MOST_SWEPT])


def _gains(arrangement: Arrangement, noise: float) -> Floats:
    """(180, s): the log odds that each segment follows an axis, were that at each whole degree."""
    slacks = arrangement.sketch.slack(arrangement.lines, noise)
    offsets = turn(np.radians(np.arange(180))[:, None], arrangement.headings[::2]) / slacks
    return np.log(priors.AXIS_ODDS * np.sqrt(np.pi / 2) / slacks) - 2.5 * np.log1p(offsets**2 / 4)


def _shares(arrangement: Arrangement) -> Floats:
    """Each segment's share of its whole line."""
    return (
        np.minimum(arrangement.lengths / arrangement.sketch.drawn_lengths(arrangement.lines), 1) * ~arrangement.bridges
    )


@cache
def _grid(family: camera_model.CameraFamily) -> tuple[Floats, np.ndarray, Floats]:
    """The settings at each place on the family's grid, its axes' headings in whole degrees, and its cost."""
    sweep = _SWEEPS[family]
    settings = np.zeros((prod(map(len, sweep.values())), camera_model.SETTINGS))
    settings[:, list(sweep)] = np.radians(list(product(*sweep.values())))
    settings[:, DEPTH_SCALE] = 0.7 * (family == OBLIQUE)
    settings[:, ELEVATION] += LOW_EYE * (family == EYE_LEVEL)
    x, y, _ = np.array(camera_model.axis_directions(settings.T, 0.0, 0.0, 0.0)).transpose(1, 2, 0)
    costs = np.array([_cost(CameraGuess(family, own), 2 * ROUGH) for own in settings])
    shape = [len(values) for values in sweep.values()]
    degrees = np.round(np.degrees(np.arctan2(y, x))).astype(int) % 180
    return settings.reshape([*shape, -1]), degrees.reshape([*shape, 3]), costs.reshape(shape)


def fewest_regular_sides(noise: float) -> int:
    """How many sides show a polygon to be regular. Any parallelogram could be a square, and any rough gable a
    pentagon."""
    return 6 if noise > ROUGH else 5


def _by_polygon(arrangement: Arrangement, noise: float) -> Iterator[tuple[CameraGuess, float, float]]:
    """A regular polygon is squashed in a way that shows how its plane is tilted."""
    for outline, *_ in arrangement.regions[:6] if arrangement.sketch.allows(Projection.ORTHOGRAPHIC) else []:
        corners = [
            dart
            for dart, last in zip(outline, np.roll(outline, 1), strict=True)
            if (arrangement.lines[dart // 2] != arrangement.lines[last // 2]).any()
        ]
        if (count := len(corners)) < fewest_regular_sides(noise):
            continue
        page = arrangement.page[arrangement.ends.ravel()[corners]]
        nearness, error = regular_nearness(page)
        if error > min(1.5 * noise + 5e-4, 0.2 * np.linalg.svd(page - page.mean(axis=0))[1][1] * np.sqrt(2 / count)):
            continue
        for sign in (1, -1):
            points = np.column_stack([page, sign * nearness])
            sides = np.roll(points, -1, axis=0) - points
            normal = unit(np.cross(points - points.mean(axis=0), sides).sum(axis=0))
            first = sides[np.abs(unit(sides)[:, 0]).argmin()]
            first = unit(first - first @ normal * normal)
            settings = camera_model.facing(np.column_stack([first, np.cross(normal, first), normal]))
            if settings[ELEVATION] > 0:
                if noise > ROUGH and abs(settings[ROLL]) < ROUGH_ROLL:
                    settings[ROLL] = 0
                yield CameraGuess(ORTHOGRAPHIC, settings), noise, priors.REGULAR_SIDE * count
        return


def _fitted(arrangement: Arrangement, view: CameraGuess, noise: float, allowed: Flags) -> CameraGuess:
    """The camera after a Gauss-Newton step, so that its axes best suit the lines that seem to follow them."""
    if view.family not in _SWEEPS:
        return view
    settings, free = view.settings.copy(), list(_SWEEPS[view.family])
    slacks = np.hypot(arrangement.sketch.slack(arrangement.lines, noise), 1e-4)
    costs = np.where(allowed[:, :3], axis_costs(arrangement, view, noise)[0], np.inf)
    used = (costs.min(axis=1) < 0) & ~arrangement.bridges
    axes, weights = costs.argmin(axis=1)[used], 1 / slacks[used]
    nudges = np.vstack([np.zeros(len(settings)), 1e-6 * np.eye(len(settings))[free]])
    x, y, _ = np.array(camera_model.axis_directions((settings + nudges).T, 0.0, 0.0, 0.0)).transpose(1, 2, 0)
    misses = turn(arrangement.headings[::2][used], np.arctan2(y, x)[:, axes]) * weights
    slopes = (misses[1:] - misses[0]) / 1e-6
    # A steady hand that is nearly upright is quite so.
    upright = (np.array(free) == ROLL) * (noise <= ROUGH and abs(settings[ROLL]) < priors.USUAL_TILT) / noise**2
    stiffness = slopes @ slopes.T + np.diag(100 + 10 * upright)
    settings[free] -= np.linalg.solve(stiffness, slopes @ misses[0] + 10 * upright * settings[free])
    if view.family == OBLIQUE:
        extents = np.array(
            [
                arrangement.sketch.drawn_lengths(arrangement.lines[used][axes == axis]).max(initial=1e-3)
                for axis in range(3)
            ]
        )
        settings[DEPTH_SCALE] = arrangement.sketch.hints.depth_scale or usual_depth_scale(extents[1], extents[::2])
    return CameraGuess(view.family, settings)


def _cost(view: CameraGuess, noise: float) -> float:
    """A camera's price in nats, with what fitting each free setting earns a line for nothing."""
    fitting = np.log(1 / np.hypot(4 * noise, priors.SUREST_HEADING))
    tilt = min((view.settings[ROLL] / np.hypot(priors.USUAL_TILT, 2 * noise)) ** 2 / 2, priors.TILTED + fitting)
    return float(
        viewpoint_cost(view)
        + face_on_cost(view.settings)
        + tilt
        + fitting * (2 if view.family == ORTHOGRAPHIC or view.settings[camera_model.CONVERGENCE] else 1)
    )


def face_on_cost(settings: Floats) -> float:
    """People turn a solid so that two of its sides show."""
    if not settings[ELEVATION]:
        return 0.0
    return float(priors.FACE_ON * np.cos(2 * settings[AZIMUTH]) ** 8)


def hope_of(arrangement: Arrangement, view: CameraGuess, noise: float) -> float:
    """The least that a labelling under this camera could cost, with the camera's own price."""
    return _cost(view, noise) + float(np.minimum(axis_costs(arrangement, view, noise)[0].min(axis=1), 0).sum())


def footing(arrangement: Arrangement, view: CameraGuess, noise: float) -> float:
    """The length of the outline's underside that follows the level axes."""
    follows = (axis_costs(arrangement, view, noise)[0][:, :2] < 0).any(axis=1)
    return float(arrangement.lengths @ (follows & arrangement.underside(0.1)))


def _is_same(first: CameraGuess, second: CameraGuess, noise: float) -> bool:
    turns = np.abs(camera_model.rotation(first.settings).T @ camera_model.rotation(second.settings)).max(axis=1)
    slant = abs(first.settings[SLANT] - second.settings[SLANT])
    return first.family == second.family and max(np.arccos(min(turns.min(), 1)), slant) < 3 * noise + 1e-3


def _from_below(viewpoint: Viewpoint) -> Viewpoint:
    state = camera_model.reversed_in_depth(camera_model.state_from(np.empty((0, 3)), viewpoint.view.settings))
    view = CameraGuess(viewpoint.view.family, camera_model.settings_of(state))
    return replace(
        viewpoint, view=view, prior=viewpoint.prior + priors.FROM_BELOW, hope=viewpoint.hope + priors.FROM_BELOW
    )
