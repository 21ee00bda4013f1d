"""Labels that hang on the solid in the 3D view, with their dimension lines. A click on one edits it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtWidgets import QPushButton

from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.design import Item
from sketchapp.gui.features.pick_model import PickModel
from sketchapp.gui.theme import theme, translucent
from sketchapp.gui.viewer.layers import Lines
from sketchapp.gui.viewer.solid_view import SolidView
from sketchapp.gui.widgets import plain_tip, set_role

MOST_SHOWN = 24  # the history lists them all
CLEAR = 12  # pixels between the part and a label that is put aside
WELL_CLEAR = 22  # pixels from the part, beyond which one place for a dimension is as good as another
BARS = (60, 62, 8, 62)  # pixels that the floating bars take from the left, top, right and bottom


class Tag(NamedTuple):
    text: str
    at: Floats  # mm
    lines: tuple[Floats | tuple[Floats, Floats], ...] = ()
    item: Item | None = None
    problem: str = ""
    guess: bool = False  # it was drawn, and not typed
    aside: bool = False  # it goes above or below the part, with a leader, so as to cover nothing
    picked: bool = False  # its lines are parts that were clicked
    places: tuple["Tag", ...] = ()  # where else it may go, to be clear of the part


def lines_of(tags: Iterable[Tag]) -> Floats:
    return np.reshape([line for tag in tags for line in tag.lines], (-1, 2, 3))


class Tags(QObject):
    chosen = Signal(object)  # an Item

    def __init__(self, view: SolidView) -> None:
        super().__init__(view)
        self.buttons: list[QPushButton] = []
        self._view = view
        self._tags: list[Tag] = []
        self._given: list[Tag] = []
        self._part: PickModel | None = None
        view.orbit_changed.connect(self._arrange)
        view.restyled.connect(self._arrange)
        view.installEventFilter(self)

    def show(self, part: PickModel | None, tags: Iterable[Tag] = (), *, clickable: bool = True) -> None:
        tags = list(tags) if part else []
        if part is self._part and list(map(id, tags)) == list(map(id, self._given)):
            return
        self._part, self._given = part, tags
        self._tags = [*[tag for tag in tags if tag.text][-MOST_SHOWN:], *(tag for tag in tags if not tag.text)]
        while len(self.buttons) < sum(bool(tag.text) for tag in self._tags):
            self.buttons.append(self._new_button(len(self.buttons)))
        for button, tag in zip(self.buttons, self._tags, strict=False):
            button.setText(tag.text)
            button.setToolTip(plain_tip(tag.problem or "Drawn, and not yet typed. Click to type it." * tag.guess))
            button.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not (clickable and tag.item))
            set_role(button, "unmet tag" if tag.problem else "guess" if tag.guess else "tag" if tag.item else "reading")
            button.adjustSize()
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

    def _arrange(self) -> None:
        view, part, tags = self._view, self._part, self._tags
        if part and any(tag.text for tag in tags):
            corners = part.mesh.vertices[:: 1 + len(part.mesh.vertices) // 2000]
            outline = shapely.multipoints(np.clip(view.project(part.to_view(corners))[0], -1e5, 1e5)).convex_hull
            tags = [self._in_the_clear(part, tag, outline) if tag.places else tag for tag in tags]
            self._place(part, [tag for tag in tags if tag.text], round(outline.bounds[1]), round(outline.bounds[3]))
        elif "leaders" in view.layers:
            view.set_layer("leaders", None)
        for button in self.buttons[sum(bool(tag.text) for tag in tags) :]:
            button.hide()
        styles = {
            "tags": (False, False, theme().accent, 1.3),
            "guessed tags": (True, False, theme().muted, 1.0),
            "picked": (False, True, theme().accent, 3.5),
        }
        for name, (guess, picked, colour, width) in styles.items():
            lines = lines_of(tag for tag in tags if (tag.guess, tag.picked) == (guess, picked))
            if part and len(lines):
                view.set_layer(name, Lines(part.to_view(lines), colour, width, hidden_opacity=0.7))
            elif name in view.layers:
                view.set_layer(name, None)

    def _in_the_clear(self, part: PickModel, tag: Tag, outline: shapely.Geometry) -> Tag:
        places = (tag, *tag.places)
        points = np.array([[place.at, *place.lines[-1]] for place in places])  # the label, and its line's ends
        pixels = self._view.project(part.to_view(points.reshape(-1, 3)))[0].reshape(-1, 3, 2)
        clearances = np.minimum(shapely.distance(outline, shapely.points(pixels[:, 0])), WELL_CLEAR)
        in_sight = (pixels > BARS[:2]) & (pixels < np.subtract(self._view.size().toTuple(), BARS[2:]))
        best = places[(clearances + WELL_CLEAR * in_sight.all(axis=2).sum(axis=1)).argmax()]
        return tag._replace(at=best.at, lines=best.lines)

    def _place(self, part: PickModel, worded: list[Tag], top: int, bottom: int) -> None:
        """One that would cover another moves up or, if it is below the part, down."""
        view, anchors = self._view, part.to_view(np.array([tag.at for tag in worded]))
        pixels = np.clip(view.project(anchors)[0], -1e5, 1e5).astype(int)
        room = view.rect().adjusted(BARS[0], BARS[1], -BARS[2], -BARS[3])
        taken: list[QRect] = []
        leaders = []
        for index in sorted(range(len(worded)), key=lambda index: worded[index].aside):
            button, tag, (x, y) = self.buttons[index], worded[index], pixels[index].tolist()
            box, below = button.rect(), tag.aside and 2 * y > top + bottom
            box.moveCenter(QPoint(x, y - (0 if tag.lines else box.height())))
            if view.rect().contains(x, y) or tag.aside:
                box.moveLeft(max(min(box.left(), room.right() - box.width()), room.left()))
            if tag.aside:
                box.moveTop(
                    min(bottom + CLEAR, room.bottom()) if below else max(top - CLEAR - box.height(), room.top())
                )
            while covered := next((other for other in taken if other.intersects(box)), None):
                box.moveTop(covered.bottom() + 3 if below else covered.top() - 2 - box.height())
            if tag.aside:
                leaders.append((anchors[index], (box.center().x() - x, box.center().y() - y, 0)))
            taken.append(box)
            button.move(box.topLeft())
            button.show()
        view.set_layer("leaders", self._leaders(*np.reshape(leaders, (-1, 2, 3)).swapaxes(0, 1)) if leaders else None)

    def _leaders(self, starts: Floats, pixels: Floats) -> Lines:
        """Returns lines from points of the view, across it by so many pixels each."""
        ways = self._view.orbit.rotation[:2]
        seen = [self._view.project(starts + way)[0] for way in (0, *ways)]
        scales = np.stack([(seen[1] - seen[0])[:, 0], (seen[2] - seen[0])[:, 1]], axis=1)
        ends = np.stack([starts, starts + (pixels[:, :2] / scales) @ ways], axis=1)
        return Lines(ends, translucent(theme().accent, 0.5), 1, on_top=True)
