"""The part's features on the page, and in both panes whatever a tool is pointing at or drawing."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QObject, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.segments import around
from sketchapp.gui.canvas import strokes
from sketchapp.gui.canvas.canvas import Canvas
from sketchapp.gui.canvas.viewport import Viewport
from sketchapp.gui.features.panes import PartPane
from sketchapp.gui.features.pick_model import Pick, PickModel
from sketchapp.gui.features.tags import Tag, lines_of
from sketchapp.gui.theme import theme, translucent
from sketchapp.gui.viewer.layers import Dots, Lines, Triangles
from sketchapp.gui.viewer.solid_view import SolidView


@dataclass(frozen=True, eq=False)
class Feedback:
    part: PickModel | None = None
    hovered: Pick | None = None
    tags: list[Tag] = field(default_factory=list)  # of what is under way
    shows_drawn_body: bool = False  # in the 3D view, for its edges to be picked


class Overlay(QWidget):
    """A clear sheet over the canvas, which also sets the 3D view's layers."""

    def __init__(self, canvas: Canvas, view: SolidView) -> None:
        super().__init__(canvas)
        self._canvas, self._view, self._feedback = canvas, view, Feedback()
        self._edges: tuple[object, Viewport | None, list[QLineF]] = (None, None, [])
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        canvas.installEventFilter(self)
        view.restyled.connect(self._set_layers)

    def give(self, feedback: Feedback) -> None:
        was_shown, self._feedback = not self.isHidden(), feedback
        part = feedback.part
        self.setVisible(
            bool(part and (part.features or feedback.hovered or feedback.tags or feedback.shows_drawn_body))
        )
        if was_shown or not self.isHidden():
            self.update()
            self._set_layers()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.resize(self._canvas.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        feedback, session = self._feedback, self._canvas.session
        if (part := feedback.part) is None or session.dragging:
            return
        pane, viewport = PartPane.of(part, self._canvas), self._canvas.page.viewport
        if self._edges[:2] != (part.finished, viewport):
            ends = viewport.to_pixels(part.finished.on_page).reshape(-1, 4).tolist()
            self._edges = part.finished, viewport, [QLineF(*each) for each in ends]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(strokes.pen(theme().accent, 1))
            painter.drawLines(self._edges[2])
            for site in part.markings:
                ring = pane.pixels(site.frame.at(site.ring))
                strokes.draw_region(painter, [ring], translucent(theme().accent, 0.1))
                strokes.draw_lines(painter, around(ring), strokes.pen(theme().accent, 2))
            if pick := feedback.hovered:
                strokes.draw_lines(
                    painter, pane.pixels(pick.lines), strokes.pen(translucent(theme().highlight, 0.7), 3)
                )
                strokes.draw_dots(painter, pane.pixels(_corner(pick)), 11, theme().highlight)
            for tag in feedback.tags:
                strokes.draw_lines(
                    painter, pane.pixels(lines_of([tag])), strokes.pen(theme().accent, 2 + 2 * tag.picked)
                )
                if tag.text and self._canvas.underMouse():
                    strokes.draw_tag(painter, pane.pixels(tag.at) - 14, tag.text, theme().accent)

    def _set_layers(self) -> None:
        part, pick, colour = self._feedback.part, self._feedback.hovered, theme().highlight
        layers = dict.fromkeys(("outlines on faces", "pointed face", "pointed edges", "pointed corner", "drawn body"))
        if part and (rings := [around(site.frame.at(site.ring)) for site in (*part.markings, *part.undrilled)]):
            layers["outlines on faces"] = Lines(part.to_view(np.vstack(rings)), theme().accent, 2.4, hidden_opacity=0.4)
        if part and pick:
            if pick.face and not pick.marking:
                layers["pointed face"] = Triangles(part.to_view(part.triangles_of(pick.face)), theme().highlight_soft)
            layers["pointed edges"] = Lines(part.to_view(pick.lines), colour, 3, hidden_opacity=0.8)
            layers["pointed corner"] = Dots(part.to_view(_corner(pick)), colour, 11, on_top=True)
        if part and part.features and self._feedback.shows_drawn_body:
            edges = part.to_view(part.solid.vertices[part.solid.true_edges])
            layers["drawn body"] = Lines(edges, translucent(theme().solid_edge, 0.35), 1, on_top=True)
        for name, layer in layers.items():
            self._view.set_layer(name, layer)


def _corner(pick: Pick) -> Floats:
    return pick.point[None][: int(pick.corner is not None)]
