"""Going through a climb's steps in time, while more may still be arriving. It only ever rests on whole steps."""

import numpy as np
from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from sketchapp.geometry.arrays import Ints

FRAME_MILLISECONDS = 20
LONGEST_FRAME = 0.1  # seconds: after a stall, carry on rather than leap
# The automatic speed of each round. The first does nearly all the swelling, and the last only polishes.
UNHURRIED_RATES = np.array([3.0, 12.0, 30.0])  # steps a second
LONGEST_PLAYS = np.array([10.0, 5.0, 3.0])  # seconds


class Player(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.last = 0
        self.more_to_come = False
        self._paces = UNHURRIED_RATES[:1]  # for each step
        self._rate: float | None = None
        self._position = 0.0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance)

    @property
    def step(self) -> int:
        return min(int(self._position), self.last)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def ended(self) -> bool:
        return self.step == self.last and not self.more_to_come

    def set_rate(self, rate: float | None) -> None:
        """Set the speed in steps a second, or with None let it suit each round."""
        self._rate = rate

    def load(self, rounds: Ints, *, more_to_come: bool) -> None:
        """Take the round of each step so far, and stay at the same step."""
        starts = np.flatnonzero(np.diff(rounds, prepend=-1))
        lengths, kinds = np.diff(starts, append=len(rounds)), np.minimum(rounds[starts], len(LONGEST_PLAYS) - 1)
        self._paces = np.maximum(UNHURRIED_RATES[kinds], lengths / LONGEST_PLAYS[kinds]).repeat(lengths)
        self.last, self.more_to_come = len(rounds) - 1, more_to_come

    def wait_here(self) -> None:
        """Drop the steps after this one, which are about to be replaced."""
        self.last, self.more_to_come = self.step, True

    def clear(self) -> None:
        self.last, self.more_to_come = 0, False
        self.seek(0)

    def play(self) -> None:
        if not self.playing:
            self._clock.start()
            self._timer.start()
        self.changed.emit()

    def toggle(self) -> None:
        if self.playing:
            self.seek(self.step)
        else:
            self.seek(0 if self.ended else self.step)
            self.play()

    def seek(self, step: int) -> None:
        """Go to a step, and pause there."""
        self._timer.stop()
        self._position = min(max(step, 0), self.last)
        self.changed.emit()

    def _advance(self) -> None:
        before, seconds = self.step, min(self._clock.restart() / 1000, LONGEST_FRAME)
        self._position = min(self._position + (self._rate or self._paces[before]) * seconds, self.last + 1)
        if self.ended:
            self.seek(self.last)
        elif self.step != before:
            self.changed.emit()
