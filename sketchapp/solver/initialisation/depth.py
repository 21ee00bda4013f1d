"""First guesses at depth. With the page fixed, flat faces and known slopes are linear in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.linalg import eigh

from sketchapp.constraints.conditions import flat_runs
from sketchapp.constraints.linear import Equations, least_squares, normal_equations
from sketchapp.faces.noise import line_vectors
from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.kernels import kernel
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.camera_model import CONVERGENCE, axis_directions, corners_of, state_from
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing

CAMERA_DOUBT = 0.012  # radians, in the heading of a guessed axis
MIRROR_DOUBT = 0.004
LEAST_NOISE = 1e-3  # a first guess should not trust even an exact drawing further
LARGEST_SPECTRUM = 1500  # vertices
BACK_AND_FORTH = np.array([-1.0, 1.0])


@dataclass(frozen=True)
class AxisMatches:
    """For each line and each of the solid's axes, what would follow if the line ran along it. All are (m, 3)."""

    offsets: Floats  # between their headings, in standard errors
    climbs: Floats  # the change in nearness from end to end
    errors: Floats  # of the climbs


def match_axes(sketch: NormalisedDrawing, edges: Ints, settings: Floats) -> AxisMatches:
    matches = np.empty((3, len(edges), 3))
    ends, errors = sketch.page.take(edges, axis=0), sketch.slack(edges, max(sketch.noise, LEAST_NOISE))
    sways = np.hypot(errors, CAMERA_DOUBT) * sketch.drawn_lengths(edges)
    _match(ends, sways, np.ascontiguousarray(settings), matches)
    return AxisMatches(*matches)


@kernel
def _match(ends: Floats, sways: Floats, settings: Floats, matches: Floats) -> None:
    for line in range(len(ends)):
        run, rise = ends[line, 1, 0] - ends[line, 0, 0], ends[line, 1, 1] - ends[line, 0, 1]
        ways = axis_directions(settings, ends[line, 0, 0] + run / 2, ends[line, 0, 1] + rise / 2, 0.0)
        for axis in range(3):
            x, y, z = ways[axis]
            span = np.sqrt(x * x + y * y) + 1e-9
            matches[0, line, axis] = (x * rise - y * run) / span / sways[line]
            matches[1, line, axis] = (x * run + y * rise) * z / span**2
            matches[2, line, axis] = sways[line] * (1 + (z / span) ** 2)


def depth_along_axes(
    sketch: NormalisedDrawing,
    body: Body,
    settings: Floats,
    known: Floats | None = None,
    mirrors: Sequence[Equations] = (),
) -> tuple[Floats, float]:
    """Nearness, if lines that look parallel to an axis are so, and about how many nats those that agree are worth.

    The `known` depths (NaN where not; by default the pinned ones) and the `mirrors` are kept. The rest is smooth.
    """
    edges, count = body.edges, len(sketch.page)
    matches, lengths = match_axes(sketch, edges, settings), sketch.drawn_lengths(edges)
    near = np.abs(matches.offsets) < 3.5
    lines, offsets, climbs = np.nonzero(near)[0], matches.offsets[near], matches.climbs[near]
    sloping, flat = differences(edges[lines], 1 / matches.errors[near], climbs), flatness(sketch, body)
    systems = [flat, differences(edges, 0.3 / lengths), *mirrors]
    known = sketch.pins if known is None else known
    if len(held := np.flatnonzero(~np.isnan(known))):
        systems.append(Equations(held[:, None], np.ones((len(held), 1)), -known[held]).weighted(1e5))
    depth = _robustly(sloping, offsets, systems, np.full(count, 0.01))
    if settings[CONVERGENCE]:  # in perspective a line's climb grows with its nearness
        growth = np.clip(1 + settings[CONVERGENCE] * depth[edges[lines]].mean(axis=1), 0.3, 3)
        sloping = replace(sloping, residuals=sloping.residuals * growth)
        depth = _robustly(sloping, offsets, systems, np.full(count, 0.01))
    worth = np.maximum(3 - (offsets**2 + sloping.after(depth) ** 2) / 4, 0).sum()
    return depth, float(worth - np.log1p(flat.after(depth) ** 2 / 4).sum())


def mirrored(
    sketch: NormalisedDrawing, vertices: Ints, mirrors: Ints, settings: Floats, rough: Floats
) -> list[Equations]:
    """Equations for each mirror that is square to an axis: pairs lie along it, and their middles level across it.

    In perspective these are not quite linear, so they are taken about a `rough` nearness.
    """
    images = vertices[mirrors]
    pairs = np.stack([np.broadcast_to(vertices, images.shape), images], axis=2)
    offsets = match_axes(sketch, pairs.reshape(-1, 2), settings).offsets.reshape(len(images), len(vertices), 3)
    suited = np.argwhere((offsets**2).mean(axis=1) < 3)
    if not len(suited):
        return []
    corners, nudged = (
        corners_of(state_from(np.column_stack([sketch.page, rough + step]), settings)) for step in (0, 1e-4)
    )
    rates = (nudged - corners) / 1e-4
    at_zero = corners - rates * rough[:, None]

    def balanced(points: Ints, signs: list[int], axis: int) -> Equations:
        return Equations(points, rates[points, axis] * signs, at_zero[points, axis] @ signs).weighted(1 / MIRROR_DOUBT)

    systems = []
    for which, axis in suited:
        own = pairs[which]
        systems.append(balanced(np.hstack([own, np.roll(own, 1, axis=0)]), [1, 1, -1, -1], axis))
        systems += [balanced(own, [1, -1], axis - 1), balanced(own, [1, -1], axis - 2)]
    return systems


def _robustly(doubtful: Equations, offsets: Floats, certain: list[Equations], damping: Floats) -> Floats:
    """Reweighted least squares. A line may look parallel to an axis by chance, and then disagrees with the rest."""
    misses = np.zeros(len(offsets))
    for scale in (np.inf, 8.0, 4.0, 2.0):
        trust = 1 / (1 + (offsets / 2) ** 2 + (misses / scale) ** 2)
        solution = least_squares([doubtful.weighted(trust), *certain], damping)
        solution[np.isnan(solution)] = 0
        misses = doubtful.after(solution)
        if np.abs(misses).max(initial=0) < 1:  # all agree already
            break
    return solution


def affine_depth(sketch: NormalisedDrawing, body: Body) -> Floats:
    """The smoothest nearness of one piece's vertices that keeps its faces flat, yet is not flat itself.

    The piece's true nearness is this, scaled, plus some plane.
    """
    vertices, errors = body.vertices, sketch.errors(max(sketch.noise, LEAST_NOISE))
    lengths = sketch.drawn_lengths(body.edges)
    systems = [flatness(sketch, body), differences(body.edges, 3 / np.sqrt(lengths * lengths.mean()))]
    systems.append(_parallel_slopes(sketch, body, errors))
    local = [Equations(np.searchsorted(vertices, rows.columns), rows.slopes, rows.residuals) for rows in systems]
    planes = np.linalg.qr(np.column_stack([sketch.page[vertices], np.ones(len(vertices))]))[0]
    stiffness = normal_equations(local, len(vertices))[0]
    # Planes are made the stiffest shapes of all, to keep them out of the answer.
    mixed = stiffness @ planes
    stiffness += (
        planes @ (planes.T @ mixed + np.trace(stiffness) * np.eye(3)) @ planes.T - mixed @ planes.T - planes @ mixed.T
    )
    return eigh(stiffness, subset_by_index=(0, 0), check_finite=False)[1][:, 0]


@lru_cache(maxsize=4)
def flatness(sketch: NormalisedDrawing, body: Body) -> Equations:
    """Four corners of a face lie in a plane when their depths obey the same affine relation as their page positions."""
    errors = sketch.errors(max(sketch.noise, LEAST_NOISE))
    corners = flat_runs(body.origins, body.starts, np.column_stack([sketch.page, np.zeros(len(sketch.page))])).corners
    a, b, c = (sketch.page[corners[:, k]] - sketch.page[corners[:, 3]] for k in range(3))
    areas = np.column_stack([u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0] for u, v in ((b, c), (c, a), (a, b))])
    shares = np.column_stack([areas, -areas.sum(axis=1)])
    # A face seen edge on says little about depth.
    widths = np.abs(shares[:, 3]) / (np.sqrt((a * a + b * b + c * c).sum(axis=1)) + 1e-9)
    sliver = np.minimum(1, 3 * widths / (np.hypot(*(a - b).T) + np.hypot(*(a - c).T) + 1e-9) + 0.1) * (widths > 1e-6)
    shares = unit(shares)
    weights = 0.7 * sliver / np.sqrt(((shares * errors[corners]) ** 2).sum(axis=1) + 1e-18)
    return Equations(corners, shares, np.zeros(len(corners))).weighted(weights)


def differences(edges: Ints, weights: Floats, climbs: Floats | float = 0.0) -> Equations:
    """Along each edge, depth changes by its climb."""
    return Equations(edges, weights[:, None] * BACK_AND_FORTH, -climbs * weights)


def _parallel_slopes(sketch: NormalisedDrawing, body: Body, errors: Floats) -> Equations:
    """Nearly parallel sides of a face, with one between them, climb alike."""
    pairs = np.hstack([body.sides, body.corners[body.following, 2:]])
    first, second = line_vectors(sketch.page, pairs[:, :2]), line_vectors(sketch.page, pairs[:, 2:])
    a, b = sketch.drawn_lengths(pairs[:, :2]), sketch.drawn_lengths(pairs[:, 2:])
    slack = np.hypot(np.hypot(*errors[pairs[:, :2]].T) / a, np.hypot(*errors[pairs[:, 2:]].T) / b)
    offsets = (first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]) / (a * b * slack)
    b = b * np.sign((first * second).sum(axis=1) + 1e-300)
    slopes = np.column_stack([-1 / a, 1 / a, 1 / b, -1 / b])
    return Equations(pairs, slopes, np.zeros(len(pairs))).weighted(0.5 / slack * (np.abs(offsets) < 2.5))
