"""The state that the canvas, the 3D view and the panels share: the open document, and what is picked and lit."""

from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from sketchapp.document.document import Document
from sketchapp.document.edits import corners_on, ends_of
from sketchapp.document.history import History
from sketchapp.geometry.problem import Problem
from sketchapp.gui.picking import NOTHING, Highlight
from sketchapp.gui.viewer.model import Model

UNTITLED = "Untitled"
HOVER = "hover"


@dataclass(frozen=True)
class Selection:
    """By id, so that it outlives edits."""

    vertices: frozenset[int] = frozenset()
    lines: frozenset[int] = frozenset()
    arcs: frozenset[int] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.vertices or self.lines or self.arcs)

    def __or__(self, other: "Selection") -> "Selection":
        return Selection(self.vertices | other.vertices, self.lines | other.lines, self.arcs | other.arcs)

    def __xor__(self, other: "Selection") -> "Selection":
        return Selection(self.vertices ^ other.vertices, self.lines ^ other.lines, self.arcs ^ other.arcs)

    def corners(self, document: Document) -> frozenset[int]:
        """Its vertices, with the ends of its lines and of any that end on its arcs."""
        return self.vertices | ends_of(document, self.lines) | corners_on(document, self.arcs)

    def within(self, document: Document) -> "Selection":
        vertices, lines = self.vertices.intersection(document.vertices), self.lines.intersection(document.lines)
        return Selection(vertices, lines, self.arcs.intersection(document.arcs))

    def highlight(self, document: Document) -> Highlight:
        index, lines = document.vertex_index, [document.lines[line] for line in self.lines]
        edges = tuple((index[line.start], index[line.end]) for line in lines)
        arcs = tuple(sorted(document.arc_index[arc] for arc in self.arcs))
        return Highlight(tuple(index[vertex] for vertex in self.vertices), edges, arcs=arcs)


class Session(QObject):
    replaced = Signal()  # another document was opened; the next two follow
    edited = Signal()  # `document` has changed
    shown_changed = Signal()  # `shown` has changed, perhaps only for the length of a drag
    saved = Signal()
    selection_changed = Signal()
    lights_changed = Signal()
    pointed = Signal()  # the pointer has moved, whether or not it lights anything new
    model_changed = Signal()
    marks_toggled = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(Document())
        self.name = UNTITLED
        self.path: Path | None = None  # where Save writes
        self.revision = ""  # of that file, when it was opened or last saved
        self.selection = Selection()
        self.lights: dict[str, Highlight] = {}
        self.model: Model | None = None  # what the 3D view shows
        self.model_is_stale = False  # from an edit until its solid arrives; the indices may not agree meanwhile
        self.shows_marks = True
        self._saved: Document | None = self.document
        self._preview: Document | None = None

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def shown(self) -> Document:
        """The document as a drag in progress would leave it."""
        return self._preview or self.document

    @property
    def dragging(self) -> bool:
        return self._preview is not None

    @property
    def modified(self) -> bool:
        return self.document != self._saved

    @property
    def problems(self) -> tuple[Problem, ...]:
        return self.model.solid.problems if self.model else ()

    @property
    def current_model(self) -> Model | None:
        """The model, while its indices are the document's."""
        return None if self.model_is_stale else self.model

    @property
    def document_to_keep(self) -> Document:
        """The document with the solved body, if that has arrived."""
        model = self.current_model
        return replace(self.document, body=model.body) if model and model.body else self.document

    def open(
        self,
        document: Document,
        name: str = UNTITLED,
        path: Path | None = None,
        *,
        saved: bool = True,
        revision: str = "",
    ) -> None:
        self.history, self.name, self.path, self.revision = History(document), name, path, revision
        self._saved = document if saved else None
        self.selection = Selection()
        self.set_model(None)
        self.replaced.emit()
        self._announce_edit()

    def mark_saved(self, document: Document, path: Path, revision: str) -> None:
        """It may have been edited since `document` was sent to be written."""
        self._saved, self.name, self.path, self.revision = document, path.name, path, revision
        self.saved.emit()

    def commit(self, document: Document, label: str) -> None:
        if document == self.document:
            self.preview(None)
        else:
            self.history.commit(document, label)
            self._announce_edit()

    def amend(self, document: Document) -> None:
        """Put a better form of the latest edit in its place."""
        self.history.document = document
        self._announce_edit()

    def undo(self) -> None:
        self.history.undo()
        self._announce_edit()

    def redo(self) -> None:
        self.history.redo()
        self._announce_edit()

    def preview(self, document: Document | None) -> None:
        """Show the document with some vertices and arcs moved, without making that an edit. None goes back."""
        if document is not self._preview:
            self._preview = document
            self.shown_changed.emit()

    def select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def light(self, highlight: Highlight, channel: str = HOVER) -> None:
        """Light parts in 2D and 3D, in place of what the same channel lit before. An edit puts all lights out."""
        if channel == HOVER:
            self.pointed.emit()
        if highlight != self.lights.get(channel, NOTHING):
            self.lights[channel] = highlight
            self.lights_changed.emit()

    def set_model(self, model: Model | None, *, stale: bool = False) -> None:
        self.model, self.model_is_stale = model, stale
        self.model_changed.emit()

    def show_marks(self, shown: bool) -> None:
        self.shows_marks = shown
        self.marks_toggled.emit()

    def _announce_edit(self) -> None:
        self._preview, self.lights, self.model_is_stale = None, {}, True
        self.selection = self.selection.within(self.document)
        for signal in (self.lights_changed, self.selection_changed, self.edited, self.shown_changed):
            signal.emit()
