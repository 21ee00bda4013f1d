"""A guess at the graph that a drawing stands for."""

from dataclasses import dataclass

from sketchapp.faces.skeleton import Skeleton


@dataclass(frozen=True)
class Hypothesis:
    skeleton: Skeleton  # the drawing's own vertices, then any twins
    twins: int = 0  # corners that were drawn on top of another
