"""Choosing a predictor, trying it on this scene stage by stage, and running it on all."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from sketchapp.gui.jobs import Job
from sketchapp.gui.roofs.messages import MADE_HERE, Headway, PredictorTrial, title_of
from sketchapp.gui.roofs.predict.form import MethodForm
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.shell.banner import Banner
from sketchapp.gui.shell.saving import may_lose
from sketchapp.gui.widgets import ProgressBar, chooser, counted, label, set_role
from sketchapp.roofs.predictors.methods import METHODS, Method, Prediction, PredictorStage
from sketchapp.roofs.results import abridged
from sketchapp.roofs.wireframe import Wireframe

AskWhere = Callable[..., Path | None]  # given a file's name, its kind, its extension, and others that may be typed


class PredictPanel(QScrollArea):
    """While it is on show, the 3D view shows its work, and a trial follows the scene and the parameters."""

    def __init__(self, state: InspectorState, banner: Banner, ask_where: AskWhere, journal_folder: Path) -> None:
        super().__init__(widgetResizable=True)
        self._state, self._banner, self._ask_where = state, banner, ask_where
        self._journal_folder, self._journals = journal_folder, set[Path]()
        self.trial: PredictorTrial | None = None
        self._following = False
        self._stage = ""  # the name of the one that was last on show
        self.chooser, self.summary = chooser("Method", {name: name for name in METHODS}), label("", "muted", wrap=True)
        self.forms = {name: MethodForm(kind) for name, kind in METHODS.items()}
        self.run_one, self.run_all = QPushButton("This Scene"), QPushButton("All Scenes")
        self.defaults, self.save = QPushButton("Defaults"), QPushButton()
        self.progress, self.stages = ProgressBar(), QTreeWidget()
        self.scores, self.problems = label("", "heading", wrap=True), label("", "warning", wrap=True)
        self.trying = Job(self, refused=self._refuse_trial, worker=state.worker)
        self.batch = Job(self, refused=self._refuse_batch, worker=state.worker)
        self._saving = Job(self, refused=partial(banner.refuse, "Could not save"), worker=state.worker)
        self._running = self.method  # that of the latest batch
        self._lay_out()

        self.chooser.currentIndexChanged.connect(self._retry)
        for form in self.forms.values():
            form.changed.connect(self._retry)
        self.defaults.clicked.connect(lambda: self.form.reset())
        self.run_one.clicked.connect(self._follow)
        self.run_all.clicked.connect(self._start_or_stop)
        self.save.clicked.connect(self._save)
        self.stages.currentItemChanged.connect(self._preview)
        self.trying.finished.connect(self._take_trial)
        self.batch.yielded.connect(self._take_headway)
        self.batch.finished.connect(self._take_batch)
        self.batch.busy_changed.connect(self._refresh)
        self._saving.finished.connect(self._saved)
        state.may_drop = self.may_drop
        state.opened.connect(self.batch.cancel)
        state.opened.connect(self._drop_trial)
        state.stepped.connect(self._drop_trial)
        state.surrounded.connect(self._refresh)
        self._refresh()

    @property
    def form(self) -> MethodForm:
        return self.forms[self.chooser.currentData()]

    @property
    def method(self) -> Method:
        return self.form.method

    # This scene

    def _follow(self) -> None:
        self._following = True
        self._retry()

    def _drop_trial(self) -> None:
        self._take_trial(None)
        self._retry()

    def _retry(self) -> None:
        if self._following and self.isVisible() and self._state.scene_id is not None:
            self.trying.start(
                "sketchapp.gui.roofs.predict.tasks:try_scene",
                self._state.contents.key,
                self._state.scene_id,
                self.method,
            )
            self.scores.setText("Predicting…")
        else:
            self.trying.cancel()
        self._refresh()

    def _refuse_trial(self, error: Exception) -> None:
        self._take_trial(None)
        self.problems.setText(f"Could not predict: {error}.")
        self.problems.show()

    def _take_trial(self, trial: PredictorTrial | None) -> None:
        """The same stage stays on show, so that a parameter's effect on it can be watched."""
        if chosen := self.stages.currentItem():
            self._stage = chosen.text(0)
        self.trial, scores = trial, trial.scores if trial else {}
        self.stages.clear()
        stages = [*trial.prediction.stages, PredictorStage("Result", trial.prediction.wireframe)] if trial else []
        for stage in stages:
            item = QTreeWidgetItem(self.stages, [stage.name, _size(stage.found)])
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            if stage.name == self._stage or (stage is stages[-1] and not self.stages.currentItem()):
                self.stages.setCurrentItem(item)
        self.stages.setFixedHeight(max(self.stages.sizeHintForRow(0), 0) * len(stages) + 2)
        metrics = ("wed", "hss") if self._state.contents.conventions.ranking == "wed" else ("hss", "wed")
        line = (
            "    ".join(f"{key.upper()} {scores[key]:.3f}" for key in metrics)
            if scores
            else "No truth to score against"
        )
        self.scores.setText(line + "    (oracle)" * self.method.is_oracle if trial else "")
        self.problems.setText("; ".join(trial.prediction.problems) if trial else "")
        self._preview()
        self._refresh()

    def _preview(self) -> None:
        shown = None
        if self.trial and self.isVisible() and (item := self.stages.currentItem()):
            stages, row = self.trial.prediction.stages, self.stages.indexOfTopLevelItem(item)
            shown = Prediction(stages[row].found) if row < len(stages) else self.trial.prediction
        self._state.show_preview(shown)

    # All scenes

    def may_drop(self, submissions: set[str]) -> bool:
        """Asks about each of these that is unsaved."""
        self._saving.wait()
        if not (unsaved := sorted(submissions & self._state.unsaved)):
            return True
        was_running = self.batch.busy
        self.batch.cancel()
        agreed = all(
            may_lose(
                self, f"Save the predictions of “{name.removesuffix(MADE_HERE)}”?", partial(self._save_and_wait, name)
            )
            for name in unsaved
        )
        if was_running and not agreed:
            self._start(self._running)
        return agreed

    def discard_journals(self) -> None:
        """Deletes the journals, which are for a crash. By now the user has saved what they want."""
        for journal in self._journals:
            journal.unlink(missing_ok=True)

    def _start_or_stop(self) -> None:
        if self.batch.busy:
            self.batch.cancel()
        else:
            self._start(self.method)

    def _start(self, method: Method) -> None:
        self._running = method
        self.progress.show_share(0)
        self.batch.start(
            "sketchapp.gui.roofs.predict.tasks:predict_all", self._state.contents.key, method, self._journal_folder
        )

    def _take_headway(self, reports: list[Headway]) -> None:
        latest = reports[-1]
        self._journals.update(filter(None, [latest.journal]))
        self.progress.show_share(latest.done / len(self._state.contents.ids))
        if latest.done:
            self._state.mark_unsaved(title_of(self._running), True)

    def _refuse_batch(self, error: Exception) -> None:
        if isinstance(error, OSError):  # what was finished is still in memory
            self._banner.refuse("Predicting has stopped", error)
        else:
            self._state.mark_unsaved(title_of(self._running), False)
            self._banner.refuse("Nothing could be predicted", error)

    def _take_batch(self, failures: list[str]) -> None:
        request, title = self._state.contents.request, title_of(self._running)
        self._following = False
        self._state.open(replace(request, made=tuple(dict.fromkeys([*request.made, title]))), showing=title)
        if failures:
            self._banner.tell(f"{counted(len(failures), 'scene')} failed: {abridged(failures, 3)}.")

    @property
    def _has_submission(self) -> bool:
        return title_of(self.method) in self._state.contents.request.made

    def _save(self) -> None:
        """Saves the method's submission or, until there is one, the roof of this scene."""
        if self._has_submission:
            self.save_submission(title_of(self.method))
        elif (trial := self.trial) and (path := self._ask_where(f"{Path(trial.id).name}-roof", "Wireframe", "obj")):
            self._saving.start(
                "sketchapp.gui.roofs.predict.tasks:save_roof", trial.id, trial.prediction.wireframe, path
            )

    def save_submission(self, submission: str) -> None:
        """Asks where. Scenes of no year are not the challenge's, so their roofs are offered as OBJ."""
        conventions = self._state.contents.conventions
        usual = (
            ("submission", "Submission", conventions.submission_suffix)
            if conventions.year
            else ("roofs", "Wireframes", "obj")
        )
        if path := self._ask_where(*usual, "json", "parquet", "obj"):
            self._saving.start("sketchapp.gui.roofs.predict.tasks:save", self._state.contents.key, submission, path)

    def _save_and_wait(self, submission: str) -> bool:
        self.save_submission(submission)
        self._saving.wait()
        return submission not in self._state.unsaved

    def _saved(self, result: tuple[str, Path]) -> None:
        submission, path = result
        self._state.mark_unsaved(submission, False)
        self._banner.tell(f"Saved {path}.")

    # Appearance

    def _refresh(self) -> None:
        for form in self.forms.values():
            form.setVisible(form is self.form)
        if self._state.scene:
            self.form.suit(has_views=bool(self._state.scene.views))
        self.summary.setText(self.method.summary)
        self.defaults.setEnabled(self.method != type(self.method)())
        self.run_one.setEnabled(self._state.scene_id is not None)
        self.run_all.setEnabled(bool(self._state.contents.ids))
        self.run_all.setText("Stop" if self.batch.busy else "All Scenes")
        self.progress.setVisible(self.batch.busy)
        self.save.setText("Save Submission…" if self._has_submission else "Save This Roof…")
        self.save.setVisible(self._has_submission or self.trial is not None)
        self.stages.setVisible(self.trial is not None)
        for text in self.scores, self.problems:
            text.setVisible(bool(text.text()))

    def _lay_out(self) -> None:
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.run_one.setToolTip("Show each stage. It runs again as you change the parameters or the scene.")
        self.run_all.setToolTip("Add the predictions to the table, as a submission.")
        for button in self.run_one, self.run_all, self.defaults, self.save:
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        set_role(self.run_one, "primary")
        set_role(self.defaults, "small")
        set_role(self.stages, "dense")
        self.stages.setAccessibleName("Stages")
        self.stages.setColumnCount(2)
        self.stages.setRootIsDecorated(False)
        self.stages.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header = self.stages.header()
        header.hide()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, header.ResizeMode.Stretch)
        header.setSectionResizeMode(1, header.ResizeMode.ResizeToContents)

        buttons, heading, content = QHBoxLayout(), QHBoxLayout(), QWidget()
        buttons.addWidget(self.run_one)
        buttons.addWidget(self.run_all)
        heading.addWidget(label("Parameters", "heading"), 1)
        heading.addWidget(self.defaults)
        column = QVBoxLayout(content)
        column.setContentsMargins(12, 10, 12, 10)
        column.addWidget(self.chooser)
        column.addWidget(self.summary)
        column.addLayout(buttons)
        for widget in self.progress, self.save, self.scores, self.problems, self.stages:
            column.addWidget(widget)
        column.addSpacing(6)
        column.addLayout(heading)
        for form in self.forms.values():
            column.addWidget(form)
        column.addStretch()
        self.setWidget(content)

    # Events

    def showEvent(self, event: QShowEvent) -> None:
        self._preview()
        if self.trial is None:
            self._retry()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._state.show_preview(None)


def _size(found: Wireframe) -> str:
    return counted(len(found.edges), "edge") if len(found.edges) else counted(len(found.vertices), "point")
