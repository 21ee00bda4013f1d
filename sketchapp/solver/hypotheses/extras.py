"""A finished wireframe with more lines added: diagonals, construction lines, or the start of another block."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import combinations, pairwise

import networkx as nx
import numpy as np

from sketchapp.faces.noise import USUAL, heading_errors, line_headings, turn
from sketchapp.faces.skeleton import Skeleton
from sketchapp.geometry.arrays import norms
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.segments import crossings
from sketchapp.solver.hypotheses.coincidences import straight_runs
from sketchapp.solver.hypotheses.hypothesis import Hypothesis

MOST_LINES = 600
SAMPLED = 100  # lines that are looked at for a crossing
Run = tuple[int, ...]  # the vertices along a straight line


def without_extras(drawing: Drawing) -> Iterator[Hypothesis]:
    """Closed graphs within the drawing, fullest first. Only a line that no corner needs can be set aside."""
    if len(drawing.edges) > MOST_LINES:
        return
    runs = _drawn_runs(drawing)
    cores = [whole := _core(runs)]
    if spare := _spare(drawing, whole):
        cores += [_core(whole - set(spare[:1])), _core(whole - set(spare))]
    for core in dict.fromkeys(map(frozenset, cores)):
        if len(runs) > len(core) >= max(6, len(runs) / 3) and is_see_through(rest := _skeleton(drawing, core)):
            extras = [line for run in sorted(runs - core) for line in pairwise(run)]
            if block := _with_block(drawing, rest, extras):
                yield block
            yield Hypothesis(rest, extras=tuple(extras))


def _skeleton(drawing: Drawing, runs: Collection[Run]) -> Skeleton:
    """A vertex is a corner only if some run ends in it."""
    corners, dashed = {end for run in runs for end in (run[0], run[-1])}, _dashed(drawing)
    edges, hidden, stops = [], [], dict[tuple[int, int], list[int]]()
    for run in sorted(runs):
        for start, end in pairwise(place for place, vertex in enumerate(run) if vertex in corners):
            a, *passed, b = path = list(run[start : end + 1])
            lengths = norms(np.diff(drawing.vertices[path], axis=0))
            edges.append(sorted((a, b)))
            hidden.append(lengths @ [frozenset(step) in dashed for step in pairwise(path)] > lengths.sum() / 2)
            stops |= {(a, b): passed, (b, a): passed[::-1]} if passed else {}
    distinct, firsts = np.unique(edges, axis=0, return_index=True)
    return Skeleton(Drawing(drawing.vertices, distinct, np.take(hidden, firsts)), stops)


def _dashed(drawing: Drawing) -> set[frozenset[int]]:
    return set(map(frozenset, drawing.edges[drawing.hidden].tolist()))


def is_see_through(skeleton: Skeleton) -> bool:
    """Lines that close with no dash and no crossing are only a patch of some solid's front."""
    lines = skeleton.drawing.vertices[skeleton.drawing.edges]
    return bool(skeleton.drawing.hidden.any() or len(crossings(lines[:: len(lines) // SAMPLED + 1], lines)))


def _drawn_runs(drawing: Drawing) -> set[Run]:
    """Each straight run, but for any loose end that carries on past a corner, which is a run of its own."""
    degrees, runs = drawing.degrees, set()
    for run in straight_runs(drawing):
        joined = [place for place, vertex in enumerate(run) if degrees[vertex] > 2]
        cuts = sorted({0, len(run) - 1, *joined[:1], *joined[-1:]})
        runs |= {tuple(run[start : end + 1]) for start, end in pairwise(cuts)}
    return runs


def _valences(runs: set[Run]) -> Counter[int]:
    return Counter(vertex for run in runs for line in pairwise(run) for vertex in line)


def _core(runs: set[Run]) -> set[Run]:
    """What is left once lines are taken away from every corner that has fewer than three."""
    while True:
        valences = _valences(runs)
        if not (short := {run for run in runs if min(valences[run[0]], valences[run[-1]]) < 3}):
            return runs
        runs = runs - short


def _spare(drawing: Drawing, runs: set[Run]) -> list[Run]:
    """Runs that can all go and leave every corner closed. Those with the fewest parallels go first."""
    if not runs:
        return []
    ordered = sorted(runs)
    chords = Drawing(drawing.vertices, np.array([(run[0], run[-1]) for run in ordered]), np.zeros(len(runs), bool))
    headings, slack = line_headings(chords), heading_errors(chords, USUAL)
    parallels = (np.abs(turn(headings[:, None], headings)) < 3 * np.hypot(slack[:, None], slack)).sum(axis=1)
    spare: list[Run] = []
    left = set(runs)
    for run in [ordered[index] for index in np.argsort(parallels, kind="stable")] * 2:
        valences, passed = _valences(left), {vertex for other in left for vertex in other[1:-1]}
        if run in left and all(valences[end] > 3 or end in passed for end in (run[0], run[-1])):
            left.remove(run)
            spare.append(run)
    return spare


def _with_block(drawing: Drawing, rest: Skeleton, extras: list[tuple[int, int]]) -> Hypothesis | None:
    """If the extra lines are a block with just one corner out of sight, the graph with that corner added."""
    graph = nx.Graph(extras)
    short = [vertex for vertex, degree in graph.degree if degree < 3]
    if len(short) != 3 or len(graph) < 5 or not nx.is_biconnected(graph):
        return None
    page = drawing.vertices
    places = [page[a] + page[b] - page[c] for a, b in combinations(short, 2) for c in nx.common_neighbors(graph, a, b)]
    if len(places) < 2 or np.ptp(places, axis=0).max() > 0.2 * np.ptp(page[list(graph)], axis=0).max():
        return None
    shared = sorted(set(graph).intersection(rest.drawing.edges.ravel().tolist()))
    twin = {vertex: len(page) + place for place, vertex in enumerate(shared)}
    corner = len(page) + len(shared)
    inferred = tuple((twin.get(vertex, vertex), corner) for vertex in short)
    lines = [(twin.get(a, a), twin.get(b, b)) for a, b in extras]
    whole = Drawing(
        np.vstack([page, page[shared], np.mean(places, axis=0)]),
        np.sort(np.vstack([rest.drawing.edges, lines, inferred])),
        np.concatenate(
            [rest.drawing.hidden, [frozenset(line) in _dashed(drawing) for line in extras], [drawing.hidden.any()] * 3]
        ),
    )
    stops = {ends: [stop for stop in own if stop not in graph] for ends, own in rest.stops.items()}
    return Hypothesis(Skeleton(whole, stops), twins=len(shared), inferred=inferred)
