"""Background work for the window.

It runs in another process, so neither the GIL nor numba's compiler can stall the pointer. A function is named as
"module:name", so the window never imports it. Arguments and results travel as pickles, and unpickling imports a value's
module: keep their types apart from the solvers and OpenCASCADE.
"""

import itertools
import os
import pickle
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, QProcess, QProcessEnvironment, Qt, QTimer, Signal
from shiboken6 import isValid

from sketchapp.jobs.worker import HEADER, Call, Reply, pack

TURN_SECONDS = 0.01  # spent on replies, before the window is given a turn


class Worker(QObject):
    """One child process, started on first use and again if it dies."""

    def __init__(self, parent: QObject | None = None, *, idle_milliseconds: int | None = None) -> None:
        """Given `idle_milliseconds`, it ends once idle and that long after its last call, to give back its memory."""
        super().__init__(parent)
        self._idle = QTimer(self, interval=idle_milliseconds or 0, singleShot=True)
        if idle_milliseconds:
            self._idle.timeout.connect(self._stop_if_idle)
        self._numbers = itertools.count()
        self._listeners: dict[int, Callable[[Reply, Any], None]] = {}
        self._received = bytearray()
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("PYTHONPATH", os.pathsep.join(sys.path))
        environment.insert("OPENBLAS_NUM_THREADS", os.environ.get("OPENBLAS_NUM_THREADS", "1"))
        # The window kills this process as it closes. joblib's tracker then tidies up, which it need not announce.
        environment.insert("PYTHONWARNINGS", os.environ.get("PYTHONWARNINGS", "ignore:resource_tracker:UserWarning"))
        self._resuming = QTimer(self, singleShot=True)
        self._resuming.timeout.connect(self._read)
        self.process = QProcess(self)
        self.process.setProcessEnvironment(environment)
        self.process.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
        # Queued, since Qt announces no more output until this signal returns, and a listener may open a dialog.
        self.process.readyReadStandardOutput.connect(self._read, Qt.ConnectionType.QueuedConnection)
        self.process.finished.connect(self._died)

    def start(self, *modules: str) -> None:
        """Starts the process, unless it is running. It imports the modules at once, with no need of the event loop."""
        if self.process.state() == QProcess.ProcessState.NotRunning:
            self.process.start(sys.executable, ["-P", "-c", "from sketchapp.jobs.worker import main; main()", *modules])

    def submit(self, call: Call, listener: Callable[[Reply, Any], None]) -> int:
        self.start()
        self._idle.start()
        number = next(self._numbers)
        self.process.write(pack(number, call))
        self._listeners[number] = listener
        return number

    def cancel(self, number: int) -> None:
        if self._listeners.pop(number, None):
            self.process.write(HEADER.pack(number, 0))

    def flush(self) -> None:
        """Send requests now. Qt would wait for the event loop, which first repaints the window."""
        self.process.waitForBytesWritten(0)

    def stop(self) -> None:
        """End the process, and with it every call and all its memory."""
        self._listeners.clear()
        self.process.kill()
        self.process.waitForFinished()

    def wait_for_reply(self) -> None:
        if self._has_reply() or self.process.bytesAvailable() or self.process.waitForReadyRead(-1):
            self._read()

    def _stop_if_idle(self) -> None:
        if self._listeners:
            self._idle.start()
        else:
            self.stop()

    def _has_reply(self) -> bool:
        received = self._received
        return len(received) >= HEADER.size and len(received) >= HEADER.size + HEADER.unpack_from(received)[1]

    def _read(self) -> None:
        self._received += self.process.readAllStandardOutput().data()
        deadline = time.monotonic() + TURN_SECONDS
        while self._has_reply():
            self._resuming.start()  # for the rest, even if this listener raises or opens a dialog
            if time.monotonic() > deadline:
                return
            number, length = HEADER.unpack_from(self._received)
            body = self._received[HEADER.size : HEADER.size + length]
            del self._received[: HEADER.size + length]
            if listener := self._listeners.get(number):
                kind, value = pickle.loads(body)
                if kind is not Reply.ITEMS:
                    del self._listeners[number]
                listener(kind, value)

    def _died(self, code: int) -> None:
        self._received.clear()
        self.process.readAllStandardOutput()
        listeners, self._listeners = self._listeners, {}
        for listener in listeners.values():
            listener(Reply.ERROR, ChildProcessError(f"the background process ended unexpectedly, with code {code}"))


@cache
def shared_worker() -> Worker:
    """The process for interactive work. Long or memory-hungry work should have a `Worker` of its own."""
    application = QCoreApplication.instance()
    assert application is not None
    worker = Worker(application)
    application.aboutToQuit.connect(worker.stop)
    return worker


class Job(QObject):
    """One kind of background work, of which only the latest request matters.

    The function is given `checkpoint=` if it has such a parameter. If it is a generator, its items arrive in batches
    through `yielded`, and its return value through `finished`. A cancelled call signals nothing more.
    """

    yielded = Signal(object)  # a list
    finished = Signal(object)
    failed = Signal(object)  # an unexpected error, which is then raised
    busy_changed = Signal(bool)

    def __init__(
        self, parent: QObject, *, refused: Callable[[Exception], None] | None = None, worker: Worker | None = None
    ) -> None:
        """`refused` hears of a ValueError, an OSError or a dead process. What it does not hear is raised here."""
        super().__init__(parent)
        self._worker = worker or shared_worker()
        self._refused = refused
        self._running: int | None = None
        self._waiting: Call | None = None

    @property
    def busy(self) -> bool:
        return self._running is not None

    def start(self, function: str, *args: object, **kwargs: object) -> None:
        """Cancel whatever is running, and run this."""
        self._switch_to(Call(function, args, kwargs))

    def start_next(self, function: str, *args: object, **kwargs: object) -> None:
        """Run this once the running call has finished, so that a stream of requests still gets answers."""
        if self.busy:
            self._waiting = Call(function, args, kwargs)
        else:
            self.start(function, *args, **kwargs)

    def cancel(self) -> None:
        self._switch_to(None)

    def wait(self) -> None:
        """Block until it has finished. This is for work that must not be cut short as the window closes."""
        while self.busy and self._worker.process.state() != QProcess.ProcessState.NotRunning:
            self._worker.wait_for_reply()

    def _switch_to(self, call: Call | None) -> None:
        was_busy, self._waiting = self.busy, None
        if self._running is not None:
            self._worker.cancel(self._running)
        self._running = self._worker.submit(call, self._hear) if call else None
        if self.busy != was_busy:
            self.busy_changed.emit(self.busy)
        if call:
            self._worker.flush()

    def _hear(self, kind: Reply, value: Any) -> None:
        if not isValid(self):  # its owner, such as a dialog, has gone meanwhile
            return
        if kind is Reply.ITEMS:
            self.yielded.emit(value)
            return
        self._switch_to(self._waiting)
        if kind is Reply.RESULT:
            self.finished.emit(value)
        elif self._refused and isinstance(value, ValueError | OSError):
            self._refused(value)
        else:
            self.failed.emit(value)
            raise value
