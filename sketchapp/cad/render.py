"""Shaded pictures of a mesh, with no display or OpenGL."""

import numpy as np
from PIL import Image, ImageDraw

from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.geometry.mesh import Mesh
from sketchapp.geometry.raster import Nearness, rasterise

PAPER, FACE, EDGE = (255, 255, 255), np.array([188, 210, 255]), (31, 47, 92)
LIGHT = unit(np.array([-0.35, 0.65, 0.68]))
FINER = 2  # it is drawn this many times larger, then shrunk, for smooth lines


def render(mesh: Mesh, view: Floats, size: tuple[int, int], frame: Floats | None = None) -> Image.Image:
    """Returns a picture that is fitted to the points of `frame`, in the view's own axes, or else to the mesh."""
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
    pen, width = ImageDraw.Draw(picture), max(3, picture.width // 500)
    for run in visible_runs(points[ends[drawn & facing.any(axis=1)]], nearness).reshape(-1, 4).tolist():
        pen.line(run, EDGE, width)
    return picture.reduce(FINER)


def _filled(size: Ints, corners: Floats, normals: Floats) -> tuple[Image.Image, Nearness]:
    """Returns the shaded triangles, and each pixel's nearness."""
    front = normals[:, 2] > 1e-6
    lights = np.linspace(0, 1, 255)[:, None]
    shades = (1 + 254 * np.maximum(normals[front] @ LIGHT, 0)).round().astype(np.uint8)
    shown, nearness = rasterise(corners[front], (size[0], size[1]))
    picture = Image.fromarray(np.append(shades, np.uint8(0))[shown])
    picture.putpalette(np.vstack([PAPER, FACE * (0.7 + 0.3 * lights)]).astype(np.uint8).tobytes())
    return picture.convert("RGB"), nearness


def visible_runs(lines: Floats, nearness: Nearness) -> Floats:
    """Returns the (k, 2, 2) pixels of what shows of (m, 2, 3) lines. To hide a point, all round it must be nearer."""
    runs = lines[:, 1] - lines[:, 0]
    counts = 2 + (np.linalg.norm(runs[:, :2], axis=1) / 2).astype(int)
    owners = np.repeat(np.arange(len(lines)), counts)
    steps = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
    samples = lines[owners, 0] + (steps / (counts[owners] - 1))[:, None] * runs[owners]
    x, y = (np.clip(samples[:, k].astype(int) + np.c_[[-2, 0, 2]], 0, nearness.shape[1 - k] - 1) for k in (0, 1))
    shows = nearness[y[:, None], x].min(axis=(0, 1)) <= samples[:, 2] + 2
    firsts, lasts = shows & ~(np.roll(shows, 1) & (steps > 0)), shows & ~np.roll(shows & (steps > 0), -1)
    return np.stack([samples[firsts, :2], samples[lasts, :2]], axis=1)
