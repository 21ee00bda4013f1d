"""Climbing from a flat drawing to a solid."""

from dataclasses import dataclass, replace

import numpy as np

from sketchapp.faces.identify import identify_faces
from sketchapp.faces.report import FaceReport
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Solid
from sketchapp.hillclimb.objective import Objective, objective_of
from sketchapp.hillclimb.reading import facing_outwards, is_reversed, turned
from sketchapp.hillclimb.search import empty_log, search, start_at
from sketchapp.hillclimb.settings import Settings
from sketchapp.hillclimb.sketch import Sketch, check_size
from sketchapp.hillclimb.trace import Trace
from sketchapp.jobs.cancel import Checkpoint, keep_going

FLOOR = 15.0  # for each vertex, in the first round: see `floors`
MAX_MOVES = 50_000  # some weights have no lowest point, and would push a vertex away for ever
TRIALS_PER_CALL = 2_000_000  # about 50 ms between checkpoints; an everyday drawing's whole climb is one call


@dataclass(frozen=True, eq=False)
class Inflation:
    solid: Solid
    trace: Trace  # its last step has the solid's depths
    sketch: Sketch


def inflate(drawing: Drawing, report: FaceReport, settings: Settings, checkpoint: Checkpoint = keep_going) -> Inflation:
    """Of a tidied drawing and its faces."""
    sketch = Sketch.of(drawing, report.faces)
    trace = climb(objective_of(sketch), settings, sketch.scale, checkpoint)
    points = np.column_stack([sketch.points, trace[-1].depths / sketch.scale])
    faces = facing_outwards(points, sketch.topology)
    if is_reversed(points, faces, drawing):
        trace, faces = replace(trace, distances=-trace.distances), [turned(face) for face in faces]
    vertices = np.column_stack([drawing.vertices, trace[-1].depths])
    return Inflation(Solid(vertices, drawing.edges, faces, *_verdict(report, len(trace.moved))), trace, sketch)


def climb(objective: Objective, settings: Settings, scale: float = 1.0, checkpoint: Checkpoint = keep_going) -> Trace:
    """From the flat start. `scale` is the sketch's, which turns distances into the drawing's units."""
    weights, sizes = np.array(settings.weights, float), np.array(settings.step_sizes) * objective.median_line
    state, lowest = start_at(objective, objective.flat_points), floors(objective, settings)
    batch = _moves_per_call(objective)
    logs = []
    total = round_now = 0
    while True:
        checkpoint()
        room = min(batch, MAX_MOVES - total)
        log = empty_log(room)
        moves = search(objective, state, weights, lowest, settings.adaptive, sizes, round_now, log)
        total, round_now = total + moves, int(log.rounds[moves])
        finished = moves < room or total == MAX_MOVES
        logs.append([column[: moves + finished] for column in log])  # the next call logs this state again
        if finished:
            break
    terms, in_force, children, rounds = (np.concatenate(column) for column in zip(*logs, strict=True))
    moved, lowered = np.divmod(children[:-1], 2)
    distances = sizes[rounds[:-1]] * (1 - 2 * lowered) * scale
    return Trace(len(state.points), moved, distances, rounds, terms, in_force, terms @ weights)


def floors(objective: Objective, settings: Settings) -> Floats:
    """For each round, the value of a term below which its adaptive weight stops growing.

    A term is as good as zero when one step could undo it, and what a step does goes with the square of its size.
    """
    vertices = int(np.count_nonzero(np.diff(objective.first_touched[:-1]))) or 1
    return FLOOR * vertices * (np.array(settings.step_sizes) / settings.step_sizes[0]) ** 2


def _moves_per_call(objective: Objective) -> int:
    trials_per_move = 2 * (np.diff(objective.first_slot) ** 2).sum() / max(len(objective.flat_points), 1)
    return int(np.clip(TRIALS_PER_CALL / (trials_per_move + 1), 64, 2048))


def _verdict(report: FaceReport, moves: int) -> tuple[Status, tuple[Problem, ...]]:
    if report.problems or not report.faces:
        return Status.INCOMPLETE, report.problems or (Problem("The drawing has no faces"),)
    if moves == 0:
        return Status.GAVE_UP, (Problem("With these weights, no step improves on the flat drawing"),)
    if moves == MAX_MOVES:
        return Status.GAVE_UP, (Problem(f"The climb had not settled after {MAX_MOVES:,} steps"),)
    return Status.APPROXIMATE, ()


def inflate_drawing(drawing: Drawing, settings: Settings, checkpoint: Checkpoint = keep_going) -> Inflation:
    """The thesis's hill climb: its solid, and every step on the way."""
    tidy = drawing.tidied()
    check_size(tidy)
    return inflate(tidy, identify_faces(tidy, checkpoint), settings, checkpoint)
