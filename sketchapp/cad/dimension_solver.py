"""Making typed dimensions hold exactly, while keeping each inferred regularity that they leave room for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from sketchapp.cad import measure
from sketchapp.cad.even_walls import evened
from sketchapp.cad.regularities import KEPT_FIRST, NEARLY, Regularities
from sketchapp.constraints import conditions
from sketchapp.constraints.conditions import Conditions
from sketchapp.constraints.evidence import ACCEPTED, IMPLIED, REQUIRED, Beliefs, Candidates, weigh
from sketchapp.constraints.fit import fit
from sketchapp.constraints.linear import Equations
from sketchapp.geometry.arrays import Floats, Ints, diagonal
from sketchapp.geometry.design import Angle, CornerDimension, Dimension, Length
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.geometry.segments import distances_to
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Checkpoint

# Lengths here are shares of the solid's diagonal.
EXACT = 1e-10
COLLAPSED = 1e-6
SPRING = 0.01
NUDGE = 0.05
OUT_OF_REACH = 1e4
MOST_CORNERS = 600


class Driver:
    def __init__(self, solid: Solid, scale: float, checkpoint: Checkpoint) -> None:
        """`scale` is millimetres for each of its units."""
        self.solid, self.checkpoint = solid, checkpoint
        self.corners = np.unique(solid.edges)
        self.middle, self.size = solid.vertices[self.corners].mean(axis=0), diagonal(solid.vertices[self.corners])
        self.start = (solid.vertices - self.middle) / self.size
        self.millimetre = 1 / (scale * self.size)
        self.flat = conditions.flat_faces(solid.faces, self.start)

    def driven(self, dimensions: list[Dimension]) -> Solid | None:
        """Returns the solid with these dimensions, or None if they conflict or would make it cut itself."""
        if (vertices := self._vertices(_of_corners(dimensions))) is None:
            return None
        is_moved = vertices is not self.solid.vertices
        return replace(self.solid, vertices=vertices, undriven=self.solid.vertices) if is_moved else self.solid

    def _vertices(self, dimensions: list[CornerDimension]) -> Floats | None:
        required = self._required(dimensions)
        if np.abs(required.at(self.start).residuals).max(initial=0) <= EXACT:
            return self.solid.vertices
        if len(self.corners) > MOST_CORNERS:
            raise ValueError(f"a solid of over {MOST_CORNERS} corners takes only one length, which sets its scale")
        sound = (points for points in self._attempts(required, dimensions) if self._is_sound(points))
        if (points := next(sound, None)) is None:
            return None
        even = evened(replace(self.solid, vertices=self.start), points, dimensions) if self.solid.closed else points
        if even is not points and np.abs(required.at(even).residuals).max() < NEARLY:  # else it has bent a face
            settled = self._settled(even, even, required)
            points = settled if settled is not None and self._is_sound(settled) else points
        return self._finished(points)

    def agree(self, dimensions: list[Dimension]) -> bool:
        """Returns whether flat faces can have these dimensions at all."""
        return self._settled(self.start, self.start, self._required(_of_corners(dimensions))) is not None

    @cached_property
    def _regularities(self) -> Regularities:
        return Regularities.of(self.solid.assumptions, self.start)

    def _attempts(self, required: Conditions, dimensions: list[CornerDimension]) -> Iterator[Floats]:
        """Yields shapes that have the dimensions, the most regular first."""
        consistent, found = self._consistent(required, dimensions), False
        for wanted in (consistent, consistent[np.isin(consistent.kinds, KEPT_FIRST[:2])]):
            for start in self._starts(dimensions):
                if (points := self._settled(start, start, required, wanted.conditions)) is not None:
                    found = True
                    yield points
            # To first order the regularities agreed with the dimensions, but not over the whole move.
            if not found and (points := self._settled(start, start, required)) is not None:
                found = True
                yield self._keeping_most(start, points, required, wanted)

    def _required(self, dimensions: list[CornerDimension], as_now: bool = False) -> Conditions:
        return Conditions.joined([self.flat, *(self._conditions(dimension, as_now) for dimension in dimensions)])

    def _conditions(self, dimension: CornerDimension, as_now: bool) -> Conditions:
        now = replace(self.solid, vertices=self.start)
        if isinstance(dimension, Angle):
            angle = measure.value_of(dimension, now) if as_now else dimension.value
            arm = min(measure.length(now, edge) for edge in (dimension.first, dimension.second))
            return conditions.angles([dimension.corners], arm, np.cos(np.radians(angle)))
        span = measure.value_of(dimension, now) if as_now else dimension.value * self.millimetre
        if isinstance(dimension, Length):
            return conditions.lengths([dimension.edge], span)
        near, far = (
            _spanning(self.start, now.faces[now.face_at(face)][0]) for face in (dimension.first, dimension.second)
        )
        rows = [[*near, corner] for corner in far]
        return conditions.on_planes(rows, span * np.sign(conditions.on_planes(rows).at(self.start).residuals.sum()))

    def _consistent(self, required: Conditions, dimensions: list[CornerDimension]) -> Regularities:
        """Returns the regularities that survive a small step towards the dimensions.

        They all hold where the solid is now, so there it is exactly clear which of them depend on which.
        """
        now = self._required(dimensions, as_now=True).targets
        change = required.targets - now
        step = replace(required, targets=now + change * NUDGE / max(np.abs(change).max(), 1e-6))
        rows, sizes = self._regularities.conditions, self._regularities.sizes
        welcome = Candidates(rows, np.full(len(rows), 0.01), sizes, np.full(len(sizes), 100.0))
        freedom = np.eye(self.start.size)[(3 * self.corners[:, None] + np.arange(3)).ravel()]
        beliefs = Beliefs(np.zeros((2, self.start.size)), np.stack([freedom, freedom]))
        candidates = Candidates.joined([Candidates.of(step, 0.01, REQUIRED), welcome])
        states = weigh(candidates, self.start, beliefs, 1e-6, rough=True).states[len(step) :]
        return self._regularities[np.isin(states, (ACCEPTED, IMPLIED))]

    def _starts(self, dimensions: list[CornerDimension]) -> Iterator[Floats]:
        """Yields the solid stretched along its axes. An overall size takes the details with it; a detail does not."""
        own, now = self.solid.axes, replace(self.solid, vertices=self.start)
        axes = own if self.solid.is_thin and own is not None else self.solid.ground_axes
        extents = np.ptp(self.start[self.corners] @ axes.T, axis=0)
        spans = [
            (axes @ np.subtract(*measure.ends_of(item, now)), item.value * self.millimetre)
            for item in dimensions
            if not isinstance(item, Angle)
        ]
        for overall in (0.6, 0.0):
            stretch = np.ones(3)
            for span, wanted in sorted(spans, key=lambda pair: np.linalg.norm(pair[0])):
                axis = np.abs(span).argmax()
                if abs(span[axis]) > max(overall * extents[axis], 0.999 * np.linalg.norm(span)):
                    stretch[axis] = wanted / np.linalg.norm(span)
            yield self.start @ (axes.T * stretch) @ axes

    def _keeping_most(self, start: Floats, points: Floats, required: Conditions, wanted: Regularities) -> Floats:
        """Returns `points`, which obey `required`, moved to obey as many of `wanted` as can hold too.

        A failure is slow, and most regularities restate others, so nothing is tried whose outcome is known.
        """
        mends = wanted.mends(required, points)
        kept, hopeless = np.zeros((2, len(wanted.sizes)), bool)
        waiting = [np.arange(len(hopeless))]
        while waiting:
            batch, lengths = waiting.pop(), np.linalg.norm(mends, axis=1)
            batch = batch[~hopeless[batch] & (lengths[batch] < OUT_OF_REACH)]
            met, batch = np.split(batch, [np.cumprod(lengths[batch] == 0).sum()])
            kept[met] = True
            if not len(batch):
                continue
            trial = kept | np.isin(np.arange(len(kept)), batch)
            if (settled := self._settled(start, points, required, rows := wanted[trial].conditions)) is not None:
                points, kept = settled, trial
                mends = wanted.mends(Conditions.joined([required, rows]), points)
            elif len(batch) > 1:
                waiting += np.array_split(batch, 2)[::-1]
            else:
                hopeless |= np.linalg.norm(mends - mends[batch], axis=1) < 1e-6 * lengths[batch]
        return points

    def _settled(self, start: Floats, points: Floats, required: Conditions, *wanted: Conditions) -> Floats | None:
        settle = partial(fit, error=SPRING, stride=1.0, tolerance=EXACT / 1000, checkpoint=self.checkpoint)
        rows, springs, violation = Conditions.joined([required, *wanted]), self._springs(start), np.inf
        for _ in range(4):
            result = settle(points, springs, rows)
            if result.violation <= EXACT or not result.violation < violation / 2:
                break
            points, violation = result.points, result.violation
        if EXACT < result.violation < NEARLY:  # a large solid's regularities may never have held any better
            result = settle(result.points, self._springs(result.points), required)
        whole = np.linalg.norm(np.diff(result.points[self.solid.edges], axis=1), axis=2).min() > COLLAPSED
        return result.points if whole and result.violation <= EXACT else None

    def _springs(self, start: Floats) -> Callable[[Floats], Equations]:
        """Returns springs that keep the length and direction of each edge, and of a tie to each face's holes."""
        ties = [
            (corner, face[0][np.linalg.norm(start[face[0]] - start[corner], axis=1).argmin()])
            for face in self.solid.faces
            for loop in face[1:]
            for corner in loop
        ]
        lines = np.vstack([self.solid.edges, np.array(ties, np.int64).reshape(-1, 2)])
        vectors = np.diff(start[lines], axis=1)[:, 0]
        rows = conditions.square_to(np.repeat(lines, 3, axis=0), np.tile(np.eye(3), (len(lines), 1)), vectors.ravel())
        weights = np.repeat(1 / SPRING / np.sqrt(np.linalg.norm(vectors, axis=1) + 0.02), 3)
        return lambda points: rows.at(points).weighted(weights)

    def _is_sound(self, points: Floats) -> bool:
        """Returns whether no edge has turned round or passed through a face, and no face's hole has left it."""
        edges = self.solid.edges
        turned = (np.diff(points[edges], axis=1) * np.diff(self.start[edges], axis=1)).sum(axis=2) <= 0
        if turned.any() or not self.solid.closed:
            return not turned.any()
        before, after = (PackedFaces.of(each / diagonal(each), self.solid.faces) for each in (self.start, points))
        if ((before.normals * after.normals).sum(axis=1) <= 0).any() or after.volume <= 0:
            return False
        if ((after.cuts(edges, 1e-7) >= 0) & (before.cuts(edges, 1e-7) < 0)).any():
            return False
        return all(
            measure.lies_within(points, face[:1], points[loop].mean(axis=0))
            or not measure.lies_within(self.start, face[:1], self.start[loop].mean(axis=0))
            for face in self.solid.faces
            for loop in face[1:]
        )

    def _finished(self, points: Floats) -> Floats:
        """Returns the vertices in the drawing's units. One that only splits an edge stays as far along it."""
        vertices = points.copy()
        ends = self.start[self.solid.edges]
        for vertex in np.setdiff1d(np.arange(len(points)), self.corners):
            misses = distances_to(ends, self.start[vertex])
            if misses[edge := misses.argmin()] < COLLAPSED:
                shares = np.linalg.norm(ends[edge, ::-1] - self.start[vertex], axis=1)
                vertices[vertex] = shares @ points[self.solid.edges[edge]] / shares.sum()
        return vertices * self.size + self.middle


def _spanning(points: Floats, loop: list[int]) -> Ints:
    """Returns three well-spread corners."""
    offsets = points[loop] - points[loop[0]]
    far = np.linalg.norm(offsets, axis=1).argmax()
    return np.array(loop)[[0, far, np.linalg.norm(np.cross(offsets, offsets[far]), axis=1).argmax()]]


def _of_corners(dimensions: list[Dimension]) -> list[CornerDimension]:
    """Returns those that move corners, which the size of a hole in a flat face does not."""
    return [item for item in dimensions if isinstance(item, CornerDimension)]
