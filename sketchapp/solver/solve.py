"""From a drawing and the user's hints to the solid that was meant."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache

import networkx as nx
import numpy as np
from threadpoolctl import ThreadpoolController

from sketchapp.faces.cover import DENSEST
from sketchapp.geometry.arrays import diagonal, norms
from sketchapp.geometry.camera import Projection
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Fact, Hints, Kind
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.segments import crossing
from sketchapp.geometry.solid import Origin, Solid
from sketchapp.jobs.cancel import Checkpoint, keep_going
from sketchapp.solver.frame import read_frame
from sketchapp.solver.interpret import interpret
from sketchapp.solver.report.assumptions import holds
from sketchapp.solver.report.verdict import FURTHEST_MOVE, without_faces
from sketchapp.solver.search.multistart import GUIDED, QUICK, THOROUGH, is_repeat

MOST_VERTICES = 3000
MOST_CROSSINGS = 60
MOST_ALTERNATIVES = 7
NO_HINTS = Hints()


@dataclass(frozen=True, eq=False)
class Searched(Origin):
    drawing: Drawing
    hints: Hints
    best: Solid

    def alternatives(self, solid: Solid) -> list[Solid]:
        return alternatives(self.drawing, self.hints, self.best)

    def assumptions(self, solid: Solid) -> list[Fact]:
        return self.best.assumptions


def solve(drawing: Drawing, hints: Hints = NO_HINTS, checkpoint: Checkpoint = keep_going) -> Solid:
    tidy = drawing.tidied()
    if refusal := _refusal(tidy):
        return refusal
    if hints.frame:
        return read_frame(tidy, hints, checkpoint)
    with _one_thread():
        _, solid = interpret(tidy, hints, GUIDED if hints.required else QUICK, checkpoint)
    unfinished = solid.status == Status.INCOMPLETE
    if hints.pinned and not unfinished and not solid.status.solved:
        unpinned = solve(tidy, replace(hints, pinned=()), checkpoint)
        problem = Problem("The earlier corners could not all stay where they were", tuple(v for v, _ in hints.pinned))
        return replace(unpinned, problems=(*unpinned.problems, problem)) if unpinned.status.solved else unpinned
    could_hinder = any(fact.kind != Kind.FACE for fact in hints.required) if unfinished else hints.required
    if could_hinder and not (_is_faithful(tidy, solid) and _obeys(hints, solid) and _keeps_order(hints, solid)):
        return _without_requirements(tidy, hints, checkpoint) or solid
    if could_hinder and not solid.closed and (whole := _without_requirements(tidy, hints, checkpoint)) and whole.closed:
        return whole
    solid = without_faces(solid, [fact.parts[0] for fact in hints.vetoed if fact.kind == Kind.FACE])
    if (
        hints.camera == Projection.PERSPECTIVE
        and not hints.pinned
        and not solid.camera.convergence
        and solid.status.solved
    ):
        problem = Problem("These lines do not converge, so they are read as parallel, not in perspective")
        solid = replace(solid, problems=(*solid.problems, problem))
    return replace(solid, origin=Searched(tidy, hints, solid))


def alternatives(drawing: Drawing, hints: Hints, best: Solid, checkpoint: Checkpoint = keep_going) -> list[Solid]:
    """Other sound readings, best first, each with the `choice` that selects it."""
    if not best.status.solved:
        return []
    with _one_thread():
        interpretation, _ = interpret(drawing.tidied(), hints, THOROUGH, checkpoint)
    found: list[Solid] = []
    reversal = None
    for rank, solid in enumerate(interpretation.choices()):
        if _same(solid, best):
            reversal = reversal or interpretation.reversal(rank)
        elif solid.status.solved and len(found) < MOST_ALTERNATIVES and not any(_same(solid, other) for other in found):
            found.append(solid)
    return [*found, reversal] if reversal else found


def _same(first: Solid, second: Solid) -> bool:
    if len(first.vertices) != len(second.vertices) or first.camera.projection != second.camera.projection:
        return False
    ours, theirs = (solid.vertices[np.unique(first.edges)] for solid in (first, second))
    return is_repeat(first.faces, second.faces, (ours - theirs)[:, 2] / diagonal(ours[:, :2]))


def _is_faithful(drawing: Drawing, solid: Solid) -> bool:
    """Whether it is solved, and has not met the hints by becoming a drawing of something else."""
    corners = np.intersect1d(drawing.edges, solid.edges)
    moves = norms(solid.camera.project(solid.vertices[corners])[:, :2] - drawing.vertices[corners])
    return solid.status.solved and moves.max(initial=0) < 2 * FURTHEST_MOVE * diagonal(drawing.vertices[corners])


def _obeys(hints: Hints, solid: Solid) -> bool:
    """Whether the required facts hold. Those about vertices that are not corners of the solid are passed over."""
    corners, points = set(solid.edges.ravel().tolist()), solid.vertices / diagonal(solid.vertices[solid.edges.ravel()])
    loops = {frozenset(loop) for face in solid.faces for loop in face}
    for fact in hints.required:
        named = {vertex for part in fact.parts for vertex in part}
        if fact.kind == Kind.FACE and frozenset(corners.intersection(fact.parts[0])) not in loops:
            return False
        if fact.kind in (Kind.POCKET, Kind.BOSS):
            piece = (
                nx.node_connected_component(nx.Graph(solid.edges.tolist()), fact.parts[0][0])
                if fact.parts[0][0] in corners
                else set()
            )
            if not any(joint.kind == fact.kind and joint.parts[0][0] in piece for joint in solid.assumptions):
                return False
        if fact.kind == Kind.UPRIGHT and fact not in solid.assumptions:
            return False
        if named <= corners and not holds(fact, points) and fact.kind != Kind.UPRIGHT:
            return False
    return True


def _keeps_order(hints: Hints, solid: Solid) -> bool:
    """Whether each corner is nearer as required. Facts with a value only pick a reading, and may be outgrown."""
    nearness = solid.camera.project(solid.vertices)[:, 2]
    pairs = (fact.parts[0] for fact in hints.required if fact.kind == Kind.NEARER and not fact.value)
    return all(nearness[a] >= nearness[b] for a, b in pairs if max(a, b) < len(nearness))


def _without_requirements(drawing: Drawing, hints: Hints, checkpoint: Checkpoint) -> Solid | None:
    """A requirement that cannot be met is set aside, and named. The latest is the likeliest culprit."""
    *earlier, last = hints.required
    solid = solve(drawing, replace(hints, required=tuple(earlier) if len(earlier) < 4 else ()), checkpoint)
    if not solid.status.solved:
        return None
    unmet = [last] if len(earlier) < 4 else hints.required
    vertices = tuple(sorted({vertex for fact in unmet for part in fact.parts for vertex in part}))
    kinds = ", ".join(dict.fromkeys(fact.kind for fact in unmet))
    return replace(
        solid, problems=(*solid.problems, Problem(f"Set aside, as this drawing cannot obey it: {kinds}", vertices))
    )


def _refusal(drawing: Drawing) -> Solid | None:
    """The drawing left flat, where there is no point in trying."""
    corners, lines = np.count_nonzero(drawing.degrees), len(drawing.edges)
    if not lines:
        status, message = Status.INCOMPLETE, "Nothing is drawn yet"
    elif lines > DENSEST * corners:
        status, message = Status.IMPOSSIBLE, f"{lines:,} lines among {corners:,} corners is more than any solid has"
    elif corners > MOST_VERTICES:
        status, message = (
            Status.GAVE_UP,
            f"The drawing has {corners:,} corners; the solver's limit is {MOST_VERTICES:,}",
        )
    elif _usual_crossings(drawing) > MOST_CROSSINGS:
        status, message = Status.GAVE_UP, f"The drawing is a tangle: most lines cross over {MOST_CROSSINGS} others"
    else:
        return None
    crowded = tuple(np.flatnonzero(drawing.degrees > 2 * DENSEST).tolist())
    flat = np.column_stack([drawing.vertices, np.zeros(len(drawing.vertices))])
    return Solid(flat, drawing.edges, [], status, (Problem(message, crowded),))


def _usual_crossings(drawing: Drawing) -> float:
    """The median, over a sample of the lines."""
    if len(drawing.edges) < 4 * MOST_CROSSINGS:
        return 0
    lines = drawing.vertices[drawing.edges]
    lines = lines[np.argsort(lines.sum(axis=(1, 2)), kind="stable")]
    return float(np.median([len(crossing(lines, *line)) for line in lines[:: len(lines) // 40]]))


def _one_thread() -> AbstractContextManager[object]:
    """The matrices are small: waking BLAS's threads for them costs more than it saves."""
    return _thread_pools().limit(limits=1, user_api="blas")


_thread_pools = cache(ThreadpoolController)
