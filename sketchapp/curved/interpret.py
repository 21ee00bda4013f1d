"""The readings of a drawing with curves, sought with more effort for as long as some ink is unexplained."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from sketchapp.curved.budget import WorkBudget
from sketchapp.curved.envelopes import envelopes
from sketchapp.curved.readings import Redrawing, redrawn
from sketchapp.curved.refinement import refined
from sketchapp.curved.rivals import contested
from sketchapp.curved.search import Breadth, Search, cost_of
from sketchapp.curved.tracing import Tracing
from sketchapp.curved.verdict import is_likeness, verdict_on
from sketchapp.curved.views import ParallelView, likely_views
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.problem import Status
from sketchapp.jobs.cancel import Checkpoint

# Each step is a view, by its rank, and a breadth. The steps of one row are all taken, and the best is kept.
LOOPS, CHAINS = False, True
ASLANT = 2  # the rank of the view that an earlier reading's sloping face suggests
PLAN = (
    [(0, Breadth(LOOPS, 1, 4, 2))],
    [(0, Breadth(LOOPS, 1, 5, 2, wary=True))],
    [(0, Breadth(CHAINS, 1, 8, 2)), (ASLANT, Breadth(LOOPS, 1, 4, 2))],
    [(0, Breadth(LOOPS, 1, 4, 2, depth=1)), (1, Breadth(LOOPS, 1, 4, 2))],
    [(0, Breadth(CHAINS, 3, 8, 3, wary=True))],
)
# With no hidden lines to hold it, the first body that fits is seldom the plainest.
PLAN_IN_SIGHT = (
    [(0, Breadth(LOOPS, 2, 6, 2)), (0, Breadth(CHAINS, 2, 8, 2))],
    [(0, Breadth(LOOPS, 1, 4, 2, depth=1)), (1, Breadth(CHAINS, 1, 6, 2)), (ASLANT, Breadth(LOOPS, 2, 6, 2))],
    [(0, Breadth(CHAINS, 4, 12, 4))],
)
SLACK = 0.3  # reaches of cost that a last fit may add, for the regularities that it makes exact
FAIR = 0.2  # of the ink
RESERVE = 200  # of the budget: with less left, no greater effort is begun
NOISES = (0.004, 0.01, 0.028)  # of the diagonal: a neat figure may still be out of true


def readings_of(tracing: Tracing, hints: Hints, checkpoint: Checkpoint) -> Iterator[Redrawing]:
    """The most promising first. The later ones are sought only if they are asked for."""
    for reading in _searched(tracing, hints, checkpoint):
        yield contested(reading, hints) if tracing.is_rough and reading.is_clean else reading


def _searched(tracing: Tracing, hints: Hints, checkpoint: Checkpoint) -> Iterator[Redrawing]:
    scales = [tracing, *(replace(tracing, noise=noise) for noise in NOISES if noise > 1.5 * tracing.noise)]
    # A doodle is read at every coarser scale too, since its strokes hide how far off they are.
    is_doodle, budget, pool = tracing.is_doodled, WorkBudget(checkpoint), list[Redrawing]()
    if is_doodle:
        pool += _enveloped(scales, hints)
        close = [each for each in pool if each.tracing.noise == tracing.noise]
        yield from (each for each in close if verdict_on(each, tracing.noise)[0] is Status.EXACT)
    for level, scale in enumerate(scales):
        is_needed = not any(map(_is_fair, pool))
        if not (is_needed or is_doodle) and (level > 1 or tracing.is_rough):
            break
        for found in _found(scale, None if is_needed and not is_doodle else 1, hints, budget):
            # What a coarse search finds may turn out to fit the ink closely.
            pool += _sharpened(found, scales[level::-1], hints)
            if pool[-1].is_clean and not is_doodle:
                yield pool.pop()
            elif level and found.is_clean and not is_doodle:
                break
    if not (is_doodle or any(map(_is_fair, pool))):
        pool += _enveloped(scales, hints)
    for reading in sorted(pool, key=lambda each: (not is_likeness(each), -each.evidence)):
        is_harsh = is_doodle and reading.tracing.noise == tracing.noise  # its strokes are judged by their true scatter
        yield redrawn(reading.tracing.coarser, reading.view, reading.sweeps) if is_harsh else reading


def _is_fair(reading: Redrawing) -> bool:
    """Whether it misses so little that a coarser look is unlikely to find a better body."""
    return is_likeness(reading) and reading.unexplained < FAIR * reading.tracing.ink.lengths.sum()


def _found(tracing: Tracing, rows: int | None, hints: Hints, budget: WorkBudget) -> Iterator[Redrawing]:
    views = likely_views(tracing, 2, hints.camera)
    search = cache(lambda rank: Search(tracing, views[rank], budget))
    for row, steps in enumerate((PLAN if tracing.shows_hidden else PLAN_IN_SIGHT)[:rows]):
        if row and budget.left < RESERVE:
            return
        found = [each for rank, breadth in steps if rank < len(views) and (each := search(rank).best(breadth))]
        if len(views) == ASLANT and found:
            views += _aslant(min(found, key=cost_of))
        for reading in sorted(found, key=cost_of):
            yield reading
            if not reading.is_clean and (other := _seen_through(reading)).cost < reading.cost:
                yield other


def _aslant(reading: Redrawing) -> list[ParallelView]:
    """The view whose axes suit the widest sloping face of the first extrusion, on which a boss or a hole may be."""
    first, view = reading.sweeps[0], reading.view
    runs = first.chords @ [1, 1j] * (first.turns == 0) * (np.abs(first.chords).min(axis=1) > reading.tracing.reach)
    if first.turned or view.is_oblique or not runs.any():
        return []
    turn = np.angle(runs[np.abs(runs).argmax()] ** 4) / 4
    return [ParallelView(view.moved(turn * np.eye(3)[first.axis], np.zeros(2)).matrix, np.zeros(2))]


def _enveloped(scales: list[Tracing], hints: Hints) -> Iterator[Redrawing]:
    for start in sorted(map(refined, envelopes(scales[-1])), key=cost_of)[:2]:
        yield from _sharpened(start, scales[::-1], hints)


def _seen_through(reading: Redrawing) -> Redrawing:
    """The same body if its hidden lines were drawn like the rest, from whichever side is likelier."""
    tracing = replace(reading.tracing, see_through=True)
    return min((redrawn(tracing, replace(reading.view, side=side), reading.sweeps) for side in (1, -1)), key=cost_of)


def _sharpened(reading: Redrawing, scales: list[Tracing], hints: Hints) -> Iterator[Redrawing]:
    """Fitted to the ink at each scale in turn, with the noise lowered in steps, which is graduated non-convexity."""
    for scale in scales:
        while reading.tracing.noise > scale.noise:
            tracing = replace(reading.tracing, noise=max(scale.noise, reading.tracing.noise / 3))
            reading = refined(redrawn(tracing, reading.view, reading.sweeps), hints)
        fitted = refined(refined(reading, hints), hints)
        is_hinted = any(fact.arcs for fact in (*hints.required, *hints.vetoed))
        yield (reading := fitted if is_hinted or fitted.cost < reading.cost + SLACK * scale.reach else reading)
