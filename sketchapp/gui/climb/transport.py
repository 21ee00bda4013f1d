"""The player's buttons and scrubber."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from sketchapp.gui.climb.player import Player
from sketchapp.gui.icons import icon
from sketchapp.gui.widgets import tool_button


class Transport(QWidget):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(2)
        self.start = self._button("Go to the flat start", "ph.skip-back", "Home", lambda: player.seek(0))
        self.back = self._button("Step back", "ph.caret-left", ",", lambda: player.seek(player.step - 1))
        self.play = self._button("Play or pause", "ph.play-fill", "/", player.toggle)
        self.forward = self._button("Step forward", "ph.caret-right", ".", lambda: player.seek(player.step + 1))
        self.end = self._button("Go to the end", "ph.skip-forward", "End", lambda: player.seek(player.last))
        self.scrubber = QSlider(Qt.Orientation.Horizontal)
        self.scrubber.setAccessibleName("Step")
        self.scrubber.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scrubber.setMinimumWidth(70)
        self._row.addSpacing(8)
        self._row.addWidget(self.scrubber, 1)
        self.restart = QAction(icon("ph.arrow-counter-clockwise"), "Restart", self)
        self.restart.setToolTip("Go back to the flat drawing, and climb with the settings as they are now")
        self._row.addWidget(tool_button(self.restart, text=True))
        self.scrubber.valueChanged.connect(player.seek)
        self.scrubber.sliderPressed.connect(lambda: player.seek(player.step))
        player.changed.connect(self._refresh)
        self._refresh()

    def _button(self, text: str, picture: str, key: str, handler: Callable[[], None]) -> QAction:
        action = QAction(icon(picture), text, self)
        action.setShortcut(key)
        action.setToolTip(f"{text}  ({key})")
        action.triggered.connect(handler)
        self._row.addWidget(tool_button(action))
        return action

    def _refresh(self) -> None:
        player = self._player
        self.setEnabled(player.last > 0 or player.more_to_come)
        self.play.setIcon(icon("ph.pause-fill" if player.playing else "ph.play-fill", "accent"))
        with QSignalBlocker(self.scrubber):
            self.scrubber.setRange(0, player.last)
            self.scrubber.setValue(player.step)
