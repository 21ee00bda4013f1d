"""One attempt at a drawing, taking its lines as they are joined: from the caller's terms to readings, and back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from sketchapp.faces.identify import Piece, find_pieces, unclosed_lines
from sketchapp.faces.lacks import what_is_lacking
from sketchapp.faces.noise import PRECISE
from sketchapp.faces.plausibility import LoopJudge
from sketchapp.faces.skeleton import Skeleton
from sketchapp.geometry.arrays import Floats, Loop
from sketchapp.geometry.facts import Fact, Hints, Kind
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.solver.hypotheses.hypothesis import Hypothesis
from sketchapp.solver.initialisation.depth import depth_along_axes
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.report.assumptions import Regularised
from sketchapp.solver.report.extra_lines import with_extras
from sketchapp.solver.report.fusing import fused
from sketchapp.solver.report.rivals import disputed_faces
from sketchapp.solver.report.verdict import judge, without_faces
from sketchapp.solver.search.multistart import Effort
from sketchapp.solver.search.pieces import read_pieces, read_unfinished
from sketchapp.solver.search.reading import Reading


class Attempt:
    def __init__(self, hypothesis: Hypothesis, hints: Hints, checkpoint: Checkpoint) -> None:
        """The hypothesis has at least one line."""
        self.hypothesis, self.skeleton = hypothesis, hypothesis.skeleton
        hints = _along_whole_lines(hints, self.skeleton)
        self.sketch = sketch = NormalisedDrawing.of(self.skeleton.drawing, hints, checkpoint)
        self.forbidden, self.checkpoint = _loops(sketch.hints.vetoed), checkpoint

    @cached_property
    def judge(self) -> LoopJudge:
        return LoopJudge(self.sketch.drawing, self.sketch.noise, _loops(self.sketch.hints.required), self.forbidden)

    @cached_property
    def pieces(self) -> list[Piece]:
        return find_pieces(self.judge, self.checkpoint)

    @cached_property
    def lacks(self) -> tuple[Problem, ...]:
        lacks = what_is_lacking(self.skeleton.drawing)
        return lacks or tuple(map(self._named, unclosed_lines(self.sketch.drawing, self.pieces)))

    def readings(self, effort: Effort) -> list[Reading]:
        """The readings of the closed pieces or, if there are none, of whatever is there, best first."""
        if closed := [piece for piece in self.pieces if piece.closed]:
            return read_pieces(self.sketch, closed, effort)
        return read_unfinished(self.sketch, self._unfinished(self.pieces), effort)

    def solid(self, reading: Reading, rivals: Sequence[Reading] = ()) -> Solid:
        sketch, page = self.sketch, self.skeleton.drawing.vertices
        shape, solids = fused(reading) if reading.sound and not self.lacks else (reading.shape, 1)
        seen, settings, faces = (
            camera_model.seen_in(shape.state),
            camera_model.settings_of(shape.state),
            shape.body.faces,
        )
        guessed: tuple[int, ...]
        if self.lacks:
            status, problems, guessed = Status.INCOMPLETE, self.lacks, ()
            if shape.body.closed:
                rest = self._unfinished([piece for piece in self.pieces if not piece.closed])
                seen, faces = self._with_unfinished(seen, settings, shape.body, rest), faces + rest.faces
        else:
            status, problems, guessed = self._verdict(reading, rivals, shape, solids)

        camera = sketch.camera(settings, camera_model.name_of(shape.family, settings))
        if sketch.hints.pinned:
            seen[:, 2] -= np.nanmedian(seen[: len(sketch.page), 2] - sketch.pins)
        elif not camera.convergence:
            seen[:, 2] -= seen[:, 2].mean()
        names = [*sketch.names.tolist(), *range(len(page), len(page) + len(seen) - len(sketch.page))]
        solid = Solid(
            camera.lift(self._all_vertices(seen)),
            self.skeleton.drawing.edges if shape is reading.shape else np.take(names, shape.body.edges),
            [[[names[vertex] for vertex in loop] for loop in face] for face in faces],
            status,
            problems,
            camera,
            origin=Regularised(reading if shape is reading.shape else replace(reading, shape=shape, joints=()), names),
            guessed=guessed,
            axes=camera_model.rotation(settings).T,
            inferred=self.hypothesis.inferred,
            precision=shape.noise * sketch.size,
        )
        solid = without_faces(solid, [[names[vertex] for vertex in loop] for loop in self.forbidden])
        return with_extras(solid, self.hypothesis) if self.hypothesis.extras else solid

    def _verdict(
        self, reading: Reading, rivals: Sequence[Reading], whole: Shape, solids: int
    ) -> tuple[Status, tuple[Problem, ...], tuple[int, ...]]:
        """The status, its problems, and the faces of the whole that are guesses."""
        status, problems = judge(self.sketch, reading, whole, solids)
        if not status.solved:
            return status, tuple(map(self._named, problems)), ()
        doubtful = {vertex for problem in problems for vertex in problem.vertices}
        guessed = np.array([not doubtful.isdisjoint(face[0]) for face in whole.body.faces])
        if whole is reading.shape:
            guessed |= disputed_faces(reading, rivals, self.sketch.hints)
        elif whole.noise > PRECISE and any(rival.joints for rival in (reading, *rivals)):
            # A block that is flush with an edge looks like a boss that leaves a narrow ledge.
            lesser = set(np.concatenate(reading.shape.body.solids[1:]).tolist())
            guessed |= [not lesser.isdisjoint(face[0]) for face in whole.body.faces]
        if status == Status.EXACT and guessed.any():
            message = "Another solid fits the drawing about as well; the tinted faces are where they differ"
            status, problems = Status.UNDERDETERMINED, [Problem(message)]
        return status, tuple(map(self._named, problems)), tuple(np.flatnonzero(guessed).tolist())

    def in_callers_terms(self, hints: Hints) -> Hints:
        return hints.renamed(dict(enumerate(self.sketch.names.tolist())))

    def _unfinished(self, pieces: list[Piece]) -> Body:
        loops = [loop for piece in pieces for shell in piece.shells[:1] for loop in shell.loops]
        known = {frozenset(loop) for piece in self.pieces for shell in piece.shells[:1] for loop in shell.loops}
        loops += [loop for loop in self.judge.forced if frozenset(loop) not in known]
        return Body([[loop] for loop in loops], self.sketch.drawing.edges, closed=False)

    def _with_unfinished(self, seen: Floats, settings: Floats, solved: Body, rest: Body) -> Floats:
        """Lines that are still being drawn hang from the finished pieces, along the same axes."""
        is_solved = np.isin(np.arange(len(seen)), solved.vertices)
        depth = depth_along_axes(self.sketch, rest, settings, np.where(is_solved, seen[:, 2], np.nan))[0]
        return np.where(is_solved[:, None], seen, np.column_stack([self.sketch.page, depth]))

    def _all_vertices(self, seen: Floats) -> Floats:
        """Every vertex, in the caller's order and units. Strays lie on the page, and one that splits a line on it."""
        page = self.skeleton.drawing.vertices
        points = np.column_stack([page, np.zeros(len(page))])
        points[self.sketch.names], added = np.split(
            seen * self.sketch.size + [*self.sketch.origin, 0], [len(self.sketch.page)]
        )
        for vertex, depth in self.sketch.hints.pinned:
            pin = [*page[self.sketch.names[vertex]], depth]
            if np.abs(points[self.sketch.names[vertex]] - pin).max() < 3e-7 * self.sketch.size:  # only rounding
                points[self.sketch.names[vertex]] = pin
        for (a, b), stops in self.skeleton.stops.items():
            along = page[b] - page[a]
            points[stops] = points[a] + np.outer(
                (page[stops] - page[a]) @ along / (along @ along), points[b] - points[a]
            )
        return np.vstack([points, added])

    def _named(self, problem: Problem) -> Problem:
        names = self.sketch.names.tolist()
        lines = tuple((names[a], names[b]) for a, b in problem.edges)
        return Problem(problem.message, tuple(names[vertex] for vertex in problem.vertices), lines)


def _loops(facts: tuple[Fact, ...]) -> list[Loop]:
    return [list(fact.parts[0]) for fact in facts if fact.kind == Kind.FACE]


def _along_whole_lines(hints: Hints, skeleton: Skeleton) -> Hints:
    """A fact about part of a split line is about all of it, and loops pass over the vertices that split their sides."""
    whole = {stop: ends for ends, stops in skeleton.stops.items() for stop in stops}

    def widened(part: tuple[int, ...]) -> tuple[int, ...]:
        if len(part) == 2:
            return whole.get(part[0], whole.get(part[1], part))
        return tuple(vertex for vertex in part if vertex not in whole) if len(set(part) - whole.keys()) > 2 else part

    def each(facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
        return tuple(replace(fact, parts=tuple(map(widened, fact.parts))) for fact in facts)

    return replace(hints, required=each(hints.required), vetoed=each(hints.vetoed))
