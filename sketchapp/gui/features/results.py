"""What the part tools hear back from the background."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.design import Item
from sketchapp.geometry.solid import Solid
from sketchapp.gui.viewer.tessellation import Tessellation


@dataclass(frozen=True, eq=False)
class Finished:
    """A solid with its features cut."""

    solid: Solid
    tessellation: Tessellation
    unmet: dict[Item, str]
    size: Floats  # mm
    volume: float
    area: float

    def has_shape_of(self, solid: Solid) -> bool:
        same = self.solid.faces == solid.faces and self.solid.scale == solid.scale
        return same and np.array_equal(self.solid.vertices, solid.vertices)


class Preview(NamedTuple):
    pictures: list[np.ndarray]  # (h, w, 3) bytes: one, or the two readings
    size_statement: str
