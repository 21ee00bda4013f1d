"""Dragging a closed outline on the page into a prism. On a solid's face, the part's tools take the drag."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from sketchapp.document.document import Document
from sketchapp.document.transform import excerpt
from sketchapp.drafting import extrude
from sketchapp.drafting.curved_prism import with_curved_prism
from sketchapp.drafting.outlines import FlatOutline
from sketchapp.geometry.arrays import unit
from sketchapp.geometry.segments import around
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.aim import REACH, Aim
from sketchapp.gui.canvas.page import Pointer, ScreenPage
from sketchapp.gui.canvas.tools.state import Idle, State, is_drag
from sketchapp.gui.theme import theme, translucent


class ExtrudeTool(Idle):
    hint = "Drag a closed outline to make a prism. Drag a face, or an outline on one, out to add or in to cut."
    cursor = Qt.CursorShape.SizeAllCursor
    _outline: FlatOutline | None = None

    def move(self, pointer: Pointer) -> State:
        viewport = self.page.viewport
        self._outline = self.page.drafter.outlines.at(viewport.to_page(pointer.pixel), REACH / viewport.scale)
        return self

    def press(self, pointer: Pointer) -> State:
        self.move(pointer)
        outline, self._outline = self._outline, None
        if outline is None:
            solving = self.session.model_is_stale and not self.page.document.is_blank
            self.page.note = "Still solving…" if solving else "Start inside a closed outline, or on a face of a solid."
            return self
        return Raising(self, outline, pointer)

    def paint(self, painter: QPainter) -> None:
        if self._outline:
            _draw_outline(painter, self.page, self._outline, theme().highlight)


class Raising(State):
    """It ends at the release of a drag or, after a click, at the next one."""

    hint = "Place the far end of the prism. Shift locks its direction, Ctrl keeps the outline as drawn, Esc cancels."
    cursor = ExtrudeTool.cursor

    def __init__(self, tool: ExtrudeTool, outline: FlatOutline, pointer: Pointer) -> None:
        super().__init__(tool.page)
        self._tool, self._outline, self._pressed = tool, outline, True
        self._grip = self.page.viewport.to_page(pointer.pixel)
        self._aim = Aim(self.page, (self._grip[0], self._grip[1]), snaps=False)
        self.move(pointer)

    def move(self, pointer: Pointer) -> State:
        self._offset = np.array(self._aim.follow(pointer).point) - self._grip
        outline, self._free = self._outline, pointer.free
        if (through := outline.through) is not None:
            length = float(np.linalg.norm(through))
            depth = float(self._offset @ unit(through))
            is_through = depth > length - REACH / self.page.viewport.scale
            self._offset = through if is_through else depth * unit(through)
            self._words = "Through" if is_through else "Blind hole" if depth > 0 else "Boss"
        self._rings = outline.rings if pointer.free or outline.arcs else extrude.prism_end(outline, self._offset)
        return self

    def release(self, pointer: Pointer) -> State:
        pressed, self._pressed = self._pressed, False
        if not is_drag(self.page.viewport.to_pixels(self._grip), pointer.pixel):
            return self if pressed else self._tool
        self.move(pointer)
        if self._offset.any():
            self.session.commit(self._raised(self.page.document), "Extrude")
        return self._tool

    def _raised(self, document: Document) -> Document:
        if self._outline.arcs:
            return with_curved_prism(document, self._outline, self._offset, as_drawn=self._free)
        return extrude.with_prism(document, self._outline, self._rings, self._offset)

    def paint(self, painter: QPainter) -> None:
        _draw_outline(painter, self.page, self._outline, theme().accent)
        if self._offset.any():
            prism = self._raised(excerpt(self.page.document, self._outline.lines, self._outline.arcs)).drawing()
            lines, hidden = prism.vertices[prism.edges], prism.hidden
            strokes.draw_inked_arcs(painter, self.page.viewport.on_screen(prism.arcs), colour=theme().accent)
            for dashed in (True, False):
                style = strokes.pen(theme().accent, 1.4 if dashed else 2, dashed=dashed)
                strokes.draw_lines(painter, self.page.viewport.to_pixels(lines[hidden == dashed]), style)
            if self._outline.through is None:
                self._aim.paint(painter)
            else:
                pixel = self.page.viewport.to_pixels(self._grip + self._offset)
                strokes.draw_tag(painter, pixel, self._words, theme().accent)


def _draw_outline(painter: QPainter, page: ScreenPage, outline: FlatOutline, colour: str) -> None:
    rings = [page.viewport.to_pixels(ring) for ring in outline.rings]
    strokes.draw_region(painter, rings, translucent(colour, 0.14))
    strokes.draw_lines(painter, np.concatenate([around(ring) for ring in rings]), strokes.pen(colour, 2))
