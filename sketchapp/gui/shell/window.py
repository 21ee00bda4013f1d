"""The main window: menus, the header, the status bar, and whichever workspace is showing."""

import pkgutil
import sys
from functools import partial
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import (
    QMainWindow,
    QMenu,
    QMessageBox,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from sketchapp.gui.commands import HEADER_LEFT, HEADER_RIGHT, MENUS, Actions, Command, Handlers
from sketchapp.gui.icons import icon
from sketchapp.gui.shell.banner import Banner
from sketchapp.gui.shell.error_report import ErrorReport, describe
from sketchapp.gui.shell.profile import Profile
from sketchapp.gui.shell.shortcuts import ShortcutSheet
from sketchapp.gui.shell.workspace import Shell, Workspace
from sketchapp.gui.shell.workspaces import WORKSPACES, WorkspaceEntry
from sketchapp.gui.theme import themes
from sketchapp.gui.widgets import tool_button

THEMES = {Command.THEME_SYSTEM: "system", Command.THEME_LIGHT: "light", Command.THEME_DARK: "dark"}


class MainWindow(QMainWindow):
    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self.shell = Shell(Actions(self), profile, Banner(), self.show_workspace)
        self._apply_theme()
        self._built: dict[WorkspaceEntry, Workspace] = {}
        self._handlers: Handlers = {}
        self._pages, self._statuses = QStackedWidget(), QStackedWidget()
        self._switches = {entry: self._make_switch(entry) for entry in WORKSPACES}
        self._menus = [self.shell.actions.menu(title, entries) for title, entries in MENUS.items()]
        self._lay_out()
        self.shell.actions.triggered.connect(self._run)
        self._recent_menu().aboutToShow.connect(self._list_recent)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.setAcceptDrops(True)
        self.resize(QSize(1360, 840).boundedTo(self.screen().availableSize()))
        if isinstance(geometry := profile.settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.show_workspace(WORKSPACES[0])

    @property
    def workspace(self) -> Workspace:
        current = self._pages.currentWidget()
        assert isinstance(current, Workspace)
        return current

    def begin(self, files: list[Path]) -> None:
        self._workspace_for(files).begin(files)

    def open_files(self, paths: list[Path]) -> None:
        self._workspace_for(paths).open_files(paths)

    def show_workspace(self, entry: WorkspaceEntry) -> Workspace:
        if entry not in self._built:
            built = self._built[entry] = pkgutil.resolve_name(entry.location)(self.shell)
            built.caption_changed.connect(self._show_caption)
            self._pages.addWidget(built)
            self._statuses.addWidget(built.status)
        workspace = self._built[entry]
        self._pages.setCurrentWidget(workspace)
        self._statuses.setCurrentWidget(workspace.status)
        self._switches[entry].setChecked(True)
        self._offer({**self._own_handlers(), **workspace.handlers()})
        self._show_caption()
        workspace.setFocus()
        return workspace

    def report_error(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """An exception hook: the window carries on, with the user's work made safe."""
        sys.__excepthook__(kind, error, trace)
        QTimer.singleShot(0, self, partial(self._survive, describe(error)))  # the error may have come from painting

    def _survive(self, report: str) -> None:
        message = "Something went wrong inside Sketchapp. Your work is still here, and you can carry on."
        if self.shell.banner.isVisible() and self.shell.banner.message.text() == message:
            return  # the first error is the one that explains the rest
        copy = partial(QGuiApplication.clipboard().setText, report)
        self.shell.banner.tell(message, {"Copy Report": copy, "Details…": lambda: ErrorReport(self, report).show()})
        for workspace in self._built.values():
            workspace.rescue()

    def _workspace_for(self, paths: list[Path]) -> Workspace:
        return self.show_workspace(
            next((entry for entry in WORKSPACES if any(map(entry.claims, paths))), WORKSPACES[0])
        )

    # Commands

    def _own_handlers(self) -> Handlers:
        return {
            Command.RECENT: self._list_recent,
            Command.QUIT: self.close,
            Command.SHORTCUTS: lambda: ShortcutSheet(self, self._menus, self.workspace.held_keys).show(),
            Command.ABOUT: self._about,
            **{command: partial(self._choose_theme, name) for command, name in THEMES.items()},
        }

    def _offer(self, handlers: Handlers) -> None:
        self._handlers = handlers
        for command in Command:
            self.shell.actions[command].setVisible(command in handlers)
        for divider, following in pairwise(self._header.actions()):
            if divider.isSeparator():
                divider.setVisible(following.isVisible())
        for menu in self._menus:
            menu.menuAction().setVisible(not menu.isEmpty())

    def _run(self, command: Command) -> None:
        self._handlers[command]()

    def _choose_theme(self, name: str) -> None:
        self.shell.profile.settings.setValue("theme", name)
        self._apply_theme()

    def _apply_theme(self) -> None:
        choice = str(self.shell.profile.settings.value("theme", "system"))
        themes.choose(choice)
        for command, name in THEMES.items():
            self.shell.actions[command].setChecked(name == choice)

    def _recent_menu(self) -> QMenu:
        menu = self.shell.actions[Command.RECENT].menu()
        assert isinstance(menu, QMenu)
        return menu

    def _list_recent(self) -> None:
        menu, recent = self._recent_menu(), self.shell.profile.recent
        menu.clear()
        for path in recent:
            menu.addAction(f"{path.name}  –  {path.parent}".replace("&", "&&"), partial(self.open_files, [path]))
        menu.addSeparator()
        menu.addAction("Clear List", self.shell.profile.forget_recent).setEnabled(bool(recent))

    def _about(self) -> None:
        summary = "Draw a solid as a line drawing and get an exact 3D model."
        QMessageBox.about(self, "About Sketchapp", f"<h3>Sketchapp {version('sketchapp')}</h3><p>{summary}</p>")

    # Appearance

    def _make_switch(self, entry: WorkspaceEntry) -> QAction:
        switch = QAction(icon(entry.icon), entry.title, self)
        switch.setCheckable(True)
        switch.setShortcut(f"Ctrl+{WORKSPACES.index(entry) + 1}")
        switch.triggered.connect(lambda: self.show_workspace(entry))
        return switch

    def _lay_out(self) -> None:
        for menu in self._menus:
            self.menuBar().addMenu(menu)
        self._lay_out_header()
        centre = QWidget()
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.shell.banner)
        column.addWidget(self._pages, 1)
        self.setCentralWidget(centre)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(self._statuses, 1)

    def _lay_out_header(self) -> None:
        header = self._header = self.addToolBar("Header")
        header.setMovable(False)
        header.setIconSize(QSize(20, 20))
        header.toggleViewAction().setVisible(False)
        if len(WORKSPACES) > 1:
            group = QActionGroup(self)
            for switch in self._switches.values():
                header.addWidget(tool_button(group.addAction(switch), text=True))
            header.addSeparator()
        for command in HEADER_LEFT:
            if command:
                header.addAction(self.shell.actions[command])
            else:
                header.addSeparator()
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        header.addWidget(gap)
        for command in HEADER_RIGHT:
            header.addAction(self.shell.actions[command])
            if isinstance(button := header.widgetForAction(self.shell.actions[command]), QToolButton):
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _show_caption(self) -> None:
        caption = self.workspace.caption().replace("[*]", "[*][*]")
        self.setWindowTitle(f"{caption}[*] – Sketchapp" if caption else "Sketchapp[*]")
        self.setWindowModified(self.workspace.has_unsaved_work())

    # Events

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the sender would delete the file
        event.accept()
        self.open_files(_local_files(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        for entry, workspace in self._built.items():
            if workspace.has_unsaved_work():
                self.show_workspace(entry)
            if not workspace.may_close():
                event.ignore()
                return
        for workspace in self._built.values():
            workspace.shut()
        self.shell.profile.settings.setValue("geometry", self.saveGeometry())
        self.shell.profile.settings.sync()


def _local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
