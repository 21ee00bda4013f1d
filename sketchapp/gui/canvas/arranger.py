"""The commands that copy, paste, mirror and turn the selected lines."""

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
        if part.lines:
            viewport, box = self._canvas.page.viewport, transform.bounds(part, part.vertices)
            room = np.maximum(viewport.middle - np.ptp(box, axis=0) * viewport.scale / 2 - FIT_MARGIN, 0)
            pixel = np.clip(self._canvas.pointer.pixel, viewport.middle - room, viewport.middle + room)
            self._add(part, viewport.to_page(pixel) - box.mean(axis=0), "Paste")
        return True

    def _selected(self) -> Document:
        return transform.excerpt(self._session.document, self._session.selection.lines)

    def _copy(self) -> None:
        data = QMimeData()
        data.setData(MIME_TYPE, drawing_json.encode(self._selected()))
        QGuiApplication.clipboard().setMimeData(data)

    def _cut(self) -> None:
        self._copy()
        self._session.commit(edits.erase(self._session.document, lines=self._session.selection.lines), "Cut")

    def _add(self, part: Document, shift: Floats, label: str) -> None:
        document, lines = transform.with_copy(self._session.document, part, shift)
        self._session.commit(document, label)
        self._actions[Command.SELECT_TOOL].trigger()
        self._session.select(Selection(frozenset(edits.ends_of(document, lines)), frozenset(lines)))

    def _transform(self, command: Command) -> None:
        document = self._session.document
        corners = self._session.selection.corners(document)
        middle = transform.bounds(document, corners).mean(axis=0)
        moved = transform.transformed(document, corners, MATRICES[command], middle)
        self._session.commit(moved, self._actions[command].iconText())

    def _refresh(self) -> None:
        for command in self.handlers():
            self._actions[command].setEnabled(bool(self._session.selection.lines))
