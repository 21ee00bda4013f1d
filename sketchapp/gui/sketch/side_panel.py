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


class SidePanel(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setMinimumWidth(210)
        self.verdict = Verdict(session, actions[Command.ACCEPT_INFERRED])
        self.faces, self.facts = FacesPanel(session), FactList(session)
        self.tabs, self._pages = QTabBar(drawBase=False), QStackedWidget()
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._session, self._is_part = session, False
        self.camera = CameraControl(session)
        self._add_tab("Faces", self.faces)
        self._add_tab("Assumed", self.facts)
        self.tabs.currentChanged.connect(self._show_page)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 16, 12, 12)
        for widget in (self.verdict, self.camera, self.tabs):
            column.addWidget(widget)
        column.addWidget(self._pages, 1)

    def add_part(self, tools: PartTools, page: QWidget) -> None:
        self._add_tab("Part", page)
        self._session.edited.connect(self._follow_features)
        tools.form.opened.connect(lambda: self.tabs.setCurrentIndex(self._part_tab))
        tools.rebuilder.changed.connect(lambda: self.verdict.show_unmet(list(tools.rebuilder.unmet.values())))

    @property
    def _part_tab(self) -> int:
        return 0 if self._is_part else self.tabs.count() - 1

    def _add_tab(self, title: str, page: QWidget) -> None:
        self.tabs.setTabData(self.tabs.addTab(title), self._pages.addWidget(page))

    def _show_page(self) -> None:
        self._pages.setCurrentIndex(self.tabs.tabData(self.tabs.currentIndex()))
        self.camera.setVisible(not (self._is_part and self.tabs.currentIndex() == 0))

    def _follow_features(self) -> None:
        """Once a part has features, its history comes first."""
        if (is_part := bool(self._session.document.design.features)) != self._is_part:
            before, self._is_part = self._part_tab, is_part
            self.tabs.moveTab(before, self._part_tab)
            if is_part:
                self.tabs.setCurrentIndex(0)
            self._show_page()
