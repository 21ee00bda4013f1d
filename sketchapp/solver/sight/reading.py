"""The solids that the lines in sight may show, best first, and how far each can be trusted."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import networkx as nx
import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, norms
from sketchapp.geometry.facts import Fact, Hints, Kind
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Solid
from sketchapp.solver import priors
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.report.assumptions import Regularised
from sketchapp.solver.search.multistart import Effort
from sketchapp.solver.search.reading import Reading
from sketchapp.solver.sight.arrangement import Arrangement
from sketchapp.solver.sight.closing import Closure, closures
from sketchapp.solver.sight.convex import hulls
from sketchapp.solver.sight.lifting import Front, affordable, fronts, spare
from sketchapp.solver.sight.naming import NamedSolid

MOST_CLOSED = 3  # fronts
FEW_FACES = 12  # a polyhedron with more is closed only by its convex hull, as its planes make too many cells
FAITHFUL = 0.01  # of the diagonal: a solid that misdraws more does not explain the drawing
RIVALRY = 1.5  # nats: a reading that is nearer than this to the best is nearly as likely


@dataclass(frozen=True, eq=False)
class SightReading:
    front: Front
    named: NamedSolid

    @property
    def closure(self) -> Closure:
        return self.named.closure

    @cached_property
    def score(self) -> float:
        sketch = self.closure.relief.surface.arrangement.sketch
        cost = self.closure.cost + (
            priors.STRAY_DASH * (len(self.named.stray_dashes) + len(self.named.dash_ends)) if sketch.has_dashes else 0
        )
        for fact in sketch.hints.required:
            if fact.kind == Kind.BACK:
                cost += priors.WRONG_BACK * min(abs(self.closure.fullness - fact.value), 0.1)
        return self.front.score - cost


def sight_readings(arrangement: Arrangement, effort: Effort) -> tuple[list[SightReading], list[Front]]:
    """Best first, and all the fronts, of which only the likeliest were closed."""
    sketch, found = arrangement.sketch, list[SightReading]()
    ranked = fronts(arrangement, effort)
    for rank, front in enumerate(
        ranked[: affordable(arrangement, MOST_CLOSED) + spare(arrangement) + 4 * (not effort.hurried)]
    ):
        best = max(found, key=lambda reading: reading.score, default=None)
        faithful = best and best.closure.misdrawn < FAITHFUL and not best.closure.edge_on
        if best and front.score < (best.front.score - (0 if effort.hurried else 8) if faithful else best.score):
            break
        front = front.polished()
        own = hulls(front.relief) if not front.lift else []
        if not own or own[0].misdrawn > FAITHFUL or (not own[0].equilateral and len(front.relief.planes) < FEW_FACES):
            own += closures(front.relief, sketch.checkpoint)
        if own and len(floors := _floors(NamedSolid(own[0]), guess=not effort.hurried and rank == 0)):
            own += closures(front.relief, sketch.checkpoint, floors)
        found += [SightReading(front, NamedSolid(closure)) for closure in own]
    return sorted(found, key=lambda reading: -reading.score), ranked


def _floors(named: NamedSolid, guess: bool) -> Floats:
    """Where a cavity may end: where dashes do or, as a `guess`, a little past where each line goes out of sight."""
    relief = named.closure.relief
    if relief.surface.arrangement.sketch.has_dashes and len(named.dash_ends):
        return named.dash_ends
    lines = np.vstack([relief.surface.edges, relief.surface.edges[:, ::-1]])
    starts, stems = relief.corners[lines[relief.surface.stems[lines[:, 1]] & guess].T]
    return np.stack([starts, stems + (stems - starts) / 2], axis=1)


def solid_of(reading: SightReading, rivals: list[SightReading], others: list[Front], page: Floats) -> Solid:
    """In the caller's terms, whose vertices are at `page`."""
    named, relief = reading.named, reading.closure.relief
    sketch, shape = relief.surface.arrangement.sketch, relief.shape
    names = [*sketch.names.tolist(), *range(len(page), len(page) + len(named.points) - len(sketch.page))]
    seen = relief.see(named.points)
    if sketch.hints.pinned:
        seen[:, 2] -= np.nanmedian(seen[: len(sketch.page), 2] - sketch.pins)
    elif not relief.camera.convergence:
        seen[:, 2] -= seen[np.unique(named.edges), 2].mean()
    vertices = np.zeros((len(page) + len(seen) - len(sketch.page), 3))
    vertices[: len(page), :2] = page
    vertices[names] = seen * sketch.size + [*sketch.origin, 0]
    camera = sketch.camera(relief.settings, camera_model.name_of(shape.family, relief.settings))

    def renamed(lines: list[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
        return tuple((names[a], names[b]) for a, b in lines)

    status, problems, guessed = _verdict(reading, rivals, others)
    edges = [*named.edges.tolist(), *named.standing]
    whole = replace(shape, body=_body(named), state=np.vstack([named.points, shape.state[-camera_model.CAMERA_ROWS :]]))
    return Solid(
        camera.lift(vertices),
        np.array(renamed(edges)),
        [[[names[vertex] for vertex in loop] for loop in face] for face in named.faces],
        status,
        tuple(
            Problem(message, tuple(np.unique(renamed(lines)).tolist()), renamed(lines)) for message, lines in problems
        ),
        camera,
        Regularised(Reading(whole, 0.0, reading.score, (), np.empty((0, 2), np.int64)), names),
        score=reading.score,
        guessed=tuple(np.flatnonzero(guessed).tolist()),
        axes=relief.rotation.T,
        inferred=renamed(named.inferred),
        seams=renamed(named.markings),
        precision=shape.noise * sketch.size,
    )


def choice_of(reading: SightReading) -> Hints:
    """Hints that bring the reading back, in the caller's terms: a few differences in depth, and how full it is."""
    relief = reading.closure.relief
    surface, real = relief.surface, np.flatnonzero(~relief.surface.stems)
    seen = camera_model.seen_in(relief.shape.state)
    names = surface.arrangement.sketch.names[surface.junctions].tolist()
    *nearer, furthest = sorted(
        {*real[:: len(real) // 12 + 1].tolist(), int(real[seen[real, 2].argmax()])}, key=lambda v: -seen[v, 2]
    )
    depths = [
        Fact(Kind.NEARER, ((names[v], names[furthest]),), round(float(seen[v, 2] - seen[furthest, 2]), 4))
        for v in nearer
        if names[v] != names[furthest]
    ]
    back = Fact(Kind.BACK, (), float(f"{reading.closure.fullness:.5g}"))
    return Hints((*depths, back), camera=relief.shape.family.projection)


def _body(named: NamedSolid) -> Body:
    groups = nx.connected_components(nx.Graph(named.edges.tolist()))
    pieces = tuple(Body.of([loop for face in named.faces for loop in face if loop[0] in group]) for group in groups)
    return Body(named.faces, named.edges, pieces if len(pieces) > 1 else ())


def _verdict(
    reading: SightReading, rivals: list[SightReading], others: list[Front]
) -> tuple[Status, list[tuple[str, list[tuple[int, int]]]], Flags]:
    """The status; what keeps it from being exact, each with its lines; and the faces that are guesses."""
    named, closure, front = reading.named, reading.closure, reading.front
    surface, arrangement = front.relief.surface, front.relief.surface.arrangement
    guessed, problems = _unsupported(named), list[tuple[str, list[tuple[int, int]]]]()
    for rival in rivals:
        if rival.front is front and rival.score > reading.score - RIVALRY:
            guessed |= _differing(named, rival.named)
    if guessed.any():
        problems.append(("The tinted faces are out of sight, so they are a guess", []))
    if closure.misdrawn > FAITHFUL:
        lacking = surface.segments[surface.creases][closure.unexplained[1] > 0]
        problems.append(("The solid does not show quite these lines", arrangement.lines[lacking].tolist()))
    unsettled = (front.lift and front.lift.unsettled > 0.5) or (len(front.relief.shape.loose) > 0)
    if unsettled or any(
        front.score - RIVALRY < other.score != front.score and _differ(other, front) for other in others
    ):
        problems.append(("The drawing does not settle every depth; a likely one is shown", []))
    if len(gaps := arrangement.lines[arrangement.bridges & (surface.edge_of >= 0)]):
        problems.append(("A short line was added where the drawing has a gap", gaps.tolist()))
    if named.stray_dashes:
        problems.append(("The marked lines are no edges of the solid", named.stray_dashes))
    if closure.pieces > 1:
        problems.append((f"The drawing does not say how its {closure.pieces} solids are placed", []))
    if named.standing:
        return (
            Status.INCOMPLETE,
            [("The marked line stands out from the solid; draw on from its end to close a face", named.standing)],
            guessed,
        )
    loose = set(map(frozenset, named.markings)) - set(map(frozenset, arrangement.lines.tolist()))
    if loose:
        problems.append(
            ("The marked lines enclose nothing, so they lie on a face", [(min(line), max(line)) for line in loose])
        )
    return Status.UNDERDETERMINED if problems else Status.EXACT, problems, guessed


def _unsupported(named: NamedSolid) -> Flags:
    """The faces that no line touches, but for plain ones that mirror a face which some line does touch."""
    facets, undrawn = named.closure.facets, named.undrawn_faces.copy()
    if named.closure.equilateral is not None:
        unseen = np.vecdot(named.closure.relief.towards_the_eye(facets.centres), facets.normals) < 0
        return unseen & (not named.closure.equilateral)
    plain = np.array([len(face) == 1 for face in named.closure.faces])
    for mirror in named.closure.mirrors * 2:
        gaps = norms(mirror.reflected(facets.centres)[:, None] - facets.centres[~undrawn])
        undrawn &= ~(plain & (gaps.min(axis=1, initial=1) < named.closure.relief.margin))
    sight = named.closure.relief.towards_the_eye(facets.centres)
    return undrawn | (np.abs(np.vecdot(sight, facets.normals)) < 1e-6)


def _differing(named: NamedSolid, other: NamedSolid) -> Flags:
    """The faces that the other solid does not have."""
    ours, theirs = (
        np.column_stack([each.closure.facets.planes, each.closure.facets.centres]) for each in (named, other)
    )
    return np.abs(ours[:, None] - theirs).max(axis=2).min(axis=1) > 2 * named.closure.relief.margin


def _differ(first: Front, second: Front) -> bool:
    """Whether they are different surfaces, and not one surface under two cameras."""
    corners = [front.relief.corners[~front.relief.surface.stems] for front in (first, second)]
    if len(corners[0]) != len(corners[1]):
        return True
    ours, theirs = (norms(each[:, None] - each) for each in corners)
    return bool(np.abs(ours - theirs).max(initial=0) > 0.03 + 6 * first.relief.shape.noise)
