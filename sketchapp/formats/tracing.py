"""Where every reader of another program's file ends: its paths or its pixels become a document."""

import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image, ImageOps

from sketchapp.document.document import Document
from sketchapp.document.ink_reading import kept, read_traced
from sketchapp.document.round_reading import Outcome, round_document, round_or_flat
from sketchapp.document.underlay import MAX_SIDE, Underlay
from sketchapp.geometry.arrays import diagonal
from sketchapp.jobs.cancel import keep_going
from sketchapp.vectorise import vectors
from sketchapp.vectorise.clean import Cleaned
from sketchapp.vectorise.curves import CurvedReading, curved_drawing
from sketchapp.vectorise.ink import InkStroke, size_of
from sketchapp.vectorise.outlined import FilledShape, middle_curves
from sketchapp.vectorise.picture.tracer import TracedPicture
from sketchapp.vectorise.roundness import Roundness, roundness_of


def document_of_paths(paths: Sequence[vectors.Path], shapes: Sequence[FilledShape] = ()) -> Document:
    """Returns the figure in some paths.

    Raises ValueError if there is no figure. The shapes are those that the paths fill without a stroke.
    """
    ink = vectors.stroked_ink(paths)
    if size_of(ink) < diagonal(np.concatenate([np.empty((0, 2)), *(path.points for path in paths)])) / 2 and shapes:
        curved = middle_curves(shapes) or curved_drawing(ink)
    else:
        curved = curved_drawing(ink, pen=vectors.pen_width(paths))
    return _document_of(curved, kept(ink), partial(vectors.trace_paths, paths, shapes))


def document_of_picture(image: Image.Image) -> Document:
    """Returns the figure in a picture.

    Raises ValueError if there is no figure. The page is the RGB picture's pixels, from its bottom left corner.
    """
    picture = TracedPicture(np.asarray(image))
    return replace(_document_of(picture.curves(), (), picture.lines), underlay=_underlay(image))


def _document_of(curved: CurvedReading | None, ink: tuple[InkStroke, ...], lines: Callable[[], Cleaned]) -> Document:
    roundness = roundness_of(curved) if curved else Roundness.NONE
    with_arcs = _with_markings_noted(round_document(curved, ink)) if curved and roundness else None
    saving = curved.saving if curved else 0.0
    if (document := round_or_flat(with_arcs, roundness, saving, lambda: _flat(lines()), keep_going)[0]) is None:
        raise ValueError("no line drawing was found: it has no lines or curves that enclose a face")
    return document


def _flat(cleaned: Cleaned) -> Outcome:
    document, solid = read_traced(cleaned)
    if document is None:
        return None, None
    if not np.array_equal(document.drawing().vertices, cleaned.drawing.vertices):
        return _with_markings_noted(document), solid
    counts = {
        "Left out {} taken for decoration.": (cleaned.curves, "curve"),
        "Read {} as straight.": (cleaned.straightened, "slightly bent stroke"),
        "Left out {} taken for dimensions, arrows or loose marks.": (cleaned.others, "line"),
    }
    notes = tuple(note.format(_some(count, noun)) for note, (count, noun) in counts.items() if count)
    return replace(document, notes=notes), solid


def _with_markings_noted(document: Document) -> Document:
    markings = len(document.ink.markings)
    note = f"Kept {_some(markings, 'stroke')} as ink, and not as edges. Click one with the pen to make it an edge."
    return replace(document, notes=(note,) if markings else ())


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
