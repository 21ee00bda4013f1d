"""A bounded pool of the cycles that might be faces."""

from collections.abc import Iterator
from itertools import combinations, islice

import networkx as nx
import numpy as np

from sketchapp.faces.noise import turn
from sketchapp.faces.plausibility import LoopJudge
from sketchapp.geometry.arrays import Loop
from sketchapp.jobs.cancel import Checkpoint

MOST_CYCLES = 1500
MOST_DIRECTIONS = 6
MOST_NEIGHBOURS = 10
FURTHEST = 120  # vertices visited in looking for a way round


def candidate_cycles(graph: nx.Graph, judge: LoopJudge, checkpoint: Checkpoint) -> list[Loop]:
    """Short cycles, the shortest through each corner, and those that keep to two directions and so are surely flat."""
    budget = max(MOST_CYCLES, 2 * graph.number_of_edges())
    modest = nx.Graph(edge for edge in graph.edges if max(map(graph.degree, edge)) <= MOST_NEIGHBOURS)
    pool: dict[frozenset[int], Loop] = {}
    for source in (_through_corners(graph), _in_two_directions(graph, judge), nx.chordless_cycles(modest, 7)):
        for loop in islice(source, budget):
            checkpoint()
            pool.setdefault(frozenset(judge.lines(loop)), loop)
    forced = {frozenset(judge.lines(loop)): loop for loop in judge.forced if loop[0] in graph}
    return [*forced.values(), *sorted((loop for key, loop in pool.items() if key not in forced), key=len)[:budget]]


def _through_corners(graph: nx.Graph) -> Iterator[Loop]:
    """For two lines that meet, the shortest way round that keeps clear of the corner's other lines."""
    neighbours = {vertex: list(graph[vertex])[:MOST_NEIGHBOURS] for vertex in graph}
    for corner, ends in neighbours.items():
        for count, start in enumerate(ends[:-1], 1):
            paths, queue = {corner: [corner], start: [corner, start]}, [start]
            for vertex in islice(queue, FURTHEST):
                for step in neighbours[vertex]:
                    if step not in paths:
                        paths[step] = [*paths[vertex], step]
                        queue += [] if step in ends else [step]
            yield from (paths[end] for end in ends[count:] if end in paths)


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
