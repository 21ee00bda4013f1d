"""The solid's faces, and on request the cycles that are not faces."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from sketchapp.faces.report import Rejection
from sketchapp.geometry.arrays import Face
from sketchapp.gui.jobs import Job
from sketchapp.gui.picking import Highlight, face_light
from sketchapp.gui.session import HOVER, Session
from sketchapp.gui.sketch.outline_list import OutlineList, OutlineRow
from sketchapp.gui.viewer.model import Model
from sketchapp.gui.widgets import counted, label


class FacesPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._faces: list[Face] | None = None
        self._heading, self._rejected_heading = label("", "muted"), label("", "heading")
        self._none_yet = label("Each closed outline that bounds the solid is listed here.", "muted", wrap=True)
        self.faces, self.rejected = OutlineList(session, uniform=True), OutlineList(session, uniform=False)
        self.ask_rejected = QPushButton("Show Rejected Cycles")
        self.ask_rejected.setCheckable(True)
        self.ask_rejected.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.ask_rejected.setToolTip("Other closed outlines in the drawing, and why each is not a face")
        self._job = Job(self)
        self._lay_out()
        self._job.finished.connect(self._list_rejected)
        self.ask_rejected.toggled.connect(self._find_rejected)
        session.model_changed.connect(self._refresh)
        session.edited.connect(self._forget)
        session.lights_changed.connect(self._follow_light)
        self._refresh()

    def shut(self) -> None:
        self._job.cancel()

    def _lay_out(self) -> None:
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.addWidget(self._heading)
        column.addWidget(self._none_yet)
        column.addWidget(self.faces, 1)
        column.addWidget(self._rejected_heading)
        column.addWidget(self.rejected, 1)
        column.addWidget(self.ask_rejected)

    def _refresh(self) -> None:
        session = self._session
        solid = session.model.solid if session.model else None
        faces = solid.faces if solid else []
        rows = _rows(session.model) if session.model else []
        if (faces != self._faces or rows != self.faces.rows) and not session.model_is_stale:
            self._faces = faces
            self._heading.setText(counted(len(rows), "face"))
            self._heading.setVisible(bool(faces))
            self._none_yet.setVisible(not faces)
            points = solid.camera.project(solid.as_drawn.vertices)[:, :2] if solid else session.shown.drawing().vertices
            self.faces.show_rows(rows, points)
            self._find_rejected()
        offered = bool(session.shown.lines) and not session.shown.arcs
        self.ask_rejected.setVisible(offered)
        self.ask_rejected.setChecked(self.ask_rejected.isChecked() and offered)

    def _forget(self) -> None:
        self._faces = None
        self._job.cancel()
        self._refresh()

    def _find_rejected(self) -> None:
        wanted = self.ask_rejected.isChecked()
        self.ask_rejected.setText("Hide Rejected Cycles" if wanted else "Show Rejected Cycles")
        self.rejected.setVisible(wanted)
        self._rejected_heading.setVisible(wanted)
        if wanted and self._faces is not None:
            self._job.start("sketchapp.gui.sketch.tasks:find_rejections", self._session.shown.drawing(), self._faces)
        else:
            self._job.cancel()

    def _list_rejected(self, rejections: list[Rejection]) -> None:
        self._rejected_heading.setText(counted(len(rejections), "rejected cycle"))
        rows = [OutlineRow(rejection.reason, Highlight(faces=([rejection.loop],))) for rejection in rejections]
        self.rejected.show_rows(rows, self._session.shown.drawing().vertices)

    def _follow_light(self) -> None:
        light = self._session.lights.get(HOVER)
        for outlines in (self.faces, self.rejected):
            outlines.mark(light.faces[0] if light and light.faces else None)


def _rows(model: Model) -> list[OutlineRow]:
    """One for each true face."""
    solid, rows = model.solid, []
    for index in np.sort(np.unique(solid.patches, return_index=True)[1]).tolist():
        shape, holes = model.shapes[index], len(solid.faces[index]) - 1
        light = face_light(solid, index) if solid.curved else Highlight(faces=(solid.faces[index],))
        rows.append(OutlineRow(f"{shape}, {counted(holes, 'hole')}" if holes else shape, light))
    return rows
