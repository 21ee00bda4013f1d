"""What the tools know of the solid, and the turn to another side, which is worked out in the background."""

from collections import deque

import numpy as np
from PySide6.QtCore import QObject, Signal

from sketchapp.document.document import Document
from sketchapp.drafting.base_body import BaseBody
from sketchapp.drafting.outlines import Outlines
from sketchapp.drafting.planes import CirclePlane, axes_in, planes_of
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.problem import Status
from sketchapp.gui.jobs import Job
from sketchapp.gui.session import Session

TURN = "Draw from This Side"
REMEMBERED = 24  # solids, so that undoing to a half-drawn addition finds the one that it was drawn on


class Drafter(QObject):
    busy_changed = Signal(bool)
    refused = Signal(str)
    base_body_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._bodies: deque[BaseBody] = deque(maxlen=REMEMBERED)
        self._outlines: Outlines | None = None
        self.base_body: BaseBody | None = None
        self._job = Job(self, refused=lambda error: self.refused.emit(str(error)))
        self._job.finished.connect(self._commit)
        self._job.busy_changed.connect(self.busy_changed)
        self._finding = Job(self)
        self._finding.finished.connect(self._remember)
        session.replaced.connect(self._bodies.clear)
        session.edited.connect(self.cancel)
        session.edited.connect(self._choose_base_body)
        session.model_changed.connect(self._remember_solid)

    @property
    def busy(self) -> bool:
        return self._job.busy

    @property
    def outlines(self) -> Outlines:
        self._outlines = self._outlines or Outlines(self._session.document, self.base_body)
        return self._outlines

    def has_outline_at(self, point: Floats) -> bool:
        return self.outlines.at(point) is not None

    def planes_at(self, point: Floats) -> list[CirclePlane]:
        """The view's planes, by the solid's axes if there is one, and otherwise by the drawing's lines."""
        if self.base_body and (axes := self.base_body.solid.axes) is not None:
            return planes_of(self.base_body.steps_at(point, axes))
        return planes_of(axes_in(self._session.document.drawing()))

    def turn(self, rotation: Floats) -> None:
        self._job.start("sketchapp.drafting.other_side:turn", self.base_body, rotation)

    def cancel(self) -> None:
        self._job.cancel()
        self._finding.cancel()

    def _commit(self, result: tuple[Document, BaseBody]) -> None:
        document, base_body = result
        self._bodies.appendleft(base_body)
        self._session.commit(document, TURN)

    def _remember_solid(self) -> None:
        session = self._session
        if session.model is None or session.dragging:
            return
        solid = session.model.solid
        # An outline that awaits its extrusion is not a feature with its back left out.
        if not (solid.inferred and self.base_body and not self.base_body.solid.inferred):
            self._remember(BaseBody.of(session.document, solid))
        degrees = session.document.drawing().degrees
        is_lost = self.base_body is None and solid.status is Status.INCOMPLETE and not session.document.arcs
        if is_lost and np.count_nonzero(degrees > 2) >= 4:
            self._finding.start("sketchapp.drafting.base_body:BaseBody.within", session.document)

    def _remember(self, base_body: BaseBody | None) -> None:
        if base_body:
            self._bodies.appendleft(base_body)
            self._choose_base_body()

    def _choose_base_body(self) -> None:
        fitting = (base_body for base_body in self._bodies if base_body.underlies(self._session.document))
        self.base_body, self._outlines = (
            max(
                fitting,
                key=lambda base_body: len(base_body.document.lines) + len(base_body.document.arcs),
                default=None,
            ),
            None,
        )
        self.base_body_changed.emit()
