"""Features that begin as lines on the page: a flat outline to revolve, and outlines drawn over a solid's face."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import shapely
from msgspec.structs import replace as altered

from sketchapp.cad.turning_profile import outline_of
from sketchapp.document.document import Document
from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.geometry.features import Marking, Revolve
from sketchapp.gui.canvas.canvas import Canvas
from sketchapp.gui.canvas.page import Pointer
from sketchapp.gui.features.panes import PartPane
from sketchapp.gui.features.pick_model import PickModel
from sketchapp.gui.features.results import Finished
from sketchapp.gui.features.sketching import DrawingPath
from sketchapp.gui.viewer.model import Model

CLOSED = 0.25  # of a stroke's diagonal: the gap between its ends


def is_one_outline(document: Document) -> bool:
    return outline_of(document.drawing()) is not None


def revolve_outline(canvas: Canvas, pixel: Floats) -> None:
    """About its side at a pixel."""
    document = canvas.session.document
    loop, lines = outline_of(document.drawing()), canvas.page.item_at(pixel).lines
    if loop is None or not lines:
        raise ValueError("Draw half of the profile as one closed outline, then click the side to turn it about.")
    face, axis = tuple(document.vertex_ids[corner] for corner in loop), document.lines[min(lines)][:2]
    canvas.session.commit(
        document.adding(Revolve(face, None, axis, name=document.design.fresh_name("revolve"))), "Revolve"
    )


def lift_outlines(canvas: Canvas) -> None:
    """Outlines that were drawn over a solid's faces before it was a part become markings, to be pushed or pulled.

    The lines that were added to the solid go only if all of them do, since otherwise they are more of the drawing.
    """
    base_body, document = canvas.page.drafter.base_body, canvas.session.document
    if base_body is None or not ((added := base_body.additions(document)) or document.ink.markings):
        return
    model = Model.of(base_body.solid)
    pane = PartPane.of(PickModel(model, Finished.plain(model.solid, model.placed)), canvas)
    ends = np.reshape([document.vertices[end] for line in added for end in document.lines[line][:2]], (-1, 2, 2))
    paths = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(ends))) if added else []
    to_pixels = canvas.page.viewport.to_pixels
    markings = [_read(pane, to_pixels(shapely.get_coordinates(path)), by_hand=False) for path in paths]
    if not all(markings):
        return
    document = replace(base_body.document, design=document.design) if added else document
    for stroke in document.ink.markings:
        is_closed = np.linalg.norm(stroke.path[0] - stroke.path[-1]) < CLOSED * diagonal(stroke.path)
        if is_closed and (marking := _read(pane, to_pixels(stroke.path), by_hand=True)):
            markings.append(marking)
            document = replace(
                document,
                ink=document.ink.outside(shapely.LineString(stroke.path).buffer(1 / canvas.page.viewport.scale)),
            )
    ids = dict(enumerate(document.vertex_ids))
    for marking in filter(None, markings):
        named = altered(marking.renamed(ids), name=document.design.fresh_name("marking"))
        document = replace(document, design=document.design.adding(named))
    canvas.session.commit(document, "Put Outline on Face")


def _read(pane: PartPane, pixels: Floats, *, by_hand: bool) -> Marking | None:
    with suppress(ValueError):
        path = DrawingPath(pane, Pointer(pixels[0]), lambda: "pen")
        return path.add_stroke(pixels) if by_hand else path.add_lines(pixels)
    return None
