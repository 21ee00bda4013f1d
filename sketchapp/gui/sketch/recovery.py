"""A copy of unsaved work, for after a crash.

Each window writes files of its own name and holds a lock on that name. Files whose lock can be taken are orphans.
"""

from __future__ import annotations

import os
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from sketchapp.document.document import Document
from sketchapp.formats.atomic import write_bytes
from sketchapp.formats.drawing_json import read_drawing, write_drawing
from sketchapp.gui.io_thread import IoThread
from sketchapp.gui.session import Session

DELAY_MILLISECONDS = 200


class RecoveryFiles:
    """The files of one window: a drawing, and the path and revision of the file that it came from."""

    def __init__(self, drawing_file: Path) -> None:
        self.file = drawing_file
        self._origin = drawing_file.with_suffix(".origin")
        self._revision = drawing_file.with_suffix(".revision")
        self._lock = QLockFile(str(drawing_file.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale only when its process has gone, however old it is

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def read(self) -> tuple[Document, Path | None]:
        origin = self._origin.read_bytes() if self._origin.exists() else b""
        return read_drawing(self.file), Path(os.fsdecode(origin)) if origin else None

    @property
    def revision(self) -> str:
        return self._revision.read_text("ascii") if self._revision.exists() else ""

    def write(self, document: Document, origin: Path | None, revision: str = "") -> None:
        self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.claim()
        write_drawing(document, self.file)
        write_bytes(self._origin, os.fsencode(origin or ""))
        write_bytes(self._revision, revision.encode("ascii"))

    def clear(self) -> None:
        self.file.unlink(missing_ok=True)
        self._origin.unlink(missing_ok=True)
        self._revision.unlink(missing_ok=True)
        self.release()


class Recovery(QObject):
    failed = Signal(object)  # the error, once for each run of failures

    def __init__(self, session: Session, folder: Path) -> None:
        super().__init__(session)
        self._session, self._folder = session, folder
        self._slot = RecoveryFiles(folder / f"{uuid.uuid4().hex}.json")
        self._writer = IoThread(self)
        self._failing = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MILLISECONDS)
        self._timer.timeout.connect(self.write)
        session.edited.connect(self._schedule)
        session.saved.connect(self.write)

    def find_orphan(self) -> RecoveryFiles | None:
        """The latest work that a dead window left, claimed so that no other window takes it."""
        slots = [RecoveryFiles(file) for file in self._folder.glob("[!.]*.json") if file != self._slot.file]
        orphans = [slot for slot in slots if slot.claim() and slot.file.exists()]
        orphans.sort(key=lambda slot: slot.file.stat().st_mtime)
        for older in orphans[:-1]:
            older.release()
        return orphans[-1] if orphans else None

    def adopt(self, orphan: RecoveryFiles) -> None:
        """Carry on in an orphan's files, so that there is no moment without a copy."""
        self._store(self._slot.clear)
        self._slot = orphan

    def write(self) -> None:
        self._timer.stop()
        session, slot = self._session, self._slot
        keep = partial(slot.write, session.document_to_keep, session.path, session.revision)
        self._store(keep if session.modified else slot.clear)

    def close(self) -> None:
        """The user has saved their work or let it go."""
        self._timer.stop()
        self._store(self._slot.clear)
        self._writer.wait()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _store(self, change: Callable[[], None]) -> None:
        self._writer.run(change, self._hear, self._hear)

    def _hear(self, error: Exception | None) -> None:
        if error and not self._failing:
            self.failed.emit(error)
        self._failing = error is not None
