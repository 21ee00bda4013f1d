"""Telling the figure from what is written on it and around it: labels, arrows, dimensions and marks on faces."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Floats, diagonal, unit
from sketchapp.geometry.segments import cross
from sketchapp.vectorise.corners import OVERSHOOT
from sketchapp.vectorise.network import Network
from sketchapp.vectorise.stroke import Stroke, ends_of

BARB_ANGLES = np.cos(np.radians([50, 8]))  # to the shaft
BARB_SHARE = 0.5  # of the shaft's length, at most
MOST_BARBS = 12  # strokes at one tip, each barb having been drawn over several times
LETTER_PENS = 7  # the lines of a letter are shorter than this many widths of the pen
UNFINISHED = 0.12  # of the drawing's size: a shorter line with a loose end is a tick
SECOND_FIGURE = 0.3  # of the main figure's size: anything smaller beside it is a label


def with_arrows_marked(strokes: list[Stroke], tolerance: float) -> list[Stroke]:
    """An arrow has two like barbs, one on each side of its tip, which lead nowhere."""
    points = ends_of(strokes).reshape(-1, 2)
    lengths = np.repeat([stroke.length for stroke in strokes], 2)
    inwards = unit(points[np.arange(len(points)) ^ 1] - points)
    around = KDTree(points).query_ball_point(points, np.minimum(3 * tolerance, 0.2 * lengths))
    lines = shapely.STRtree(shapely.linestrings(ends_of(strokes)))

    def leads_nowhere(barb: int, other: int) -> bool:
        tail = shapely.Point(points[barb ^ 1])
        met = set(lines.query(tail, "dwithin", min(tolerance, 0.15 * lengths[barb])).tolist()) - {barb // 2, other // 2}
        return all(strokes[line].length < 1.2 * lengths[barb] for line in met) and len(met) < 2

    def is_tip(end: int) -> bool:
        if len(short := [near for near in around[end] if lengths[near] < BARB_SHARE * lengths[end]]) < 2:
            return False
        barbs = np.compress(np.digitize(inwards[short] @ inwards[end], BARB_ANGLES) == 1, short)
        sides = cross(inwards[end], inwards[barbs])
        return len(barbs) <= MOST_BARBS and any(
            0.7 < lengths[left] / lengths[right] < 1.4 and leads_nowhere(left, right) and leads_nowhere(right, left)
            for left in barbs[sides > 0]
            for right in barbs[sides < 0]
        )

    return [
        replace(stroke, arrow=True) if is_tip(2 * index) or is_tip(2 * index + 1) else stroke
        for index, stroke in enumerate(strokes)
    ]


def keep_figure(network: Network, pen: float, size: float) -> None:
    """Remove every line that is not an edge of what is drawn."""
    drawn = dict(network.stops)
    network.prune()
    arrows = {line for line in network.stops if network.strokes[line].arrow or _spans_extensions(network, line)}
    # What looks like an arrow is an edge after all if it runs between two corners, and one of them needs it.
    network.remove(line for line in arrows if min(len(network.ending[end] - arrows) for end in network.ends(line)) != 2)
    network.prune()
    network.cut_bridges()
    network.remove(_marks(network))
    network.prune()
    network.remove(_bystanders(network, pen))
    if not pen:  # a picture stays under its drawing, but a vector file's lines would be gone
        arrows |= {line for line in drawn if network.strokes[line].arrow}
        _restore_unfinished(network, drawn, arrows, UNFINISHED * size)


def _restore_unfinished(network: Network, drawn: dict[int, list[int]], arrows: set[int], shortest: float) -> None:
    """Put back long loose lines that start at a corner which lacks one, unless an arrow or dimension is on them."""
    visits = Counter(node for stops in drawn.values() for node in stops)
    tips = {node for line in arrows for node in drawn[line]}
    starting = defaultdict(list)
    for line, stops in drawn.items():
        bare = tips.isdisjoint(stops) and all(visits[node] == 1 for node in stops[1:-1])
        if line not in network.stops and bare and network.strokes[line].length > shortest:
            for node in (stops[0], stops[-1]):
                starting[node].append(line)
    waiting = [node for node, lines in network.ending.items() if len(lines) == 2 and not network.passing[node]]
    for node in waiting:
        for line in starting.pop(node, []):
            if line not in network.stops:
                network.put(line, drawn[line])
                waiting.append(drawn[line][0] + drawn[line][-1] - node)


def _spans_extensions(network: Network, line: int) -> bool:
    """Whether it is a dimension line: each end meets only one line, and those two run on past it, side by side."""
    tails = []
    for node in network.ends(line):
        others = [network.strokes[other] for other in network.ending[node] - {line}]
        if len(others) != 1 or network.passing[node]:
            return False
        if not 0 < others[0].local(network.points[node])[0] < others[0].length:
            return False
        tails.append(min(others[0].ends - network.points[node], key=np.linalg.norm))
    long = np.linalg.norm(tails, axis=1).min() > OVERSHOOT * network.tolerance
    return bool(long and unit(tails[0]) @ unit(tails[1]) > 0.98)


def _complete_part(network: Network) -> set[int]:
    """The most lines that leave three or more at every corner, as in a solid with all its edges drawn."""
    lines, waiting = set(network.stops), set(network.ending)
    while waiting:
        node = waiting.pop()
        here = network.ending[node] & lines
        if len(here) < 3 and not network.runs_on(node, here):
            lines -= here
            waiting.update(*map(network.ends, here))
    return lines


def _marks(network: Network) -> set[int]:
    """Lines with no corner of their own that end on others, as a right-angle mark, a door or a water level does.

    Outside the rest of an opaque figure, such lines are an edge that shows from behind it.
    """
    complete = _complete_part(network)
    anchors = {node for line in complete for node in network.ends(line)}
    suspects = []
    for piece in network.pieces(network.stops.keys() - complete, by_ends_only=True):
        nodes = {node for line in piece for node in network.ends(line)}
        attached = nodes & anchors or any(network.passing[node] - piece for node in nodes)
        own = nodes - anchors
        if len(nodes & anchors) > 1 and own and all(len(network.ending[n]) > 1 and network.passing[n] for n in own):
            continue  # corner to corner, by way of one whose other two edges happen to be in line
        if attached and all(len(network.ending[node]) < 3 for node in own):
            suspects.append((piece, bool(nodes & anchors)))
    rest = network.stops.keys() - set().union(*(piece for piece, _ in suspects))
    if not suspects or not rest:
        return set()
    outline = network.silhouette(rest)
    see_through = not shapely.multilinestrings(network.segments(complete)).is_simple if complete else False
    see_through |= any(network.strokes[line].hidden for line in complete)
    return {
        line
        for piece, anchored in suspects
        if (anchored and see_through) or outline.covers(shapely.multilinestrings(network.segments(piece)))
        for line in piece
    }


def _bystanders(network: Network, pen: float) -> set[int]:
    """Separate pieces that are letters, a frame or a key, rather than a pocket or a second solid."""
    pieces = network.pieces(network.stops)
    if len(pieces) < 2:
        return set()

    def has_corner(piece: set[int]) -> bool:
        return any(len(network.ending[node]) > 2 for line in piece for node in network.ends(line))

    def lengths(piece: set[int]) -> Floats:
        return np.linalg.norm(np.diff(network.segments(piece), axis=1)[:, 0], axis=1)

    solids = [piece for piece in pieces if has_corner(piece) and np.median(lengths(piece)) > LETTER_PENS * pen]
    main = max(solids or pieces, key=lambda piece: lengths(piece).sum())
    size = diagonal(network.segments(main).reshape(-1, 2))
    large = [piece for piece in solids if diagonal(network.segments(piece).reshape(-1, 2)) > SECOND_FIGURE * size]
    kept = main.union(*large)
    if not (rest := [piece for piece in pieces if not piece <= kept]):
        return set()
    outline = network.silhouette(kept)
    for piece in rest:
        points = network.segments(piece).reshape(-1, 2)
        detail = piece in solids or (
            len(piece) > 2 and np.median(lengths(piece)) > max(2 * LETTER_PENS * pen, size / 20)
        )
        if detail and shapely.intersects_xy(outline, points).any():
            kept |= piece
    return network.stops.keys() - kept
