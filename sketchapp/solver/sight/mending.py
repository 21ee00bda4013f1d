"""The arrangements worth reading: gaps closed in the way that labels best, and crossing lines set aside."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from sketchapp.geometry.arrays import Ints
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.sight import priors
from sketchapp.solver.sight.arrangement import Arrangement, Pair, contacts
from sketchapp.solver.sight.cameras import Viewpoint, viewpoints
from sketchapp.solver.sight.gaps import Gaps, Link
from sketchapp.solver.sight.labelling import labellings

MOST_LINES, MOST_SET_ASIDE, MOST_SPLIT, MOST_OMISSIONS = 600, 3, 45, 5
MENDING = 3.5  # times the usual gap, where the lines would not close otherwise
DRIFTING = 2.5  # the same for corners: in a rough hand, parts that no line joins drift apart
MOST_TRIALS, TRIAL_WORK = 12, 1000  # other ways to close a gap that are labelled; fewer where trials × lines is more


def arrangements(sketch: NormalisedDrawing) -> Iterator[Arrangement]:
    """The arrangements, likeliest first. Where a few lines cross in plain sight, one of each pair is set aside like a
    dashed line: it is a hidden edge that was not dashed, or no edge at all. Where lines lead nowhere, wider gaps are
    bridged next. Last comes a line that was forgotten."""
    drawing = sketch.drawing
    solid = np.flatnonzero(~drawing.hidden)
    if not 3 <= len(solid) <= MOST_LINES:
        return
    gaps = Gaps(sketch)
    if not (clashes := contacts(sketch, links := gaps.links())[1]):
        usual = _best_labelled(gaps, links)
        yield from filter(None, [usual])
        kept = usual.lines[~usual.bridges] if usual else solid[:0]
        if len(np.unique(kept, axis=0)) < len(solid):
            mended = Arrangement.of(sketch, Gaps(sketch, MENDING).links())
            if mended and np.count_nonzero(~mended.bridges) > len(kept):
                yield mended
        if usual and len(solid) <= MOST_SPLIT:
            joined = Arrangement.of(sketch, Gaps(sketch, MENDING, DRIFTING).links())
            if joined and joined.bridges.sum() > usual.bridges.sum():
                yield joined
            if len(usual.regions) > 2:
                yield from filter(None, [_with_a_forgotten_line(gaps, usual)])
    for aside in _untanglings(drawing.edges[solid], clashes):
        hidden = drawing.hidden | np.isin(np.arange(len(drawing.edges)), solid[aside])
        rest = sketch.with_drawing(replace(drawing, hidden=hidden))
        links = Gaps(rest).links()
        yield from filter(None, [] if contacts(rest, links)[1] else [Arrangement.of(rest, links)])


def _best_labelled(gaps: Gaps, links: list[Link]) -> Arrangement | None:
    """The arrangement that labels best, by a greedy search among close rival links. A gap that is closed wrongly makes
    junctions that no solid has."""
    sketch = gaps.sketch
    best, rivals = Arrangement.of(sketch, links), gaps.rivals(links)
    if not (best and rivals and (views := viewpoints(best, sketch.is_rough))):
        return best
    least, kept = _cost(best, views[0], np.inf) - priors.LINK_SHARE * gaps.odds(links), list[Link]()
    for rival in rivals[: min(MOST_TRIALS, TRIAL_WORK // len(best.ends))]:
        sketch.checkpoint()
        if rival not in links and (other := Arrangement.of(sketch, own := gaps.links(rival, *kept))):
            prior = priors.LINK_SHARE * gaps.odds(own)
            if (cost := _cost(other, views[0], least + prior) - prior) < least:
                best, least, links, kept = other, cost, own, [rival, *kept]
    return best


def _with_a_forgotten_line(gaps: Gaps, usual: Arrangement) -> Arrangement | None:
    """The arrangement with the undrawn line that most improves its labelling, or None if none does enough."""
    omissions = list(islice(gaps.omissions(gaps.links()), MOST_OMISSIONS))
    if not (omissions and (views := viewpoints(usual, gaps.sketch.is_rough))):
        return None
    best, least = None, _cost(usual, views[0], np.inf) - priors.FORGOTTEN_LINE
    for omission in omissions:
        gaps.sketch.checkpoint()
        if (other := Arrangement.of(gaps.sketch, gaps.links(omission))) and (
            cost := _cost(other, views[0], least)
        ) < least:
            best, least = other, cost
    return best


def _cost(arrangement: Arrangement, viewpoint: Viewpoint, bar: float) -> float:
    """The cost of its cheapest labelling, or infinite if that is well over the bar."""
    found = labellings(arrangement, viewpoint.view, viewpoint.noise, np.ones((len(arrangement.ends), 4), bool), bar)
    return found[0].cost if found else np.inf


def _untanglings(lines: Ints, clashes: list[Pair]) -> Iterator[list[int]]:
    """Small sets of lines without which no two cross: chosen greedily, and then with the first choice spared."""
    degrees, spared = np.bincount(lines.ravel())[lines], -1
    most = max(MOST_SET_ASIDE, len(lines) / 5)  # besides those with two loose ends, as the lines of a grid have
    for _ in range(2 * bool(clashes)):
        left, aside = clashes, list[int]()
        while left and np.count_nonzero(degrees[aside].max(axis=1, initial=0) > 1) < most:
            counts = np.bincount(np.ravel(left), minlength=len(lines))
            # A loose line goes first, and then one whose ends have lines to spare.
            merits = counts + 5 * (degrees.min(axis=1) == 1) + 0.1 * np.minimum(degrees, 4).sum(axis=1)
            aside.append(int(np.where(counts > 0, np.where(np.arange(len(lines)) == spared, 0, merits), -1).argmax()))
            left = [pair for pair in left if aside[-1] not in pair]
        spared = aside[0]
        if not left:
            yield aside
    if len(clashes) == 1:  # two diagonals of a face are both markings
        yield list(clashes[0])
