"""The middle of the workspace: prediction and truth in 3D, in one pane or several that share a camera."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QToolButton, QWidget

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.commands import Actions, Command
from sketchapp.gui.icons import icon
from sketchapp.gui.layout import column, fill
from sketchapp.gui.roofs import layers
from sketchapp.gui.roofs.colours import CLASS_COLOURS, side_colour
from sketchapp.gui.roofs.layers import Exhibit, Frame, Layers, Show
from sketchapp.gui.roofs.legend import Key, Legend
from sketchapp.gui.roofs.pane import Pane, Tool
from sketchapp.gui.roofs.predict.preview import preview_keys, preview_layers
from sketchapp.gui.roofs.state import InspectorState, Metric
from sketchapp.gui.theme import theme, themes, translucent
from sketchapp.gui.viewer.orbit import Orbit
from sketchapp.gui.viewer.view import Z_UP
from sketchapp.gui.widgets import MARGIN, button_bar, float_over, label
from sketchapp.roofs.explanation import Explanation
from sketchapp.roofs.metrics.costs import CostPart

Align = Qt.AlignmentFlag
MOST_PANES = 4
TOOLS = {Command.INSPECT_TOOL: Tool.INSPECT, Command.MOVE_TOOL: Tool.MOVE, Command.ADD_TOOL: Tool.ADD}


class Layout(Enum):
    OVERLAID = ("ph.intersect", "Prediction over truth")
    APART = ("ph.columns", "Prediction beside truth")
    SUBMISSIONS = ("ph.squares-four", "Each submission over the truth")


class RoofStage(QWidget):
    def __init__(self, state: InspectorState, actions: Actions) -> None:
        super().__init__()
        self._state = state
        self.tool, self.arrangement = Tool.INSPECT, Layout.OVERLAID
        self.panes = [Pane(state) for _ in range(MOST_PANES)]
        self.legend, self.readout = Legend(), label(wrap=False)
        self.layouts = {
            kind: self._action(kind.value[1], partial(self._arrange, kind), kind.value[0]) for kind in Layout
        }
        self.toggles = {kind: self._action(kind.value, self.refresh) for kind in Show}
        self._frame, self._radius = Frame(np.zeros(3), np.eye(3)), 1.0
        self._framed: object = None  # what the camera was last fitted to
        self._surroundings: tuple[object, Layers] = None, {}
        self._hovered: tuple[Pane, CostPart] | None = None
        self._bars_width = 0  # with the tools named
        self.setMinimumWidth(350)
        self._lay_out(actions)
        for kind in Show.MATCHES, Show.CLOUD, Show.MESH:
            self.toggles[kind].setChecked(True)
        self.layouts[self.arrangement].setChecked(True)
        self.pane.set_orbit(Orbit(Z_UP).turned(Z_UP[1], 28, 38))
        state.changed.connect(self.refresh)
        state.opening.busy_changed.connect(self.refresh)
        themes.changed.connect(self.refresh)

    @property
    def pane(self) -> Pane:
        return self.panes[0]

    @property
    def shown(self) -> frozenset[Show]:
        return frozenset(kind for kind, action in self.toggles.items() if action.isChecked())

    def set_tool(self, tool: Tool) -> None:
        self.tool = tool
        for pane in self.panes:
            pane.tool = tool
            pane.setCursor(Qt.CursorShape.CrossCursor if tool is Tool.ADD else Qt.CursorShape.ArrowCursor)
        self._state.select(None)

    @contextmanager
    def without_controls(self) -> Iterator[None]:
        for bar in self._bars:
            bar.hide()
        try:
            yield
        finally:
            for bar in self._bars:
                bar.show()

    def refresh(self) -> None:
        state = self._state
        self.layouts[Layout.SUBMISSIONS].setEnabled(len(state.contents.submissions) > 1)
        if state.explanation is not None and state.is_current:
            self._fit(state.explanation)
        elif state.explanation is not None:
            return  # the previous scene stays for the moment that it takes to explain this one
        plans = self._plans()
        for number, pane in enumerate(self.panes):
            pane.setVisible(number < len(plans))
            name, sides, caption = plans[number] if number < len(plans) else ("", (), "")
            if not sides or (explanation := state.explanations.get(name)) is None:
                waiting = "Scoring…" if state.scene_id else "Reading…" * state.opening.busy
                pane.show_exhibit(None, {}, waiting if state.explanation is None else caption)
                continue
            exhibit = self._exhibit(explanation, sides)
            pane.show_exhibit(exhibit, self._layers(pane, exhibit), caption)
        self._grid.setColumnStretch(1, len(plans) > 1)
        self._grid.setRowStretch(1, len(plans) > 2)
        self._annotate()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The tools give up their names before the two bars would meet."""
        self._bars_width = self._bars_width or sum(bar.sizeHint().width() for bar in self._bars)
        is_narrow = self.width() < self._bars_width + 3 * MARGIN
        style = Qt.ToolButtonStyle.ToolButtonIconOnly if is_narrow else Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        for button in self._bars[0].findChildren(QToolButton):
            if button.toolButtonStyle() != style:
                button.setToolButtonStyle(style)
                button.style().polish(button)

    def _plans(self) -> list[tuple[str, tuple[bool, ...], str]]:
        """Returns, for each pane, whose explanation it shows, which sides of it, and a caption."""
        state, names = self._state, self._state.contents.submissions
        if state.preview is not None:
            return [(state.submission, (False,), "")]
        if self.arrangement is Layout.APART:
            return [(state.submission, (True,), state.submission), (state.submission, (False,), "truth")]
        if self.arrangement is Layout.OVERLAID or len(names) == 1:
            return [(state.submission, (False, True), "")]
        first, key = names.index(state.submission) // MOST_PANES * MOST_PANES, state.metric.value
        scores = {name: each.row.values[key] for name, each in state.explanations.items() if key in each.row.values}
        plans: list[tuple[str, tuple[bool, ...], str]] = [
            (name, (False, True), f"{name}   {state.metric.name} {scores[name]:.3f}" if name in scores else name)
            for name in names[first : first + MOST_PANES]
        ]
        return plans + [(state.submission, (False,), "truth")] * (len(plans) == MOST_PANES - 1)

    def _exhibit(self, explanation: Explanation, sides: tuple[bool, ...]) -> Exhibit:
        account, prediction, truth = self._state.account(explanation), explanation.prediction, explanation.truth
        account = None if self._state.preview else account
        placed = account.placed if account and self.tool is Tool.INSPECT else prediction.vertices
        if self.tool is Tool.MOVE and explanation is self._state.explanation and self._state.dragged:
            placed = self._state.dragged.vertices  # the vertex follows the pointer, and the scores follow it
        shown = self._frame.shown
        return Exhibit(
            explanation,
            account,
            self._frame,
            prediction.moved(shown(placed)),
            truth.moved(shown(truth.vertices)),
            sides,
        )

    def _layers(self, pane: Pane, exhibit: Exhibit) -> Layers:
        state = self._state
        key = (state.scene, self._frame, self.shown, state.lit is None, theme())
        if key != self._surroundings[0]:  # the same layer objects are not uploaded again
            built = (
                layers.surrounding_layers(
                    state.scene, self._frame, self.shown, self._radius, dimmed=state.lit is not None
                )
                if state.scene
                else {}
            )
            self._surroundings = key, built
        is_moved = state.metric is Metric.WED and state.stage and self.tool is Tool.INSPECT and True in exhibit.sides
        return {
            **self._surroundings[1],
            **(
                layers.ghost_layers(exhibit, translucent(side_colour(True), 0.3))
                if is_moved and exhibit.account
                else {}
            ),
            **(layers.ghost_layers(exhibit, translucent(theme().muted, 0.8)) if state.is_remedy else {}),
            **layers.term_layers(exhibit, state.lit),
            **layers.part_layers(
                exhibit, state.selected if exhibit.explanation is state.explanation else None, "selected", 0.32
            ),
            **layers.part_layers(
                exhibit, self._hovered[1] if self._hovered and self._hovered[0] is pane else None, "hovered", 0.2
            ),
            **layers.wireframe_layers(exhibit, self.shown, dimmed=state.lit is not None),
            **(preview_layers(state.preview, self._frame) if state.preview else {}),
        }

    def _fit(self, explanation: Explanation) -> None:
        """Frames each new scene from the direction that the user last chose."""
        scene, truth = self._state.scene, explanation.truth.vertices
        cameras = [camera.centre for camera in scene.cameras] if scene and Show.CAMERAS in self.shown else []
        cloud = scene.cloud.points if scene and not len(truth) else np.empty((0, 3))
        if (subject := (self._state.contents.key, explanation.row.id, len(cameras), len(cloud))) == self._framed:
            return
        self._framed, self._hovered = subject, None
        house = truth if len(truth) else _bulk(cloud) if len(cloud) else explanation.prediction.vertices
        house = house if len(house) else np.zeros((1, 3))
        self._frame = Frame((house.min(axis=0) + house.max(axis=0)) / 2, explanation.conventions.upright)
        self._radius = float(np.linalg.norm(self._frame.shown(house), axis=1).max()) or 1.0
        predicted = self._frame.shown(explanation.prediction.vertices)
        near = predicted[np.linalg.norm(predicted, axis=1) < 2 * self._radius]
        points = np.vstack([self._frame.shown(np.vstack([house, *cameras])), near])
        for pane in self.panes:
            pane.set_bounds(points)
        framed = self.pane.framed(self.pane.destination)
        self.pane.set_orbit(replace(framed, reach=framed.reach * 0.88))

    def _annotate(self) -> None:
        state, exhibit = self._state, self.pane.exhibit
        keys = []
        if exhibit is not None and state.preview:
            keys = preview_keys(state.preview, bool(len(exhibit.truth.vertices)), state.is_remedy)
        elif exhibit is not None:
            lacking, extra = ("missed", "spurious") if state.metric is Metric.HSS else ("inserted", "deleted")
            classes = sorted(set(layers.class_names(exhibit, False))) if Show.CLASSES in self.shown else []
            keys += [Key(name.replace("_", " "), CLASS_COLOURS.get(name, theme().muted), thin=True) for name in classes]
            keys += [
                Key(name, side_colour(side))
                for name, side in (("truth", False), ("prediction", True))
                if len(exhibit.side(side).vertices)
            ]
            if exhibit.account:
                keys += [Key(lacking, side_colour(False), True), Key(extra, side_colour(True), True)]
                keys.append(Key(f"matched by {state.metric.name}", theme().text, thin=True))
        self.legend.show_keys(keys)

        explanation, part = state.explanation, state.selected
        if self._hovered and self._hovered[0].exhibit and not state.dragged:
            explanation, part = self._hovered[0].exhibit.explanation, self._hovered[1]
        text = _costs(state, explanation, part) if explanation and part and explanation.has(part) else ""
        self.readout.setText(text)
        self._readout_bar.setVisible(bool(text) and not state.preview)

    def _hover(self, pane: Pane, part: CostPart | None) -> None:
        if (hovered := part and (pane, part)) != self._hovered:
            self._hovered = hovered
            self.refresh()

    def _arrange(self, arrangement: Layout) -> None:
        self.arrangement = arrangement
        self.refresh()

    def _action(self, text: str, act: Callable[[], None], picture: str = "") -> QAction:
        action = QAction(text, self, checkable=True)
        if picture:
            action.setIcon(icon(picture))
        action.triggered.connect(lambda: act())
        return action

    def _lay_out(self, actions: Actions) -> None:
        views = QWidget()
        fill(self, column((views, 1), self.legend, spacing=0))
        self._grid = QGridLayout(views)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(1)
        self._grid.setColumnStretch(0, 1)
        self._grid.setRowStretch(0, 1)
        for number, pane in enumerate(self.panes):
            self._grid.addWidget(pane, *divmod(number, 2))
            pane.setVisible(number == 0)
            pane.caption.move(16, 62 if number < 2 else 12)  # below the buttons
            pane.hovered.connect(partial(self._hover, pane))
            for other in self.panes:
                pane.orbit_changed.connect(other.set_orbit)
        group, menu = QActionGroup(self), QMenu(self)
        menu.addActions(list(self.toggles.values()))
        show = QAction(icon("ph.stack"), "What to show", self)
        show.setMenu(menu)
        self.readout.setContentsMargins(8, 4, 8, 4)
        self._readout_bar = button_bar([self.readout])
        self._readout_bar.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        viewing = [*map(group.addAction, self.layouts.values()), None, show, actions[Command.FIT]]
        self._bars = button_bar([actions[command] for command in TOOLS], text=True), button_bar(viewing)
        float_over(self, self._bars[0], Align.AlignTop | Align.AlignLeft)
        float_over(self, self._bars[1], Align.AlignTop | Align.AlignRight)
        float_over(views, self._readout_bar, Align.AlignBottom | Align.AlignRight)
        self._readout_bar.hide()


def _bulk(cloud: Floats) -> Floats:
    """Returns two corners of a box that leaves out the far outliers."""
    return np.percentile(cloud, [3, 97], axis=0)


def _costs(state: InspectorState, explanation: Explanation, part: CostPart) -> str:
    lines = [explanation.describe(part)]
    if part.kind.is_vertex:
        point = (explanation.prediction if part.kind.is_predicted else explanation.truth).vertices[part.row]
        lines[0] += f"  ({', '.join(f'{value:z.2f}' for value in point)})"
    for metric, sign in (Metric.HSS, "−"), (Metric.WED, "+"):
        if account := state.account(explanation, metric):
            costs = [f"{sign}{cost:.4f}  {term.name}" for term, cost in account.costs_of(part)]
            lines += [f"{metric.name}  {cost}" for cost in costs or ["no cost"]]
    return "\n".join(lines)
