"""The commands that copy, paste, mirror and turn the selected lines and arcs."""

from functools import partial

import numpy as np
from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QGuiApplication

from sketchapp.document import edits, transform
from sketchapp.document.document import Document
from sketchapp.formats import drawing_json
from sketchapp.geometry.arrays import Floats
from sketchapp.gui.canvas.canvas import Canvas
from sketchapp.gui.canvas.viewport import FIT_MARGIN
from sketchapp.gui.commands import Actions, Command, Handlers
from sketchapp.gui.session import Selection

MIME_TYPE = "application/x-sketchapp-drawing+json"
OFFSET = np.array([28.0, -20.0])  # pixels between a copy and its original
MATRICES = {
    Command.MIRROR_SIDEWAYS: transform.LEFT_FOR_RIGHT,
    Command.MIRROR_UPSIDE_DOWN: transform.TOP_FOR_BOTTOM,
    Command.ROTATE_LEFT: transform.turning(np.pi / 2).round(),
    Command.ROTATE_RIGHT: transform.turning(-np.pi / 2).round(),
}


class Arranger(QObject):
    def __init__(self, canvas: Canvas, actions: Actions) -> None:
        super().__init__(canvas)
        self._canvas, self._session, self._actions = canvas, canvas.session, actions
        self._session.selection_changed.connect(self._refresh)
        self._refresh()

    def handlers(self) -> Handlers:
        return {
            Command.CUT: self._cut,
            Command.COPY: self._copy,
            Command.DUPLICATE: lambda: self._add(
                self._selected(), OFFSET / self._canvas.page.viewport.scale, "Duplicate"
            ),
            **{command: partial(self._transform, command) for command in MATRICES},
        }

    def paste(self) -> bool:
        """Copied lines go as near the pointer as they fit. False if the clipboard holds none."""
        data = QGuiApplication.clipboard().mimeData()
        try:
            part = drawing_json.decode(bytes(data.data(MIME_TYPE).data()) if data else b"")
        except ValueError:
            return False
        if not part.is_blank:
            viewport, box = self._canvas.page.viewport, transform.bounds(part, part.vertices, part.arcs)
            room = np.maximum(viewport.middle - np.ptp(box, axis=0) * viewport.scale / 2 - FIT_MARGIN, 0)
            pixel = np.clip(self._canvas.pointer.pixel, viewport.middle - room, viewport.middle + room)
            self._add(part, viewport.to_page(pixel) - box.mean(axis=0), "Paste")
        return True

    def _selected(self) -> Document:
        return transform.excerpt(self._session.document, self._session.selection.lines, self._session.selection.arcs)

    def _copy(self) -> None:
        data = QMimeData()
        data.setData(MIME_TYPE, drawing_json.encode(self._selected()))
        QGuiApplication.clipboard().setMimeData(data)

    def _cut(self) -> None:
        self._copy()
        selection = self._session.selection
        self._session.commit(edits.erase(self._session.document, lines=selection.lines, arcs=selection.arcs), "Cut")

    def _add(self, part: Document, shift: Floats, label: str) -> None:
        document, lines = transform.with_copy(self._session.document, part, shift)
        arcs = frozenset(document.arcs.keys() - self._session.document.arcs.keys())
        self._session.commit(document, label)
        self._actions[Command.SELECT_TOOL].trigger()
        self._session.select(Selection(frozenset(edits.ends_of(document, lines)), frozenset(lines), arcs))

    def _transform(self, command: Command) -> None:
        document = self._session.document
        corners, arcs = self._session.selection.corners(document), self._session.selection.arcs
        middle = transform.bounds(document, corners, arcs).mean(axis=0)
        moved = transform.transformed(document, corners, MATRICES[command], middle, arcs=arcs)
        self._session.commit(moved, self._actions[command].iconText())

    def _refresh(self) -> None:
        for command in self.handlers():
            self._actions[command].setEnabled(bool(self._session.selection.lines or self._session.selection.arcs))
