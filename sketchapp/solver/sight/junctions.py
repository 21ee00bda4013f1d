"""What a junction costs, given the labels of its lines: Huffman and Clowes's catalogue, with a price on the rest.

A label is of a dart. `LEFT` and `RIGHT` name the one side whose face owns the line, and hides what is on the other.
`FLAT` is a seam or a marking, with one plane on both sides.
"""

from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.kernels import kernel, kernel_part
from sketchapp.solver.sight.priors import LinePrices

CONVEX, CONCAVE, LEFT, RIGHT, FLAT, UNLABELLED = range(6)
LABELS = 5
LARGEST_TABLE = 4  # lines; a junction of more is priced only once all are labelled


class Junctions(NamedTuple):
    starts: Ints  # (n + 1,) where each junction's darts begin
    darts: Ints  # anticlockwise
    headings: Floats  # of each dart, as are the rest
    slacks: Floats  # the heading's standard error
    loose: Flags
    bridges: Flags
    prices: LinePrices


@kernel
def tabulate(junctions: Junctions) -> Floats:
    """For each small junction, the least cost of every partial labelling. Labels are the index's digits in base 6."""
    count = len(junctions.starts) - 1
    tables, labels = np.zeros((count, 6**LARGEST_TABLE)), np.zeros(len(junctions.headings), np.int64)
    creases = np.empty(LARGEST_TABLE, np.int64)
    for junction in range(count):
        first, degree = junctions.starts[junction], junctions.starts[junction + 1] - junctions.starts[junction]
        for code in range(6**degree if degree <= LARGEST_TABLE else 0):
            open_place, place = 0, 1
            for k in range(degree):
                label = labels[junctions.darts[first + k]] = code // place % 6
                open_place = place if label == UNLABELLED else open_place
                place *= 6
            cost = np.inf if open_place else junction_cost(junctions, junction, labels, creases)
            for label in range(LABELS if open_place else 0):
                cost = min(cost, tables[junction, code - (UNLABELLED - label) * open_place])
            tables[junction, code] = cost
    return tables


@kernel_part
def least_cost(junctions: Junctions, tables: Floats, junction: int, labels: Ints, creases: Ints) -> float:
    first, last = junctions.starts[junction], junctions.starts[junction + 1]
    code, waiting = 0, False
    for k in range(last - 1, first - 1, -1):
        code = 6 * code + labels[junctions.darts[k]]
        waiting |= labels[junctions.darts[k]] == UNLABELLED
    if last - first <= LARGEST_TABLE:
        return tables[junction, code]
    return 0.0 if waiting else junction_cost(junctions, junction, labels, creases)


@kernel
def junction_cost(junctions: Junctions, junction: int, labels: Ints, creases: Ints) -> float:
    """Either all of its lines meet in one corner, or a run of them does and the others pass behind that."""
    count, seams = 0, 0
    for dart in junctions.darts[junctions.starts[junction] : junctions.starts[junction + 1]]:
        if labels[dart] != FLAT:
            creases[count] = dart
            count += 1
        elif not junctions.bridges[dart]:
            seams += 1
    if count < 2:
        return junctions.prices.dead_end * count
    best = np.inf
    for size in range(2, count + 1):
        for start in range(count if size < count else 1):
            first, last = creases[start], creases[(start + size - 1) % count]
            if size < count and (labels[first] != LEFT or labels[last] != RIGHT):
                continue
            cost = _corner_cost(junctions, labels, creases, count, start, size)
            bar = size == 2 and _is_straight(junctions, first, last)
            for k in range(count):
                loose = junctions.loose[creases[(start + k) % count]]
                if k < size:
                    cost += junctions.prices.loose_yet_joined * loose
                elif not (loose or bar):
                    cost += junctions.prices.accident
            best = min(best, cost)
    return best + junctions.prices.seam_end * min(seams, 1)


@kernel_part
def _is_straight(junctions: Junctions, first: int, second: int) -> bool:
    bend = abs(_sweep(junctions, first, second) - np.pi)
    return bend < 0.005 + 2.5 * np.hypot(junctions.slacks[first], junctions.slacks[second])


@kernel_part
def _sweep(junctions: Junctions, first: int, second: int) -> float:
    """The angle from one dart to another, anticlockwise. One that is barely negative stays small."""
    return (junctions.headings[second] - junctions.headings[first] + 0.1) % (2 * np.pi) - 0.1


@kernel_part
def _corner_cost(junctions: Junctions, labels: Ints, creases: Ints, count: int, start: int, size: int) -> float:
    """Of `size` of the `count` creases, from `start` on. The catalogue lists them with the widest gap last."""
    widest, turn, lefts, rights = -1.0, 0, 0, 0
    for k in range(size):
        dart, following = creases[(start + k) % count], creases[(start + (k + 1) % size) % count]
        lefts += labels[dart] == LEFT
        rights += labels[dart] == RIGHT
        if _sweep(junctions, dart, following) > widest:
            widest, turn = _sweep(junctions, dart, following), k + 1
    odd = junctions.prices.broken_contour * (abs(lefts - rights) + (lefts + rights > 2))
    if size > 3:
        return junctions.prices.many_faces + odd
    first, last = creases[(start + turn % size) % count], creases[(start + (turn + size - 1) % size) % count]
    a, b, c = labels[first], labels[creases[(start + (turn + 1) % size) % count]], labels[last]
    straight = _is_straight(junctions, first, last)
    if size == 2:
        if (a + c == LEFT + RIGHT and a != CONCAVE != c) or (straight and a == c and a < LEFT):
            return 0.0
        if _is_ell(a, c) or (straight and _is_ell(c, a)):
            return junctions.prices.straight_by_chance * straight
        return junctions.prices.no_such_corner + junctions.prices.broken_contour
    arrow = (a == LEFT and b == CONVEX and c == RIGHT) or (a == c and a + b == CONVEX + CONCAVE)
    fork = (a == b and b == c and a < LEFT) or _is_step(a, b, c) or _is_step(b, c, a) or _is_step(c, a, b)
    if (arrow and (straight or widest > np.pi)) or (fork and (straight or widest < np.pi)):
        return junctions.prices.straight_by_chance * straight
    return junctions.prices.no_such_corner + odd


@kernel_part
def _is_ell(first: int, last: int) -> bool:
    """A contour ends at a convex line on the wide side's face, or at a concave one on the narrow side's."""
    convex = (first == RIGHT and last == CONVEX) or (first == CONVEX and last == LEFT)
    return convex or (first == LEFT and last == CONCAVE) or (first == CONCAVE and last == RIGHT)


@kernel_part
def _is_step(first: int, second: int, third: int) -> bool:
    """Two faces meet in a concave line, and the background shows between their contours."""
    return first == CONCAVE and second == RIGHT and third == LEFT
