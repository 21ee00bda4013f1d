"""What face identification says of a drawing."""

from dataclasses import dataclass

from sketchapp.geometry.arrays import Face, Loop
from sketchapp.geometry.problem import Problem


@dataclass(frozen=True)
class FaceReport:
    faces: list[Face]  # neighbours run their shared edge in opposite directions
    problems: tuple[Problem, ...]  # what the drawing lacks; none if the faces close


@dataclass(frozen=True)
class Rejection:
    """A cycle of the drawing that is not a face."""

    loop: Loop
    reason: str
