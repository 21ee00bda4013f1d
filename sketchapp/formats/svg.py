"""SVG drawings, plain or gzipped. Only the file itself is read: its links, fonts and scripts are never followed."""

import base64
import gzip
import io
import zlib
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

import numpy as np
from shapely.errors import GEOSException

from sketchapp.document.document import Document
from sketchapp.formats.covering import as_seen
from sketchapp.formats.importing import MAX_VECTOR_BYTES, Budget, Refusal
from sketchapp.formats.painting import visible_paths
from sketchapp.formats.picture import decode_picture
from sketchapp.formats.reading import content_of, named
from sketchapp.formats.svg_shapes import link_of, painted_shapes, tag_of
from sketchapp.formats.tracing import document_of_paths


def read_svg(path: Path) -> Document:
    """Returns an SVG file's document.

    Raises ValueError, naming the file and the cause, if it is damaged, too large or shows no drawing.
    """
    with named(path):
        return decode_svg(content_of(path, MAX_VECTOR_BYTES))


def decode_svg(content: bytes) -> Document:
    root = _parse(_inflated(content).lstrip(b" \t\r\n"))
    try:
        with np.errstate(invalid="ignore", over="ignore"):  # wild numbers are refused later
            paths, shapes = visible_paths(as_seen(painted_shapes(root)))
    except Refusal:
        raise
    except (ValueError, IndexError, TypeError, AttributeError, ArithmeticError, RecursionError, GEOSException):
        raise ValueError("the SVG has a damaged path, transform or style") from None
    if not paths and (pictures := [link_of(image) for image in root.iterfind(".//{*}image")]):
        kind, _, data = max(pictures, key=len).partition(";base64,")
        if not kind.startswith("data:image/"):
            raise ValueError("it only links to a picture, and links are not followed: open the picture itself")
        return decode_picture(base64.b64decode(data))
    return document_of_paths(paths, shapes)


def _inflated(content: bytes) -> bytes:
    """The content decides, since browsers unpack an .svgz and keep its name."""
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_VECTOR_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise ValueError("the gzipped SVG is cut short or damaged") from None
    if len(content) > MAX_VECTOR_BYTES:
        raise ValueError(f"it unpacks to more than {MAX_VECTOR_BYTES // 2**20} MiB, the limit")
    return content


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
    if tag_of(root) != "svg":
        raise ValueError(f"not an SVG: it starts with <{tag_of(root):.40}>")
    return root
