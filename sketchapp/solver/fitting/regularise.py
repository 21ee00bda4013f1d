"""One pass over a shape: weigh its regularities, and make those accepted hold."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from sketchapp.constraints.conditions import Conditions
from sketchapp.constraints.fit import Fit, fit
from sketchapp.constraints.linear import Equations
from sketchapp.faces.noise import ROUGHEST
from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.facts import Kind
from sketchapp.solver.fitting.model_selection import select_model
from sketchapp.solver.fitting.regularities import Proposals, Scope
from sketchapp.solver.fitting.symmetries import likely_symmetries
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.camera_model import SETTINGS, CameraFamily
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape

STRIDE = 0.05
EXACT, EXACT_ENOUGH = 1e-11, 1e-9


def regularise(sketch: NormalisedDrawing, shape: Shape, scope: Scope = Scope.ALL, rough: bool = False) -> Shape:
    """Its evidence is -inf if not even its faces could be made flat."""
    body = shape.body
    symmetries = likely_symmetries(body, shape.state) if scope >= Scope.FORM else []
    candidates = Proposals(sketch, shape, symmetries).within(scope)
    selected = select_model(sketch, shape, candidates, rough)
    credit, tests = selected.credit, selected.tests
    result = _fit(sketch, shape, selected.state, candidates.conditions[candidates.rows(selected.accepted)])
    if not result.violation <= EXACT_ENOUGH:
        if scope == Scope.GIVEN:
            return replace(shape, evidence=-np.inf, settled=True)
        return regularise(sketch, shape, Scope(scope - 1), rough)  # what was accepted conflicts, so offer less

    noise = _noise_after(sketch, shape.noise, result.misfit, tests)
    growth = (sketch.errors(noise) / sketch.errors(shape.noise))[body.vertices[sketch.by_hand[body.vertices]]]
    variance = float(growth @ growth) / len(growth) if len(growth) else 1.0
    mirrors = (s for s in symmetries if s.kind == Kind.MIRROR and len(s.vertices) == len(body.vertices))
    still = 0.7 < noise / shape.noise < 1.3 and np.abs(result.points - shape.state)[body.vertices].max() < 3 * noise
    return replace(
        shape,
        state=result.points,
        noise=noise,
        evidence=credit - tests * np.log(variance) / 2 - result.misfit / variance / 2,
        loose=selected.loose,
        mirrors=sum(mirror.holds(result.points) for mirror in mirrors),
        settled=not rough and (still or scope < Scope.ALL),
    )


def _noise_after(sketch: NormalisedDrawing, noise: float, misfit: float, tests: float) -> float:
    """The fit's residuals say how precise the drawing really is. Few tests say little, and are not believed as low."""
    if tests < 0.5:
        return noise
    doubt = 1 / (1 + tests)
    variance = (misfit + doubt * min(1.0, (sketch.noise / noise) ** 2)) / (tests + doubt)
    return float(min(max(noise * variance**0.5 * (1 + doubt / 2), sketch.least_noise), ROUGHEST))


def _fit(sketch: NormalisedDrawing, shape: Shape, state: Floats, conditions: Conditions) -> Fit:
    """Only the body's own corners are moved."""
    vertices = shape.body.vertices
    page, weights = sketch.page[vertices], 1 / sketch.errors(shape.noise)[vertices, None]
    rows, places = camera_model.rows_of(state, vertices)
    columns, (adjustable, centring) = _columns(len(vertices)), _camera_terms(shape.family)
    scaling = weights[:, None] * adjustable

    def measure(own: Floats) -> Equations:
        """Page x and y of each corner, and then of the eye."""
        seen, by = camera_model.see(own)
        slopes = np.concatenate([(by[:, :2] * scaling).reshape(-1, 3 + SETTINGS), centring])
        misses = np.concatenate(
            [((seen[:, :2] - page) * weights).ravel(), centring[:, 3:] @ camera_model.settings_of(own)]
        )
        return Equations(columns, slopes, misses)

    local = conditions.renumbered(places)
    error = sketch.typical_error(shape.noise)
    result = fit(state[rows], measure, local, error=error, stride=STRIDE, tolerance=EXACT, checkpoint=sketch.checkpoint)
    state = state.copy()
    state[rows] = result.points
    return Fit(state, result.misfit, result.violation)


@lru_cache(maxsize=16)
def _columns(corners: int) -> Ints:
    """The unknowns that each measurement depends on: its own corner's coordinates, and the camera's settings."""
    columns = np.empty((corners + 1, 2, 3 + SETTINGS), np.int64)
    columns[:, :, :3] = np.arange(3 * len(columns)).reshape(-1, 1, 3)
    columns[:, :, 3:] = 3 * corners + np.arange(SETTINGS)
    return columns.reshape(-1, 3 + SETTINGS)


@cache
def _camera_terms(family: CameraFamily) -> tuple[Floats, Floats]:
    """By those columns: 1 where the fit may adjust, and the two rows that draw the eye to the middle of the page."""
    spreads = np.array(family.spreads)
    centring = np.zeros((2, 3 + SETTINGS))
    centring[:, -2:] = np.diag(family.centring / (spreads[-2:] + 1e-9))
    return np.r_[1.0, 1.0, 1.0, spreads > 0], centring
