"""Choosing what ink stands for: of the drawings proposed, the one whose solid and whose fit are likeliest together."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import tee
from operator import itemgetter

import numpy as np
import shapely

from sketchapp.document import inking
from sketchapp.document.document import Document, PenRun
from sketchapp.document.round_reading import Outcome, round_or_flat
from sketchapp.document.transform import with_copy
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.problem import Status
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Checkpoint, keep_going
from sketchapp.solver.solve import solve
from sketchapp.vectorise.clean import Cleaned
from sketchapp.vectorise.graph import CORNER
from sketchapp.vectorise.ink import Ink, InkStroke, markings_among
from sketchapp.vectorise.proposals import ALIKE, Proposal, rounds_of_proposals
from sketchapp.vectorise.roundness import Roundness, pen_curves, roundness_of
from sketchapp.vectorise.stroke import Stroke

MOST_STROKES, MOST_POINTS = 1000, 50_000  # of a file's ink that is kept; no hand draws more
MOST_SOLVED = 4  # in a round
MARGIN = 5.0  # nats: a proposal that costs this much more than a solid in hand is not solved
# A proposal's cost already counts its corners and its parallels, and so does a solid's score.
SOLID_WEIGHT = 0.75

Candidate = tuple[float, Document]  # with its cost, in nats


def read_traced(cleaned: Cleaned) -> Outcome:
    """The document of straight lines for a file's ink, or None if it shows no figure; and its solid, if it has one."""
    strokes = kept(cleaned.ink)
    rounds = rounds_of_proposals(strokes, cleaned.drawing, keep_going, ruled=cleaned.ruled, plainer=cleaned.plainer)
    tried, again = tee([(each.cost, _document_of(each)) for each in proposals] for proposals in rounds)
    document, solid = _likeliest(tried, keep_going)
    if document is None:  # the likeliest drawing is still the easiest to mend
        document = next(
            (candidates[0][1] for candidates in again if candidates), Document.from_drawing(cleaned.drawing)
        )
    return replace(document, ink=Ink(strokes, _markings(document, strokes))) if document.lines else None, solid


def kept(strokes: tuple[InkStroke, ...]) -> tuple[InkStroke, ...]:
    """A file's ink, or none of it if there is more than a hand would draw."""
    return strokes if sum(len(stroke.path) for stroke in strokes) < MOST_POINTS and len(strokes) < MOST_STROKES else ()


def read_ink(document: Document, checkpoint: Checkpoint = keep_going) -> tuple[Document, Solid | None]:
    """With the pen's latest run of strokes read afresh, all together, and the solid if one was found on the way.

    What was there before the run stays as it is.
    """
    if (run := inking.run_of(document)) is None:
        return document, None
    strokes, base = document.ink.strokes[len(run.base.ink.strokes) :], replace(run.base, next_id=document.next_id)
    reading = pen_curves(strokes, base.drawing())
    straight = run._replace(traced=replace(run.traced, arcs=base.arcs))

    def flat() -> Outcome:
        chosen, solid = _likeliest(_rounds_for(straight, strokes, document.next_id, checkpoint), checkpoint)
        return chosen or straight.traced, solid

    roundness = Roundness.PLAIN if base.arcs else roundness_of(reading, beside=base.drawing())
    curved = inking.with_curves(base, reading.drawing, reading.error) if roundness else None
    chosen, solid = round_or_flat(curved, roundness, reading.saving, flat, checkpoint)
    assert chosen is not None
    markings = reading.markings if chosen is curved else _markings(chosen, strokes)
    ink = Ink(document.ink.strokes, base.ink.markings + markings)
    shown = replace(chosen, ink=ink, next_id=max(chosen.next_id, document.next_id))
    return replace(shown, pen_run=run._replace(shown=shown, unread=False)), solid


def _likeliest(rounds: Iterable[list[Candidate]], checkpoint: Checkpoint) -> Outcome:
    """The best solid of a round. A later round is tried if there is none, or if it finds fault with some lines."""
    flawed = []
    for candidates in rounds:
        solved, limit, fewest = [], math.inf, math.inf
        for cost, document in candidates[:MOST_SOLVED]:
            if cost > limit or len(document.lines) >= fewest:  # only a simpler rival is likely to beat an exact solid
                continue
            solid = solve(drawing := document.drawing(), document.all_hints, checkpoint)
            if solid.status.solved and solid.closed:
                limit = min(limit, cost + MARGIN * (1 + _is_flawed(solid)))
                fewest = len(document.lines) if solid.status is Status.EXACT else fewest
                solved.append((SOLID_WEIGHT * (solid.score + CORNER * len(drawing.vertices)) - cost, document, solid))
        if solved:
            _, document, solid = max(solved, key=itemgetter(0))
            if not _is_flawed(solid):
                return document, solid
            flawed.append((document, solid))
    return flawed[0] if flawed else (None, None)


def _is_flawed(solid: Solid) -> bool:
    return any(problem.edges for problem in solid.problems)


def _document_of(proposal: Proposal) -> Document:
    return replace(Document.from_drawing(proposal.drawing), hints=Hints(least_error=proposal.error))


def _markings(document: Document, strokes: tuple[InkStroke, ...]) -> tuple[InkStroke, ...]:
    drawing = document.drawing()
    return markings_among(strokes, drawing.vertices[drawing.edges], document.hints.least_error) if strokes else ()


def _rounds_for(
    run: PenRun, strokes: tuple[InkStroke, ...], next_id: int, checkpoint: Checkpoint
) -> Iterator[list[Candidate]]:
    base, before = replace(run.base, next_id=next_id), run.base.drawing()
    if base.lines and _only_marks(run, strokes):
        yield [(0.0, base)]
    elif base.lines:
        yield [(0.0, run.traced)]
    earlier = map(InkStroke, before.vertices[before.edges], before.hidden.tolist())
    dashed = [Stroke(each.path, hidden=True) for each in strokes if each.hidden]
    for proposals in rounds_of_proposals([*earlier, *strokes], run.traced.drawing(), checkpoint, ruled=False):
        yield [(each.cost, _grafted(base, run.traced, each, dashed)) for each in proposals]


def _only_marks(run: PenRun, strokes: tuple[InkStroke, ...]) -> bool:
    """Whether the strokes lie within the earlier drawing, and have no depth and no line from one of its corners."""
    before, after = run.base.drawing(), run.traced.drawing()
    degrees = dict(zip(run.traced.vertex_ids, after.degrees.tolist(), strict=True))
    if any(degrees.get(vertex) != degree for vertex, degree in zip(run.base.vertex_ids, before.degrees, strict=True)):
        return False
    lines = shapely.multilinestrings(before.vertices[before.edges])
    faces = shapely.union_all(shapely.get_parts(shapely.polygonize([shapely.node(lines)])))
    faces = faces.buffer(ALIKE / 2 * diagonal(before.vertices))
    new = np.isin(run.traced.vertex_ids, run.base.vertex_ids, invert=True)
    inner = new & ~shapely.dwithin(lines, shapely.points(after.vertices), 1e-6 * lines.length)
    flat = (after.degrees[inner] < 3).all() and not any(each.hidden for each in strokes)
    return bool(flat and all(faces.covers(shapely.LineString(each.path)) for each in strokes))


def _grafted(base: Document, traced: Document, proposal: Proposal, dashed: list[Stroke]) -> Document:
    """The earlier drawing, with whatever the proposal adds to it. What was dashed on purpose is never left out."""
    drawing, size = proposal.drawing, diagonal(proposal.drawing.vertices)
    if drawing is traced.drawing():
        document = traced
    elif base.lines:
        lines = map(Stroke, drawing.vertices[drawing.edges], drawing.hidden.tolist())
        document = inking.with_rough_lines(base, [*lines, *dashed], size)
    else:
        document = inking.with_rough_lines(
            with_copy(base, Document.from_drawing(drawing), np.zeros(2))[0], dashed, size
        )
    error = base.hints.least_error if base.lines else max(proposal.error, traced.hints.least_error)
    return replace(document, hints=replace(document.hints, least_error=error))
