"""The drawings that some ink may stand for, ranked before any is solved."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

import networkx as nx
import numpy as np
import shapely

from sketchapp.geometry.arrays import Floats, Ints, norms, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.segments import cross
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.vectorise.doubtful import with_crossings_joined, without_doubtful, without_rings
from sketchapp.vectorise.graph import links_of
from sketchapp.vectorise.ink import InkStroke
from sketchapp.vectorise.misfit import REACH, SPACING, InkPoints
from sketchapp.vectorise.plane_graph import PlaneGraph
from sketchapp.vectorise.simplify import MOST_LINES, Simplifier, Trial

# Shares of the ink's diagonal:
RULED = 0.001  # lines that lie closer to their ink were drawn with a ruler, or by a program
WORST_ERROR = 0.035  # of a corner
UNDRAWN = 0.055  # a line that passes further from any ink is yet to be drawn, and no gap
ALIKE = 0.05  # graphs whose corners are this close are one reading
MOST_LENGTH = 40  # of all the ink; any more is a texture or a scribble
# Nats:
MERE_MARKS = 14.5  # for each diagonal's length of ink that shows no solid
DOUBTFUL = 4.0  # for leaving a line out of a clear drawing
FURTHEST = 12.0  # a graph that costs this much more than the cheapest is not proposed

SHALLOW = math.cos(math.radians(25))  # a slighter bend is seldom a corner
PARALLEL = math.sin(math.radians(1))
CORNER_ERROR = 10.0  # a hand misplaces its corners by this many times its wobble
RULED_BOW = 0.02  # of its length: ruled ink that bows more is a curve, and not a line between rounded corners
POOL = 20


class Proposal(NamedTuple):
    drawing: Drawing
    cost: float  # nats, within its round
    error: float = 0.0  # how far off a corner may be, on the page, if the ink is rough


def rounds_of_proposals(
    strokes: Sequence[InkStroke],
    traced: Drawing,
    checkpoint: Checkpoint,
    *,
    ruled: bool | None,
    plainer: Drawing | None = None,
) -> Iterator[list[Proposal]]:
    """Likeliest first within a round. A later round is needed only if no proposal of an earlier one is a solid.

    `traced` is what the strokes give when each is cut into lines. If it is clear, the first round holds it and what is
    left of it without its doubtful lines. The next holds what the ink's regions give. `ruled` says whether the ink is
    straight, if that is known, and `plainer` is a second tracing.
    """
    paths = [stroke.path for stroke in strokes if not stroke.hidden]
    if not paths or not np.ptp(np.concatenate(paths), axis=0).all() or len(traced.edges) > MOST_LINES:
        return
    ink, traced = InkPoints(paths), without_rings(traced)
    drawn = len(traced.edges) > 0
    ruled = drawn and ruled is not False and _is_ruled(traced, ink, measured=bool(ruled))
    careful = ruled or (drawn and _is_tidy(traced, ink))
    if clear := careful or (drawn and _is_see_through(traced)):
        error = 0.0 if ruled else _error(ink, ink.from_page(traced.vertices), traced.edges)
        lighter = (Proposal(less, DOUBTFUL * _lines_lost(traced, less), error) for less in without_doubtful(traced))
        yield [Proposal(traced, 0.0, error), *lighter]
    if ruled and plainer:
        yield [Proposal(plainer, 0.0, ink.size * ink.worst_gap(ink.from_page(plainer.vertices), plainer.edges))]
    if 8 < len(ink.points) < MOST_LENGTH / SPACING:
        simplifier = Simplifier(ink, checkpoint)
        trials = simplifier.best(POOL) + ([] if clear else [simplifier.judged(_graph_of(traced, ink), optional=False)])
        found = _distinct(trials, ink, simplifier.detail)
        yield _improving(found, traced, ink, ruled) if careful else found
    if ruled and _may_be_opaque(traced):
        yield [Proposal(with_crossings_joined(traced), 0.0)]


def _lines_lost(whole: Drawing, less: Drawing) -> float:
    """The root of their number, as one such line makes others likely. A line counts once, however it is split."""
    return math.sqrt(max(len(whole.edges) - len(whole.vertices) - len(less.edges) + len(less.vertices), 1))


def _shallow_bends(drawing: Drawing) -> list[int]:
    """The corners that look like a hand's slips: slight, and between two lines that are not both parallel to others."""
    ways = unit(np.diff(drawing.vertices[drawing.edges], axis=1)[:, 0])
    alone = (np.abs(cross(ways[:, None], ways)) < PARALLEL).sum(axis=1) < 2
    bends = {
        bend: np.flatnonzero((drawing.edges == bend).any(axis=1))
        for bend in np.flatnonzero(drawing.degrees == 2).tolist()
    }
    return [
        bend
        for bend, (a, b) in bends.items()
        if abs(ways[a] @ ways[b]) > SHALLOW and (alone[a] or alone[b]) and drawing.hidden[a] == drawing.hidden[b]
    ]


def _is_ruled(traced: Drawing, ink: InkPoints, measured: bool) -> bool:
    """A doodle that was saved as a few straight pieces fits its lines too, but they bend slightly or fail to close."""
    corners = ink.from_page(traced.vertices)
    fits = measured or ink.wobble(corners, traced.edges) < RULED
    whole = traced.degrees.max() > 2 and ink.near(corners, traced.edges).mean() > 0.5
    return bool(fits and whole and len(_shallow_bends(traced)) <= len(corners) / 12)


def _is_tidy(traced: Drawing, ink: InkPoints) -> bool:
    """Whether a careful hand drew just these lines, with no loose end, cut corner or ink left over.

    A slight bend was meant if two strokes end at it.
    """
    corners = ink.from_page(traced.vertices)
    meant = ((norms(corners[_shallow_bends(traced), None] - ink.ends) < REACH).sum(axis=1) > 1).all()
    shortest = norms(np.diff(corners[traced.edges], axis=1)).min()
    return bool(
        meant and 1 not in traced.degrees and shortest > ALIKE and ink.strays(corners, traced.edges).max() < 3 * SPACING
    )


def _error(ink: InkPoints, corners: Floats, edges: Ints) -> float:
    return min(CORNER_ERROR * ink.wobble(corners, edges), WORST_ERROR) * ink.size


def _is_see_through(traced: Drawing) -> bool:
    """Whether it is something that regions cannot show: it has dashes, lines that cross, or a pocket."""
    pieces, degrees = nx.connected_components(nx.Graph(traced.edges.tolist())), traced.degrees
    several = sum(degrees[list(piece)].max() > 2 for piece in pieces) > 1
    whole = 1 not in degrees and not _shallow_bends(traced)
    return bool(whole and (traced.hidden.any() or several or _has_crossings(traced)))


def _graph_of(drawing: Drawing, ink: InkPoints) -> PlaneGraph:
    """Its corners are numbered after the ink's points, which name those of the regions' graphs."""
    corners = dict(enumerate((ink.from_page(drawing.vertices) @ [1, 1j]).tolist(), len(ink.points)))
    return PlaneGraph(corners, links_of((drawing.edges + len(ink.points)).tolist())).figure()


def _distinct(trials: list[Trial], ink: InkPoints, detail: float) -> list[Proposal]:
    """Those that describe the ink more briefly than it describes itself, as mere marks. Each reading comes once."""
    found: list[Proposal] = []
    limit = min([MERE_MARKS * detail * SPACING * len(ink.points), *(trial.total + FURTHEST for trial in trials)])
    for total, graph in sorted((trial for trial in trials if trial.total < limit), key=attrgetter("total")):
        _, corners, edges = graph.arrays
        drawing = Drawing(ink.to_page(corners), edges, np.zeros(len(edges), bool))
        if not found and isinstance(graph, PlaneGraph) and _is_turned(graph, ink):
            break
        if ink.worst_gap(corners, edges) > UNDRAWN:
            continue
        if not any(_alike(drawing, other.drawing, ALIKE * ink.size) for other in found):
            found.append(Proposal(drawing, total, _error(ink, corners, edges)))
    return found


def _is_turned(graph: PlaneGraph, ink: InkPoints) -> bool:
    """A cylinder or a cone shows two faces, of which one is an ellipse."""
    return len(faces := graph.faces) == 2 and any(map(ink.is_round, faces))


def _improving(proposals: list[Proposal], traced: Drawing, ink: InkPoints, ruled: bool) -> list[Proposal]:
    """Careful ink leaves no room to cut corners: those that follow it closely, and lose none of it.

    One that takes crossings for corners must explain more. Ruled ink keeps its exact corners.
    """
    least = ink.near(ink.from_page(traced.vertices), traced.edges).mean() + 0.01 * _has_crossings(traced)
    kept = []
    for drawing, cost, error in proposals:
        corners = ink.from_page(drawing.vertices)
        close = ink.worst_gap(corners, drawing.edges) < (SPACING if ruled else 2.5 * SPACING)
        close &= not ruled or (ink.worst_bow(corners, drawing.edges) < RULED_BOW and not _shallow_bends(drawing))
        if close and ink.near(corners, drawing.edges).mean() >= least:
            exact = Proposal(_snapped(drawing, traced.vertices, SPACING * ink.size), cost)
            kept.append(exact if ruled else Proposal(drawing, cost, error))
    return kept


def _may_be_opaque(drawing: Drawing) -> bool:
    """Whether lines that cross may be seams on a face, as between stacked cubes, and not edges at two depths."""
    return bool(
        2 in drawing.degrees and drawing.degrees.max() > 3 and not drawing.hidden.any() and _has_crossings(drawing)
    )


def _has_crossings(drawing: Drawing) -> bool:
    return not shapely.multilinestrings(drawing.vertices[drawing.edges]).is_simple


def _snapped(drawing: Drawing, exact: Floats, reach: float) -> Drawing:
    distances = norms(drawing.vertices[:, None] - exact)
    near = distances.min(axis=1, keepdims=True) < reach
    return replace(drawing, vertices=np.where(near, exact[distances.argmin(axis=1)], drawing.vertices))


def _alike(first: Drawing, second: Drawing, tolerance: float) -> bool:
    if first.vertices.shape != second.vertices.shape or first.edges.shape != second.edges.shape:
        return False
    distances = norms(first.vertices[:, None] - second.vertices)
    same = links_of(distances.argmin(axis=1)[first.edges].tolist()) == links_of(second.edges.tolist())
    return bool(same and distances.min(axis=1).max() < tolerance)
