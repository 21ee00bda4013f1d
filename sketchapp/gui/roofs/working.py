"""A long job's progress, with a button that cancels it."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from sketchapp.gui.jobs import Job
from sketchapp.gui.layout import fill, row
from sketchapp.gui.widgets import ProgressBar, set_role

PATIENCE = 250  # milliseconds; a quicker job would only make the panel jump


class JobProgress(QWidget):
    """Shown while the job, which yields the share that is done, is running."""

    cancelled = Signal()

    def __init__(self, job: Job) -> None:
        super().__init__()
        self.bar, self.cancel = ProgressBar(), QPushButton("Cancel")
        self._appearing = QTimer(self, singleShot=True, interval=PATIENCE)
        set_role(self.cancel, "small")
        self.cancel.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        fill(self, row((self.bar, 1), self.cancel))
        self.hide()
        self._appearing.timeout.connect(self.show)
        self.cancel.clicked.connect(job.cancel)
        self.cancel.clicked.connect(self.cancelled)
        job.yielded.connect(lambda shares: self.bar.show_share(shares[-1]))
        job.busy_changed.connect(self._follow)

    def _follow(self, busy: bool) -> None:
        self.bar.show_share(0)
        if busy:
            self._appearing.start()
        else:
            self._appearing.stop()
            self.hide()
