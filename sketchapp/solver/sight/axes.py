"""How well each line's heading suits each of the solid's axes, under one camera."""

from functools import lru_cache

import numpy as np

from sketchapp.faces.noise import ROUGH, turn
from sketchapp.geometry.arrays import Floats
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.camera_model import CameraGuess
from sketchapp.solver.sight import priors
from sketchapp.solver.sight.arrangement import Arrangement


def axis_costs(arrangement: Arrangement, view: CameraGuess, noise: float) -> tuple[Floats, Floats]:
    """What it costs each segment to follow each axis, by its heading alone, and the ways that the axes run there."""
    middles, slacks, gains, shares = _whatever_the_camera(arrangement, noise)
    axes = np.array(camera_model.axis_directions(view.settings, *middles)).transpose(2, 0, 1).copy()
    offsets = turn(arrangement.headings[::2, None], np.arctan2(axes[..., 1], axes[..., 0])) / slacks
    tails = priors.ROUGH_TAILS if noise > ROUGH else priors.STEADY_TAILS
    costs = (tails + 1) / 2 * np.log1p(offsets**2 / tails) - gains
    return np.where(costs < (8 if noise > ROUGH else 3), costs * shares, np.inf), axes


@lru_cache(maxsize=4)
def _whatever_the_camera(arrangement: Arrangement, noise: float) -> tuple[Floats, Floats, Floats, Floats]:
    """Each segment's line's middle, as seen; its heading's error; what it earns along each axis; and its share."""
    sketch, lines = arrangement.sketch, arrangement.lines
    slacks = np.hypot(sketch.slack(lines, noise), noise + 3e-4)[:, None]
    gains = np.log(priors.AXIS_ODDS * np.sqrt(np.pi / 2) / np.hypot(slacks, priors.SUREST_HEADING)).repeat(3, axis=1)
    if noise > ROUGH:
        gains += priors.ROUGH_AXIS
    else:
        base = arrangement.underside(0.3) * np.minimum(5 * arrangement.lengths, 1)
        gains[:, :2] += priors.BASE_LINE * base[:, None]
        gains[arrangement.on_curves] -= priors.FACET
    shares = np.minimum(arrangement.lengths / sketch.drawn_lengths(lines), 1) * np.where(arrangement.bridges, 0.3, 1)
    return np.vstack([sketch.page[lines].mean(axis=1).T, np.zeros(len(lines))]), slacks, gains, shares[:, None]
