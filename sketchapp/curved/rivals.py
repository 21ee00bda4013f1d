"""A last look at the solids that differ from a reading by one face, which a rough hand may have meant instead."""

from dataclasses import replace

from sketchapp.curved.amendments import moves, reshapings
from sketchapp.curved.readings import Redrawing, redrawn
from sketchapp.curved.refinement import refined
from sketchapp.curved.search import cost_of
from sketchapp.geometry.facts import Hints

FITTED, MOST_ROUNDS = 5, 3
HOPEFUL = 0.4  # diagonals of ink: a rival that costs this much more after one step of fitting gets no second


def contested(reading: Redrawing, hints: Hints) -> Redrawing:
    """The best of it and its rivals, each fitted in full, with its lead over the next that has other faces."""
    tracing = reading.tracing
    for _ in range(MOST_ROUNDS):
        rough = sorted((redrawn(tracing, reading.view, sweeps) for sweeps in reshapings(reading)), key=cost_of)
        rivals = [refined(each, hints) for each in rough[:FITTED] if _make_up(each) != _make_up(reading)]
        rivals = [refined(each, hints) if each.cost < reading.cost + HOPEFUL else each for each in rivals]
        rivals += [redrawn(tracing, reading.view, sweeps) for sweeps in moves(reading)]
        rival = min((each for each in rivals if _make_up(each) != _make_up(reading)), key=cost_of, default=None)
        if rival is None:
            return reading
        if rival.cost >= reading.cost:
            return replace(reading, lead=(rival.cost - reading.cost) / tracing.reach)
        reading = rival
    return replace(reading, lead=0.0)


def _make_up(reading: Redrawing) -> list[tuple[bool, bool, int, int]]:
    return sorted((each.turned, each.adds, len(each.profile), int((each.turns != 0).sum())) for each in reading.sweeps)
