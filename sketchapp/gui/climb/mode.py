"""The hill climb as a mode of the sketch workspace: it climbs in the background, and plays the steps as they arrive."""

from dataclasses import replace

from sketchapp.geometry.arrays import Ints
from sketchapp.gui.climb.panel import ClimbPanel
from sketchapp.gui.climb.player import Player
from sketchapp.gui.climb.presets import saved_presets
from sketchapp.gui.climb.runs import Batch, FirstBatches, Run, Waypoint
from sketchapp.gui.climb.story import leading_terms, story_of
from sketchapp.gui.jobs import Job
from sketchapp.gui.picking import NOTHING, Highlight
from sketchapp.gui.session import Session
from sketchapp.gui.shell.profile import Profile
from sketchapp.gui.sketch.mode import Mode
from sketchapp.gui.sketch.stage import Stage
from sketchapp.hillclimb.trace import Trace

CLIMB = "sketchapp.gui.climb.tasks:climb"
MOVED, PICKED = "climb: moved", "climb: picked"  # channels of light


class ClimbMode(Mode):
    panel: ClimbPanel

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__(session, stage)
        self.runs: list[Run] = []
        self._acted_on: list[Ints] = []
        self._changed_at = 0  # the step from which the climb last carried on
        self._awaiting = self._outdated = False  # an opening is on its way; and the drawing has been dragged since
        self.player = Player(self)
        self.panel = ClimbPanel(self.player)
        self.job = Job(self, refused=self._refuse)
        self.job.yielded.connect(self._take)
        self.job.finished.connect(self._finish)
        self.player.changed.connect(self._show_step)
        self.panel.settings_changed.connect(self.solve)
        self.panel.restarted.connect(self.restart)
        self.panel.table.picked.connect(self._light_picked)
        session.lights_changed.connect(self._light_other_view)
        self.stop()

    def recall(self, profile: Profile) -> None:
        self.panel.offer(saved_presets(profile))

    def solve(self) -> None:
        """Carry on from the step on show, with the drawing and the settings as they are now."""
        if self.session.shown.is_blank:
            return
        self._outdated = self._awaiting and self.session.dragging  # a stream of requests must still get answers
        if self._outdated:
            return
        waypoint = None
        if self.runs:
            steps = [replace(run.step(self.player.step), round=0) for run in self.runs]
            waypoint, ended = Waypoint(self.runs[0].model.solid.edges, steps), self.player.ended
            self.player.wait_here()
            if ended:
                self.player.play()
        self._awaiting = self.session.model_is_stale = True
        self.stage.set_work("Climbing…")
        self.job.start(CLIMB, self.session.shown, self.panel.choices(), waypoint)

    def restart(self) -> None:
        self.stop()
        self.solve()

    def stop(self) -> None:
        self.job.cancel()
        self.runs, self._awaiting, self._outdated = [], False, False
        self.player.clear()
        self.stage.set_work(None)
        self.stage.set_captions()
        self.stage.make_exact.hide()
        for channel in (MOVED, PICKED):
            self.session.light(NOTHING, channel)
        self.panel.plot.show_runs([])
        self.panel.table.show_steps([])
        self.panel.say("Draw a solid to watch it inflate." if self.session.shown.is_blank else "")

    def _refuse(self, error: Exception) -> None:
        self.stop()
        self.stage.show_model(None)
        self.panel.say(f"Cannot climb: {error}.", "warning")

    def _take(self, messages: list[FirstBatches | Batch]) -> None:
        opening = next((message for message in messages if isinstance(message, FirstBatches)), None)
        if opening:
            self._open(opening)
        for batch in (message for message in messages if isinstance(message, Batch)):
            run = self.runs[batch.climb]
            trace = Trace.joined([run.trace, batch.trace])
            self.runs[batch.climb] = replace(run, model=batch.model or run.model, trace=trace)
        keeping_up = not (opening or self.player.playing) and self.player.step == self.player.last
        self._load(more_to_come=not (opening and opening.finished))
        if opening and not opening.resumed:
            # Playing after every line of an unfinished drawing, or during a drag, would only hide the result.
            watchable = self.runs[0].model.solid.closed and not self.session.dragging
            self.player.seek(0 if watchable else self.player.last)
            if watchable:
                self.player.play()
        elif keeping_up:  # whoever went to the end stays there
            self.player.seek(self.player.last)
        self.player.changed.emit()
        if self._outdated:
            self.solve()

    def _open(self, opening: FirstBatches) -> None:
        runs = opening.runs
        if opening.resumed:
            pairs = zip(self.runs, runs, strict=True)
            runs = [replace(new, trace=Trace.joined([old.trace, new.trace])) for old, new in pairs]
        else:
            self.panel.lead_with(leading_terms(runs[0].trace))
        self.runs, self._acted_on, self._awaiting = runs, opening.acted_on, False
        self._changed_at = opening.runs[0].trace.first
        self.stage.set_work(None)
        self.stage.show_model(*(run.model for run in runs), final=opening.finished)
        self._light_picked()

    def _finish(self) -> None:
        if self.player.more_to_come:
            self.stage.show_model(*(run.model for run in self.runs))
            self._load(more_to_come=False)
            self.player.changed.emit()

    def _load(self, *, more_to_come: bool) -> None:
        self.player.load(max(self.runs, key=lambda run: run.last).trace.rounds, more_to_come=more_to_come)
        self.panel.plot.show_runs(self.runs, self._changed_at)

    def _show_step(self) -> None:
        if not (runs := self.runs):
            return
        player = self.player
        steps = [run.step(player.step) for run in runs]
        self.stage.show_pose(*map(Run.model_at, runs, steps))
        self.stage.set_captions(*(run.name for run in runs if len(runs) > 1))
        self.stage.make_exact.setVisible(player.ended and not player.playing and runs[0].model.solid.closed)
        self.panel.plot.show_step(player.step)
        self.panel.table.show_steps(steps)
        self.panel.say(story_of(steps[0], None if player.more_to_come else runs[0].last))
        self.session.light(self._moved_in(runs[0]), MOVED)
        self._light_other_view()

    def _moved_in(self, run: Run) -> Highlight:
        step = self.player.step
        return Highlight(vertices=(int(run.trace.moved[step - 1]),)) if 0 < step <= run.last else NOTHING

    def _light_other_view(self) -> None:
        """The second climb shares every light but the moved vertex."""
        if len(self.runs) > 1:
            self.stage.other_view.light({**self.session.lights, MOVED: self._moved_in(self.runs[1])}.values())

    def _light_picked(self) -> None:
        regularity = self.panel.table.regularity
        lines = self._acted_on[regularity].tolist() if self.runs and regularity is not None else []
        self.session.light(Highlight(edges=tuple(map(tuple, lines))), PICKED)
