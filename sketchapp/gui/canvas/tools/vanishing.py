"""Dragging a vanishing point of the perspective guide, which any tool allows."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt

from sketchapp.gui.canvas.guides import PULL_PIXELS, Guide, Perspective
from sketchapp.gui.canvas.page import Pointer
from sketchapp.gui.canvas.tools.state import Idle, State


class MovingVanishingPoint(State):
    hint = "Place the vanishing point. The further apart the points, the milder the perspective."
    cursor = Qt.CursorShape.SizeAllCursor

    def __init__(self, tool: State, guide: Perspective, index: int, set_guide: Callable[[Guide], None]) -> None:
        super().__init__(tool.page)
        self._tool, self._guide, self._index, self._set_guide = tool, guide, index, set_guide

    def move(self, pointer: Pointer) -> State:
        self._set_guide(self._guide.moved(self._index, self.page.viewport.to_page(pointer.pixel)))
        return self

    def release(self, pointer: Pointer) -> State:
        return self._tool


def grab_vanishing_point(tool: State, pointer: Pointer, set_guide: Callable[[Guide], None]) -> State | None:
    guide = tool.page.guide
    if not isinstance(tool, Idle) or not isinstance(guide, Perspective):
        return None
    distances = np.linalg.norm(tool.page.viewport.to_pixels(np.array(guide.vanishing)) - pointer.pixel, axis=1)
    return (
        MovingVanishingPoint(tool, guide, int(distances.argmin()), set_guide) if distances.min() < PULL_PIXELS else None
    )
