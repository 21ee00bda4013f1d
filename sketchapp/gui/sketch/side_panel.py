"""The column on the right: the verdict, the camera, and a tab each for the faces and for what was assumed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QVBoxLayout, QWidget

from sketchapp.gui.commands import Actions, Command
from sketchapp.gui.hints.camera_control import CameraControl
from sketchapp.gui.hints.fact_list import FactList
from sketchapp.gui.session import Session
from sketchapp.gui.sketch.faces_panel import FacesPanel
from sketchapp.gui.sketch.verdict import Verdict


class SidePanel(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setMinimumWidth(210)
        self.verdict = Verdict(session, actions[Command.ACCEPT_INFERRED])
        self.faces, self.facts = FacesPanel(session), FactList(session)
        self.tabs, self._pages = QTabBar(drawBase=False), QStackedWidget()
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.currentChanged.connect(self._pages.setCurrentIndex)
        self.add_tab("Faces", self.faces)
        self.add_tab("Assumed", self.facts)
        self.camera = CameraControl(session)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 16, 12, 12)
        for widget in (self.verdict, self.camera, self.tabs):
            column.addWidget(widget)
        column.addWidget(self._pages, 1)

    def add_tab(self, title: str, page: QWidget) -> None:
        self._pages.addWidget(page)
        self.tabs.addTab(title)
