"""The price of a run of points as a line, a circle or an ellipse, and the cheapest way to cut a path into such runs.

A conic is (d, e, f, p, q), for the points where (1 + p)x² + 2qxy + (1 - p)y² + dx + ey + f is 0.
Noise along a path is autoregressive: each point's offset is `memory` times the one before, plus something new.
"""

import math

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.kernels import kernel, kernel_part
from sketchapp.vectorise.ellipses import BLUNTING, FLATTEST, OPEN

LINE, CIRCLE, ELLIPSE = 0, 1, 2
PRICES = (4.0, 6.5, 8.5)  # nats, for each kind of piece
FEWEST_POINTS = (2, 5, 6)
SAMPLES = 16  # a fit that is only priced uses between this many points and twice as many
LOOK_BACK = 100  # stops in one piece, at most
SAG = 0.011  # of an arc's extent: how far it may lie from a side of its path; a 16-gon is round, and a 12-gon is not


@kernel_part
def _fit_line(points: Floats) -> tuple[float, float, float, float]:
    """A point of the nearest line, and its direction."""
    x = y = xx = xy = yy = 0.0
    for k in range(len(points)):
        dx, dy = points[k, 0] - points[0, 0], points[k, 1] - points[0, 1]
        x, y, xx, xy, yy = x + dx, y + dy, xx + dx * dx, xy + dx * dy, yy + dy * dy
    n = len(points)
    angle = math.atan2(2 * (xy - x * y / n), xx - yy - (x * x - y * y) / n) / 2
    return points[0, 0] + x / n, points[0, 1] + y / n, math.cos(angle), math.sin(angle)


@kernel_part
def _offset(conic: Floats, x: float, y: float) -> tuple[float, float, float]:
    """The conic's value at a point, and its gradient."""
    d, e, f, p, q = conic[0], conic[1], conic[2], conic[3], conic[4]
    gx, gy = 2 * ((1 + p) * x + q * y) + d, 2 * ((1 - p) * y + q * x) + e
    return ((gx + d) * x + (gy + e) * y) / 2 + f, gx, gy


@kernel_part
def _substitute(system: Floats, conic: Floats, unknowns: int) -> None:
    """The first few unknowns of a triangular system, given the rest."""
    for row in range(unknowns - 1, -1, -1):
        rest = system[row, 5]
        for column in range(row + 1, 5):
            rest -= system[row, column] * conic[column]
        conic[row] = rest / system[row, row]


@kernel_part
def _fit_conic(points: Floats, kind: int, ridge: float, stride: int, conic: Floats, system: Floats) -> None:
    """Least squares, reweighted by the gradient, about the first point. The ridge draws it towards a circle."""
    rounds, unknowns = (1, 3) if kind == CIRCLE else (3, 5)
    for round_ in range(rounds):
        system[:] = 0.0
        slopes = 0.0
        for k in range(0, len(points), stride):
            _, gx, gy = _offset(conic, points[k, 0] - points[0, 0], points[k, 1] - points[0, 1])
            slopes += (gx * gx + gy * gy) * stride / len(points)
        squares = count = 0.0
        for k in range(0, len(points) + stride - 1, stride):
            at = min(k, len(points) - 1)
            x, y = points[at, 0] - points[0, 0], points[at, 1] - points[0, 1]
            _, gx, gy = _offset(conic, x, y)
            weight = 1 / (gx * gx + gy * gy + BLUNTING * slopes + 1e-30) if round_ else 1.0
            terms = (x, y, 1.0, x * x - y * y, 2 * x * y, -x * x - y * y)
            for row in range(5):
                for column in range(row, 6):
                    system[row, column] += weight * terms[row] * terms[column]
            squares, count = squares + x * x + y * y, count + 1
        for row in range(3, 5):
            system[row, row] += ridge / stride * (1.0 if round_ else squares / count) + 1e-13 * system[row, row]
        for pivot in range(4):
            for row in range(pivot + 1, 5):
                for column in range(row, 6):
                    system[row, column] -= system[pivot, row] / system[pivot, pivot] * system[pivot, column]
        conic[:] = 0.0
        _substitute(system, conic, unknowns)
        flatness = math.hypot(conic[3], conic[4])
        if flatness > FLATTEST:
            conic[3], conic[4] = conic[3] * OPEN / flatness, conic[4] * OPEN / flatness
            _substitute(system, conic, 3)


@kernel_part
def _misfit(
    points: Floats, kind: int, noise: float, memory: float, least_turn: float, most_sag: float, work: Floats
) -> float:
    """The price in nats of the points' offsets from the best piece of one kind. An arc must turn far enough."""
    conic, stride = work[6], max(1, len(points) // SAMPLES)
    x0, y0, dx, dy = _fit_line(points) if kind == LINE else (points[0, 0], points[0, 1], 0.0, 0.0)
    if kind != LINE:
        _fit_conic(points, kind, noise**2 * (1 + memory) / (1 - memory), stride, conic, work[:6])
    total = before = turn = sag = extent = 0.0
    for k in range(len(points)):
        x, y = points[k, 0] - x0, points[k, 1] - y0
        if kind == LINE:
            offset = dx * y - dy * x
        else:
            value, gx, gy = _offset(conic, x, y)
            slope = math.sqrt(gx * gx + gy * gy)
            offset, step = value / slope, (dx * gy - dy * gx) / slope
            if dx * gx + dy * gy < 0:  # it has jumped across a sharp end
                step = math.copysign(2.0, turn)
            turn, dx, dy, extent = turn + step, gx / slope, gy / slope, max(extent, x * x + y * y)
            if k:
                sag = max(
                    sag, step**2 * ((points[k, 0] - points[k - 1, 0]) ** 2 + (points[k, 1] - points[k - 1, 1]) ** 2)
                )
        total += (offset - memory * before) ** 2 / (1 - memory**2) if k else offset**2
        before = offset
    round_enough = abs(turn) >= least_turn and sag / 64 <= max(4 * noise**2, most_sag**2 * extent)
    return total / (2 * noise**2) if kind == LINE or round_enough else math.inf


@kernel
def cheapest_cut(points: Floats, stops: Ints, noise: float, memory: float, least_turn: float) -> Floats:
    """A row for each piece: its first and last points, which are among the stops, its kind and its misfit.

    Dynamic programming, which drops a start once it is too dear ever to win (Killick's PELT).
    """
    work, totals, last = np.zeros((7, 6)), np.full(len(stops), math.inf), np.zeros((len(stops), 4))
    alive, here = np.ones(len(stops), np.bool_), np.zeros(len(stops))
    totals[0] = 0.0
    for end in range(1, len(stops)):
        oldest = max(end - LOOK_BACK, 0)
        for start in range(oldest, end):
            if not alive[start]:
                continue
            run, here[start] = points[stops[start] : stops[end] + 1], math.inf
            for kind in range(3):
                if len(run) < FEWEST_POINTS[kind] or here[start] < totals[start] + PRICES[kind]:
                    break
                misfit = _misfit(run, kind, noise, memory, least_turn, SAG, work)
                total = totals[start] + PRICES[kind] + misfit
                here[start] = min(here[start], total)
                if total < totals[end]:
                    totals[end] = total
                    last[end, 0], last[end, 1], last[end, 2], last[end, 3] = start, end, kind, misfit
        for start in range(oldest, end - 3):
            alive[start] &= here[start] < totals[end] + 2 * PRICES[ELLIPSE]
    pieces, count, end = np.zeros((len(stops), 4)), 0, len(stops) - 1
    while end:
        count, start = count + 1, int(last[end, 0])
        pieces[-count, 0], pieces[-count, 1] = stops[start], stops[end]
        pieces[-count, 2], pieces[-count, 3], end = last[end, 2], last[end, 3], start
    return pieces[len(stops) - count :]


@kernel
def cheapest_piece(points: Floats, noise: float) -> tuple[int, float]:
    """The kind of piece that describes points with independent errors most briefly, and its whole price."""
    work, best, least = np.zeros((7, 6)), 0, math.inf
    for kind in range(3):
        if len(points) >= FEWEST_POINTS[kind] and PRICES[kind] < least:
            price = PRICES[kind] + _misfit(points, kind, noise, 0.0, 0.0, math.inf, work)
            if price < least:
                best, least = kind, price
    return best, least if len(points) > 1 else PRICES[LINE]
