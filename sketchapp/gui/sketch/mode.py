"""A way of getting from the drawing to what the stage shows."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from sketchapp.cad.dimensions import with_features
from sketchapp.document import hinting
from sketchapp.document.document import Document
from sketchapp.gui.jobs import Job
from sketchapp.gui.session import Session
from sketchapp.gui.shell.profile import Profile
from sketchapp.gui.sketch.stage import Stage
from sketchapp.gui.viewer.model import Model

SOLVE = "sketchapp.gui.sketch.tasks:solve_exactly"


class Mode(QObject):
    """It shows its results with `stage.show_model`, and lights parts with `session.light`."""

    panel: QWidget | None = None  # shown under the canvas and the stage while the mode is on

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__(stage)
        self.session, self.stage = session, stage

    def recall(self, profile: Profile) -> None:
        """The mode is being turned on: take up whatever the user has saved for it."""

    @property
    def flipped(self) -> bool:
        return self.stage.flipped

    def flip(self) -> None:
        """Swap near and far."""
        self.stage.set_flipped(not self.flipped)

    def solve(self) -> None:
        """The mode was turned on, or `session.shown` has changed; `session.dragging` says if more is to come."""
        raise NotImplementedError

    def stop(self) -> None:
        """The mode was turned off, or the page is empty: cancel all work, and put out any lights and captions."""
        raise NotImplementedError


class ExactMode(Mode):
    """Solves after each edit, and as often as it can during a drag."""

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__(session, stage)
        self.job = Job(self, refused=stage.show_refusal)
        self._solved: tuple[Document, Model] | None = None
        session.model_changed.connect(self._remember)
        self.job.finished.connect(stage.show_model)
        self.job.busy_changed.connect(lambda busy: stage.set_work("Solving…" if busy else None))

    @property
    def flipped(self) -> bool:
        return hinting.is_flipped(self.session.document)

    def flip(self) -> None:
        """Swaps near and far as an edit, so that it is saved. It names the ends of the line that recedes furthest."""
        document, model = self.session.document, self.session.current_model
        if self.flipped:
            self.session.commit(hinting.unflip(document), "Necker Flip")
        elif model and not model.flat:
            solid = model.solid
            nearness, lines = solid.camera.project(solid.vertices)[:, 2], document.drawing().edges
            ends = lines[np.ptp(nearness[lines], axis=1).argmax()]
            far, near = (document.vertex_ids[end] for end in sorted(ends.tolist(), key=nearness.__getitem__))
            self.session.commit(hinting.flip(document, near, far), "Necker Flip")

    def solve(self) -> None:
        self.stage.flipped = False
        if model := self._with_other_features():
            self.job.cancel()
            self.stage.show_model(model)
            return
        start = self.job.start_next if self.session.dragging else self.job.start
        start(SOLVE, self.session.shown, with_assumptions=not self.session.dragging)

    def stop(self) -> None:
        self.job.cancel()

    def _remember(self) -> None:
        model = self.session.current_model
        self._solved = (self.session.shown, model) if model and model.body else None

    def _with_other_features(self) -> Model | None:
        """The last solid, if nothing but the features has changed since, which the solver has no part in."""
        if self._solved is None or self.session.dragging:
            return None
        (before, model), now = self._solved, self.session.shown
        if before.design == now.design or _featureless(before) != _featureless(now):
            return None
        return replace(model, solid=with_features(model.solid, now.design.renamed(now.vertex_index)))


def _featureless(document: Document) -> Document:
    return replace(document, design=document.design.without_features)
