"""Pictures, traced into a drawing that keeps the picture underneath."""

import io
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from sketchapp.document.document import Document
from sketchapp.document.underlay import MAX_SIDE, Underlay
from sketchapp.formats.importing import document_of
from sketchapp.formats.reading import content_of, named
from sketchapp.vectorise.picture.tracer import trace_picture

MAX_BYTES = 128 * 2**20
MAX_PIXELS = 64_000_000
ENOUGH_SIDE = 2000  # a JPEG with at least twice this on its longer side is decoded at a half or less
KINDS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF")  # a picture saved from the web often has the wrong extension


def read_picture(path: Path) -> Document:
    """Raises ValueError, naming the file and the cause, if it is damaged, too large or shows no drawing."""
    with named(path):
        return decode_picture(content_of(path, MAX_BYTES))


def decode_picture(content: bytes) -> Document:
    """The page is the picture's pixels, from its bottom left corner."""
    image = _on_paper(_decoded(content))
    return replace(document_of(trace_picture(np.asarray(image))), underlay=_underlay(image))


def _check_size(image: Image.Image) -> None:
    if image.width * image.height > MAX_PIXELS:
        raise ValueError(
            f"the picture is {image.width:,} × {image.height:,}; the limit is {MAX_PIXELS // 10**6} megapixels"
        )


def _decoded(content: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):  # of size, which is checked here, and of odd metadata
            image = Image.open(io.BytesIO(content), formats=KINDS)
            _check_size(image)
            shrink = max(1, max(image.size) // ENOUGH_SIDE)
            image.draft(None, (max(1, image.width // shrink), max(1, image.height // shrink)))
            ImageOps.exif_transpose(image, in_place=True)
            image.load()
    except Image.DecompressionBombError:
        raise ValueError(f"the picture is far over the limit of {MAX_PIXELS // 10**6} megapixels") from None
    except UnidentifiedImageError:
        raise ValueError("not a PNG, JPEG, WebP, TIFF, BMP or GIF picture, or its start is damaged") from None
    except (OSError, SyntaxError):
        raise ValueError("the picture is cut short or damaged") from None
    return image


def _on_paper(image: Image.Image) -> Image.Image:
    """As RGB. What is transparent becomes white, or black if the lines themselves are white."""
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    image = image.convert("RGBA")
    opacity = image.getchannel("A")
    half = int(np.max(opacity.getextrema())) / 2
    shades = image.convert("L").histogram(opacity.point(lambda alpha: 255 * (alpha > half)))
    paper = Image.new("RGB", image.size, "white" if sum(shades[:200]) else "black")
    paper.paste(image, mask=image)
    return paper


def _underlay(image: Image.Image) -> Underlay:
    """A fresh, smaller copy, so that a photograph's place and date do not travel with the drawing."""
    small = (
        ImageOps.contain(image, (MAX_SIDE,) * 2, Image.Resampling.BOX) if max(image.size) > MAX_SIDE else image.copy()
    )
    small.info.clear()
    stored = io.BytesIO()
    small.save(stored, "PNG" if small.getcolors(4096) else "JPEG", quality=85, compress_level=3)
    return Underlay(stored.getvalue(), (0.0, 0.0, float(image.width), float(image.height)))
