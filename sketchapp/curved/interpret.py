"""The readings of a drawing with curves, sought with more effort for as long as some ink is unexplained."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from sketchapp.curved.readings import Redrawing, redrawn
from sketchapp.curved.refinement import refined
from sketchapp.curved.search import Breadth, Search, WorkBudget, cost_of
from sketchapp.curved.tracing import Tracing
from sketchapp.curved.verdict import is_likeness
from sketchapp.curved.views import likely_views
from sketchapp.geometry.facts import Hints
from sketchapp.jobs.cancel import Checkpoint

# Each step is a view, by its rank, and an effort. The steps of one row are all taken, and the best is kept.
LOOPS, CHAINS = False, True
PLAN = (
    [(0, Breadth(LOOPS, 1, 4, 2))],
    [(0, Breadth(CHAINS, 1, 8, 2))],
    [(0, Breadth(LOOPS, 1, 4, 2, depth=1)), (1, Breadth(LOOPS, 1, 4, 2))],
    [(0, Breadth(CHAINS, 3, 10, 3))],
)
# With no hidden lines to hold it, the first body that fits is seldom the plainest.
PLAN_IN_SIGHT = (
    [(0, Breadth(LOOPS, 2, 6, 2)), (0, Breadth(CHAINS, 2, 8, 2))],
    [(0, Breadth(LOOPS, 1, 4, 2, depth=1)), (1, Breadth(CHAINS, 1, 6, 2))],
    [(0, Breadth(CHAINS, 4, 12, 4))],
)
RESERVE = 300  # of the budget: with less left, no greater effort is begun
NOISES = (0.004, 0.01, 0.025)  # of the diagonal: a neat figure may still be out of true


def readings_of(tracing: Tracing, hints: Hints, checkpoint: Checkpoint) -> Iterator[Redrawing]:
    """The most promising first. The later ones are sought only if they are asked for."""
    noises = [tracing.noise, *(noise for noise in NOISES if noise > 1.5 * tracing.noise)]
    flawed: list[list[Redrawing]] = [[] for _ in noises]
    budget = WorkBudget(checkpoint)
    for level, noise in enumerate(noises):
        is_needed = not any(is_likeness(reading) for found in flawed for reading in found)
        for reading in _found(replace(tracing, noise=noise), None if is_needed else 1, hints, budget):
            # What a coarse search finds may turn out to fit the ink closely.
            for finer in reversed(range(level + 1)):
                flawed[finer].append(reading := _sharpened(reading, noises[finer], hints))
            if reading.is_clean:
                yield flawed[0].pop()
            elif level and flawed[level][-1].is_clean:
                break
        likenesses = [reading for found in flawed for reading in sorted(found, key=cost_of) if is_likeness(reading)]
        if likenesses and (level or tracing.is_rough):
            yield from likenesses
            return
    yield from sorted(flawed[0], key=cost_of)[:1]


def _found(tracing: Tracing, rows: int | None, hints: Hints, budget: WorkBudget) -> Iterator[Redrawing]:
    views = likely_views(tracing, 2, hints.camera)
    search = cache(lambda rank: Search(tracing, views[rank], budget))
    for row, steps in enumerate((PLAN if tracing.shows_hidden else PLAN_IN_SIGHT)[:rows]):
        if row and budget.left < RESERVE:
            return
        found = [each for rank, effort in steps if rank < len(views) and (each := search(rank).best(effort))]
        for reading in sorted(found, key=cost_of):
            yield reading
            if not tracing.shows_hidden and not reading.is_clean:
                yield _seen_through(reading)


def _seen_through(reading: Redrawing) -> Redrawing:
    """The same body if its hidden lines were drawn like the rest, from whichever side is likelier."""
    tracing = replace(reading.tracing, see_through=True)
    return min((redrawn(tracing, replace(reading.view, side=side), reading.sweeps) for side in (1, -1)), key=cost_of)


def _sharpened(reading: Redrawing, noise: float, hints: Hints) -> Redrawing:
    """Fitted to the ink while the noise is lowered step by step, which is graduated non-convexity."""
    while reading.tracing.noise > noise:
        tracing = replace(reading.tracing, noise=max(noise, reading.tracing.noise / 3))
        reading = refined(redrawn(tracing, reading.view, reading.sweeps), hints)
    return refined(refined(reading, hints), hints)
