"""The inspector: scenes on the left, the roofs in the middle, and their costs and remedies on the right."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QImage, QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QSizePolicy,
    QStackedWidget,
    QTabWidget,
)

from sketchapp.formats.atomic import write_bytes
from sketchapp.gui.commands import Command, Handlers
from sketchapp.gui.io_thread import IoThread
from sketchapp.gui.jobs import Job
from sketchapp.gui.layout import column, fill, row, split
from sketchapp.gui.pixels import png_of
from sketchapp.gui.roofs.gallery import SceneGallery
from sketchapp.gui.roofs.loss_panel import LossPanel
from sketchapp.gui.roofs.messages import Request
from sketchapp.gui.roofs.overview import Overview
from sketchapp.gui.roofs.pane import Tool
from sketchapp.gui.roofs.pictures import PictureStrip
from sketchapp.gui.roofs.predict.panel import PredictPanel
from sketchapp.gui.roofs.registration import Registration
from sketchapp.gui.roofs.remedy_panel import RemedyPanel
from sketchapp.gui.roofs.scene_panel import ScenePanel
from sketchapp.gui.roofs.sources import SAMPLES, Sources
from sketchapp.gui.roofs.stage import TOOLS, RoofStage
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.shell.saving import ask_where
from sketchapp.gui.shell.shortcuts import Keys
from sketchapp.gui.shell.workspace import Workspace, WorkspaceHost
from sketchapp.gui.viewer.orbit import Standpoint
from sketchapp.gui.widgets import ProgressBar, chooser, counted, label
from sketchapp.roofs.metrics.costs import CostKind

HINTS = {
    Tool.INSPECT: "↑ ↓ step through the scenes, ← → the submissions. Click a term, a vertex or an edge for its cost.",
    Tool.MOVE: "Drag a predicted vertex or edge; a vertex snaps to a true one. Delete removes what is selected.",
    Tool.ADD: "Click to add vertices, each joined to the last; Esc ends the chain. Click a true edge to copy it.",
}
GALLERY_HINT = "Blue is true and orange predicted, in the table's order. Double-click a scene to see it in 3D."
# Other workspaces set these commands' text and state too.
BORROWED = {Command.UNDO: "&Undo", Command.REDO: "&Redo", Command.DELETE: "&Delete"}


class InspectorWorkspace(Workspace):
    other_keys: ClassVar[Keys] = {
        "Scenes": {
            "Previous, next scene": "↑ ↓",
            "Previous, next submission": "← →",
            "Next term of a card": "Space",
            "Let go": "Esc",
        }
    }

    def __init__(self, shell: WorkspaceHost) -> None:
        super().__init__(shell)
        self.state = state = InspectorState(self, partial(shell.banner.refuse, "Could not open that"))
        self.sources = Sources(state, shell.profile)
        self.overview = Overview(state, self.sources)
        self.stage = RoofStage(state, shell.actions)
        self.registration, self.pictures, self.panel = Registration(state), PictureStrip(state), ScenePanel(state)
        self.predicting = PredictPanel(state, shell.banner, self._ask_where, shell.profile.predictions_folder)
        self.losses, self.remedies = LossPanel(state), RemedyPanel(state, shell.banner, self._ask_where)
        self.gallery, self.submission = SceneGallery(state, self.overview.table), chooser("Submission", {})
        self.views, self.tabs = QTabWidget(documentMode=True), QTabWidget(documentMode=True)
        self.hint, self.work, self.progress = label("", "muted"), label("", "muted"), ProgressBar()
        self._exporting = Job(self, refused=self._refuse, worker=state.worker)
        self._writing = IoThread(self)
        self._lent: dict[Command, tuple[str, bool]] = {}
        self._lay_out()
        self._exporting.finished.connect(self._announce)
        state.opened.connect(self.caption_changed)
        state.unsaved_changed.connect(self.caption_changed)
        state.opened.connect(self._show_progress)
        state.progressed.connect(self._show_progress)
        state.opened.connect(self._list_submissions)
        state.changed.connect(self._enable_commands)
        state.changed.connect(lambda: self.submission.setCurrentText(state.submission))
        self.submission.activated.connect(lambda: state.show_submission(self.submission.currentText()))
        self.gallery.opened.connect(lambda: self.views.setCurrentIndex(0))
        self.views.currentChanged.connect(self._change_view)
        state.opening.busy_changed.connect(lambda: QTimer.singleShot(0, self, self._fill_if_empty))
        self.registration.slider.valueChanged.connect(lambda: self._use(Command.INSPECT_TOOL))
        self.tabs.tabBarClicked.connect(lambda: self._use(Command.INSPECT_TOOL))
        self._use(Command.INSPECT_TOOL)
        self._sampled = False

    def handlers(self) -> Handlers:
        pane = self.stage.pane
        return {
            Command.OPEN: lambda: self.open_files(list(self.sources.ask("Open predictions and their truth"))),
            Command.OPEN_FOLDER: lambda: self.open_files(list(self.sources.ask("Open a folder", folder=True))),
            Command.SAVE: self._save,
            Command.SAMPLE_ROOFS: partial(self.state.open, SAMPLES),
            Command.EXPORT_FIGURE: self._ask_for_figure,
            Command.EXPORT_TABLE: self._ask_for_table,
            Command.UNDO: self.state.undo,
            Command.REDO: self.state.redo,
            Command.DELETE: self._delete,
            Command.FIT: pane.fit,
            **{command: partial(self._use, command) for command in TOOLS},
            **{Command[f"VIEW_{where.name}"]: partial(pane.look_from, where) for where in Standpoint},
        }

    def caption(self) -> str:
        if self.state.contents.request.truth == SAMPLES.truth:
            return "Simulated roofs"
        return ", ".join(self.state.contents.submissions)

    def open_request(self, *fields: Any) -> None:
        self.state.open(Request(*fields))

    def open_files(self, paths: list[Path]) -> None:
        if paths:
            self.state.open(replace(self.sources.own, unsorted=tuple(path.absolute() for path in paths)))

    def has_unsaved_work(self) -> bool:
        return bool(self.state.unsaved)

    def may_close(self) -> bool:
        return self.predicting.may_drop(self.state.unsaved)

    def shut(self) -> None:
        self._writing.wait()
        self._exporting.wait()
        self.remedies.saving.wait()
        self.state.worker.stop()
        self.predicting.discard_journals()

    def _fill_if_empty(self) -> None:
        if not self._sampled and not self.state.opening.busy and not self.state.contents.ids:
            self._sampled = True
            self.state.open(SAMPLES)

    # What if

    def _use(self, command: Command) -> None:
        self.shell.actions[command].setChecked(True)
        if TOOLS[command] is not Tool.INSPECT:  # only a submission can be edited
            self.tabs.setCurrentWidget(self.panel)
            self.views.setCurrentIndex(0)
        if TOOLS[command] is not self.stage.tool:
            self.pictures.enlarge(None)
            self.stage.set_tool(TOOLS[command])
        self._show_hint()

    def _delete(self) -> None:
        part, prediction = self.state.selected, self.state.prediction
        if part is not None and part.kind.is_predicted and self.state.is_settled:
            remove = prediction.without_vertex if part.kind is CostKind.PREDICTED_VERTEX else prediction.without_edge
            self.state.edit(remove(part.row))

    def _enable_commands(self) -> None:
        if self._lent:
            state, actions = self.state, self.shell.actions
            actions[Command.UNDO].setEnabled(bool(state.edits.done))
            actions[Command.REDO].setEnabled(bool(state.edits.undone))
            actions[Command.DELETE].setEnabled(state.selected is not None and state.selected.kind.is_predicted)

    # Saving and exporting

    def _save(self) -> None:
        """Saves the remedied submission if that is on show, or else what was predicted."""
        if self.remedies.isVisible() and self.remedies.save.isEnabled():
            self.remedies.save.click()
        elif self.state.submission in self.state.contents.request.made and not self.predicting.isVisible():
            self.predicting.save_submission(self.state.submission)
        elif not self.predicting.save.isHidden():
            self.predicting.save.click()
        else:
            self.shell.banner.tell("There is nothing to save until you try a remedy or predict a roof.")

    def export_figure(self, path: Path) -> None:
        """Saves the roofs, the views and the costs, as they are on screen."""
        with self.stage.without_controls():
            picture = self._splitter.grab(self.views.geometry().united(self._side.geometry()))
        self._writing.run(partial(_write_png, picture.toImage(), path), self._announce, self._refuse)

    def export_table(self, path: Path) -> None:
        """Saves every measure of the scenes that pass the filter, in the table's order."""
        self._exporting.start("sketchapp.gui.roofs.scene_tasks:write_table", self.overview.table.scenes.ids, path)

    def _ask_for_figure(self) -> None:
        if path := self._ask_where("figure", "PNG image", "png"):
            self.export_figure(path)

    def _ask_for_table(self) -> None:
        if path := self._ask_where("scores", "CSV table", "csv"):
            self.export_table(path)

    def _ask_where(self, name: str, kind: str, suffix: str, *others: str) -> Path | None:
        suggestion = self.shell.profile.last_folder / f"{name}.{suffix}"
        return ask_where(self, f"Export {suggestion.name}", kind, suggestion, [f".{other}" for other in others])

    def _announce(self, path: Path) -> None:
        self.shell.banner.tell(f"Exported {path}.")

    def _refuse(self, error: Exception) -> None:
        self.shell.banner.refuse("Could not export", error)

    # Appearance

    def _show_hint(self) -> None:
        self.hint.setText(GALLERY_HINT if self.views.currentWidget() is self.gallery else HINTS[self.stage.tool])

    def _change_view(self) -> None:
        self._show_hint()
        (self.gallery if self.views.currentWidget() is self.gallery else self.overview.table).setFocus()

    def _list_submissions(self) -> None:
        self.submission.clear()
        self.submission.addItems(names := self.state.contents.submissions)
        self._choice.setVisible(len(names) > 1)

    def _show_progress(self) -> None:
        state = self.state
        done, total = len(state.rows), len(state.contents.ids)
        self.progress.setVisible(state.opening.busy or state.scoring.busy)
        self.progress.show_share(state.share_read if state.opening.busy else done / max(total, 1))
        if state.opening.busy:
            self.work.setText("Reading…")
        elif state.scoring.busy:
            self.work.setText(f"Scoring {done:,} of {total:,}")
        else:
            notices = len(state.contents.notices)
            self.work.setText(
                counted(total, "scene") + (f", {counted(notices, 'notice')} about the files" if notices else "")
            )
        self.shell.actions[Command.EXPORT_TABLE].setEnabled(bool(done) and not state.scoring.busy)

    def _lay_out(self) -> None:
        pages = QStackedWidget()
        pages.addWidget(self.stage)
        pages.addWidget(self.pictures.large)
        self.pictures.enlarged.connect(pages.setCurrentIndex)
        self.views.addTab(column((pages, 1), self.registration, self.pictures, spacing=0), "Scene")
        self.views.addTab(self.gallery, "Gallery")
        panels = {"Costs": self.panel, "Losses": self.losses, "Remedies": self.remedies, "Predict": self.predicting}
        for title, panel in panels.items():
            self.tabs.addTab(panel, title)
        for tabs in self.views, self.tabs:
            tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
            tabs.tabBar().setDrawBase(False)
        self._choice = row(label("Submission", "muted"), (self.submission, 1))
        self._choice.setContentsMargins(10, 8, 10, 2)
        self._choice.hide()
        self._side = column(self._choice, (self.tabs, 1), spacing=0)
        self._splitter = split({self.overview: 440, self.views: 600, self._side: 320})
        self._splitter.setStretchFactor(1, 1)
        fill(self, self.shell.profile.keep_panes("inspector/panes", self._splitter))

        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.progress.setFixedWidth(160)
        fill(self.status, row((self.hint, 1), self.progress, self.work))
        self.setFocusProxy(self.overview.table)

    # Events

    def keyPressEvent(self, event: QKeyEvent) -> None:
        state, names = self.state, self.state.contents.submissions
        match event.key():
            case Qt.Key.Key_Up | Qt.Key.Key_Down:
                self.overview.table.step(-1 if event.key() == Qt.Key.Key_Up else 1)
            case Qt.Key.Key_Left | Qt.Key.Key_Right:
                step = -1 if event.key() == Qt.Key.Key_Left else 1
                state.show_submission(names[(names.index(state.submission) + step) % len(names)])
            case Qt.Key.Key_Escape:
                self.pictures.enlarge(None)
                state.clear()
                state.narrow_to(None)
            case _:
                event.ignore()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._fill_if_empty)
        for command, text in BORROWED.items():
            action = self.shell.actions[command]
            self._lent.setdefault(command, (action.text(), action.isEnabled()))
            action.setText(text)
        self._enable_commands()

    def hideEvent(self, event: QHideEvent) -> None:
        while self._lent and not event.spontaneous():
            command, (text, enabled) = self._lent.popitem()
            self.shell.actions[command].setText(text)
            self.shell.actions[command].setEnabled(enabled)


def _write_png(image: QImage, path: Path) -> Path:
    write_bytes(path, png_of(image))
    return path
