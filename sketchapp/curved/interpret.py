"""The readings of a drawing with curves, sought with more effort for as long as some ink is unexplained."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from sketchapp.curved.readings import Reading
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
NOISES = (0.004, 0.01, 0.025)  # of the diagonal: a neat figure may still be out of true


def readings_of(tracing: Tracing, hints: Hints, checkpoint: Checkpoint) -> Iterator[Reading]:
    """The most promising first. The later ones are sought only if they are asked for."""
    unlike = []
    for noise in (tracing.noise, *(noise for noise in NOISES if noise > 1.5 * tracing.noise)):
        for reading in _ranked(replace(tracing, noise=noise), hints, checkpoint):
            if is_likeness(reading):
                yield reading
            else:
                unlike.append(reading)
    yield from unlike[:1]


def _ranked(tracing: Tracing, hints: Hints, checkpoint: Checkpoint) -> Iterator[Reading]:
    views = likely_views(tracing, 1 + max(rank for rank, _ in PLAN))
    search = cache(lambda rank: Search(tracing, views[rank], checkpoint))
    flawed = []
    for rank, effort in PLAN:
        if rank < len(views) and (reading := search(rank).best(effort)):
            if (reading := refined(refined(reading, hints), hints)).is_clean:
                yield reading
            else:
                flawed.append(reading)
    yield from sorted(flawed, key=cost_of)
