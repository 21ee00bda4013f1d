"""The panel that sets a run up, starts it, and sums it up."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QPushButton, QSpinBox, QWidget

from sketchapp.gui.layout import column, fill, row
from sketchapp.gui.widgets import ProgressBar, chooser, label, set_role
from sketchapp.learn.events import Group, LearningResult
from sketchapp.learn.plan import Plan

TIPS = {
    "Length": "A quick run takes a minute or two, and a full one up to half an hour",
    "Setting": "The thesis's Learning 1 pins the weight of equal angles, 2 pins that of planarity, and 3 pins none",
    "Climb": "Whether the climb adapts its weights at each step",
    "Search": "With both, CMA-ES may try as many weights as the thesis's evolution did",
    "Views": "Learn from each object's ten best views, as the thesis does, or from random ones",
    "Seed": "Decides the two halves and the search. The same seed gives the same weights",
}


class Controls(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.length = chooser("Length", {"Quick": True, "Full": False})
        self.setting = chooser("Setting", {f"Learning {number}": number for number in (1, 2, 3)})
        self.method = chooser("Climb", {"Adaptive": True, "Fixed": False})
        self.optimiser = chooser("Search", {"Evolution": "evolution", "CMA-ES": "cma-es", "Both": "both"})
        self.views = chooser("Views", {"Selected": True, "Unselected": False})
        self.seed = QSpinBox(maximum=999_999)
        self.start, self.apply = QPushButton(), QPushButton("Apply to Canvas")
        self.save, self.load = QPushButton("Save…"), QPushButton("Load…")
        self.bar = ProgressBar()
        self.doing = label("", "muted", wrap=True)
        self.totals = {group: (label(), label()) for group in Group if group is not Group.OTHERS}
        self._lines: dict[Group, QWidget] = {}
        self._form, self._summary = QWidget(), QWidget()
        self._lay_out()
        self.set_running(False)
        self.show_outcome(None)

    def plan(self, folders: tuple[Path, ...]) -> Plan:
        plan = Plan(self.setting.currentData(), self.method.currentData(), self.optimiser.currentData())
        plan = replace(plan, seed=self.seed.value(), selected=self.views.currentData(), objects=folders)
        return plan.quick() if self.length.currentData() else plan

    def set_running(self, running: bool) -> None:
        self._form.setEnabled(not running)
        self.start.setText("Stop" if running else "Start")
        set_role(self.start, "" if running else "primary")
        self.bar.setVisible(running)
        self.bar.show_share(0)

    def show_progress(self, share: float, text: str) -> None:
        self.bar.show_share(share)
        self.doing.setText(text)

    def show_outcome(self, outcome: LearningResult | None) -> None:
        self._summary.setVisible(outcome is not None)
        for group, (errors, gain) in self.totals.items():
            judged = outcome is not None and group in outcome.manual
            self._lines[group].setVisible(judged)
            if outcome and judged:
                errors.setText(f"{outcome.manual[group].sum():,.0f} → {outcome.best.errors[group].sum():,.0f}")
                gain.setText(f"{outcome.improvement(group):+.0%}")
                set_role(gain, "good" if outcome.improvement(group) > 0 else "danger")

    def _lay_out(self) -> None:
        form = QFormLayout(self._form)
        form.setContentsMargins(0, 0, 0, 0)
        fields = (self.length, self.setting, self.method, self.optimiser, self.views, self.seed)
        for (name, tip), field in zip(TIPS.items(), fields, strict=True):
            field.setToolTip(tip)
            field.setAccessibleName(name)
            form.addRow(label(name, "muted"), field)
        self.apply.setToolTip("Climb the drawing with the best weights so far")
        self.save.setToolTip("Write the weights to a file, and list it among the climb's presets")
        self.load.setToolTip("Add a file of weights to the climb's presets, and apply it")
        for group, (errors, gain) in self.totals.items():
            errors.setToolTip("On all ten views of each object")
            gain.setToolTip("The gain, as the thesis gives it: manual error / learned error − 1")
            self._lines[group] = column(label(group.label, "muted"), row((errors, 1), gain), spacing=0)
        fill(self._summary, column(label("Error: manual → learned", "heading"), *self._lines.values()))
        weights = column(self.apply, row(self.save, self.load))
        fill(self, column(self._form, 4, self.start, self.bar, self.doing, 8, self._summary, None, weights, margin=14))
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 30)
