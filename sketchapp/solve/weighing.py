"""Weighing a shape's regularities: what is believed of its corners beforehand, with the drawing and without it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from sketchapp.faces.precision import line_vectors
from sketchapp.geometry.arrays import Flags, Floats, Ints, unit
from sketchapp.refine.evidence import ACCEPTED, COMMON, FORBIDDEN, REQUIRED, Beliefs, Candidates, Verdict, weigh
from sketchapp.refine.linear import normal_equations
from sketchapp.solve import lens
from sketchapp.solve.body import Body
from sketchapp.solve.depth import differences
from sketchapp.solve.lens import CAMERA_ROWS, SETTINGS
from sketchapp.solve.shape import Shape
from sketchapp.solve.sheet import Sheet

STRAYING = 1.2  # the prior standard deviation of one end of an edge from the other, in lengths of that edge
NEARBY = 0.12  # the share of each prior that a first guess is allowed to move by
LARGEST_WHOLE = 200  # vertices; a larger body is weighed in patches, since weighing is cubic
PATCH = 32


@dataclass(frozen=True)
class Weighing:
    accepted: Flags  # of the candidates
    credit: float
    tests: float  # the measurements' degrees of freedom that the regularities took away, and so could have refuted
    state: Floats  # about where they lead
    loose: tuple[int, ...]


def weighed(sheet: Sheet, shape: Shape, candidates: Candidates, rough: bool) -> Weighing:
    body, state, errors = shape.body, shape.state, sheet.errors(shape.wobble)
    accepted, credit, tests = candidates.odds == REQUIRED, 0.0, 0.0
    whole = len(body.vertices) <= LARGEST_WHOLE
    for vertices, chosen in [(body.vertices, None)] if whole else _patches(sheet, body, candidates):
        sheet.checkpoint()
        verdict, modes = _weigh_among(
            sheet, shape, vertices, candidates if chosen is None else candidates[chosen], rough
        )
        accepted[slice(None) if chosen is None else chosen] |= verdict.states == ACCEPTED
        untested = ((modes[:, :, :2] / errors[vertices, None]) ** 2).sum(axis=(0, 2))
        credit, tests = credit + verdict.credit, tests + float((2 - untested) @ sheet.by_hand[vertices])
    if not whole:
        return Weighing(
            accepted, credit, tests, state, _unheld(body, candidates.conditions.corners[candidates.rows(accepted)])
        )
    if not rough:
        state = state.copy()
        state[np.r_[body.vertices, -CAMERA_ROWS:0]] += verdict.shift.reshape(-1, 3)
    return Weighing(accepted, credit, tests, state, _loose(shape, modes[:, :, 2]))


def _unheld(body: Body, held: Ints) -> tuple[int, ...]:
    """Patches cannot see how a whole body might move, but a vertex that no condition names certainly can."""
    return tuple(np.setdiff1d(body.vertices, held).tolist())


def _weigh_among(
    sheet: Sheet, shape: Shape, vertices: Ints, candidates: Candidates, rough: bool
) -> tuple[Verdict, Floats]:
    """The verdict, and the (d, n, 3) modes of the vertices' page positions and nearness that it leaves."""
    whole, doubt = len(vertices) == len(shape.body.vertices), NEARBY if rough else 1.0
    count, errors = len(vertices), sheet.errors(shape.wobble)[vertices]
    rows = np.r_[vertices, len(sheet.page) + np.arange(CAMERA_ROWS)]
    state, settings = shape.state[rows], lens.settings_of(shape.state)
    seen, slopes = lens.see(state)
    unsee = np.linalg.inv(slopes[:, :, :3])
    by_settings = -(unsee @ slopes[:, :, 3:]).transpose(2, 0, 1)
    # Page positions, depths and the camera's settings are independent before any regularity is known.
    spreads = np.array(shape.lens.spreads) * (1 if whole else shape.wobble)
    free = np.flatnonzero(spreads)
    modes, own = np.zeros((2, 3 * count + len(free), count + CAMERA_ROWS, 3)), np.arange(count)
    informed, ignorant = modes
    unknown = _unknown_coordinates(sheet, shape, vertices)[:, :, :, None] * unsee.transpose(2, 0, 1)[:, None]
    ignorant[: 3 * count, :count] = unknown.reshape(3 * count, count, 3)
    ignorant[3 * count :, :count] = by_settings[free] * spreads[free, None, None]
    ignorant[3 * count + np.arange(len(free)), count + free // 3, free % 3] = spreads[free]
    informed[own, own], informed[count + own, own] = (unsee[:, :, :2] * errors[:, None, None]).transpose(2, 0, 1)
    informed[2 * count :] = doubt * ignorant[2 * count :]

    recentring = np.zeros(3 * CAMERA_ROWS)
    recentring[lens.CENTRE_X : lens.CENTRE_Y + 1] = -settings[-2:] * shape.lens.centring * (whole and not rough)
    shift = (unsee[:, :, :2] @ (sheet.page[vertices] - seen[:, :2])[:, :, None])[:, :, 0]
    shift = np.append(shift + np.tensordot(recentring[:SETTINGS], by_settings, 1), recentring)

    local = replace(candidates.conditions, corners=np.searchsorted(rows, candidates.conditions.corners))
    beliefs = Beliefs(np.stack([shift, shift]), modes.reshape(2, modes.shape[1], -1))
    verdict = weigh(replace(candidates, conditions=local), state, beliefs, sheet.typical_error(shape.wobble), rough)
    left = verdict.modes
    own_part = (slopes[:, :, :3] @ left[:, : 3 * count].reshape(-1, count, 3).transpose(1, 2, 0)).transpose(2, 0, 1)
    return verdict, own_part + np.tensordot(left[:, 3 * count : 3 * count + SETTINGS], slopes[:, :, 3:], (1, 2))


def _unknown_coordinates(sheet: Sheet, shape: Shape, vertices: Ints) -> Floats:
    """(3, n, n): independent ways in which page x, page y and nearness might differ, were they not measured.

    An edge's ends stray by about its length. On the page that is its drawn length, so that every reading is compared
    with the same ignorance. In depth it is its true length, or a deep reading would seem the better determined.
    """
    whole, edges = len(vertices) == len(shape.body.vertices), shape.body.edges
    edges = edges if whole else edges[np.isin(edges, vertices).all(axis=1)]
    ends, modes = np.searchsorted(vertices, edges), []
    for lengths in (sheet.drawn_lengths(edges), _true_lengths(shape, edges)):
        precision = normal_equations([differences(ends, _firmness(lengths))], len(vertices))[0]
        precision.flat[:: len(vertices) + 1] += 4 / len(vertices) if whole else 4
        modes.append(dtrtri(dpotrf(precision, lower=True)[0], lower=True)[0])
    return np.stack([modes[0], *modes])


def _true_lengths(shape: Shape, edges: Ints) -> Floats:
    return np.linalg.norm(line_vectors(shape.state, edges), axis=1)


def _firmness(lengths: Floats) -> Floats:
    return 1 / (STRAYING * lengths + 0.01)


def _loose(shape: Shape, nearness: Floats) -> tuple[int, ...]:
    """A way of moving that the drawing does not measure keeps its prior variance."""
    body = shape.body
    # Sliding the whole solid towards the eye, and shrinking it to suit, changes nothing.
    slide = unit(1 + lens.settings_of(shape.state)[lens.CONVERGENCE] * lens.seen_in(shape.state)[body.vertices, 2])
    nearness = nearness - np.outer(nearness @ slide, slide)
    ends = np.searchsorted(body.vertices, body.edges)
    if (
        ((nearness[:, ends[:, 1]] - nearness[:, ends[:, 0]]) * _firmness(_true_lengths(shape, body.edges))) ** 2
    ).sum() < 0.5:
        return ()
    doubt = ((nearness - np.median(nearness, axis=1, keepdims=True)) ** 2).sum(axis=0)
    return tuple(body.vertices[doubt > 0.1 * doubt.max()].tolist())


def _patches(sheet: Sheet, body: Body, candidates: Candidates) -> Iterator[tuple[Ints, Flags]]:
    """Runs of neighbouring vertices, each with the candidates that end in it and the other vertices that those name."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    count = len(sheet.page)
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
