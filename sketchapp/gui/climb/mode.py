"""The hill climb as a mode of the sketch workspace: it climbs in the background, then plays the steps."""

from sketchapp.gui.climb.panel import ClimbPanel
from sketchapp.gui.climb.player import Player
from sketchapp.gui.climb.presets import saved_presets
from sketchapp.gui.climb.runs import Climbs, Run
from sketchapp.gui.jobs import Job
from sketchapp.gui.picking import NOTHING, Highlight
from sketchapp.gui.session import Session
from sketchapp.gui.shell.profile import Profile
from sketchapp.gui.sketch.mode import Mode
from sketchapp.gui.sketch.stage import Stage
from sketchapp.hillclimb.trace import Step

MOVED, PICKED = "climb: moved", "climb: picked"  # channels of light


class ClimbMode(Mode):
    panel: ClimbPanel

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__(session, stage)
        self.climbs: Climbs | None = None
        self.player = Player(self)
        self.panel = ClimbPanel(self.player)
        self.job = Job(self, refused=self._refuse)
        self.job.finished.connect(self._begin)
        self.job.busy_changed.connect(lambda busy: stage.set_work("Climbing…" if busy else None))
        self.player.changed.connect(self._show_step)
        self.panel.settings_changed.connect(self.solve)
        self.panel.table.picked.connect(self._light_picked)
        session.lights_changed.connect(self._light_other_view)
        self.stop()

    def recall(self, profile: Profile) -> None:
        self.panel.offer(saved_presets(profile))

    def solve(self) -> None:
        if not self.session.shown.lines:
            return
        self._forget()
        start = self.job.start_next if self.session.dragging else self.job.start
        start("sketchapp.gui.climb.runs:make_climbs", self.session.shown, self.panel.choices())

    def stop(self) -> None:
        self.job.cancel()
        self._forget()
        self.stage.set_captions()
        self.panel.plot.show_climbs(None)
        self.panel.table.show_steps([])
        self.panel.say("Draw a solid to watch it inflate.")

    def _forget(self) -> None:
        """The last picture stays up until the next arrives, but its steps no longer belong to the drawing."""
        self.climbs = None
        self.player.load(0)
        self.stage.make_exact.hide()
        for channel in (MOVED, PICKED):
            self.session.light(NOTHING, channel)

    def _refuse(self, error: Exception) -> None:
        self.stop()
        self.stage.show_model(None)
        self.panel.say(f"Cannot climb: {error}.", "warning")

    def _begin(self, climbs: Climbs) -> None:
        self.climbs = climbs
        self.stage.show_model(*(run.model for run in climbs.runs))
        self.panel.plot.show_climbs(climbs)
        self.player.load(climbs.last_step)
        self._light_picked()
        # Replaying after every line of an unfinished drawing, or during a drag, would only hide the result.
        if climbs.runs[0].model.solid.closed and not self.session.dragging:
            self.player.play()

    def _show_step(self) -> None:
        if self.climbs is None:
            return
        runs = self.climbs.runs
        steps = [run.step(self.player.step) for run in runs]
        self.stage.show_pose(*map(Run.model_at, runs, steps))
        self.stage.set_captions(*(map(_caption, runs, steps) if len(runs) > 1 else ()))
        ended = self.player.step == self.player.last and not self.player.playing
        self.stage.make_exact.setVisible(ended and runs[0].model.solid.closed)
        self.panel.plot.show_step(self.player.step)
        self.panel.table.show_steps(steps)
        self.panel.say(_story(runs[0], steps[0]))
        self.session.light(self._moved_in(runs[0]), MOVED)
        self._light_other_view()

    def _moved_in(self, run: Run) -> Highlight:
        move = run.trace[self.player.step].move if self.player.step < len(run.trace) else None
        return Highlight(vertices=(move.vertex,)) if move else NOTHING

    def _light_other_view(self) -> None:
        """The second climb shares every light but the moved vertex."""
        if self.climbs and len(self.climbs.runs) > 1:
            self.stage.other_view.light({**self.session.lights, MOVED: self._moved_in(self.climbs.runs[1])}.values())

    def _light_picked(self) -> None:
        regularity = self.panel.table.regularity
        lines = self.climbs.acted_on[regularity].tolist() if self.climbs and regularity is not None else []
        self.session.light(Highlight(edges=tuple(map(tuple, lines))), PICKED)


def _caption(run: Run, step: Step) -> str:
    return f"{run.name}, step {step.number:,}"


def _story(run: Run, step: Step) -> str:
    if step.move is None:
        what = "flat, as drawn"
    else:
        way = "nearer" if step.move.distance > 0 else "further"
        what = f"vertex {step.move.vertex} moved {abs(step.move.distance):.3g} {way}"
    return f"Step {step.number:,} of {len(run.trace) - 1:,}: {what}.  Objective {step.objective:,.0f}"
