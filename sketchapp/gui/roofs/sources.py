"""Choosing the files to inspect."""

from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QGridLayout, QMenu, QPushButton, QSizePolicy, QWidget

from sketchapp.gui.roofs.file_types import SUFFIXES
from sketchapp.gui.roofs.messages import Request
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.shell.profile import Profile
from sketchapp.gui.widgets import label, plain_tip

_FOLDER = Path(str(files("sketchapp.resources") / "roofs"))
SAMPLES = Request((_FOLDER / "first-try.json", _FOLDER / "second-try.json"), (_FOLDER / "scenes.parquet",))
_TYPES = f"Scenes and wireframes ({' '.join(f'*{suffix}' for suffix in ('.json', *SUFFIXES))});;All files (*)"


class Sources(QWidget):
    def __init__(self, state: InspectorState, profile: Profile) -> None:
        super().__init__()
        self._state, self._profile = state, profile
        self.buttons = {"predictions": QPushButton(), "truth": QPushButton()}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        for row, (side, button) in enumerate(self.buttons.items()):
            menu = QMenu(self)
            menu.addAction("Open Files…", partial(self._choose, side, folder=False))
            menu.addAction("Open a Folder…", partial(self._choose, side, folder=True))
            if side == "predictions":
                menu.addAction("Add Files to Compare…", partial(self._choose, side, folder=False, add=True))
                menu.addAction("Add a Folder to Compare…", partial(self._choose, side, folder=True, add=True))
            menu.addSeparator()
            menu.addAction("Read Again", lambda: state.open(state.contents.request))
            menu.addAction("Close", partial(self._replace, side, ()))
            button.setMenu(menu)
            button.setProperty("role", "source")
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            grid.addWidget(label(side.capitalize(), "muted"), row, 0)
            grid.addWidget(button, row, 1)
        state.opened.connect(self._show)

    @property
    def own(self) -> Request:
        """Returns the request for what the user has open, which the samples never mix with."""
        request = self._state.contents.request
        return Request() if request.truth == SAMPLES.truth or request.predictions == SAMPLES.predictions else request

    def ask(self, title: str, folder: bool = False) -> tuple[Path, ...]:
        start = str(self._profile.last_folder)
        if folder:
            return tuple(map(Path, filter(None, [QFileDialog.getExistingDirectory(self, title, start)])))
        return tuple(map(Path, QFileDialog.getOpenFileNames(self, title, start, _TYPES)[0]))

    def _choose(self, side: str, *, folder: bool, add: bool = False) -> None:
        if paths := self.ask(f"Open the {side}", folder):
            present = getattr(self.own, side)
            self._replace(side, (*present, *paths) if add and isinstance(present, tuple) else paths)

    def _replace(self, side: str, paths: tuple[Path, ...]) -> None:
        change: dict[str, Any] = {side: paths} if paths else {side: paths, "made": ()}
        if side == "truth":  # which may be in another unit than the threshold
            change["threshold"] = None
        request = replace(self.own, **change)
        self._state.open(request if request.predictions or request.truth else SAMPLES)

    def _show(self) -> None:
        for side, button in self.buttons.items():
            source = getattr(self._state.contents.request, side)
            paths = source if isinstance(source, tuple) else ()
            names = ", ".join(path.name for path in paths[:6]) if isinstance(source, tuple) else "from Python"
            if side == "predictions" and not names:  # they may have come with the truth
                names = ", ".join(self._state.contents.submissions)
            is_sample = source == getattr(SAMPLES, side)
            button.setText("  " + (names.replace("&", "&&") or "Open…") + ("  (simulated)" if is_sample else ""))
            button.setToolTip(plain_tip("\n".join(map(str, paths[:20]))))
            for path in () if is_sample else paths[:3]:
                self._profile.remember(path)
