"""The faces of each connected piece of a drawing, as far as the page alone can tell."""

from dataclasses import dataclass

import networkx as nx
import numpy as np

from sketchapp.faces.cover import covering_loops
from sketchapp.faces.embedding import planar_loops, plausible_embeddings
from sketchapp.faces.lacks import what_is_lacking
from sketchapp.faces.noise import estimate_noise
from sketchapp.faces.plausibility import LoopJudge
from sketchapp.faces.report import FaceReport
from sketchapp.faces.skeleton import Skeleton
from sketchapp.geometry.arrays import Loop
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.problem import Problem
from sketchapp.jobs.cancel import Checkpoint, keep_going

MARGIN = 5.0  # nats: a set of faces this much less plausible than the best is not worth trying in 3D


@dataclass(frozen=True)
class Shell:
    """One way of giving faces to a piece."""

    loops: list[Loop]
    extra_cost: float = 0.0  # over the most plausible way


@dataclass(frozen=True)
class Piece:
    """A part of the graph that no single vertex or line holds together."""

    graph: nx.Graph
    shells: list[Shell]  # most plausible first; none if its lines make no surface
    closed: bool


def identify_faces(drawing: Drawing, checkpoint: Checkpoint = keep_going) -> FaceReport:
    """The likeliest faces of a tidied drawing. Each piece stands alone: holes are for the solver to find."""
    skeleton = Skeleton.of(drawing)
    judge = LoopJudge(skeleton.drawing, estimate_noise(skeleton.drawing))
    pieces = find_pieces(judge, checkpoint)
    faces = [[skeleton.restored(loop)] for piece in pieces for shell in piece.shells[:1] for loop in shell.loops]
    return FaceReport(faces, what_is_lacking(drawing) or unclosed_lines(skeleton.drawing, pieces))


def find_pieces(judge: LoopJudge, checkpoint: Checkpoint) -> list[Piece]:
    graph = nx.Graph()
    graph.add_edges_from(judge.drawing.edges.tolist())
    blocks = [sorted(map(sorted, block)) for block in nx.biconnected_component_edges(graph) if len(block) > 2]
    lines = len(judge.drawing.edges)
    return [_piece(graph if len(block) == lines else nx.Graph(block), judge, checkpoint) for block in blocks]


def unclosed_lines(drawing: Drawing, pieces: list[Piece]) -> tuple[Problem, ...]:
    """The lines that are not between two faces."""
    closed = {frozenset(edge) for piece in pieces if piece.closed for edge in piece.graph.edges}
    lines = tuple((a, b) for a, b in drawing.edges.tolist() if frozenset((a, b)) not in closed)
    if not lines:
        return ()
    which = "the marked line" if len(lines) == 1 else f"each of the {len(lines)} marked lines"
    return (Problem(f"Draw a face on either side of {which}, or erase it", tuple(np.unique(lines).tolist()), lines),)


def _piece(graph: nx.Graph, judge: LoopJudge, checkpoint: Checkpoint) -> Piece:
    checkpoint()
    unfinished = {vertex for vertex, degree in graph.degree if degree == 2}
    if (loops := planar_loops(graph)) is None:
        shells = [] if unfinished else [Shell(loops) for loops in covering_loops(graph, judge, checkpoint)]
        return Piece(graph, shells, closed=bool(shells))
    embeddings = plausible_embeddings(loops, judge.cost, MARGIN, checkpoint)
    if unfinished:
        return Piece(graph, [Shell(_without_openings(embeddings[0][1], unfinished, judge))], closed=False)
    return Piece(graph, [Shell(loops, extra) for extra, loops in embeddings], closed=True)


def _without_openings(loops: list[Loop], unfinished: set[int], judge: LoopJudge) -> list[Loop]:
    """A corner with two lines belongs to one face. The other region beside it is an opening in the surface."""
    faces = []
    claimed: set[int] = set()
    for loop in sorted(loops, key=lambda loop: judge.cost(loop) + len(loop)):
        if claimed.isdisjoint(loop):
            faces.append(loop)
            claimed |= unfinished.intersection(loop)
    return faces
