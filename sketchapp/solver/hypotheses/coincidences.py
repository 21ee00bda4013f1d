"""Undoing accidents of the viewpoint: a vertex at a mere crossing, or a corner on another line or corner.

Lines are gathered into straight runs. Each vertex is then some number of three-line corners, each of which ends one
edge on each of three runs, and the ends along every run are paired up into edges, which may overlap.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, islice, pairwise, product

import networkx as nx
import numpy as np

from sketchapp.faces.embedding import planar_loops
from sketchapp.faces.lacks import STRAIGHT
from sketchapp.faces.noise import USUAL, lines_at
from sketchapp.faces.plausibility import LoopJudge
from sketchapp.faces.skeleton import Skeleton
from sketchapp.geometry.arrays import unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.solver.hypotheses.hypothesis import Hypothesis

MOST_DOUBTFUL = 16  # vertices; more straight-through lines than this belong to the solid itself, as in a grid
MOST_COUNTINGS, MOST_PAIRINGS = 3000, 48
MOST_DRAFTS = 2

Corner = tuple[int, ...]  # the runs that end in it
Edge = tuple[int, int, int, int, int]  # its run, and each end's place along the run and vertex


def untangled(drawing: Drawing, checkpoint: Checkpoint) -> list[Hypothesis]:
    """The most plausible closed graphs that would make this drawing by accident; none if it shows no accidents."""
    if drawing.degrees.max() < 4:
        return []
    runs = straight_runs(drawing)
    ending: dict[int, list[int]] = defaultdict(list)
    passing: dict[int, list[int]] = defaultdict(list)
    for index, run in enumerate(runs):
        for vertex in run:
            (ending if vertex in (run[0], run[-1]) else passing)[vertex].append(index)
    doubtful = [vertex for vertex in passing if len(ending[vertex]) + 2 * len(passing[vertex]) > 3]
    options = {vertex: _corner_options(ending[vertex], passing[vertex]) for vertex in sorted({*ending, *passing})}
    if not doubtful or sum(len(option) > 1 for option in options.values()) > MOST_DOUBTFUL:
        return []
    countings = islice(product(*options.values()), MOST_COUNTINGS)
    graphs = (
        graph
        for counting in countings
        for graph in _graphs(dict(zip(options, counting, strict=True)), runs, len(drawing.vertices))
    )
    ranked: list[tuple[float, int, Hypothesis]] = []
    for twins, edges in islice(graphs, MOST_PAIRINGS):
        checkpoint()
        hypothesis = _draft(drawing, runs, twins, edges)
        graph = nx.Graph(hypothesis.skeleton.drawing.edges.tolist())
        if (
            len(graph.edges) == len(edges)
            and min(degree for _, degree in graph.degree) > 2
            and (loops := planar_loops(graph))
        ):
            judge = LoopJudge(hypothesis.skeleton.drawing, USUAL)
            ranked.append((sum(map(judge.cost, loops)) / len(loops), len(ranked), hypothesis))
    return [hypothesis for *_, hypothesis in sorted(ranked)[:MOST_DRAFTS]]


def straight_runs(drawing: Drawing) -> list[list[int]]:
    """Each straight run of lines, as its vertices in order."""
    ends, joined = drawing.edges.tolist(), nx.utils.UnionFind(range(len(drawing.edges)))
    for vertex, lines in enumerate(lines_at(drawing)):
        if len(lines) < 2 or len(lines) > 12:
            continue
        ways = unit(drawing.vertices[[sum(ends[line]) - vertex for line in lines]] - drawing.vertices[vertex])
        bends = np.linalg.norm(ways[:, None] + ways, axis=2)
        for line, opposite in enumerate(bends.argmin(axis=1)):
            if bends[line, opposite] < STRAIGHT and bends[opposite].argmin() == line:
                joined.union(lines[line], lines[opposite])
    runs = []
    for group in sorted(map(sorted, joined.to_sets())):
        vertices = np.unique(drawing.edges[group])
        along = np.subtract(*drawing.vertices[ends[group[0]]])
        runs.append(vertices[np.argsort(drawing.vertices[vertices] @ along)].tolist())
    return runs


def _corner_options(ending: list[int], passing: list[int]) -> list[list[Corner]]:
    """What one vertex might stand for, likeliest first."""
    if not passing or len(ending) > 2:
        return [[tuple(ending)]]
    if len(ending) == 1 and len(passing) == 1:
        return [[(*ending, *passing, *passing)]]  # a corner with a straight side, as it was drawn
    options: list[list[Corner]] = [] if ending else [[]]
    if len(ending) + len(passing) == 3:
        options.append([(*ending, *passing)] * 2)
    singles = [[(*ending, *others)] for others in combinations(passing, 3 - len(ending))]
    return singles + options if ending else options + singles


def _graphs(
    corners: dict[int, list[Corner]], runs: list[list[int]], count: int
) -> Iterator[tuple[list[int], list[Edge]]]:
    """The vertices that get a twin, and the edges, for each way of pairing up the ends along every run."""
    twins = [vertex for vertex, own in corners.items() if len(own) == 2]
    ways = []
    for index, run in enumerate(runs):
        ends = [
            (place, count + twins.index(vertex) if copy else vertex)
            for place, vertex in enumerate(run)
            for copy, corner in enumerate(corners[vertex])
            for _ in range(corner.count(index))
        ]
        if len(ends) % 2:
            return
        ways.append([[(index, *a, *b) for a, b in pairs] for pairs in islice(_pairings(ends, 0), 4)])
    for chosen in product(*ways):
        yield twins, [edge for edges in chosen for edge in edges]


def _pairings(ends: list[tuple[int, int]], reached: int) -> Iterator[list[tuple[tuple[int, int], tuple[int, int]]]]:
    """The ways to pair the ends into edges that have some length, and leave no gap along the run."""
    if not ends:
        yield []
    elif ends[0][0] <= reached:
        for k, other in enumerate(ends[1:4], 1):
            if other[0] > ends[0][0] and other != ends[k - 1]:
                for rest in _pairings(ends[1:k] + ends[k + 1 :], max(reached, other[0])):
                    yield [(ends[0], other), *rest]


def _draft(drawing: Drawing, runs: list[list[int]], twins: list[int], edges: list[Edge]) -> Hypothesis:
    dashed = set(map(frozenset, drawing.edges[drawing.hidden].tolist()))
    corners = {vertex for _, _, a, _, b in edges for vertex in (a, b)}
    hidden, stops = [], {}
    for run, first, a, last, b in edges:
        path = runs[run][first : last + 1]
        lengths = np.hypot(*np.diff(drawing.vertices[path], axis=0).T)
        hidden.append(lengths @ [frozenset(step) in dashed for step in pairwise(path)] > 0.4 * lengths.sum())
        if passed := [vertex for vertex in path[1:-1] if vertex not in corners]:
            stops[a, b], stops[b, a] = passed, passed[::-1]
    vertices = np.vstack([drawing.vertices, drawing.vertices[twins]])
    whole = Drawing(vertices, np.array([(a, b) for _, _, a, _, b in edges]), np.array(hidden))
    return Hypothesis(Skeleton(whole, stops), twins=len(twins))
