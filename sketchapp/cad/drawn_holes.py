"""Ellipses in the faces of a flat-faced solid, read as holes and bosses. It holds on any face, and under any camera."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from sketchapp.cad.drawn_bosses import DrawnBoss, boss_of, posts_in
from sketchapp.cad.frames import FaceFrame
from sketchapp.cad.rims import TOUCHING, on_arcs, points_of, sides_between_rims
from sketchapp.cad.seen_faces import SeenFaces, circle_through
from sketchapp.geometry.arrays import Floats, diagonal, norms
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.drawn import Drawn, DrawnSize, lettered
from sketchapp.geometry.facts import Fact
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Origin, Solid

LEAST_ERROR, MOST_ERROR = 0.001, 0.008  # of the diagonal
TELLING = 0.2  # of a radius or a wall: however rough the hand, a greater difference was meant
ALIKE = 2.5  # errors: sizes and places that differ by no more are the same
OVAL = 0.3  # of its radius: a circle that is drawn with no foreshortening is off by nearly this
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
    """Returns its lines alone, less any that only run from one arc to another, as the sides of a hole or a boss do."""
    kept = ~sides_between_rims(drawing)
    return Drawing(drawing.vertices, drawing.edges[kept], drawing.hidden[kept])


def is_joined_to_arcs(drawing: Drawing, points: Floats) -> bool:
    """Returns whether any of (n, 2) points is on one of the drawing's arcs, other than where a boss hides it."""
    for post in posts_in(drawing):
        points = points[~post.hides(points, TOUCHING * diagonal(drawing.extent))]
    return bool(on_arcs(drawing, points[:, None], drawing.arcs).any())


def drilled(solid: Solid, drawing: Drawing, error: float = 0.0) -> Solid:
    """Returns the solid of a drawing's straight part with its holes. Problems mark the arcs that are none.

    `error` is how far off the hand that drew it typically was.
    """
    reader = _RimReader(solid, drawing, error)
    bores, posts = reader.bores() if reader.is_usable else [], [boss.post for boss in reader.bosses]
    used = {rim.arc for bore in bores for rim in bore.rims}.union(*(post.arcs for post in posts))
    marked = {
        LEFT_OVER: [arc for arc in range(len(drawing.arcs)) if arc not in used],
        UNSEEN: [bore.rims[0].arc for bore in bores if not bore.has_an_end],
        NOT_ROUND: [bore.rims[0].arc for bore in bores if not bore.is_round],
    }
    problems = tuple(Problem(message, arcs=tuple(sorted(arcs))) for message, arcs in marked.items() if arcs)
    sides = sides_between_rims(drawing)
    sides[[side for post in posts for side in post.sides]] = False
    stray = drawing.edges[sides]
    for bore in (bore for bore in bores if len(bore.rims) > 1 and len(stray)):
        stray = stray[~on_arcs(drawing, drawing.vertices[stray], [drawing.arcs[rim.arc] for rim in bore.rims])]
    if len(stray):
        problems += (Problem(NO_SIDE, edges=tuple((a, b) for a, b in stray.tolist())),)
    steps: dict[str, Drawn] = {}
    shafts = list(map(_shaft_of, reader.bosses))
    for bore in reader.regularised([*shafts, *sorted(bores, key=lambda bore: bore.rims[0].arc)]):
        name = lettered("boss" if bore in shafts else "hole", steps)
        steps[name] = reader.step(bore, name)
    return replace(
        solid,
        status=Status.UNDERDETERMINED if problems and solid.status.solved else solid.status,
        problems=solid.problems + problems,
        origin=Drilled(solid, drawing, error),
        drawn=tuple(steps.values()),
    )


def _shaft_of(boss: DrawnBoss) -> Bore:
    """Returns a boss in a hole's terms, so that its sizes and its place are regularised together with theirs."""
    sizes = {"diameter": 2 * boss.radius, "depth": boss.height}
    return Bore(boss.face, boss.frame, 0.0, [DrawnRim(boss.post.arcs[0], 0.0, boss.radius)], True, sizes)


def left_over(solid: Solid) -> set[int]:
    """Returns the arcs that `drilled` could not explain."""
    return {arc for problem in solid.problems if problem.message == LEFT_OVER for arc in problem.arcs}


def unexplained(solid: Solid) -> int:
    """Returns how many lines and arcs a round solid fails to explain. A hole of unknown depth does explain its rim."""
    return sum(len(problem.edges) + len(problem.arcs) for problem in solid.problems if problem.message != UNSEEN)


class _RimReader:
    def __init__(self, solid: Solid, drawing: Drawing, error: float) -> None:
        self.solid, self.arcs, self.own = solid, drawing.arcs, len(drawing.vertices)
        size = diagonal(drawing.extent)
        self.slack = ALIKE * float(np.clip(max(error, solid.precision), LEAST_ERROR * size, MOST_ERROR * size))
        self.faces = SeenFaces(solid, self.slack)
        self.sees_through = not (drawing.hidden.any() or solid.inferred)
        self.paths = list(map(points_of, self.arcs))
        self.is_usable = solid.status.solved and solid.closed and len(self.arcs) <= MOST_ARCS
        stood = (boss_of(post, self.faces) for post in posts_in(drawing)) if self.is_usable else ()
        self.bosses = [boss for boss in stood if boss]
        self.boxes = np.array([[path.min(axis=0), path.max(axis=0)] for path in self.paths])

    def bores(self) -> list[Bore]:
        """Returns the holes. Mouths in sight are tried first, and wide ones before narrow, since they own the rest."""
        free = set(range(len(self.arcs))).difference(*(boss.post.arcs for boss in self.bosses))
        mouths = {k: bore for k in sorted(free) if self.arcs[k].closed and (bore := self._mouth(k))}
        found, taken = list[Bore](), np.empty((0, 5))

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
            frame, own = self.faces.frames[face], [bore for bore in bores if bore.face == face]
            centres = frame.local(np.array([bore.frame.origin for bore in own]))[:, :2]
            away = np.column_stack([self._levelled(list(np.abs(column))) for column in centres.T])
            for bore, centre in zip(own, np.sign(centres) * away * (away > self.slack / 2), strict=True):
                bore.frame = frame.about(frame.at(centre))
        return bores

    def step(self, bore: Bore, name: str) -> Drawn:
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

    def _mouth(self, arc: int) -> Bore | None:
        """Returns the hole whose mouth an ellipse is: in the nearest face or, if it is dashed, the one it fits best."""
        centre = np.array(self.arcs[arc].centre)
        boss = None if self.arcs[arc].hidden else next((each for each in self.bosses if each.post.tops(centre)), None)
        faces = [boss.face] if boss else self.faces.under(centre)
        faces = faces[1:] if self.arcs[arc].hidden else faces if self.sees_through else faces[:1]
        fits: list[tuple[float, int, Bore]] = []
        for face in faces:
            frame, height = self.faces.frames[face], boss.height if boss else 0.0
            centre, radius, miss = circle_through(self.faces.on_plane(frame, self.paths[arc], -height))
            if boss and norms(frame.at(centre) - boss.frame.origin) > max(self.slack, TELLING * boss.radius):
                continue  # a hole starts from a boss's top only if it shares its centre
            if miss < OVAL * radius and self.faces.holds(face, centre, radius):
                frame = boss.frame if boss else frame.about(frame.at(centre))
                wall = self.faces.wall_at(frame) + height
                bore = Bore(face, frame.raised(height), wall, [DrawnRim(arc, 0.0, radius)], miss < self.slack)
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
        top, bottom = (self.faces.on_plane(frame, path, depth) for depth in (0.0, deepest))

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
