"""The left half of the workspace: the canvas, its floating bars, and the commands that edit the drawing."""

from functools import partial
from typing import cast

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from sketchapp.document import edits
from sketchapp.gui.canvas.arranger import Arranger
from sketchapp.gui.canvas.canvas import Canvas
from sketchapp.gui.canvas.tools.registry import TOOLS
from sketchapp.gui.commands import ARRANGE, Actions, Command, Handlers
from sketchapp.gui.hints.menu import add_hints, pop_up_hints
from sketchapp.gui.session import Selection, Session
from sketchapp.gui.sketch.notice import Notice
from sketchapp.gui.sketch.paper import Paper
from sketchapp.gui.widgets import button_bar, float_over, label

Align = Qt.AlignmentFlag


class Editor(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self.canvas = Canvas(session)
        self._paper = Paper(self.canvas, actions)
        self.arranger = Arranger(self.canvas, actions)
        self.setFocusProxy(self.canvas)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.canvas)
        self.welcome = Notice(
            "hint-box",
            "Draw a solid",
            "Doodle it with the pen (B), or rule each edge (L).\nIt takes shape in 3D as you go.",
        )
        self._zoom = label("100%", "muted")
        self._zoom.setAlignment(Align.AlignCenter)
        self._zoom.setFixedWidth(self._zoom.fontMetrics().horizontalAdvance("20000%"))
        zoom_bar = [actions[Command.ZOOM_OUT], self._zoom, actions[Command.ZOOM_IN], None, actions[Command.FIT]]
        zoom_bar += [None, actions[Command.GUIDES]]
        float_over(self, self.welcome, Align.AlignCenter)
        float_over(self, button_bar(actions[tool] for tool in TOOLS), Align.AlignTop | Align.AlignHCenter)
        float_over(self, button_bar(zoom_bar), Align.AlignBottom | Align.AlignLeft)
        clipboard = [Command.CUT, Command.COPY, Command.PASTE, Command.DUPLICATE, None, ARRANGE]
        menu = actions.menu(
            "",
            [*clipboard, Command.TOGGLE_HIDDEN, Command.MERGE, Command.DELETE, None, Command.SELECT_ALL, Command.FIT],
        )
        session.replaced.connect(self.canvas.setFocus)
        self.canvas.menu_requested.connect(lambda place: pop_up_hints(self, session, place, menu))
        self._hints = cast(QMenu, actions[Command.HINTS].menu())
        self._hints.aboutToShow.connect(self._list_hints)
        self.canvas.zoom_changed.connect(self._show_zoom)
        for signal in (session.edited, session.selection_changed, self.canvas.state_changed):
            signal.connect(self._refresh)
        actions[Command.LINE_TOOL].setChecked(True)
        self._refresh()
        if QGuiApplication.platformName() == "xcb":
            # With a native window of its own, a repaint no longer sends the whole main window through OpenGL,
            # which takes a software driver 12 ms.
            self.setAttribute(Qt.WidgetAttribute.WA_DontCreateNativeAncestors)
            self.setAttribute(Qt.WidgetAttribute.WA_NativeWindow)

    def handlers(self) -> Handlers:
        return {
            **self._paper.handlers(),
            **self.arranger.handlers(),
            Command.UNDO: self._undo,
            Command.REDO: self._session.redo,
            Command.SELECT_ALL: self._select_all,
            Command.DELETE: self._delete,
            Command.MERGE: self._merge,
            Command.TOGGLE_HIDDEN: self._toggle_hidden,
            Command.HINTS: self._list_hints,
            Command.ACCEPT_INFERRED: self.canvas.page.accept_inferred,
            Command.ZOOM_IN: partial(self.canvas.zoom, 1),
            Command.ZOOM_OUT: partial(self.canvas.zoom, -1),
            **{command: partial(self.canvas.set_tool, tool) for command, tool in TOOLS.items()},
        }

    def _undo(self) -> None:
        if self.canvas.in_gesture:
            self.canvas.cancel()
        else:
            self._session.undo()

    def _select_all(self) -> None:
        document = self._session.document
        self._actions[Command.SELECT_TOOL].trigger()
        corners = edits.ends_of(document, document.line_ids)
        self._session.select(Selection(frozenset(corners), frozenset(document.lines), frozenset(document.arcs)))

    def _delete(self) -> None:
        document, selection = self._session.document, self._session.selection
        self._session.commit(edits.erase(document, selection.vertices, selection.lines, selection.arcs), "Delete")

    def _merge(self) -> None:
        document = self._session.document
        corners = sorted(self._session.selection.corners(document))
        x, y = np.mean([document.vertices[corner] for corner in corners], axis=0)
        moved = edits.move_vertices(document, {corners[0]: (x, y)})
        self._session.commit(edits.merge_vertices(moved, corners, corners[0]), "Merge")

    def _toggle_hidden(self) -> None:
        document, lines, arcs = self._session.document, self._session.selection.lines, self._session.selection.arcs
        hidden = not all([document.lines[line].hidden for line in lines] + [document.arcs[arc].hidden for arc in arcs])
        self._session.commit(
            edits.set_hidden(document, lines, hidden, arcs), "Mark Hidden" if hidden else "Mark Visible"
        )

    def _list_hints(self) -> None:
        self._hints.clear()
        add_hints(self._hints, self._session)
        if not self._session.selection:
            self._hints.addAction("Select lines, or right-click a face, for more").setEnabled(False)

    def _show_zoom(self, zoom: float) -> None:
        self._zoom.setText(f"{zoom:.0%}")

    def _refresh(self) -> None:
        session, actions = self._session, self._actions
        self.welcome.setVisible(
            session.document.is_blank and not self.canvas.in_gesture and self.canvas.page.template is None
        )
        for command, edit in ((Command.UNDO, session.history.undo_label), (Command.REDO, session.history.redo_label)):
            actions[command].setEnabled(edit is not None)
            actions[command].setText(f"{command.value.text} {edit or ''}".strip())
        actions[Command.DELETE].setEnabled(bool(session.selection))
        actions[Command.MERGE].setEnabled(len(session.selection.corners(session.document)) > 1)
        actions[Command.TOGGLE_HIDDEN].setEnabled(bool(session.selection.lines or session.selection.arcs))
