"""First guesses at a body's camera and depths, from each kind of cue."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sketchapp.constraints.conditions import Conditions
from sketchapp.faces.noise import line_vectors
from sketchapp.geometry.arrays import Floats, Ints, norms
from sketchapp.geometry.camera import Projection
from sketchapp.geometry.facts import Kind
from sketchapp.solver import priors
from sketchapp.solver.fitting.regularise import regularise
from sketchapp.solver.fitting.regularities import Scope
from sketchapp.solver.fitting.symmetries import MIRRORS, Symmetry, likely_symmetries, symmetries_within
from sketchapp.solver.initialisation.camera_estimation import (
    SQUARE,
    find_bundles,
    oblique_view_by_polygon,
    oblique_views,
    orthographic_views,
)
from sketchapp.solver.initialisation.depth import LEAST_NOISE, depth_along_axes, mirrored
from sketchapp.solver.initialisation.level_start import level_start
from sketchapp.solver.initialisation.mirror_start import mirror_starts, upright_mirrors
from sketchapp.solver.initialisation.symmetric_start import symmetric_starts
from sketchapp.solver.initialisation.symmetry_detection import DetectedSymmetry
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.camera_model import CameraGuess
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.search.reading import foreshortening_cost, viewpoint_cost

FIRST_NOISE = 3e-4  # a rough start is further than this from even an exact drawing's solid
WIDEST_GAP = 10.0  # times the noise, between a corner and its image
BOX_CORNERS = 8  # on the page, any box passes for a cube
SAME_START = 0.016


def parallel_views(sketch: NormalisedDrawing, body: Body) -> list[CameraGuess]:
    bundles = find_bundles(sketch, body.edges)
    views = orthographic_views(bundles) if sketch.allows(Projection.ORTHOGRAPHIC) else []
    if sketch.allows(Projection.OBLIQUE):
        views += oblique_views(bundles, sketch.hints.depth_scale, insist=sketch.hints.camera == Projection.OBLIQUE)
    return views


def by_axes(
    sketch: NormalisedDrawing, body: Body, views: list[CameraGuess], most: int, margin: float
) -> Iterator[Shape]:
    guesses = []
    for view in views:
        sketch.checkpoint()
        bonus = priors.UPRIGHT_START * (abs(view.settings[camera_model.ROLL]) < SQUARE) - viewpoint_cost(view)
        depth, worth = depth_along_axes(sketch, body, view.settings)
        if view.family == camera_model.ORTHOGRAPHIC:
            drawn = sketch.drawn_lengths(body.edges)
            bonus -= foreshortening_cost(drawn, np.hypot(drawn, line_vectors(depth, body.edges)) / drawn)
        guesses.append((worth + bonus, depth, view))
        # Where the axes leave depth open, or fix it by a chance alignment, symmetry makes another guess.
        doubtful = worth < 2.6 * len(body.edges) and len(body.mirrors)
        if doubtful and (rows := mirrored(sketch, body.vertices, body.mirrors, view.settings, depth)):
            symmetric, worth = depth_along_axes(sketch, body, view.settings, mirrors=rows)
            if np.std((symmetric - depth)[body.vertices]) > SAME_START:
                guesses.append((worth + bonus + priors.MIRRORED_START * len(rows) / 3, symmetric, view))
    guesses.sort(key=lambda guess: -guess[0])
    for worth, depth, view in guesses[:most]:
        if worth >= guesses[0][0] - min(0.2 * abs(guesses[0][0]), 1.2 * margin) - margin:
            yield _shape(sketch, body, view, depth, max(sketch.noise, FIRST_NOISE))


def by_symmetry(sketch: NormalisedDrawing, body: Body, detected: DetectedSymmetry) -> Iterator[Shape]:
    """A rich symmetry is imposed, so that an axis which is nearly upright by chance is not made so at its expense."""
    noise = float(np.clip(sketch.noise, LEAST_NOISE, 0.01))
    for depth, settings in symmetric_starts(sketch, body, detected):
        shape = _shape(sketch, body, CameraGuess(camera_model.ORTHOGRAPHIC, settings), depth, noise)
        rich = detected.highest_order > 2 and len(body.vertices) > BOX_CORNERS and not sketch.hints.vetoed
        yield (
            replace(shape, extra_conditions=symmetries_within(WIDEST_GAP * noise, body, shape.state)) if rich else shape
        )


def by_mirror(sketch: NormalisedDrawing, body: Body, known: Shape | None) -> Iterator[Shape]:
    """From the truest upright mirror on the page, unless the `known` shape has one of them."""
    mirrors = [] if sketch.hints.vetoed else upright_mirrors(sketch, body)
    if mirrors and not (known and any(_is_mirror(known.state[body.vertices], images) for images, _ in mirrors)):
        images, way = mirrors[0]
        for depth, settings in mirror_starts(sketch, body, images, way):
            view = CameraGuess(camera_model.ORTHOGRAPHIC, settings)
            shape = _shape(sketch, body, view, depth, max(sketch.noise, FIRST_NOISE))
            options = (Symmetry(Kind.MIRROR, each, body.vertices, body.vertices[images]) for each in MIRRORS[:2])
            yield replace(shape, extra_conditions=min(options, key=lambda each: each.gap(shape.state)).conditions)


def _is_mirror(corners: Floats, images: Ints) -> bool:
    radii = norms(corners - corners.mean(axis=0))
    return bool(np.abs(radii - radii[images]).max() < 1e-6)


def by_level_rings(sketch: NormalisedDrawing, body: Body) -> Iterator[Shape]:
    if body.closed and (start := level_start(sketch, body)):
        view = CameraGuess(camera_model.ORTHOGRAPHIC, start[1])
        yield _shape(sketch, body, view, start[0], max(sketch.noise, FIRST_NOISE))


def by_tilting(sketch: NormalisedDrawing, level: Shape) -> Iterator[Shape]:
    """From a two-point reading with upright mirrors, which are kept while the eye turns to look straight at it."""
    body, settings = level.body, camera_model.settings_of(level.state).copy()
    upright = (each for each in likely_symmetries(body, level.state) if each.is_a_boxs and each.matrix[2, 2] > 0)
    mirrors = [each.conditions for each in upright if each.kind == Kind.MIRROR]
    gaze = camera_model.gaze(settings)
    if len(mirrors) > 1 and abs(gaze) > priors.LEVEL_GAZE:
        settings[[camera_model.ELEVATION, camera_model.CENTRE_Y]] = gaze, 0
        settings[camera_model.CONVERGENCE] *= np.cos(gaze)
        depth = camera_model.seen_in(level.state)[:, 2] / np.cos(gaze) + sketch.page[:, 1] * np.tan(gaze)
        shape = _shape(sketch, body, CameraGuess(camera_model.THREE_POINT, settings), depth, level.noise)
        yield regularise(sketch, replace(shape, extra_conditions=Conditions.joined(mirrors)), Scope.GIVEN, rough=True)


def by_polygon(sketch: NormalisedDrawing, body: Body) -> Iterator[Shape]:
    for view, known in oblique_view_by_polygon(sketch, body):
        depth = depth_along_axes(sketch, body, view.settings, known)[0]
        yield _shape(sketch, body, view, depth, max(sketch.noise, LEAST_NOISE))


def flat(sketch: NormalisedDrawing, body: Body) -> Shape:
    view = CameraGuess(camera_model.ORTHOGRAPHIC, np.zeros(camera_model.SETTINGS))
    return _shape(sketch, body, view, np.zeros(len(sketch.page)), sketch.noise)


def _shape(sketch: NormalisedDrawing, body: Body, view: CameraGuess, depth: Floats, noise: float) -> Shape:
    return Shape(
        body, view.family, camera_model.state_from(np.column_stack([sketch.page, depth]), view.settings), noise
    )
