"""A way of getting from the drawing to what the stage shows."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from sketchapp.gui.jobs import Job
from sketchapp.gui.session import Session
from sketchapp.gui.shell.profile import Profile
from sketchapp.gui.sketch import tasks
from sketchapp.gui.sketch.stage import Stage


class Mode(QObject):
    """It shows its results with `stage.show_model`, and lights parts with `session.light`."""

    panel: QWidget | None = None  # shown under the canvas and the stage while the mode is on

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__(stage)
        self.session, self.stage = session, stage

    def recall(self, profile: Profile) -> None:
        """The mode is being turned on: take up whatever the user has saved for it."""

    def solve(self) -> None:
        """The mode was turned on, or `session.shown` has changed; `session.dragging` says if more is to come."""
        raise NotImplementedError

    def stop(self) -> None:
        """The mode was turned off, or the page is empty: cancel all work, and put out any lights and captions."""
        raise NotImplementedError


class ExactMode(Mode):
    """Solves after each edit, and as often as it can during a drag."""

    method = "auto"

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__(session, stage)
        self.job = Job(self, refused=stage.show_refusal)
        self.job.finished.connect(stage.show_model)
        self.job.busy_changed.connect(lambda busy: stage.set_work("Solving…" if busy else None))

    def solve(self) -> None:
        start = self.job.start_next if self.session.dragging else self.job.start
        start(tasks.solve, self.session.shown, self.method)

    def stop(self) -> None:
        self.job.cancel()
