"""A house with its windows, trees and neighbours, and where the photographer stood."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.roofs.conventions import GESTALT
from sketchapp.roofs.facets import lifted
from sketchapp.roofs.scene import Pinhole
from sketchapp.roofs.simulator.blocks import House, house_of
from sketchapp.roofs.simulator.defects import Defects
from sketchapp.roofs.simulator.houses import random_body, random_chimney, random_house

CLASS = {name: number for number, name in enumerate(GESTALT)}
_CLADDINGS = ("horizontal_siding", "vertical_siding", "brick", "concrete", "other_wall")


@dataclass(frozen=True, eq=False)
class BuildingSite:
    houses: Sequence[House]  # the first is the subject
    triangles: Floats  # (t, 3, 3), anticlockwise from outside
    classes: Ints  # (t,) gestalt
    owners: Ints  # (t,) houses
    crowns: Floats  # (c, 4) balls of foliage: centre and radius
    cameras: Sequence[Pinhole]


def random_site(random: Generator, views: int, size: tuple[int, int], defects: Defects) -> BuildingSite:
    # A share of zero draws no random number, so the calibrated scenes do not depend on it.
    gambrel, chimney = (share > 0 and random.random() < share for share in (defects.gambrels, defects.chimneys))
    house = random_house(random, gambrel)
    corners = house.roof.vertices
    centre = (corners.min(axis=0) + corners.max(axis=0))[:2] / 2
    radius = np.linalg.norm(corners[:, :2] - centre, axis=1).max()
    focal = random.uniform(0.72, 0.88) * size[0]
    bearings = house.blocks[0].angle + 2 * np.pi * (np.arange(views) + random.normal(0, 0.15, views)) / views
    cameras = [_camera(random, corners, centre, bearing, focal, size) for bearing in bearings]
    eyes = np.array([camera.centre[:2] for camera in cameras])

    houses = [house]
    for _ in range(random.poisson(defects.neighbours)):
        place = centre + _towards(random.uniform(0, 2 * np.pi)) * (radius + random.uniform(12, 22))
        body = random_body(random, place, house.blocks[0].angle + random.integers(2) * np.pi / 2)
        taken = np.vstack([eyes, *(other.roof.vertices[:, :2] for other in houses)])
        if np.linalg.norm(taken - place, axis=1).min() > np.hypot(*body.size) / 2 + 1:
            houses.append(house_of([body]))

    crowns = []
    for _ in range(random.poisson(defects.trees)):
        spread, height = random.uniform(1.3, 3), random.uniform(3, 8)
        place = centre + _towards(random.uniform(0, 2 * np.pi)) * (radius + random.uniform(1, 12))
        if np.linalg.norm(eyes - place, axis=1).min() > spread + 3:
            crowns += [[*random.normal([*place, height], spread / 2.5), spread * 0.6] for _ in range(6)]
            crowns += [[*place, level, 0.25] for level in np.arange(0, height, 0.35)]
    for corner in house.blocks[0].footprint(-0.6):
        crowns += [[*random.normal(corner, 0.5), 0.4, random.uniform(0.5, 1.1)]] * (random.random() < 0.5)

    surfaces = [list(_surfaces(random, each)) for each in houses]
    if chimney:
        surfaces[0] += [(wall, "brick") for wall in random_chimney(random, house.blocks[0]).walls()]
    rows = [
        (polygon[[0, corner, corner + 1]], CLASS[name], owner)
        for owner, each in enumerate(surfaces)
        for polygon, name in each
        for corner in range(1, len(polygon) - 1)
    ]
    triangles, classes, owners = map(np.array, zip(*rows, strict=True))
    return BuildingSite(houses, triangles, classes, owners, np.reshape(crowns, (-1, 4)), cameras)


def _towards(bearing: float) -> Floats:
    return np.array([np.cos(bearing), np.sin(bearing)])


def _camera(
    random: Generator, corners: Floats, centre: Floats, bearing: float, focal: float, size: tuple[int, int]
) -> Pinhole:
    """Returns a camera at eye level, about far enough back to take in the house. Some pictures crop it."""
    back = _towards(bearing)
    offsets = corners[:, :2] - centre
    nearest = offsets @ back
    to_fit = (nearest + np.abs(offsets @ [back[1], -back[0]]) * focal / (size[0] / 2)).max()
    distance = max(to_fit * random.uniform(0.92, 1.35), nearest.max() + 6)
    eye = np.array([*(centre + back * distance), random.uniform(1.3, 1.9)])
    forward = unit(random.normal([*centre, 0.5 * corners[:, 2].max()], 0.5) - eye)
    right = unit(np.cross(forward, [0, 0, 1]))
    roll = Rotation.from_euler("z", random.normal(0, 1.5), degrees=True).as_matrix()
    rotation = roll @ np.array([right, np.cross(forward, right), forward])
    intrinsics = np.array([[focal, 0, size[0] / 2], [0, focal, size[1] / 2], [0, 0, 1]])
    return Pinhole(intrinsics, rotation, -rotation @ eye, size)


def _surfaces(random: Generator, house: House) -> Iterator[tuple[Floats, str]]:
    """Yields convex polygons, and their gestalt classes."""
    cladding = str(random.choice(_CLADDINGS))
    for facet in house.facets:
        for triangle in shapely.get_parts(shapely.constrained_delaunay_triangles(facet.region)):
            yield lifted(facet.plane, shapely.get_coordinates(shapely.orient_polygons(triangle))[:3]), "roof"
    for block in house.blocks:
        for wall in block.walls():
            yield wall, cladding
            yield from _openings(random, wall[0], wall[1], block.eaves)
    for ends, name in zip(house.roof.segments, house.edge_names, strict=True):
        if name in ("eave", "rake"):
            yield np.vstack([ends, ends[::-1] - [0, 0, 0.18]]), "fascia"


def _openings(random: Generator, start: Floats, end: Floats, eaves: float) -> Iterator[tuple[Floats, str]]:
    length, along = np.linalg.norm(end - start), unit(end - start)
    proud = 0.02 * np.cross(along, [0, 0, 1])
    for floor in np.arange(0, eaves - 2.3, 2.7):
        for place in np.arange(random.uniform(0.6, 1.5), length - 1.7, random.uniform(2.2, 3.5)):
            is_door = floor == 0 and random.random() < 0.15
            low, high = floor + (0.1 if is_door else 0.9), floor + 2.1
            frame = np.array([[place, low], [place + 1.1, low], [place + 1.1, high], [place, high]])
            yield start + proud + frame @ [along, [0, 0, 1]], "door" if is_door else "window"
