"""How precisely a drawing was made, judged from how nearly its would-be parallels agree.

The *noise* is a typical corner's standard error, as a share of the drawing's diagonal. A steady hand aims at each
corner, and misses each by its own small amount. A rough hand draws line after line, and it is each line's direction
and length that are off, by a share of that length. The noise itself says which of the two it was.
"""

from functools import lru_cache
from itertools import product
from math import sin

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, Ints, diagonal
from sketchapp.geometry.drawing import Drawing

FINEST, USUAL, ROUGH, ROUGHEST = 2e-5, 3e-3, 0.012, 0.08
PRECISE = 2e-4  # a finer drawing was computed, not drawn
UNSURE = 1.3 * USUAL  # a noisier hand cannot show a slant of a few degrees
LADDER = np.geomspace(FINEST, 0.05, 30)
SWAY = 3.2  # a rough line's error over its length, for each unit of noise
SHORT = 0.02  # of the diagonal: even a line of no length is as far off as one this long
RECONCILED = 0.8  # the share of a line's error that is left once its ends have to meet other lines
SHARES_PARALLEL = np.array([0.45, 0.1])  # of the pairs of lines that a third joins, in solids that have any
MOST_LINES = 600
GENTLE = 0.25  # the sine of a bend


def estimate_noise(drawing: Drawing, among: Flags | None = None) -> float:
    """The likeliest standard error of a corner, as a share of the diagonal, judging by all lines or those flagged."""
    headings, slack = line_headings(drawing), heading_errors(drawing, LADDER[:, None])
    pairs = [
        pair for pair in _would_be_parallels(drawing, headings.tolist()) if among is None or among[list(pair)].all()
    ]
    if not pairs:
        return USUAL
    first, second = np.array(sorted(pairs)).T
    spread = np.sqrt(slack[:, first] ** 2 + slack[:, second] ** 2)
    odds = np.sqrt(np.pi / 2) / spread * np.exp(-0.5 * (turn(headings[first], headings[second]) / spread) ** 2)
    evidence = np.log1p(SHARES_PARALLEL[:, None, None] * (odds - 1)).sum(axis=2).max(axis=0, initial=0)
    return float(LADDER[np.argmax(evidence - 0.25 * np.log(LADDER / USUAL) ** 2)])


def _would_be_parallels(drawing: Drawing, headings: list[float]) -> set[tuple[int, int]]:
    """Pairs of lines that a third joins, but for those that are nearly parallel only because an outline bends gently.

    Such are two that the third also nearly follows, and any that a neighbour is more nearly parallel to.
    """

    def skew(first: int, second: int) -> float:
        return abs(sin(headings[first] - headings[second]))

    around, pairs = lines_at(drawing), set()
    for line, (a, b) in enumerate(drawing.edges[:MOST_LINES].tolist()):
        paired: set[int] = set()
        joined = ((skew(*pair), *pair) for pair in product(around[a][:6], around[b][:6]) if line not in pair)
        for angle, first, second in sorted(joined):
            if angle > GENTLE or (first not in paired and second not in paired and skew(first, line) > GENTLE):
                pairs.add((first, second) if first < second else (second, first))
                paired.update((first, second))
    return pairs


def freehand_noise(drawing: Drawing, noise: float) -> float:
    """Drawing tools snap lines to the page's axes, which says nothing of the rest. This is the rest's noise, where
    they are much the rougher; otherwise the finest."""
    if noise > USUAL / 2:
        return FINEST
    skews = np.abs(turn(0, 2 * line_headings(drawing))) / 2
    aslant = skews > 3 * heading_errors(drawing, noise)
    if not 0.4 < np.mean(~aslant) < 1:
        return FINEST
    rest = estimate_noise(drawing, aslant)
    return min(rest, 3 * USUAL) if rest > max(4 * noise, 1.2 * USUAL) else FINEST


def corner_errors(drawing: Drawing, noise: float | Floats) -> Floats:
    """Each corner's standard error, in the drawing's units. People draw small details with more care."""
    size, detail = _sizes(drawing)
    return np.minimum(noise * size, np.maximum(0.04, 5 * noise) * detail)


@lru_cache(maxsize=4)
def _sizes(drawing: Drawing) -> tuple[float, Floats]:
    """The drawing's diagonal, and the size of the detail at each corner, which is its shortest line."""
    size = diagonal(drawing.vertices[drawing.edges.ravel()])
    shortest = np.full(len(drawing.vertices), size)
    np.minimum.at(shortest, drawing.edges.ravel(), np.repeat(line_lengths(drawing), 2))
    return size, np.maximum(shortest, 1e-3 * size)


def heading_errors(drawing: Drawing, noise: float | Floats) -> Floats:
    """The standard error of each line's direction, in radians."""
    errors = corner_errors(drawing, noise)
    lengths = line_lengths(drawing)
    steady = np.hypot(errors[..., drawing.edges[:, 0]], errors[..., drawing.edges[:, 1]])
    return np.where(noise > ROUGH, RECONCILED * sway_errors(lengths, _sizes(drawing)[0], noise), steady) / lengths


def sway_errors(lengths: Floats, size: float, noise: float | Floats) -> Floats:
    """The standard error of one end of each rough line from the other, in a drawing whose diagonal is `size`."""
    return SWAY * noise * (lengths + SHORT * size)


def line_vectors(vertices: Floats, edges: Ints) -> Floats:
    ends = vertices.take(edges, axis=0)  # several times as quick as indexing, on small arrays
    return ends[:, 1] - ends[:, 0]


def line_lengths(drawing: Drawing) -> Floats:
    return np.hypot(*line_vectors(drawing.vertices, drawing.edges).T)


def line_headings(drawing: Drawing) -> Floats:
    run, rise = line_vectors(drawing.vertices, drawing.edges).T
    return np.arctan2(rise, run)


def turn(first: Floats | float, second: Floats | float) -> Floats:
    """The signed angle from one undirected heading to another, within a quarter turn."""
    return np.mod(np.subtract(second, first) + np.pi / 2, np.pi) - np.pi / 2


def lines_at(drawing: Drawing) -> list[list[int]]:
    """For each vertex, the lines that end in it."""
    around: list[list[int]] = [[] for _ in drawing.vertices]
    for line, (a, b) in enumerate(drawing.edges.tolist()):
        around[a].append(line)
        around[b].append(line)
    return around
