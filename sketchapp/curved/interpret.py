"""The readings of a drawing with curves, sought with more effort for as long as some ink is unexplained."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from sketchapp.curved.readings import Reading, redrawn
from sketchapp.curved.refinement import refined
from sketchapp.curved.search import Effort, Search, cost_of
from sketchapp.curved.tracing import Tracing
from sketchapp.curved.verdict import is_likeness
from sketchapp.curved.views import likely_views
from sketchapp.geometry.facts import Hints
from sketchapp.jobs.cancel import Checkpoint

# Which view, by rank, and with what effort.
PLAN = (
    (0, Effort(False, 1, 4, 2)),
    (0, Effort(True, 1, 8, 2)),
    (1, Effort(False, 1, 4, 2)),
    (0, Effort(True, 3, 10, 3)),
)
PLAN_IN_SIGHT = ((0, Effort(True, 3, 8, 2)), (1, Effort(True, 1, 6, 2)), (0, Effort(True, 5, 12, 4)))
NOISES = (0.004, 0.01, 0.025)  # of the diagonal: a neat figure may still be out of true


def readings_of(tracing: Tracing, hints: Hints, checkpoint: Checkpoint) -> Iterator[Reading]:
    """The most promising first. The later ones are sought only if they are asked for."""
    noises = [tracing.noise, *(noise for noise in NOISES if noise > 1.5 * tracing.noise)]
    flawed: list[list[Reading]] = [[] for _ in noises]
    for level, noise in enumerate(noises):
        for reading in _found(replace(tracing, noise=noise), checkpoint):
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


def _found(tracing: Tracing, checkpoint: Checkpoint) -> Iterator[Reading]:
    views = likely_views(tracing, 1 + max(rank for rank, _ in PLAN))
    search = cache(lambda rank: Search(tracing, views[rank], checkpoint))
    # With no hidden lines to hold it, the first body that fits is seldom the plainest.
    for rank, effort in PLAN if tracing.shows_hidden else PLAN_IN_SIGHT:
        if rank < len(views) and (reading := search(rank).best(effort)):
            yield reading


def _sharpened(reading: Reading, noise: float, hints: Hints) -> Reading:
    """Fitted to the ink while the noise is lowered step by step, which is graduated non-convexity."""
    while reading.tracing.noise > noise:
        tracing = replace(reading.tracing, noise=max(noise, reading.tracing.noise / 3))
        reading = refined(redrawn(tracing, reading.view, reading.sweeps), hints)
    return refined(refined(reading, hints), hints)
