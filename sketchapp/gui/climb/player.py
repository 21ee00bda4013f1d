"""Going through a climb's steps in time. It only ever rests on whole steps."""

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

FRAME_MILLISECONDS = 25
LONGEST_FRAME = 0.1  # seconds: after a stall, carry on rather than leap
UNHURRIED_RATE = 30.0  # steps a second
LONGEST_PLAY = 6.0  # seconds, at the automatic speed


class Player(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.last = 0
        self._rate: float | None = None
        self._position = 0.0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS)
        self._timer.timeout.connect(self._advance)

    @property
    def step(self) -> int:
        return int(self._position)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_rate(self, rate: float | None) -> None:
        """In steps a second; None to suit the climb's length."""
        self._rate = rate

    def load(self, last: int) -> None:
        """Rest at the end of a climb."""
        self.last = last
        self.seek(last)

    def play(self) -> None:
        if self.step == self.last:
            self._position = 0
        self._clock.start()
        self._timer.start()
        self.changed.emit()

    def toggle(self) -> None:
        if self.playing:
            self.seek(self.step)
        else:
            self.play()

    def seek(self, step: int) -> None:
        """Pause there."""
        self._timer.stop()
        self._position = min(max(step, 0), self.last)
        self.changed.emit()

    def _advance(self) -> None:
        before, rate = self.step, self._rate or max(UNHURRIED_RATE, self.last / LONGEST_PLAY)
        self._position += rate * min(self._clock.restart() / 1000, LONGEST_FRAME)
        if self._position >= self.last:
            self.seek(self.last)
        elif self.step != before:
            self.changed.emit()
