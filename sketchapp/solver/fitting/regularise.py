"""One pass over a shape: weigh its regularities, and make those accepted hold."""

from dataclasses import replace
from functools import cache

import numpy as np

from sketchapp.constraints.conditions import Conditions
from sketchapp.constraints.fit import Fit, fit
from sketchapp.constraints.linear import Equations
from sketchapp.faces.noise import ROUGH, ROUGHEST
from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.facts import Kind
from sketchapp.kernels import kernel
from sketchapp.solver.fitting.model_selection import select_model
from sketchapp.solver.fitting.regularities import Proposals, Scope
from sketchapp.solver.fitting.symmetries import likely_symmetries
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.camera_model import SETTINGS, CameraFamily
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape

TAILS = 4.0  # degrees of freedom
STRIDE = 0.05
NEARLY_HOLDS = 0.03  # of a residual's scale
RUNAWAY = 1.0  # diagonals: a fit that ends so far from where it was expected to has diverged
EXACT, EXACT_ENOUGH = 1e-11, 1e-9


def regularise(
    sketch: NormalisedDrawing, shape: Shape, scope: Scope = Scope.ALL, rough: bool = False, wary: bool = False
) -> Shape:
    """The shape after one pass of Bayesian model selection and constrained least squares.

    Its evidence is -inf if not even its faces could be made flat. A `wary` pass weighs only what nearly holds.
    """
    body = shape.body
    symmetries = [*likely_symmetries(body, shape.state), *shape.partial_mirrors] if scope >= Scope.FORM else []
    candidates = Proposals(sketch, shape, symmetries).within(scope)
    if wary:
        candidates = candidates[(candidates.distances(shape.state) < NEARLY_HOLDS) | np.isinf(candidates.odds)]
    selected = select_model(sketch, shape, candidates, rough)
    credit, tests = selected.credit, selected.tests
    result = _fit(sketch, shape, selected.state, candidates.conditions[candidates.rows(selected.accepted)])
    diverged = scope > Scope.GIVEN and np.abs(result.points - selected.state)[body.vertices].max() > RUNAWAY
    if diverged or not result.violation <= EXACT_ENOUGH:
        if scope == Scope.GIVEN:
            return replace(shape, evidence=-np.inf, settled=True)
        # What was accepted conflicts, so offer less. Those that are far from holding were weighed least truly.
        if not wary and (candidates.distances(shape.state)[selected.accepted] > NEARLY_HOLDS).any():
            return regularise(sketch, shape, scope, rough, wary=True)
        return regularise(sketch, shape, Scope(scope - 1), rough, wary)

    noise = _noise_after(sketch, shape.noise, result.misfit, tests)
    if shape.noise > ROUGH:
        variance = (noise / shape.noise) ** 2
        misfit = _heavy_tailed(sketch, shape, result.points, variance)
    else:
        growth = (sketch.errors(noise) / sketch.errors(shape.noise))[body.vertices[sketch.by_hand[body.vertices]]]
        variance = float(growth @ growth) / len(growth) if len(growth) else 1.0
        misfit = result.misfit / variance
    mirrors = (s for s in symmetries if s.kind == Kind.MIRROR and len(s.vertices) == len(body.vertices))
    still = 0.7 < noise / shape.noise < 1.3 and np.abs(result.points - shape.state)[body.vertices].max() < 3 * noise
    same_hand = (noise > ROUGH) == (shape.noise > ROUGH)
    return replace(
        shape,
        state=result.points,
        noise=noise,
        evidence=credit - tests * np.log(variance) / 2 - misfit / 2,
        tests=tests,
        loose=selected.loose,
        play=selected.play,
        mirrors=sum(mirror.holds(result.points) for mirror in mirrors),
        settled=not rough and same_hand and (still or scope < Scope.ALL),
    )


def _heavy_tailed(sketch: NormalisedDrawing, shape: Shape, state: Floats, variance: float) -> float:
    """The chi-square of a rough hand, by Student's t: now and then one line is far off, and that says little."""
    vertices = shape.body.vertices
    measured = sketch.measurements(vertices, shape.body.edges, shape.noise)
    misses = (camera_model.seen_in(state)[:, :2] - sketch.page)[vertices]
    squares = (measured.after(misses[:, 0]) ** 2 + measured.after(misses[:, 1]) ** 2) / variance
    return float((TAILS + 1) * np.log1p(squares / TAILS).sum())


def _noise_after(sketch: NormalisedDrawing, noise: float, misfit: float, tests: float) -> float:
    """The fit's residuals say how precise the drawing really is. Few tests say little, and are not believed as low."""
    if tests < 0.5:
        return noise
    doubt = 1 / (1 + tests)
    variance = (misfit + doubt * min(1.0, (sketch.noise / noise) ** 2)) / (tests + doubt)
    # With enough lines set free, any hand looks steady. One that the page shows to be rough stays so.
    least = (
        max(sketch.least_noise, 1.01 * ROUGH, sketch.noise / 2)
        if sketch.is_rough and noise > ROUGH
        else sketch.least_noise
    )
    return float(min(max(noise * variance**0.5 * (1 + doubt / 2), least), ROUGHEST))


def _fit(sketch: NormalisedDrawing, shape: Shape, state: Floats, conditions: Conditions) -> Fit:
    """The Gauss-Newton fit to the page under the conditions. Only the body's own corners and the camera move."""
    vertices = shape.body.vertices
    page, measured = sketch.page[vertices], sketch.measurements(vertices, shape.body.edges, shape.noise)
    rows, places = camera_model.rows_of(state, vertices)
    ends, weights = measured.columns, measured.slopes
    columns, (adjustable, centring) = _columns(ends, len(vertices)), _camera_terms(shape.family, ends.shape[1])

    def measure(own: Floats) -> Equations:
        """Page x and y of each measurement, and then of the eye."""
        slopes, misses = np.zeros(columns.shape), np.zeros(len(columns))
        _measure(*camera_model.see(own), page, ends, weights, adjustable, slopes, misses)
        slopes[-2:], misses[-2:] = centring, centring[:, -SETTINGS:] @ camera_model.settings_of(own)
        return Equations(columns, slopes, misses)

    local = conditions.renumbered(places)
    error = sketch.typical_error(shape.noise)
    result = fit(state[rows], measure, local, error=error, stride=STRIDE, tolerance=EXACT, checkpoint=sketch.checkpoint)
    state = state.copy()
    state[rows] = result.points
    return Fit(state, result.misfit, result.violation)


@kernel
def _measure(
    seen: Floats,
    by: Floats,
    page: Floats,
    ends: Ints,
    weights: Floats,
    adjustable: Floats,
    slopes: Floats,
    misses: Floats,
) -> None:
    width = 3 * ends.shape[1]
    for row in range(2 * len(ends)):
        for end in range(ends.shape[1]):
            corner, weight, k = ends[row // 2, end], weights[row // 2, end], row % 2
            misses[row] += weight * (seen[corner, k] - page[corner, k])
            for axis in range(3):
                slopes[row, 3 * end + axis] = weight * by[corner, k, axis]
            for setting in range(SETTINGS):
                slopes[row, width + setting] += weight * by[corner, k, 3 + setting] * adjustable[setting]


def _columns(ends: Ints, corners: int) -> Ints:
    """The unknowns that each row depends on: its own corners' coordinates, and the camera's settings."""
    columns = np.zeros((len(ends) + 1, 3 * ends.shape[1] + SETTINGS), np.int64)
    columns[:-1, :-SETTINGS] = (3 * ends[:, :, None] + np.arange(3)).reshape(len(ends), -1)
    columns[:, -SETTINGS:] = 3 * corners + np.arange(SETTINGS)
    return columns.repeat(2, axis=0)


@cache
def _camera_terms(family: CameraFamily, ends: int) -> tuple[Floats, Floats]:
    """1 for each setting that the fit may adjust, and the two rows that draw the eye to the middle of the page."""
    spreads = np.array(family.spreads)
    centring = np.zeros((2, 3 * ends + SETTINGS))
    centring[:, -2:] = np.diag(family.centring / (spreads[-2:] + 1e-9))
    return (spreads > 0).astype(float), centring
