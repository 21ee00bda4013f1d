"""First guesses at a body's camera and depths, from each kind of cue."""

from collections.abc import Iterator

import numpy as np

from sketchapp.faces.noise import line_vectors
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.camera import Projection
from sketchapp.solver import priors
from sketchapp.solver.initialisation.camera_estimation import (
    SQUARE,
    find_bundles,
    oblique_view_by_polygon,
    oblique_views,
    orthographic_views,
)
from sketchapp.solver.initialisation.depth import LEAST_NOISE, depth_along_axes, mirrored
from sketchapp.solver.initialisation.symmetric_start import symmetric_starts
from sketchapp.solver.initialisation.symmetry_detection import DetectedSymmetry
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.camera_model import CameraGuess
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.search.reading import foreshortening_cost, viewpoint_cost

FIRST_NOISE = 3e-4  # a rough start is further than this from even an exact drawing's solid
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
    for depth, settings in symmetric_starts(sketch, body, detected):
        yield _shape(
            sketch,
            body,
            CameraGuess(camera_model.ORTHOGRAPHIC, settings),
            depth,
            float(np.clip(sketch.noise, LEAST_NOISE, 0.01)),
        )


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
