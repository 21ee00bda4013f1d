"""A drawing in the solver's own terms, which are the same at any scale, offset or vertex order."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sketchapp.constraints.linear import Equations
from sketchapp.faces.noise import (
    FINEST,
    RECONCILED,
    ROUGH,
    ROUGHEST,
    corner_errors,
    estimate_noise,
    freehand_noise,
    line_vectors,
    sway_errors,
)
from sketchapp.geometry.arrays import Flags, Floats, Ints, diagonal
from sketchapp.geometry.camera import Camera, Projection
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.solver.model.camera_model import camera_from

GRID = 2.0**-32  # rounding to it removes the last bits that scaling and shifting leave behind
UNNAMED = -1
DRIFT = 4.0  # times the noise: how far a rough hand strays over the whole page
SWEEP = np.array([np.cos(1.0), np.sin(1.0)])  # vertices are ordered along a direction that no one draws


@dataclass(frozen=True, eq=False)
class NormalisedDrawing:
    drawing: Drawing  # only the vertices in use, centred, with a diagonal of 1
    hints: Hints  # by the sketch's own indices
    names: Ints  # the caller's index of each vertex
    origin: Floats  # (2,) in the caller's units
    size: float
    checkpoint: Checkpoint
    source: tuple[NormalisedDrawing, Ints] | None = None  # of a redrawing, with its vertex for each of ours
    _errors: dict[float, Floats] = field(default_factory=dict)

    @staticmethod
    def of(drawing: Drawing, hints: Hints, checkpoint: Checkpoint) -> NormalisedDrawing:
        """The normalised form of a tidied drawing that has at least one line."""
        used, edges = np.unique(drawing.edges, return_inverse=True)
        points, edges = drawing.vertices[used], edges.reshape(-1, 2)
        origin, size = points.mean(axis=0), diagonal(points)
        page = np.round((points - origin) / size / GRID) * GRID
        along = np.round(page @ SWEEP, 7)
        neighbours = np.bincount(edges.ravel(), along[edges[:, ::-1]].ravel())  # tells coincident corners apart
        order = np.lexsort([neighbours, along])
        edges = np.sort(np.argsort(order)[edges], axis=1)
        lines = np.lexsort(edges.T)
        own = hints.renamed({name: index for index, name in enumerate(used[order].tolist())})
        own = replace(own, camera=Projection.ORTHOGRAPHIC) if own.pinned else own
        return NormalisedDrawing(
            Drawing(page[order], edges[lines], drawing.hidden[lines]),
            own,
            used[order],
            origin,
            size,
            checkpoint,
        )

    def as_precise_as(self, noise: float) -> NormalisedDrawing:
        other = replace(self)
        vars(other).update(noise=noise, _estimates=self._estimates)
        return other

    def redrawn(self, vertices: Ints, edges: Ints, noise: float) -> NormalisedDrawing:
        """Other lines among some of the same points, each of which may be taken more than once."""
        places = {vertex: place for place, vertex in reversed(list(enumerate(vertices.tolist())))}
        drawing = Drawing(self.page[vertices], edges, np.zeros(len(edges), bool))
        hints, names = self.hints.renamed(places), self.names[vertices]
        other = replace(self, drawing=drawing, hints=hints, names=names, source=(self, vertices), _errors={})
        vars(other).update(noise=noise, _estimates=self._estimates)
        return other

    def camera(self, settings: Floats, name: str) -> Camera:
        """The camera with these settings, in the caller's units."""
        camera = camera_from(settings, name)
        if not camera.convergence:
            return camera
        x, y = (np.array(camera.centre) * self.size + self.origin).tolist()
        return replace(camera, centre=(x, y), convergence=camera.convergence / self.size)

    def allows(self, projection: Projection) -> bool:
        """Perspective takes in the parallel cameras, which it becomes as the eye recedes."""
        return self.hints.camera in ("auto", projection, Projection.PERSPECTIVE)

    def seen_by(self, camera: str) -> NormalisedDrawing:
        return self.with_hints(replace(self.hints, camera=camera))

    def with_drawing(self, drawing: Drawing) -> NormalisedDrawing:
        """The same lines, dashed differently."""
        other = replace(self, drawing=drawing)
        vars(other).update(noise=self.noise, _estimates=self._estimates)
        return other

    def with_points(self, points: Floats) -> NormalisedDrawing:
        """With (k, 2) more vertices, which are on no line and have the name `UNNAMED`."""
        if not len(points):
            return self
        drawing = replace(self.drawing, vertices=np.vstack([self.page, points]))
        other = replace(self, drawing=drawing, names=np.append(self.names, [UNNAMED] * len(points)), _errors={})
        vars(other).update(noise=self.noise, _estimates=self._estimates)
        return other

    def with_hints(self, hints: Hints) -> NormalisedDrawing:
        other = replace(self, hints=hints, _errors={})
        vars(other).update(noise=self.noise, _estimates=self._estimates)
        return other

    @cached_property
    def page(self) -> Floats:
        return self.drawing.vertices

    @cached_property
    def noise(self) -> float:
        """A first estimate, from the page alone. It errs high, since too low a one would hide regularities."""
        return max(min(1.3 * self._estimates[0], ROUGHEST), self.least_noise)

    @property
    def is_rough(self) -> bool:
        return self.noise > ROUGH

    @property
    def least_noise(self) -> float:
        return max(self._estimates[1], min(self.hints.least_error / self.size, ROUGHEST / 2))

    @cached_property
    def _estimates(self) -> tuple[float, float]:
        lines = self.drawing.edges
        lines = lines[self.by_hand[lines].any(axis=1)]
        drawn = Drawing(self.page, lines, np.zeros(len(lines), bool))
        noise = estimate_noise(drawn)
        return noise, freehand_noise(drawn, noise)

    @cached_property
    def by_hand(self) -> Flags:
        """The vertices whose error is the drawing's own."""
        return np.isnan(self.pins)

    @cached_property
    def pins(self) -> Floats:
        """Each vertex's pinned depth, or NaN."""
        depths = np.full(len(self.page), np.nan)
        for vertex, depth in self.hints.pinned:
            depths[vertex] = depth / self.size
        return depths

    def errors(self, noise: float) -> Floats:
        """Each corner's standard error."""
        if self.source:
            return self.source[0].errors(noise)[self.source[1]]
        if noise not in self._errors:
            self._errors[noise] = np.where(self.by_hand, corner_errors(self.drawing, noise), FINEST)
        return self._errors[noise]

    def typical_error(self, noise: float) -> float:
        drawn = self.errors(noise)
        return float(drawn.sum()) / len(drawn)

    def drawn_lengths(self, lines: Ints) -> Floats:
        return np.abs(line_vectors(self._complex_page, lines)) + 1e-4

    def slack(self, lines: Ints, noise: float) -> Floats:
        """The standard error of each line's heading."""
        lengths = self.drawn_lengths(lines)
        if noise > ROUGH:
            return RECONCILED * sway_errors(lengths, 1.0, noise) / lengths
        errors = self.errors(noise)[lines]
        return np.hypot(errors[:, 0], errors[:, 1]) / lengths

    def measurements(self, vertices: Ints, edges: Ints, noise: float) -> Equations:
        """What the page says of either coordinate of the sorted `vertices`, which `edges` join, as rows over their
        errors. Each row has a standard error of 1: first one for each vertex, then, in a rough hand, one for each line.
        """
        errors, own = self.errors(noise)[vertices], np.arange(len(vertices))[:, None]
        if noise <= ROUGH:
            return Equations(own, 1 / errors[:, None], np.zeros(len(own)))
        edges = edges[self.by_hand[edges].any(axis=1)]
        weights = 1 / sway_errors(self.drawn_lengths(edges), 1.0, noise)
        anchors = 1 / np.where(self.by_hand[vertices], DRIFT * noise, errors)
        slopes = np.vstack([np.outer(anchors, [1, 0]), np.outer(weights, [-1, 1])])
        return Equations(
            np.vstack([own.repeat(2, axis=1), vertices.searchsorted(edges)]), slopes, np.zeros(len(slopes))
        )

    def dashed(self, lines: Ints) -> Flags:
        """Whether each of the given lines, with its lower vertex first, is drawn dashed."""
        keys = lines @ self._radix
        return self._dashed_keys[self._dashed_keys.searchsorted(keys)] == keys

    @cached_property
    def has_dashes(self) -> bool:
        return bool(self.drawing.hidden.any())

    @cached_property
    def _dashed_keys(self) -> Ints:
        """The dashed lines' keys, sorted, and ending in one that is past any line's."""
        return np.append(np.sort(self.drawing.edges[self.drawing.hidden] @ self._radix), len(self.page) ** 2)

    @cached_property
    def _radix(self) -> Ints:
        return np.array([len(self.page), 1])

    @cached_property
    def _complex_page(self) -> Floats:
        return self.page @ np.array([1, 1j])
