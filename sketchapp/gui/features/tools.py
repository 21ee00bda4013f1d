"""What each tool does to the part, in whichever pane it is used, and the form that follows."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QBoxLayout

from sketchapp.cad.turning_profile import is_one_outline
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.design import Base, Item
from sketchapp.geometry.drawn import Drawn
from sketchapp.geometry.features import Boss, Chamfer, Cut, Fillet, Hole, Pad
from sketchapp.geometry.naming import Between
from sketchapp.geometry.segments import distances_to
from sketchapp.gui.canvas.canvas import Canvas
from sketchapp.gui.canvas.tools.state import OnPart
from sketchapp.gui.commands import PART_BAR, PART_TOOLS, Actions, Command, Handlers
from sketchapp.gui.features import from_page, labels, measuring, picks, starts
from sketchapp.gui.features.drafts import Draft
from sketchapp.gui.features.form import Form
from sketchapp.gui.features.overlay import Feedback, Overlay
from sketchapp.gui.features.panes import PartPane
from sketchapp.gui.features.pick_model import Pick, PickModel
from sketchapp.gui.features.pointing import PartPointer
from sketchapp.gui.features.rebuild_controller import RebuildController
from sketchapp.gui.features.section_bar import SectionBar
from sketchapp.gui.features.tags import Tag, Tags
from sketchapp.gui.picking import LINE_REACH, NOTHING
from sketchapp.gui.session import Session
from sketchapp.gui.sketch.stage import BAR_HEIGHT, Stage
from sketchapp.gui.widgets import button_bar, capitalised, float_over, label, set_role

C, Align = Command, Qt.AlignmentFlag
HINTS = {
    C.DIMENSION: "Click an edge or a round face and type its size, or click two edges, faces or corners.",
    C.MEASURE: "Point at an edge or a face. Click one part, then point at another, for a distance or an angle.",
    C.HOLE: "Click a flat face, the top of a boss or a circle drawn on a face, where the hole goes.",
    C.BOSS: "Click a flat face where the round boss goes.",
    C.FILLET: "Click the edges to round, or a face for all of its edges.",
    C.CHAMFER: "Click the edges to bevel, or a face for all of its edges.",
    C.RIB: "Click the inside edge that the rib goes across.",
    C.REVOLVE: "Click the side of a flat outline to turn it about. On a solid, click an outline, then an edge.",
    C.HOLLOW: "Click the face to leave open.",
    C.SPLIT: "Click the face that becomes the lid, or the inside of a hollow.",
    C.REPEAT: "Click a hole, a boss, a cut, a pad or a rib, to make a grid, a row, a ring or a mirror image of it.",
    C.STAND: "Click the face that the part stands on.",
}
STARTS: dict[Command, Callable[[PickModel, Pick], Draft]] = {
    C.HOLE: partial(starts.new_round, Hole),
    C.BOSS: partial(starts.new_round, Boss),
    C.FILLET: partial(starts.new_blend, Fillet),
    C.CHAMFER: partial(starts.new_blend, Chamfer),
    C.RIB: starts.new_rib,
    C.HOLLOW: starts.new_hollow,
    C.SPLIT: starts.new_split,
    C.REPEAT: starts.new_pattern,
}
ON_EDGES = (C.FILLET, C.CHAMFER, C.RIB, C.MEASURE)
MOST_GUESSES_SHOWN = 3  # of the drawn body's, unless the Dimension tool is in hand


class PartTools(QObject):
    hint_changed = Signal()

    def __init__(self, session: Session, actions: Actions, canvas: Canvas, stage: Stage) -> None:
        super().__init__(stage)
        self._session, self._actions, self._canvas, self._view = session, actions, canvas, stage.view
        self.rebuilder, self.tags, self.form = RebuildController(session, stage.view), Tags(stage.view), Form()
        self.section = SectionBar(stage, self.rebuilder, actions[C.SECTION])
        self.pointing = PartPointer(self.rebuilder, canvas, stage.view)
        self.tool = self._drawing_tool = C.LINE_TOOL
        self.note = label("", "danger", wrap=True)
        self._overlay = Overlay(canvas, stage.view)
        self._draft: Draft | None = None
        self._picks: list[Pick] = []
        self._hovered: Pick | None = None
        self._standing: list[Tag] = []
        self._guesses: list[Tag] = []
        self._just_drawn = ""  # the name of a feature whose form opens once it has been made
        self._bar, self._note = button_bar(actions[command] for command in PART_BAR), button_bar([self.note])
        self._lay_out(stage)
        self._connect()
        self._refresh()

    @property
    def hint(self) -> str:
        if doing := self.pointing.gesture or self._draft:
            return doing.hint
        return f"{HINTS[self.tool]} Esc ends." if self.tool in HINTS else ""

    def handlers(self) -> Handlers:
        taking_up = partial(self._canvas.set_tool, OnPart)
        return dict.fromkeys(PART_TOOLS, taking_up) | {
            C.SECTION: self.section.toggle,
            C.ROUND: self.rebuilder.round_sizes,
        }

    def edit(self, item: Item | Drawn, *, takes_focus: bool = True) -> None:
        if part := self.rebuilder.part:
            self._picks = []
            self._open(starts.draft_of(part, item), takes_focus=takes_focus)
            self.form.refuse("" if isinstance(item, Drawn) else self.rebuilder.unmet.get(item, ""))

    def _lay_out(self, stage: Stage) -> None:
        if isinstance(row := self._bar.layout(), QBoxLayout):
            row.setDirection(QBoxLayout.Direction.TopToBottom)
            row.setSpacing(0)
        self.note.setFixedWidth(320)
        self.note.setMargin(6)
        set_role(self._note, "caution")
        float_over(stage, self._bar, Align.AlignTop | Align.AlignLeft)
        float_over(stage, self._note, Align.AlignTop | Align.AlignHCenter, clear=BAR_HEIGHT)
        self._note.hide()

    def _connect(self) -> None:
        pointing, form, rebuilder = self.pointing, self.form, self.rebuilder
        pointing.clicked.connect(self._click)
        pointing.hovered.connect(self._hover)
        pointing.began.connect(self._drop)
        pointing.began.connect(lambda: self._session.light(NOTHING))
        pointing.changed.connect(self._show)
        pointing.made.connect(self._make)
        pointing.failed.connect(self._refuse)
        pointing.escaped.connect(self._escape)
        pointing.typed.connect(form.begin_typing)
        pointing.entered.connect(self._apply)
        self.tags.chosen.connect(self.edit)
        form.accepted.connect(self._apply)
        form.removed.connect(self._remove)
        form.cancelled.connect(self._cancel)
        form.changed.connect(self._show)
        form.chosen.connect(self._choose)
        rebuilder.changed.connect(self._refresh)
        rebuilder.refused.connect(self._refuse)
        rebuilder.settled.connect(self._settle)
        self._session.edited.connect(self._drop)
        self._session.replaced.connect(self._put_down)
        self._session.marks_toggled.connect(self._show)
        self._actions.triggered.connect(self._on_command)

    # The tool in hand

    def _on_command(self, command: Command) -> None:
        if command is C.CLIMB:
            self._put_down()
        if command.value.group == "mode":
            self._refresh()
        if command.value.group != "tool":
            return
        self.tool = command
        self.pointing.take_up(command)
        self._view.lights_parts = command is C.PEN_TOOL or not self.pointing.works_on_faces
        self._view.setCursor(Qt.CursorShape.CrossCursor if self.pointing.works_on_faces else Qt.CursorShape.ArrowCursor)
        self._drop()
        if command not in PART_TOOLS:
            self._drawing_tool = command
        elif not self._actions[C.EXACT].isChecked():
            self._actions[C.EXACT].trigger()
        if self.rebuilder.part and self.pointing.works_on_faces and command not in (C.DIMENSION, C.MEASURE, C.STAND):
            self.rebuilder.warm_up()
        self._read_outlines()
        selected, part = self._session.selection.highlight(self._session.document).edges, self.rebuilder.part
        if command is C.DIMENSION and part and len(selected) == 1 and np.isin(selected, part.solid.edges).all():
            self._dimension(part, Pick(np.zeros(3), edge=selected[0]))

    def _read_outlines(self) -> None:
        if (part := self.rebuilder.part) and not self._session.model_is_stale:
            part.drawn_outlines = []
            if self.tool in (C.EXTRUDE_TOOL, C.REVOLVE, C.HOLE):
                part.drawn_outlines = from_page.outlines_drawn(part, self._canvas)
                part.drawn_outlines += part.undrilled * (self.tool is C.HOLE)

    def _put_down(self) -> None:
        if self.tool in PART_TOOLS:
            self._actions[self._drawing_tool].trigger()

    def _escape(self) -> None:
        if self._draft or self._picks or self._note.isVisible():
            self._cancel()
        else:
            self._put_down()

    # The pointer

    def _pick(self, pane: PartPane, pixel: Floats) -> Pick | None:
        tool, found = self.tool, None
        if tool is C.DIMENSION:
            found = picks.drawn_at(pane, pixel, self._session.document.drawing()) or picks.rim_at(pane, pixel)
        elif tool in (C.REPEAT, C.SELECT_TOOL, C.ERASE_TOOL):
            found = picks.mouth_at(pane, pixel)
        elif tool in ON_EDGES or (tool is C.REVOLVE and self._picks):
            found = picks.corner_at(pane, pixel) if tool is C.MEASURE else None
            found = found or picks.edge_at(pane, pixel, behind=tool is not C.MEASURE)
        return found or picks.face_at(pane, pixel, snap=tool in (C.HOLE, C.BOSS))

    def _hover(self, pane: PartPane | None, pixel: Floats) -> None:
        wanted = pane and (self.tool in PART_TOOLS or self.tool is C.EXTRUDE_TOOL)
        before, self._hovered = self._hovered, self._pick(pane, pixel) if pane and wanted else None
        if before or self._hovered:
            self._show()

    def _click(self, pane: PartPane | None, pixel: Floats, on_page: bool) -> None:
        self._note.hide()
        try:
            if pane:
                self._click_part(pane, pixel)
            elif self.tool is C.REVOLVE and on_page:
                from_page.revolve_outline(self._canvas, pixel)
        except ValueError as error:
            self._refuse(str(error))

    def _click_part(self, pane: PartPane, pixel: Floats) -> None:
        part, tool, pick = pane.part, self.tool, self._pick(pane, pixel)
        aim = picks.edge_at(pane, pixel, behind=tool in ON_EDGES) or pick
        if self._draft and aim and (draft := self._draft.picked(self.form.answers, aim)):
            self._open(draft)
        elif tool is C.REVOLVE and self._picks:
            self._open(starts.new_revolve(part, self._picks[0], _axis_at(pane, pixel, self._picks[0], pick)))
            self._picks = []
        elif pick is None:
            self._drop()
        elif tool is C.HOLE and (change := starts.drilling(part, pick)):
            self._make(*change)
        elif tool in STARTS:
            self._open(STARTS[tool](part, pick))
        elif tool in (C.MEASURE, C.REVOLVE):
            self._picks = [*self._picks, pick] if len(self._picks) == 1 else [pick]
            self._show()
        elif tool is C.DIMENSION:
            self._dimension(part, pick)
        elif tool is C.STAND:
            if not (pick.face and part.is_drawn(pick.face) and part.frame_of(pick.face)):
                raise ValueError("Click a flat face of the drawn body.")
            self._put_down()
            self.rebuilder.propose(None, Base(pick.face))
        elif (maker := part.maker_of(pick)) and tool is C.ERASE_TOOL:
            self.rebuilder.propose(maker, None)
        elif tool is C.SELECT_TOOL and (chosen := maker or (not pane.is_page and part.step_with(pick.face))):
            self.edit(chosen)

    def _dimension(self, part: PickModel, pick: Pick) -> None:
        pair = [*self._picks[:1], pick]
        dimension = measuring.dimension_for(part, *pair) if len(self._picks) == 1 else None
        self._drop()
        self._picks = pair if dimension else [pick]
        if item := dimension or part.maker_of(pick) or measuring.dimension_for(part, pick):
            self._open(starts.draft_of(part, item))
        self._show()

    def _make(self, old: Item | None, new: Any) -> None:
        is_typed = isinstance(new, Cut | Pad) and not {"depth", "height"} & {*new.guessed}
        self._just_drawn = "" if is_typed else new.name
        self.rebuilder.propose(old, new)

    # The form

    def _open(self, draft: Draft, *, takes_focus: bool = True) -> None:
        self._draft, self.pointing.has_form = draft, True
        self.form.ask(
            draft.title, draft.questions(), removable=draft.old is not None and draft.old.noun == draft.item.noun
        )
        if takes_focus:
            self.form.focus_on(draft.first)
        self._show()

    def _choose(self) -> None:
        if self._draft and (draft := self._draft.chosen(self.form.answers)) is not self._draft:
            self._open(draft)
        self._show()

    def _apply(self) -> None:
        if self._draft:
            try:
                self._draft.submit(self.form.answers, self.rebuilder)
            except ValueError as error:
                self.form.refuse(str(error))

    def _remove(self) -> None:
        if self._draft:
            self.rebuilder.propose(self._draft.old, None)

    def _settle(self) -> None:
        name, self._just_drawn = self._just_drawn, ""
        self._drop()
        if self.rebuilder.part and (feature := self.rebuilder.part.features.get(name)):
            self.edit(feature, takes_focus=False)

    def _refuse(self, message: str) -> None:
        self._just_drawn = ""
        if self._draft:
            self.form.refuse(message)
        else:
            self.note.setText(capitalised(message))
            self.note.setFixedHeight(self.note.heightForWidth(self.note.width()))
            self._note.show()

    def _cancel(self) -> None:
        self.rebuilder.abandon()
        self._drop()

    def _drop(self) -> None:
        if self.form.isAncestorOf(self.form.window().focusWidget()):
            self.pointing.widget.setFocus()
        self._draft, self._picks, self._hovered, self.pointing.has_form = None, [], None, False
        self.form.hide()
        self._note.hide()
        self._show()

    # Appearance

    def _refresh(self) -> None:
        part, model, session = self.rebuilder.part, self._session.model, self._session
        closed = bool(model and model.solid.status.solved and model.solid.closed)
        turnable = not closed and is_one_outline(session.document.drawing())
        self._bar.setVisible((closed or turnable) and not self._actions[C.CLIMB].isChecked())
        for command in (*PART_BAR, C.ROUND):
            self._actions[command].setEnabled(closed or (turnable and command is C.REVOLVE))
        if not (self._actions[self.tool].isEnabled() or session.model_is_stale):
            self._put_down()
        if self._draft and not part:
            self._drop()
        self._read_outlines()
        self._standing = list(labels.standing(part)) if part else []
        self._guesses = labels.guesses(part) if part and part.design.dimensions else []
        self._show()

    def _show(self) -> None:
        part, draft, gesture = self.rebuilder.part, self._draft, self.pointing.gesture
        tags = [*self._standing, *self._guesses[: None if self.tool is C.DIMENSION else MOST_GUESSES_SHOWN]]
        tags = tags if (self._session.shows_marks or self.tool in PART_TOOLS) and not gesture else []
        tags = [tag for tag in tags if not (draft and tag.item and tag.item.subject == draft.item.subject)]
        passing = gesture.tags() if gesture else draft.tags(self.form.answers) if draft else []
        passing += [Tag("", pick.point, tuple(pick.lines), picked=True) for pick in self._picks]
        if part and not draft and self.tool is C.MEASURE:
            parts = [*self._picks, *filter(None, [self._hovered])][:2]
            parts = parts[:1] if len(parts) == 2 and parts[0].is_same(parts[1]) else parts
            passing += filter(None, [measuring.measured(part, *parts)] if parts else [])
        self.tags.show(part, [*tags, *passing], clickable=self.tool is C.DIMENSION or self.tool not in PART_TOOLS)
        self._overlay.give(Feedback(part, self._hovered, passing, self.tool is C.DIMENSION))
        self.hint_changed.emit()


def _axis_at(pane: PartPane, pixel: Floats, profile: Pick, pick: Pick | None) -> int | Between:
    """A side of the outline that is being revolved, or else an edge of the part."""
    if (site := profile.marking) and (outline := getattr(site.feature, "outline", None)):
        corners, bulges = outline.path()
        ends = pane.pixels(site.frame.at(np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)))
        if (distances := np.where(bulges == 0, distances_to(ends, pixel), np.inf)).min() < LINE_REACH:
            return int(distances.argmin())
    if pick is None or not isinstance(pick.edge, Between):
        raise ValueError("Now click the straight edge to turn it about.")
    return pick.edge
