"""The commands for what lies under the drawing: guides, and the picture that it was traced from."""

from dataclasses import replace
from functools import partial
from typing import cast

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from sketchapp.gui.canvas.canvas import Canvas
from sketchapp.gui.canvas.guides import ISOMETRIC, SQUARE, Perspective
from sketchapp.gui.commands import Actions, Command, Handlers

GRIDS = {Command.NO_GUIDE: None, Command.SQUARE_GUIDE: SQUARE, Command.ISOMETRIC_GUIDE: ISOMETRIC}
VANISHING_POINTS = {Command.ONE_POINT_GUIDE: 1, Command.TWO_POINT_GUIDE: 2, Command.THREE_POINT_GUIDE: 3}


class Paper(QObject):
    def __init__(self, canvas: Canvas, actions: Actions) -> None:
        super().__init__(canvas)
        self._canvas, self._session, self._actions = canvas, canvas.session, actions
        self._chosen = Command.NO_GUIDE
        actions[Command.NO_GUIDE].setChecked(True)
        cast(QMenu, actions[Command.GUIDES].menu()).addActions(
            [actions[guide] for guide in (*GRIDS, *VANISHING_POINTS)]
        )
        self._session.replaced.connect(self._start_afresh)
        self._session.edited.connect(self._refresh)
        self._start_afresh()

    def handlers(self) -> Handlers:
        return {
            **{command: partial(self._choose, command) for command in (*GRIDS, *VANISHING_POINTS)},
            Command.GUIDES: self._refresh,
            Command.SHOW_PICTURE: self._refresh,
            Command.REMOVE_PICTURE: self._remove_picture,
        }

    def _choose(self, command: Command) -> None:
        self._chosen, viewport = command, self._canvas.page.viewport
        self._canvas.set_guide(
            GRIDS[command] if command in GRIDS else Perspective.within(viewport, VANISHING_POINTS[command])
        )

    def _start_afresh(self) -> None:
        """Another document may lie anywhere on the page, so the vanishing points are brought back into sight."""
        self._actions[Command.SHOW_PICTURE].setChecked(True)
        self._choose(self._chosen)
        self._refresh()

    def _remove_picture(self) -> None:
        self._session.commit(replace(self._session.document, underlay=None), "Remove Picture")

    def _refresh(self) -> None:
        document = self._session.document
        self._actions[Command.SHOW_PICTURE].setEnabled(bool(document.underlay or document.ink.strokes))
        self._actions[Command.REMOVE_PICTURE].setEnabled(document.underlay is not None)
        self._canvas.show_underlay(self._actions[Command.SHOW_PICTURE].isChecked())
