"""One state of a tool. Each handler returns the state that follows."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.canvas.page import Pointer, ScreenPage

DRAG_PIXELS = 5.0  # a press that strays less than this is a click


class State:
    """A gesture changes the document only as it ends, so the canvas cancels one by dropping its state."""

    hint = ""  # for the status bar
    cursor = Qt.CursorShape.ArrowCursor
    follows_path = False  # whether every position of the pointer matters, and not only the latest

    def __init__(self, page: ScreenPage) -> None:
        self.page = page
        self.session = page.session

    def press(self, pointer: Pointer) -> State:
        return self

    def move(self, pointer: Pointer) -> State:
        return self

    def release(self, pointer: Pointer) -> State:
        return self

    def key(self, key: int) -> bool:
        """Whether it had a use for this key."""
        return False

    def paint(self, painter: QPainter) -> None:
        """Feedback over the drawing, in pixels."""


class Idle(State):
    """A tool between gestures, which lights whatever the pointer is over."""

    def move(self, pointer: Pointer) -> State:
        self.session.light(self.page.part_at(pointer.pixel))
        return self


class OnPart(Idle):
    """One of the part's tools is in hand. It sees the pointer for itself, and the drawing is left alone."""

    cursor = Qt.CursorShape.CrossCursor

    def move(self, pointer: Pointer) -> State:
        return self


def is_drag(start: Floats, now: Floats) -> bool:
    return bool(np.linalg.norm(now - start) >= DRAG_PIXELS)
