"""Reading the pen's strokes all together, in the background, after each one."""

from PySide6.QtCore import QObject, Qt

from sketchapp.document.document import Document
from sketchapp.gui.canvas.canvas import Canvas
from sketchapp.gui.jobs import Job
from sketchapp.gui.sketch.stage import Stage
from sketchapp.gui.viewer.model import Model

READ = "sketchapp.gui.sketch.tasks:read_and_solve"


class InkReader(QObject):
    """A reading takes the place of the stroke's own edit, so that one undo takes both back."""

    def __init__(self, canvas: Canvas, stage: Stage) -> None:
        super().__init__(canvas)
        self._canvas, self._session = canvas, canvas.session
        self._reading: tuple[Document, Model] | None = None
        self._applied: tuple[Document, Model] | None = None
        self.job = Job(self, refused=stage.show_refusal)
        self.job.finished.connect(self._take)
        self.job.busy_changed.connect(lambda busy: stage.set_work("Reading the sketch…" if busy else None))
        canvas.state_changed.connect(self._apply, Qt.ConnectionType.QueuedConnection)

    def read(self) -> None:
        self._reading = None
        self.job.start(READ, self._session.document)

    def stop(self) -> Model | None:
        """Returns the exact solid of the session's document, if it has just been read and so came with one."""
        applied, self._reading, self._applied = self._applied, None, None
        self.job.cancel()
        return applied[1] if applied and applied[0] is self._session.shown else None

    def _take(self, reading: tuple[Document, Model]) -> None:
        self._reading = reading
        self._apply()

    def _apply(self) -> None:
        """An edit would cancel the next stroke, so it waits while one is under way."""
        if self._reading and not self._canvas.in_gesture:
            self._applied, note = self._reading, self._canvas.page.note
            self._session.amend(self._reading[0])
            model = self._session.current_model
            self._canvas.tell("" if model and model.solid.status.solved else note)
