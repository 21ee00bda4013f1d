"""The user's hints and the solver's assumptions as a list. Pointing at a row lights it, and its button reverses it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from sketchapp.document import hinting
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.gui.hints import wording
from sketchapp.gui.hints.offers import EDITS, reversal
from sketchapp.gui.icons import icon
from sketchapp.gui.picking import NOTHING, Highlight
from sketchapp.gui.session import Session
from sketchapp.gui.viewer.model import Model
from sketchapp.gui.widgets import set_role

TEXT, BUTTON = 0, 1  # columns
MOST_ROWS = 200  # under one heading; the rest are reached from the canvas
YOURS = "Your hints"
LEAST_MOVE = 5e-4  # shows as 0.1%


class FactRow(QTreeWidgetItem):
    def __init__(self, text: str, light: Callable[[], Highlight], button: "Button | None" = None) -> None:
        super().__init__([text])
        self.light, self.button = light, button
        if button:
            self.setIcon(BUTTON, icon(button.icon, "muted"))
            self.setToolTip(BUTTON, button.tip)


class Button(NamedTuple):
    icon: str
    tip: str
    press: Callable[[], None]


class Heading(FactRow):
    """Its rows are made when it is first opened."""

    def __init__(
        self, title: str, count: int, light: Callable[[], Highlight], rows: Callable[[], list[FactRow]]
    ) -> None:
        super().__init__(title, light)
        self.rows = rows
        self.setText(BUTTON, f"{count:,}")
        self.setTextAlignment(BUTTON, Qt.AlignmentFlag.AlignCenter)
        self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


class FactList(QTreeWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed: Model | None = None
        self._open = {YOURS, wording.HEADINGS[Kind.POCKET], wording.HEADINGS[Kind.BOSS]}
        set_role(self, "dense")
        self.setAccessibleName("Assumptions")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(TEXT, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(BUTTON, 30)
        self.setIconSize(QSize(16, 16))
        self.setIndentation(14)
        self.setMouseTracking(True)
        self.setExpandsOnDoubleClick(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setStyleSheet("QTreeView::item { min-height: 24px; }")
        self.itemClicked.connect(self._click)
        self.itemExpanded.connect(self._fill)
        self.itemCollapsed.connect(lambda item: self._open.discard(item.text(TEXT)))
        self.currentItemChanged.connect(self._light)
        session.model_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._light(self.itemAt(event.position().toPoint()))

    def leaveEvent(self, event: QEvent) -> None:
        self._session.light(NOTHING)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._click(self.currentItem(), BUTTON)
        else:
            super().keyPressEvent(event)

    @property
    def _current(self) -> bool:
        return self._listed is self._session.current_model

    def _light(self, item: QTreeWidgetItem | None) -> None:
        self._session.light(item.light() if isinstance(item, FactRow) and self._current else NOTHING)

    def _click(self, item: QTreeWidgetItem | None, column: int) -> None:
        if isinstance(item, Heading):
            item.setExpanded(not item.isExpanded())
        elif isinstance(item, FactRow) and item.button and column == BUTTON and self._current:
            item.button.press()

    def _fill(self, item: QTreeWidgetItem) -> None:
        self._open.add(item.text(TEXT))
        if isinstance(item, Heading) and not item.childCount():
            item.addChildren(item.rows())

    def _refresh(self) -> None:
        session, model = self._session, self._session.model
        if not self.isVisible() or session.dragging or (model and (session.model_is_stale or model is self._listed)):
            return
        self._listed, place = model, self.verticalScrollBar().value()
        self.clear()
        rows = self._rows(model) if model else []
        self.addTopLevelItems(rows)
        for row in rows:
            row.setExpanded(row.text(TEXT) in self._open)
            row.setFirstColumnSpanned(not isinstance(row, Heading) and not row.button)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(place)

    def _rows(self, model: Model) -> list[FactRow]:
        if model.assumed is None:
            return [FactRow("Choose Exact to see these", Highlight)]
        rows: list[FactRow] = []
        hints = self._session.document.hints
        if yours := [(fact, vetoed) for vetoed, facts in enumerate((hints.required, hints.vetoed)) for fact in facts]:
            own = [self._hint_row(model, fact, bool(vetoed)) for fact, vetoed in yours[:MOST_ROWS]]
            rows.append(Heading(YOURS, len(yours), Highlight, lambda: own))
        for kind, title in wording.HEADINGS.items():
            facts = [fact for fact in model.assumed.facts if fact.kind == kind]
            if facts and kind == Kind.UPRIGHT:
                rows.append(self._fact_row(model, facts[0], title))
            elif facts:
                shown = facts[:MOST_ROWS]
                light, children = partial(_together, model, shown), partial(self._fact_rows, model, shown)
                rows.append(Heading(title, len(facts), light, children))
        return [*rows, self._moves_row(model)] if model.solid.status.solved and not model.solid.curved else rows

    def _hint_row(self, model: Model, hint: Fact, vetoed: bool) -> FactRow:
        session = self._session
        fact = hint.renamed(session.document.vertex_index.__getitem__, session.document.arc_index.__getitem__)

        def withdraw() -> None:
            session.commit(hinting.withdraw(session.document, hint), "Remove Hint")

        light = partial(wording.highlight, fact, model, holds=False)
        return FactRow(wording.HINTS[hint.kind][vetoed], light, Button("ph.x", "Remove this hint", withdraw))

    def _fact_rows(self, model: Model, facts: list[Fact]) -> list[FactRow]:
        return [self._fact_row(model, fact, wording.describe(fact, model)) for fact in facts]

    def _fact_row(self, model: Model, fact: Fact, text: str) -> FactRow:
        session = self._session

        def reverse() -> None:
            if offer := reversal(session.document, model, fact, holds=True):
                session.commit(offer.document, offer.label)

        picture = "ph.arrows-down-up" if fact.kind in hinting.JOINTS else "ph.prohibit"
        button = Button(picture, EDITS[fact.kind][True], reverse) if hinting.by_id(session.document, fact) else None
        return FactRow(text, partial(wording.highlight, fact, model), button)

    def _moves_row(self, model: Model) -> FactRow:
        moves = wording.corner_moves(model, self._session.document.drawing().vertices)
        furthest = sorted(moves, key=moves.__getitem__, reverse=True)[:MOST_ROWS]
        notes = tuple((vertex, f"{moves[vertex]:.1%}") for vertex in furthest if moves[vertex] >= LEAST_MOVE)
        row = FactRow(
            f"Corners moved up to {notes[0][1]}" if notes else "No corner moved", lambda: Highlight(notes=notes)
        )
        row.setToolTip(
            TEXT, "How far the drawn corners were from the exact solid, as a share of the drawing's diagonal"
        )
        return row


def _together(model: Model, facts: list[Fact]) -> Highlight:
    lights = [wording.highlight(fact, model) for fact in facts]
    return Highlight(
        edges=tuple({edge for light in lights for edge in light.edges}),
        faces=tuple(face for light in lights for face in light.faces),
        arcs=tuple({arc for light in lights for arc in light.arcs}),
        figures=tuple(figure for light in lights for figure in light.figures),
    )
