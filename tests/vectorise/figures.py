"""Simulated figures of known drawings, in the pens, fills and noise of books, scans and photographs."""

import io
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from sketchapp.geometry.arrays import diagonal, unit
from sketchapp.geometry.drawing import Drawing

INKS = [(0, 0, 0), (0, 0, 0), (40, 40, 45), (15, 60, 80), (20, 40, 160), (170, 30, 30), (90, 90, 90)]
FILLS = [(200, 200, 210), (170, 205, 235), (250, 220, 150), (180, 225, 180), (235, 235, 235)]
CABINET = Drawing.checked(  # a box, with its hidden corner and lines last
    [(0, 0), (200, 0), (200, 120), (0, 120), (260, 45), (260, 165), (60, 165), (60, 45)],
    [(0, 1), (1, 2), (2, 3), (3, 0), (1, 4), (4, 5), (5, 6), (2, 5), (3, 6), (0, 7), (7, 4), (7, 6)],
    [False] * 9 + [True] * 3,
)


@dataclass
class Style:
    size: int = 600  # the figure's diagonal, in pixels
    pen: float = 2.5
    ink: tuple = (0, 0, 0)
    dashes: tuple | None = (4, 3)  # on and off, in pens; None draws hidden lines like the rest
    hidden_pen: float = 1.0  # as a share of the pen
    hidden_fade: float = 0.0
    fill: tuple | None = None
    dots: bool = False  # at the corners
    labels: bool = False
    dimensions: bool = False
    wobble: float = 0.0  # of a line's length
    medium: str = "clean"  # or scan, photograph

    @classmethod
    def random(cls, rng):
        def pick(*choices):
            return choices[rng.integers(len(choices))]

        size = int(np.exp(rng.uniform(np.log(350), np.log(1500))))
        return cls(
            size=size,
            pen=max(1.2, size * rng.uniform(0.002, 0.007)),
            ink=pick(*INKS),
            dashes=pick(None, (4, 3), (3, 2), (6, 3), (5, 4), (1, 2)),
            hidden_pen=pick(1, 1, 0.7),
            hidden_fade=pick(0, 0, 0.45),
            fill=pick(None, pick(*FILLS)),
            dots=rng.random() < 0.15,
            labels=rng.random() < 0.5,
            dimensions=rng.random() < 0.3,
            medium=pick("clean", "clean", "scan", "photograph"),
        )


def clearest_view(solid, rng):
    """A drawing from above with its hidden lines dashed, and the nearness of its corners; the best of twenty."""
    views = [solid.seen(rng.uniform(0, 360), rng.uniform(15, 45)) for _ in range(20)]
    seen = max(views, key=lambda view: _clearance(view[:, :2], solid.edges))
    return view_of(solid, seen)


def view_of(solid, seen):
    edges = solid.edges
    samples = seen[edges[:, 0]] + np.linspace(0.1, 0.9, 5)[:, None, None] * np.diff(seen[edges], axis=1)[:, 0]
    covered = np.zeros(samples.shape[:2], bool)
    for outline, *_ in solid.faces:
        corners = seen[outline]
        normal = np.cross(corners, np.roll(corners, -1, axis=0)).sum(axis=0)
        behind = (corners[0] - samples) @ normal * np.sign(normal[2]) > 1e-5 * np.linalg.norm(normal)
        covered |= behind & shapely.contains_xy(shapely.Polygon(corners[:, :2]), samples[..., 0], samples[..., 1])
    return Drawing.checked(seen[:, :2], edges, covered.mean(axis=0) > 0.5)


def _clearance(points, edges):
    gaps = shapely.distance(shapely.points(points)[:, None], shapely.linestrings(points[edges]))
    gaps[edges.T, np.arange(len(edges))] = np.inf
    return gaps.min() / diagonal(points)


def render(drawing, style, rng, faces=()):
    """The picture, and the drawing as it lies in it: in pixels from the bottom left corner."""
    points = (drawing.vertices - drawing.vertices.min(axis=0)) * style.size / diagonal(drawing.vertices)
    points += 0.13 * style.size + rng.random(2)
    width, height = np.ceil(points.max(axis=0) + 0.13 * style.size).astype(int)
    sheet = _Sheet(width, height, 3 if style.size < 900 else 2)
    for outline, *_ in faces if style.fill else ():
        shade = rng.uniform(0.78, 1.0)
        sheet.polygon(points[outline], (*(int(shade * level) for level in style.fill), 150))
    hidden = drawing.hidden & (style.dashes is not None)
    faded = tuple(int(level + (255 - level) * style.hidden_fade) for level in style.ink)
    for ends in points[drawing.edges[hidden]]:
        sheet.dashed(ends, faded, max(1, style.pen * style.hidden_pen), np.multiply(style.dashes, max(style.pen, 2)))
    for ends in points[drawing.edges[~hidden]]:
        sheet.line(_by_hand(ends, style, rng), style.ink, style.pen)
    _annotate(sheet, points, drawing.edges, style, rng)
    return aged(sheet.finished(), style, rng), Drawing(points, drawing.edges, hidden)


def _by_hand(ends, style, rng):
    if not style.wobble:
        return ends
    ends = ends + rng.normal(size=(2, 2)) * min(0.4 * style.wobble * style.size, 0.03 * diagonal(ends))
    along, t = ends[1] - ends[0], np.linspace(0, 1, 24)[:, None]
    bow = sum(rng.normal() * np.sin(np.pi * wave * t) / wave**1.5 for wave in (1, 2, 3))
    return ends[0] + t * along + style.wobble * bow * along[::-1] * [1, -1]


def _annotate(sheet, points, edges, style, rng):
    hull = cv2.convexHull(points.astype(np.float32), returnPoints=False).ravel().tolist()
    centre, text = points.mean(axis=0), max(11, 0.045 * style.size)
    for point in points if style.dots else ():
        sheet.dot(point, 2 * style.pen, style.ink)
    for letter, corner in zip("ABDEFHKMPR", hull if style.labels else (), strict=False):
        sheet.text(points[corner] + 1.1 * text * unit(points[corner] - centre), letter, text)
    rim = [edge for edge in edges.tolist() if set(edge) <= set(hull) and abs(np.diff([*map(hull.index, edge)])) == 1]
    for ends in points[np.array(rim[:2] if style.dimensions else [], int).reshape(-1, 2)]:
        along = unit(ends[1] - ends[0])
        out = along[::-1] * [1, -1]
        out *= np.sign(out @ (ends[0] - centre)) * 0.06 * style.size
        thin = max(1, style.pen * rng.choice([0.6, 1]))
        sheet.line(ends + out, (0, 0, 0), thin)
        for tip, way in zip(ends + out, (along, -along), strict=True):
            wing = 2.2 * style.pen * unit(out)
            sheet.polygon([tip, tip + 7 * style.pen * way + wing, tip + 7 * style.pen * way - wing], (0, 0, 0))
            if not style.labels:
                sheet.line([tip - 0.8 * out, tip + 0.25 * out], (0, 0, 0), thin)
        sheet.text(ends.mean(axis=0) + 1.7 * out, f"{rng.integers(2, 99)} cm", text)


def aged(picture, style, rng):
    if style.medium == "clean":
        return picture
    levels = cv2.GaussianBlur(np.asarray(picture), (0, 0), rng.uniform(0.4, 0.4 + 0.25 * style.pen)).astype(np.float32)
    height, width = levels.shape[:2]
    if style.medium == "photograph":
        light = cv2.resize(rng.uniform(0.45, 0.95, (3, 3)), (width, height), interpolation=cv2.INTER_CUBIC)
        y, x = np.ogrid[:height, :width]
        shadow = 1 - 0.15 * (1 + np.tanh((x + rng.normal() * (y - height / 2) - width / 2) / (0.03 * width)))
        levels *= (light * shadow).astype(np.float32)[..., None] * np.float32([1, 0.96, 0.86])
    else:
        specks = rng.integers([height, width], size=(60, 2))
        levels[specks[:, 0], specks[:, 1]] = 60
    levels += rng.standard_normal((height, width, 1), np.float32) * rng.uniform(2, 8)
    stored = io.BytesIO()
    Image.fromarray(levels.clip(0, 255).astype(np.uint8)).save(stored, "JPEG", quality=int(rng.integers(55, 92)))
    return Image.open(stored)


class _Sheet:
    """Drawn larger and then reduced, to smooth the lines. y is up."""

    def __init__(self, width, height, zoom):
        self._image, self._zoom, self._height = Image.new("RGB", (width * zoom, height * zoom), "white"), zoom, height
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def _place(self, points):
        return [(x * self._zoom - 0.5, (self._height - y) * self._zoom - 0.5) for x, y in points]

    def polygon(self, points, colour):
        self._draw.polygon(self._place(points), colour)

    def dot(self, point, radius, colour):
        self._draw.circle(self._place([point])[0], radius * self._zoom, colour)

    def line(self, points, colour, pen):
        self._draw.line(self._place(points), colour, round(pen * self._zoom), "curve")
        for end in (points[0], points[-1]):
            self.dot(end, 0.45 * pen, colour)

    def dashed(self, ends, colour, pen, pattern):
        length, way = diagonal(ends), unit(ends[1] - ends[0])
        for start in np.arange(0, length, pattern.sum()):
            dash = ends[0] + np.outer([start, min(start + pattern[0], length)], way)
            self._draw.line(self._place(dash), colour, round(pen * self._zoom))

    def text(self, point, words, size):
        self._draw.text(self._place([point])[0], words, "black", ImageFont.load_default(size * self._zoom), "mm")

    def finished(self):
        return self._image.reduce(self._zoom)


def same_graph(found, truth, within=0.02):
    """The same corners, to a share of the diagonal, joined by the same lines with the same dashes."""
    if found.vertices.shape != truth.vertices.shape:
        return False
    distances = cdist(found.vertices, truth.vertices)
    rows, match = linear_sum_assignment(distances)

    def lines(edges, hidden):
        return {(frozenset(edge), flag) for edge, flag in zip(edges.tolist(), hidden.tolist(), strict=True)}

    near = distances[rows, match].max() <= within * diagonal(truth.vertices)
    return bool(near) and lines(match[found.edges], found.hidden) == lines(truth.edges, truth.hidden)
