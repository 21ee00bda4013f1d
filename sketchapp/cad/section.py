"""Cutting a part open along a plane, to show its inside."""

from collections.abc import Sequence

import numpy as np

from sketchapp.cad import kernel, measure
from sketchapp.cad.named_shape import NamedShape
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.naming import Made

CUT = Made("", "section")


def sectioned(bodies: Sequence[NamedShape], normal: Floats, level: float) -> list[NamedShape]:
    """Returns the bodies less what is beyond `level` along a unit normal. The cut faces have the name `CUT`."""
    reach = 4 * max(np.abs(kernel.bounds(body.shape)).max() for body in bodies)
    square = level * normal + reach * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ measure.plane_axes(normal)
    beyond = NamedShape.of(kernel.prism(kernel.polygon(square), reach * normal), lambda _: CUT)
    return [rest for body in bodies if (rest := body.cut(beyond)).pieces]
