"""The column on the right: the verdict, the camera, and a tab each for the faces, what was assumed, and the part."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QVBoxLayout, QWidget

from sketchapp.gui.commands import Actions, Command
from sketchapp.gui.features.tools import PartTools
from sketchapp.gui.hints.camera_control import CameraControl
from sketchapp.gui.hints.fact_list import FactList
from sketchapp.gui.session import Session
from sketchapp.gui.sketch.faces_panel import FacesPanel
from sketchapp.gui.sketch.verdict import Verdict

PART_TAB = 2


class SidePanel(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setMinimumWidth(210)
        self.verdict = Verdict(session, actions[Command.ACCEPT_INFERRED])
        self.faces, self.facts = FacesPanel(session), FactList(session)
        self.tabs, self._pages = QTabBar(drawBase=False), QStackedWidget()
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._session, self._has_features = session, False
        self.camera = CameraControl(session)
        self._add_tab("Faces", self.faces)
        self._add_tab("Assumed", self.facts)
        self.tabs.currentChanged.connect(self._show_page)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 16, 12, 12)
        for widget in (self.verdict, self.tabs, self.camera):
            column.addWidget(widget)
        column.addWidget(self._pages, 1)

    def add_part(self, tools: PartTools, page: QWidget) -> None:
        self._add_tab("Part", page)
        self._session.edited.connect(self._follow_features)
        tools.form.opened.connect(lambda: self.tabs.setCurrentIndex(PART_TAB))
        tools.rebuilder.changed.connect(lambda: self.verdict.show_unmet(list(tools.rebuilder.unmet.values())))

    def _add_tab(self, title: str, page: QWidget) -> None:
        self._pages.addWidget(page)
        self.tabs.addTab(title)

    def _show_page(self, tab: int) -> None:
        self._pages.setCurrentIndex(tab)
        self.camera.setVisible(tab != PART_TAB)

    def _follow_features(self) -> None:
        """Shows the history when a part gets its first feature."""
        had_features, self._has_features = self._has_features, bool(self._session.document.design.features)
        if self._has_features and not had_features:
            self.tabs.setCurrentIndex(PART_TAB)
