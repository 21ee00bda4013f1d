"""Shaded pictures of a mesh, with no display or OpenGL."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from sketchapp.cad.mesh import Mesh
from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.kernels import kernel

PAPER, FACE, EDGE = (255, 255, 255), np.array([188, 210, 255]), (31, 47, 92)
LIGHT = unit(np.array([-0.35, 0.65, 0.68]))
FINER = 2  # it is drawn this many times larger, then shrunk, for smooth lines


def render(mesh: Mesh, view: Floats, size: tuple[int, int], frame: Floats | None = None) -> Image.Image:
    """The picture is fitted to the points of `frame`, in the view's own axes, or else to the mesh."""
    seen = mesh.vertices @ view.T
    frame = seen if frame is None else frame
    canvas = FINER * np.array(size)
    scale = 0.86 * (canvas / np.maximum(np.ptp(frame[:, :2], axis=0), 1e-300)).min()
    points = (seen - (frame.min(axis=0) + frame.max(axis=0)) / 2) * scale * [1, -1, 1] + [*canvas / 2, 0]
    normals = unit(mesh.area_vectors) @ view.T
    picture, nearness = _filled(canvas, points[mesh.triangles], normals)
    ends, beside = mesh.seams
    facing = normals[beside, 2] > 0
    drawn = (mesh.patches[beside[:, 0]] != mesh.patches[beside[:, 1]]) | (facing[:, 0] != facing[:, 1])
    _outline(picture, points[ends[drawn & facing.any(axis=1)]], nearness)
    return picture.reduce(FINER)


def _filled(size: Ints, corners: Floats, normals: Floats) -> tuple[Image.Image, Floats]:
    """The shaded triangles, and each pixel's nearness."""
    front = normals[:, 2] > 1e-6
    lights = np.linspace(0, 1, 255)[:, None]
    shades = (1 + 254 * np.maximum(normals[front] @ LIGHT, 0)).round().astype(np.uint8)
    pixels, nearness = np.zeros(size[::-1], np.uint8), np.full(size[::-1], -np.inf)
    _paint(np.ascontiguousarray(corners[front]), shades, pixels, nearness)
    picture = Image.fromarray(pixels)
    picture.putpalette(np.vstack([PAPER, FACE * (0.7 + 0.3 * lights)]).astype(np.uint8).tobytes())
    return picture.convert("RGB"), nearness


@kernel
def _paint(corners: Floats, shades: NDArray[np.uint8], pixels: NDArray[np.uint8], nearness: Floats) -> None:
    """Row by row. Triangles that share a side cut each row at the same place, so they leave no cracks."""
    height, width = pixels.shape
    for triangle in range(len(corners)):
        levels = corners[triangle, 0, 1], corners[triangle, 1, 1], corners[triangle, 2, 1]
        for row in range(max(math.ceil(min(levels)), 0), min(math.ceil(max(levels)), height)):
            left, right, left_z, right_z = np.inf, -np.inf, 0.0, 0.0
            for a, b in (0, 1), (1, 2), (2, 0):
                start, end = corners[triangle, a], corners[triangle, b]
                if start[1] > end[1]:
                    start, end = end, start
                if start[1] <= row < end[1]:
                    share = (row - start[1]) / (end[1] - start[1])
                    x, z = start[0] + share * (end[0] - start[0]), start[2] + share * (end[2] - start[2])
                    if x < left:
                        left, left_z = x, z
                    if x > right:
                        right, right_z = x, z
            for column in range(max(math.ceil(left), 0), min(math.ceil(right), width)):
                z = left_z + (column - left) / (right - left) * (right_z - left_z)
                if z > nearness[row, column]:
                    nearness[row, column], pixels[row, column] = z, shades[triangle]


def _outline(picture: Image.Image, lines: Floats, nearness: Floats) -> None:
    """A point of a line shows unless something nearer covers every pixel around it."""
    pen, width = ImageDraw.Draw(picture), max(3, picture.width // 500)
    runs = lines[:, 1] - lines[:, 0]
    counts = 2 + (np.linalg.norm(runs[:, :2], axis=1) / 2).astype(int)
    owners = np.repeat(np.arange(len(lines)), counts)
    steps = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
    samples = lines[owners, 0] + (steps / (counts[owners] - 1))[:, None] * runs[owners]
    x, y = (np.clip(samples[:, k].astype(int) + np.c_[[-2, 0, 2]], 0, picture.size[k] - 1) for k in (0, 1))
    shows = nearness[y[:, None], x].min(axis=(0, 1)) <= samples[:, 2] + 2
    firsts, lasts = shows & ~(np.roll(shows, 1) & (steps > 0)), shows & ~np.roll(shows & (steps > 0), -1)
    for ends in np.hstack([samples[firsts, :2], samples[lasts, :2]]).tolist():
        pen.line(ends, EDGE, width)
