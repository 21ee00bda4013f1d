"""Exporting in the background: one file after another, with a way to stop."""

from collections import deque
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from sketchapp.document.document import Document
from sketchapp.formats.atomic import write_bytes
from sketchapp.geometry.solid import Solid
from sketchapp.gui.io_thread import IoThread
from sketchapp.gui.jobs import Job, Worker
from sketchapp.gui.shell.banner import Banner
from sketchapp.gui.shell.saving import confirm

EXPORT = "sketchapp.gui.features.tasks:export"
NOTHING_WRITTEN = "no file was written"
QUICK_MILLISECONDS = 300  # an export that is over sooner shows no progress


class Export(NamedTuple):
    document: Document
    solid: Solid
    path: Path
    mirror: bool = False
    tidy: bool = False
    body: int | None = None  # only this one of them


class Exporter(QObject):
    """OpenCASCADE cannot be interrupted, so cancelling ends its process. That only ever writes in a scratch folder."""

    def __init__(self, parent: QWidget, banner: Banner) -> None:
        super().__init__(parent)
        self._parent, self._banner = parent, banner
        self.worker = Worker(self, idle_milliseconds=60_000)
        self._job = Job(self, refused=self._refuse, worker=self.worker)
        self._job.finished.connect(self._deliver)
        self._job.failed.connect(self._refuse)
        self._delivering = IoThread(self)
        self._queue: deque[Export] = deque()  # the first is under way
        self._failures: list[tuple[str, Exception]] = []
        self._scratch: TemporaryDirectory[str] | None = None
        self._slow = QTimer(self, singleShot=True, interval=QUICK_MILLISECONDS)
        self._slow.timeout.connect(self._show_progress)

    @property
    def busy(self) -> bool:
        return bool(self._queue)

    def export(self, export: Export) -> None:
        self._queue.append(export)
        if len(self._queue) == 1:
            self._begin()

    def cancel(self) -> None:
        self._delivering.wait()
        if self._queue:
            name = self._queue[0].path.name
            self.shut()
            self._banner.tell(f"The export of {name} was cancelled, and {NOTHING_WRITTEN}.")

    def may_abandon(self) -> bool:
        """Ask first, if an export would be cut short."""
        self._delivering.wait()
        if not self._queue:
            return True
        question = f"“{self._queue[0].path.name}” is still being exported."
        return confirm(self._parent, "Export", question, "If you quit now, no file is written.", "Quit Anyway")

    def shut(self) -> None:
        self._delivering.wait()
        self._queue.clear()
        self._failures.clear()
        self._job.cancel()
        self.worker.stop()
        self._tidy()

    def _begin(self) -> None:
        export, self._scratch = self._queue[0], TemporaryDirectory(prefix="sketchapp-", ignore_cleanup_errors=True)
        draft = Path(self._scratch.name, export.path.name)  # some formats record the file's name
        self._job.start(EXPORT, export.document, export.solid, draft, export.mirror, export.tidy, export.body)
        self._slow.start()

    def _show_progress(self) -> None:
        self._banner.show_work(f"Exporting {self._queue[0].path.name}…", self.cancel)

    def _deliver(self, draft: Path) -> None:
        path = self._queue[0].path
        self._delivering.run(lambda: write_bytes(path, draft.read_bytes()), partial(self._announce, path), self._refuse)

    def _announce(self, path: Path, _: None) -> None:
        self._banner.tell(f"Exported {path}")
        self._go_on()

    def _refuse(self, error: Exception) -> None:
        self._failures.append((self._queue[0].path.name, error))
        self._go_on()

    def _go_on(self) -> None:
        self._tidy()
        self._queue.popleft()
        if self._queue:
            self._begin()
        elif self._failures:  # last of all, so that no later success covers it
            names, errors = zip(*self._failures, strict=True)
            self._banner.refuse(f"Could not export {' or '.join(names)}, so {NOTHING_WRITTEN}", errors[0])
            self._failures.clear()

    def _tidy(self) -> None:
        self._slow.stop()
        if self._scratch:
            self._scratch.cleanup()
