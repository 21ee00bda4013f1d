"""The Lab workspace: its two pages, the objects that they share, and the way back to the canvas."""

from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtWidgets import QFileDialog, QFrame, QStackedWidget, QTabBar

from sketchapp.document.document import Document
from sketchapp.gui.jobs import Job
from sketchapp.gui.lab.learner import Learner
from sketchapp.gui.lab.messages import Shelf
from sketchapp.gui.lab.projector import Projector
from sketchapp.gui.layout import column, fill, row
from sketchapp.gui.shell.workspace import Workspace, WorkspaceHost
from sketchapp.gui.shell.workspaces import SKETCH
from sketchapp.gui.sketch.workspace import SketchWorkspace
from sketchapp.gui.widgets import counted, label, set_role
from sketchapp.hillclimb.settings import Settings

PAGES = {
    "Objects": "Drag the solid to turn it. The drawing beside it is what goes to the canvas.",
    "Learn": "Errors are summed over an object’s corners, in per cent of its diagonal.",
}
NAMED_SKIPS = 3  # in the banner; a button shows the rest


class LabWorkspace(Workspace):
    def __init__(self, shell: WorkspaceHost) -> None:
        super().__init__(shell)
        self.projector = Projector()
        self.learner = Learner(shell)
        self.tabs, self._pages = QTabBar(drawBase=False, expanding=False), QStackedWidget()
        self._hint, self.count = label("", "muted"), label("", "muted")
        self._stocking = Job(self, refused=partial(shell.banner.refuse, "Could not add the objects"))
        self._lay_out()
        self._stocking.finished.connect(self._show_shelf)
        self.tabs.currentChanged.connect(self._show_page)
        self.projector.add.clicked.connect(self._ask_for_folder)
        self.projector.sent.connect(self._draw)
        self.learner.applied.connect(self._apply)
        self._show_page(0)
        self.add_objects()

    def caption(self) -> str:
        return "Lab"

    def add_objects(self, *folders: Path) -> None:
        self._stocking.start(
            "sketchapp.gui.lab.tasks:list_objects", tuple(dict.fromkeys(self.learner.folders + folders))
        )

    def shut(self) -> None:
        self._stocking.cancel()
        self.projector.job.cancel()
        self.learner.shut()

    def _ask_for_folder(self) -> None:
        title = "Add a Folder of OBJ, STL or OFF Files"
        if name := QFileDialog.getExistingDirectory(self, title, str(self.shell.profile.last_folder)):
            self.add_objects(Path(name))

    def _show_shelf(self, shelf: Shelf) -> None:
        self.learner.folders = shelf.folders
        self.projector.show_exhibits(shelf.specimens)
        self.count.setText(counted(len(shelf.specimens), "object"))
        if shelf.skipped:
            self._name_skipped(shelf.skipped)

    def _name_skipped(self, skipped: list[str]) -> None:
        named, rest = skipped[:NAMED_SKIPS], skipped[NAMED_SKIPS:]
        more = {f"{len(rest):,} More": partial(self._name_skipped, rest)} if rest else {}
        self.shell.banner.tell("\n".join(f"Skipped {message}." for message in named), more)

    def _show_page(self, number: int) -> None:
        self._pages.setCurrentIndex(number)
        self._hint.setText(list(PAGES.values())[number])

    def _sketch(self) -> SketchWorkspace:
        return cast(SketchWorkspace, self.shell.show_workspace(SKETCH))

    def _draw(self, document: Document, name: str) -> None:
        self._sketch().files.replace(document, name)

    def _apply(self, settings: Settings) -> None:
        """Climb with these weights. An empty page would show nothing of them, so it is given a drawing."""
        sketch = self._sketch()
        if self.projector.document and sketch.session.document.is_blank and not sketch.session.modified:
            sketch.files.replace(self.projector.document, self.projector.name.text())
        sketch.climb_with(settings)

    def _lay_out(self) -> None:
        for title in PAGES:
            self.tabs.addTab(title)
        self._pages.addWidget(self.projector)
        self._pages.addWidget(self.learner)
        rule = QFrame()
        rule.setFixedHeight(1)
        set_role(rule, "rule")
        self._hint.setMinimumWidth(1)
        fill(self, column(row(10, self.tabs, None), rule, (self._pages, 1), spacing=0))
        fill(self.status, row((self._hint, 1), self.count))
