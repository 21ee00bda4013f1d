"""From a rough shape to an exact one: weigh its regularities, make those accepted hold, and repeat."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from sketchapp.faces.precision import FINEST, ROUGHEST
from sketchapp.geometry.arrays import Flags, Floats, Ints, unit
from sketchapp.geometry.facts import Kind
from sketchapp.refine.conditions import Conditions
from sketchapp.refine.evidence import ACCEPTED, FORBIDDEN, REQUIRED, Beliefs, Candidates, Verdict, weigh
from sketchapp.refine.fit import Fit, fit
from sketchapp.refine.linear import Equations, normal_equations
from sketchapp.solve import lens
from sketchapp.solve.body import Body
from sketchapp.solve.depth import differences
from sketchapp.solve.lens import CAMERA_ROWS, SETTINGS, Lens
from sketchapp.solve.regularities import Proposals
from sketchapp.solve.sheet import Sheet
from sketchapp.solve.symmetries import likely_symmetries

DEPTH_DOUBT = 1.2  # the prior standard deviation of an edge's change in depth, in lengths of that edge
NEARBY = 0.12  # the share of each prior that a first guess is allowed to move by
STRIDE = 0.05
CONFLICT = 8.0  # nats
EXACT = 1e-11
LARGEST_WHOLE = 200  # vertices; a larger body is weighed in patches, since weighing is cubic
PATCH = 70


@dataclass(frozen=True, eq=False)
class Shape:
    """A body's corners and camera, with the evidence for them."""

    body: Body
    lens: Lens
    state: Floats  # see `lens`
    wobble: float
    evidence: float = -np.inf  # nats, over a drawing with no flat faces or regularities at all
    loose: tuple[int, ...] = ()  # vertices whose depth nothing fixes
    mirrors: int = 0  # planes of symmetry of the whole body
    clearances: Conditions | None = None  # that keep it from cutting itself
    settled: bool = False  # whether the last pass changed so little that another would change nothing


def polish(sheet: Sheet, shape: Shape, passes: int = 3) -> Shape:
    """Regularise until nothing changes. The first pass may have been made already."""
    for _ in range(passes):
        if shape.settled:
            break
        shape = regularise(sheet, shape)
    return shape


def settle(sheet: Sheet, rough: Shape) -> Shape:
    """Make exact what is nearly so in a first guess, and then weigh that properly."""
    settled = regularise(sheet, rough, rough=True)
    return regularise(sheet, settled) if np.isfinite(settled.evidence) else settled


def regularise(sheet: Sheet, shape: Shape, rough: bool = False, coincidences: bool = True) -> Shape:
    """One pass. Its evidence is -inf if not even its faces could be made flat."""
    sheet.checkpoint()
    body, state, errors = shape.body, shape.state, sheet.errors(shape.wobble)
    symmetries = likely_symmetries(body, state)
    candidates = Proposals(sheet, body, state, symmetries).all(coincidences=coincidences and not rough)
    if shape.clearances:
        candidates = Candidates.joined([Candidates.of(shape.clearances, 0.1, REQUIRED), candidates])
    accepted, credit, tests = candidates.odds == REQUIRED, 0.0, 0.0
    whole = len(body.vertices) <= LARGEST_WHOLE
    for vertices, chosen in [(body.vertices, None)] if whole else _patches(sheet, body, candidates):
        sheet.checkpoint()
        verdict, seen_modes = _weigh_among(
            sheet, shape, vertices, candidates if chosen is None else candidates[chosen], rough
        )
        accepted[slice(None) if chosen is None else chosen] |= verdict.states == ACCEPTED
        # The measurements' degrees of freedom that the regularities have taken away could each have refuted them.
        credit += verdict.credit
        tests += float(
            (2 - ((seen_modes[:, :, :2] / errors[vertices, None]) ** 2).sum(axis=(0, 2))) @ sheet.by_hand[vertices]
        )
    if whole and not rough:
        state = state.copy()
        state[np.r_[body.vertices, -CAMERA_ROWS:0]] += verdict.shift.reshape(-1, 3)
    loose = _loose(sheet, shape, seen_modes[:, :, 2]) if whole else ()
    result = _fit(sheet, shape, state, candidates.conditions[candidates.rows(accepted)])
    if not result.violation <= 1e-9:
        if coincidences and not rough:
            return regularise(sheet, shape, coincidences=False)
        # What was accepted conflicts. Keep as much of its effect as the requirements allow.
        result = _fit(sheet, shape, result.points, candidates.conditions[candidates.rows(candidates.odds == REQUIRED)])
        if not result.violation <= 1e-9:
            return replace(shape, evidence=-np.inf, settled=True)
        credit -= CONFLICT
    # The fit's residuals say how precise the drawing really is; the first estimate counts as one more test.
    change = (result.misfit + min(1.0, (sheet.wobble / shape.wobble) ** 2) / (1 + tests)) / (tests + 1 / (1 + tests))
    wobble = float(np.clip(shape.wobble * np.sqrt(change) * (1 + 0.5 / (1 + tests)), FINEST, ROUGHEST))
    growth = (sheet.errors(wobble) / errors)[body.vertices[sheet.by_hand[body.vertices]]]
    change = float(np.mean(growth**2)) if len(growth) else 1.0
    evidence = credit - tests * np.log(change) / 2 - result.misfit / change / 2
    whole_mirrors = (s for s in symmetries if s.kind == Kind.MIRROR and len(s.vertices) == len(body.vertices))
    mirrors = sum(symmetry.holds(result.points) for symmetry in whole_mirrors)
    moved = np.abs(result.points - shape.state)[body.vertices].max()
    settled = not rough and 0.7 < wobble / shape.wobble < 1.3 and moved < 3 * wobble
    return Shape(
        body, shape.lens, result.points, wobble, evidence, loose, mirrors, shape.clearances, settled or not coincidences
    )


def _fit(sheet: Sheet, shape: Shape, state: Floats, conditions: Conditions) -> Fit:
    """Only the body's own corners are moved."""
    vertices, errors = shape.body.vertices, sheet.errors(shape.wobble)[shape.body.vertices]
    rows = np.r_[vertices, len(sheet.page) + np.arange(CAMERA_ROWS)]
    columns = np.empty((len(vertices) + 1, 2, 3 + SETTINGS), np.int64)
    columns[:, :, :3] = np.arange(3 * len(columns)).reshape(-1, 1, 3)
    columns[:, :, 3:] = 3 * len(vertices) + np.arange(SETTINGS)
    spreads = np.array(shape.lens.spreads)
    adjustable = np.r_[1, 1, 1, spreads > 0] / errors[:, None, None]
    centring = np.zeros((1, 2, 3 + SETTINGS))
    centring[0, :, -2:] = np.diag(shape.lens.centring / (spreads[-2:] + 1e-9))

    def measure(own: Floats) -> Equations:
        seen, slopes = lens.see(own)
        misses = (seen[:, :2] - sheet.page[vertices]) / errors[:, None]
        slopes = np.concatenate([slopes[:, :2] * adjustable, centring]).reshape(-1, 3 + SETTINGS)
        return Equations(
            columns.reshape(slopes.shape), slopes, np.append(misses, centring[0, :, 3:] @ lens.settings_of(own))
        )

    local = replace(conditions, corners=np.searchsorted(rows, conditions.corners))
    error = _typical(sheet, shape)
    result = fit(state[rows], measure, local, error=error, stride=STRIDE, tolerance=EXACT, checkpoint=sheet.checkpoint)
    state = state.copy()
    state[rows] = result.points
    return replace(result, points=state)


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
    unknown = _unknown_coordinate(sheet, shape.body, vertices)[None, :, :, None] * unsee.transpose(2, 0, 1)[:, None]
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
    verdict = weigh(replace(candidates, conditions=local), state, beliefs, _typical(sheet, shape), rough)
    left = verdict.modes
    own_part = (slopes[:, :, :3] @ left[:, : 3 * count].reshape(-1, count, 3).transpose(1, 2, 0)).transpose(2, 0, 1)
    return verdict, own_part + np.tensordot(left[:, 3 * count : 3 * count + SETTINGS], slopes[:, :, 3:], (1, 2))


def _typical(sheet: Sheet, shape: Shape) -> float:
    """A drawn corner's standard error."""
    return float(sheet.errors(shape.wobble)[~sheet.inferred].mean())


def _unknown_coordinate(sheet: Sheet, body: Body, vertices: Ints) -> Floats:
    """(n, n): independent ways in which one coordinate of the vertices might differ, were it not measured."""
    whole = len(vertices) == len(body.vertices)
    edges = body.edges if whole else body.edges[np.isin(body.edges, vertices).all(axis=1)]
    precision = normal_equations(
        [differences(np.searchsorted(vertices, edges), _firmness(sheet, edges))], len(vertices)
    )[0]
    precision.flat[:: len(vertices) + 1] += 4 / len(vertices) if whole else 4
    return dtrtri(dpotrf(precision, lower=True)[0], lower=True)[0]


def _firmness(sheet: Sheet, edges: Ints) -> Floats:
    return 1 / (DEPTH_DOUBT * sheet.drawn_lengths(edges) + 0.01)


def _loose(sheet: Sheet, shape: Shape, nearness: Floats) -> tuple[int, ...]:
    """A way of moving that the drawing does not measure keeps its prior variance."""
    body = shape.body
    # Sliding the whole solid towards the eye, and shrinking it to suit, changes nothing.
    slide = unit(1 + lens.settings_of(shape.state)[lens.CONVERGENCE] * lens.seen_in(shape.state)[body.vertices, 2])
    nearness = nearness - np.outer(nearness @ slide, slide)
    ends = np.searchsorted(body.vertices, body.edges)
    if (((nearness[:, ends[:, 1]] - nearness[:, ends[:, 0]]) * _firmness(sheet, body.edges)) ** 2).sum() < 0.5:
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
    ends = np.maximum.reduceat(place[corners].max(axis=1), np.cumsum(candidates.sizes) - candidates.sizes)
    usable = candidates.sizes <= PATCH
    for patch in np.unique(ends // PATCH):
        chosen = usable & ((ends // PATCH == patch) | (candidates.odds == FORBIDDEN))
        vertices = np.unique(corners[candidates.rows(chosen)])
        if 0 < (vertices < count).sum() <= 8 * PATCH:
            yield vertices[vertices < count], chosen
