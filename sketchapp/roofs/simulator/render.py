"""What a flawless camera would see of a site."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

from sketchapp.geometry.arrays import Flags, Floats
from sketchapp.geometry.raster import rasterise_in_perspective
from sketchapp.kernels import kernel
from sketchapp.roofs.scene import Pinhole
from sketchapp.roofs.simulator.site import CLASS, BuildingSite

Picture = NDArray[np.float32]  # (height, width)
Labels = NDArray[np.uint8]

SKY = 200.0  # metres; the ground ends here too


@dataclass(frozen=True, eq=False)
class Shot:
    camera: Pinhole
    bare: Picture  # depth, were there no trees
    depth: Picture
    classes: Labels  # gestalt, were there no trees
    owners: Labels  # one more than the house's number; 0 for the ground and the sky

    @property
    def foliage(self) -> Flags:
        return self.depth < self.bare

    def look_at(self, points: Floats) -> tuple[Floats, Flags, Flags]:
        """Returns each point's pixel, whether no building hides it, and whether no tree does either."""
        pixels, depths = self.camera.project(points)
        inside = (depths > 0) & (pixels >= 0).all(axis=-1) & (pixels < self.camera.size).all(axis=-1)
        columns, rows = np.clip(pixels, 1, np.subtract(self.camera.size, 2)).astype(int).T
        # A point on an edge shares its pixel with the surfaces on both sides, so the farthest around it decides.
        around = (rows + np.array([[0], [-1], [1], [0], [0]]), columns + np.array([[0], [0], [0], [-1], [1]]))
        exposed = inside & (depths < self.bare[around].max(axis=0) + 0.15)
        return pixels, exposed, exposed & (depths < self.depth[rows, columns] + 0.5)


def smooth_noise(random: Generator, size: tuple[int, int], cells: float) -> Picture:
    """Returns noise of about unit variance, with `cells` independent values across the picture."""
    shape = max(2, round(cells * size[1] / size[0])), max(2, round(cells))
    coarse = Image.fromarray(random.standard_normal(shape, np.float32) * np.float32(1.5))
    return np.asarray(coarse.resize(size, Image.Resampling.BILINEAR))


def shoot(random: Generator, site: BuildingSite, camera: Pinhole) -> Shot:
    width, height = camera.size
    # Inverse depth is linear over the picture for any plane, here the ground.
    slope = -(camera.rotation.T @ np.linalg.inv(camera.intrinsics))[2] / camera.centre[2]
    ground = np.add.outer(slope[1] * (np.arange(height) + 0.5) + slope[2], slope[0] * (np.arange(width) + 0.5))
    nearness = np.maximum(ground, 1 / SKY).astype(np.float32)

    seen = (site.triangles @ camera.rotation.T + camera.translation) @ camera.intrinsics.T
    shown = rasterise_in_perspective(seen, nearness)
    from_below = (site.classes == CLASS["roof"]) & (np.linalg.det(seen) > 0)
    classes = np.append(np.where(from_below, CLASS["soffit"], site.classes), 0).astype(np.uint8)[shown]
    owners = np.append(site.owners + 1, 0).astype(np.uint8)[shown]

    bare = 1 / nearness
    depth = bare.copy()
    middles, distances = camera.project(site.crowns[:, :3])
    balls = np.column_stack([middles, distances, site.crowns[:, 3]])[distances > 1]
    _fill_balls(balls, camera.intrinsics[0, 0], smooth_noise(random, camera.size, 90), depth)
    return Shot(camera, bare, depth, classes, owners)


@kernel
def _fill_balls(balls: Floats, focal: float, leaves: Picture, depth: Picture) -> None:
    for ball in range(len(balls)):
        x, y, distance, radius = balls[ball, 0], balls[ball, 1], balls[ball, 2], balls[ball, 3]
        span = focal * radius / distance
        for row in range(max(0, int(y - 1.3 * span)), min(depth.shape[0], int(y + 1.3 * span))):
            for column in range(max(0, int(x - 1.3 * span)), min(depth.shape[1], int(x + 1.3 * span))):
                inside = 1 - ((column - x) ** 2 + (row - y) ** 2) / span**2 + 0.25 * leaves[row, column]
                if inside > 0:
                    depth[row, column] = min(depth[row, column], max(distance - radius * np.sqrt(inside), 0.5))
