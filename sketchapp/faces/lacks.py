"""What a drawing still needs before it can be a solid. Quick enough to ask on every edit."""

from itertools import combinations

import networkx as nx
import numpy as np

from sketchapp.geometry.arrays import Flags, Ints, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.problem import Problem

STRAIGHT = np.radians(6)  # two lines that bend by less than this are one line, split
LIKE = 0.2  # of its length: how far a side of a parallelogram may differ from the opposite one
MOST_OPEN = 40  # corners among which lines are suggested


def what_is_lacking(drawing: Drawing) -> tuple[Problem, ...]:
    """What to draw next, and where. The lines that a problem names may be ones that are not drawn yet."""
    wanted = np.where((drawing.degrees > 0) & ~splits(drawing), np.maximum(3 - drawing.degrees, 0), 0)
    if not wanted.any():
        return ()
    problems = []
    if lines := _likely_lines(drawing, wanted):
        message = f"Draw the {len(lines)} suggested lines" if len(lines) > 1 else "Draw the suggested line"
        problems.append(Problem(f"{message} between the marked corners", tuple(np.unique(lines).tolist()), lines))
        wanted[np.unique(lines)] = 0
    for count, one, many in (
        (2, "Draw on from the loose end of the marked line", "Draw on from the {} loose ends of the marked lines"),
        (1, "Draw a third line from the marked corner", "Draw a third line from each of the {} marked corners"),
    ):
        if (where := wanted == count).any():
            problems.append(problem_at(drawing, where, one if where.sum() == 1 else many.format(where.sum())))
    return tuple(problems)


def _likely_lines(drawing: Drawing, wanted: Ints) -> tuple[tuple[int, int], ...]:
    """Lines between corners that want more, each the fourth side of a parallelogram; or the one line that is left."""
    corners = np.flatnonzero(wanted).tolist()
    if len(corners) > MOST_OPEN:
        return ()
    graph, page, found = nx.Graph(drawing.edges.tolist()), drawing.vertices @ [1, 1j], []
    for a, b in combinations(corners, 2):
        if not graph.has_edge(a, b) and page[a] != page[b]:
            opposite = [page[d] - page[c] for c in graph[a] for d in graph[b] if graph.has_edge(c, d)]
            miss = min((abs(side / (page[b] - page[a]) - 1) for side in opposite), default=np.inf)
            if miss < LIKE or (len(corners) == 2 and wanted.sum() == 2):
                found.append((miss, a, b))
    left, lines = wanted.copy(), []
    for _, a, b in sorted(found):
        if left[a] and left[b]:
            left[[a, b]] -= 1
            lines.append((a, b))
    return tuple(lines)


def splits(drawing: Drawing, within: float = STRAIGHT) -> Flags:
    """The vertices that only divide a straight line in two."""
    along = unit(np.diff(drawing.vertices[drawing.edges], axis=1)[:, 0])
    pull = np.zeros_like(drawing.vertices)
    np.add.at(pull, drawing.edges[:, 0], along)
    np.add.at(pull, drawing.edges[:, 1], -along)
    return (drawing.degrees == 2) & (np.hypot(*pull.T) < within)


def problem_at(drawing: Drawing, where: Flags, message: str) -> Problem:
    """A problem with the flagged vertices and the lines that end in them."""
    lines = drawing.edges[where[drawing.edges].any(axis=1)].tolist()
    return Problem(message, tuple(np.flatnonzero(where).tolist()), tuple((a, b) for a, b in lines))
