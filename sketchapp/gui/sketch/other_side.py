"""Draw from This Side: the 3D view becomes the drawing."""

from PySide6.QtCore import QObject

from sketchapp.gui.canvas.canvas import Canvas
from sketchapp.gui.canvas.drafter import TURN
from sketchapp.gui.commands import Actions, Command
from sketchapp.gui.sketch.stage import Stage


class OtherSide(QObject):
    def __init__(self, canvas: Canvas, stage: Stage, actions: Actions) -> None:
        super().__init__(canvas)
        self._canvas, self._stage, self._action = canvas, stage, actions[Command.DRAW_FROM_HERE]
        self._drafter = canvas.page.drafter
        self._drafter.base_body_changed.connect(self._refresh)
        canvas.session.edited.connect(self._on_edit)
        self._refresh()

    def draw_from_here(self) -> None:
        self._drafter.turn(self._stage.view.destination.rotation)

    def _refresh(self) -> None:
        """Unfinished lines have no depth yet, so they could not be turned with the solid."""
        base_body = self._drafter.base_body
        self._action.setEnabled(base_body is not None and base_body.document == self._canvas.session.document)

    def _on_edit(self) -> None:
        """A turn, made or undone, changes the frame that both views look into."""
        session = self._canvas.session
        if TURN in (session.history.undo_label, session.history.redo_label):
            self._stage.look_afresh()
            drawing = session.document.drawing()
            if not self._canvas.page.viewport.shows(drawing.vertices[drawing.edges.ravel()]):
                self._canvas.fit()
            self._canvas.setFocus()
