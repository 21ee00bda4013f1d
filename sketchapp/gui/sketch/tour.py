"""A minute's tour, in which the user makes a small part. Each step ends by itself once it has been done."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout

from sketchapp.document.document import Document
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.features import Cut, Marking, Pad
from sketchapp.gui.canvas.canvas import Canvas
from sketchapp.gui.commands import Actions, Command, key_of
from sketchapp.gui.widgets import label, set_role

WIDTH = 400
PROFILE = np.array([(0, 0), (0, 210), (200, 275), (200, 220), (55, 173), (55, 18), (0, 0)]) - (170, 105)  # pixels
PULL = np.array([(0, 0), (140, -70), (118, -73), (140, -70), (129, -51)]) - (60, -112)  # an arrow from within it


class TourStep(NamedTuple):
    title: str
    text: str  # "{NAME}" stands for that command's key
    tool: Command | None = None
    template: Floats | None = None  # a path to follow, in pixels from the middle of the canvas
    done: Callable[[Canvas, Document], bool] | None = None  # given the document that the step began with


def _has_outline(canvas: Canvas, before: Document) -> bool:
    degrees = canvas.session.document.drawing().degrees
    return bool(len(canvas.session.document.lines) > len(before.lines) + 2 and (degrees != 1).all())


def _has_new_solid(canvas: Canvas, before: Document) -> bool:
    base_body, document = canvas.page.drafter.base_body, canvas.session.document
    return base_body is not None and base_body.document == document and len(document.lines) > len(before.lines)


def _has_marking(canvas: Canvas, before: Document) -> bool:
    return bool(canvas.session.document.design.of_kind(Marking))


def _has_pushed(canvas: Canvas, before: Document) -> bool:
    return any(isinstance(feature, Cut | Pad) for feature in canvas.session.document.design.features)


def _has_hole(canvas: Canvas, before: Document) -> bool:
    return len(canvas.session.document.arcs) > len(before.arcs)


STEPS = [
    TourStep(
        "Sketch an outline",
        "Trace the blue shape in one stroke. It need not be neat.",
        Command.PEN_TOOL,
        PROFILE,
        _has_outline,
    ),
    TourStep(
        "Give it depth", "Drag from inside the outline, along the arrow.", Command.EXTRUDE_TOOL, PULL, _has_new_solid
    ),
    TourStep(
        "Draw on a face",
        "Drag from left to right across a face, to draw a rectangle on it.",
        Command.PARALLELOGRAM_TOOL,
        None,
        _has_marking,
    ),
    TourStep(
        "Cut it out",
        "Drag the rectangle into the solid for a pocket or a slot, or out for a boss.",
        Command.EXTRUDE_TOOL,
        None,
        _has_pushed,
    ),
    TourStep(
        "Draw a round hole",
        "On a face of the drawing, drag from the hole's centre to its rim. The ellipse leans as the face does.",
        Command.ELLIPSE_TOOL,
        None,
        _has_hole,
    ),
    TourStep(
        "That is your part",
        "Press {DIMENSION}, and click an edge or the hole to type its size. "
        "{EXPORT} exports it for a printer or for CAD, and {SHORTCUTS} lists every key.",
    ),
]


class Tour(QFrame):
    def __init__(self, canvas: Canvas, actions: Actions, clear_page: Callable[[], bool]) -> None:
        """`clear_page` returns False if the user would rather keep what is on it."""
        super().__init__()
        self._canvas, self._actions, self._clear_page = canvas, actions, clear_page
        self._before, self._middle = Document(), np.zeros(2)
        self.step: int | None = None
        set_role(self, "floating")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.title, self.text, self._progress = label("", "heading"), label(wrap=True), label("", "muted")
        self.text.setFixedWidth(WIDTH)
        self.skip, self.next = QPushButton("Skip Tour"), QPushButton()
        set_role(self.next, "primary")
        buttons = QHBoxLayout()
        buttons.addWidget(self._progress, 1)
        for button, act in ((self.skip, self.end), (self.next, self._advance)):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(act)
            buttons.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 12, 12, 10)
        column.addWidget(self.title)
        column.addWidget(self.text)
        column.addLayout(buttons)
        canvas.session.replaced.connect(self.end)
        canvas.page.drafter.base_body_changed.connect(self._check, Qt.ConnectionType.QueuedConnection)

    def offer(self) -> None:
        """It goes away by itself if the user simply starts drawing."""
        self._say("New to Sketchapp?", "Make your first part in a minute.", "", "Start")

    def start(self) -> None:
        if self._clear_page():
            self._show_step(0)

    def end(self) -> None:
        self.step = None
        self._canvas.show_template(None)
        self.hide()

    def _advance(self) -> None:
        if self.step is None:
            self.start()
        elif self.step + 1 < len(STEPS):
            self._show_step(self.step + 1)
        else:
            self.end()

    def _check(self) -> None:
        if self.step is None:
            if not self._canvas.session.document.is_blank:
                self.hide()
        elif (done := STEPS[self.step].done) and done(self._canvas, self._before):
            self._advance()

    def _show_step(self, number: int) -> None:
        self.step, self._before = number, self._canvas.session.document
        step, viewport, last = STEPS[number], self._canvas.page.viewport, number == len(STEPS) - 1
        keys = {command.name: key_of(self._actions[command]) for command in Command}
        title = step.title
        if step.tool:
            self._actions[step.tool].trigger()
            title += f", with {self._actions[step.tool].iconText()} ({keys[step.tool.name]})"
        if number == 0:
            self._middle = viewport.to_page(viewport.middle)
        self._canvas.show_template(None if step.template is None else self._middle + step.template * [1, -1])
        self._say(title, step.text.format_map(keys), f"{number + 1} of {len(STEPS)}", "Finish" if last else "Next")
        self.skip.setVisible(not last)

    def _say(self, title: str, text: str, progress: str, go_on: str) -> None:
        for widget, words in zip((self.title, self.text, self._progress), (title, text, progress), strict=True):
            widget.setText(words)
        self.text.setFixedHeight(
            self.text.fontMetrics().boundingRect(0, 0, WIDTH, 0, Qt.TextFlag.TextWordWrap, text).height()
        )
        self.next.setText(go_on)
        self.show()
