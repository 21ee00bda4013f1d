"""A guess at the graph that a drawing stands for."""

from dataclasses import dataclass

import numpy as np

from sketchapp.faces.skeleton import Skeleton
from sketchapp.geometry.arrays import Flags


@dataclass(frozen=True)
class Hypothesis:
    skeleton: Skeleton  # the drawing's own vertices, then any twins, then any inferred corners
    twins: int = 0  # corners that were drawn on top of another
    inferred: int = 0
    inferred_lines: tuple[tuple[int, int], ...] = ()

    @property
    def inferred_corners(self) -> Flags:
        count = len(self.skeleton.drawing.vertices)
        return np.arange(count) >= count - self.inferred
