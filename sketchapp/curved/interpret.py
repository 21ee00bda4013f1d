"""Finding the best reading of a drawing with curves, with more effort for as long as some ink is unexplained."""

from __future__ import annotations

from functools import cache

from sketchapp.curved.readings import Reading
from sketchapp.curved.refinement import refined
from sketchapp.curved.search import Effort, Search, cost_of
from sketchapp.curved.tracing import Tracing
from sketchapp.curved.views import likely_views
from sketchapp.jobs.cancel import Checkpoint

# Which view, by rank, and with what effort.
PLAN = (
    (0, Effort(False, 1, 4, 2)),
    (0, Effort(True, 1, 8, 2)),
    (1, Effort(False, 1, 4, 2)),
    (0, Effort(True, 3, 10, 3)),
)


def interpret(tracing: Tracing, checkpoint: Checkpoint) -> Reading | None:
    views = likely_views(tracing, 1 + max(rank for rank, _ in PLAN))
    search = cache(lambda rank: Search(tracing, views[rank], checkpoint))
    found: list[Reading] = []
    for rank, effort in PLAN:
        if rank < len(views) and (reading := search(rank).best(effort)):
            found.append(refined(refined(reading)))
            if is_clean(found[-1]):
                break
    return min(found, key=cost_of, default=None)


def is_clean(reading: Reading) -> bool:
    return reading.unexplained < 0.01 + 8 * reading.tracing.reach
