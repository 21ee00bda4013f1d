"""The cameras and the levels of noise under which the lines in sight are worth labelling."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import prod

import numpy as np
from scipy.ndimage import maximum_filter

from sketchapp.faces.noise import ROUGH, USUAL, turn
from sketchapp.geometry.arrays import Floats, unit
from sketchapp.geometry.camera import Projection
from sketchapp.solver import priors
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
from sketchapp.solver.search.reading import viewpoint_cost
from sketchapp.solver.sight.arrangement import Arrangement
from sketchapp.solver.sight.convex import regular_nearness
from sketchapp.solver.sight.labelling import axis_costs

FEW_LINES = 24  # no more than these may look steady by luck
MOST_SWEPT = 5
LOW_EYE = np.radians(5)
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


def viewpoints(arrangement: Arrangement) -> list[Viewpoint]:
    """Most hopeful first."""
    found: list[Viewpoint] = []
    for view, noise, bonus in _guesses(arrangement):
        view = _fitted(arrangement, view, noise)
        if not any(other.noise == noise and _is_same(view, other.view, noise) for other in found):
            prior = _cost(view, noise) - bonus
            found.append(Viewpoint(view, noise, prior, prior + _least_cost(arrangement, view, noise)))
    found += [_from_below(each) for each in found if each.view.family in (ORTHOGRAPHIC, OBLIQUE)]
    return sorted(found, key=lambda each: each.hope)


def _guesses(arrangement: Arrangement) -> Iterator[tuple[CameraGuess, float, float]]:
    """Each with its noise, and with any evidence for it that its axes will not show."""
    sketch, lines = arrangement.sketch, np.unique(arrangement.lines[~arrangement.bridges], axis=0)
    parallel = starts.parallel_views(sketch, Body([], lines, closed=False))
    yield from ((view, sketch.noise, 0.0) for view in parallel)
    if sketch.allows(Projection.ORTHOGRAPHIC):
        yield from _by_polygon(arrangement)
    if sketch.is_rough or not parallel or (len(lines) <= FEW_LINES and sketch.noise > USUAL):
        rough = max(sketch.noise, 2 * ROUGH)
        yield from ((view, rough, 0.0) for view in _swept(arrangement, rough))
    if sketch.allows(Projection.PERSPECTIVE) and (
        sketch.noise > USUAL or sketch.hints.camera == Projection.PERSPECTIVE
    ):
        finer = sketch.as_precise_as(max(float(np.clip(sketch.noise, 2e-3, 4e-3)), sketch.least_noise))
        rivals = [view.settings for view in parallel if view.family == ORTHOGRAPHIC]
        yield from ((view, finer.noise, 0.0) for view in ([] if finer.is_rough else perspective_views(finer, rivals)))


def _swept(arrangement: Arrangement, noise: float) -> Iterator[CameraGuess]:
    """Rough lines make no clear bundles, so every parallel camera on a grid is tried, and the local bests are kept."""
    sketch, lines = arrangement.sketch, arrangement.lines
    headings, slacks = arrangement.headings[::2], sketch.slack(lines, noise)
    shares = np.minimum(arrangement.lengths / sketch.drawn_lengths(lines), 1) * ~arrangement.bridges
    circle = np.radians(np.arange(180))
    kinship = (
        1
        + priors.AXIS_ODDS
        * np.sqrt(np.pi / 2)
        / slacks
        / (1 + (turn(circle[:, None], headings) / slacks) ** 2 / 4) ** 2.5
    )
    gains = np.log(kinship) * shares  # (180, s): for each line, of an axis at each whole degree
    peaks = []
    for family in _SWEEPS:
        if sketch.allows(family.projection):
            settings, degrees, costs = _grid(family)
            each = gains[degrees]
            scores = each.max(axis=-2).sum(axis=-1) - costs
            for place in np.argwhere(scores == maximum_filter(scores, 3, mode="nearest")):
                peaks.append((scores[*place], CameraGuess(family, settings[*place])))
    yield from (view for _, view in sorted(peaks, key=lambda peak: -peak[0])[:MOST_SWEPT])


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


def _by_polygon(arrangement: Arrangement) -> Iterator[tuple[CameraGuess, float, float]]:
    """A regular polygon of five or more sides is squashed in a way that shows how its plane is tilted."""
    sketch = arrangement.sketch
    for outline, *_ in arrangement.regions[:6]:
        corners = [
            dart
            for dart, last in zip(outline, np.roll(outline, 1), strict=True)
            if (arrangement.lines[dart // 2] != arrangement.lines[last // 2]).any()
        ]
        if (count := len(corners)) < 5:
            continue
        page = arrangement.page[arrangement.ends.ravel()[corners]]
        nearness, error = regular_nearness(page)
        if error > min(
            1.5 * sketch.noise + 5e-4, 0.12 * np.linalg.svd(page - page.mean(axis=0))[1][1] * np.sqrt(2 / count)
        ):
            continue
        for sign in (1, -1):
            points = np.column_stack([page, sign * nearness])
            sides = np.roll(points, -1, axis=0) - points
            normal = unit(np.cross(points - points.mean(axis=0), sides).sum(axis=0))
            first = sides[np.abs(unit(sides)[:, 0]).argmin()]
            first = unit(first - first @ normal * normal)
            settings = camera_model.facing(np.column_stack([first, np.cross(normal, first), normal]))
            if settings[ELEVATION] > 0:
                yield CameraGuess(ORTHOGRAPHIC, settings), sketch.noise, priors.REGULAR_SIDE * count
        return


def _fitted(arrangement: Arrangement, view: CameraGuess, noise: float) -> CameraGuess:
    """By Gauss-Newton, so that the axes best suit the lines that seem to follow them."""
    if view.family not in _SWEEPS:
        return view
    settings, free = view.settings.copy(), list(_SWEEPS[view.family])
    slacks = np.hypot(arrangement.sketch.slack(arrangement.lines, noise), 1e-4)
    costs = axis_costs(arrangement, view, noise)[0]
    used = (costs.min(axis=1) < 0) & ~arrangement.bridges
    axes, weights = costs.argmin(axis=1)[used], 1 / slacks[used]
    nudges = np.vstack([np.zeros(len(settings)), 1e-6 * np.eye(len(settings))[free]])
    x, y, _ = np.array(camera_model.axis_directions((settings + nudges).T, 0.0, 0.0, 0.0)).transpose(1, 2, 0)
    misses = turn(arrangement.headings[::2][used], np.arctan2(y, x)[:, axes]) * weights
    slopes = (misses[1:] - misses[0]) / 1e-6
    settings[free] -= np.linalg.solve(slopes @ slopes.T + 100 * np.eye(len(free)), slopes @ misses[0])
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
    """With what fitting each free setting earns a line for nothing."""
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


def _least_cost(arrangement: Arrangement, view: CameraGuess, noise: float) -> float:
    return float(np.minimum(axis_costs(arrangement, view, noise)[0].min(axis=1), 0).sum())


def _is_same(first: CameraGuess, second: CameraGuess, noise: float) -> bool:
    turns = np.abs(camera_model.rotation(first.settings).T @ camera_model.rotation(second.settings)).max(axis=1)
    slant = abs(first.settings[SLANT] - second.settings[SLANT])
    return first.family == second.family and max(np.arccos(min(turns.min(), 1)), slant) < 3 * noise + 1e-3


def _from_below(viewpoint: Viewpoint) -> Viewpoint:
    state = camera_model.reversed_in_depth(camera_model.state_from(np.empty((0, 3)), viewpoint.view.settings))
    view = CameraGuess(viewpoint.view.family, camera_model.settings_of(state))
    return Viewpoint(view, viewpoint.noise, viewpoint.prior + priors.FROM_BELOW, viewpoint.hope + priors.FROM_BELOW)
