"""What the formulas share: terms for pairs of lines, and the angles between vectors."""

import math

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.triples import Vector, cross, inner
from sketchapp.hillclimb.sketch import Sketch
from sketchapp.hillclimb.terms import VectorTerms
from sketchapp.kernels import kernel_part

ANGLE_DEVIATION = 7.0  # degrees: how far from parallel, vertical or straight a drawn line may be
TINY = 1e-30  # keeps a vector of no length from dividing by zero


def angle_terms(sketch: Sketch, angles: Ints, compliance: Floats) -> VectorTerms:
    """A term for each of (k, 3) angles that complies at all. An angle is a junction and two far ends."""
    angles = angles[compliance > 0]
    return line_pair_terms(sketch, angles[:, :2], angles[:, ::2], compliance[compliance > 0])


def line_pair_terms(sketch: Sketch, first: Ints, second: Ints, compliance: Floats) -> VectorTerms:
    return VectorTerms(sketch.spans(*first.T), sketch.spans(*second.T), compliance, np.concatenate([first, second]))


@kernel_part
def squared_area(a: Vector, b: Vector) -> float:
    """The squared area of the parallelogram on two vectors."""
    normal = cross(a, b)
    return inner(normal, normal)


@kernel_part
def products(a: Vector, b: Vector) -> tuple[float, float]:
    """The dot product of two vectors and the product of their squared lengths, for `angle_of`."""
    return inner(a, b), inner(a, a) * inner(b, b)


@kernel_part
def angle_of(dot: float, squares: float) -> float:
    """The angle from 0 to π, to 2e-8, by formula 4.4.46 of Abramowitz and Stegun. Unlike acos, it vectorises."""
    x = min(1.0, abs(dot) / math.sqrt(squares + TINY))
    x2 = x * x
    low = (1.5707963050 - 0.2145988016 * x) + (0.0889789874 - 0.0501743046 * x) * x2
    high = (0.0308918810 - 0.0170881256 * x) + (0.0066700901 - 0.0012624911 * x) * x2
    acute = math.sqrt(1 - x) * (low + high * (x2 * x2))
    return math.pi / 2 - math.copysign(math.pi / 2 - acute, dot)


@kernel_part
def off_parallel(angle: float) -> float:
    """The squared angle between two lines, whichever way each points."""
    return (math.pi / 2 - abs(math.pi / 2 - angle)) ** 2


@kernel_part
def off_square(angle: float) -> float:
    """The squared angle by which two lines miss a right angle."""
    return (math.pi / 2 - angle) ** 2
