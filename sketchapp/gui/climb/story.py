"""A climb in words: which regularities matter in it, and which paid for a move."""

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.widgets import capitalised
from sketchapp.hillclimb.settings import Regularity
from sketchapp.hillclimb.trace import Step, Trace

LEADING = 6  # regularities that are shown at first
WORTH_NAMING = 0.3  # of the largest gain in a move


def leading_terms(trace: Trace) -> list[Regularity]:
    """The regularities whose costs change the most: first in the opening round, and then over all."""
    swelling, overall = (
        np.argsort(-np.abs(gains.sum(axis=0)), kind="stable").tolist()
        for gains in (trace.gains[trace.rounds[:-1] == 0], trace.gains)
    )
    return sorted(map(Regularity, list(dict.fromkeys([*swelling[: LEADING // 2], *overall]))[:LEADING]))


def story_of(step: Step, last: int | None) -> str:
    """Two lines that tell what a step did, and why. `last` is None while steps are still being computed."""
    where = f"Step {step.number:,}" + ("" if last is None else f" of {last:,}")
    if step.move is None:
        return f"{where}: flat, as drawn.\nEach step moves the one corner that lowers the cost most."
    way = "nearer" if step.move.distance > 0 else "further"
    move = f"{where}: corner {step.move.vertex} moved {brief(abs(step.move.distance))} {way}"
    if step.number == last:
        return f"{move}.\nNo move lowers the cost. To go on, change a weight, or press V and drag a corner."
    if step.gains.sum() < 0:
        return f"{move}.\nA large drawing is first lifted to a guess, whatever that costs."
    least = WORTH_NAMING * step.gains.max()
    paid, lost = _named(step.gains, least, 2), _named(-step.gains, least, 1)
    why = capitalised(f"{paid} paid for it" + (f"; {lost} gave way." if lost else "."))
    return f"{move}, and the cost fell by {brief(step.gains.sum())}.\n{why}"


def brief(value: float) -> str:
    """A number written to three figures, or to three decimals if that is fewer."""
    return f"{value:,.{sum(abs(value) < limit for limit in (1, 10, 100))}f}"


def _named(gains: Floats, least: float, most: int) -> str:
    ranked = [Regularity(k) for k in np.argsort(-gains)[:most].tolist() if gains[k] >= least]
    return " and ".join(each.label[0].lower() + each.label[1:] for each in ranked)
