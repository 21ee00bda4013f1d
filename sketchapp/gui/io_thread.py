"""Short work that waits for a disk, or runs within Qt, and so needs only a thread to spare the window."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

Hearer = Callable[[Any], object]


class IoThread(QObject):
    """Calls run in the order given, and each is heard of on the GUI thread. None is ever cancelled."""

    _ended = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1)
        self._unheard: deque[tuple[Future[Any], Hearer, Hearer | None]] = deque()
        self._ended.connect(self._hear, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._unheard)

    def run(self, call: Callable[[], object], then: Hearer, refused: Hearer | None = None) -> None:
        """`then` hears the result, and `refused` a ValueError or OSError. A failure that none hears is raised here."""
        future = self._thread.submit(call)
        self._unheard.append((future, then, refused))
        future.add_done_callback(lambda _: self._ended.emit())

    def wait(self) -> None:
        wait([future for future, _, _ in self._unheard])
        self._hear()

    def _hear(self) -> None:
        while self._unheard and self._unheard[0][0].done():
            future, then, refused = self._unheard.popleft()
            if refused and isinstance(error := future.exception(), ValueError | OSError):
                refused(error)
            else:
                then(future.result())
