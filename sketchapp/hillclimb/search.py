"""The hill climb's kernel (sections 2.2.1 and 2.2.2).

Child 2v raises vertex v by one step, and child 2v + 1 lowers it. What each child would add to each regularity is
kept from step to step. A move changes only the terms that its vertex has a part in, so only those are measured again.
A regularity's number is made an `int`, since NumPy is slow to compare with an enum while this runs as Python.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.triples import Vector
from sketchapp.hillclimb.objective import Objective, measure_angle, measure_points
from sketchapp.hillclimb.regularities.space import angle_of, products
from sketchapp.hillclimb.settings import Regularity
from sketchapp.kernels import kernel, kernel_part

COUNT = len(Regularity)
# A spread needs the sum of squares too. Those two sums follow the twelve plain ones.
SQUARED_ANGLES, SQUARED_RATIOS, SUMS = COUNT, COUNT + 1, COUNT + 2
MSDA, ISOMETRY = int(Regularity.MSDA), int(Regularity.ISOMETRY)
ONE, TWO = uint64(1), uint64(2)  # an unsigned index needs no test for counting from the end
TIE = 1e-10  # of the objective: children that differ by less are equal, and the first is taken


class ClimbState(NamedTuple):
    points: Floats  # (n, 3)
    sums: Floats  # (SUMS,), at `points`
    gains: Floats  # (2n, SUMS), what each child would add to the sums
    values: Floats  # (terms,), compliance × measure
    trials: Floats  # (slots, 2), the term's value with the slot's vertex raised, and lowered
    angles: Floats  # (terms + 2 slots,), room to work in
    squares: Floats  # likewise
    step: Floats  # (1,), the step size that the gains were measured for; 0 until they have been
    lifts: Floats  # (n,), moves that are still to be made, whatever they cost, before any child is chosen


class Log(NamedTuple):
    """Row k has the state before the kernel's move k, then that move. The row after the last move has a state only."""

    terms: Floats  # (k + 1, 12), the thesis's α
    weights: Floats  # (k + 1, 12), in force
    moved: Ints  # (k + 1,)
    distances: Floats  # (k + 1,)
    rounds: Ints  # (k + 1,)


def start_at(objective: Objective, points: Floats) -> ClimbState:
    values, trials = np.zeros(len(objective.compliance)), np.zeros((len(objective.slot_vertices), 2))
    room = np.empty((2, values.size + trials.size))
    sums, gains = np.zeros(SUMS), np.zeros((2 * len(points), SUMS))
    return ClimbState(points.copy(), sums, gains, values, trials, room[0], room[1], np.zeros(1), np.zeros(len(points)))


def empty_log(moves: int) -> Log:
    (terms, weights), (moved, rounds) = np.empty((2, moves + 1, COUNT)), np.empty((2, moves + 1), np.int64)
    return Log(terms, weights, moved, np.empty(moves + 1), rounds)


@kernel
def search(
    objective: Objective,
    state: ClimbState,
    weights: Floats,
    floors: Floats,
    adaptive: bool,
    step_sizes: Floats,
    first_round: int,
    log: Log,
) -> int:
    """Climb until the last round ends or the log is full. Returns the number of moves made.

    There is a floor and a step size for each round. A further call carries on exactly as one long call would have.
    """
    moves, round_now, lifted = 0, first_round, 0
    everything = len(state.points)
    moved = everything if state.step[0] != step_sizes[round_now] else -1
    while True:
        if moved >= 0:
            _measure_again(objective, state, moved, step_sizes[round_now])
            state.step[0] = step_sizes[round_now]
        weigh(objective.counts, state.sums, weights, floors[round_now], adaptive, log, moves)
        log.rounds[moves] = round_now
        if moves == len(log.moved) - 1:
            return moves
        while lifted < everything and state.lifts[lifted] == 0:
            lifted += 1
        child = best_child(objective.counts, state.sums, state.gains, log, moves)
        if lifted < everything:
            moved, distance = lifted, state.lifts[lifted]
            state.lifts[lifted] = 0.0
        elif child >= 0:
            moved, distance = child // 2, step_sizes[round_now] * (1 - 2 * (child % 2))
        elif round_now + 1 < len(step_sizes):
            round_now, moved = round_now + 1, everything
            continue
        else:
            return moves
        log.moved[moves], log.distances[moves] = moved, distance
        state.points[moved, 2] += distance
        moves += 1


@kernel_part
def weigh(counts: Floats, sums: Floats, weights: Floats, floor: float, adaptive: bool, log: Log, row: int) -> None:
    """Log the twelve terms and the weights in force. (2.20) is the only difference between the two methods."""
    for k in range(COUNT):
        log.terms[row, k] = sums[k]
    log.terms[row, MSDA] = sums[SQUARED_ANGLES] - sums[MSDA] ** 2 / max(counts[MSDA], 1.0)
    log.terms[row, ISOMETRY] = sums[SQUARED_RATIOS] - sums[ISOMETRY] ** 2 / max(counts[ISOMETRY], 1.0)
    for k in range(COUNT):
        log.terms[row, k] = max(log.terms[row, k], 0.0)  # rounding can leave a sum just under zero
        log.weights[row, k] = weights[k] / max(log.terms[row, k], floor) if adaptive else weights[k]


@kernel_part
def best_child(counts: Floats, sums: Floats, gains: Floats, log: Log, row: int) -> int:
    """The child that lowers the objective (2.18) most, or -1 if none lowers it."""
    margin = 0.0
    for k in range(COUNT):
        margin += TIE * log.weights[row, k] * (1 + log.terms[row, k])
    best, lowest = -1, 0.0
    for child in range(len(gains)):
        change = 0.0
        for k in range(COUNT):
            gain = gains[child, k]
            if is_spread(k):
                gain = gains[child, squares_of(k)] - gain * (2 * sums[k] + gain) / max(counts[k], 1.0)
            change += log.weights[row, k] * gain
        if change < lowest - margin:
            best, lowest = child, change
    return best


@kernel_part
def _measure_again(objective: Objective, state: ClimbState, moved: int, step: float) -> None:
    """Bring the sums and gains up to date for the terms that a vertex has a part in. Vertex n stands for all.

    Angles take the most time, so they are found together, in a loop that the compiler vectorises.
    """
    start, stop = uint64(objective.first_touched[moved]), uint64(objective.first_touched[moved + 1])
    row = uint64(0)
    for k in range(start, stop):
        row = _try_term(objective, state, uint64(objective.touched[k]), step, row)
    for k in range(row):
        state.angles[k] = angle_of(state.angles[k], state.squares[k])
    row = uint64(0)
    for k in range(start, stop):
        term = uint64(objective.touched[k])
        if reads_points(objective, term):
            _record_points(objective, state, term, step)
        else:
            row = _record_angles(objective, state, term, row)


@kernel_part
def _try_term(objective: Objective, state: ClimbState, term: uint64, step: float, row: uint64) -> uint64:
    if reads_points(objective, term):
        return row
    first, second = vectors_of(objective, state.points, term)
    state.angles[row], state.squares[row] = products(first, second)
    for slot in slots_of(objective, term):
        a, b = _shifted(first, second, objective.slot_slopes, slot, step)
        c, d = _shifted(first, second, objective.slot_slopes, slot, -step)
        state.angles[row + ONE], state.squares[row + ONE] = products(a, b)
        row += TWO
        state.angles[row], state.squares[row] = products(c, d)
    return row + ONE


@kernel_part
def _record_angles(objective: Objective, state: ClimbState, term: uint64, row: uint64) -> uint64:
    regularity, compliance = int(objective.regularities[term]), objective.compliance[term]
    before, now = state.values[term], compliance * measure_angle(regularity, state.angles[row])
    _record_value(state, regularity, term, before, now)
    for slot in slots_of(objective, term):
        raised = compliance * measure_angle(regularity, state.angles[row + ONE])
        row += TWO
        lowered = compliance * measure_angle(regularity, state.angles[row])
        _record_trials(objective, state, regularity, slot, before, now, (raised, lowered))
    return row + ONE


@kernel_part
def _record_points(objective: Objective, state: ClimbState, term: uint64, step: float) -> None:
    regularity, points = int(objective.regularities[term]), state.points
    before, now = state.values[term], value_of_points(objective, points, term)
    _record_value(state, regularity, term, before, now)
    for slot in slots_of(objective, term):
        vertex = uint64(objective.slot_vertices[slot])
        depth = points[vertex, 2]
        points[vertex, 2] = depth + step
        raised = value_of_points(objective, points, term)
        points[vertex, 2] = depth - step
        lowered = value_of_points(objective, points, term)
        points[vertex, 2] = depth
        _record_trials(objective, state, regularity, slot, before, now, (raised, lowered))


@kernel_part
def _record_value(state: ClimbState, regularity: int, term: uint64, before: float, now: float) -> None:
    state.values[term] = now
    state.sums[regularity] += now - before
    if is_spread(regularity):
        state.sums[squares_of(regularity)] += now * now - before * before


@kernel_part
def _record_trials(
    objective: Objective,
    state: ClimbState,
    regularity: int,
    slot: int,
    before: float,
    now: float,
    tried: tuple[float, float],
) -> None:
    for side in range(2):
        child = uint64(2 * objective.slot_vertices[slot] + side)
        old, new = state.trials[slot, side], tried[side]
        state.trials[slot, side] = new
        state.gains[child, regularity] += (new - now) - (old - before)
        if is_spread(regularity):
            state.gains[child, squares_of(regularity)] += (new * new - now * now) - (old * old - before * before)


@kernel_part
def reads_points(objective: Objective, term: uint64) -> bool:
    return objective.first_triple[term] != objective.first_triple[term + ONE]


@kernel_part
def slots_of(objective: Objective, term: uint64) -> range:
    return range(uint64(objective.first_slot[term]), uint64(objective.first_slot[term + ONE]))


@kernel_part
def value_of_points(objective: Objective, points: Floats, term: uint64) -> float:
    start, stop = objective.first_triple[term], objective.first_triple[term + ONE]
    return objective.compliance[term] * measure_points(
        int(objective.regularities[term]), points, objective.triples, start, stop
    )


@kernel_part
def vectors_of(objective: Objective, points: Floats, term: uint64) -> tuple[Vector, Vector]:
    zero = (0.0, 0.0, 0.0)
    first, second = _shifted(zero, zero, objective.flat_vectors, term, 1.0)
    for slot in slots_of(objective, term):
        depth = points[uint64(objective.slot_vertices[slot]), 2]
        first, second = _shifted(first, second, objective.slot_slopes, slot, depth)
    return first, second


@kernel_part
def _shifted(a: Vector, b: Vector, slopes: Floats, row: int | uint64, by: float) -> tuple[Vector, Vector]:
    return (
        (a[0] + by * slopes[row, 0], a[1] + by * slopes[row, 1], a[2] + by * slopes[row, 2]),
        (b[0] + by * slopes[row, 3], b[1] + by * slopes[row, 4], b[2] + by * slopes[row, 5]),
    )


@kernel_part
def is_spread(regularity: int) -> bool:
    return (regularity == MSDA) | (regularity == ISOMETRY)


@kernel_part
def squares_of(regularity: int) -> int:
    return SQUARED_ANGLES if regularity == MSDA else SQUARED_RATIOS
