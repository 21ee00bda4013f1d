"""What the tools know of the solid, and the edits to it that are worked out in the background."""

from collections import deque

import numpy as np
from PySide6.QtCore import QObject, Signal

from sketchapp.document.document import Document
from sketchapp.drafting.extrude import pulled_lines
from sketchapp.drafting.outlines import Outline, Outlines
from sketchapp.drafting.stock import Stock
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.problem import Status
from sketchapp.gui.canvas import tasks
from sketchapp.gui.jobs import Job
from sketchapp.gui.session import Session

TURN = "Draw from This Side"
REMEMBERED = 24  # solids, so that undoing to a half-drawn addition finds the one that it was drawn on


class Drafter(QObject):
    busy_changed = Signal(bool)
    refused = Signal(str)
    stock_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._stocks: deque[Stock] = deque(maxlen=REMEMBERED)
        self._outlines: Outlines | None = None
        self._label = ""
        self.stock: Stock | None = None
        self.promised: Floats | None = None  # (n, 2, 2) lines to show until the edit arrives
        self._job = Job(self, refused=lambda error: self.refused.emit(str(error)))
        self._job.finished.connect(self._commit)
        self._job.busy_changed.connect(self.busy_changed)
        self._finding = Job(self)
        self._finding.finished.connect(self._remember)
        session.replaced.connect(self._stocks.clear)
        session.edited.connect(self.cancel)
        session.edited.connect(self._choose_stock)
        session.model_changed.connect(self._remember_solid)

    @property
    def busy(self) -> bool:
        return self._job.busy

    @property
    def outlines(self) -> Outlines:
        self._outlines = self._outlines or Outlines(self._session.document, self.stock)
        return self._outlines

    def push_or_pull(self, outline: Outline, height: float) -> None:
        self._label, self.promised = "Extrude", pulled_lines(outline, height)
        self._job.start(tasks.push_or_pull, self._session.document, outline, height)

    def turn(self, rotation: Floats) -> None:
        self._label, self.promised = TURN, None
        self._job.start(tasks.turn, self.stock, rotation)

    def cancel(self) -> None:
        self._job.cancel()
        self._finding.cancel()

    def _commit(self, result: tuple[Document, Stock]) -> None:
        document, stock = result
        self._stocks.appendleft(stock)
        self._session.commit(document, self._label)

    def _remember_solid(self) -> None:
        session = self._session
        if session.model is None or session.dragging:
            return
        solid = session.model.solid
        # An outline that awaits its extrusion is not a feature with its back left out.
        if not (solid.inferred and self.stock and not self.stock.solid.inferred):
            self._remember(Stock.of(session.document, solid))
        degrees = session.document.drawing().degrees
        if self.stock is None and solid.status is Status.INCOMPLETE and np.count_nonzero(degrees > 2) >= 4:
            self._finding.start(tasks.find_stock, session.document)

    def _remember(self, stock: Stock | None) -> None:
        if stock:
            self._stocks.appendleft(stock)
            self._choose_stock()

    def _choose_stock(self) -> None:
        fitting = (stock for stock in self._stocks if stock.underlies(self._session.document))
        self.stock, self._outlines = max(fitting, key=lambda stock: len(stock.document.lines), default=None), None
        self.stock_changed.emit()
