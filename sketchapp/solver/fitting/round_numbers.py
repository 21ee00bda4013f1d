"""Evidence from round numbers: designers type whole sizes and angles, which only the right depth brings back."""

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.solver import priors

DENOMINATORS = np.arange(1, 400)
FRACTIONS = 12.0  # the sum of 1 / pq over the fractions p / q, times the density of a chance ratio's logarithm
ANGLE_STEPS = np.radians([15, 5, 1, 0.5])
SLACK = 4.0  # times the error


def roundness(corners: Floats, edges: Ints, error: float) -> Floats:
    """The nats earned by each of (c, n, 3) shapes, whose corners are known to within `error`."""
    sides = np.sort(np.ptp(corners, axis=1), axis=1) + 1e-12
    ratios = _earned(_fraction_odds(sides[:, [0, 0, 1]], sides[:, [1, 2, 2]], SLACK * error))
    slopes = _earned(_angle_odds(np.abs(corners[:, edges[:, 1]] - corners[:, edges[:, 0]]), SLACK * error))
    return ratios.sum(axis=1) - ratios.min(axis=1) + slopes  # two ratios imply the third


def _earned(odds: Floats) -> Floats:
    return np.minimum(np.log1p(priors.ROUND_ODDS * odds), priors.ROUNDEST)


def _fraction_odds(shorter: Floats, longer: Floats, slack: float) -> Floats:
    """The Bayes factor for each pair of lengths being as two small whole numbers."""
    multiples = (shorter / longer)[..., None] * DENOMINATORS
    numerators, doubt = np.maximum(np.round(multiples), 1), (slack / shorter)[..., None]
    odds = (np.abs(multiples / numerators - 1) < doubt) / (FRACTIONS * numerators * DENOMINATORS * doubt)
    return odds.max(axis=-1)


def _angle_odds(runs: Floats, slack: float) -> Floats:
    """The Bayes factor for some edge of each shape making a round angle with an axis that it does not follow."""
    angles = np.arctan2(runs, np.roll(runs, 1, axis=2))[..., None]
    doubt = slack / (np.hypot(runs, np.roll(runs, 1, axis=2))[..., None] + 1e-12)
    slanted = np.minimum(runs, np.roll(runs, 1, axis=2))[..., None] > 3 * slack
    misses = np.abs(angles - np.round(angles / ANGLE_STEPS) * ANGLE_STEPS)
    odds = (slanted & (misses < doubt)) * ANGLE_STEPS / (2 * doubt * len(ANGLE_STEPS))
    return odds.max(axis=(1, 2, 3)) / np.maximum(slanted.sum(axis=(1, 2, 3)), 1)
