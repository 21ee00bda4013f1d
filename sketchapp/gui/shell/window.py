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

from sketchapp.gui.commands import HEADER_LEFT, HEADER_RIGHT, MENUS, Actions, Command, Handlers, key_of
from sketchapp.gui.icons import icon
from sketchapp.gui.layout import column
from sketchapp.gui.shell.banner import Banner
from sketchapp.gui.shell.error_report import ErrorReport, describe
from sketchapp.gui.shell.profile import Profile
from sketchapp.gui.shell.shortcuts import ShortcutSheet
from sketchapp.gui.shell.workspace import Workspace, WorkspaceHost
from sketchapp.gui.shell.workspaces import WORKSPACES, WorkspaceEntry
from sketchapp.gui.theme import style_sheet, themes
from sketchapp.gui.widgets import tool_button

THEMES = {Command.THEME_SYSTEM: "system", Command.THEME_LIGHT: "light", Command.THEME_DARK: "dark"}


class MainWindow(QMainWindow):
    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self._actions, self._profile = Actions(self), profile
        self._apply_theme()
        self._restyle()
        self._built: dict[WorkspaceEntry, Workspace] = {}
        self._banners: dict[WorkspaceEntry, QWidget] = {}  # each holds one, which may itself be hidden
        self._yet_to_begin: set[WorkspaceEntry] = set()
        self._handlers: Handlers = {}
        self._pages, self._statuses = QStackedWidget(), QStackedWidget()
        self._switches = {entry: self._make_switch(entry) for entry in WORKSPACES}
        self._menus = [self._actions.menu(title, entries) for title, entries in MENUS.items()]
        self._lay_out()
        self._actions.triggered.connect(self._run)
        themes.changed.connect(self._restyle)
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

    @property
    def shell(self) -> WorkspaceHost:
        """The shell of the workspace on show."""
        return self.workspace.shell

    def begin(self, files: list[Path], entry: WorkspaceEntry | None = None) -> None:
        """Start in a workspace: by default, the one for the files."""
        entry = entry or _claimant(files)
        self._yet_to_begin = set(WORKSPACES) - {entry}
        self.show_workspace(entry).begin(files)

    def open_files(self, paths: list[Path]) -> None:
        self.show_workspace(_claimant(paths)).open_files(paths)

    def show_workspace(self, entry: WorkspaceEntry) -> Workspace:
        workspace = self._built.get(entry) or self._build(entry)
        self._pages.setCurrentWidget(workspace)
        for other, holder in self._banners.items():
            holder.setVisible(other is entry)
        self._statuses.setCurrentWidget(workspace.status)
        self._switches[entry].setChecked(True)
        self._offer({**self._own_handlers(), **workspace.handlers()})
        self._show_caption()
        workspace.setFocus()
        if entry in self._yet_to_begin:
            self._yet_to_begin.remove(entry)
            workspace.begin([])
        return workspace

    def shut(self) -> None:
        for workspace in self._built.values():
            workspace.shut()
        self._profile.settings.setValue("geometry", self.saveGeometry())
        self._profile.settings.sync()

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

    def _build(self, entry: WorkspaceEntry) -> Workspace:
        host = WorkspaceHost(self._actions, self._profile, Banner(), self.show_workspace)
        workspace: Workspace = pkgutil.resolve_name(entry.location)(host)
        workspace.caption_changed.connect(self._show_caption)
        self._banners[entry] = column(workspace.shell.banner)
        self._banners[entry].hide()
        self._centre.insertWidget(0, self._banners[entry])
        self._pages.addWidget(workspace)
        self._statuses.addWidget(workspace.status)
        self._built[entry] = workspace
        return workspace

    # Commands

    def _own_handlers(self) -> Handlers:
        return {
            Command.RECENT: self._list_recent,
            Command.QUIT: self.close,
            Command.SHORTCUTS: self._show_shortcuts,
            Command.ABOUT: self._about,
            **{command: partial(self._choose_theme, name) for command, name in THEMES.items()},
        }

    def _offer(self, handlers: Handlers) -> None:
        self._handlers = handlers
        for command in Command:
            self._actions[command].setVisible(command in handlers)
        for divider, following in pairwise(self._header.actions()):
            if divider.isSeparator():
                divider.setVisible(following.isVisible())
        for menu in self._menus:
            menu.menuAction().setVisible(not menu.isEmpty())

    def _run(self, command: Command) -> None:
        self._handlers[command]()

    def _choose_theme(self, name: str) -> None:
        self._profile.settings.setValue("theme", name)
        self._apply_theme()

    def _apply_theme(self) -> None:
        choice = str(self._profile.settings.value("theme", "system"))
        themes.choose(choice)
        for command, name in THEMES.items():
            self._actions[command].setChecked(name == choice)

    def _restyle(self) -> None:
        self.setStyleSheet(style_sheet())

    def _recent_menu(self) -> QMenu:
        menu = self._actions[Command.RECENT].menu()
        assert isinstance(menu, QMenu)
        return menu

    def _list_recent(self) -> None:
        menu, recent = self._recent_menu(), self._profile.recent
        menu.clear()
        for path in recent:
            menu.addAction(f"{path.name}  –  {path.parent}".replace("&", "&&"), partial(self.open_files, [path]))
        menu.addSeparator()
        menu.addAction("Clear List", self._profile.forget_recent).setEnabled(bool(recent))

    def _show_shortcuts(self) -> None:
        switches = {switch.text(): key_of(switch) for switch in self._switches.values()}
        ShortcutSheet(self, self._menus, {**self.workspace.other_keys, "Workspaces": switches}).show()

    def _about(self) -> None:
        summary = "Draw a solid as a line drawing and get an exact 3D model."
        QMessageBox.about(self, "About Sketchapp", f"<h3>Sketchapp {version('sketchapp')}</h3><p>{summary}</p>")

    # Appearance

    def _make_switch(self, entry: WorkspaceEntry) -> QAction:
        switch = QAction(icon(entry.icon), entry.title, self)
        switch.setCheckable(True)
        switch.setShortcut(f"Ctrl+{WORKSPACES.index(entry) + 1}")
        switch.setToolTip(f"{entry.title}  ({key_of(switch)})")
        switch.triggered.connect(lambda: self.show_workspace(entry))
        return switch

    def _lay_out(self) -> None:
        for menu in self._menus:
            self.menuBar().addMenu(menu)
        self._lay_out_header()
        centre = QWidget()
        self._centre = QVBoxLayout(centre)
        self._centre.setContentsMargins(0, 0, 0, 0)
        self._centre.setSpacing(0)
        self._centre.addWidget(self._pages, 1)
        self.setCentralWidget(centre)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(self._statuses, 1)

    def _lay_out_header(self) -> None:
        header = self._header = self.addToolBar("Header")
        header.setMovable(False)
        header.setIconSize(QSize(20, 20))
        header.toggleViewAction().setVisible(False)
        group = QActionGroup(self)
        for switch in self._switches.values():
            header.addWidget(tool_button(group.addAction(switch), text=True))
        header.addSeparator()
        for command in HEADER_LEFT:
            if command:
                header.addAction(self._actions[command])
            else:
                header.addSeparator()
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        header.addWidget(gap)
        for command in HEADER_RIGHT:
            header.addAction(self._actions[command])
            if isinstance(button := header.widgetForAction(self._actions[command]), QToolButton):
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
        self.shut()


def _claimant(paths: list[Path]) -> WorkspaceEntry:
    return next((entry for entry in WORKSPACES if any(map(entry.claims, paths))), WORKSPACES[0])


def _local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
