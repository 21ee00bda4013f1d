"""Labels that hang on the solid in the 3D view, with their dimension lines. A click on one edits it."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtWidgets import QPushButton

from sketchapp.cad import measure
from sketchapp.cad.references import site_of
from sketchapp.geometry.arrays import Floats, unit
from sketchapp.geometry.design import Angle, Distance, Item, Length, Round
from sketchapp.geometry.lengths import number_in
from sketchapp.gui.features.pick_model import PickModel
from sketchapp.gui.theme import theme
from sketchapp.gui.viewer.layers import Lines
from sketchapp.gui.viewer.solid_view import SolidView
from sketchapp.gui.widgets import plain_tip, set_role

STAND_OFF = 0.09  # of the solid's diagonal
MOST_SHOWN = 40  # the side panel lists them all


class Tag(NamedTuple):
    text: str
    at: Floats  # mm
    lines: tuple[tuple[Floats, Floats], ...] = ()
    item: Item | None = None
    problem: str = ""


def tag_of(pick_model: PickModel, item: Item) -> Tag:
    """Raises ValueError if it has no place on the solid."""
    solid, text, reach = pick_model.solid, item.label(pick_model.unit), STAND_OFF * np.linalg.norm(pick_model.size)
    if isinstance(item, Angle):
        apex, ways = solid.vertices[item.first[0]], [measure.vector(solid, edge) for edge in (item.first, item.second)]
        arc = apex + reach * unit(np.linspace(unit(ways[0]), unit(ways[1]), 17))
        return Tag(text, apex + 1.7 * (arc[8] - apex), tuple(pairwise(arc)), item)
    if isinstance(item, Length | Distance):
        start, end = measure.ends_of(item, solid)
        away = reach * _outwards(pick_model, start, end) * isinstance(item, Length)
        lines = (start, start + 1.15 * away), (end, end + 1.15 * away), (start + away, end + away)
        return Tag(text, (start + end) / 2 + away, lines, item)
    if isinstance(item, Round):
        site = site_of(item, solid)
        start, way, text = site.centre, site.outwards, f"Ø{number_in(pick_model.unit, item.diameter)}"
        start = start + way * (item.depth or 0) * (item.noun == "boss")
    else:
        face = solid.face_at(item.face)
        start, way = solid.vertices[solid.faces[face][0][:2]].mean(axis=0), measure.normal(solid, face)
    return Tag(text, start + 1.2 * reach * way, ((start, start + 1.2 * reach * way),), item)


def _outwards(pick_model: PickModel, start: Floats, end: Floats) -> Floats:
    """Square to a line, along the axis that leads soonest out of the solid's box; sideways rather than down."""
    ways = np.vstack([np.eye(3), -np.eye(3)])
    along, middle = unit(end - start), (start + end) / 2
    exits = (
        np.concatenate([pick_model.size - middle, middle]) / pick_model.size.max() + np.array([2, 3, 4, 1, 0, 5]) / 1000
    )
    way = ways[(exits + 10 * np.abs(ways @ along)).argmin()]
    return unit(way - along * (way @ along))


class Tags(QObject):
    chosen = Signal(object)  # an Item

    def __init__(self, view: SolidView) -> None:
        super().__init__(view)
        self.buttons: list[QPushButton] = []
        self._view = view
        self._tags: list[Tag] = []
        self._anchors = np.empty((0, 3))
        self._lines = np.empty((0, 2, 3))
        view.orbit_changed.connect(self._arrange)
        view.restyled.connect(self._draw)
        view.installEventFilter(self)

    def show(self, pick_model: PickModel | None, tags: Iterable[Tag] = (), *, clickable: bool = True) -> None:
        self._tags = list(tags)[-MOST_SHOWN:]
        if not self._tags and not len(self._anchors):
            return
        self._anchors = np.reshape([tag.at for tag in self._tags], (-1, 3))
        self._lines = np.reshape([line for tag in self._tags for line in tag.lines], (-1, 2, 3))
        if pick_model:
            self._anchors, self._lines = pick_model.to_view(self._anchors), pick_model.to_view(self._lines)
        while len(self.buttons) < len(self._tags):
            self.buttons.append(self._new_button(len(self.buttons)))
        for button, tag in zip(self.buttons, self._tags, strict=False):
            button.setText(tag.text)
            button.setToolTip(plain_tip(tag.problem))
            button.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not (clickable and tag.item))
            set_role(button, "unmet tag" if tag.problem else "tag" if tag.item else "reading")
            button.adjustSize()
        self._draw()
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _new_button(self, index: int) -> QPushButton:
        button = QPushButton(self._view)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setCursor(Qt.CursorShape.PointingHandCursor)
        button.clicked.connect(lambda: self.chosen.emit(self._tags[index].item))
        return button

    def _draw(self) -> None:
        lines = Lines(self._lines, theme().accent, 1.3, hidden_opacity=0.7)
        self._view.set_layer("tags", lines if len(self._lines) else None)

    def _arrange(self) -> None:
        """One that would cover another moves up."""
        taken: list[QRect] = []
        pixels = np.clip(self._view.project(self._anchors)[0], -1e5, 1e5).astype(int).tolist()
        for button, tag, pixel in zip(self.buttons, self._tags, pixels, strict=False):
            box = button.rect()
            box.moveCenter(QPoint(*pixel) - QPoint(0, 0 if tag.lines else box.height()))
            while covered := next((other for other in taken if other.intersects(box)), None):
                box.moveBottom(covered.top() - 2)
            taken += [box] * bool(tag.text)
            button.move(box.topLeft())
            button.setVisible(bool(tag.text))
        for button in self.buttons[len(self._tags) :]:
            button.hide()
