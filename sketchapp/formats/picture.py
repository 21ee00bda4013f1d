"""Pictures, traced into a drawing that keeps the picture underneath."""

import io
import warnings
from pathlib import Path

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from sketchapp.document.document import Document
from sketchapp.formats.importing import Refusal, noted
from sketchapp.formats.reading import content_of, named
from sketchapp.formats.slant import squared_up
from sketchapp.formats.tracing import document_of_picture

MAX_BYTES = 128 * 2**20
MAX_PIXELS = 64_000_000
ENOUGH_SIDE = 2000  # a JPEG with at least twice this on its longer side is decoded at a half or less
KINDS = ("PNG", "JPEG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF")  # the extension is often wrong

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def read_picture(path: Path) -> Document:
    """Returns a picture's document.

    Raises ValueError, naming the file and the cause, if it is damaged, too large or shows no drawing.
    """
    with named(path):
        return decode_picture(content_of(path, MAX_BYTES))


def decode_picture(content: bytes) -> Document:
    image = _decoded(content)
    return read_pixels(_on_paper(image), _focal_length(image))


def read_pixels(image: Image.Image, focal_length: float | None = None) -> Document:
    """An RGB picture's drawing. The lens's focal length, if it is known, is its 35 mm equivalent."""
    if (page := squared_up(image, focal_length)) is None:
        return document_of_picture(image)
    return noted(document_of_picture(page), "The page was photographed at a slant, and has been squared up.")


def _focal_length(image: Image.Image) -> float | None:
    with warnings.catch_warnings(action="ignore"):  # of odd metadata
        stated = image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.FocalLengthIn35mmFilm)
    return stated if isinstance(stated, int) and stated > 0 else None


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Refusal(f"the picture is {width:,} × {height:,}; the limit is {MAX_PIXELS // 10**6} megapixels")


def _decoded(content: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):  # of size, which is checked here, and of odd metadata
            image = Image.open(io.BytesIO(content), formats=KINDS)
            check_size(*image.size)
            shrink = max(1, max(image.size) // ENOUGH_SIDE)
            image.draft(None, (max(1, image.width // shrink), max(1, image.height // shrink)))
            ImageOps.exif_transpose(image, in_place=True)
            image.load()
    except Image.DecompressionBombError:
        raise ValueError(f"the picture is far over the limit of {MAX_PIXELS // 10**6} megapixels") from None
    except UnidentifiedImageError:
        raise ValueError(
            "not a PNG, JPEG, WebP, AVIF, HEIC, TIFF, BMP or GIF picture, or its start is damaged"
        ) from None
    except Refusal:
        raise
    except (OSError, SyntaxError, EOFError, RuntimeError, ValueError):  # each decoder has its own
        raise ValueError("the picture is cut short or damaged") from None
    return image


def _on_paper(image: Image.Image) -> Image.Image:
    """Returns the picture as RGB. What is transparent becomes white, or black if the lines themselves are white."""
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
