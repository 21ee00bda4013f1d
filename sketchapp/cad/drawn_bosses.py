"""An ellipse, two sides and a foot, read as a boss on a face of a flat-faced solid, at any slope."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from scipy.optimize import minimize_scalar

from sketchapp.cad.frames import FaceFrame
from sketchapp.cad.rims import TOUCHING, points_of, sides_between_rims
from sketchapp.cad.seen_faces import SeenFaces, circle_through
from sketchapp.geometry.arrays import Flags, Floats, diagonal
from sketchapp.geometry.drawing import Drawing

HEIGHTS = 60  # that are tried, up to the solid's size


class Post(NamedTuple):
    """What may be a boss, on the page."""

    arcs: list[int]  # its top, and then the parts of its foot
    sides: list[int]  # two lines
    top: Floats  # (n, 2) points, as is the foot
    foot: Floats

    def tops(self, point: Floats) -> bool:
        return bool(shapely.contains_xy(shapely.Polygon(self.top), *point))

    def hides(self, points: Floats, reach: float) -> Flags:
        """Returns which of (n, 2) points are within its outline, or on it."""
        return shapely.dwithin(shapely.MultiPoint([*self.top, *self.foot]).convex_hull, shapely.points(points), reach)


class DrawnBoss(NamedTuple):
    post: Post
    face: int
    frame: FaceFrame  # about the centre of its foot
    radius: float
    height: float


@lru_cache(maxsize=1)  # each stage of one solve asks
def posts_in(drawing: Drawing) -> tuple[Post, ...]:
    """Returns each whole ellipse in sight from which two solid lines lead to the ends of one arc."""
    lines = np.flatnonzero(sides_between_rims(drawing) & ~drawing.hidden)
    if len(lines) < 2:
        return ()
    ends, reach = drawing.vertices[drawing.edges[lines]], TOUCHING * diagonal(drawing.extent)
    curves = [shapely.LineString(arc.path()) for arc in drawing.arcs]
    touches = shapely.dwithin(np.array(curves)[:, None, None], shapely.points(ends), reach)  # arc, line, end
    posts: list[Post] = []
    for top, arc in enumerate(drawing.arcs):
        own = np.flatnonzero(touches[top].any(axis=1))
        if not arc.closed or arc.hidden or len(own) != 2:
            continue
        far = shapely.distance(curves[top], shapely.points(ends[own])).argmax(axis=1)
        feet = [k for k in np.flatnonzero(touches[:, own, far].all(axis=1)).tolist() if k != top]
        if feet and not any(top in post.arcs for post in posts):
            foot = np.vstack([points_of(drawing.arcs[k]) for k in feet])
            posts.append(Post([top, *feet], lines[own].tolist(), points_of(arc), foot))
    return tuple(posts)


def boss_of(post: Post, faces: SeenFaces) -> DrawnBoss | None:
    """Returns the boss on the face at its foot, whose height makes its top and its foot one circle, if there is one."""
    if not (under := faces.under(post.foot.mean(axis=0))):
        return None
    frame, size = faces.frames[under[0]], diagonal(faces.solid.vertices)
    foot = faces.on_plane(frame, post.foot)
    low, high = (faces.on_plane(frame, post.top, -height) for height in (0.0, size))

    def fitted(share: float) -> tuple[Floats, float, float]:
        return circle_through(np.vstack([foot, low + share * (high - low)]))

    shares = np.linspace(0, 1, HEIGHTS)
    best = min(shares.tolist(), key=lambda share: fitted(share)[2])
    bounds = np.clip(best + np.array([-1, 1]) / HEIGHTS, 0, 1)
    share = float(minimize_scalar(lambda share: fitted(share)[2], bounds=bounds, options={"xatol": 1e-9}).x)
    centre, radius, miss = fitted(share)
    if miss > faces.slack or share * size < faces.slack or not faces.holds(under[0], centre, radius):
        return None
    return DrawnBoss(post, under[0], frame.about(frame.at(centre)), radius, share * size)
