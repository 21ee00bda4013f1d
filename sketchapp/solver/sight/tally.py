"""Counting a vote among linear regularities. Each round takes the free direction, and the place along it, that most
agree on. Every table has a row for each length: its value, and then its rate along each free mode."""

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.kernels import kernel

MOVES = 0.035  # a regularity that changes less, as the corners move by a unit in all, has no say
MOST_PIVOTS, VOTE_WORK = 150, 1e7  # directions tried in a round; fewer where rows × modes² is large


@kernel
def tally(
    rows: Floats,
    weights: Floats,
    axes: Ints,
    orders: Floats,
    corners: Floats,
    error: float,
    disorder: Floats,
    overhang: float,
    bulk: float,
    two_axes: float,
) -> tuple[Floats, Ints, float, float]:
    """Uses up its arrays. Returns the shift along each mode, the weightiest winner for each axis, and `Lift`'s counts.

    Rows about one axis mostly repeat each other. When those about two agree, that is a coincidence, and earns more.
    """
    count = rows.shape[1] - 1
    shift, winners, unsettled = np.zeros(count), np.empty(3 * count, np.int64), 0.0
    points, way, chosen, kept = corners.reshape(-1, count + 1), np.empty(count), np.empty(count), 0
    box, tallies, keepers, best_keepers, coincidences = (
        np.empty((2, 3)),
        np.empty(4),
        np.empty(4, np.int64),
        np.empty(4, np.int64),
        0.0,
    )
    for _ in range(count):
        sizes, order_sizes, point_sizes = _sizes(rows), _sizes(orders), _sizes(points)
        box[0], box[1] = np.inf, -np.inf
        for point in range(len(points)):
            if point_sizes[point] < MOVES / 2:
                box[0, point % 3], box[1, point % 3] = (
                    min(box[0, point % 3], points[point, 0]),
                    max(box[1, point % 3], points[point, 0]),
                )
        best, best_step, best_second, best_support, pivots = -np.inf, 0.0, 0.0, 0.0, 0
        waiting = sizes > MOVES
        for leader in range(len(rows)):
            if not waiting[leader] or pivots > min(MOST_PIVOTS, VOTE_WORK / len(rows) / count**2):
                continue
            way[:] = rows[leader, 1:] / sizes[leader]
            voters, rates = _along(rows, sizes, way)
            judges, order_rates = _along(orders, order_sizes, way)
            moved, point_rates = _along(points, point_sizes, way)
            waiting[voters] = False
            pivots += 1
            for pivot in range(min(len(voters), MOST_PIVOTS)):
                step, tallies[:], keepers[:] = -rows[voters[pivot], 0] / rates[pivot], 0.0, -1
                for k in range(len(voters)):
                    miss = (rows[voters[k], 0] + step * rates[k]) ** 2 / error**2 / (1 + (rates[k] / rates[pivot]) ** 2)
                    if miss < 9:
                        tallies[axes[voters[k]]] += weights[voters[k]] * np.exp(-miss / 2)
                        if keepers[axes[voters[k]]] < 0 and miss < 2 and weights[voters[k]] > 0.2:
                            keepers[axes[voters[k]]] = voters[k]
                x, y, z, other = tallies
                second = min(max(min(x, y), min(max(x, y), z)) / 0.25, 1.0) * min(0.006 / error, 1.0)
                votes = support = np.sqrt(1 + 2 * (x + y + z + other)) - 1 + two_axes * second
                for k in range(len(judges)):
                    votes -= disorder[judges[k]] * (orders[judges[k], 0] + step * order_rates[k] < -error)
                for axis in range(3):
                    growth = 0.0
                    for k in range(len(moved)):
                        if moved[k] % 3 == axis and box[1, axis] > box[0, axis] + 2 * error:
                            place = points[moved[k], 0] + step * point_rates[k]
                            growth = max(growth, place - box[1, axis] - error, box[0, axis] - place - error)
                    votes -= min(30 * growth, 1.0) * overhang + bulk * growth
                for k in range(len(moved)):
                    votes -= 0.5 * max(0.0, abs(points[moved[k], 0] + step * point_rates[k]) - 1.0)
                if votes > best:
                    best, best_step, best_second, best_support = votes, step, second, support
                    chosen[:], best_keepers[:] = way, keepers
        if best == -np.inf:
            break
        for i in range(count):
            shift[i] += best_step * chosen[i]
        for table in (rows, orders, points):
            _fix(table, chosen, best_step)
        unsettled += max(1 - best_support, 0.0)
        coincidences += best_second
        for row in best_keepers[:3]:
            winners[kept] = row
            kept += row >= 0
    return shift, winners[:kept], unsettled, coincidences


@kernel
def _sizes(rows: Floats) -> Floats:
    sizes = np.zeros(len(rows))
    for row in range(len(rows)):
        for k in range(1, rows.shape[1]):
            sizes[row] += rows[row, k] ** 2
    return np.sqrt(sizes)


@kernel
def _along(rows: Floats, sizes: Floats, way: Floats) -> tuple[Ints, Floats]:
    """The rows that only a move this way would change, and their rates."""
    found, rates, count = np.empty(len(rows), np.int64), np.empty(len(rows)), 0
    for row in range(len(rows)):
        if sizes[row] > MOVES:
            found[count], rates[count] = row, 0.0
            for k in range(len(way)):
                rates[count] += rows[row, k + 1] * way[k]
            count += abs(rates[count]) > 0.985 * sizes[row]
    return found[:count], rates[:count]


@kernel
def _fix(rows: Floats, way: Floats, step: float) -> None:
    for row in range(len(rows)):
        rate = 0.0
        for k in range(len(way)):
            rate += rows[row, k + 1] * way[k]
        rows[row, 0] += rate * step
        for k in range(len(way)):
            rows[row, k + 1] -= rate * way[k]
