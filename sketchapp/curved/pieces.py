"""A drawing's curves, cut again knowing the view: into straight lines, and into circles across each axis."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sketchapp.curved.tracing import POINTS, CircleFit, LineFit, Tracing, circles_through, lines_through
from sketchapp.curved.views import ParallelView
from sketchapp.geometry.arrays import Floats, norms, unit

# A piece's model: a line along axis 0, 1 or 2, any other line, a circle across each axis, or a ball's outline.
SLOPING, CIRCLE, BALL = 3, 4, 7
PRICES = np.array([2.0, 2.0, 2.0, 4.0, 3.5, 3.5, 3.5, 4.5])  # nats
MEASURES = 6  # how many independent measurements a stroke is worth
RIVAL = 1.0  # nats: a model that is this near the best is kept too


class Carrier(NamedTuple):
    """The whole line or circle that some pieces of ink lie on."""

    fit: LineFit | CircleFit
    runs: list[Floats]  # (n, 2) points on the page


@dataclass(frozen=True, eq=False)
class Pieces:
    tracing: Tracing
    view: ParallelView
    carriers: list[list[Carrier]]  # by model


def pieces_of(tracing: Tracing, view: ParallelView) -> Pieces:
    ways = unit(view.matrix.T)
    inverses = np.linalg.inv([*map(view.plane, range(3)), np.eye(2)])

    def fit(model: int, points: Floats) -> LineFit | CircleFit:
        if model >= CIRCLE:
            return circles_through(points, inverses[model - CIRCLE])
        return lines_through(points, None if model == SLOPING else ways[model])

    def costs(points: Floats, slack: Floats, share: Floats | float, models: int) -> Floats:
        misfits = np.array([fit(model, points).misfit for model in range(models)])
        return MEASURES * share * (misfits / slack) ** 2 / 2 + PRICES[:models, None]

    runs: list[list[Floats]] = [[] for _ in PRICES]
    lines = np.linspace(tracing.lines[:, 0], tracing.lines[:, 1], 5, axis=1)
    found = list(zip(lines, costs(lines, tracing.slack(lines), 1.0, CIRCLE).T, strict=True))
    whole = costs(tracing.arc_points, tracing.slack(tracing.arc_points), 1.0, len(PRICES)).T
    for arc, points, own in zip(tracing.arcs, tracing.arc_points, whole, strict=True):
        if own.min() < 2 * PRICES.min() + 1:
            found.append((points, own))
            continue
        first, last = np.triu_indices(POINTS, 1)
        angles = arc.start + np.linspace(first, last, POINTS, axis=1) * arc.sweep / (POINTS - 1)
        parts = arc.at(angles.ravel()).reshape(-1, POINTS, 2)
        each = costs(parts, tracing.slack(points), (last - first) / (POINTS - 1), len(PRICES)).T
        found += [(parts[k], each[k]) for k in _cheapest_cuts(first.tolist(), last.tolist(), each.min(axis=1))]
    for points, own in sorted(found, key=lambda pair: -norms(np.diff(pair[0], axis=0)).sum()):
        for model in np.flatnonzero(own <= own.min() + RIVAL):
            runs[model].append(points)
    return Pieces(tracing, view, [_gathered(own, model, fit, tracing) for model, own in enumerate(runs)])


def _cheapest_cuts(firsts: list[int], lasts: list[int], costs: Floats) -> list[int]:
    """The stretches, in order of their first points, that cover a curve most cheaply. By dynamic programming."""
    best: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}
    for stretch, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
        cost = best[first][0] + costs[stretch]
        if last not in best or cost < best[last][0]:
            best[last] = cost, [*best[first][1], stretch]
    return best[lasts[-1]][1]


def _gathered(
    runs: list[Floats], model: int, fit: Callable[[int, Floats], LineFit | CircleFit], tracing: Tracing
) -> list[Carrier]:
    """Each run joins the longer one that it fits best together with, if it does."""
    if not runs:
        return []
    points = np.array([run if model >= CIRCLE else np.linspace(run[0], run[-1], POINTS) for run in runs])
    pairs = np.concatenate(np.broadcast_arrays(points[:, None], points[None]), axis=2)
    alone = fit(model, points).misfit ** 2
    excess = np.sqrt(np.maximum(fit(model, pairs).misfit ** 2 - (alone[:, None] + alone) / 2, 0))
    excess /= 0.7 * tracing.slack(pairs)
    groups: list[list[int]] = []
    for run in range(len(runs)):
        worst = [excess[run, group].max() for group in groups]
        if min(worst, default=1) < 1:
            groups[int(np.argmin(worst))].append(run)
        else:
            groups.append([run])
    return [Carrier(fit(model, points[group].reshape(-1, 2)), list(points[group])) for group in groups]
