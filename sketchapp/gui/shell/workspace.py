"""What the window asks of each workspace, and what it offers in return."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sketchapp.gui.commands import Actions, Handlers
from sketchapp.gui.shell.banner import Banner
from sketchapp.gui.shell.profile import Profile
from sketchapp.gui.shell.shortcuts import Keys
from sketchapp.gui.shell.workspaces import WorkspaceEntry


@dataclass(frozen=True)
class WorkspaceHost:
    actions: Actions
    profile: Profile
    banner: Banner  # the workspace's own
    show_workspace: Callable[[WorkspaceEntry], "Workspace"]


class Workspace(QWidget):
    caption_changed = Signal()
    other_keys: ClassVar[Keys] = {}  # for the shortcut sheet: those that are in no menu

    def __init__(self, shell: WorkspaceHost) -> None:
        super().__init__()
        self.shell = shell
        self.status = QWidget()  # fills the status bar while this workspace shows

    def handlers(self) -> Handlers:
        """The commands that it offers."""
        return {}

    def caption(self) -> str:
        """What is open, for the title bar."""
        return ""

    def has_unsaved_work(self) -> bool:
        return False

    def begin(self, files: list[Path]) -> None:
        """It is being shown for the first time since the application started, perhaps to open some files."""
        if files:
            self.open_files(files)

    def open_files(self, paths: list[Path]) -> None:
        raise NotImplementedError

    def may_close(self) -> bool:
        """Ask the user first, if anything would be lost."""
        return True

    def shut(self) -> None:
        """The window is closing: stop all work, and remember the layout."""

    def rescue(self) -> None:
        """An unexpected error has happened: make the user's work safe."""
