"""Round solids as the exact paths of their drawings, with y down, and ways to draw those by hand and in pixels."""

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFilter
from scipy.ndimage import gaussian_filter1d

from sketchapp.vectorise.ink import InkStroke, resampled


def rim(centre, radii, first=0, last=360, hidden=False):
    angles = np.radians(np.linspace(first, last, 1 + abs(last - first) // 3))
    return InkStroke(np.add(centre, np.c_[np.cos(angles), np.sin(angles)] * radii), hidden)


def line(*points, hidden=False):
    return InkStroke(np.array(points, float), hidden)


def cylinder(x=200, top=90, radius=130, height=240, dashed=True):
    radii = (radius, 0.4 * radius)
    sides = [line((x + way * radius, top), (x + way * radius, top + height)) for way in (-1, 1)]
    back = [rim((x, top + height), radii, 180, 360, hidden=True)] if dashed else []
    return [rim((x, top), radii), *sides, rim((x, top + height), radii, 0, 180), *back]


def tube():
    bore = [line((x, 90), (x, 330), hidden=True) for x in (130, 270)]
    return [*cylinder(), rim((200, 90), (70, 28)), rim((200, 330), (70, 28), hidden=True), *bore]


def vase():
    """Half of its profile, closed along its axis."""
    heights = np.linspace(0, 400, 201)
    wall = np.c_[150 + 45 * np.sin(heights / 55) + heights / 10, 30 + heights]
    return [InkStroke(wall), line(wall[-1], (40, 430), (40, 30), wall[0])]


def by_hand(strokes, seed, wobble=1.5):
    """Each stroke wavers and is a little out of place."""
    random, drawn = np.random.default_rng(seed), []
    for stroke in strokes:
        path = resampled(stroke.path, 3.0)
        drift = gaussian_filter1d(random.normal(size=(len(path) + 160, 2)), 16, axis=0)[80:-80] * 7.5
        drawn.append(InkStroke(path + wobble * (drift + random.normal(size=2)), stroke.hidden))
    return drawn


def as_svg(strokes, width=1.5, more=""):
    paths = "".join(
        f'<path d="M{" L".join(f"{x:.4f},{y:.4f}" for x, y in each.path)}"'
        + (' stroke-dasharray="8 5"/>' if each.hidden else "/>")
        for each in strokes
    )
    body = f'<g fill="none" stroke="black" stroke-width="{width}">{paths}{more}</g>'
    return f'<svg xmlns="http://www.w3.org/2000/svg">{body}</svg>'.encode()


def scanned(strokes, width=2.0, size=(420, 420), fine=4):
    image = Image.new("L", (fine * size[0], fine * size[1]), 245)
    pen = ImageDraw.Draw(image)
    for stroke in strokes:
        points, radius = fine * resampled(stroke.path, 0.4), fine * width * (0.35 if stroke.hidden else 0.5)
        for x, y in points[np.arange(len(points)) % 33 < 21] if stroke.hidden else points:
            pen.ellipse([x - radius, y - radius, x + radius - 0.5, y + radius - 0.5], fill=30)
    return image.reduce(fine).filter(ImageFilter.GaussianBlur(0.5)).convert("RGB")


def paths_of(drawing, hidden):
    lines = drawing.vertices[drawing.edges[drawing.hidden == hidden]]
    return [*lines, *(arc.path(0.01) for arc in drawing.arcs if arc.hidden == hidden)]


def apart(first, second, share=1.0):
    """How far two lists of paths stray from each other, at the most or over a share of their length."""
    distances = [
        shapely.distance(shapely.MultiLineString(b), shapely.points(np.vstack([resampled(path, 1.0) for path in a])))
        for a, b in ((first, second), (second, first))
    ]
    return np.quantile(np.concatenate(distances), share)
