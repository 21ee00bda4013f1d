"""Where a thickness is typed, to make a solid of sticks and sheets. It shows only while it has a use."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from sketchapp.geometry.design import Thickness
from sketchapp.geometry.lengths import millimetres, number_in
from sketchapp.gui.session import Session
from sketchapp.gui.widgets import capitalised, label, set_role

FEWEST_LINES = 3  # with fewer, it is too soon to ask


class ThicknessField(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.field = QLineEdit(placeholderText="such as 3")
        self.field.setAccessibleName("Thickness")
        self.field.setToolTip("Bare lines become square bars, and open faces plates. Clear it to take that back")
        set_role(self.field, "search")
        self._offer, self._unit = label("Or is it made of sticks and sheets?", "muted", wrap=True), label("", "muted")
        self.problem = label("", "danger", wrap=True)
        self.frame = QCheckBox("Bars only, with no plates")
        self.frame.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 4, 0, 4)
        grid.addWidget(self._offer, 0, 0, 1, 3)
        for column, widget in enumerate((label("Thickness", "muted"), self.field, self._unit)):
            grid.addWidget(widget, 1, column)
        grid.addWidget(self.frame, 2, 0, 1, 3)
        grid.addWidget(self.problem, 3, 0, 1, 3)
        self.frame.clicked.connect(self._set_frame)
        self.field.editingFinished.connect(self._apply)
        session.model_changed.connect(self._refresh)
        session.edited.connect(self._refresh)
        self._refresh()

    @property
    def _thickness(self) -> Thickness | None:
        return next(iter(self._session.document.design.of_kind(Thickness)), None)

    def _apply(self) -> None:
        if not self.field.isModified():
            return
        unit, text = self._session.document.design.unit, self.field.text().strip()
        try:
            new = Thickness(millimetres(text, unit)) if text else None
        except ValueError as error:
            self._refuse(str(error))
            return
        self.field.setModified(False)
        self.field.clearFocus()
        document = self._session.document
        design = document.design.replacing(self._thickness, new)
        self._session.commit(replace(document, design=design), "Set Thickness" if new else "Remove Thickness")

    def _set_frame(self, frame: bool) -> None:
        document = self._session.document
        self._session.commit(replace(document, hints=replace(document.hints, frame=frame)), "Bars Only")

    def _refresh(self) -> None:
        session, thickness = self._session, self._thickness
        model, unit = session.model, session.document.design.unit
        is_thin = bool(model and model.exactly_read and model.solid.is_thin and not session.document.arcs)
        is_asked_for = (frame := session.document.hints.frame) or thickness is not None
        self.setVisible(is_asked_for or (is_thin and len(session.document.lines) >= FEWEST_LINES))
        self._offer.setVisible(not is_asked_for)
        self.frame.setVisible(is_asked_for)
        self.frame.setChecked(frame)
        self._unit.setText(unit)
        if not (self.field.hasFocus() and self.field.isModified()):
            self.field.setText(number_in(unit, thickness.value) if thickness else "")
        self._refuse(model.solid.unmet.get(thickness, "") if model and thickness and is_thin else "")

    def _refuse(self, message: str) -> None:
        self.problem.setText(capitalised(message))
        self.problem.setVisible(bool(message))
