"""Running a search in the background, and what can be done with the weights that it finds."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from sketchapp.formats.weights_json import read_weights, write_weights
from sketchapp.gui.climb.presets import keep_preset
from sketchapp.gui.jobs import Job, Worker
from sketchapp.gui.lab.controls import Controls
from sketchapp.gui.lab.plots import FitnessPlot, PopulationPlot
from sketchapp.gui.lab.results import Results
from sketchapp.gui.layout import column, fill, row, split
from sketchapp.gui.shell.saving import ask_where
from sketchapp.gui.shell.workspace import WorkspaceHost
from sketchapp.gui.sketch.notice import Notice
from sketchapp.gui.widgets import counted, float_over, label
from sketchapp.hillclimb.settings import Settings
from sketchapp.learn.events import OPTIMISERS, Baseline, Event, Generation, LearningResult, Pace, Progress
from sketchapp.learn.plan import Plan

FILE_TYPES = "Weights (*.json)"


class Learner(QWidget):
    applied = Signal(object)  # Settings

    def __init__(self, shell: WorkspaceHost) -> None:
        super().__init__()
        self._shell, self._plan, self._pace = shell, Plan(), Pace()
        self._baseline: float | None = None
        self._generations: list[Generation] = []
        self.folders: tuple[Path, ...] = ()  # of objects that the user added
        self.controls, self.fitness, self.population = Controls(), FitnessPlot(), PopulationPlot()
        self.results, self._below = Results(), QStackedWidget()
        self._measure = label("Training error", "heading")
        self._worker = Worker(self)
        self.job = Job(self, refused=self._refuse, worker=self._worker)
        self._lay_out()
        self.job.busy_changed.connect(self.controls.set_running)
        self.job.yielded.connect(self._hear)
        self.job.finished.connect(self._finish)
        self.controls.start.clicked.connect(self._toggle)
        self.controls.apply.clicked.connect(lambda: self.applied.emit(self.best))
        self.controls.save.clicked.connect(self._ask_to_save)
        self.controls.load.clicked.connect(self._ask_to_load)
        self._show_run()

    @property
    def best(self) -> Settings | None:
        """The best weights so far, if there are any."""
        leader = min(self._generations, key=lambda generation: generation.best_error, default=None)
        return Settings(leader.best, self._plan.adaptive) if leader else None

    def run(self, plan: Plan) -> None:
        self._plan, self._pace, self._baseline, self._generations = plan, Pace(), None, []
        self._measure.setText(f"Training error on {counted(plan.training_views, 'view')}")
        self._below.setCurrentIndex(0)
        self.controls.show_outcome(None)
        self.controls.show_progress(0, "Starting")
        self._show_run()
        self.job.start("sketchapp.gui.lab.tasks:learn", plan)

    def shut(self) -> None:
        self.results.job.cancel()
        self.job.cancel()
        self._worker.stop()

    def save_to(self, path: Path) -> None:
        if best := self.best:
            try:
                write_weights(best.weights, path)
                name = keep_preset(self._shell.profile, path.stem, best.weights)
            except (ValueError, OSError) as error:
                self._shell.banner.refuse("Could not save the weights", error)
            else:
                self._shell.banner.tell(f"Saved {path}. The hill climb lists it as the preset “{name}”.")

    def load(self, path: Path) -> None:
        try:
            weights = read_weights(path)
            keep_preset(self._shell.profile, path.stem, weights)
        except (ValueError, OSError) as error:
            self._shell.banner.refuse("Could not load the weights", error)
        else:
            self.applied.emit(Settings(weights, self.controls.method.currentData()))

    def _toggle(self) -> None:
        if self.job.busy:
            self.job.cancel()
            self.controls.doing.setText("Stopped. Start carries on from here.")
        else:
            self.run(self.controls.plan(self.folders))

    def _hear(self, events: list[Event]) -> None:
        for event in events:
            match event:
                case Baseline():
                    self._baseline = event.error
                case Generation():
                    self._generations.append(event)
                case Progress():
                    doing = event.stage
                    if doing == "Learning" and self._generations:
                        doing = (
                            f"{OPTIMISERS[self._generations[-1].optimiser]}, generation {self._generations[-1].number}"
                        )
                    self.controls.show_progress(event.share, f"{doing}\n{self._pace.time_left(event).capitalize()}")
        if any(isinstance(event, Baseline | Generation) for event in events):
            self._show_run()

    def _finish(self, outcome: LearningResult) -> None:
        self.controls.show_outcome(outcome)
        self.population.show_generation(outcome.best.last)
        self._below.setCurrentWidget(self.results)
        self.results.show_outcome(outcome)
        plan = outcome.plan
        name = f"Lab {plan.setting}{'' if plan.adaptive else ' fixed'}, seed {plan.seed}"
        try:  # so that closing the window, or starting again, loses nothing
            name = keep_preset(self._shell.profile, name, outcome.best.last.best)
            self.controls.doing.setText(f"Kept as the preset “{name}”.")
        except OSError as error:
            self._refuse(error, "Could not keep the weights, so save them")

    def _refuse(self, error: Exception, what_failed: str = "Could not learn") -> None:
        self.controls.doing.clear()
        self._shell.banner.refuse(what_failed, error)

    def _show_run(self) -> None:
        self.fitness.show_run(self._baseline, self._generations)
        self.population.show_generation(self._generations[-1] if self._generations else None)
        for button in (self.controls.apply, self.controls.save):
            button.setEnabled(bool(self._generations))

    def _ask_to_save(self) -> None:
        if path := ask_where(self, "Save Weights", "Weights", self._shell.profile.last_folder / "weights.json"):
            self.save_to(path)

    def _ask_to_load(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Load Weights", str(self._shell.profile.last_folder), FILE_TYPES)
        if name:
            self.load(Path(name))

    def _lay_out(self) -> None:
        def titled(title: QWidget, key: str, plot: QWidget) -> QWidget:
            legend = label(key, "muted")
            legend.setMinimumWidth(1)
            return column(row(title, legend, None), (plot, 1), margin=12)

        waiting = QWidget()
        words = (
            "A run learns on half of the objects, and is tested on the rest.\nEach then appears here, before and after."
        )
        float_over(waiting, Notice("hint-solid", "Learn the hill climb’s weights", words), Qt.AlignmentFlag.AlignCenter)
        self._below.addWidget(waiting)
        self._below.addWidget(self.results)
        fitness = titled(self._measure, "by weights tried;  bold: best;  thin: median", self.fitness)
        population = titled(label("Population", "heading"), "ring: best;  bar: manual", self.population)
        run = split({split({fitness: 1000, population: 1000}): 340, self._below: 380}, down=True)
        fill(self, split({self.controls: 1, run: 1000}))
