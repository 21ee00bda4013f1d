"""The cycles that were not taken as faces, and why."""

from itertools import combinations

import networkx as nx

from sketchapp.faces.cycles import candidate_cycles
from sketchapp.faces.noise import estimate_noise
from sketchapp.faces.plausibility import LoopJudge
from sketchapp.faces.report import Rejection
from sketchapp.geometry.arrays import Face, Loop, sides
from sketchapp.geometry.drawing import Drawing
from sketchapp.jobs.cancel import Checkpoint, keep_going

MOST_LISTED = 200


def rejected_cycles(drawing: Drawing, faces: list[Face], checkpoint: Checkpoint = keep_going) -> list[Rejection]:
    """The shortest of a tidied drawing's other candidate cycles."""
    graph = nx.Graph()
    graph.add_edges_from(drawing.edges.tolist())
    judge = LoopJudge(drawing, estimate_noise(drawing))
    loops = [loop for face in faces for loop in face]
    taken = {frozenset(loop) for loop in loops}
    corners = {_corner(loop, k) for loop in loops for k in range(len(loop))}
    others = [loop for loop in candidate_cycles(graph, judge, checkpoint) if frozenset(loop) not in taken]
    return [Rejection(loop, _reason(loop, graph, judge, corners)) for loop in others[:MOST_LISTED]]


def _corner(loop: Loop, position: int) -> tuple[int, frozenset[int]]:
    return loop[position], frozenset((loop[position - 1], loop[(position + 1) % len(loop)]))


def _reason(loop: Loop, graph: nx.Graph, judge: LoopJudge, corners: set[tuple[int, frozenset[int]]]) -> str:
    doubts, own = judge.doubts(loop), set(map(frozenset, sides(loop)))
    if doubts.crossings:
        return "Its outline crosses itself."
    if any(graph.has_edge(*pair) and frozenset(pair) not in own for pair in combinations(loop, 2)):
        return "A line cuts across it."
    if doubts.stray_directions > 0.5:
        return "It cannot be flat: a line that leaves it is parallel to one of its sides."
    if any(_corner(loop, k) in corners for k in range(len(loop))):
        return "It shares a corner with a simpler face, so the two would lie in one plane."
    return "It would be a wall inside the solid, or a third face on its lines."
