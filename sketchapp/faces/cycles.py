"""A bounded pool of the cycles that might be faces."""

from collections.abc import Iterator
from itertools import combinations, islice

import networkx as nx
import numpy as np

from sketchapp.faces.plausibility import LoopJudge
from sketchapp.faces.precision import turn
from sketchapp.geometry.arrays import Loop
from sketchapp.jobs.cancel import Checkpoint

MOST_CYCLES = 1500
MOST_DIRECTIONS = 6


def candidate_cycles(graph: nx.Graph, judge: LoopJudge, checkpoint: Checkpoint) -> list[Loop]:
    """Short cycles, the shortest through each corner, and those that keep to two directions and so are surely flat."""
    budget = max(MOST_CYCLES, 2 * graph.number_of_edges())
    pool: dict[frozenset[int], Loop] = {}
    for source in (_through_corners(graph), _in_two_directions(graph, judge), nx.chordless_cycles(graph, 7)):
        for loop in islice(source, budget):
            checkpoint()
            pool.setdefault(frozenset(judge.lines(loop)), loop)
    return sorted(pool.values(), key=len)[:budget]


def _through_corners(graph: nx.Graph) -> Iterator[Loop]:
    for corner in graph:
        for a, b in combinations(graph[corner], 2):
            rest = nx.restricted_view(graph, {corner, *graph[corner]} - {a, b}, [])
            if nx.has_path(rest, a, b):
                yield [corner, *nx.bidirectional_shortest_path(rest, a, b)]


def _in_two_directions(graph: nx.Graph, judge: LoopJudge) -> Iterator[Loop]:
    edges = judge.drawing.edges
    lines = np.flatnonzero(np.isin(edges, list(graph)).all(axis=1))
    bundles = []
    while len(lines):
        leader = lines[judge.slack[lines].argmin()]
        alike = np.abs(turn(judge.headings[leader], judge.headings[lines])) <= 4 * judge.slack[lines]
        bundles.append(edges[lines[alike]].tolist())
        lines = lines[~alike]
    for first, second in combinations(sorted(bundles, key=len, reverse=True)[:MOST_DIRECTIONS], 2):
        yield from nx.cycle_basis(nx.Graph(first + second))
