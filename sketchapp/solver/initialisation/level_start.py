"""A start for a stack of level rings, such as a rock, a pot or a tree, whose edges need follow no axis."""

import numpy as np

from sketchapp.constraints.linear import least_squares
from sketchapp.faces.noise import line_vectors, turn
from sketchapp.geometry.arrays import Flags, Floats
from sketchapp.solver.initialisation.depth import LEAST_NOISE, differences, flatness
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing

FEWEST_SIDES = 5
SINES = np.sin(np.radians([15, 50]))  # of the eye's elevation
STACKED = 0.3  # of its length: about how far from upright a line between two rings is


def level_start(sketch: NormalisedDrawing, piece: Body) -> tuple[Floats, Floats] | None:
    """Nearness and orthographic settings, if the face with most sides lies level and is about round.

    None unless other rings run parallel to it.
    """
    face = max(range(len(piece.faces)), key=lambda face: len(piece.faces[face][0]))
    outline, level = piece.faces[face][0], _parallel_sides(sketch, piece, face)
    if len(outline) < FEWEST_SIDES or level.sum() < 4 * len(outline):
        return None
    width, height = sketch.page[outline].std(axis=0)
    settings = np.zeros(camera_model.SETTINGS)
    settings[camera_model.ELEVATION] = elevation = np.arcsin(np.clip(height / (width + 1e-12), *SINES))
    climbs = line_vectors(sketch.page, piece.sides)[:, 1] * np.where(level, -1 / np.tan(elevation), np.tan(elevation))
    errors = np.where(level, max(sketch.noise, LEAST_NOISE), STACKED * sketch.drawn_lengths(piece.sides))
    systems = [flatness(sketch, piece), differences(piece.sides, 1 / errors, climbs)]
    return np.nan_to_num(least_squares(systems, np.full(len(sketch.page), 0.01))), settings


def _parallel_sides(sketch: NormalisedDrawing, piece: Body, face: int) -> Flags:
    """A face's sides, and those that they lead to across other faces, from each line to a parallel one."""
    headings = np.arctan2(*line_vectors(sketch.page, piece.sides).T[::-1])
    slack, across = sketch.slack(piece.sides, max(sketch.noise, LEAST_NOISE)), piece.following[piece.following]
    parallel = np.abs(turn(headings, headings[across])) < 3 * np.hypot(slack, slack[across])
    found, reached = np.zeros(len(headings), bool), np.arange(*piece.starts[face : face + 2])
    while len(reached):
        found[reached] = found[piece.twins[reached]] = True
        onward = across[piece.twins[reached]][parallel[piece.twins[reached]]]
        reached = onward[~found[onward]]
    return found
