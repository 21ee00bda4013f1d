"""Reading a drawing as a frame of bars, such as a ladder, whose outlines are no faces."""

from functools import cached_property

from sketchapp.faces.identify import Piece
from sketchapp.faces.skeleton import Skeleton
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.problem import Problem
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.solver.attempt import Attempt
from sketchapp.solver.hypotheses.hypothesis import Hypothesis
from sketchapp.solver.search.multistart import QUICK


class FrameAttempt(Attempt):
    """An attempt that looks for no faces, and so has only those that the user requires."""

    @cached_property
    def pieces(self) -> list[Piece]:
        return []

    @cached_property
    def lacks(self) -> tuple[Problem, ...]:
        return (Problem("A frame of bars needs a thickness"),)


def read_frame(drawing: Drawing, hints: Hints, checkpoint: Checkpoint) -> Solid:
    """The bars of a tidied drawing, lifted into space."""
    attempt = FrameAttempt(Hypothesis(Skeleton.of(drawing)), hints, checkpoint)
    return attempt.solid(attempt.readings(QUICK)[0])
