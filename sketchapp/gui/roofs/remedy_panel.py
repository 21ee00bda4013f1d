"""Trying remedies on every scene, choosing their thresholds, and saving the result as a new submission."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea, QSlider, QTreeWidget, QTreeWidgetItem

from sketchapp.gui.jobs import Job
from sketchapp.gui.layout import column, row
from sketchapp.gui.roofs.messages import MADE_HERE, RemediedScene
from sketchapp.gui.roofs.predict.panel import AskWhere
from sketchapp.gui.roofs.remedy_curve import RemedyCurve
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.roofs.working import JobProgress
from sketchapp.gui.shell.banner import Banner
from sketchapp.gui.widgets import capitalised, counted, label, set_role
from sketchapp.roofs.predictors.methods import Prediction
from sketchapp.roofs.remedies.steps import REMEDIES, Remedy, RemedyStep
from sketchapp.roofs.remedies.trial import Half, RemedyTrial
from sketchapp.roofs.report import MEASURES, RANKING_TITLES

ORACLE = "An oracle: it reads the truth, so its result cannot be saved."


class RemedyPanel(QScrollArea):
    """While it is on show, the 3D view shows the chosen remedy's work on the scene."""

    def __init__(self, state: InspectorState, banner: Banner, ask_where: AskWhere) -> None:
        super().__init__(widgetResizable=True)
        self._state, self._banner, self._ask_where = state, banner, ask_where
        self.kept: tuple[RemedyStep, ...] = ()  # every remedy is tried on top of these
        self._subject = ""  # the submission that the results are of
        self._results: dict[Remedy, RemedyTrial | Exception] = {}
        self._queue: list[Remedy] = []  # the first is running
        self._saved_steps: tuple[RemedyStep, ...] = ()
        self.trying = Job(self, refused=self._take, worker=state.worker)
        self.saving = Job(self, refused=partial(banner.refuse, "Could not save"), worker=state.worker)
        self._previewing = Job(self, worker=state.worker)
        self.list = QTreeWidget()
        self.items = {
            each: QTreeWidgetItem(self.list, [each.title + " (oracle)" * each.is_oracle]) for each in REMEDIES.values()
        }
        self.caption, self.meaning = label("", "muted", wrap=True), label("", "muted", wrap=True)
        self.scores, self.evidence, self.here = label("", "title"), label(wrap=True), label("", "muted")
        self.threshold, self.warning = label(wrap=True), label("", "warning", wrap=True)
        self.progress, self.curve, self.slider = (
            JobProgress(self.trying),
            RemedyCurve(),
            QSlider(Qt.Orientation.Horizontal),
        )
        self.try_all, self.clear, self.keep = QPushButton("Try All"), QPushButton("Start Over"), QPushButton("Keep")
        self.save = QPushButton("Save Submission…")
        self._lay_out()

        self.list.currentItemChanged.connect(self._choose)
        self.list.itemClicked.connect(self._choose)
        self.try_all.clicked.connect(
            lambda: self._run([each for each, item in self.items.items() if not item.isHidden()])
        )
        self.slider.valueChanged.connect(self._slide)
        self.curve.clicked.connect(lambda x, y: self.slider.setValue(self.curve.nearest(x)))
        self.keep.clicked.connect(lambda: self._begin(self.steps))
        self.clear.clicked.connect(lambda: self._begin())
        self.save.clicked.connect(self._save)
        self.progress.cancelled.connect(lambda: self._run([]))
        self.trying.finished.connect(self._take)
        self.saving.finished.connect(self._saved)
        self._previewing.finished.connect(self._take_preview)
        state.opened.connect(lambda: self._begin())
        state.scored.connect(self._refresh)
        state.stepped.connect(self._preview)
        state.changed.connect(self._follow)
        self._refresh()

    @property
    def remedy(self) -> Remedy | None:
        return next((remedy for remedy, item in self.items.items() if item is self.list.currentItem()), None)

    @property
    def trial(self) -> RemedyTrial | None:
        result = self._results.get(self.remedy) if self.remedy else None
        return result if isinstance(result, RemedyTrial) else None

    @property
    def steps(self) -> tuple[RemedyStep, ...]:
        """Returns the remedies that are on show, and would be saved."""
        return self.trial.steps if self.trial else self.kept

    def showEvent(self, event: QShowEvent) -> None:
        self._preview()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._previewing.cancel()
            self._state.show_preview(None)

    # Trying

    def _begin(self, kept: tuple[RemedyStep, ...] = ()) -> None:
        self._subject, self.kept, self._results = self._state.submission, kept, {}
        with QSignalBlocker(self.list):
            self.list.setCurrentIndex(self.list.rootIndex())
        self._run([])
        self._preview()

    def _follow(self) -> None:
        if self._subject != self._state.submission:
            self._begin()

    def _choose(self) -> None:
        if self.remedy and self.remedy not in self._results and self.remedy not in self._queue[:1]:
            self._run([self.remedy])
        self.curve.fit()
        self._refresh()
        self._preview()

    def _run(self, remedies: list[Remedy]) -> None:
        self._queue = [remedy for remedy in remedies if remedy not in self._results]
        if self._queue:
            request = self._state.contents.key, self._subject, RemedyStep(self._queue[0]), self.kept
            self.trying.start("sketchapp.gui.roofs.whole_tasks:trial", *request)
        else:
            self.trying.cancel()
        self._refresh()

    def _take(self, result: RemedyTrial | Exception) -> None:
        self._results[tried := self._queue[0]] = result
        self._run(self._queue)
        if tried is self.remedy:
            self._preview()

    def _slide(self, level: int) -> None:
        if trial := self.trial:
            self._results[trial.remedy] = replace(trial, chosen=level)
            self._refresh()
            self._preview()

    def _preview(self) -> None:
        state = self._state
        self.here.clear()
        if not self.isVisible():
            return
        if self.steps and state.scene_id is not None:
            request = state.contents.key, self._subject, state.scene_id, self.steps
            self._previewing.start("sketchapp.gui.roofs.whole_tasks:remedied_scene", *request)
        else:
            self._previewing.cancel()
            state.show_preview(None)

    def _take_preview(self, scene: RemediedScene) -> None:
        self._state.show_preview(Prediction(scene.wireframe), is_remedy=True)
        if scene.scores:
            measure = MEASURES[self._state.contents.conventions.ranking]
            self.here.setText(f"This scene: {measure.title} {' → '.join(map(measure.text, scene.scores))}")

    # Saving

    def _save(self) -> None:
        state, steps = self._state, self.steps
        name = Path(self._subject.removesuffix(MADE_HERE)).name + "-remedied"
        if path := self._ask_where(name, "Submission", state.contents.conventions.submission_suffix, "json", "parquet"):
            self.saving.start("sketchapp.gui.roofs.whole_tasks:save", state.contents.key, self._subject, steps, path)
            self._saved_steps = steps

    def _saved(self, path: Path) -> None:
        self._banner.tell(f"Saved {path}, after {', '.join(map(str, self._saved_steps))}.")

    # Appearance

    def _refresh(self) -> None:
        state, trial, remedy = self._state, self.trial, self.remedy
        summary = state.totals.summaries.get(self._subject)
        for each, item in self.items.items():
            # Of the oracles, only those that have something to mend.
            item.setHidden(
                each.is_oracle and not (summary and any(blunder in summary.blunders for blunder in each.undoes))
            )
            result = self._results.get(each)
            gain = f"{result.gain:+z.4f}" if isinstance(result, RemedyTrial) else "–" if result else ""
            item.setText(1, "…" if each in self._queue else gain)
        rows = sum(not item.isHidden() for item in self.items.values())
        self.list.setFixedHeight(self.list.sizeHintForRow(0) * rows + 2)
        for control in self.list, self.try_all:
            control.setEnabled(bool(self._subject and state.contents.ids))
        kept = ", ".join(map(self._in_words, self.kept))
        prompt = f"Kept: {kept}. Try another on top." if kept else "Choose one to try it on every scene."
        self.caption.setText(prompt if self._subject else "Open predictions to try remedies on them.")
        self.clear.setVisible(bool(self.kept))

        is_oracle = any(step.remedy.is_oracle for step in self.steps)
        refusal = self._results.get(remedy) if remedy and not trial else None
        self.meaning.setText(remedy.meaning if remedy else "")
        self.warning.setText(f"{capitalised(str(refusal))}." if refusal else ORACLE * is_oracle)
        for text in self.meaning, self.warning:
            text.setVisible(bool(text.text()))
        self.keep.setEnabled(trial is not None)
        self.save.setEnabled(bool(self.steps) and not is_oracle and remedy not in self._queue)
        self._outcome.setVisible(trial is not None)
        self._tuning.setVisible(trial is not None and trial.is_tuned)
        if trial is not None:
            self._show_trial(trial)

    def _in_words(self, step: RemedyStep) -> str:
        return step.remedy.title if step.threshold is None else f"{step.remedy.title} at {self._threshold_of(step)}"

    def _threshold_of(self, step: RemedyStep) -> str:
        return f"{step.threshold:g}" + f" {self._state.contents.conventions.unit}" * (step.remedy.takes == "distance")

    def _show_trial(self, trial: RemedyTrial) -> None:
        result, paired = trial.result, trial.result.paired
        self.scores.setText(f"{result.before:.4f} → {result.after:.4f}")
        scenes = counted(result.scenes, "scene")
        where = f"all {scenes}" if trial.reported is Half.ALL else f"the {trial.reported}, {scenes}"
        self.evidence.setText(
            f"{capitalised(RANKING_TITLES[trial.ranking])} on {where}.\n"
            f"{counted(paired.wins, 'win')}, {counted(paired.losses, 'loss', 'losses')}: {paired.verdict}.\n"
            f"95% interval {paired.interval_text}"
        )
        if trial.is_tuned:
            best = "the best" if trial.chosen == trial.best else f"where {trial.thresholds[trial.best]:g} is best"
            self.threshold.setText(f"Threshold {self._threshold_of(trial.step)}, {best} for tuning")
            self.curve.show_trial(trial)
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(len(trial.thresholds) - 1)
                self.slider.setValue(trial.chosen)

    def _lay_out(self) -> None:
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        set_role(self.list, "dense")
        self.list.setAccessibleName("Remedies")
        self.list.setColumnCount(2)
        self.list.setRootIsDecorated(False)
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header = self.list.header()
        header.hide()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, header.ResizeMode.Stretch)
        header.setSectionResizeMode(1, header.ResizeMode.ResizeToContents)
        for item in self.items.values():
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for control in self.list, self.slider, self.try_all, self.clear, self.keep, self.save:
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for button in self.try_all, self.clear:
            set_role(button, "small")
        self.keep.setToolTip("Keep this remedy, and try the others on top of it.")
        self.slider.setAccessibleName("Threshold")
        self.slider.setPageStep(1)
        self.curve.setFixedHeight(150)

        self._outcome = column(self.scores, self.evidence, self.here, spacing=2)
        self._tuning = column(self.threshold, self.slider, self.curve, spacing=2)
        heading, buttons = (
            row((self.caption, 1), column(self.try_all, self.clear, spacing=2)),
            row(self.keep, (self.save, 1)),
        )
        parts = heading, self.list, self.meaning, self.progress, self._outcome, self._tuning, self.warning
        self.setWidget(column(*parts, buttons, JobProgress(self.saving), None, margin=10))
