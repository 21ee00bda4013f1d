"""Where each round hole and boss is, on a solid that has been placed in millimetres."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from sketchapp.cad import measure
from sketchapp.geometry.arrays import Floats, diagonal, sides, unit
from sketchapp.geometry.design import Boss, Edge, Hole, Hollow, Round
from sketchapp.geometry.segments import distances_to
from sketchapp.geometry.solid import Solid


@dataclass(frozen=True, eq=False)
class Site:
    face: int
    centre: Floats  # where it meets the surface that it starts from
    outwards: Floats  # the unit normal of that surface


def site_of(item: Round, solid: Solid) -> Site:
    """Raises ValueError, naming the cause, if it has no place on the solid."""
    site = _on_wall(item, solid)
    under = (
        boss.depth or 0.0
        for boss, foot in (_feet(solid) if isinstance(item, Hole) else ())
        if (foot.face, boss.inside) == (site.face, item.inside)
        and math.dist(foot.centre, site.centre) < (boss.diameter + item.diameter) / 2
    )
    return replace(site, centre=site.centre + max(under, default=0.0) * site.outwards)


def centre_of(item: Round, solid: Solid) -> Floats:
    """In the plane of its face."""
    face = solid.face_at(item.face)
    centre = _followed(item, solid, face)
    if item.offsets:
        if not np.isin(item.corners[len(item.face) :], solid.edges).all():
            raise ValueError("an edge that it is measured from is gone")
        ways = np.array([inwards(solid, face, edge, centre) for edge, _ in item.offsets])
        starts = solid.vertices[[edge[0] for edge, _ in item.offsets]]
        misses = [mm for _, mm in item.offsets] - ((centre - starts) * ways).sum(axis=1)
        move = np.linalg.lstsq(ways, misses, rcond=1e-6)[0]
        if np.abs(ways @ move - misses).max() > 1e-7:
            raise ValueError("its distances from two parallel edges conflict")
        centre = centre + move
    return centre


def inwards(solid: Solid, face: int, edge: Edge, near: Floats) -> Floats:
    """Square to an edge, across a face: into the face if the edge bounds it, and otherwise towards a point."""
    way = unit(np.cross(measure.normal(solid, face), measure.vector(solid, edge)))
    outline = {side for loop in solid.faces[face] for side in sides(loop)}
    if edge in outline or edge[::-1] in outline:
        return way if edge in outline else -way
    return way if way @ (near - solid.vertices[edge[0]]) >= 0 else -way


def offset_from(solid: Solid, face: int, edge: Edge, point: Floats) -> float:
    return float(inwards(solid, face, edge, point) @ (point - solid.vertices[edge[0]]))


def nearest_edges(solid: Solid, face: int, point: Floats) -> list[Edge]:
    """The sides of a face that a point of it can be measured from, nearest first."""
    outline = [side for loop in solid.faces[face] for side in sides(loop)]
    gaps = dict(zip(outline, distances_to(solid.vertices[outline], point), strict=True))
    return sorted((side for side in outline if offset_from(solid, face, side, point) > 0), key=gaps.__getitem__)


def around(solid: Solid, face: int, corners: tuple[int, ...], point: Floats) -> tuple[tuple[float, float], ...]:
    """For `Round.around`."""
    places = (solid.vertices[list(corners)] - point) @ measure.plane_axes(measure.normal(solid, face)).T
    return tuple((x, y) for x, y in places.round(9).tolist())


def _followed(item: Round, solid: Solid, face: int) -> Floats:
    """The affine map that best takes the corners from where they were to where they are takes the centre along."""
    if not item.around:
        return measure.centroid(solid, face)
    still = np.isin(item.face, np.concatenate(solid.faces[face]))
    before, now = np.array(item.around)[still], solid.vertices[np.array(item.face)[still]]
    table = np.column_stack([before / (diagonal(before) or 1), np.ones(len(before))])
    mapping, _, rank, _ = np.linalg.lstsq(table, now, rcond=1e-6)
    if rank < 3:
        raise ValueError("too little of its face is left")
    return mapping[2]


@lru_cache(maxsize=1)  # each hole asks
def _feet(solid: Solid) -> list[tuple[Boss, Site]]:
    feet = []
    for boss in solid.design.of_kind(Boss):
        with suppress(ValueError):  # reported for the boss itself
            feet.append((boss, _on_wall(boss, solid)))
    return feet


def _on_wall(item: Round, solid: Solid) -> Site:
    face, centre = solid.face_at(item.face), centre_of(item, solid)
    if not measure.lies_within(solid.vertices, solid.faces[face], centre):
        raise ValueError("its centre is off its face")
    outwards = measure.normal(solid, face)
    if not item.inside:
        return Site(face, centre, outwards)
    if not (hollows := solid.design.of_kind(Hollow)):
        raise ValueError("it is inside a hollow that is gone")
    return Site(face, centre - hollows[0].thickness * outwards, -outwards)
