"""Moving points as little as their measurements allow, until some conditions hold exactly."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sketchapp.constraints.conditions import Conditions
from sketchapp.constraints.linear import Equations, least_squares
from sketchapp.geometry.arrays import Floats
from sketchapp.jobs.cancel import Checkpoint, keep_going

Measure = Callable[[Floats], Equations]  # (n, 3) points -> their misfits, in standard errors

# Conditions are stiff springs. Unlike Lagrange multipliers, springs do not mind being redundant, and most are.
STIFFNESS, STIFFEST = 300.0, 30_000.0  # relative to a typical measurement
BALANCING_STEPS, CLOSING_STEPS = 8, 6  # at most


@dataclass(frozen=True)
class Fit:
    points: Floats  # (n, 3)
    misfit: float  # the measurements' chi-square
    violation: float  # the largest residual of a condition


def fit(
    points: Floats,
    measure: Measure,
    conditions: Conditions,
    *,
    error: float,
    stride: float,
    tolerance: float,
    checkpoint: Checkpoint = keep_going,
) -> Fit:
    """Gauss-Newton from `points`, until no condition is off by more than `tolerance`.

    `error` is a typical measurement's standard error. `stride` is how far a point should be allowed to move at once:
    it holds still whatever nothing else fixes. All three are lengths.
    """
    damping = np.full(points.size, 1 / stride)
    measured, broken = measure(points), conditions.at(points)
    settled, stiffness, violation = False, STIFFNESS, _largest(broken)
    for count in range(BALANCING_STEPS + CLOSING_STEPS):
        checkpoint()
        # Once the balance is found, let go of the measurements' pull, and the springs close fully.
        pull = Equations(measured.columns, measured.slopes, measured.residuals * (not settled))
        step = least_squares([pull, broken.weighted(stiffness / error)], damping)
        if not np.isfinite(step).all():
            break
        points = points + step.reshape(-1, 3)
        measured, broken = measure(points), conditions.at(points)
        before, violation = violation, _largest(broken)
        if settled and violation > before / 10:
            stiffness = min(10 * stiffness, STIFFEST)  # nearly redundant springs hardly resist some movements
        settled = settled or count + 1 == BALANCING_STEPS or np.abs(step).max() ** 2 < 0.3 * error * stride
        if settled and violation <= tolerance:
            break
    return Fit(points, float(measured.residuals @ measured.residuals), violation)


def _largest(equations: Equations) -> float:
    return float(np.abs(equations.residuals).max(initial=0))
