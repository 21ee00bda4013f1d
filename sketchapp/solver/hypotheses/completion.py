"""Adding the hidden lines that a drawing leaves out."""

from collections.abc import Iterator

import networkx as nx
import numpy as np

from sketchapp.faces.embedding import planar_loops
from sketchapp.faces.plausibility import LoopJudge
from sketchapp.geometry.drawing import Drawing
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.solver.hypotheses.hypothesis import Hypothesis
from sketchapp.solver.hypotheses.mirrors import mirrored
from sketchapp.solver.hypotheses.outline import Completion, VisibleLines
from sketchapp.solver.hypotheses.rays import Caster
from sketchapp.solver.hypotheses.sweeps import swept

MOST_JUDGED = 24
MOST_DRAFTS = 4
MARGIN = 5.0


def completed(outline: VisibleLines, checkpoint: Checkpoint) -> Iterator[list[Hypothesis]]:
    """Likely hypotheses in rounds, so that the slower search is made only if the quick one's are not good enough."""
    seen: set[frozenset[frozenset[tuple[float, ...]]]] = set()
    for search in (lambda: [*swept(outline), *mirrored(outline)], lambda: Caster(outline).completions(checkpoint)):
        ranked: list[tuple[float, int, Completion]] = []
        for completion in search()[:MOST_JUDGED]:
            page = np.round(outline.page_of(completion) / (8 * outline.error))
            identity = frozenset(frozenset(map(tuple, page[list(edge)].tolist())) for edge in completion.edges)
            if identity not in seen and (doubt := _doubt(outline, completion)) < np.inf:
                seen.add(identity)
                ranked.append((completion.cost + doubt, len(ranked), completion))
        ranked.sort()
        yield [
            outline.hypothesis(completion)
            for cost, _, completion in ranked[:MOST_DRAFTS]
            if cost < ranked[0][0] + MARGIN
        ]


def _doubt(outline: VisibleLines, completion: Completion) -> float:
    """How implausible its faces are."""
    edges = outline.graph_of(completion)
    graph = nx.Graph(edges)
    if len(completion.absorbed) < len(outline.stems) or len(graph.edges) < len(edges):
        return np.inf
    if min(degree for _, degree in graph.degree) < 3 or not (loops := planar_loops(graph)):
        return np.inf
    if any(len(set(loop)) < len(loop) for loop in loops):
        return np.inf
    judge = LoopJudge(
        Drawing(outline.page_of(completion), np.array(edges), np.zeros(len(edges), bool)), 1.5 * outline.error
    )
    return sum(judge.cost(loop) - 2 for loop in loops)
