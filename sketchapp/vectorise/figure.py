"""Telling a round figure from the dimensions, lettering and marks that are drawn with it."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
import shapely
from scipy.spatial import KDTree

from sketchapp.geometry.arcs import FULL_TURN, Arc
from sketchapp.geometry.arrays import Flags, Floats, diagonal, norms, unit
from sketchapp.geometry.segments import cross
from sketchapp.vectorise.cutting import Piece
from sketchapp.vectorise.ellipses import offsets_from
from sketchapp.vectorise.stroke import Stroke

RING = 0.025  # of the drawing's size: the greatest radius of a ring or a dot on a corner
OFF_CENTRE = 0.02  # of its radius: how far from a rim's centre its radius may start
MOST_PIECES = 40  # of a textbook's figure; among more, lines cross centres by chance
SECOND_FIGURE = 0.3  # of the main figure's size: anything smaller beside it is a label


def path_of(piece: Piece) -> Floats:
    return piece.path() if isinstance(piece, Arc) else piece.ends


def annotations_among(pieces: Sequence[Piece], reach: float) -> Flags:
    """Which pieces of a neat drawing are arrows, radii, rings on corners, or loose lines and labels outside it.

    An end meets whatever is within reach of it. Loose curves inside the figure stay, since a silhouette may fade out.
    """
    paths = np.array([shapely.LineString(path_of(piece)) for piece in pieces], object)
    ends = np.array([piece.ends for piece in pieces])
    size = diagonal(shapely.get_coordinates(paths))
    lines = ends[[isinstance(piece, Stroke) for piece in pieces]]
    marks = np.array([piece.arrow if isinstance(piece, Stroke) else _is_ring(piece, lines, size) for piece in pieces])
    end, met = shapely.STRtree(paths).query(shapely.points(ends.reshape(-1, 2)), "dwithin", reach)
    other = end // 2 != met
    end, met, loops = end[other], met[other], norms(ends[:, 0] - ends[:, 1]) < reach
    joints = KDTree(ends.reshape(-1, 2)).query_ball_point(ends, reach, return_length=True)
    marks &= loops | (joints.min(axis=1) < 3)  # what looks like an arrow is an edge if it runs from corner to corner
    marks |= _through_centres(pieces, ends, reach)
    core = ~marks
    while True:
        held = np.bincount(end[core[met]], minlength=2 * len(pieces)).reshape(-1, 2).all(axis=1) | loops
        if held[core].all():
            break
        core &= held
    links = nx.Graph(np.column_stack([end // 2, met])[core[end // 2] & core[met]].tolist())
    links.add_nodes_from(np.flatnonzero(core).tolist())
    parts = [shapely.get_coordinates(paths[list(part)]) for part in nx.connected_components(links)]
    if (largest := max(map(diagonal, parts), default=0)) < SECOND_FIGURE * size:
        return marks  # nothing is enclosed yet
    figure = np.concatenate([part for part in parts if diagonal(part) > SECOND_FIGURE * largest])
    outline = shapely.LineString(figure).convex_hull.buffer(2 * reach)
    loose = np.flatnonzero(~shapely.covers(outline, paths))
    outside = shapely.length(shapely.difference(paths[loose], outline)) > 0.3 * shapely.length(paths[loose])
    edges = [
        isinstance(pieces[k], Arc) and diagonal(path_of(pieces[k])) > SECOND_FIGURE * largest for k in loose.tolist()
    ]
    marks[loose[outside & ~np.array(edges, bool)]] = True
    return marks


def lone_loops(pieces: Sequence[Piece], reach: float) -> Flags:
    """Which pieces of a rough drawing are loops on a face with nothing to show their depth, as a knob is.

    Nothing ends on such a loop and no arc lies in it. Where hidden curves are drawn, every loop is meant.
    """
    lone = np.zeros(len(pieces), bool)
    if len(pieces) < 2 or any(isinstance(piece, Arc) and piece.hidden for piece in pieces):
        return lone
    paths = np.array([shapely.LineString(path_of(piece)) for piece in pieces], object)
    areas, bent = shapely.convex_hull(paths), np.array([isinstance(piece, Arc) for piece in pieces])
    tips = shapely.multipoints([piece.ends for piece in pieces])
    tips[[isinstance(piece, Arc) and piece.closed for piece in pieces]] = None
    for k, loop in enumerate(pieces):
        if isinstance(loop, Arc) and loop.sweep > 1.5 * np.pi:
            others = np.arange(len(pieces)) != k
            touched = shapely.dwithin(areas[k], tips[others], min(reach, loop.size / 2)).any()
            if not touched and not shapely.intersects(areas[k], paths[others & bent]).any():
                lone[k] = shapely.GeometryCollection(areas[others].tolist()).convex_hull.covers(areas[k])
    return lone


def _through_centres(pieces: Sequence[Piece], ends: Floats, reach: float) -> Flags:
    """The diameters, radii and heights of whole rims. A corner that happens to lie over a centre has other lines."""
    straight, marks = np.array([isinstance(piece, Stroke) for piece in pieces]), np.zeros(len(pieces), bool)
    arcs, ways = [piece for piece in pieces if isinstance(piece, Arc)], unit(ends[:, 1] - ends[:, 0])
    if not straight.any() or not arcs or len(pieces) > MOST_PIECES:
        return marks
    shapes, sweeps = np.array([(*arc.centre, arc.size) for arc in arcs]), np.array([arc.sweep for arc in arcs])
    for rim, shape in zip(arcs, shapes, strict=True):
        near = reach + OFF_CENTRE * shape[2]
        if sweeps[norms(shapes - shape) < near].sum() < 0.85 * FULL_TURN or shape[2] < 5 * near:
            continue
        spokes = straight & (norms(ends - rim.centre) < near).any(axis=1)
        across = straight & (norms(ends.mean(axis=1) - rim.centre) < near)
        if (spokes | across).any() and min(arc.nearest(shape[None, :2])[1][0] for arc in arcs) > near:
            on_rim = np.abs(offsets_from(rim, ends.reshape(-1, 2))).reshape(-1, 2) < near
            on_rim &= norms(ends - rim.centre) > near
            upright = np.abs(ways @ unit(rim.principal[0])) < 0.05
            marks |= across & on_rim.all(axis=1) | spokes & (on_rim.any(axis=1) | upright)[spokes].all()
    return marks


def _is_ring(arc: Arc, lines: Floats, size: float) -> bool:
    """Whether it is a small circle at whose centre two of (m, 2, 2) lines would meet."""
    if arc.sweep < 1.5 * np.pi or (radius := arc.size) > RING * size or np.linalg.norm(arc.radii, -2) < 0.85 * radius:
        return False
    near = lines[norms(lines - arc.centre).min(axis=1) < 1.5 * radius] - arc.centre
    return bool((np.abs(cross(near[:, 0], unit(near[:, 1] - near[:, 0]))) < radius / 2).sum() > 1)
