"""Faces of a piece with handles: the most plausible set of cycles that puts every line in two faces."""

from collections import defaultdict
from collections.abc import Iterator

import networkx as nx
import numpy as np
import scipy  # its slow `optimize` then loads on first use, which few drawings come to
import shapely
from scipy.sparse import coo_array

from sketchapp.faces.cycles import candidate_cycles
from sketchapp.faces.embedding import oriented
from sketchapp.faces.plausibility import LoopJudge
from sketchapp.geometry.arrays import Loop
from sketchapp.jobs.cancel import Checkpoint

FACE_REWARD = 6.0  # more than an ordinary face costs, so that many small faces beat few large ones
AREA_COST = 8.0  # of the largest candidate
MOST_ATTEMPTS = 3
MOST_NODES = 30  # of branch and bound: unlike a time limit, the same on every machine
DENSEST = 3.2  # lines per vertex; a solid has fewer than 3 unless it is all triangles and has handles


def covering_loops(graph: nx.Graph, judge: LoopJudge, checkpoint: Checkpoint) -> Iterator[list[Loop]]:
    """Sets of loops that close into an oriented surface, most plausible first."""
    if graph.number_of_edges() > DENSEST * len(graph):
        return
    pool = [loop for loop in candidate_cycles(graph, judge, checkpoint) if not judge.doubts(loop).crossings]
    by_line, by_corner = defaultdict(list), defaultdict(list)
    for index, loop in enumerate(pool):
        lines = judge.lines(loop)
        for previous, line in zip([lines[-1], *lines], lines, strict=False):
            by_line[line].append(index)
            by_corner[min(previous, line), max(previous, line)].append(index)
    if len(by_line) < graph.number_of_edges() or min(map(len, by_line.values())) < 2:
        return

    def between(low: int, high: int, groups: list[list[int]]) -> scipy.optimize.LinearConstraint:
        rows = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        matrix = coo_array((np.ones(len(rows)), (rows, np.concatenate(groups))), shape=(len(groups), len(pool)))
        return scipy.optimize.LinearConstraint(matrix, low, high)

    rules = [between(2, 2, list(by_line.values())), between(0, 1, list(by_corner.values()))]
    # A mitred frame can be covered by quadrilaterals in three ways. The one that does not cut itself is the smallest.
    areas = np.array([shapely.Polygon(judge.drawing.vertices[loop]).area for loop in pool])
    costs = np.array([judge.cost(loop) for loop in pool]) + AREA_COST * areas / (areas.max() or 1) - FACE_REWARD
    for _ in range(MOST_ATTEMPTS):
        checkpoint()
        limits = {"node_limit": MOST_NODES}
        result = scipy.optimize.milp(costs, constraints=rules, integrality=1, bounds=(0, 1), options=limits)
        if result.x is None:
            return
        chosen = np.flatnonzero(result.x > 0.5).tolist()
        if loops := oriented([pool[index] for index in chosen]):
            yield loops
        rules.append(between(0, len(chosen) - 1, [chosen]))
