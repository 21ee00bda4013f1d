"""Keeps the finished part in step with the solid, and lets an item into the document only once it can be made."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from msgspec.structs import replace as altered
from PySide6.QtCore import QObject, Signal

from sketchapp.cad import guesses
from sketchapp.cad.drawn_features import is_drawn, with_drawn_features, with_typed_diameters
from sketchapp.document.document import Document
from sketchapp.document.inferred import accept_inferred
from sketchapp.document.saved_body import SavedBody, digest_of
from sketchapp.geometry.design import Design, Item
from sketchapp.geometry.features import Feature, Marking
from sketchapp.geometry.naming import Made
from sketchapp.gui.features.pick_model import PickModel
from sketchapp.gui.features.results import Finished, Showing
from sketchapp.gui.jobs import Job, Worker
from sketchapp.gui.session import Session
from sketchapp.gui.viewer.solid_view import SolidView
from sketchapp.gui.viewer.tessellation import Tessellation

FINISH = "sketchapp.gui.features.tasks:finish"
RESIZE = "sketchapp.gui.features.sizing:resized"
WARM_UP = "sketchapp.gui.features.tasks:warm_up"
UNDRAWN = "One of its corners is not in the drawing: draw it first, or choose a face or an edge that is drawn"
CRASHED = "OpenCASCADE stopped while it was making this. Nothing was lost"


class RebuildController(QObject):
    changed = Signal()  # `part`
    refused = Signal(str)
    settled = Signal()  # what was proposed is now so, or was already

    def __init__(self, session: Session, view: SolidView) -> None:
        super().__init__(view)
        self._session, self._view = session, view
        self.part: PickModel | None = None  # while there is a closed solid from the exact solver
        self.showing = Showing()
        self._latest: Finished | None = None
        self._then: Callable[..., None] = lambda result: None
        self.worker = Worker(self)  # OpenCASCADE holds the GIL, and must not hold up the solver
        self._finishing = Job(self, refused=self._fail, worker=self.worker)
        self._trying = Job(self, refused=self._refuse, worker=self.worker)
        self._checking = Job(self, refused=self._refuse)
        self._warming = Job(self, refused=lambda _: None, worker=self.worker)
        self._finishing.finished.connect(self._dress)
        for job in (self._trying, self._checking):
            job.finished.connect(lambda result: self._then(result))
        session.model_changed.connect(self._follow)
        session.edited.connect(self.abandon)
        session.replaced.connect(self._forget)

    @property
    def busy(self) -> bool:
        stale = self._session.model_is_stale and not self._session.document.is_blank
        return stale or any(job.busy for job in (self._finishing, self._trying, self._checking))

    @property
    def design(self) -> Design:
        """The design by index, with every feature named. It is there even while the drawing is no solid."""
        document = self._session.document
        design = document.design.renamed(document.vertex_index)
        return (with_drawn_features(design, self.part.solid) if self.part else design).named()

    @property
    def unmet(self) -> dict[Item, str]:
        return dict(self.part.finished.unmet) if self.part else {}

    def warm_up(self) -> None:
        self._warming.start(WARM_UP)

    def show(self, showing: Showing) -> None:
        if showing != self.showing:
            self.showing = showing
            if self.part:
                self._finishing.start_next(FINISH, self.part.model.solid, self.part.design, showing)

    def propose(self, old: Item | None, new: Item | None) -> None:
        """Add, change or remove an item that names corners by index. It ends in `settled` or `refused`."""
        if is_drawn(old) and new is None:  # its ellipse would only bring it back
            self.apply(self.design.replacing(old, altered(old, suppressed=True)), f"Suppress {old.name}")
            return
        item = new or old
        assert item is not None
        verb = "Remove" if new is None else "Change" if old and not isinstance(old, Marking) else "Add"
        try:
            self.apply(self.design.replacing(old, new), f"{verb} {item.noun.capitalize()}", new)
        except ValueError as error:
            self._refuse(error)

    def move(self, feature: Feature, place: int) -> None:
        design, seen = self.design.moved(feature, place), set[str]()
        names = {each.name for each in design.features}
        for each in design.features:
            if early := (each.needs & names) - seen:
                self.refused.emit(f"{each.name} is built on {min(early)}, so it must come after that")
                return
            seen.add(each.name)
        self.apply(design, f"Move {feature.name}")

    def round_sizes(self) -> None:
        if part := self.part:
            placed = replace(part.model.placed, design=part.design)
            try:
                self.apply(guesses.rounded(placed, len(self._session.document.vertices)), "Round Sizes", lenient=True)
            except ValueError as error:
                self._refuse(error)

    def apply(self, design: Design, label: str, judged: Item | None = None, *, lenient: bool = False) -> None:
        """A new dimension must hold, or if `lenient` is dropped. A `judged` feature must be made; others may fail."""
        before, part = self.design, None if self._session.model_is_stale else self.part
        design = with_typed_diameters(design, before)
        document, new = self._keeping_body(design), [*set(design.dimensions) - set(before.dimensions)]
        if design == before:
            self.settled.emit()
        elif judged and max(judged.corners, default=-1) >= len(document.vertices):
            self.refused.emit(UNDRAWN)
        elif part and new:
            self._then = partial(self._commit, document, label)
            datums = part.datums if not lenient and len(design.dimensions) > len(before.dimensions) else None
            self._checking.start(RESIZE, _with(document, design), list(self.unmet), new * lenient, datums)
        elif part and isinstance(judged, Feature):
            self._then = partial(self._judge, judged, partial(self._commit, document, label, design))
            self._trying.start(FINISH, part.model.solid, design, self.showing)
        else:
            self._commit(document, label, design)

    def set_unit(self, unit: str) -> None:
        self.apply(altered(self.design, unit=unit), "Change Unit")

    def abandon(self) -> None:
        self._trying.cancel()
        self._checking.cancel()

    def shut(self) -> None:
        self.abandon()
        self.worker.stop()

    def _keeping_body(self, design: Design) -> Document:
        """Returns the document with the solved body, and with the inferred lines drawn in if the design names one of
        their corners.
        """
        document, model = self._session.document_to_keep, self._session.current_model
        if not model or all(max(item.corners, default=-1) < len(document.vertices) for item in design.items):
            return document
        whole = accept_inferred(document, model.solid)
        new = np.setdiff1d(model.solid.inferred, np.arange(len(document.vertices))).tolist()
        if document.body is None or new != list(range(len(document.vertices), len(whole.vertices))):
            return document
        solid = replace(document.body.solid, inferred=())
        return replace(whole, body=SavedBody(digest_of(whole.drawing()), whole.all_hints, solid))

    def _commit(self, document: Document, label: str, design: Design) -> None:
        self._session.commit(_with(document, design), label)
        self.settled.emit()

    def _judge(self, new: Feature, commit: Callable[[], None], finished: Finished) -> None:
        if problem := finished.unmet.get(new):
            self.refused.emit(problem)
        else:
            self._latest = finished
            commit()

    def _follow(self) -> None:
        model, latest = self._session.model, self._latest
        self._finishing.cancel()
        if (
            not (model and model.exactly_read and model.solid.status.solved and model.solid.closed)
            or self._session.dragging
        ):
            self.part = None
            self._view.set_tessellation(None)
            self.changed.emit()
            return
        design = model.solid.design.named()
        if not (design.features or model.solid.curved or self.showing.section):
            self._dress(Finished.plain(model.solid, model.placed))
        elif (
            latest
            and latest.has_body_of(model.solid)
            and (latest.solid.design, latest.showing) == (design, self.showing)
        ):
            self._dress(latest)
        else:
            self._finishing.start(FINISH, model.solid, design, self.showing)
            if self.part and self.part.features:  # it stays as it was until it has been built again
                self._view.set_tessellation(_tessellation(self.part))
            else:
                self._dress(Finished.plain(model.solid, model.placed))

    def _dress(self, finished: Finished) -> None:
        if model := self._session.model:
            self.part, self._latest = PickModel(model, finished), finished
            is_plain = not (
                finished.sites or finished.showing.section or any(isinstance(n, Made) for n in finished.names)
            )
            self._view.set_tessellation(None if is_plain else _tessellation(self.part))
            self._latest = None if is_plain else finished
            self.changed.emit()

    def _fail(self, error: Exception) -> None:
        if model := self._session.model:
            unmet: dict[Item, str] = dict.fromkeys(
                model.solid.design.named().features, f"Cannot make the features: {_cause(error)}"
            )
            self._dress(replace(Finished.plain(model.solid, model.placed), unmet={**model.solid.unmet, **unmet}))

    def _refuse(self, error: Exception) -> None:
        self.refused.emit(_cause(error))

    def _forget(self) -> None:
        self.showing, self._latest = Showing(), None


def _with(document: Document, design: Design) -> Document:
    return replace(document, design=design.renamed(dict(enumerate(document.vertex_ids))))


def _cause(error: Exception) -> str:
    return CRASHED if isinstance(error, ChildProcessError) else str(error)


def _tessellation(part: PickModel) -> Tessellation:
    """A face that a feature made is no face of the drawing's solid."""
    names, drawn, mesh = part.finished.names, part.datums.drawn, part.mesh
    face_of = {name: face for face, name in enumerate(drawn.names)}
    owners = np.array([face_of.get(name, -1) if name else -1 for name in names])[mesh.patches]
    cut = np.array([name is None for name in names])[mesh.patches]
    shown = replace(mesh, vertices=part.to_view(mesh.vertices))
    return Tessellation(shown.vertices, mesh.triangles, mesh.edges, owners, cut, shown.corner_normals, mesh.folds)
