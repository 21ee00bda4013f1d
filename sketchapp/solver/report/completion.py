"""Saying what to draw next. A guess at the missing lines is offered once the drawing is seen to solve with them."""

from dataclasses import replace

import numpy as np

from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.solver.report.next_lines import Continuation
from sketchapp.solver.solve import solve

MOST_LINES, MOST_STEPS, MOST_SOLVED = 40, 8, 4
REACH = 0.03  # of the diagonal


def solve_or_suggest(drawing: Drawing, hints: Hints, checkpoint: Checkpoint) -> Solid:
    """An unfinished solid's problem may name lines that are not drawn, whose new corners follow its own vertices."""
    solid, tidy = solve(drawing, hints, checkpoint), drawing.tidied()
    if solid.closed or hints.frame or not (solid.is_thin and 1 < len(tidy.edges) <= MOST_LINES) or tidy.hidden.any():
        return solid
    start = Continuation(tidy, REACH * diagonal(tidy.vertices[tidy.edges.ravel()]))
    if not start.is_plane:
        return solid
    if not start.regions and tidy.degrees.max() < 3:
        outlines = (draft for draft in start.steps() if draft.regions and 1 not in draft.drawing.degrees)
        draft, aim = next(outlines, None), "close the outline"
    else:
        draft, aim = _completed(start, hints, checkpoint), "make it a solid"
    if draft is None:
        return solid
    drawn, count = len(tidy.vertices), len(draft.added)
    corners = solid.camera.lift(np.insert(draft.drawing.vertices[drawn:], 2, 0.0, axis=1))
    lines = np.array(draft.added)
    lines[lines >= drawn] += len(solid.vertices) - drawn
    message = f"Draw the {f'{count} suggested lines' if count > 1 else 'suggested line'} to {aim}"
    problem = Problem(message, (), tuple((a, b) for a, b in lines.tolist()))
    kept = solid.problems if solid.status.solved else ()
    return replace(solid, vertices=np.vstack([solid.vertices, corners]), problems=(*kept, problem))


def _completed(start: Continuation, hints: Hints, checkpoint: Checkpoint) -> Continuation | None:
    """The first draft, one or two steps away, that gives an exact solid, or else any solid."""
    drafts = list(start.steps())
    for draft in drafts[:MOST_STEPS]:
        checkpoint()
        drafts += draft.steps()
    whole: dict[object, Continuation] = {}
    for draft in drafts:
        if 1 not in draft.drawing.degrees and len(draft.regions) > 2:
            whole.setdefault(_key(draft), draft)
    found = None
    for draft in list(whole.values())[:MOST_SOLVED]:
        solid = solve(draft.drawing, Hints(camera=hints.camera, least_error=hints.least_error), checkpoint)
        if solid.status.solved and solid.closed and not solid.seams:
            if solid.status == Status.EXACT:
                return draft
            found = found or draft
    return found


def _key(draft: Continuation) -> frozenset[tuple[float, ...]]:
    """The same for drafts that have the same lines, in whatever order they were added."""
    middles = draft.drawing.vertices[np.array(draft.added)].mean(axis=1)
    return frozenset(map(tuple, (middles / draft.reach).round().tolist()))
