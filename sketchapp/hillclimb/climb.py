"""The climb itself, a batch of moves at a time, from the flat drawing or from any step."""

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.hillclimb.objective import Objective
from sketchapp.hillclimb.search import empty_log, search, start_at
from sketchapp.hillclimb.settings import Settings
from sketchapp.hillclimb.trace import Step, Trace
from sketchapp.jobs.cancel import Checkpoint, keep_going

# For each vertex: see `floors`. Any lower, and the regularities that a flat drawing meets often forbid the first move.
FLOOR, FLOOR_PER_SQUARED_STEP = 3.0, 400.0
MAX_MOVES = 50_000  # some weights have no lowest point, and would push a vertex away for ever
TRIALS_PER_CALL = 2_000_000  # about 50 ms between checkpoints; an everyday drawing's whole climb is one call


class Climb:
    """A steepest-descent hill climb over the depths, made in batches of moves.

    Distances and depths are in the drawing's units, of which there are `scale` in one of the sketch's.
    """

    def __init__(self, objective: Objective, settings: Settings, scale: float = 1.0, start: Step | None = None) -> None:
        self.moves, self.finished = 0, False
        self.depths = np.array(start.depths, float) if start else np.zeros(len(objective.flat_points))
        self._objective, self._settings, self._scale = objective, settings, scale
        self._first, self._round = (start.number, min(start.round, len(settings.step_sizes) - 1)) if start else (0, 0)
        self._weights, self._floors = np.array(settings.weights, float), floors(objective, settings)
        self._sizes = np.array(settings.step_sizes) * objective.median_line
        self._state = start_at(objective, np.column_stack([objective.flat_points[:, :2], self.depths / scale]))
        self._batch = _moves_per_call(objective)

    def lift_to(self, guess: Floats) -> None:
        """Make the next moves take each vertex that is still on the page to a guessed depth, in the sketch's units.

        If some have left it already, the rest follow them into the same Necker reading.
        """
        self._state.lifts[:] = np.where(self.depths == 0, guess if guess @ self.depths >= 0 else -guess, 0)

    def advance(self, most: int = MAX_MOVES) -> Trace:
        """Make the next batch of moves, and return its trace.

        It starts from the last step of the batch before, whose round it may have to correct.
        """
        log = empty_log(room := min(most, self._batch, MAX_MOVES - self.moves))
        settings, weights = self._settings, self._weights
        moves = search(
            self._objective, self._state, weights, self._floors, settings.adaptive, self._sizes, self._round, log
        )
        terms, in_force, rounds = log.terms[: moves + 1], log.weights[: moves + 1], log.rounds[: moves + 1]
        moved, distances = log.moved[:moves], log.distances[:moves] * self._scale
        floor = self._floors[rounds[:-1], None]
        gains = costs(terms[:-1], settings, floor) - costs(terms[1:], settings, floor)
        first, depths = self._first + self.moves, self.depths.copy()
        np.add.at(self.depths, moved, distances)
        self.moves, self._round = self.moves + moves, int(rounds[-1])
        self.finished = moves < room or self.moves == MAX_MOVES
        return Trace(first, depths, moved, distances, gains, rounds, terms, in_force, terms @ weights)


def climb(objective: Objective, settings: Settings, scale: float = 1.0, checkpoint: Checkpoint = keep_going) -> Trace:
    """The trace of a whole climb, from the flat start."""
    state, pieces = Climb(objective, settings, scale), []
    while not state.finished:
        checkpoint()
        pieces.append(state.advance())
    return Trace.joined(pieces)


def costs(terms: Floats, settings: Settings, floor: Floats) -> Floats:
    """Each regularity's part in the sum that every move lowers. Its slope is the weight in force."""
    if not settings.adaptive:
        return terms * settings.weights
    return (np.minimum(terms / floor, 1) + np.log(np.maximum(terms / floor, 1))) * settings.weights


def floors(objective: Objective, settings: Settings) -> Floats:
    """Returns, for each round, the value of a term below which its adaptive weight stops growing.

    Under a fine step it falls with the square of the step size, as does the change that one step makes to a term.
    """
    vertices = int(np.count_nonzero(np.diff(objective.first_touched[:-1]))) or 1
    return vertices * np.minimum(FLOOR, FLOOR_PER_SQUARED_STEP * np.array(settings.step_sizes) ** 2)


def _moves_per_call(objective: Objective) -> int:
    trials_per_move = 2 * (np.diff(objective.first_slot) ** 2).sum() / max(len(objective.flat_points), 1)
    return int(np.clip(TRIALS_PER_CALL / (trials_per_move + 1), 64, 2048))
