"""Drawing a parallelogram or a regular polygon, on the page. On a solid's face, the part's tools take the drag."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from sketchapp.document import edits
from sketchapp.drafting import shapes
from sketchapp.geometry.arrays import Floats, sides
from sketchapp.geometry.segments import around
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.aim import Aim
from sketchapp.gui.canvas.page import Pointer, Snap, place
from sketchapp.gui.canvas.tools.line import PointTool
from sketchapp.gui.canvas.tools.state import DRAG_PIXELS, State, is_drag
from sketchapp.gui.theme import theme, translucent

SIDES = range(3, 25)
SIDE_KEYS: dict[int, int] = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}
TOUCHING = 3.0  # pixels: a corner that falls this near a line or a corner joins it


class ParallelogramTool(PointTool):
    hint = "Drag one side, then click to place the opposite one. On a face, drag a rectangle from corner to corner."

    def start(self, snap: Snap, pointer: Pointer) -> State:
        return FirstSide(self, snap, pointer)


class PolygonTool(PointTool):
    hint = "Drag from the centre to a corner. Meanwhile, ↑ and ↓ change the number of sides."

    def start(self, snap: Snap, pointer: Pointer) -> State:
        return Spreading(self, snap, pointer)


class Shaping(State):
    """It ends at the release of a drag or, after a click, at the next one."""

    cursor = Qt.CursorShape.CrossCursor
    label = ""  # of the edit

    def __init__(self, tool: PointTool, start: Snap, pointer: Pointer | None) -> None:
        super().__init__(tool.page)
        self._tool, self._start, self._press = tool, start, pointer
        self._aim = Aim(self.page, start.point)
        self._ring: Floats | None = None

    def release(self, pointer: Pointer) -> State:
        press, self._press = self._press, None
        if press and not is_drag(press.pixel, pointer.pixel):
            return self
        self.move(pointer)
        return self.finish()

    def finish(self) -> State:
        if self._ring is not None and shapes.narrowest(self._ring) * self.page.viewport.scale >= DRAG_PIXELS:
            snaps = [self.page.exactly_at(corner, TOUCHING) for corner in self._ring]
            document, corners = place(self.page.document, *snaps)
            for start, end in sides(corners):
                if edits.line_between(document, start, end) is None:
                    document = edits.add_line(document, start, end)
            self.session.commit(document, self.label)
        return self._tool

    def paint(self, painter: QPainter) -> None:
        if self._ring is not None:
            ring = self.page.viewport.to_pixels(self._ring)
            strokes.draw_region(painter, [ring], translucent(theme().accent, 0.08))
            strokes.draw_lines(painter, around(ring), strokes.pen(theme().accent, 2))
        self._aim.paint(painter)


class FirstSide(Shaping):
    hint = "Place the next corner. Esc cancels."

    def move(self, pointer: Pointer) -> State:
        self._ring = np.array([self._start.point, self._aim.follow(pointer).point])
        return self

    def finish(self) -> State:
        assert self._aim.snap
        if not is_drag(self.page.pixel_of(self._start.point), self.page.pixel_of(self._aim.snap.point)):
            return self._tool
        return self.onward(self._aim.snap)

    def onward(self, second: Snap) -> State:
        return SecondSide(self._tool, self._start, second)


class SecondSide(Shaping):
    hint = "Click to place the opposite side. Esc cancels."
    label = "Draw Parallelogram"

    def __init__(self, tool: PointTool, first: Snap, second: Snap) -> None:
        super().__init__(tool, second, None)
        self._ring = self._side = np.array([first.point, second.point])

    def move(self, pointer: Pointer) -> State:
        self._ring = shapes.parallelogram(self._side[0], self._side[1], np.array(self._aim.follow(pointer).point))
        return self


class Spreading(Shaping):
    hint = "Place a corner. ↑ and ↓ change the number of sides. Esc cancels."
    label = "Draw Polygon"

    def __init__(self, tool: PolygonTool, centre: Snap, pointer: Pointer) -> None:
        super().__init__(tool, centre, pointer)
        self._pointer = pointer
        self._aim = Aim(self.page, centre.point, guesses=False)

    def move(self, pointer: Pointer) -> State:
        centre, corner = np.array(self._start.point), np.array(self._aim.follow(pointer).point)
        self._ring = shapes.regular_polygon(centre, corner, self.page.polygon_sides, free=pointer.free)
        self._pointer = pointer
        return self

    def key(self, key: int) -> bool:
        if (count := self.page.polygon_sides + SIDE_KEYS.get(key, 0)) in SIDES:
            self.page.polygon_sides = count
        return key in SIDE_KEYS

    def paint(self, painter: QPainter) -> None:
        super().paint(painter)
        strokes.draw_tag(painter, self._pointer.pixel, f"{self.page.polygon_sides} sides  ↑ ↓", theme().accent)
