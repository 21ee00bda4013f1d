"""One 3D view of the roofs, and what the pointer does in it."""

from enum import Enum, auto

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.gui.picking import nearest_edge, nearest_vertex
from sketchapp.gui.pixels import pixel_of
from sketchapp.gui.roofs.layers import Exhibit, Layers
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.viewer.view import View3D
from sketchapp.gui.widgets import label
from sketchapp.roofs.metrics.costs import CostKind, CostPart
from sketchapp.roofs.wireframe import Wireframe

CLICK_SLACK = 4  # pixels that a click may wander


class Tool(Enum):
    INSPECT = auto()
    MOVE = auto()
    ADD = auto()


class Pane(View3D):
    hovered = Signal(object)  # a Part or None

    def __init__(self, state: InspectorState) -> None:
        super().__init__()
        self._state = state
        self.exhibit: Exhibit | None = None
        self.tool = Tool.INSPECT
        self.caption = label("", "heading")
        self.caption.setParent(self)
        self._pressed: Floats | None = None
        self._held: tuple[Wireframe, Ints] | None = None  # the prediction at the press, and its vertices in hand
        self.setAccessibleName("Roofs")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.pointed.connect(lambda pixel: self.hovered.emit(None if pixel is None else self.part_at(pixel)))

    def show_exhibit(self, exhibit: Exhibit | None, layers: Layers, caption: str = "") -> None:
        self.exhibit = exhibit
        self.layers.clear()
        self.layers.update(layers)
        self.caption.setText(caption)
        self.caption.adjustSize()
        self.surface.update()

    def part_at(self, pixel: Floats, kinds: tuple[CostKind, ...] = tuple(CostKind)) -> CostPart | None:
        """Vertices win over edges, and of two sides the nearer wins."""
        if (exhibit := self.exhibit) is None:
            return None
        for of_vertices, nearest in (True, nearest_vertex), (False, nearest_edge):
            parts, ends, points = [], [], np.empty((0, 2))
            for kind in (
                kind for kind in kinds if kind.is_vertex == of_vertices and kind.is_predicted in exhibit.sides
            ):
                side = exhibit.side(kind.is_predicted)
                rows = np.arange(len(side.vertices)) if of_vertices else np.flatnonzero(side.in_range)
                parts += [CostPart(kind, row) for row in rows.tolist()]
                ends.append((rows[:, None] if of_vertices else side.edges[rows]) + len(points))
                points = np.vstack([points, self.project(side.vertices)[0]])
            if parts and (found := nearest(points, np.concatenate(ends), pixel)) is not None:
                return parts[found]
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = pixel_of(event) if event.button() is Qt.MouseButton.LeftButton else None
        if self._pressed is not None and self.exhibit is not None and self._state.is_current:
            self._state.show_submission(self.exhibit.explanation.row.submission)
            part = self.part_at(self._pressed, (CostKind.PREDICTED_VERTEX, CostKind.PREDICTED_EDGE))
            if self.tool is Tool.MOVE and part and self._state.is_settled:
                before = self._state.prediction
                self._held = before, np.array([part.row]) if part.kind.is_vertex else before.edges[part.row]
                self._state.select(part)
                return
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._state.selected is None:  # Esc, undo and stepping all end a drag
            self._held = None
        if not self._held or self._pressed is None or self.exhibit is None:
            super().mouseMoveEvent(event)
        elif self._state.dragged or np.hypot(*(pixel_of(event) - self._pressed)) > CLICK_SLACK:
            before, rows = self._held
            vertices = before.vertices.copy()
            vertices[rows] += self._under(pixel_of(event)) - self._under(self._pressed)
            if len(rows) == 1 and (corner := self.part_at(pixel_of(event), (CostKind.TRUE_VERTEX,))):
                vertices[rows] = self.exhibit.explanation.truth.vertices[corner.row]
            self._state.drag(before.moved(vertices))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed, held, self._pressed, self._held = self._pressed, self._held, None, None
        if held:
            if self._state.dragged:
                self._state.edit(self._state.dragged, self._state.selected)
        elif pressed is not None and np.hypot(*(pixel_of(event) - pressed)) <= CLICK_SLACK and self._state.is_current:
            if self.tool is Tool.ADD:
                self._add_at(pressed)
            else:
                self._state.select(self.part_at(pressed))

    def _add_at(self, pixel: Floats) -> None:
        """Each click finds or makes a predicted vertex, and joins it to the selected one. A true edge is copied."""
        if self.exhibit is None or not self._state.is_settled:
            return
        prediction, truth, previous = self._state.prediction, self.exhibit.explanation.truth, self._state.selected
        part = self.part_at(pixel, (CostKind.PREDICTED_VERTEX,)) or self.part_at(
            pixel, (CostKind.TRUE_VERTEX, CostKind.TRUE_EDGE)
        )
        start = previous.row if previous and previous.kind is CostKind.PREDICTED_VERTEX else None
        if part and part.kind is CostKind.TRUE_EDGE:
            reach = self.exhibit.explanation.conventions.threshold
            prediction, a = _with_vertex_near(prediction, truth.vertices[truth.edges[part.row, 0]], reach)
            prediction, b = _with_vertex_near(prediction, truth.vertices[truth.edges[part.row, 1]], reach)
            self._state.edit(prediction.with_edge(a, b))
            return
        if part and part.kind is CostKind.PREDICTED_VERTEX:
            end = part.row
        else:
            end, point = len(prediction.vertices), truth.vertices[part.row] if part else self._under(pixel)
            if start is not None and not part:  # as near the eye as the vertex that it continues from
                towards_eye = self.orbit.rotation[2] @ self.exhibit.frame.rotation
                point = point + towards_eye * ((prediction.vertices[start] - point) @ towards_eye)
            prediction = prediction.with_vertex(point)
        if start is not None and start != end:
            prediction = prediction.with_edge(start, end)
        if prediction is self._state.prediction:
            self._state.select(None if start == end else CostPart(CostKind.PREDICTED_VERTEX, end))
        else:
            self._state.edit(prediction, CostPart(CostKind.PREDICTED_VERTEX, end))

    def _under(self, pixel: Floats) -> Floats:
        """Returns the point at a pixel, as far from the eye as the view's target, in the file's axes."""
        assert self.exhibit is not None
        offset = (pixel - [self.width() / 2, self.height() / 2]) * [2, -2] / min(self.width(), self.height())
        return self.exhibit.frame.in_file(self.orbit.target + self.orbit.reach * offset @ self.orbit.rotation[:2])


def _with_vertex_near(wireframe: Wireframe, point: Floats, reach: float) -> tuple[Wireframe, int]:
    distances = np.linalg.norm(wireframe.vertices - point, axis=1)
    if (distances <= reach).any():
        return wireframe, int(distances.argmin())
    return wireframe.with_vertex(point), len(distances)
