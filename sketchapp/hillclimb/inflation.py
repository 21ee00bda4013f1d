"""A drawing on its way to a solid: the climb, in the right Necker reading, with its faces and its status."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sketchapp.faces.identify import identify_faces
from sketchapp.faces.report import FaceReport
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Solid
from sketchapp.geometry.straightening import COARSE, straightened
from sketchapp.hillclimb.climb import MAX_MOVES, Climb
from sketchapp.hillclimb.first_guess import first_guess
from sketchapp.hillclimb.objective import objective_of
from sketchapp.hillclimb.reading import facing_outwards, is_reversed
from sketchapp.hillclimb.settings import Settings
from sketchapp.hillclimb.sketch import Sketch, check_size
from sketchapp.hillclimb.trace import Step, Trace
from sketchapp.jobs.cancel import Checkpoint, keep_going

SMALL_DRAWING = 80  # lines: a larger one's climb gets little way from flat, so it is first lifted to a guess
STRAIGHTENED = "The hill climb knows only straight lines, so it inflated the curves' straightened outline"


class Inflation:
    def __init__(self, drawing: Drawing, report: FaceReport, settings: Settings, start: Step | None = None) -> None:
        """The drawing must be tidied, and `report` has its faces."""
        self.sketch = Sketch.of(drawing, report.faces)
        self._drawing, self._report = drawing, report
        self._climb = Climb(objective_of(self.sketch), settings, self.sketch.scale, start)
        if len(drawing.edges) > SMALL_DRAWING and (start is None or start.number < len(drawing.vertices)):
            self._climb.lift_to(first_guess(self.sketch))
        self._sign = 1 if self._climb.depths.any() else 0  # -1 for the mirror image, and 0 until that is chosen
        self._pieces: list[Trace] = []
        self.remarks: tuple[Problem, ...] = ()  # in place of problems with corners that nobody drew

    @classmethod
    def of(
        cls, drawing: Drawing, settings: Settings, start: Step | None = None, checkpoint: Checkpoint = keep_going
    ) -> Inflation:
        tidy = straightened(drawing, COARSE).tidied()
        check_size(tidy)
        inflation = cls(tidy, identify_faces(tidy, checkpoint), settings, start)
        inflation.remarks = (Problem(STRAIGHTENED),) if drawing.arcs else ()
        return inflation

    @property
    def finished(self) -> bool:
        return self._climb.finished

    @property
    def trace(self) -> Trace:
        """The steps that have been made so far."""
        return Trace.joined(self._pieces)

    @property
    def solid(self) -> Solid:
        """The solid at the latest step."""
        depths = self._pieces[-1][-1].depths
        faces = facing_outwards(self._points(depths), self.sketch.topology)
        vertices, (status, problems) = np.column_stack([self._drawing.vertices, depths]), self._verdict()
        return Solid(vertices, self._drawing.edges, faces, status, self.remarks or problems)

    def advance(self, checkpoint: Checkpoint = keep_going) -> Trace:
        """The next batch of steps, as `Climb.advance` gives it."""
        checkpoint()
        piece = self._climb.advance() if self._sign else self._look_ahead(checkpoint)
        if self._sign < 0:
            piece = replace(piece, depths=0 - piece.depths, distances=-piece.distances)
        self._pieces.append(piece)
        return piece

    def finish(self, checkpoint: Checkpoint = keep_going) -> Inflation:
        while not self.finished:
            self.advance(checkpoint)
        return self

    def steps(self) -> Iterator[Step]:
        """Yield each step as soon as it has been computed. None is kept."""
        held = None  # the last of a batch: the next batch has the final word on its round
        while not self.finished:
            steps = iter(self.advance())
            del self._pieces[:-1]
            opening = next(steps)
            held = replace(opening, move=held.move, gains=held.gains) if held else opening
            for step in steps:
                yield held
                held = step
        if held:
            yield held

    def _look_ahead(self, checkpoint: Checkpoint) -> Trace:
        """Choose the reading, before which no step can be given out: from the result, or a large drawing's guess."""
        climb, pieces = self._climb, []
        enough = MAX_MOVES if len(self._drawing.edges) <= SMALL_DRAWING else len(self._drawing.vertices)
        while not climb.finished and climb.moves < enough:
            checkpoint()
            pieces.append(climb.advance(enough - climb.moves))
        points = self._points(climb.depths)
        self._sign = -1 if is_reversed(points, facing_outwards(points, self.sketch.topology), self._drawing) else 1
        return Trace.joined(pieces)

    def _points(self, depths: Floats) -> Floats:
        return np.column_stack([self.sketch.points, depths / self.sketch.scale])

    def _verdict(self) -> tuple[Status, tuple[Problem, ...]]:
        if self._report.problems or not self._report.faces:
            return Status.INCOMPLETE, self._report.problems or (Problem("The drawing has no faces"),)
        if not self._climb.depths.any():
            return Status.GAVE_UP, (Problem("With these weights, no step improves on the flat drawing"),)
        if self._climb.moves == MAX_MOVES:
            return Status.GAVE_UP, (Problem(f"The climb had not settled after {MAX_MOVES:,} steps"),)
        return Status.APPROXIMATE, ()


def inflate_drawing(drawing: Drawing, settings: Settings, checkpoint: Checkpoint = keep_going) -> Inflation:
    """Run the thesis's hill climb on a drawing, to its end."""
    return Inflation.of(drawing, settings, None, checkpoint).finish(checkpoint)
