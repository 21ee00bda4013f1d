"""Where every reader of another program's file ends: its paths or its pixels become a document."""

import io
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps

from sketchapp.document.document import Document
from sketchapp.document.ink_reading import read_traced
from sketchapp.document.underlay import MAX_SIDE, Underlay
from sketchapp.vectorise import vectors
from sketchapp.vectorise.clean import Cleaned
from sketchapp.vectorise.outlined import FilledShape
from sketchapp.vectorise.picture.tracer import trace_picture


def document_of_paths(paths: Sequence[vectors.Path], shapes: Sequence[FilledShape] = ()) -> Document:
    """Raises ValueError if there is no figure. The shapes are those that the paths fill without a stroke."""
    return _document_of(vectors.trace_paths(paths, shapes))


def document_of_picture(image: Image.Image) -> Document:
    """Raises ValueError if there is no figure. The page is the RGB picture's pixels, from its bottom left corner."""
    return replace(_document_of(trace_picture(np.asarray(image))), underlay=_underlay(image))


def _document_of(cleaned: Cleaned) -> Document:
    if (document := read_traced(cleaned)) is None:
        curves = f", and has {_some(cleaned.curves, 'curve')}, which cannot be edges" if cleaned.curves else ""
        raise ValueError(f"no line drawing was found: it has no straight lines that enclose a face{curves}")
    if document.arcs:
        return document
    if not np.array_equal(document.drawing().vertices, cleaned.drawing.vertices):
        markings = len(document.ink.markings)
        note = f"Kept {_some(markings, 'stroke')} as ink, and not as edges. Click one with the pen to make it an edge."
        return replace(document, notes=(note,) if markings else ())
    counts = {
        "Left out {}: only straight lines can be edges.": (cleaned.curves, "curve"),
        "Read {} as straight.": (cleaned.straightened, "slightly bent stroke"),
        "Left out {} taken for dimensions, arrows or loose marks.": (cleaned.others, "line"),
    }
    notes = tuple(note.format(_some(count, noun)) for note, (count, noun) in counts.items() if count)
    return replace(document, notes=notes)


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _underlay(image: Image.Image) -> Underlay:
    """A fresh, smaller copy, so that a photograph's place and date do not travel with the drawing."""
    small = (
        ImageOps.contain(image, (MAX_SIDE,) * 2, Image.Resampling.BOX) if max(image.size) > MAX_SIDE else image.copy()
    )
    small.info.clear()
    stored = io.BytesIO()
    small.save(stored, "PNG" if small.getcolors(4096) else "JPEG", quality=85, compress_level=3)
    return Underlay(stored.getvalue(), (0.0, 0.0, float(image.width), float(image.height)))
