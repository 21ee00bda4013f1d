"""The frame round a selection: its corners scale it, and its knob turns it."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from sketchapp.document import transform
from sketchapp.document.document import Document
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.segments import around, cross
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.page import Pointer, ScreenPage
from sketchapp.gui.canvas.tools.state import State
from sketchapp.gui.theme import theme, translucent

PADDING = 16.0  # pixels, which keeps the handles clear of the drawing's corners
KNOB = 24.0  # how far it stands above the frame
HANDLE_REACH = 9.0
TURN_STEP = np.radians(15)
SMALLEST = 0.02


class SelectionFrame:
    def __init__(self, page: ScreenPage) -> None:
        self.page = page
        self.vertices = page.session.selection.corners(page.document)
        self.arcs = page.session.selection.arcs
        (left, low), (right, high) = transform.bounds(page.document, self.vertices, self.arcs)
        self.corners = np.array([(left, high), (right, high), (right, low), (left, low)])  # on the page

    @classmethod
    def of(cls, page: ScreenPage) -> "SelectionFrame | None":
        return cls(page) if len(page.session.selection.lines) > 1 or page.session.selection.arcs else None

    @property
    def handles(self) -> Floats:
        """The handles in pixels: the four corners, then the knob."""
        box = self.page.viewport.to_pixels(self.corners) + PADDING * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        return np.vstack([box, box[:2].mean(axis=0) - (0, KNOB)])

    def holds(self, pixel: Floats) -> bool:
        return bool(((self.handles[0] < pixel) & (pixel < self.handles[2])).all())

    def grab(self, tool: State, pixel: Floats) -> State | None:
        distances = np.hypot(*(self.handles - pixel).T)
        if distances.min() > HANDLE_REACH:
            return None
        if (handle := int(distances.argmin())) == 4:
            return Turning(tool, self, self.corners.mean(axis=0), pixel)
        return Scaling(tool, self, self.corners[handle - 2], pixel)

    def paint(self, painter: QPainter) -> None:
        handles = self.handles
        lines = np.concatenate([around(handles[:4]), [[handles[4], handles[4] + (0, KNOB)]]])
        strokes.draw_lines(painter, lines, strokes.pen(translucent(theme().accent, 0.6), 1))
        strokes.draw_dots(painter, handles[:4], 9, theme().accent, theme().paper)
        strokes.draw_dots(painter, handles[4:], 11, theme().paper, theme().accent)


class Transforming(State):
    label = ""  # of the edit

    def __init__(self, tool: State, frame: SelectionFrame, pivot: Floats, pixel: Floats) -> None:
        super().__init__(tool.page)
        self._tool, self._frame, self._pivot, self._pixel = tool, frame, pivot, pixel
        self._grip, self._amount = self.page.viewport.to_page(pixel) - pivot, ""

    def measure(self, arm: Floats, pointer: Pointer) -> tuple[Floats, str]:
        """The matrix, and its amount in words, now that the handle is at `arm` from the pivot."""
        raise NotImplementedError

    def move(self, pointer: Pointer) -> State:
        self.session.preview(self._result(pointer))
        return self

    def release(self, pointer: Pointer) -> State:
        self.session.commit(self._result(pointer) if self._amount else self.page.document, self.label)
        return self._tool

    def paint(self, painter: QPainter) -> None:
        strokes.draw_snap(painter, self.page.viewport.to_pixels(self._pivot), attached=False)
        if self._amount:
            strokes.draw_tag(painter, self._pixel, self._amount, theme().accent)

    def _result(self, pointer: Pointer) -> Document:
        self._pixel = pointer.pixel
        matrix, self._amount = self.measure(self.page.viewport.to_page(pointer.pixel) - self._pivot, pointer)
        return transform.transformed(
            self.page.document, self._frame.vertices, matrix, self._pivot, arcs=self._frame.arcs
        )


class Scaling(Transforming):
    hint = "Release to keep this size. Shift stretches width and height apart. Esc puts it back."
    cursor = Qt.CursorShape.SizeAllCursor
    label = "Scale"

    def measure(self, arm: Floats, pointer: Pointer) -> tuple[Floats, str]:
        span = np.sign(self._grip) * np.ptp(self._frame.corners, axis=0)
        drag = arm - self._grip
        if pointer.shift and span.all():
            wide, high = np.maximum(1 + drag / span, SMALLEST)
            return np.diag([wide, high]), f"{wide:.0%} × {high:.0%}"
        factor = max(1 + float(drag @ span / (span @ span)), SMALLEST)
        return factor * np.eye(2), f"{factor:.0%}"


class Turning(Transforming):
    hint = "Release to keep this angle. Shift turns in steps of 15°. Esc puts it back."
    cursor = Qt.CursorShape.ClosedHandCursor
    label = "Rotate"

    def measure(self, arm: Floats, pointer: Pointer) -> tuple[Floats, str]:
        angle = float(np.arctan2(cross(self._grip, arm), self._grip @ arm))
        if pointer.shift:
            angle = round(angle / TURN_STEP) * TURN_STEP
        return transform.turning(angle), f"{round(np.degrees(angle))}°"
