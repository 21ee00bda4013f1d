"""What the inspector has open and is looking at. Its panels read this, and know nothing of each other."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from sketchapp.gui.jobs import Job, Worker
from sketchapp.gui.roofs.messages import Contents, Request, RunningTotals, Unscored
from sketchapp.roofs.explanation import STAGES, Account, Explanation
from sketchapp.roofs.metrics.costs import CostPart
from sketchapp.roofs.predictors.methods import Prediction
from sketchapp.roofs.results import Grouping, Loss, SceneRow
from sketchapp.roofs.scene import Scene
from sketchapp.roofs.wireframe import Wireframe


class Metric(Enum):
    HSS = "hss"
    WED = "wed"


@dataclass
class Edits:
    """The what-if versions of one prediction. None of them is ever saved."""

    done: list[Wireframe] = field(default_factory=list)
    undone: list[Wireframe] = field(default_factory=list)


class InspectorState(QObject):
    opened = Signal()
    unsaved_changed = Signal()
    progressed = Signal()
    scored = Signal()  # more rows have come, or the totals
    stepped = Signal()  # to another scene
    changed = Signal()  # the explanations, or how they are to be shown
    narrowed = Signal()  # to the scenes that have some loss, or back to all
    surrounded = Signal()  # the scene's cloud and views have come

    def __init__(self, parent: QObject, refused: Callable[[Exception], None]) -> None:
        super().__init__(parent)
        self.contents = Contents()
        self.unsaved: set[str] = set()  # submissions that were predicted here
        self.may_drop: Callable[[set[str]], bool] = lambda submissions: True  # asked before any of those would go
        self.rows: dict[str, list[SceneRow]] = {}  # by scene, one for each submission
        self.totals = RunningTotals()
        self.share_read = 0.0
        self.scene_id: str | None = None
        self.submission = ""
        self.explanations: dict[str, Explanation] = {}  # by submission; of the previous scene until the first comes
        self.scene: Scene | None = None
        self.metric = Metric.HSS  # the one that the 3D view explains
        self.stage = STAGES
        self.corrected = False
        self.lit: str | None = None  # a term's name
        self.selected: CostPart | None = None
        self.dragged: Wireframe | None = None
        self.preview: Prediction | None = None  # a predictor's work, which the 3D view shows instead of a submission
        self.is_remedy = False  # whether the preview is instead a remedy's work on the submission
        self.loss: Loss | None = None  # whose scenes alone are listed
        self.loss_owner = ""  # the submission that has it
        self._wanted = ""  # the submission to show once the files have been read
        self._edits: dict[tuple[str | None, str], Edits] = {}

        self.worker = Worker(self)
        self.opening, self.scoring = (Job(self, refused=refused, worker=self.worker) for _ in range(2))
        self._explaining, self._editing, self._loading = (Job(self, worker=self.worker) for _ in range(3))
        # Each repaint composes the whole window anew, which would take the processor from the scoring.
        self._announcing = QTimer(self, singleShot=True, interval=700)
        self._announcing.timeout.connect(self.scored)
        self.scored.connect(self.progressed)
        self.opening.yielded.connect(self._take_progress)
        self.opening.finished.connect(self._take_contents)
        self.scoring.yielded.connect(self._take_scores)
        self._explaining.yielded.connect(self._take_explanations)
        self._editing.yielded.connect(self._take_explanations)
        self._loading.finished.connect(self._take_scene)
        for job in self.opening, self.scoring:
            job.busy_changed.connect(self.progressed)

    def open(self, request: Request, showing: str = "") -> None:
        """Reads new files. What is open stays so until they have been read."""
        self.share_read, self._wanted = 0.0, showing
        self.opening.start("sketchapp.gui.roofs.tasks:open_request", request)

    def step_to(self, scene_id: str) -> None:
        if scene_id != self.scene_id:
            self.scene_id, self.scene, self.selected, self.dragged = scene_id, None, None, None
            self._editing.cancel()
            self._explain_all()
            self._loading.start("sketchapp.gui.roofs.scene_tasks:load_surroundings", self.contents.key, scene_id)
            self.stepped.emit()

    def mark_unsaved(self, submission: str, unsaved: bool) -> None:
        if unsaved != (submission in self.unsaved):
            self.unsaved ^= {submission}
            self.unsaved_changed.emit()

    # What is shown

    @property
    def explanation(self) -> Explanation | None:
        return self.explanations.get(self.submission)

    @property
    def is_current(self) -> bool:
        return self.explanation is not None and self.explanation.row.id == self.scene_id

    @property
    def is_settled(self) -> bool:
        """Returns whether what is on show is the latest version, so that its rows can be trusted for another edit."""
        return self.is_current and not self._editing.busy and not isinstance(self.explanation, Unscored)

    @property
    def roofs(self) -> tuple[Wireframe, Wireframe]:
        """Returns the truth and the prediction that are on show. Both are empty until the scene has been explained."""
        if self.explanation is None or not self.is_current:
            return Wireframe(), Wireframe()
        return self.explanation.truth, self.preview.wireframe if self.preview else self.explanation.prediction

    def account(self, explanation: Explanation, metric: Metric | None = None) -> Account | None:
        if (metric or self.metric) is Metric.HSS or not explanation.stages:
            return explanation.hss
        if self.metric is Metric.HSS:
            return explanation.stages[-1]
        return explanation.corrected if self.corrected else explanation.stages[self.stage]

    def show_submission(self, name: str) -> None:
        if name != self.submission and not self.dragged:
            self.submission, self.selected = name, None
            self.changed.emit()

    def narrow_to(self, loss: Loss | None) -> None:
        """Lists only the scenes that have a loss and, if it is a term, lights it."""
        if loss is not self.loss:
            was_lit, self.loss = self.loss is not None and self.loss.name == self.lit, loss
            self.loss_owner = self.submission
            self.narrowed.emit()
            is_term = loss is not None and loss.grouping is Grouping.TERM
            if is_term or was_lit:
                self.focus(Metric(self.contents.conventions.ranking), loss.name if loss and is_term else None)

    def show_preview(self, preview: Prediction | None, *, is_remedy: bool = False) -> None:
        if preview is not self.preview:
            self.preview, self.is_remedy, self.selected = preview, is_remedy, None
            self.changed.emit()

    def focus(
        self, metric: Metric, lit: str | None = None, *, stage: int | None = None, corrected: bool = False
    ) -> None:
        """Explains one metric, with one of its terms lit or none. WED starts fully pre-registered."""
        if corrected or metric is not self.metric:
            self.stage = STAGES
        self.metric, self.lit, self.corrected = metric, lit, corrected
        self.stage = self.stage if stage is None else stage
        self.changed.emit()

    def select(self, part: CostPart | None) -> None:
        self.selected = part
        self.changed.emit()

    def clear(self) -> None:
        """Gives up any drag, and lets go of the selection and the lit term."""
        self.lit = None
        if self.dragged:
            self.drag(None)
        self.select(None)

    # What if

    @property
    def edits(self) -> Edits:
        return self._edits.setdefault((self.scene_id, self.submission), Edits())

    @property
    def prediction(self) -> Wireframe:
        """Returns the prediction with the latest edit, which the explanation may not have caught up with."""
        if self.edits.done:
            return self.dragged or self.edits.done[-1]
        return self.dragged or (self.explanation.prediction if self.explanation else Wireframe())

    def drag(self, prediction: Wireframe | None) -> None:
        """Shows a version that is not yet a step to undo. None gives it up."""
        self.dragged = prediction
        self._explain_edit()

    def edit(self, prediction: Wireframe, selected: CostPart | None = None) -> None:
        self.edits.done.append(prediction)
        self.edits.undone.clear()
        self.selected = selected
        self.drag(None)

    def undo(self) -> None:
        self._travel(self.edits.done, self.edits.undone, 1)

    def redo(self) -> None:
        self._travel(self.edits.undone, self.edits.done, 1)

    def revert(self) -> None:
        self._travel(self.edits.done, self.edits.undone, len(self.edits.done))

    def _travel(self, source: list[Wireframe], trail: list[Wireframe], steps: int) -> None:
        trail.extend(source.pop() for _ in range(min(steps, len(source))))
        self.selected = None
        self.drag(None)

    def _version(self, submission: str) -> Wireframe | None:
        done = self._edits.get((self.scene_id, submission), Edits()).done
        return (self.dragged if submission == self.submission else None) or (done[-1] if done else None)

    def _explain_edit(self) -> None:
        edits = {self.submission: self._version(self.submission)}
        self._editing.start_next(
            "sketchapp.gui.roofs.scene_tasks:explain_scene",
            self.contents.key,
            self.scene_id,
            edits,
            with_views=bool(self.scene),
        )
        self.changed.emit()

    def _explain_all(self) -> None:
        edits = {name: self._version(name) for name in (self.submission, *self.contents.submissions)}
        self._explaining.start(
            "sketchapp.gui.roofs.scene_tasks:explain_scene", self.contents.key, self.scene_id, edits, with_views=False
        )

    # Replies

    def _take_progress(self, shares: list[float]) -> None:
        self.share_read = shares[-1]
        self.progressed.emit()

    def _take_contents(self, contents: Contents) -> None:
        closed = set(self.contents.request.made) - set(contents.request.made)
        if not self.may_drop(dropped := self.unsaved - (set(contents.held) - closed)):
            return
        self.unsaved -= dropped
        self.scoring.cancel()
        for job in self._explaining, self._editing, self._loading:
            job.cancel()
        self.contents, self.totals = contents, RunningTotals()
        self.rows, self.explanations, self._edits = {}, {}, {}
        self.scene_id = self.scene = self.selected = self.dragged = self.lit = self.loss = None
        self.metric, self.stage, self.corrected = Metric(contents.conventions.ranking), STAGES, False
        if self._wanted:
            self.submission = self._wanted
        if self.submission not in contents.submissions:
            self.submission = contents.submissions[0]
        if contents.ids:
            self.scoring.start("sketchapp.gui.roofs.scene_tasks:score_all", contents.key)
        self.opened.emit()
        self.changed.emit()

    def _take_scores(self, items: list[Any]) -> None:
        for item in items:
            if isinstance(item, RunningTotals):
                self.totals = item
            else:
                self.rows[item[0].id] = item
        if len(self.rows) == len(self.contents.ids):
            self._announcing.stop()
            self.scored.emit()
        elif not self._announcing.isActive():
            self._announcing.start()

    def _take_explanations(self, explanations: list[Explanation]) -> None:
        kept = {name: old for name, old in self.explanations.items() if old.row.id == self.scene_id}
        self.explanations = kept | {new.row.submission: new for new in explanations}
        self.changed.emit()

    def _take_scene(self, scene: Scene) -> None:
        self.scene = scene
        self.surrounded.emit()
        self.changed.emit()
