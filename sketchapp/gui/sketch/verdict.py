"""How far the drawing was solved, what stands in the way, and what had to be inferred."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from sketchapp.document.suggestions import accept_suggested
from sketchapp.geometry.problem import Status
from sketchapp.geometry.solid import Solid
from sketchapp.gui.icons import icon
from sketchapp.gui.session import Session
from sketchapp.gui.sketch.thickness_field import ThicknessField
from sketchapp.gui.widgets import IconLabel, counted, label, set_role

VERDICTS = {  # title, icon and its colour
    None: ("Nothing drawn yet", "ph.circle-dashed", "muted"),
    Status.EXACT: ("Exact solid", "ph.check-circle-fill", "good"),
    Status.APPROXIMATE: ("A likeness", "ph.cube-fill", "accent"),
    Status.UNDERDETERMINED: ("Likeliest solid", "ph.cube-fill", "accent"),
    Status.INCOMPLETE: ("Not closed yet", "ph.circle-dashed", "accent"),
    Status.IMPOSSIBLE: ("Impossible figure", "ph.x-circle-fill", "danger"),
    Status.GAVE_UP: ("No solid found", "ph.warning-circle-fill", "danger"),
}
PROBLEM_ROLES = {"muted": "muted", "accent": "muted", "good": "warning", "danger": "danger"}  # by the icon's colour
PROBLEMS_SHOWN = 4


class Verdict(QWidget):
    def __init__(self, session: Session, accept: QAction) -> None:
        super().__init__()
        self._session, self._accept = session, accept
        self._unmet: list[str] = []
        self._sign = IconLabel(icon("ph.circle-dashed", "muted"))
        self.title, self._counts = label("", "heading"), label("", "muted", wrap=True)
        self.problems = label("", "warning", wrap=True)
        self.accept, self.complete, self.thickness = QPushButton(), QPushButton(), ThicknessField(session)
        for button in (self.accept, self.complete):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.complete.setToolTip("Or click one of them on the page, or draw your own")
        self.complete.clicked.connect(self._complete)
        self.accept.setToolTip(accept.toolTip())
        self.accept.clicked.connect(accept.trigger)
        title, column = QHBoxLayout(), QVBoxLayout(self)
        title.addWidget(self._sign)
        title.addWidget(self.title, 1)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(title)
        for widget in (self._counts, self.problems, self.complete, self.accept, self.thickness):
            column.addWidget(widget)
        session.model_changed.connect(self._refresh)
        session.edited.connect(self._refresh)
        self._refresh()

    def show_unmet(self, messages: list[str]) -> None:
        """Shows the part's unmet dimensions and features. A part that has any gets no green tick."""
        if messages != self._unmet:
            self._unmet = messages
            self._refresh()

    def _complete(self) -> None:
        if model := self._session.current_model:
            document = accept_suggested(self._session.document, model.solid, model.suggested)
            self._session.commit(document, "Draw Suggested Lines")

    def _refresh(self) -> None:
        session = self._session
        solid = session.model.solid if session.model else None
        title, sign, colour = VERDICTS[solid.status if solid else None]
        if solid and solid.status.solved and not solid.closed:
            title = "Exact surface" if solid.status == Status.EXACT else "Open surface"
        if solid and self._unmet:
            title, sign, colour = "Not all could be made", "ph.warning-circle-fill", "danger"
        self.title.setText(title if solid or session.document.is_blank else "Solving…")
        self._sign.set_icon(icon(sign, colour))
        self._counts.setText(_counts(solid) if solid else "")
        self._counts.setVisible(solid is not None and (solid.status.solved or not session.document.arcs))
        own = [each.message for each in solid.problems if each.message not in solid.unmet.values()] if solid else []
        problems = [*own, *dict.fromkeys(self._unmet)]
        self.problems.setText("\n".join(problems[:PROBLEMS_SHOWN]))
        self.problems.setVisible(bool(problems))
        set_role(self.problems, PROBLEM_ROLES[colour])
        suggested = len(session.model.suggested) if session.model else 0
        self.complete.setText(f"Draw {counted(suggested, 'Suggested Line')}")
        self.complete.setVisible(suggested > 0)
        inferred = len(solid.inferred) if solid else 0
        self.accept.setText(f"Accept {counted(inferred, 'Inferred Line')}")
        self.accept.setVisible(inferred > 0)
        self._accept.setEnabled(inferred > 0 and not session.model_is_stale)


def _counts(solid: Solid) -> str:
    if features := solid.design.features:  # the drawn body's corners are not the part's
        return counted(len(features), "feature")
    if solid.curved:
        facets = np.unique(solid.patches, return_counts=True)[1]
        return f"{counted(int(sum(facets == 1)), 'flat face')}, {sum(facets > 1)} curved"
    return f"{counted(len(set(solid.edges.ravel().tolist())), 'corner')}, {counted(len(solid.edges), 'edge')}"
