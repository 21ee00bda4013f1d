"""The best readings of one piece: starts of each kind are settled and scored until one is convincing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from sketchapp.faces.noise import PRECISE, line_vectors
from sketchapp.geometry.arrays import Face, Floats, unit
from sketchapp.geometry.camera import Projection
from sketchapp.solver import priors
from sketchapp.solver.fitting.model_selection import LARGEST_WHOLE
from sketchapp.solver.fitting.refinement import made_symmetric, polish, settle, squared_up
from sketchapp.solver.fitting.regularise import regularise
from sketchapp.solver.fitting.regularities import Scope
from sketchapp.solver.initialisation import starts
from sketchapp.solver.initialisation.camera_estimation import perspective_views
from sketchapp.solver.initialisation.frames import other_frames
from sketchapp.solver.initialisation.symmetry_detection import DetectedSymmetry
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.camera_model import CameraGuess
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.search.clearance import freed
from sketchapp.solver.search.reading import (
    Reading,
    aligned_share,
    appraise,
    facing_the_viewer,
    is_truer,
    is_upright,
    misfit,
    viewpoint_cost,
)

PERSPECTIVE_NOISE_RANGE = (2e-3, 4e-3)  # converging lines spoil the first estimate, so it is kept within these
STEADY = 3e-3  # a noise too small to be hiding any convergence
EXPLAINED = 0.3  # the share of the apparent noise that plain perspective leaves, at most
SOME, HALF, MOSTLY, NEARLY_ALL, WHOLLY = 0.3, 0.55, 0.75, 0.9, 1.0  # shares of a solid's edges, along its axes
UNSETTLED_GAIN = 0.15  # the share of the best score that a reading may yet gain by settling
OVERRATED = 10.0  # a noise, over the furthest that any corner was moved
SAME_DEPTH = 0.008


@dataclass(frozen=True)
class Effort:
    starts: int  # settled, of those along axes
    finalists: int  # polished
    beam: int  # partial assemblies kept
    assemblies: int  # finished ones weighed in full
    margin: float  # nats behind the best, past which a rival is dropped
    hurried: bool  # whether to stop at a convincing reading


QUICK = Effort(starts=3, finalists=2, beam=3, assemblies=2, margin=4.0, hurried=True)
THOROUGH = Effort(starts=6, finalists=6, beam=10, assemblies=9, margin=25.0, hurried=False)
GUIDED = Effort(starts=6, finalists=2, beam=3, assemblies=2, margin=25.0, hurried=False)  # a hint may favour any start
LEAST = Effort(starts=1, finalists=1, beam=1, assemblies=1, margin=0.0, hurried=True)


class Multistart:
    def __init__(self, sketch: NormalisedDrawing, bodies: dict[Body, float], effort: Effort) -> None:
        """Each body is a way of giving faces to the same lines, with its log prior. The likeliest is first."""
        self.sketch, self.bodies, self.effort, self.body = sketch, bodies, effort, next(iter(bodies))
        self.found: list[Reading] = []
        self.converging: list[Reading] = []  # set aside, so as not to cut the parallel cameras' turn short
        self.guesses: list[tuple[Shape, float]] = []

    def winners(self, polished: bool = True) -> list[Reading]:
        """The distinct best readings, best first."""
        if len(self.body.vertices) > LARGEST_WHOLE:
            self._try_few()
        else:
            self._try_every_camera()
            self._try_looking_down()
            self._try_mirrors()
            if self.sketch.allows(Projection.ORTHOGRAPHIC):
                self._try_other_frames()
        if not any(reading.sound for reading in self.found):
            self._try_without_regularities()
        finalists: list[Reading] = []
        waiting, margin = sorted(self.found, key=lambda reading: -reading.score), self.effort.margin
        bar = waiting[0].score - margin - UNSETTLED_GAIN * abs(waiting[0].score)  # one may gain much by settling
        while waiting:
            reading = waiting.pop(0)
            close = all(reading.score > other.score - priors.RIVALRY for other in finalists)
            full = len(finalists) >= self.effort.finalists * (1 + close)
            if (reading.score < bar or full) and any(other.sound for other in finalists):
                break
            if polished and not reading.shape.settled:
                # Polishing may carry it off elsewhere, so a settled repeat of it keeps its turn.
                waiting = [other for other in waiting if other.shape.settled or not _repeats(other, reading)]
                reading = freed(self.sketch, self._scored(polish(self.sketch, reading.shape), reading.prior))
            waiting = [other for other in waiting if other.score > reading.score or not _repeats(other, reading)]
            finalists = distinct([*finalists, reading])
        best = finalists[0]
        truer = [each for each in self.found if polished and is_truer(each, best)]
        return distinct([each for each in finalists if each.score >= best.score - margin] + truer)

    def _try_every_camera(self) -> None:
        """Lines that miss being parallel may converge. If that explains most of the miss, no other camera can."""
        sketch = self.sketch
        if sketch.allows(Projection.PERSPECTIVE) and sketch.noise > STEADY:
            self._try_vanishing_points([v.settings for v in self._views if v.family == camera_model.ORTHOGRAPHIC])
            if (best := self._best) and best.shape.noise < EXPLAINED * sketch.noise and self._convinced(MOSTLY):
                return
        self.converging, self.found = self.found, []
        for attempt, camera, enough in STRATEGIES:
            if (camera is None or sketch.allows(camera)) and not (enough and self._convinced(enough)):
                attempt(self)
        self.found += self.converging

    def _try_axes(self) -> None:
        for body, prior in self.bodies.items():
            self._try(starts.by_axes(self.sketch, body, self._views, self.effort.starts, self.effort.margin), prior)

    def _try_symmetry(self) -> None:
        detected = DetectedSymmetry.of(self.sketch, self.body)
        forced = (best := self._best) and best.shape.extra_conditions  # it is sound only because a wall was opened
        if detected.highest_order > 2 or forced or not self._convinced(HALF):
            self._try(starts.by_symmetry(self.sketch, self.body, detected), self.bodies[self.body])

    def _try_upright_mirror(self) -> None:
        known = best.shape if (best := self._best) and _is_convincing(best, HALF) else None
        self._try(starts.by_mirror(self.sketch, self.body, known), self.bodies[self.body])

    def _try_level_rings(self) -> None:
        self._try(starts.by_level_rings(self.sketch, self.body), self.bodies[self.body])

    def _try_polygon(self) -> None:
        self._try(starts.by_polygon(self.sketch, self.body), self.bodies[self.body])

    def _try_finer_detail(self) -> None:
        """A first guess takes a slight draft for an error. In a precise drawing that shows, as noise."""
        sketch, sound = self.sketch, [reading for reading in distinct(self.found) if reading.sound]
        for reading in sound[:2] if sketch.noise < PRECISE else []:
            if 2 * sketch.noise < reading.shape.noise < STEADY:
                shape = settle(sketch, replace(reading.shape, noise=sketch.noise))
                self.found.append(self._scored(shape, reading.prior))

    def _try_other_frames(self) -> None:
        """A precise drawing can tell a level edge from one that slopes by a degree, which a first guess cannot."""
        sketch, precise = self.sketch, [each for each in self.found if each.sound and each.shape.noise < PRECISE]
        if not (self.body.closed and (best := max(precise, key=lambda each: each.score, default=None))):
            return
        if not (self._convinced(WHOLLY) and is_upright(best.shape)):
            for guess in other_frames(best.shape, misfit(sketch, best.shape), self.effort.starts):
                self.found.append(self._scored(polish(sketch, guess, 2), best.prior))
            self.found = _levelled(self.found)

    def _try_all_square(self) -> None:
        """Sloppy lines, each weighed alone, can pass for meant. Together they may better be read as a shaky hand."""
        for reading in [] if self.sketch.hints.vetoed else distinct(self.found)[:2]:
            self.found += [self._scored(shape, reading.prior) for shape in squared_up(self.sketch, reading.shape)]

    def _try_mirrors(self) -> None:
        """A line that follows an axis by chance is accepted first, and can then refute a true symmetry."""
        if (best := self._best) and not self.sketch.hints.vetoed and not self._convinced(WHOLLY):
            self.found += [self._scored(shape, best.prior) for shape in made_symmetric(self.sketch, best.shape)]

    def _try_looking_down(self) -> None:
        """Uprights that are parallel far below the horizon may be a taper's, which a tilted eye has made so."""
        best = self._best
        if best and best.shape.family == camera_model.TWO_POINT and not self.sketch.hints.vetoed:
            for shape in starts.by_tilting(self.sketch, best.shape):
                tilted = polish(self.sketch, settle(self.sketch, shape))
                self.found.append(self._scored(tilted, best.prior - priors.HIDDEN_TAPER))

    def _try_perspective(self) -> None:
        if self._may_converge():
            rivals = [reading for reading in distinct(self.found) if reading.shape.family == camera_model.ORTHOGRAPHIC]
            self._try_moving_closer(rivals)
            if not any(reading.sound for reading in self.converging):
                self._try_vanishing_points([camera_model.settings_of(rival.shape.state) for rival in rivals])

    def _may_converge(self) -> bool:
        """Perspective shows as noise, as a want of regularities, or as a taper: an axis with no parallel edges."""
        if self._insisted or not (best := self._best) or not best.sound or best.shape.noise > STEADY:
            return True
        directions = np.abs(unit(line_vectors(best.shape.state, self.body.edges)))
        tapers = aligned_share(best.shape) > SOME and (directions > 0.9999).sum(axis=0).min() < 3
        return bool(tapers or best.shape.evidence < 2.5 * len(self.body.vertices) + 10)

    def _try_moving_closer(self, orthographic: list[Reading]) -> None:
        for rival in orthographic[: self.effort.finalists]:
            if (self._insisted or rival.shape.noise > STEADY) and np.isfinite(rival.score):
                shape = regularise(self.sketch, replace(rival.shape, family=camera_model.THREE_POINT))
                if shape.evidence > rival.shape.evidence:
                    self.found.append(self._scored(polish(self.sketch, shape, 1), rival.prior))

    def _try_vanishing_points(self, rivals: list[Floats]) -> None:
        views = perspective_views(self._finer, rivals)
        for body, prior in islice(self.bodies.items(), 2):
            self._try(starts.by_axes(self._finer, body, views, self.effort.starts, self.effort.margin), prior)

    def _try_few(self) -> None:
        """A large body can afford two starts. Symmetry goes first, unless most edges follow the axes."""
        sketch, body = self.sketch, self.body
        views = self._views[:3]
        if sketch.allows(Projection.PERSPECTIVE) and (self._insisted or sketch.noise > STEADY or not views):
            views += perspective_views(
                sketch.as_precise_as(PERSPECTIVE_NOISE_RANGE[0]), [view.settings for view in views]
            )
        guesses: Iterable[Shape] = list(starts.by_axes(sketch, body, views, 1, 0.0))
        share = max((aligned_share(guess, 0.9) for guess in guesses), default=0.0)
        if share < 0.7 and sketch.allows(Projection.ORTHOGRAPHIC):
            detected = DetectedSymmetry.of(sketch, body)
            symmetric = islice(starts.by_symmetry(sketch, body, detected), 1)
            if detected.highest_order <= 2 and share < SOME:
                self.guesses += [(guess, 0.0) for guess in symmetric]  # nothing regular shows, so none is looked for
                return
            guesses = chain(symmetric, guesses) if detected.highest_order > 2 else chain(guesses, symmetric)
        for guess in guesses:
            self._try([guess], 0.0)
            if self.found[-1].sound:
                break

    def _try_without_regularities(self) -> None:
        """An irregular solid has only chance ones, which may wreck it."""
        for guess, prior in self.guesses[-2:] or [(starts.flat(self.sketch, self.body), 0.0)]:
            shape = regularise(self.sketch, guess, Scope.GIVEN, rough=True)
            self.found.append(self._scored(regularise(self.sketch, shape, Scope.GIVEN), prior))

    def _try(self, guesses: Iterable[Shape], prior: float) -> None:
        for guess in guesses:
            self.guesses.append((guess, prior))
            shape = settle(self.sketch, guess)
            if shape.noise > max(PRECISE, OVERRATED * misfit(self.sketch, shape)):
                shape = polish(self.sketch, shape)  # most of its evidence is still to come
            reading = self._scored(shape, prior)
            could_lead = not (best := self._best) or reading.score + priors.UNSOUND > best.score
            self.found.append(freed(self.sketch, reading) if could_lead else reading)
            if self._convinced(NEARLY_ALL):
                break

    def _scored(self, shape: Shape, prior: float) -> Reading:
        return appraise(self.sketch, facing_the_viewer(self.sketch, shape), prior)

    @cached_property
    def _views(self) -> list[CameraGuess]:
        return starts.parallel_views(self.sketch, self.body)

    @cached_property
    def _finer(self) -> NormalisedDrawing:
        return self.sketch.as_precise_as(float(np.clip(self.sketch.noise, *PERSPECTIVE_NOISE_RANGE)))

    @property
    def _insisted(self) -> bool:
        return self.sketch.hints.camera == Projection.PERSPECTIVE

    @property
    def _best(self) -> Reading | None:
        return max(self.found, key=lambda reading: reading.score, default=None)

    def _convinced(self, share: float) -> bool:
        return self.effort.hurried and (best := self._best) is not None and _is_convincing(best, share)


class Strategy(NamedTuple):
    attempt: Callable[[Multistart], None]
    camera: Projection | None = None  # that the hints must allow
    enough: float | None = None  # it is skipped once a sound reading has this share of its edges along its axes


# In order. The first five make fresh starts, and the rest rework the best so far.
STRATEGIES = (
    Strategy(Multistart._try_axes),
    Strategy(Multistart._try_symmetry, Projection.ORTHOGRAPHIC, WHOLLY),
    Strategy(Multistart._try_upright_mirror, Projection.ORTHOGRAPHIC, WHOLLY),
    Strategy(Multistart._try_level_rings, Projection.ORTHOGRAPHIC, SOME),
    Strategy(Multistart._try_polygon, Projection.OBLIQUE, WHOLLY),
    Strategy(Multistart._try_finer_detail),
    Strategy(Multistart._try_all_square),
    Strategy(Multistart._try_perspective, Projection.PERSPECTIVE),
)


def _is_convincing(reading: Reading, share: float) -> bool:
    """Whether it is sound, determined and seen as usual, with this share of its edges on its axes."""
    shape = reading.shape
    if not reading.sound or shape.loose or aligned_share(shape) < share:
        return False
    view = CameraGuess(shape.family, camera_model.settings_of(shape.state))
    return viewpoint_cost(view) < shape.family.cost + priors.ODD_VIEWPOINT


def _levelled(readings: list[Reading]) -> list[Reading]:
    """Readings that account for the same coincidences differ in evidence mostly by the accidents of weighing them."""
    best = max(readings, key=lambda reading: reading.score).shape
    levelled = []
    for reading in readings:
        shape = reading.shape
        tied = abs(shape.tests - best.tests) < 0.5 and shape.noise < 1.5 * best.noise and np.isfinite(reading.score)
        gain = (1 - priors.TIED_EVIDENCE) * (best.evidence - shape.evidence) if tied else 0.0
        levelled.append(
            replace(reading, shape=replace(shape, evidence=shape.evidence + gain), score=reading.score + gain)
        )
    return levelled


def distinct(readings: list[Reading]) -> list[Reading]:
    """The readings, best first, without those that repeat a better one."""
    kept: list[Reading] = []
    for reading in sorted(readings, key=lambda reading: -reading.score):
        if not any(_repeats(reading, other) for other in kept):
            kept.append(reading)
    return kept


def _repeats(reading: Reading, other: Reading) -> bool:
    ours, theirs = reading.shape, other.shape
    return ours.family == theirs.family and is_repeat(ours.body.faces, theirs.body.faces, ours.depths - theirs.depths)


def is_repeat(faces: list[Face], others: list[Face], depth_changes: Floats) -> bool:
    """Whether two readings are one. The changes are in diagonals of the drawing."""

    def corners(some: list[Face]) -> set[frozenset[int]]:
        return {frozenset(chain(*face)) for face in some}

    return bool(np.std(depth_changes) < SAME_DEPTH) and corners(faces) == corners(others)
