"""What a flawless camera would see of a site."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

from sketchapp.geometry.arrays import Flags, Floats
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
        """Each point's pixel, whether no building hides it, and whether no tree does either."""
        pixels, depths = self.camera.project(points)
        inside = (depths > 0) & (pixels >= 0).all(axis=-1) & (pixels < self.camera.size).all(axis=-1)
        columns, rows = np.clip(pixels, 1, np.subtract(self.camera.size, 2)).astype(int).T
        # A point on an edge shares its pixel with the surfaces on both sides, so the farthest around it decides.
        around = (rows + np.array([[0], [-1], [1], [0], [0]]), columns + np.array([[0], [0], [0], [-1], [1]]))
        exposed = inside & (depths < self.bare[around].max(axis=0) + 0.15)
        return pixels, exposed, exposed & (depths < self.depth[rows, columns] + 0.5)


def smooth_noise(random: Generator, size: tuple[int, int], cells: float) -> Picture:
    """Of about unit variance, with `cells` independent values across the picture."""
    shape = max(2, round(cells * size[1] / size[0])), max(2, round(cells))
    coarse = Image.fromarray(random.standard_normal(shape, np.float32) * np.float32(1.5))
    return np.asarray(coarse.resize(size, Image.Resampling.BILINEAR))


def shoot(random: Generator, site: BuildingSite, camera: Pinhole) -> Shot:
    width, height = camera.size
    # Inverse depth is linear over the picture for any plane, here the ground.
    slope = -(camera.rotation.T @ np.linalg.inv(camera.intrinsics))[2] / camera.centre[2]
    ground = np.add.outer(slope[1] * (np.arange(height) + 0.5) + slope[2], slope[0] * (np.arange(width) + 0.5))
    nearness = np.maximum(ground, 1 / SKY).astype(np.float32)
    classes, owners = np.zeros((2, height, width), np.uint8)

    seen = (site.triangles @ camera.rotation.T + camera.translation) @ camera.intrinsics.T
    normals = np.cross(np.roll(seen, -1, axis=1), np.roll(seen, -2, axis=1))
    volumes = np.einsum("ij,ij->i", seen[:, 0], normals[:, 0])
    shown = np.where((site.classes == CLASS["roof"]) & (volumes > 0), CLASS["soffit"], site.classes)
    pixels = seen[..., :2] / np.maximum(seen[..., 2:], 1e-6)
    boxes = np.clip(np.stack([pixels.min(axis=1), pixels.max(axis=1) + 1], axis=1), 0, camera.size).astype(np.int64)
    drawn = (seen[..., 2].max(axis=1) > 0) & (np.abs(volumes) > 1e-6)
    weights = normals[drawn] / volumes[drawn, None, None]
    _fill_triangles(weights, boxes[drawn], shown[drawn], site.owners[drawn] + 1, nearness, classes, owners)

    bare = 1 / nearness
    depth = bare.copy()
    middles, distances = camera.project(site.crowns[:, :3])
    balls = np.column_stack([middles, distances, site.crowns[:, 3]])[distances > 1]
    _fill_balls(balls, camera.intrinsics[0, 0], smooth_noise(random, camera.size, 90), depth)
    return Shot(camera, bare, depth, classes, owners)


@kernel
def _fill_triangles(
    weights: Floats, boxes: NDArray, shown: NDArray, houses: NDArray, nearness: Picture, classes: Labels, owners: Labels
) -> None:
    """`weights` turns a pixel into its barycentric coordinates over depth, which needs no clipping behind the lens."""
    for triangle in range(len(weights)):
        w = weights[triangle]
        for row in range(boxes[triangle, 0, 1], boxes[triangle, 1, 1]):
            for column in range(boxes[triangle, 0, 0], boxes[triangle, 1, 0]):
                x, y = column + 0.5, row + 0.5
                a = w[0, 0] * x + w[0, 1] * y + w[0, 2]
                b = w[1, 0] * x + w[1, 1] * y + w[1, 2]
                c = w[2, 0] * x + w[2, 1] * y + w[2, 2]
                if a >= 0 and b >= 0 and c >= 0 and a + b + c > nearness[row, column]:
                    nearness[row, column] = a + b + c
                    classes[row, column], owners[row, column] = shown[triangle], houses[triangle]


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
