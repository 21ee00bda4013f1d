"""Moving the page."""

from PySide6.QtCore import Qt

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.canvas.page import Pointer
from sketchapp.gui.canvas.tools.state import Idle, State


class PanTool(Idle):
    hint = "Drag to move the page. With any tool, hold Space or the middle button to do this, and scroll to zoom."
    cursor = Qt.CursorShape.OpenHandCursor

    def press(self, pointer: Pointer) -> State:
        return Panning(self, pointer.pixel)


class Panning(State):
    """It may interrupt any state, and goes back to it."""

    cursor = Qt.CursorShape.ClosedHandCursor

    def __init__(self, interrupted: State, pixel: Floats) -> None:
        super().__init__(interrupted.page)
        self._interrupted, self._last, self.hint = interrupted, pixel, interrupted.hint

    def move(self, pointer: Pointer) -> State:
        self.page.viewport = self.page.viewport.panned(pointer.pixel - self._last)
        self._last = pointer.pixel
        return self

    def release(self, pointer: Pointer) -> State:
        return self._interrupted
