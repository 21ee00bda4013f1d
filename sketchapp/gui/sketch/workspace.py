"""The sketch workspace: the drawing, its solid and its faces side by side, and what ties them together."""

from functools import partial
from pathlib import Path
from typing import ClassVar, cast

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from sketchapp.document.document import Document
from sketchapp.document.inking import is_unread
from sketchapp.gui.climb.mode import ClimbMode
from sketchapp.gui.commands import Command, Handlers
from sketchapp.gui.features.panel import PartPanel
from sketchapp.gui.features.tools import PartTools
from sketchapp.gui.jobs import Job
from sketchapp.gui.layout import fill, row, split
from sketchapp.gui.session import Session
from sketchapp.gui.shell.shortcuts import Keys
from sketchapp.gui.shell.workspace import Workspace, WorkspaceHost
from sketchapp.gui.sketch import preferences
from sketchapp.gui.sketch.editor import Editor
from sketchapp.gui.sketch.examples import Example, examples
from sketchapp.gui.sketch.files import Files
from sketchapp.gui.sketch.gallery import Gallery
from sketchapp.gui.sketch.ink_reader import InkReader
from sketchapp.gui.sketch.mode import ExactMode, Mode
from sketchapp.gui.sketch.other_side import OtherSide
from sketchapp.gui.sketch.side_panel import SidePanel
from sketchapp.gui.sketch.stage import BAR_HEIGHT, Stage
from sketchapp.gui.sketch.tour import Tour
from sketchapp.gui.widgets import counted, float_over, label, set_role
from sketchapp.hillclimb.settings import Settings

MODES = {Command.EXACT: ExactMode, Command.CLIMB: ClimbMode}
SLOW_START_MILLISECONDS = 3000  # longer than loading the solver takes, once it has been compiled
MARKS = "sketch/marks"


class SketchWorkspace(Workspace):
    other_keys: ClassVar[Keys] = {
        "While drawing": {
            "Lock the direction": "Shift",
            "No snapping or guides": "Ctrl",
            "Move the page": "Space",
            "Polygon's sides, curve's plane": "↑ ↓",
            "Cancel": "Esc",
        },
        "Hill Climb": {"Play or pause": "/", "Step back": ",", "Step forward": ".", "Start, end": "Home End"},
    }

    def __init__(self, shell: WorkspaceHost) -> None:
        super().__init__(shell)
        self.session = Session(self)
        self.editor = Editor(self.session, shell.actions)
        self.canvas = self.editor.canvas
        self.stage = Stage(self.session, shell.actions)
        self.ink_reader = InkReader(self.canvas, self.stage)
        self.side = SidePanel(self.session, shell.actions)
        self.faces = self.side.faces
        self.part = PartTools(self.session, shell.actions, self.canvas, self.stage)
        self.side.add_part(self.part, PartPanel(self.part, shell.actions[Command.ROUND]))
        self.files = Files(self, self.session, shell)
        self._other_side = OtherSide(self.canvas, self.stage, shell.actions)
        self.tour = Tour(self.canvas, shell.actions, partial(self.files.replace, Document()))
        float_over(self.stage, self.tour, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter, clear=BAR_HEIGHT)
        self.tour.hide()
        self.hint, self.lacks = label("", "muted"), label()
        self._panels = QStackedWidget()
        self._modes: dict[Command, Mode] = {}
        self._chosen_mode = Command.EXACT  # by the user, as against the climb that the first example shows
        self._has_begun = False
        self._warming, self._compiling = Job(self), Job(self)
        self._slow_start = QTimer(self, singleShot=True, interval=SLOW_START_MILLISECONDS)
        self._lay_out()
        self.mode = self._mode(Command.EXACT)
        self.set_mode(Command.EXACT)
        self._slow_start.timeout.connect(partial(self.stage.set_preparing, True))
        self._warming.finished.connect(self._warmed)
        self.session.replaced.connect(self._resume_chosen_mode)
        self.session.shown_changed.connect(self._solve)
        self.session.edited.connect(self._on_edit)
        self.session.saved.connect(self.caption_changed)
        self.session.model_changed.connect(self._show_status)
        self.canvas.state_changed.connect(self._show_status)
        self.part.hint_changed.connect(self._show_status)
        shell.actions[Command.SHOW_MARKS].setChecked(bool(shell.profile.settings.value(MARKS, True, bool)))
        self._show_marks()
        self._show_status()

    def handlers(self) -> Handlers:
        return {
            **self.editor.handlers(),
            **self.stage.handlers(),
            **self.files.handlers(),
            **self.part.handlers(),
            **{command: partial(self._choose_mode, command) for command in MODES},
            Command.FLIP: self._flip,
            Command.SHOW_MARKS: self._show_marks,
            Command.EXAMPLES: self._show_gallery,
            Command.FIT: self._fit,
            Command.TOUR: self.tour.start,
            Command.PASTE: self._paste,
            Command.DRAW_FROM_HERE: self._other_side.draw_from_here,
        }

    def caption(self) -> str:
        return self.session.name

    def has_unsaved_work(self) -> bool:
        return self.session.modified

    def begin(self, files: list[Path]) -> None:
        if files:
            self.open_files(files)
        else:
            self.files.recover()
            if self.session.document.is_blank and self.shell.profile.first_time("tour"):
                self.tour.offer()
        self._has_begun = True
        preferences.recall(self.shell.profile.settings, self.shell.actions, self.canvas.page)
        QTimer.singleShot(0, self, self._warm_up)

    def open_files(self, paths: list[Path]) -> None:
        self.files.open(paths)

    def open_example(self, example: Example) -> None:
        is_open = self.files.replace(example.document, example.title)
        if is_open and not example.document.arcs and self.shell.profile.first_time("example"):
            self.set_mode(Command.CLIMB)

    def may_close(self) -> bool:
        return self.files.exporter.may_abandon() and self.files.may_discard()

    def shut(self) -> None:
        self.mode.stop()
        self.stage.alternatives.shut()
        self._slow_start.stop()
        self._warming.cancel()
        self._compiling.cancel()
        self.ink_reader.stop()
        self.canvas.page.drafter.cancel()
        self.faces.shut()
        self.files.shut()
        if self._has_begun:  # or the defaults would replace what was never recalled
            preferences.remember(self.shell.profile.settings, self.shell.actions, self.canvas.page)
        self.part.rebuilder.shut()

    def rescue(self) -> None:
        self.files.recovery.write()
        self.canvas.cancel()

    # Solving

    def set_mode(self, command: Command) -> None:
        self._switch_mode(command)
        self._solve()

    def climb_with(self, settings: Settings) -> None:
        self._choose_mode(Command.CLIMB)
        cast(ClimbMode, self.mode).panel.use(settings)

    def _choose_mode(self, command: Command) -> None:
        self._chosen_mode = command
        self.set_mode(command)

    def _resume_chosen_mode(self) -> None:
        self._switch_mode(self._chosen_mode)

    def _switch_mode(self, command: Command) -> None:
        self.mode.stop()
        if command is Command.CLIMB:  # a search for other readings would take half of its time
            self.stage.alternatives.put_away()
        self.mode = self._mode(command)
        self.mode.recall(self.shell.profile)
        self.shell.actions[command].setChecked(True)
        self._panels.setVisible(self.mode.panel is not None)
        if self.mode.panel is not None:
            self._panels.setCurrentWidget(self.mode.panel)

    def _mode(self, command: Command) -> Mode:
        if command not in self._modes:
            mode = self._modes[command] = MODES[command](self.session, self.stage)
            if mode.panel is not None:
                self._panels.addWidget(mode.panel)
        return self._modes[command]

    def _solve(self) -> None:
        model = self.ink_reader.stop()
        if is_unread(self.session.shown):
            self.mode.stop()
            self.ink_reader.read()
        elif not self.session.shown.is_blank and model and isinstance(self.mode, ExactMode):
            self.stage.show_model(model)
            if model.solid.is_thin and not self.session.shown.arcs:  # for the lines to suggest
                self.mode.solve()
        elif not self.session.shown.is_blank:
            self.mode.solve()
        else:
            self.mode.stop()
            self.stage.show_model(None)

    def _warm_up(self) -> None:
        """Load the solvers, and on a first run compile them, while the user is still drawing."""
        self._slow_start.start()
        self._warming.start("sketchapp.gui.sketch.tasks:warm_up", examples()[0].document)

    def _warmed(self) -> None:
        self._slow_start.stop()
        self.stage.set_preparing(False)
        self._compiling.start("sketchapp.gui.sketch.tasks:compile_ahead", examples()[-1].document)  # a round part

    def _on_edit(self) -> None:
        self._show_status()
        self.caption_changed.emit()

    def _paste(self) -> None:
        if not self.editor.arranger.paste():
            self.files.paste()

    # Appearance

    def _fit(self) -> None:
        self.canvas.fit()
        self.stage.view.fit()

    def _flip(self) -> None:
        model = self.session.current_model
        if model and model.exactly_read and self.session.document.arcs and not self.mode.flipped:
            self.canvas.tell("A drawing with curves says which side is near: dash or erase what is behind")
        elif model and model.exactly_read and model.solid.inferred and not self.mode.flipped:
            self.canvas.tell("The lines that you left out say which side is near")
        else:
            self.mode.flip()
        self._show_status()

    def _show_marks(self) -> None:
        shown = self.shell.actions[Command.SHOW_MARKS].isChecked()
        self.shell.profile.settings.setValue(MARKS, shown)
        self.session.show_marks(shown)

    def _show_gallery(self) -> None:
        gallery = Gallery(self)
        gallery.chosen.connect(self.open_example)
        gallery.open()

    def _show_status(self) -> None:
        session = self.session
        problems, counts = session.problems, {"line": len(session.document.lines), "curve": len(session.document.arcs)}
        drawn = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
        more = f"  (and {len(problems) - 1} more)" if len(problems) > 1 else ""
        self.hint.setText(self.part.hint or self.canvas.state.hint)
        self.lacks.setText(problems[0].message + more if problems else drawn)
        set_role(self.lacks, self.side.verdict.problems.property("role") if problems else "muted")
        self.shell.actions[Command.FLIP].setChecked(self.mode.flipped)
        solved = session.model is not None and session.model.solid.status.solved and not session.model_is_stale
        self.shell.actions[Command.EXPORT].setEnabled(solved)

    def _lay_out(self) -> None:
        kept = self.shell.profile.keep_panes
        panes = kept("sketch/panes", split({self.editor: 1000, self.stage: 1000}))
        above = kept("sketch/panel", split({panes: 500, self._panels: 280}, down=True))
        whole = kept("sketch/side", split({above: 1120, self.side: 250}))
        for splitter in (above, whole):
            splitter.setStretchFactor(0, 1)
        whole.setCollapsible(1, True)
        self.part.form.opened.connect(lambda: None if whole.sizes()[1] else whole.setSizes([1120, 250]))
        self.setFocusProxy(self.canvas)
        fill(self, whole)
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.lacks.setMinimumWidth(1)  # a long message is cut, rather than widening the window
        fill(self.status, row((self.hint, 1), self.lacks))
