"""Whole simulated scenes, in a year's unit and axes, and files of them."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.mesh import Mesh
from sketchapp.jobs.parallel import Progress, parallel_map, unwatched
from sketchapp.roofs.conventions import YEARS, Conventions
from sketchapp.roofs.formats.records import Record, record_of
from sketchapp.roofs.formats.shard_writer import members_of, write_shard
from sketchapp.roofs.formats.tables import write_records
from sketchapp.roofs.results import SIMULATED
from sketchapp.roofs.scene import Pinhole, Scene, View
from sketchapp.roofs.simulator.cloud import cloud_of
from sketchapp.roofs.simulator.defects import SETTINGS, Defects
from sketchapp.roofs.simulator.pictures import pictures_of
from sketchapp.roofs.simulator.render import shoot
from sketchapp.roofs.simulator.site import random_site
from sketchapp.roofs.wireframe import Wireframe

_USUAL_POINTS = (16_000, 40_000)


@dataclass(frozen=True)
class Simulation:
    """An endless series of scenes. Each depends only on these settings and its number."""

    seed: int = 0
    year: int = 2026
    views: int = 8
    size: tuple[int, int] = (768, 576)
    points: int | None = None
    defects: Defects = Defects()  # noqa: RUF009

    def __post_init__(self) -> None:
        Conventions().overridden(self.year)
        if self.seed < 0:
            raise ValueError("the seed must not be negative")
        if not 1 <= self.views <= 32:
            raise ValueError("the number of views must be from 1 to 32")
        if not 64 <= min(self.size) <= max(self.size) <= min(2048, 2 * min(self.size)):
            raise ValueError("a picture's sides must be from 64 to 2048 pixels, and neither over twice the other")
        if not 0 <= (self.points or 0) <= 500_000:
            raise ValueError("the number of points must be from 0 to 500,000")

    @property
    def _name(self) -> str:
        """Returns a name with the setting in it, since settings give different houses for one seed."""
        return SIMULATED + "-smooth" * (self.defects == SETTINGS["smooth"])

    def scene(self, number: int) -> Scene:
        random, defects, conventions = np.random.default_rng([self.seed, number]), self.defects, YEARS[self.year]
        site = random_site(random, self.views, self.size, defects)
        shots = [shoot(random, site, camera) for camera in site.cameras]
        count = int(random.integers(*_USUAL_POINTS, endpoint=True)) if self.points is None else self.points
        cloud, observed = cloud_of(random, shots, count, defects)

        to_file = conventions.upright * conventions.metre
        views = []
        for shot, seen in zip(shots, observed, strict=True):
            posed = _disturbed(random, shot.camera, defects.turn_error, defects.position_error)
            camera = replace(
                posed, rotation=posed.rotation @ conventions.upright, translation=posed.translation * conventions.metre
            )
            images = pictures_of(random, site, shot, defects, self.year)
            views.append(View(f"{random.integers(16**11):011x}", camera, images, seen))

        house, offset = site.houses[0], random.normal(0, defects.registration_error, 3)
        classes = [conventions.edge_classes.index(name) for name in house.edge_names]
        truth = Wireframe.of(_stored((house.roof.vertices + offset) @ to_file), house.roof.edges, classes)
        corners = _stored((site.triangles[site.owners == 0].reshape(-1, 3) + offset) @ to_file)
        mesh = Mesh.of_triangles(corners, np.arange(len(corners)).reshape(-1, 3)) if self.year == 2024 else None
        cloud = replace(cloud, points=(cloud.points @ to_file).round(5))
        return Scene(f"{self._name}-{self.seed}-{number:05}", conventions, truth, cloud, tuple(views), mesh)

    def record(self, number: int) -> Record:
        """Returns a scene as its year holds it: a row of a table, or for 2024 a shard's members by name."""
        scene = self.scene(number)
        if self.year == 2024:
            return members_of(scene)
        # The record's own poses, beside COLMAP's, are off in 2025 and often zeroed in 2026.
        random = np.random.default_rng([self.seed, number, self.year])
        if self.year == 2025:
            return record_of(scene, [_disturbed(random, camera, 0.5, 0.2) for camera in scene.cameras])
        zeroed = random.random(self.views) < self.defects.zeroed_poses
        return record_of(scene, [None if zero else camera for camera, zero in zip(scene.cameras, zeroed, strict=True)])

    def write(
        self, folder: str | Path, count: int, *, workers: int | None = None, progress: Progress = unwatched
    ) -> Path:
        """Writes the first `count` scenes as one file in `folder`, and returns its path."""
        if count < 1:
            raise ValueError("the number of scenes must be at least 1")
        write, suffix = (write_shard, "tar.gz") if self.year == 2024 else (write_records, "parquet")
        path = Path(folder, f"{self._name}-{self.year}-seed-{self.seed}.{suffix}")
        path.parent.mkdir(parents=True, exist_ok=True)
        workers = 1 if workers is None and count < 6 else workers  # starting others would take longer
        write(parallel_map(self.record, range(count), count, workers=workers, progress=progress), path)
        return path


def _stored(points: Floats) -> Floats:
    return points.astype(np.float32).astype(np.float64)


def _disturbed(random: Generator, camera: Pinhole, degrees: float, metres: float) -> Pinhole:
    rotation = Rotation.from_rotvec(random.normal(0, degrees, 3), degrees=True).as_matrix() @ camera.rotation
    return replace(camera, rotation=rotation, translation=-rotation @ random.normal(camera.centre, metres))
