"""The right half of the workspace: the solid in 3D, with room for a second one beside it."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QWidget

from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.solid import Solid
from sketchapp.gui.commands import STANDARD_VIEWS, Actions, Command, Handlers
from sketchapp.gui.hints.alternatives import Alternatives
from sketchapp.gui.icons import icon
from sketchapp.gui.picking import NOTHING, Highlight
from sketchapp.gui.session import Session
from sketchapp.gui.sketch.notice import Notice
from sketchapp.gui.sketch.truth_badge import TruthBadge
from sketchapp.gui.viewer.model import Model
from sketchapp.gui.viewer.orbit import Standpoint
from sketchapp.gui.viewer.solid_view import SolidView
from sketchapp.gui.viewer.view import opengl_problem
from sketchapp.gui.widgets import button_bar, float_over, label, set_role

Align = Qt.AlignmentFlag
PATIENCE_MILLISECONDS = 400  # work that ends sooner is not announced
BAR_HEIGHT = 50
TURN_MILLISECONDS = 450
MOST_LIT_AT_ONCE = 300  # edges; more are slow to redraw in software, so their lights wait for the pointer to rest
REST_MILLISECONDS = 80
PREPARING = "Solving… This is slow only in the first\nminute after installing or updating."


class Stage(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(1)
        self._captions: dict[SolidView, QLabel] = {}
        self._models: tuple[Model | None, Model | None] = (None, None)  # as given, before any flip
        self._poses: tuple[Model | None, Model | None] = (None, None)
        self._camera_placed = self._preparing = self.flipped = False
        self._final = True
        self._doing: str | None = None
        self._faced: Model | None = None  # the solved model that the camera was last placed for
        self.view, self.other_view = self._add_view(), self._add_view()
        self.view.orbit_changed.connect(self.other_view.set_orbit)
        self.other_view.orbit_changed.connect(self.view.set_orbit)
        self._notice = Notice(
            "hint-solid", "Your solid appears here", "Drag to orbit, right-drag to pan,\nand scroll to zoom."
        )
        self._work = label("", "muted")
        self._work.setContentsMargins(8, 7, 8, 7)
        self._work_bar = button_bar([self._work])
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(self._work_bar.show)
        views = QAction(icon("ph.video-camera"), "Standard views", self)
        views.setMenu(actions.menu("", STANDARD_VIEWS))
        modes = [actions[command] for command in Command if command.value.group == "mode"]
        camera = [views, actions[Command.PERSPECTIVE], None, actions[Command.FLIP], actions[Command.SHOW_MARKS]]
        camera += [None, actions[Command.DRAW_FROM_HERE]]
        self.truth = TruthBadge()
        self.alternatives = Alternatives(session, actions[Command.NEXT_READING], self.set_work)
        self.make_exact = QPushButton("Make Exact")
        self.make_exact.setToolTip(actions[Command.EXACT].toolTip())
        self.make_exact.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.make_exact.clicked.connect(actions[Command.EXACT].trigger)
        set_role(self.make_exact, "primary")
        self._resting = QTimer(self, singleShot=True, interval=REST_MILLISECONDS)
        self._resting.timeout.connect(self._light)
        float_over(self, self.alternatives, Align.AlignBottom | Align.AlignHCenter, clear=BAR_HEIGHT)
        float_over(self, self.make_exact, Align.AlignBottom | Align.AlignLeft)
        self.make_exact.hide()
        float_over(self, self.truth, Align.AlignBottom | Align.AlignHCenter)
        float_over(self, self._notice, Align.AlignCenter)
        float_over(self, button_bar(modes, text=True), Align.AlignTop | Align.AlignHCenter)
        float_over(self, button_bar(camera), Align.AlignBottom | Align.AlignRight)
        float_over(self, self._work_bar, Align.AlignBottom | Align.AlignLeft)
        session.lights_changed.connect(self._on_lights)
        session.pointed.connect(self._keep_waiting)
        session.replaced.connect(self._reset)
        self._reset()

    def show_model(self, model: Model | None, beside: Model | None = None, *, final: bool = True) -> None:
        """Show a solid, and list its faces. With `beside`, the pane splits, and both halves share one camera.

        One that is not `final` cannot be exported.
        """
        self._models = self._poses = (model, beside)
        self._final = final
        if self.flipped:
            model, beside = model and model.flipped, beside and beside.flipped
        first = self.view.model is None
        self.view.show_model(model)
        self.other_view.show_model(beside)
        self.other_view.setVisible(beside is not None)
        self._notice.setVisible(model is None and not opengl_problem())
        self._session.set_model(model, stale=not final)
        self.truth.show_errors(self._session.shown, self._poses)
        if model and not model.flat and not self._camera_placed:
            self._camera_placed = model.has_base  # once more when it closes, as only then has it a base
            self._faced = model
            if first:
                self.view.face_page()
            self.view.reveal()
        elif model and model.exactly_read and model.has_base and not self._session.dragging:
            if self._faced and _stands_otherwise(model, self._faced):
                self.view.reveal(TURN_MILLISECONDS)
            self._faced = model

    def show_refusal(self, error: Exception) -> None:
        """The solver would not take the drawing: show it flat, with the reason."""
        drawing = self._session.shown.drawing()
        flat = np.c_[drawing.vertices, np.zeros(len(drawing.vertices))]
        self.show_model(Model.of(Solid(flat, drawing.edges, [], Status.GAVE_UP, (Problem(str(error)),))))

    def show_pose(self, model: Model | None, beside: Model | None = None) -> None:
        """Show the solids part way through a climb. The finished ones are still what is listed and exported."""
        self._poses = (model, beside)
        self.truth.show_errors(self._session.shown, self._poses)
        for view, pose in zip((self.view, self.other_view), self._poses, strict=True):
            view.show_model(pose.flipped if pose and self.flipped else pose)

    def set_captions(self, main: str = "", beside: str = "") -> None:
        for caption, text in zip(self._captions.values(), (main, beside), strict=True):
            caption.setText(text)
            caption.setVisible(bool(text))

    def set_work(self, doing: str | None) -> None:
        """Say what the user is waiting for, such as "Solving…"; None once it is done."""
        self._doing = doing
        if doing is None:
            self._patience.stop()
            self._work_bar.hide()
        else:
            self._work.setText(PREPARING if self._preparing else doing)
            if not self._patience.isActive():
                self._patience.start()

    def set_preparing(self, preparing: bool) -> None:
        """While the kernels are being compiled, explain any long wait."""
        self._preparing = preparing
        self.set_work(self._doing)

    def set_flipped(self, flipped: bool) -> None:
        """Show the Necker reversals of the climbs' solids, whichever steps they are at."""
        poses, self.flipped = self._poses, flipped
        self.show_model(*self._models, final=self._final)
        self.show_pose(*poses)

    def look_afresh(self) -> None:
        """Place the camera for the next solid as for a first one."""
        self._camera_placed = False

    def handlers(self) -> Handlers:
        return {
            Command.NEXT_READING: self.alternatives.cycle,
            Command.PERSPECTIVE: lambda: self.view.set_perspective(self._actions[Command.PERSPECTIVE].isChecked()),
            Command.SHOW_MIRRORS: self._show_mirrors,
            Command.VIEW_AS_DRAWN: self._look_as_drawn,
            **{Command[f"VIEW_{where.name}"]: partial(self.view.look_from, where) for where in Standpoint},
        }

    def _add_view(self) -> SolidView:
        view = SolidView()
        view.setAccessibleName("Solid")
        view.hovered.connect(self._hover)
        view.steered.connect(self._leave_camera)
        caption = self._captions[view] = label("", "caption")
        float_over(view, caption, Align.AlignTop | Align.AlignHCenter, clear=BAR_HEIGHT)
        caption.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._row.addWidget(view, 1)
        return view

    def _look_as_drawn(self) -> None:
        self._leave_camera()
        self.view.fly_to(self.view.as_drawn)

    def _leave_camera(self) -> None:
        """Once the user has placed the camera on a solid, it stays where they put it."""
        self._camera_placed |= self.view.model is not None

    def _hover(self, part: Highlight) -> None:
        self._session.light(NOTHING if self._session.model_is_stale else part)

    def _show_mirrors(self) -> None:
        self.view.shows_mirrors = self._actions[Command.SHOW_MIRRORS].isChecked()
        self.view.restyle()

    def _on_lights(self) -> None:
        if self.view.model and len(self.view.model.solid.edges) > MOST_LIT_AT_ONCE and self.other_view.isHidden():
            self._resting.start()
        else:
            self._light()

    def _keep_waiting(self) -> None:
        if self._resting.isActive():
            self._resting.start()

    def _light(self) -> None:
        for view in (self.view, self.other_view):
            view.light(self._session.lights.values())

    def _reset(self) -> None:
        self._camera_placed, self.flipped, self._faced = False, False, None
        self.set_work(None)
        self.show_model(None)
        self.view.face_page()


def _stands_otherwise(model: Model, earlier: Model) -> bool:
    """Returns whether the old standpoint would show the solid askew, as after a flip or a change of camera."""
    axes, sight = model.level[1] @ earlier.level[1], model.aside(0)[2] @ earlier.aside(0)[2]
    lean = 2 if model.solid.curved else 10  # degrees; the least one shows on a cylinder
    return bool(axes < np.cos(np.radians(lean)) or sight < np.cos(np.radians(30)))
