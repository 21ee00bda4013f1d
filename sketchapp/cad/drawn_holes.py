"""Ellipses in the faces of a flat-faced solid, read as holes. It holds on any face, and under any camera."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from scipy.optimize import minimize_scalar

from sketchapp.cad import measure
from sketchapp.cad.frames import FaceFrame
from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Flags, Floats, area_vectors, diagonal, norms, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.drawn import Drawn, DrawnSize, lettered
from sketchapp.geometry.facts import Fact
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Origin, Solid

SAMPLES = 24  # along an arc
LEAST_ERROR, MOST_ERROR = 0.001, 0.008  # of the diagonal
TELLING = 0.2  # of a radius or a wall: however rough the hand, a greater difference was meant
ALIKE = 2.5  # errors: sizes and places that differ by no more are the same
OVAL = 0.3  # of its radius: a circle that is drawn with no foreshortening is off by nearly this
EDGE_ON = 0.05  # the sine of the angle at which a face is seen, below which it shows no circle
MOST_ARCS = 900  # each may be a feature, and a design must have room for more
UNSEEN = "The far end of a hole is out of sight, so its depth is a guess"
NOT_ROUND = "The marked ellipses are only roughly circles on their faces"
NO_SIDE = "The marked lines are not the sides of a hole, so they are left out"
LEFT_OVER = "The marked curves are not the rims of holes, so they are left out"


@dataclass(frozen=True, eq=False)
class Drilled(Origin):
    """The other readings of the straight lines have the same ellipses read as holes."""

    plain: Solid
    drawing: Drawing
    error: float

    def alternatives(self, solid: Solid) -> list[Solid]:
        return [drilled(other, self.drawing, self.error) for other in self.plain.alternatives]

    def assumptions(self, solid: Solid) -> list[Fact]:
        return self.plain.assumptions


class DrawnRim(NamedTuple):
    arc: int
    depth: float
    radius: float


@dataclass(eq=False)
class Bore:
    face: int
    frame: FaceFrame  # about the centre of its mouth
    wall: float  # the depth at which it would come out
    rims: list[DrawnRim]  # the mouth first
    is_round: bool
    sizes: dict[str, float] = field(default_factory=dict)
    has_an_end: bool = False


def straight_part(drawing: Drawing) -> Drawing:
    """Returns its lines alone, less any that only run from one arc to another, as the sides of a hidden hole do."""
    loose = _is_loose(drawing)
    return Drawing(drawing.vertices, drawing.edges[~loose], drawing.hidden[~loose])


def is_joined_to_arcs(drawing: Drawing, points: Floats) -> bool:
    """Returns whether any of (n, 2) points is on one of the drawing's arcs."""
    return bool(_on_arcs(drawing, points[:, None], drawing.arcs).any())


def drilled(solid: Solid, drawing: Drawing, error: float = 0.0) -> Solid:
    """Returns the solid of a drawing's straight part with its holes. Problems mark the arcs that are none.

    `error` is how far off the hand that drew it typically was.
    """
    reader = _RimReader(solid, drawing, error)
    bores = reader.bores() if solid.status.solved and solid.closed and len(drawing.arcs) <= MOST_ARCS else []
    used = {rim.arc for bore in bores for rim in bore.rims}
    marked = {
        LEFT_OVER: [arc for arc in range(len(drawing.arcs)) if arc not in used],
        UNSEEN: [bore.rims[0].arc for bore in bores if not bore.has_an_end],
        NOT_ROUND: [bore.rims[0].arc for bore in bores if not bore.is_round],
    }
    problems = tuple(Problem(message, arcs=tuple(sorted(arcs))) for message, arcs in marked.items() if arcs)
    stray = drawing.edges[_is_loose(drawing)]
    for bore in (bore for bore in bores if len(bore.rims) > 1 and len(stray)):
        stray = stray[~_on_arcs(drawing, drawing.vertices[stray], [drawing.arcs[rim.arc] for rim in bore.rims])]
    if len(stray):
        problems += (Problem(NO_SIDE, edges=tuple((a, b) for a, b in stray.tolist())),)
    holes: dict[str, Drawn] = {}
    for bore in reader.regularised(sorted(bores, key=lambda bore: bore.rims[0].arc)):
        name = lettered("hole", holes)
        holes[name] = reader.hole(bore, name)
    return replace(
        solid,
        status=Status.UNDERDETERMINED if problems and solid.status.solved else solid.status,
        problems=solid.problems + problems,
        origin=Drilled(solid, drawing, error),
        drawn=tuple(holes.values()),
    )


def left_over(solid: Solid) -> set[int]:
    """Returns the arcs that `drilled` could not explain."""
    return {arc for problem in solid.problems if problem.message == LEFT_OVER for arc in problem.arcs}


def _is_loose(drawing: Drawing) -> Flags:
    loose = (drawing.degrees[drawing.edges] == 1).all(axis=1)
    loose[loose] = _on_arcs(drawing, drawing.vertices[drawing.edges[loose]], drawing.arcs)
    return loose


def _on_arcs(drawing: Drawing, lines: Floats, arcs: Sequence[Arc]) -> Flags:
    """Returns, for each of (m, 2, 2) lines, whether both of its ends are on these arcs."""
    if not len(lines):
        return np.zeros(0, bool)
    curves = shapely.multilinestrings([shapely.LineString(arc.path()) for arc in arcs])
    return shapely.dwithin(curves, shapely.points(lines), 0.015 * diagonal(drawing.extent)).all(axis=1)


class _RimReader:
    def __init__(self, solid: Solid, drawing: Drawing, error: float) -> None:
        self.solid, self.arcs, self.own = solid, drawing.arcs, len(drawing.vertices)
        size = diagonal(drawing.extent)
        self.slack = ALIKE * float(np.clip(max(error, solid.precision), LEAST_ERROR * size, MOST_ERROR * size))
        self.normals = unit(area_vectors(solid.vertices, solid.faces))
        self.anchors = solid.vertices[[face[0][0] for face in solid.faces]]
        self.sees_through = not (drawing.hidden.any() or solid.inferred)
        self.paths = [arc.at(arc.start + arc.sweep * (np.arange(SAMPLES) + 0.5) / SAMPLES) for arc in self.arcs]
        self.boxes = np.array([[path.min(axis=0), path.max(axis=0)] for path in self.paths])

    def bores(self) -> list[Bore]:
        """Returns the holes. Mouths in sight are tried first, and wide ones before narrow, since they own the rest."""
        whole = [k for k, arc in enumerate(self.arcs) if arc.closed]
        mouths = {k: bore for k in whole if (bore := self._mouth(k))}
        free, found, taken = set(range(len(self.arcs))), list[Bore](), np.empty((0, 5))

        def turn(arc: int) -> tuple[bool, float, float]:
            bore = mouths[arc]
            return self.arcs[arc].hidden, -round(bore.rims[0].radius / self.slack / 2), -bore.frame.origin[2]

        # Where every line is solid, a far rim could pass for a mouth: so those that have one go first.
        for needs_an_end in (True, False):
            for arc in sorted(mouths, key=turn):
                if arc in free and not _overlaps(mouths[arc], taken):
                    bore = self._sounded(mouths[arc], free)
                    if bore.has_an_end or not needs_an_end:
                        found.append(bore)
                        taken = np.vstack([taken, [bore.face, bore.rims[0].radius, *bore.frame.origin]])
                        free -= {rim.arc for rim in bore.rims}
        return found

    def regularised(self, bores: list[Bore]) -> list[Bore]:
        """Returns them with nearly equal sizes made equal, and nearly aligned centres aligned."""
        for name in {name for bore in bores for name in bore.sizes}:
            sized = [bore for bore in bores if name in bore.sizes]
            for bore, size in zip(sized, self._levelled([bore.sizes[name] for bore in sized], TELLING), strict=True):
                bore.sizes[name] = size
        for face in {bore.face for bore in bores}:
            frame, own = self._frames[face], [bore for bore in bores if bore.face == face]
            centres = frame.local(np.array([bore.frame.origin for bore in own]))[:, :2]
            away = np.column_stack([self._levelled(list(np.abs(column))) for column in centres.T])
            for bore, centre in zip(own, np.sign(centres) * away * (away > self.slack / 2), strict=True):
                bore.frame = frame.about(frame.at(centre))
        return bores

    def hole(self, bore: Bore, name: str) -> Drawn:
        outline = self.solid.faces[bore.face][0]
        drawn = [corner for corner in outline if corner < self.own]
        corners = (
            drawn
            if len(drawn) > 2 and np.linalg.matrix_rank(np.diff(self.solid.vertices[drawn], axis=0), self.slack) > 1
            else outline
        )
        around = bore.frame.local(self.solid.vertices[corners])[:, :2] / diagonal(self.solid.vertices[outline])
        measures = tuple(DrawnSize(*each) for each in bore.sizes.items())
        return Drawn(
            name, measures, self.arcs[bore.rims[0].arc].centre, (), tuple(corners), tuple(map(tuple, around.tolist()))
        )

    def _levelled(self, values: list[float], share: float = np.inf) -> list[float]:
        """Returns each as the mean of its group. A group spans no more than the slack, or that share of its values."""
        order, groups = np.argsort(values), np.zeros(len(values), int)
        first = order[0]
        for index in order:
            is_apart = values[index] - values[first] > min(self.slack, share * max(values[first], 1e-300))
            groups[index] = first = index if is_apart else first
        return (np.bincount(groups, values)[groups] / np.bincount(groups)[groups]).tolist()

    @cached_property
    def _regions(self) -> list[shapely.Polygon]:
        """Each face in its own frame."""
        loops = (
            [self._frames[k].local(self.solid.vertices[loop])[:, :2] for loop in face]
            for k, face in enumerate(self.solid.faces)
        )
        return [shapely.Polygon(outline, holes) for outline, *holes in loops]

    @cached_property
    def _frames(self) -> list[FaceFrame]:
        frames = []
        for index, (outline, *_) in enumerate(self.solid.faces):
            runs = np.roll(self.solid.vertices[outline], -1, axis=0) - self.solid.vertices[outline]
            across, normal = unit(runs[norms(runs).argmax()]), self.normals[index]
            frames.append(
                FaceFrame(measure.centroid(self.solid, index), np.array([across, np.cross(normal, across), normal]))
            )
        return frames

    def _rays(self, page: Floats) -> tuple[Floats, Floats]:
        """Returns a point of each line of sight through (n, 2) points of the page, and its way towards the viewer."""
        starts = np.insert(page, 2, 0.0, axis=1)
        return starts, unit(starts - self.solid.camera.lift(starts - [0, 0, self.slack]))

    def _on_plane(self, frame: FaceFrame, page: Floats, depth: float = 0.0) -> Floats:
        """Returns where (n, 2) points of the page are in a frame, at a depth below it."""
        starts, ways = self._rays(page)
        starts, ways = frame.local(starts), ways @ frame.axes.T
        return (starts - ways * ((starts[:, 2] + depth) / ways[:, 2])[:, None])[:, :2]

    def _crossed(self, start: Floats, way: Floats) -> Iterator[tuple[float, int]]:
        """Yields how far along a line it crosses each face that it does."""
        slopes = self.normals @ way
        for face in np.flatnonzero(np.abs(slopes) > EDGE_ON).tolist():
            reach = (self.anchors[face] - start) @ self.normals[face] / slopes[face]
            if shapely.contains_xy(self._regions[face], *self._frames[face].local(start + reach * way)[:2]):
                yield float(reach), face

    def _mouth(self, arc: int) -> Bore | None:
        """Returns the hole whose mouth an ellipse is: in the nearest face or, if it is dashed, the one it fits best."""
        (start,), (way,) = self._rays(np.array([self.arcs[arc].centre]))
        faces = [face for _, face in sorted(self._crossed(start, way), reverse=True)]
        faces = faces[1:] if self.arcs[arc].hidden else faces if self.sees_through else faces[:1]
        fits: list[tuple[float, int, Bore]] = []
        for face in faces:
            frame = self._frames[face]
            points = self._on_plane(frame, self.paths[arc])
            centre = np.linalg.lstsq(np.insert(2 * points, 2, 1.0, axis=1), np.vecdot(points, points))[0][:2]
            radii = norms(points - centre)
            miss, radius = np.abs(radii - radii.mean()).max(), float(radii.mean())
            inside = self._regions[face].boundary.distance(shapely.Point(centre)) > radius
            if miss < OVAL * radius and inside:
                frame = frame.about(frame.at(centre.astype(float)))
                walls = [reach for reach, _ in self._crossed(frame.origin, -frame.normal) if reach > 1e-6 * self.slack]
                bore = Bore(face, frame, min(walls, default=np.inf), [DrawnRim(arc, 0.0, radius)], miss < self.slack)
                fits.append((max(miss, self.slack), len(fits), bore))
        return min(fits)[2] if fits else None

    def _sounded(self, mouth: Bore, others: set[int]) -> Bore:
        """Returns it with its sizes, from the deeper rims that some of the other arcs are."""
        first, deepest = mouth.rims[0], min(mouth.wall, diagonal(self.solid.vertices))
        ends = self.solid.camera.project(np.array([mouth.frame.origin, mouth.frame.raised(-deepest).origin]))[:, :2]
        reach = 1.5 * self.arcs[first.arc].size + self.slack
        near = (self.boxes[:, 0] > ends.min(axis=0) - reach) & (self.boxes[:, 1] < ends.max(axis=0) + reach)
        rims = (
            self._rim(mouth, arc, deepest)
            for arc in np.flatnonzero(near.all(axis=1)).tolist()
            if arc in others and arc != first.arc
        )
        found = sorted(filter(None, rims), key=lambda rim: rim.depth)
        wide = [rim for rim in found if rim.radius == first.radius]
        narrow = [rim for rim in found if rim.radius < first.radius]
        sizes, used, bore = {"diameter": 2 * first.radius}, [first], wide
        if narrow:
            step = narrow[0]
            floor = [rim for rim in wide if abs(rim.depth - step.depth) < 2 * self.slack]
            sunk = abs(first.radius - step.radius - step.depth) < 2 * self.slack
            if (floor or sunk) and step.depth < mouth.wall - self.slack:
                head = {"counterbore": 2 * first.radius, "counterbore depth": step.depth}
                sizes = {"diameter": 2 * step.radius} | (head if floor else {"countersink": 2 * first.radius})
                alike = [rim for rim in narrow if abs(rim.radius - step.radius) < self.slack]
                bore = [rim for rim in alike if rim.depth > step.depth + 2 * self.slack]
                used += [*floor, *(rim for rim in alike if rim not in bore)]
        end = [rim for rim in bore if rim.depth < bore[0].depth + 2 * self.slack]
        if end and end[0].depth < mouth.wall - min(2 * self.slack, TELLING * mouth.wall):
            sizes["depth"] = end[0].depth
        return replace(mouth, rims=used + end, sizes=sizes, has_an_end=bool(end))

    def _rim(self, mouth: Bore, arc: int, deepest: float) -> DrawnRim | None:
        """Returns the circle about a hole's axis that an arc is a picture of, if there is one that could be seen."""
        frame, radius, path = mouth.frame, mouth.rims[0].radius, self.paths[arc]
        top, bottom = (self._on_plane(frame, path, depth) for depth in (0.0, deepest))

        def radii(share: float) -> Floats:
            return norms(top + share * (bottom - top))

        for miss in (lambda share: np.abs(radii(share) - radius).max(), lambda share: np.ptp(radii(share)) / 2):
            shares = np.linspace(0, 1, 21)
            best = shares[np.argmin([miss(share) for share in shares])]
            share = minimize_scalar(miss, bounds=np.clip([best - 0.05, best + 0.05], 0, 1), options={"xatol": 1e-7}).x
            if miss(share) < self.slack and share * deepest > self.slack / 2:
                own = float(radii(share).mean())
                comes_out = self.sees_through and (1 - share) * deepest < self.slack
                shows = self.arcs[arc].hidden or comes_out or norms(top).max() < radius + self.slack
                if shows and own < radius + self.slack:
                    return DrawnRim(
                        arc, float(share * deepest), radius if own > radius - min(self.slack, TELLING * radius) else own
                    )
        return None


def _overlaps(bore: Bore, others: Floats) -> bool:
    """Returns whether its mouth meets one of some others, each a row of its face, its radius and its centre."""
    is_near = norms(others[:, 2:] - bore.frame.origin) < others[:, 1] + bore.rims[0].radius
    return bool((is_near & (others[:, 0] == bore.face)).any())
