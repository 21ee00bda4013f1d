"""What an SVG's elements paint, once groups, uses, transforms, clips and masks have been applied."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
import shapely
import shapely.affinity
import svgelements
from svgelements import Matrix
from tinycss2.color4 import parse_color

from sketchapp.formats.importing import MAX_PARTS, Budget
from sketchapp.formats.painting import Colour, Paint, Painted, Subpath, common_region, on_page, region_of, transformed
from sketchapp.formats.svg_styles import MARKERS, TRANSFORMS, Style, inherit, own_styles
from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.vectorise.vectors import CURVE_STEPS, quarter_steps

GROUPS = {"svg", "g", "a", "switch"}
SHAPES = {
    "line": svgelements.SimpleLine,
    "rect": svgelements.Rect,
    "circle": svgelements.Circle,
    "ellipse": svgelements.Ellipse,
    "polyline": svgelements.Polyline,
    "polygon": svgelements.Polygon,
}
DRAWABLE = {"use", "path", "text", "image", *GROUPS, *SHAPES}
ACROSS, DOWN = ("x", "x1", "x2", "cx", "rx", "r", "width"), ("y", "y1", "y2", "cy", "ry", "height")
PLACES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
PART_CHARACTERS = 100  # so much text counts as a part, since it is parsed again at each use
NUMBER = re.compile(r"(?=[-+.\d])[-+]?(?:\d*\.\d+|\d+)(?:[eE][-+]?\d+)?")
POLYLINE = re.compile(r"\s*M[-\d.,\sL]*")
GREY = (0.5, 0.5, 0.5)  # stands for a gradient or a pattern


class Placement(NamedTuple):
    """What an element takes from those around it."""

    style: Style
    matrix: Matrix  # to the page
    depth: int = 0
    clip: shapely.Geometry | None = None  # on the page
    clipping: bool = False  # within a clip path, where only shapes count and paint does not
    blended: bool = False  # with what lies under it


def painted_shapes(root: Element) -> list[Painted]:
    """Returns those on the page, in the order of painting, and in the page's frame with y up."""
    reader = _SvgReader(root)
    shapes = list(reader.shapes(root, Placement({}, Matrix("scale(1, -1)"))))
    return shapes if (page := reader.viewport(root)) is None else on_page(shapes, page * [1, -1])


def tag_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def link_of(element: Element) -> str:
    return element.get("href") or element.get("{http://www.w3.org/1999/xlink}href", "")


class _SvgReader:
    def __init__(self, root: Element) -> None:
        self._styles, self._budget = own_styles(root), Budget()
        self._by_id = {element.get("id"): element for element in root.iter() if element.get("id")}
        self._dots: dict[Element, bool] = {}
        self._page = [300.0, 150.0]  # what percentages are of
        self._page = _numbers(root.get("viewBox", ""))[2:] or [self._length(root, side) for side in ("width", "height")]

    def shapes(self, element: Element, outer: Placement) -> Iterator[Painted]:
        style = inherit(outer.style, self._styles[element])
        self._budget.spend(1 + sum(map(len, style.values())) // PART_CHARACTERS, outer.depth)
        if style.get("display") == "none" or _is_zero(style, "opacity") or tag_of(element) not in DRAWABLE:
            return
        blended = _is_faint(style, "opacity") or style.get("mix-blend-mode", "normal") != "normal"
        own = outer._replace(style=style, depth=outer.depth + 1, blended=outer.blended or blended)
        own = own._replace(matrix=self._transform(element, own) * outer.matrix)
        if tag_of(element) == "use":
            own = own._replace(
                matrix=Matrix.translate(self._length(element, "x"), self._length(element, "y")) * own.matrix
            )
        for link in ("clip-path", "mask"):
            own = own._replace(clip=self._clipped(element, style.get(link, ""), own))
        yield from self._content(element, own)

    def _content(self, element: Element, own: Placement) -> Iterator[Painted]:
        tag = tag_of(element)
        if tag == "use":
            target = self._by_id.get(link_of(element).removeprefix("#")) if link_of(element)[:1] == "#" else None
            if target is not None and tag_of(target) == "symbol":
                style = inherit(own.style, self._styles[target])
                yield from self._children(
                    target, own._replace(style=style, matrix=self._fit(element, target) * own.matrix)
                )
            elif target is not None:
                yield from self.shapes(target, own)
        elif tag == "svg" and (
            own.depth > 1 or element.get("preserveAspectRatio") == "none"
        ):  # else it keeps its shape
            shift = Matrix.translate(self._length(element, "x"), self._length(element, "y"))
            yield from self._children(element, own._replace(matrix=self._fit(element, element) * shift * own.matrix))
        elif tag in GROUPS:
            yield from self._children(element, own)
        elif (tag == "path" or tag in SHAPES) and own.style.get("visibility", "visible") == "visible":
            yield from self._shape(element, own)

    def _children(self, parent: Element, own: Placement) -> Iterator[Painted]:
        children = [child for child in parent if "requiredExtensions" not in child.attrib]
        if tag_of(parent) == "switch":  # the first that an English viewer would show, or else the first of all
            children = sorted((child for child in children if tag_of(child) in DRAWABLE), key=_is_foreign)[:1]
        self._budget.spend(len(parent) - len(children))
        for child in children:
            yield from self.shapes(child, own)

    def _shape(self, element: Element, own: Placement) -> Iterator[Painted]:
        style, matrix = own.style, own.matrix
        stroke, fill = _paint(style, "stroke", "none"), _paint(style, "fill", "black")
        if stroke is None and fill is None and not own.clipping:
            return
        pattern = _numbers(style.get("stroke-dasharray", "")) * 2  # an odd list swaps dashes and gaps as it repeats
        width = (
            _pixels(style.get("stroke-width", "1"), math.hypot(*self._page) / 2**0.5) * abs(matrix.determinant) ** 0.5
        )
        pen = Paint(stroke, width if stroke else 0.0, any(gap > 0 for gap in pattern[1::2]), fill)
        start, middle, end = (self._is_head(style.get(marker, ""), own.depth) for marker in MARKERS)
        affine = np.array([(matrix.a, matrix.b), (matrix.c, matrix.d), (matrix.e, matrix.f)], float)
        even_odd = style.get("clip-rule" if own.clipping else "fill-rule") == "evenodd"
        subpaths = transformed(self._subpaths(element), affine)
        opaque = fill is not None and not own.blended and self._has_opaque_fill(style)
        yield Painted(subpaths, pen, even_odd, own.clip, (start or end) and not middle, opaque)

    def _has_opaque_fill(self, style: Style) -> bool:
        """A gradient is opaque if all of its stops are. A pattern is taken to have gaps."""
        fill = style.get("fill", "black")
        if not fill.startswith("url"):
            return not _is_faint(style, "fill-opacity", fill)
        if (source := self._linked(fill)) is not None and not len(source):
            source = self._linked(link_of(source))
        stops = [] if source is None else [self._styles[stop] for stop in source.iterfind("{*}stop")]
        self._budget.spend(len(stops) // PART_CHARACTERS)
        faint = (_is_faint(stop, "stop-opacity", stop.get("stop-color", "black")) for stop in stops)
        return bool(stops) and not any(faint) and not _is_faint(style, "fill-opacity")

    def _subpaths(self, element: Element) -> list[Subpath]:
        data = element.get("d", "") + element.get("points", "")
        self._budget.spend(least := _fewest_segments(data))  # before the slow work of parsing it
        is_polyline = tag_of(element) == "polyline" or (tag_of(element) == "path" and POLYLINE.fullmatch(data))
        if is_polyline and len(numbers := _numbers(data)) % 2 == 0:
            points = np.reshape(numbers, (-1, 2))  # a pen's stroke, read ten times as fast as by the full parser
            sides = np.stack([points[:-1], points[1:]], axis=1)[np.diff(points, axis=0).any(axis=1)]
            return [list(sides)] if len(sides) else []
        if tag_of(element) == "path":
            outline = svgelements.Path(data)
        else:
            values = {name: self._length(element, name) for name in (*ACROSS, *DOWN) if name in element.attrib}
            outline = SHAPES[tag_of(element)]({**values, "points": data}).segments()
        self._budget.spend(max(0, len(outline) - least))
        subpaths: list[Subpath] = [[]]
        for segment in outline:
            if isinstance(segment, svgelements.Move):
                subpaths.append([])
            elif isinstance(segment, svgelements.Arc):
                subpaths[-1] += [np.array(segment.npoint(steps), float) for steps in quarter_steps(segment.sweep)]
            elif not isinstance(segment, svgelements.Linear):
                subpaths[-1].append(np.array(segment.npoint(CURVE_STEPS), float))
            elif segment.start != segment.end:
                subpaths[-1].append(np.array([tuple(segment.start), tuple(segment.end)], float))
        return [segments for segments in subpaths if segments]

    # Frames

    def viewport(self, root: Element) -> Floats | None:
        """Returns two corners of what a viewer shows, in the frame of the shapes. None if the file gives no size."""
        size = [self._length(root, side) or whole for side, whole in zip(("width", "height"), self._page, strict=True)]
        if min(*size, *self._page) <= 0 or ("viewBox" not in root.attrib and "%" in root.get("width", "%")):
            return None
        back = Matrix() if root.get("preserveAspectRatio") == "none" else ~self._fit(root, root)
        return np.array([tuple(back.point_in_matrix_space(corner)) for corner in ((0, 0), size)], float)

    def _transform(self, element: Element, own: Placement) -> Matrix:
        """CSS's transform properties together, about their origin."""
        given = {name: own.style[name] for name in TRANSFORMS if own.style.get(name, "none") != "none"}
        if not given:
            return Matrix()
        text = " ".join(value if name == "transform" else f"{name}({value})" for name, value in given.items())
        corner, size = np.zeros(2), np.array(self._page)
        if own.style.get("transform-box", "view-box") != "view-box":
            corner, size = self._bounds(element, own)
        words = [*own.style.get("transform-origin", "0 0").lower().split()[:2], "center"][:2]
        if words[0] in ("top", "bottom") or words[1] in ("left", "right"):
            words.reverse()
        origin = corner + [_pixels(PLACES.get(word, word), whole) for word, whole in zip(words, size, strict=True)]
        matrix = Matrix(text, ppi=96, width=size[0], height=size[1], font_size=16, font_height=8)
        return Matrix.translate(*-origin) * matrix * Matrix.translate(*origin)

    def _bounds(self, element: Element, own: Placement) -> tuple[Floats, Floats]:
        """The corner and the size of the box around its content, in its own frame."""
        points = _points_of(self._content(element, own._replace(matrix=Matrix(), clip=None)))
        return (points.min(axis=0), np.ptp(points, axis=0)) if len(points) else (np.zeros(2), np.zeros(2))

    def _fit(self, frame: Element, content: Element) -> Matrix:
        """What fits the content's view box to the frame's size."""
        if len(box := _numbers(content.get("viewBox", ""))) != 4:
            return Matrix()
        sides = zip(("width", "height"), self._page, strict=True)
        size = [self._length(frame, side) or self._length(content, side) or whole for side, whole in sides]
        return Matrix(svgelements.Viewbox.viewbox_transform(0, 0, *size, *box, content.get("preserveAspectRatio")))

    def _length(self, element: Element, name: str) -> float:
        return _pixels(element.get(name, "0"), self._page[name in DOWN])

    # Clips, masks and markers

    def _linked(self, value: str) -> Element | None:
        return self._by_id.get(value.partition("#")[2].rstrip("\"') "))

    def _clipped(self, element: Element, link: str, own: Placement) -> shapely.Geometry | None:
        """The element's clip, narrowed by a clip path or by the light parts of a mask."""
        source = self._linked(link)
        if source is None or tag_of(source) not in ("clipPath", "mask"):
            return own.clip
        is_mask, style, matrix = tag_of(source) == "mask", self._styles[source], own.matrix
        if source.get("maskContentUnits" if is_mask else "clipPathUnits") == "objectBoundingBox":
            corner, size = self._bounds(element, own)
            matrix = Matrix(size[0], 0, 0, size[1], *corner) * matrix
        inner = Placement(style, matrix, own.depth + 1, clipping=not is_mask)
        inner = inner._replace(matrix=self._transform(source, inner) * matrix)
        region, by_lightness = shapely.Polygon(), is_mask and style.get("mask-type") != "alpha"
        for shape in self._children(source, inner):
            dark = by_lightness and max(shape.pen.fill or shape.pen.colour or GREY) < 0.5
            area = common_region(shape.clip, region_of(shape.subpaths, shape.even_odd))
            region = region.difference(area) if dark else region.union(area)
            self._budget.spend(int(shapely.get_num_coordinates(region)) // PART_CHARACTERS)
        if is_mask and region.is_empty:  # it is made of a picture, of text or of strokes
            return own.clip
        self._budget.spend(1, inner.depth)
        outer = self._clipped(element, style.get("clip-path", ""), own._replace(depth=inner.depth))
        return common_region(outer, region)

    def _is_head(self, link: str, depth: int) -> bool:
        """Whether a marker is an arrowhead or a tick. A dot, a square or a cross is the same after a quarter turn."""
        if (marker := self._linked(link)) is None:
            return False
        if marker not in self._dots:
            self._dots[marker] = True  # for a marker that marks itself
            points = _points_of(self._children(marker, Placement(self._styles[marker], Matrix(), depth + 1)))
            if len(points):
                hull = shapely.multipoints(points).convex_hull
                turned = shapely.affinity.rotate(hull, 90, origin="centroid")
                self._dots[marker] = hull.hausdorff_distance(turned) <= 0.08 * diagonal(points)
        return not self._dots[marker]


def _points_of(shapes: Iterator[Painted]) -> Floats:
    return np.concatenate([np.empty((0, 2)), *(part for shape in shapes for path in shape.subpaths for part in path)])


def _is_foreign(element: Element) -> bool:
    return not re.search(r"(^|,)\s*en\b", element.get("systemLanguage", "en"), re.IGNORECASE)


def _numbers(text: str) -> list[float]:
    return [float(number) for number in NUMBER.findall(text)]


def _pixels(length: str, whole: float) -> float:
    return float(svgelements.Length(length).value(ppi=96, relative_length=float(whole), font_size=16, font_height=8))


def _fewest_segments(data: str) -> int:
    """Returns a lower bound on the segments of a path or a list of points.

    A command may repeat unwritten; only curves take more than two numbers.
    """
    numbers = sum(1 for _ in islice(NUMBER.finditer(data), 8 * MAX_PARTS))
    commands = sum(map(data.lower().count, "mlhvcsqtaz"))
    return max(commands, numbers // (7 if re.search("(?i)[csqa]", data) else 2), len(data) // PART_CHARACTERS)


def _is_zero(style: Style, *names: str) -> bool:
    return any(_numbers(style[name])[:1] == [0] for name in names if name in style)


def _is_faint(style: Style, opacity: str, colour: str = "black") -> bool:
    """Whether the named opacity, or the colour's own alpha, is under 1."""
    value = style.get(opacity, "1")
    return [*_numbers(value), 1][0] < (100 if "%" in value else 1) or _alpha(colour) < 1


@lru_cache(256)
def _alpha(paint: str) -> float:
    return getattr(parse_color(paint), "alpha", 1)


def _paint(style: Style, paint: str, default: str) -> Colour | None:
    """Returns the colour, or None if nothing would be seen."""
    if _is_zero(style, f"{paint}-opacity", f"{paint}-width"):
        return None
    value = style.get(paint, default)
    return _colour(style.get("color", "black") if value.lower() == "currentcolor" else value)


@lru_cache(256)
def _colour(paint: str) -> Colour | None:
    colour = parse_color(paint)
    if paint.lower() == "none" or _alpha(paint) == 0:
        return None
    return colour.to("srgb").coordinates if getattr(colour, "space", None) in ("srgb", "hsl", "hwb") else GREY
