"""Keeps the finished part in step with the solid, and lets an item into the document only once it can be made."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from msgspec.structs import replace as altered
from PySide6.QtCore import QObject, Signal

from sketchapp.geometry.design import Boss, Design, Dimension, Feature, Hole, Item
from sketchapp.gui.features.pick_model import PickModel
from sketchapp.gui.features.results import Finished
from sketchapp.gui.jobs import Job, Worker
from sketchapp.gui.session import Session
from sketchapp.gui.viewer.solid_view import SolidView

UNDRAWN = "One of its corners was only inferred: accept the inferred lines first"


class RebuildController(QObject):
    changed = Signal()  # `pick_model` or `finished`
    refused = Signal(str)
    needless = Signal()  # what was proposed is already so

    def __init__(self, session: Session, view: SolidView) -> None:
        super().__init__(view)
        self._session, self._view = session, view
        self.pick_model: PickModel | None = None  # while there is a closed solid from the exact solver
        self.finished: Finished | None = None  # once its features have been cut
        self._failure = ""
        self._latest: Finished | None = None
        self._then: Callable[..., None] = lambda result: None
        self._worker = Worker(self)  # OpenCASCADE holds the GIL, and must not hold up the solver
        self._finishing = Job(self, refused=self._fail, worker=self._worker)
        self._trying = Job(self, refused=self._refuse, worker=self._worker)
        self._checking = Job(self, refused=self._refuse)
        self._warming = Job(self, worker=self._worker)
        self._finishing.finished.connect(self._dress)
        for job in (self._trying, self._checking):
            job.finished.connect(lambda result: self._then(result))
        session.model_changed.connect(self._follow)
        session.edited.connect(self.abandon)

    @property
    def busy(self) -> bool:
        return self._session.model_is_stale or any(job.busy for job in (self._finishing, self._trying, self._checking))

    @property
    def unmet(self) -> dict[Item, str]:
        if self.pick_model is None:
            return {}
        failed: dict[Item, str] = dict.fromkeys(self.pick_model.design.features if self._failure else (), self._failure)
        return {**failed, **(self.finished or self.pick_model.model.solid).unmet}

    def warm_up(self) -> None:
        self._warming.start("sketchapp.gui.features.tasks:warm_up")

    def propose(self, old: Item | None, new: Item | None) -> None:
        """Add, change or remove an item that names corners by index. It ends in an edit, or in `refused`."""
        pick_model, document = self.pick_model, self._session.document
        if pick_model is None or self._session.model_is_stale:
            return
        if new and max(new.corners) >= pick_model.drawn:
            self.refused.emit(UNDRAWN)
            return
        design = _with_holes_moved(pick_model.design.replacing(old, new), old, new)
        edited = replace(document, design=design.renamed(dict(enumerate(document.vertex_ids))))
        item = new or old
        label = f"{'Remove' if new is None else 'Change' if old else 'Add'} {item.noun.capitalize() if item else ''}"
        commit = partial(self._session.commit, edited, label)
        if edited == document:
            self.needless.emit()
        elif isinstance(new, Dimension):
            self._then = lambda _: commit()
            self._checking.start("sketchapp.gui.features.tasks:check_dimensions", edited, list(self.unmet))
        elif isinstance(new, Feature):
            self._then = partial(self._judge, new, commit)
            self._trying.start("sketchapp.gui.features.tasks:finish", pick_model.model, design)
        else:
            commit()

    def set_unit(self, unit: str) -> None:
        document = self._session.document
        self._session.commit(replace(document, design=altered(document.design, unit=unit)), "Change Unit")

    def abandon(self) -> None:
        self._trying.cancel()
        self._checking.cancel()

    def shut(self) -> None:
        self.abandon()
        self._worker.stop()

    def _judge(self, new: Item, commit: Callable[[], None], finished: Finished) -> None:
        """A feature is refused if it cannot be made, or if another could not be made after it."""
        spoilt = [message for item, message in finished.unmet.items() if item == new or item not in self.unmet]
        if spoilt:
            self.refused.emit(finished.unmet.get(new, spoilt[0]))
        else:
            self._latest = finished
            commit()

    def _follow(self) -> None:
        model, latest = self._session.model, self._latest
        usable = model and model.exactly_read and model.solid.status.solved and model.solid.closed
        self.pick_model = PickModel(model, len(self._session.shown.vertices)) if model and usable else None
        self._finishing.cancel()
        self.finished, self._failure = None, ""
        if not (model and usable and model.solid.design.features) or self._session.dragging:
            self._view.set_tessellation(None)
        elif latest and latest.has_shape_of(model.solid) and latest.solid.design == model.solid.design:
            self._dress(latest)
            return
        else:
            self._view.set_tessellation(latest.tessellation if latest and latest.has_shape_of(model.solid) else None)
            self._finishing.start("sketchapp.gui.features.tasks:finish", model, model.solid.design)
        self.changed.emit()

    def _dress(self, finished: Finished) -> None:
        self.finished = self._latest = finished
        if self.pick_model:
            self.pick_model.tessellation = finished.tessellation
        self._view.set_tessellation(finished.tessellation)
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._failure = f"Cannot make the features: {error}"
        self._view.set_tessellation(None)
        self.changed.emit()

    def _refuse(self, error: Exception) -> None:
        self.refused.emit(str(error))


def _with_holes_moved(design: Design, old: Item | None, new: Item | None) -> Design:
    """A hole in the middle of a boss goes where the boss goes."""
    if isinstance(old, Boss) and isinstance(new, Boss):
        for hole in design.of_kind(Hole):
            if (hole.face, hole.offsets, hole.around) == (old.face, old.offsets, old.around):
                design = design.replacing(hole, altered(hole, offsets=new.offsets, around=new.around))
    return design
