"""Weighing a shape's regularities: what is believed of its corners beforehand, with the drawing and without it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri
from scipy.sparse import coo_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

from sketchapp.constraints.evidence import (
    ACCEPTED,
    COMMON,
    FORBIDDEN,
    IGNORANT,
    INFORMED,
    REQUIRED,
    Acceptance,
    Beliefs,
    Candidates,
    weigh,
)
from sketchapp.constraints.linear import Equations, normal_equations
from sketchapp.faces.noise import PRECISE, line_vectors
from sketchapp.geometry.arrays import Flags, Floats, Ints, norms, unit
from sketchapp.geometry.triples import Vector, cross, inner, mix
from sketchapp.kernels import kernel, kernel_part
from sketchapp.solver.initialisation.depth import differences
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.camera_model import CAMERA_ROWS, SETTINGS
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape

STRAYING = 1.2  # the prior standard deviation of one end of an edge from the other, in lengths of that edge
NEARBY = 0.12  # the share of each prior that a first guess is allowed to move by
LARGEST_WHOLE = 200  # vertices; a larger body is weighed in patches, since weighing is cubic
PATCH = 32
LOOSE, LOOSE_IF_PRECISE = 0.5, 0.05  # prior variances left in depth, in all; a hand's errors leave some too


@dataclass(frozen=True)
class SelectedModel:
    accepted: Flags  # of the candidates
    credit: float
    tests: float  # the measurements' degrees of freedom that the regularities took away, and so could have refuted
    state: Floats  # about where they lead
    loose: tuple[int, ...]
    play: Floats | None = None  # see `Shape`


def select_model(sketch: NormalisedDrawing, shape: Shape, candidates: Candidates, rough: bool) -> SelectedModel:
    body, state = shape.body, shape.state
    accepted, credit, tests = candidates.odds == REQUIRED, 0.0, 0.0
    whole = len(body.vertices) <= LARGEST_WHOLE
    for vertices, chosen in [(body.vertices, None)] if whole else _patches(sketch, body, candidates):
        sketch.checkpoint()
        edges = body.edges if whole else body.edges[np.isin(body.edges, vertices).all(axis=1)]
        measured = sketch.measurements(vertices, edges, shape.noise)
        own = candidates if chosen is None else candidates[chosen]
        verdict, modes = _weigh_among(sketch, shape, vertices, edges, measured, own, rough)
        accepted[slice(None) if chosen is None else chosen] |= verdict.states == ACCEPTED
        untested = (measured.slopes[:, :, None, None] * modes[measured.columns, :2]).sum(axis=1)
        untested *= sketch.by_hand[vertices][measured.columns].any(axis=1)[:, None, None]
        credit += verdict.credit
        tests += 2 * int(sketch.by_hand[vertices].sum()) - float(np.vdot(untested, untested))
    if not whole:
        return SelectedModel(
            accepted, credit, tests, state, _unheld(body, candidates.conditions.corners[candidates.rows(accepted)])
        )
    if not rough:
        state = state.copy()
        state[camera_model.rows_of(state, body.vertices)[0]] += verdict.shift.reshape(-1, 3)
    play = verdict.modes[:, : 3 * len(body.vertices)]
    return SelectedModel(accepted, credit, tests, state, _loose(shape, modes[:, 2].T), play)


def _unheld(body: Body, held: Ints) -> tuple[int, ...]:
    """Patches cannot see how a whole body might move, but a vertex that no condition names certainly can."""
    return tuple(np.setdiff1d(body.vertices, held).tolist())


def _weigh_among(
    sketch: NormalisedDrawing,
    shape: Shape,
    vertices: Ints,
    edges: Ints,
    measured: Equations,
    candidates: Candidates,
    rough: bool,
) -> tuple[Acceptance, Floats]:
    """The verdict, and the (n, 3, d) modes of the vertices' page positions and nearness that it leaves."""
    whole, doubt = len(vertices) == len(shape.body.vertices), NEARBY if rough else 1.0
    count, (rows, places) = len(vertices), camera_model.rows_of(shape.state, vertices)
    state = shape.state[rows]
    seen, slopes = camera_model.see(state)
    spreads = np.array(shape.family.spreads) * (1 if whole else shape.noise)
    shifts, modes = np.zeros((2, state.size)), np.zeros((2, 3 * count + np.count_nonzero(spreads), state.size))
    if whole and not rough:
        eye = slice(camera_model.CENTRE_X, camera_model.CENTRE_Y + 1)
        shifts[:, 3 * count :][:, eye] = -camera_model.settings_of(state)[eye] * shape.family.centring
    misses, errors = sketch.page[vertices] - seen[:, :2], _modes(normal_equations([measured], count)[0])
    on_page, in_depth = _unknown_coordinates(sketch, shape, vertices, edges)
    _believe(slopes, misses, errors, on_page, in_depth, spreads, doubt, shifts, modes)

    local = Candidates(candidates.conditions.renumbered(places), candidates.scales, candidates.sizes, candidates.odds)
    verdict = weigh(local, state, Beliefs(shifts, modes), sketch.typical_error(shape.noise), rough)
    of_corners, of_settings = verdict.modes.T[: 3 * count], verdict.modes.T[3 * count :][:SETTINGS]
    return verdict, slopes[:, :, :3] @ of_corners.reshape(count, 3, -1) + slopes[:, :, 3:] @ of_settings


@kernel
def _believe(
    slopes: Floats,
    misses: Floats,
    errors: Floats,
    on_page: Floats,
    in_depth: Floats,
    spreads: Floats,
    doubt: float,
    shifts: Floats,
    modes: Floats,
) -> None:
    """Fill in both beliefs. `shifts` already holds the settings' own, which the corners then follow.

    Before any regularity is known, page x, page y, nearness and each free setting are independent: the modes come in
    that order. The drawing informs only the first two, and `doubt` narrows the rest.
    """
    count = len(slopes)
    for corner in range(count):
        by = slopes[corner]
        for axis in range(3):
            column, unsee = 3 * corner + axis, _inverse_row(by, axis)  # by page x, page y and nearness
            shift = unsee[0] * misses[corner, 0] + unsee[1] * misses[corner, 1]
            for mode in range(corner, count):
                modes[INFORMED, mode, column] = unsee[0] * errors[mode, corner]
                modes[INFORMED, count + mode, column] = unsee[1] * errors[mode, corner]
                modes[IGNORANT, mode, column] = unsee[0] * on_page[mode, corner]
                modes[IGNORANT, count + mode, column] = unsee[1] * on_page[mode, corner]
                modes[IGNORANT, 2 * count + mode, column] = unsee[2] * in_depth[mode, corner]
            mode = 3 * count
            for setting in range(SETTINGS):
                rate = -(unsee[0] * by[0, 3 + setting] + unsee[1] * by[1, 3 + setting] + unsee[2] * by[2, 3 + setting])
                shift += rate * shifts[INFORMED, 3 * count + setting]
                if spreads[setting]:
                    modes[IGNORANT, mode, column] = rate * spreads[setting]
                    modes[IGNORANT, mode, 3 * count + setting] = spreads[setting]
                    mode += 1
            shifts[INFORMED, column] = shifts[IGNORANT, column] = shift
    for mode in range(2 * count, modes.shape[1]):
        for column in range(modes.shape[2]):
            modes[INFORMED, mode, column] = doubt * modes[IGNORANT, mode, column]


@kernel_part
def _inverse_row(matrix: Floats, row: int) -> Vector:
    """One row of the inverse of the matrix's first three columns, by cofactors."""
    i, j = (row + 1) % 3, (row + 2) % 3
    normal = cross((matrix[0, i], matrix[1, i], matrix[2, i]), (matrix[0, j], matrix[1, j], matrix[2, j]))
    return mix(1 / inner(normal, (matrix[0, row], matrix[1, row], matrix[2, row])), normal, 0.0, normal)


def _unknown_coordinates(sketch: NormalisedDrawing, shape: Shape, vertices: Ints, edges: Ints) -> list[Floats]:
    """Independent ways in which a page coordinate, and nearness, might differ were they not measured. Each is a lower
    triangular (n, n).

    An edge's ends stray by about its length. On the page that is its drawn length, so that every reading is compared
    with the same ignorance. In depth it is its true length, or a deep reading would seem the better determined.
    """
    whole, ends, modes = len(vertices) == len(shape.body.vertices), vertices.searchsorted(edges), []
    for lengths in (sketch.drawn_lengths(edges), _true_lengths(shape, edges)):
        precision = normal_equations([differences(ends, _firmness(lengths))], len(vertices))[0]
        precision.ravel()[:: len(vertices) + 1] += 4 / len(vertices) if whole else 4
        modes.append(_modes(precision))
    return modes


def _modes(precision: Floats) -> Floats:
    """The inverse of the Cholesky factor: its rows are independent modes of unit variance."""
    return dtrtri(dpotrf(precision, lower=True)[0], lower=True)[0]


def _true_lengths(shape: Shape, edges: Ints) -> Floats:
    return norms(line_vectors(shape.state, edges))


def _firmness(lengths: Floats) -> Floats:
    return 1 / (STRAYING * lengths + 0.01)


def _loose(shape: Shape, nearness: Floats) -> tuple[int, ...]:
    """A way of moving that the drawing does not measure keeps its prior variance."""
    body = shape.body
    # Sliding the whole solid towards the eye, and shrinking it to suit, changes nothing.
    if convergence := camera_model.settings_of(shape.state)[camera_model.CONVERGENCE]:
        slide = unit(1 + convergence * camera_model.seen_in(shape.state)[body.vertices, 2])
        nearness = nearness - np.outer(nearness @ slide, slide)
    climbs = line_vectors(nearness.T, body.vertices.searchsorted(body.edges))
    if np.vecdot(climbs, climbs) @ _firmness(_true_lengths(shape, body.edges)) ** 2 < (
        LOOSE if shape.noise > PRECISE else LOOSE_IF_PRECISE
    ):
        return ()
    doubt = ((nearness - np.median(nearness, axis=1, keepdims=True)) ** 2).sum(axis=0)
    return tuple(body.vertices[doubt > 0.1 * doubt.max()].tolist())


def _patches(sketch: NormalisedDrawing, body: Body, candidates: Candidates) -> Iterator[tuple[Ints, Flags]]:
    """Runs of neighbouring vertices, each with the candidates that end in it and the other vertices that those name."""
    count = len(sketch.page)
    graph = coo_array((np.ones(len(body.edges)), body.edges.T), shape=(count, count))
    place = np.r_[np.argsort(reverse_cuthill_mckee((graph + graph.T).tocsr(), True)), [0] * CAMERA_ROWS]
    corners = candidates.conditions.corners
    firsts = np.cumsum(candidates.sizes) - candidates.sizes
    ends = np.maximum.reduceat(place[corners].max(axis=1), firsts)
    spans = ends - np.minimum.reduceat(place[corners].min(axis=1), firsts)
    usable = (candidates.sizes <= PATCH) & ((spans < 2 * PATCH) | (candidates.odds > COMMON))
    for patch in np.unique(ends // PATCH):
        chosen = usable & ((ends // PATCH == patch) | (candidates.odds == FORBIDDEN))
        vertices = np.unique(corners[candidates.rows(chosen)])
        if 0 < (vertices < count).sum() <= LARGEST_WHOLE:
            yield vertices[vertices < count], chosen
