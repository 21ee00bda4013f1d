"""The solids that the lines in sight may show, best first, and how far each can be trusted."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import networkx as nx
import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.facts import Fact, Hints, Kind
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Solid
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.normalised_drawing import UNNAMED
from sketchapp.solver.priors import RIVALRY
from sketchapp.solver.report.assumptions import Regularised
from sketchapp.solver.search.multistart import Effort
from sketchapp.solver.search.reading import Reading
from sketchapp.solver.sight import priors
from sketchapp.solver.sight.arrangement import Arrangement
from sketchapp.solver.sight.closing import Closure, closures
from sketchapp.solver.sight.convex import hulls
from sketchapp.solver.sight.doubts import FAITHFUL, doubts, guessed_faces
from sketchapp.solver.sight.lifting import Front, affordable, fronts, spare
from sketchapp.solver.sight.naming import Line, NamedSolid

MOST_CLOSED = 3  # fronts
FEW_FACES = 12  # a polyhedron with more is closed only by its convex hull, as its planes make too many cells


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
        cost = self.closure.cost
        if self.closure.misdrawn or not self.closure.relief.surface.creases.all():
            cost += priors.LOST_CORNER * np.sqrt(self.named.lost)
        if sketch.has_dashes:
            cost += priors.STRAY_DASH * (len(self.named.stray_dashes) + len(self.named.dash_ends))
        for fact in sketch.hints.required:
            if fact.kind == Kind.BACK:
                cost += priors.WRONG_BACK * min(abs(self.closure.fullness - fact.value), 0.1)
        return self.front.score - cost


def sight_readings(arrangement: Arrangement, effort: Effort) -> tuple[list[SightReading], list[Front]]:
    """The readings, best first, and all the fronts, of which only the likeliest were closed."""
    sketch, found = arrangement.sketch, list[SightReading]()
    ranked = fronts(arrangement, effort)
    most = affordable(arrangement, MOST_CLOSED) + spare(arrangement) + 4 * (not effort.hurried)
    for rank, front in enumerate(ranked[:most]):
        best = max(found, key=lambda reading: reading.score, default=None)
        faithful = best and best.closure.misdrawn < FAITHFUL and not best.closure.edge_on and best.closure.pieces == 1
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
    """The reading's solid in the terms of the caller, whose vertices are at `page`."""
    named, relief = reading.named, reading.closure.relief
    sketch, shape = relief.surface.arrangement.sketch, relief.shape
    drawn = sketch.names[sketch.names != UNNAMED].tolist()
    names = [*drawn, *range(len(page), len(page) + len(named.points) - len(drawn))]
    seen = relief.see(named.points)
    if sketch.hints.pinned:
        seen[:, 2] -= np.nanmedian(seen[: len(sketch.page), 2] - sketch.pins)
    elif not relief.camera.convergence:
        seen[:, 2] -= seen[np.unique(named.edges), 2].mean()
    vertices = np.zeros((len(page) + len(seen) - len(drawn), 3))
    vertices[: len(page), :2] = page
    vertices[names] = seen * sketch.size + [*sketch.origin, 0]
    camera = sketch.camera(relief.settings, camera_model.name_of(shape.family, relief.settings))

    def renamed(lines: list[Line]) -> tuple[Line, ...]:
        return tuple((names[a], names[b]) for a, b in lines)

    near = [rival for rival in rivals if rival.score > reading.score - RIVALRY]
    guessed = guessed_faces(named, (rival.named for rival in near if rival.front is reading.front))
    problems = [("The tinted faces are out of sight, so they are a guess", list[Line]())] * bool(guessed.any())
    problems += doubts(named, reading.front, (other for other in others if other.score > reading.front.score - RIVALRY))
    status = Status.UNDERDETERMINED if problems else Status.EXACT
    if named.standing:
        message = "The marked line stands out from the solid; draw on from its end to close a face"
        status, problems = Status.INCOMPLETE, [(message, named.standing)]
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
    surface, seen = relief.surface, camera_model.seen_in(relief.shape.state)
    names = surface.arrangement.sketch.names[surface.junctions].tolist()
    real = np.flatnonzero(~surface.stems & np.not_equal(names, UNNAMED))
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
