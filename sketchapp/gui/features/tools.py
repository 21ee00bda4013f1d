"""The tools that work on the solid in the 3D view: Dimension, Measure, Hole, Boss, Hollow and Stand."""

from contextlib import suppress
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QBoxLayout

from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.design import Base, Boss, Hole, Item
from sketchapp.gui.commands import PART_TOOLS, Actions, Command, Handlers
from sketchapp.gui.features import drafts, picks
from sketchapp.gui.features.drafts import Draft, RoundDraft
from sketchapp.gui.features.form import Form
from sketchapp.gui.features.pick_model import Pick, PickModel
from sketchapp.gui.features.rebuild_controller import UNDRAWN, RebuildController
from sketchapp.gui.features.tags import Tag, Tags, tag_of
from sketchapp.gui.picking import NOTHING
from sketchapp.gui.session import Session
from sketchapp.gui.sketch.stage import Stage
from sketchapp.gui.widgets import button_bar, float_over

HINTS = {
    Command.DIMENSION: "Click an edge of the solid and type its length, or click two edges, faces or corners.",
    Command.MEASURE: "Point at an edge or a face. Click one part, then point at another, for a distance or an angle.",
    Command.HOLE: "Click a face, or a boss, where the hole goes.",
    Command.BOSS: "Click a face where the round boss goes.",
    Command.HOLLOW: "Click the face to leave open.",
    Command.STAND: "Click the face that the part stands on.",
}
TYPING = "Type a size, such as 12.5, 3 cm or 1/2 in. Tab moves on, Enter applies it, and Esc cancels."
ON_PARTS = (Command.DIMENSION, Command.MEASURE)  # the others take a surface
CLICK = 5  # pixels; a longer drag turns the solid
PICKED = "picked"


class PartTools(QObject):
    hint_changed = Signal()

    def __init__(self, session: Session, actions: Actions, stage: Stage) -> None:
        super().__init__(stage)
        self._session, self._actions, self._view = session, actions, stage.view
        self.rebuilder, self.tags, self.form = RebuildController(session, stage.view), Tags(stage.view), Form(stage)
        self.tool: Command | None = None
        self._draft: Draft | None = None
        self._picks: list[Pick] = []
        self._hovered: Pick | None = None
        self._standing: list[Tag] = []  # of the design's items
        self._pressed: QPointF | None = None
        self._early_click: Floats | None = None  # made while the solid was catching up with an edit
        self._bar = button_bar(actions[command] for command in PART_TOOLS)
        if isinstance(row := self._bar.layout(), QBoxLayout):
            row.setDirection(QBoxLayout.Direction.TopToBottom)
        float_over(stage, self._bar, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        self._view.installEventFilter(self)
        self._view.pointed.connect(self._hover)
        self.tags.chosen.connect(self.edit)
        self.form.accepted.connect(self._apply)
        self.form.removed.connect(lambda: self._draft and self.rebuilder.propose(self._draft.old, None))
        self.form.cancelled.connect(self._drop)
        self.form.changed.connect(self._show)
        self.rebuilder.changed.connect(self._refresh)
        self.rebuilder.refused.connect(self.form.refuse)
        self.rebuilder.needless.connect(self._drop)
        session.edited.connect(self._drop)
        session.replaced.connect(partial(self.choose, None))
        session.marks_toggled.connect(self._show)
        actions.triggered.connect(self._yield_to)
        self._refresh()

    @property
    def hint(self) -> str:
        return TYPING if self._draft else f"{HINTS[self.tool]} Esc ends." if self.tool else ""

    def handlers(self) -> Handlers:
        return {command: partial(self._toggle, command) for command in PART_TOOLS}

    def choose(self, tool: Command | None) -> None:
        self.tool = tool
        for command in PART_TOOLS:
            self._actions[command].setChecked(command is tool)
        self._view.setCursor(Qt.CursorShape.CrossCursor if tool else Qt.CursorShape.ArrowCursor)
        self._drop()

    def edit(self, item: Item) -> None:
        if pick_model := self._pick_model:
            self._picks = []
            self._open(drafts.draft_of(pick_model, item))
            self.form.refuse(self.rebuilder.unmet.get(item, ""))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape:
            self.choose(self.tool if self._picks else None)
        elif isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.LeftButton:
            place = event.position()
            if event.type() != QEvent.Type.MouseButtonRelease:
                self._pressed = place
                return bool(self.tool) and event.type() == QEvent.Type.MouseButtonDblClick
            if self._pressed is not None and (place - self._pressed).manhattanLength() < CLICK:
                self._click(np.array([place.x(), place.y()]))
        return False

    @property
    def _pick_model(self) -> PickModel | None:
        return None if self._session.model_is_stale else self.rebuilder.pick_model

    def _toggle(self, command: Command) -> None:
        self.choose(None if command is self.tool else command)
        if self.tool and not self._actions[Command.EXACT].isChecked():
            self._actions[Command.EXACT].trigger()
        if self.tool in (Command.HOLE, Command.BOSS, Command.HOLLOW):
            self.rebuilder.warm_up()
        selected = self._session.selection.highlight(self._session.document).edges
        pick_model = self._pick_model
        if (
            self.tool is Command.DIMENSION
            and pick_model
            and len(selected) == 1
            and np.isin(selected, pick_model.solid.edges).all()
        ):
            self._dimension(
                pick_model, Pick(pick_model.solid.vertices[list(selected[0])].mean(axis=0), edge=selected[0])
            )

    def _yield_to(self, command: Command) -> None:
        if self.tool and (command.value.group == "tool" or command is Command.CLIMB):
            self.choose(None)

    # The pointer

    def _hover(self, pixel: Floats | None) -> None:
        if self.tool and (pick_model := self._pick_model):
            self._hovered = None if pixel is None else self._pick(pick_model, pixel)
            self._session.light(pick_model.highlight(self._hovered) if self._hovered else NOTHING)
            self._show()

    def _pick(self, pick_model: PickModel, pixel: Floats) -> Pick | None:
        return picks.pick_at(pick_model, self._view, pixel, surfaces_only=self.tool not in ON_PARTS)

    def _click(self, pixel: Floats) -> None:
        if (pick_model := self._pick_model) is None:
            self._early_click = pixel if self.tool and self._session.model_is_stale else None
            return
        draft, part = self._draft, picks.pick_at(pick_model, self._view, pixel, surfaces_only=False)
        if isinstance(draft, RoundDraft) and part and part.edge and max(part.edge) < pick_model.drawn:
            with suppress(ValueError):
                item = draft.answered(self.form.answers)
                if edge := drafts.side_of(pick_model, draft.face, part.edge):
                    self._open(RoundDraft(pick_model, item, draft.old, edge))
                    self.form.focus_on("From A")
                    return
        if self.tool is None or (pick := self._pick(pick_model, pixel)) is None:
            self._drop()
        elif self.tool is Command.MEASURE:
            self._picks = [*self._picks, pick] if len(self._picks) == 1 else [pick]
            self._show()
        elif self.tool is Command.DIMENSION:
            self._dimension(pick_model, pick)
        else:
            self._feature(pick_model, pick)

    def _dimension(self, pick_model: PickModel, pick: Pick) -> None:
        pair = [*self._picks[:1], pick]
        dimension = picks.dimension_for(pick_model, *pair) if len(self._picks) == 1 else None
        self._drop()
        self._picks = pair if dimension else [pick]
        if item := dimension or pick.feature or picks.dimension_for(pick_model, pick):
            self._open(drafts.draft_of(pick_model, item))
        self._show()

    def _feature(self, pick_model: PickModel, pick: Pick) -> None:
        if pick.face is not None and len(pick_model.corners_of(pick.face)) < 3:
            self.form.ask(
                self._actions[self.tool or Command.HOLE].iconText(), [], self._at(pick.point), removable=False
            )
            self.form.refuse(UNDRAWN)
        elif pick.feature and not (self.tool is Command.HOLE and isinstance(pick.feature, Boss)):
            self.edit(pick.feature)
        elif self.tool in (Command.HOLE, Command.BOSS):
            self._open(drafts.new_round(pick_model, Hole if self.tool is Command.HOLE else Boss, pick))
        elif self.tool is Command.HOLLOW and pick.face is not None:
            self._picks = [pick]
            self._open(drafts.new_hollow(pick_model, pick.face))
        elif pick.face is not None:
            self.choose(None)
            self.rebuilder.propose(None, Base(pick_model.corners_of(pick.face)))

    # The form

    def _open(self, draft: Draft) -> None:
        self.rebuilder.abandon()
        self._draft = draft
        tags = draft.tags({question.label: question.text for question in draft.questions()})
        near = self._at(tags[0].at) if tags else self._view.rect().center()
        self.form.ask(draft.title, draft.questions(), near, removable=draft.old is not None)
        self._show()
        self.hint_changed.emit()

    def _apply(self) -> None:
        if self._draft:
            try:
                item = self._draft.answered(self.form.answers)
            except ValueError as error:
                self.form.refuse(str(error))
            else:
                self.rebuilder.propose(self._draft.old, item)

    def _drop(self) -> None:
        self.rebuilder.abandon()
        if self.tool or self.form.isVisible():
            self._view.setFocus()
        self._draft, self._picks, self._hovered, self._early_click = None, [], None, None
        self.form.hide()
        self._show()
        self.hint_changed.emit()

    # Appearance

    def _at(self, point: Floats) -> QPoint:
        assert self.rebuilder.pick_model is not None
        x, y = np.clip(self._view.project(self.rebuilder.pick_model.to_view(point[None]))[0][0], -1e5, 1e5)
        return self._view.pos() + QPoint(int(x), int(y))

    def _refresh(self) -> None:
        pick_model, unmet, model = self.rebuilder.pick_model, self.rebuilder.unmet, self._session.model
        closed = bool(model and model.solid.status.solved and model.solid.closed)
        self._bar.setVisible(closed)
        for command in PART_TOOLS:
            self._actions[command].setEnabled(closed)
        if self.tool and not closed:
            self.choose(None)
        elif self._draft and not pick_model:
            self._drop()
        self._standing = []
        for item in pick_model.design.items if pick_model else ():
            with suppress(ValueError):  # the side panel lists it
                assert pick_model is not None
                self._standing.append(tag_of(pick_model, item)._replace(problem=unmet.get(item, "")))
        self._show()
        if (pixel := self._early_click) is not None:
            self._early_click = None
            self._click(pixel)

    def _show(self) -> None:
        pick_model, draft = self.rebuilder.pick_model, self._draft
        shown = self._session.shows_marks or self.tool
        tags = [tag for tag in self._standing if shown and not (draft and tag.item == draft.old)]
        if draft:
            tags += draft.tags(self.form.answers)
        elif pick_model and self.tool in ON_PARTS:
            parts = [*self._picks, *filter(None, [self._hovered])][:2]
            parts = parts[:1] if len(parts) == 2 and parts[0].is_same(parts[1]) else parts
            tags += filter(None, [picks.measured(pick_model, *parts)] if parts else [])
        self.tags.show(pick_model, tags, clickable=self.tool in (None, Command.DIMENSION))
        for index in range(2):
            lit = pick_model and index < len(self._picks) and pick_model.highlight(self._picks[index])
            self._session.light(lit or NOTHING, f"{PICKED} {index}")
