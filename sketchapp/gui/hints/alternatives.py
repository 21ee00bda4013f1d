"""Thumbnails of the other ways to read the drawing. They are looked for once the user pauses."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QIcon, QPixmap
from PySide6.QtWidgets import QButtonGroup, QFrame, QHBoxLayout, QToolButton

from sketchapp.document.document import Document
from sketchapp.geometry.facts import Hints
from sketchapp.gui.hints.option import EDGE, EMPTY, Option, ReadingPicture
from sketchapp.gui.jobs import Job
from sketchapp.gui.pixels import image_of
from sketchapp.gui.session import Session
from sketchapp.gui.theme import theme, themes
from sketchapp.gui.widgets import counted, set_role

PAUSE_MILLISECONDS = 200
MOST_LINES = 300  # a larger drawing's alternatives take seconds, so they are looked for only on request
THUMBNAIL = 60


class Alternatives(QFrame):
    def __init__(self, session: Session, cycle: QAction, announce: Callable[[str | None], None]) -> None:
        """`announce` hears what the user is waiting for."""
        super().__init__()
        self._session, self._cycle, self._announce = session, cycle, announce
        self.options: list[Option] = []
        self._searched: Document | None = None  # without its choice
        self._next_wanted = self._asked = False
        self._job = Job(self)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MILLISECONDS)
        self.buttons = QButtonGroup(self)
        set_role(self, "floating")
        self.setAccessibleName("Readings")
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(4, 4, 4, 4)
        self._row.setSpacing(2)
        self._pause.timeout.connect(self._on_pause)
        self._job.finished.connect(self._list)
        self.buttons.idClicked.connect(self._choose)
        session.shown_changed.connect(self._on_edit)
        session.model_changed.connect(self._refresh)
        themes.changed.connect(self._draw)
        self._refresh()

    def cycle(self) -> None:
        self._asked = True
        if self.options:
            self._choose((self.buttons.checkedId() + 1) % len(self.options))
        else:
            self._next_wanted = True
            self._announce("Looking for other readings…")
            self._search()

    def shut(self) -> None:
        self._pause.stop()
        self._job.cancel()
        if self._next_wanted:
            self._announce(None)
        self.options, self._searched, self._next_wanted = [], None, False

    def put_away(self) -> None:
        self.shut()
        self.hide()

    def _on_edit(self) -> None:
        """The old thumbnails stay up, so that the strip does not blink at each edit."""
        if replace(self._session.shown, choice=Hints()) != self._searched:
            self._asked = False
            self.shut()

    def _refresh(self) -> None:
        session, model = self._session, self._session.model
        # A choice that has spoilt the solid must stay within reach, to be taken back.
        usable = model and model.exactly_read and (model.solid.status.solved or session.document.choice != Hints())
        usable = usable and not session.document.arcs  # the solver of curves gives one reading
        self._cycle.setEnabled(bool(usable) and len(self.options) != 1)
        # Another reading would take the features' faces away, so a part shows them only if they are asked for.
        if not model or not usable or (session.document.design.features and not self._asked):
            self.put_away()
        elif self.options:
            self.buttons.button(int(np.argmin([each.distance(model.solid) for each in self.options]))).setChecked(True)
        elif len(session.document.lines) > MOST_LINES:
            self.hide()
        elif not session.dragging:
            self._pause.start()

    def _on_pause(self) -> None:
        """A solid or a climb that the user is waiting for comes first. Its arrival starts the pause again."""
        if not self._session.model_is_stale:
            self._search()

    def _search(self) -> None:
        if self._searched is None and not self._session.dragging:
            self._searched = replace(self._session.document, choice=Hints())
            self._job.start("sketchapp.gui.hints.readings:find_options", self._searched)

    def _list(self, options: list[Option]) -> None:
        self.options = options
        self._draw()
        self.setVisible(len(options) > 1 or self._session.document.choice != Hints())
        self._refresh()
        if self._next_wanted:
            self._next_wanted = False
            self._announce(None)
            self.cycle()

    def _draw(self) -> None:
        if not self.options:
            return
        for old in self.buttons.buttons():
            self.buttons.removeButton(old)
            old.hide()
            old.deleteLater()
        key = self._cycle.shortcut().toString()
        for number, option in enumerate(self.options):
            button, solid = QToolButton(), option.model.solid
            button.setCheckable(True)
            button.setIcon(_icon(option.thumbnail) if option.thumbnail else QIcon())
            button.setIconSize(QSize(THUMBNAIL, THUMBNAIL))
            button.setMinimumWidth(THUMBNAIL // 3)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setAccessibleName(f"Reading {number + 1} of {len(self.options)}")
            button.setToolTip(
                f"{button.accessibleName()}: {counted(len(solid.faces), 'face')}, {solid.camera.name}"
                f"\n{key} goes to the next"
            )
            self.buttons.addButton(button, number)
            self._row.addWidget(button)
        self._refresh()

    def _choose(self, number: int) -> None:
        if number < len(self.options):
            self.buttons.button(number).setChecked(True)
            self._session.commit(replace(self._session.document, choice=self.options[number].choice), "Choose Reading")


def _icon(thumbnail: ReadingPicture) -> QIcon:
    picture, tint = thumbnail
    solid, edge, guessed = (
        np.array(QColor(each).getRgb()) for each in (theme().solid, theme().solid_edge, theme().inferred)
    )
    pixels = np.empty((*picture.shape, 4), np.uint8)
    pixels[..., :3], pixels[..., 3] = solid[:3] * (0.45 + 0.55 * np.abs(picture[..., None]).clip(0, 1)), 255
    pixels[picture == EDGE], pixels[picture == EMPTY] = edge, 0
    pixels = (pixels + tint[..., None] * (guessed - pixels)).astype(np.uint8)
    return QIcon(QPixmap.fromImage(image_of(pixels)))
