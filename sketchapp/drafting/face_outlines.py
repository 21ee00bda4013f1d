"""What was drawn on a face, as an outline and the place of its centre. Points are in the face's own millimetres."""

from itertools import pairwise

import numpy as np
import shapely
from shapely.ops import split

from sketchapp.geometry.arrays import Floats, diagonal, unit
from sketchapp.geometry.lengths import turn
from sketchapp.geometry.outlines import Circle, Outline, Polygon, Rectangle, Slot
from sketchapp.geometry.segments import cross
from sketchapp.geometry.squaring import ASKEW, squared

Drawn = tuple[Outline, Floats]
SLOT_WIDTH = 0.4  # of the distance between its ends' centres, until it is typed
OBLONG = 1.7  # a round stroke that is longer than this many times its width is a slot
MARGIN = 0.08  # of the face's diagonal, by which a piece that is cut off overhangs it


def rectangle(corner: Floats, opposite: Floats) -> Drawn:
    return Rectangle(*np.abs(opposite - corner)), (corner + opposite) / 2


def circle(centre: Floats, rim: Floats) -> Drawn:
    return Circle(2 * float(np.linalg.norm(rim - centre))), centre


def slot(start: Floats, end: Floats, width: float | None = None) -> Drawn:
    """A slot between the centres of its ends."""
    length, way = float(np.linalg.norm(end - start)), unit(end - start)
    way, width = way.round() if np.abs(way).min() < ASKEW else way, width or SLOT_WIDTH * length
    return Slot(length + width, width, turn(round(np.degrees(np.arctan2(way[1], way[0]))) % 180)), (start + end) / 2


def closed_path(corners: Floats, bulges: list[float]) -> Drawn:
    """The outline of a closed path, with the wobble taken out."""
    corners = squared(corners, np.equal(bulges, 0))
    runs = np.roll(corners, -1, axis=0) - corners
    # A stroke that began part way along a side has left a corner there.
    is_corner = (np.abs(cross(unit(runs), unit(np.roll(runs, 1, axis=0)))) > 1e-9) | (
        np.add(np.abs(bulges), np.abs(np.roll(bulges, 1))) > 0
    )
    corners, bulges = corners[is_corner], np.array(bulges)[is_corner].tolist()
    runs = np.roll(corners, -1, axis=0) - corners
    if len(corners) == 4 and not any(bulges) and (np.abs(runs).min(axis=1) < 1e-9).all():
        return rectangle(corners[0], corners[2])
    return polygon(corners, bulges)


def polygon(corners: Floats, bulges: list[float], *, trimmed: bool = False) -> Drawn:
    ring = Polygon(corners.tolist(), tuple(bulges)).ring()
    if not shapely.Polygon(ring).is_valid:
        raise ValueError("An outline cannot cross itself.")
    centre = (ring.min(axis=0) + ring.max(axis=0)) / 2
    return Polygon((corners - centre).tolist(), tuple(bulges) if any(bulges) else (), trimmed), centre


def cut_off(corners: Floats, bulges: list[float], face: shapely.Geometry) -> Drawn:
    """The smaller piece of a face that a path from one edge to another divides. `bulges` has one for each step."""
    corners = squared(corners, np.append(np.equal(bulges, 0), False))
    box = np.reshape(face.bounds, (2, 2))
    reach = diagonal(box)
    ways = unit(corners[[0, -1]] - corners[[1, -2]])
    line = shapely.LineString([corners[0] + 2 * reach * ways[0], *corners, corners[-1] + 2 * reach * ways[1]])
    pieces = split(shapely.box(*(box + MARGIN * reach * np.array([[-1], [1]])).ravel()), line).geoms
    ring = shapely.get_coordinates(min(pieces, key=lambda piece: piece.intersection(face).area).exterior)
    arcs = {(*a, *b): bulge for (a, b), bulge in zip(pairwise(corners.tolist()), bulges, strict=True)}
    sides = [arcs.get((*a, *b)) or -arcs.get((*b, *a), 0.0) for a, b in pairwise(ring.tolist())]
    return polygon(ring[:-1], sides, trimmed=True)


def round_stroke(points: Floats) -> Drawn:
    """A circle or a slot, for a closed stroke with no corners."""
    box = shapely.get_coordinates(shapely.oriented_envelope(shapely.multipoints(points)))[:4]
    centre, (across, along) = box.mean(axis=0), sorted((box[1] - box[0], box[2] - box[1]), key=np.linalg.norm)
    length, width = float(np.linalg.norm(along)), float(np.linalg.norm(across))
    if length < OBLONG * width:
        return Circle((length + width) / 2), centre
    half = unit(along) * (length - width) / 2
    return slot(centre - half, centre + half, width)


def bulge_through(start: Floats, middle: Floats, end: Floats) -> float:
    """The DXF bulge of the arc through three points. Half its sweep is the turn at the middle one."""
    first, second = middle - start, end - middle
    return float(np.tan(np.arctan2(cross(first, second), first @ second) / 2))
