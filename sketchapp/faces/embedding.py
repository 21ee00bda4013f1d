"""Faces of a piece without handles: the regions of a planar embedding of its graph.

A 3-connected graph has one embedding. Any other can be turned over between two vertices that separate it, as a notch
in a box's edge can, which swaps parts of the two faces that meet there. We search those turns for plausible faces.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import combinations

import networkx as nx

from sketchapp.geometry.arrays import Loop, sides
from sketchapp.jobs.cancel import Checkpoint

MOST_EXPANDED = 6  # embeddings whose neighbours are looked at, once no turn improves the best
MOST_TURNS = 300
MOST_SHARED = 12  # vertices tried as hinges between one pair of faces

Turn = tuple[int, int, int, int]  # two faces, and two vertices that both hold


def planar_loops(graph: nx.Graph) -> list[Loop] | None:
    """The regions of some planar embedding, all running the same way round; None if the graph has none."""
    planar, embedding = nx.check_planarity(graph)
    if not planar:
        return None
    walked: set[tuple[int, int]] = set()
    return [embedding.traverse_face(a, b, walked) for a, b in embedding.edges if (a, b) not in walked]


def plausible_embeddings(
    loops: list[Loop], cost: Callable[[Loop], float], margin: float, checkpoint: Checkpoint
) -> list[tuple[float, list[Loop]]]:
    """Embeddings within `margin` of the cheapest found, cheapest first, each with its extra cost."""
    for _ in range(MOST_TURNS):
        checkpoint()
        turns = sorted((_change(loops, turn, cost), turn) for turn in _turns(loops))
        if not turns or turns[0][0] > -1e-9:
            break
        loops = _turned(loops, turns[0][1])
    found: list[tuple[float, list[Loop]]] = []
    queue, seen = [(0.0, loops)], {_identity(loops)}
    while queue and len(found) < MOST_EXPANDED:
        extra, loops = heappop(queue)
        found.append((extra, loops))
        near = sorted((extra + _change(loops, turn, cost), turn) for turn in _turns(loops))
        for total, turn in near[:MOST_EXPANDED]:
            if total < margin and (key := _identity(other := _turned(loops, turn))) not in seen:
                seen.add(key)
                heappush(queue, (total, other))
    found.sort()
    return [(extra - found[0][0], loops) for extra, loops in found]


def _turns(loops: list[Loop]) -> Iterator[Turn]:
    faces_at = defaultdict(list)
    for face, loop in enumerate(loops):
        for vertex in loop:
            faces_at[vertex].append(face)
    shared = defaultdict(list)
    for vertex, faces in faces_at.items():
        for pair in combinations(faces[:MOST_SHARED], 2):
            shared[pair].append(vertex)
    for (first, second), vertices in shared.items():
        if len(vertices) == 2 and abs(loops[first].index(vertices[0]) - loops[first].index(vertices[1])) == 1:
            continue
        for a, b in combinations(vertices[:MOST_SHARED], 2):
            out, back = _paths(loops[first], a, b)
            other_out, other_back = _paths(loops[second], b, a)
            # Where both faces follow the same path between the two, turning changes nothing.
            if out[1:] != other_out[:0:-1] and back[1:] != other_back[:0:-1]:
                yield first, second, a, b


def _paths(loop: Loop, a: int, b: int) -> tuple[Loop, Loop]:
    """The loop from `a` up to `b`, and from `b` up to `a`."""
    start = loop.index(a)
    loop = loop[start:] + loop[:start]
    return loop[: loop.index(b)], loop[loop.index(b) :]


def _swapped(loops: list[Loop], turn: Turn) -> tuple[Loop, Loop]:
    first, second, a, b = turn
    (out, back), (other_out, other_back) = _paths(loops[first], a, b), _paths(loops[second], b, a)
    return [a, *other_out[:0:-1], *back], [b, *out[:0:-1], *other_back]


def _change(loops: list[Loop], turn: Turn, cost: Callable[[Loop], float]) -> float:
    swapped = _swapped(loops, turn)
    if any(len(set(loop)) < len(loop) for loop in swapped):
        return float("inf")
    return sum(map(cost, swapped)) - cost(loops[turn[0]]) - cost(loops[turn[1]])


def _turned(loops: list[Loop], turn: Turn) -> list[Loop]:
    loops = list(loops)
    loops[turn[0]], loops[turn[1]] = _swapped(loops, turn)
    return oriented(loops) or loops


def _identity(loops: list[Loop]) -> frozenset[frozenset[int]]:
    return frozenset(map(frozenset, loops))


def oriented(loops: list[Loop]) -> list[Loop] | None:
    """The loops, reversed as needed for neighbours to run their shared side in opposite directions; None if no way."""
    users = defaultdict(list)
    for face, loop in enumerate(loops):
        for a, b in sides(loop):
            users[min(a, b), max(a, b)].append((face, a < b))
    reverse: dict[int, bool] = {}
    for seed in range(len(loops)):
        stack = [] if seed in reverse else [seed]
        reverse.setdefault(seed, False)
        while stack:
            face = stack.pop()
            for a, b in sides(loops[face]):
                for other, ascending in users[min(a, b), max(a, b)]:
                    wanted = reverse[face] ^ (ascending == (a < b))
                    if other not in reverse:
                        reverse[other] = wanted
                        stack.append(other)
                    elif other != face and reverse[other] != wanted:
                        return None
    return [loop[::-1] if reverse[face] else loop for face, loop in enumerate(loops)]
