"""From loose strokes to a drawing: doubles merged, ends joined, overshoots trimmed and annotations left out."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import networkx as nx
import numpy as np
import shapely
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.geometry.drawing import Drawing
from sketchapp.vectorise.annotations import keep_figure, with_arrows_marked
from sketchapp.vectorise.corners import CornerClusters, sloppiness
from sketchapp.vectorise.doubles import merge_doubles
from sketchapp.vectorise.ink import Ink, InkStroke
from sketchapp.vectorise.network import Network
from sketchapp.vectorise.stroke import Stroke, ends_of, weighted_median

MAX_STROKES = 10_000
MAX_NEIGHBOURS = 300_000  # pairs of strokes whose boxes overlap
MAX_RETRIED = 500  # strokes; nobody draws more by hand
# Shares of the drawing's size:
FINEST = 0.0005  # the least tolerance, where there is anything to join
ROUNDING = 2e-5
DOUBLED = 0.006  # how far a second stroke with a loose end may lie from the first
STRETCH = 0.025  # how far an end that met nothing may be moved sideways
NOTABLE = 0.05  # a smaller curve is a letter or a dot


class Cleaned(NamedTuple):
    drawing: Drawing
    curves: int  # that were left out of the figure
    others: int  # straight lines of notable length that were left out
    complete: bool = False  # three or more lines meet at every corner
    straightened: int = 0  # strokes that were visibly bent
    ink: tuple[InkStroke, ...] = ()  # all that was drawn, whether or not it is in the figure
    ruled: bool | None = None  # whether the ink is straight, if it was measured
    plainer: Drawing | None = None  # the figure again without its dashes, if they are in doubt

    def mapped(self, scale: Floats, shift: Floats) -> "Cleaned":
        """Stretched in x and y, and then shifted."""
        drawing, plainer = (
            each and replace(each, vertices=each.vertices * scale + shift) for each in (self.drawing, self.plainer)
        )
        ink = Ink(self.ink).mapped(np.diag(scale), shift).strokes
        return self._replace(drawing=drawing or self.drawing, plainer=plainer, ink=ink)


def clean(
    strokes: Sequence[Stroke], curves: Sequence[Floats] = (), *, pen: float = 0.0, wobble: float = 0.0
) -> Cleaned:
    """The figure that the strokes show. It has no lines if they enclose nothing.

    Args:
        strokes: In any unit.
        curves: The (n, 2) points of each true curve.
        pen: The width of a line, if the strokes were measured from ink and are that much in doubt.
        wobble: How far the lines strayed from the strokes that stand for them, as a share of their length.
    """
    check_count(len(strokes) + len(curves))
    least = NOTABLE * diagonal(np.concatenate([ends_of(strokes).reshape(-1, 2), *curves]))
    curves = [curve for curve in curves if diagonal(curve) > least]
    strokes = [*strokes, *(Stroke(curve[[0, -1]], curved=True) for curve in curves)]
    strokes = [stroke for stroke in strokes if stroke.length > 1e-5 * least]
    network = _best_figure(strokes, pen, wobble) if strokes else None
    if network is None or not nx.cycle_basis(nx.Graph((drawing := network.drawing()).edges.tolist())):
        return Cleaned(Drawing.checked([], []), len(curves), 0)
    outline = shapely.multipoints(network.segments(network.stops).reshape(-1, 2)).convex_hull.buffer(least / 5)
    touching = sum(shapely.intersects_xy(outline, curve).any().item() for curve in curves)
    dropped = [stroke for line, stroke in enumerate(network.strokes) if line not in network.stops]
    others = sum(not each.curved and each.length > 2 * least for each in dropped)
    cleaned = Cleaned(_with_hubs(drawing), touching, others, network.is_complete())
    solid = [each for each in strokes if not each.hidden]
    # Dashes can lead measured strokes astray, even into corners that look whole.
    if (pen or not cleaned.complete) and 0 < len(solid) < min(len(strokes), MAX_RETRIED):
        plainer = _best_figure(solid, pen, wobble).drawing()
        return cleaned._replace(plainer=plainer if len(plainer.edges) else None)
    return cleaned


def check_count(strokes: int) -> None:
    if strokes > MAX_STROKES:
        raise ValueError(f"it has more than {MAX_STROKES:,} lines, the limit")


def _check_crowding(strokes: list[Stroke], margin: float) -> None:
    """Each stroke is tried with all its neighbours, so a tangle takes quadratic time."""
    ends = ends_of(strokes)
    boxes = shapely.box(*(ends.min(axis=1) - margin).T, *(ends.max(axis=1) + margin).T)
    tree, pairs = shapely.STRtree(boxes), 0
    for some in np.array_split(boxes, len(boxes) // 100 + 1):
        if (pairs := pairs + tree.query(some).shape[1]) > 2 * MAX_NEIGHBOURS:
            raise ValueError(f"it is a tangle: more than {MAX_NEIGHBOURS:,} pairs of its lines lie together, the limit")


def _best_figure(strokes: list[Stroke], pen: float, wobble: float) -> Network:
    """At the tolerance that the drawing's own corners suggest, unless a looser one makes every corner whole."""
    lengths = [stroke.length for stroke in strokes]
    # A frame or a stray mark far away must not loosen the tolerances.
    size = min(diagonal(ends_of(strokes).reshape(-1, 2)), 4 * weighted_median(lengths, lengths))
    gap = max(sloppiness(strokes, 2 * STRETCH * size) - pen, 0.0) + 0.3 * wobble * size
    tolerance = max(min(2.2 * gap, STRETCH * size), 0.7 * pen, FINEST * size)
    exact = pen + gap < FINEST * size
    points = ends_of(strokes).reshape(-1, 2)
    if exact and _corners_are_whole(points, size):
        tolerance = ROUNDING * size  # in a dense drawing, separate lines pass closer than that by chance
    # A second stroke with a loose end may lie further from the first. A wobbly line's parts may, too.
    loose = (KDTree(points).query(points, 2)[0][:, 1] > tolerance).reshape(-1, 2).any(axis=1)
    apart = np.multiply(lengths, 3 * wobble) if pen else DOUBLED * size * loose
    _check_crowding(strokes, max(tolerance, apart.max()) / 2)
    strokes = with_arrows_marked(strokes, tolerance)

    def figure(tolerance: float, further: float = 1.0) -> Network:
        reaching = [replace(each, reach=(further * each.reach[0], further * each.reach[1])) for each in strokes]
        merged = merge_doubles(reaching, np.maximum(tolerance, apart), abutting=not exact)
        network = Network(CornerClusters(merged, tolerance, max(STRETCH * size, 1.6 * tolerance)))
        keep_figure(network, pen, size)
        return network

    first = figure(tolerance)
    if first.is_complete() or exact or len(strokes) > MAX_RETRIED:
        return first
    for looseness, further in ((1.7, 1.0), (1.3, 3.0), (2.8, 1.0), (2.0, 6.0)):  # faint dashes go missing
        if further > 1 and not any(stroke.hidden for stroke in strokes):
            continue
        other = figure(looseness * tolerance, further)
        if other.is_complete() and other.total_length() > 0.97 * first.total_length():
            return other
    return first


def _corners_are_whole(ends: Floats, size: float) -> bool:
    """Whether every end already lies on two others, and hardly any only comes near one."""
    tree = KDTree(ends)
    on, near = (tree.query_ball_point(ends, share * size, return_length=True) for share in (ROUNDING, FINEST))
    return bool(on.min() >= 3 and np.mean(near > on) < 0.1)


def _with_hubs(drawing: Drawing) -> Drawing:
    """Three lines that cross at one point, at 60° to each other, are two corners of an isometric view."""
    strokes = [Stroke(ends) for ends in drawing.vertices[drawing.edges]]
    lines = shapely.linestrings(ends_of(strokes))
    pairs = shapely.STRtree(lines).query(lines, "crosses").T
    directions = np.array([stroke.direction for stroke in strokes])
    pairs = pairs[np.abs(np.abs(directions[pairs].prod(axis=1).sum(axis=1)) - 0.5) < 0.08]
    crossed = set(map(tuple, pairs.tolist()))
    for first in np.unique(pairs[:, 0]).tolist():
        for second, third in combinations(pairs[(pairs[:, 0] == first) & (pairs[:, 1] > first), 1].tolist(), 2):
            three = [first, second, third]
            if (second, third) not in crossed:
                continue
            meetings = shapely.get_coordinates(shapely.intersection(lines[three], lines[np.roll(three, 1)]))
            hub = meetings.mean(axis=0)
            off_centre = np.linalg.norm(drawing.vertices[drawing.edges[three]].mean(axis=1) - hub, axis=1)
            if max(diagonal(meetings), off_centre.max()) < 0.04 * strokes[first].length:
                spokes = np.column_stack([drawing.edges[three].ravel(), np.full(6, len(drawing.vertices))])
                return replace(
                    drawing,
                    vertices=np.vstack([drawing.vertices, hub]),
                    edges=np.vstack([np.delete(drawing.edges, three, axis=0), spokes]),
                    hidden=np.append(np.delete(drawing.hidden, three), np.repeat(drawing.hidden[three], 2)),
                )
    return drawing
