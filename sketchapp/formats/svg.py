"""SVG drawings. Only the file itself is read: links, pictures, fonts and scripts in it are never followed."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

import numpy as np
import svgelements
from svgelements import Matrix
from tinycss2.color4 import parse_color

from sketchapp.document.document import Document
from sketchapp.formats.importing import MAX_PARTS, MAX_VECTOR_BYTES, Budget, Refusal, document_of
from sketchapp.formats.reading import content_of, named
from sketchapp.formats.svg_styles import Style, inherit, own_styles
from sketchapp.geometry.arrays import Floats
from sketchapp.vectorise import vectors
from sketchapp.vectorise.outlined import FilledShape

GROUPS = {"svg", "g", "a", "switch"}
SHAPES = {
    "line": svgelements.SimpleLine,
    "rect": svgelements.Rect,
    "circle": svgelements.Circle,
    "ellipse": svgelements.Ellipse,
    "polyline": svgelements.Polyline,
    "polygon": svgelements.Polygon,
}
ACROSS, DOWN = ("x", "x1", "x2", "cx", "rx", "r", "width"), ("y", "y1", "y2", "cy", "ry", "height")
PART_CHARACTERS = 100  # so much text counts as a part, since it is parsed again at each use
NUMBER = re.compile(r"(?=[-+.\d])[-+]?(?:\d*\.\d+|\d+)(?:[eE][-+]?\d+)?")


def read_svg(path: Path) -> Document:
    """Raises ValueError, naming the file and the cause, if it is damaged, too large or shows no drawing."""
    with named(path):
        return decode_svg(content_of(path, MAX_VECTOR_BYTES))


def decode_svg(content: bytes) -> Document:
    root = _parse(content.lstrip(b" \t\r\n"))
    try:
        with np.errstate(invalid="ignore", over="ignore"):  # wild numbers are refused below
            reader = _SvgReader(root)
            paths = list(reader.paths(root, {}, Matrix("scale(1, -1)"), 0))
    except Refusal:
        raise
    except (ValueError, IndexError, TypeError, AttributeError, ArithmeticError, RecursionError):
        raise ValueError("the SVG has a damaged path, transform or style") from None
    if not paths and root.find(".//{*}image") is not None:
        raise ValueError("it holds a picture, not lines: open the picture itself")
    return document_of(vectors.trace_paths(paths, reader.shapes))


def _parse(content: bytes) -> Element:
    """A first pass builds nothing. Illustrator declares short plain entities, so only those are let through."""
    budget, depth, references = Budget(), [0], content.count(b"&")

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or is_parameter or "&" in value or "<" in value or len(value) * references > MAX_VECTOR_BYTES:
            raise ValueError(f"its entity {name!r:.40} refers to other text or is too long, and is not expanded")

    def nest(step: int) -> None:
        depth[0] += step
        budget.spend(step > 0, depth[0])

    survey = expat.ParserCreate()
    survey.EntityDeclHandler = declare
    survey.StartElementHandler, survey.EndElementHandler = lambda *_: nest(1), lambda _: nest(-1)
    try:
        survey.Parse(content, True)
        root = ElementTree.fromstring(content)
    except (expat.ExpatError, ElementTree.ParseError, LookupError) as error:
        raise ValueError(f"the SVG is cut short or damaged ({error})") from None
    if _tag(root) != "svg":
        raise ValueError(f"not an SVG: it starts with <{_tag(root):.40}>")
    return root


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _numbers(text: str) -> list[float]:
    return [float(number) for number in NUMBER.findall(text)]


def _fewest_segments(data: str) -> int:
    """Of a path or a list of points. A command may repeat unwritten; only curves take more than two numbers."""
    numbers = sum(1 for _ in islice(NUMBER.finditer(data), 8 * MAX_PARTS))
    commands = sum(map(data.lower().count, "mlhvcsqtaz"))
    return max(commands, numbers // (7 if re.search("(?i)[csqa]", data) else 2), len(data) // PART_CHARACTERS)


def _is_zero(style: Style, *names: str) -> bool:
    return any(_numbers(style[name])[:1] == [0] for name in names if name in style)


def _paints(style: Style, paint: str, default: str) -> bool:
    return not _is_clear(style.get(paint, default)) and not _is_zero(style, f"{paint}-opacity", f"{paint}-width")


@lru_cache(256)
def _is_clear(paint: str) -> bool:
    return paint.lower() == "none" or getattr(parse_color(paint), "alpha", 1) == 0


class _SvgReader:
    def __init__(self, root: Element) -> None:
        self._styles, self._budget = own_styles(root), Budget()
        self.shapes: list[FilledShape] = []  # what the paths so far fill without a stroke
        self._by_id = {element.get("id"): element for element in root.iter()}
        self._page = [300.0, 150.0]  # what percentages are of
        self._page = _numbers(root.get("viewBox", ""))[2:] or [self._length(root, side) for side in ("width", "height")]

    def paths(self, element: Element, outer: Style, matrix: Matrix, depth: int) -> Iterator[vectors.Path]:
        """In the page's frame, with y up."""
        tag, style = _tag(element), inherit(outer, self._styles[element])
        self._budget.spend(1 + sum(map(len, style.values())) // PART_CHARACTERS, depth)
        if style.get("display") == "none" or _is_zero(style, "opacity"):
            return
        matrix = Matrix(style.get("transform", "").removeprefix("none"), ppi=96) * matrix
        if tag == "use":
            yield from self._used(element, style, matrix, depth + 1)
        elif tag in GROUPS:
            if tag == "svg" and (depth or element.get("preserveAspectRatio") == "none"):  # else it keeps its shape
                matrix = self._viewport(element, element) * matrix
            for child in element:
                yield from self.paths(child, style, matrix, depth + 1)
        elif (tag == "path" or tag in SHAPES) and style.get("visibility", "visible") == "visible":
            yield from self._shape(element, style, matrix)

    def _used(self, use: Element, style: Style, matrix: Matrix, depth: int) -> Iterator[vectors.Path]:
        link = use.get("href") or use.get("{http://www.w3.org/1999/xlink}href", "")
        if not link.startswith("#") or (target := self._by_id.get(link[1:])) is None:
            return
        if _tag(target) == "symbol":
            style, matrix = inherit(style, self._styles[target]), self._viewport(use, target) * matrix
            for child in target:
                yield from self.paths(child, style, matrix, depth)
        else:
            shift = Matrix.translate(self._length(use, "x"), self._length(use, "y"))
            yield from self.paths(target, style, shift * matrix, depth)

    def _viewport(self, frame: Element, content: Element) -> Matrix:
        """What fits the content's view box into the frame's rectangle."""
        x, y = self._length(frame, "x"), self._length(frame, "y")
        if len(box := _numbers(content.get("viewBox", ""))) != 4:
            return Matrix.translate(x, y)
        sides = zip(("width", "height"), self._page, strict=True)
        size = [self._length(frame, side) or self._length(content, side) or whole for side, whole in sides]
        return Matrix(svgelements.Viewbox.viewbox_transform(x, y, *size, *box, content.get("preserveAspectRatio")))

    def _length(self, element: Element, name: str) -> float:
        length = svgelements.Length(element.get(name, "0"))
        return float(length.value(ppi=96, relative_length=self._page[name in DOWN], font_size=16, font_height=8))

    def _shape(self, element: Element, style: Style, matrix: Matrix) -> list[vectors.Path]:
        stroked, filled = _paints(style, "stroke", "none"), _paints(style, "fill", "black")
        if not stroked and not filled:
            return []
        pattern = _numbers(style.get("stroke-dasharray", "")) * 2  # an odd list swaps dashes and gaps as it repeats
        hidden = any(gap > 0 for gap in pattern[1::2])
        start, middle, end = (self._is_head(style.get(f"marker-{place}", "")) for place in ("start", "mid", "end"))
        arrow, pen = (start or end) and not middle, (style.get("stroke"), style.get("stroke-width"), hidden)
        linear, shift = (
            np.array([(matrix.a, matrix.b), (matrix.c, matrix.d)], float),
            np.array([matrix.e, matrix.f], float),
        )
        paths = [
            vectors.Path([segment @ linear + shift for segment in segments], hidden, stroked, filled, arrow, pen)
            for segments in self._subpaths(element)
        ]
        if paths and not stroked:
            self.shapes.append(FilledShape([path.points for path in paths], style.get("fill-rule") == "evenodd"))
        return [] if vectors.is_hatching(paths) else paths

    def _is_head(self, link: str) -> bool:
        marker = self._by_id.get(link.partition("#")[2].rstrip("\"') "))
        return marker is not None and marker.find(".//{*}circle") is None

    def _subpaths(self, element: Element) -> list[list[Floats]]:
        data = element.get("d", "") + element.get("points", "")
        self._budget.spend(least := _fewest_segments(data))  # before the slow work of parsing it
        if _tag(element) == "path":
            outline = svgelements.Path(data)
        else:
            values = {name: self._length(element, name) for name in (*ACROSS, *DOWN) if name in element.attrib}
            outline = SHAPES[_tag(element)]({**values, "points": data}).segments()
        self._budget.spend(max(0, len(outline) - least))
        subpaths: list[list[Floats]] = [[]]
        for segment in outline:
            if isinstance(segment, svgelements.Move):
                subpaths.append([])
            elif not isinstance(segment, svgelements.Linear):
                subpaths[-1].append(np.array(segment.npoint(vectors.CURVE_STEPS), float))
            elif segment.start != segment.end:
                subpaths[-1].append(np.array([tuple(segment.start), tuple(segment.end)], float))
        return [segments for segments in subpaths if segments]
