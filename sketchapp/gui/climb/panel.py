"""The panel under the drawing and its solid: the player, the plot, the regularities and the settings."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QSizePolicy, QWidget

from sketchapp.gui.climb.player import Player
from sketchapp.gui.climb.plot import CostPlot
from sketchapp.gui.climb.table import TermsTable
from sketchapp.gui.climb.transport import Transport
from sketchapp.gui.layout import column, fill, row
from sketchapp.gui.widgets import label, set_role
from sketchapp.hillclimb.settings import LARGEST_STEP, PRESETS, SMALLEST_STEP, STEP_SIZES, Regularity, Settings, Weights

RATES = (2, 10, 50, 250, 1000)  # steps a second
METHODS = {"Adaptive": (True,), "Fixed": (False,), "Side by side": (True, False)}  # whether each climb adapts


class ClimbPanel(QWidget):
    settings_changed = Signal()  # the climb should carry on with them
    restarted = Signal()

    def __init__(self, player: Player) -> None:
        super().__init__()
        self.transport, self.plot, self.table = Transport(player), CostPlot(), TermsTable()
        self.story = label()
        self.speed = QComboBox()
        self.speed.addItem("Automatic", None)
        for rate in RATES:
            self.speed.addItem(f"{rate} steps/s", rate)
        self.speed.currentIndexChanged.connect(lambda: player.set_rate(self.speed.currentData()))
        self.method = QComboBox()
        self.method.setToolTip("Adaptive weights are divided by each regularity's value at every step")
        self.method.addItems(list(METHODS))
        self.preset = QComboBox(placeholderText="Custom")
        self.preset.setToolTip("Manual is Table 4.1 of Du (2010). Learn your own in the Lab")
        self.preset.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._presets: list[Weights] = []
        self.offer({})
        self.step_sizes = [self._step_box(number, size) for number, size in enumerate(STEP_SIZES, 1)]
        self._lay_out()
        self.preset.currentIndexChanged.connect(lambda: self.set_weights(self._presets[self.preset.currentIndex()]))
        self.preset.setCurrentIndex(0)
        self.method.currentIndexChanged.connect(self.restarted)  # the methods are comparable only from the same start
        self.transport.restart.triggered.connect(self.restarted)
        self.table.weights_edited.connect(self._on_new_weights)
        self.table.picked.connect(self.plot.pick)
        self.plot.scrubbed.connect(player.seek)

    def choices(self) -> list[Settings]:
        """The settings of each climb to show."""
        settings = Settings(self.table.weights(), step_sizes=tuple(box.value() / 100 for box in self.step_sizes))
        return [replace(settings, adaptive=adaptive) for adaptive in METHODS[self.method.currentText()]]

    def offer(self, saved: Mapping[str, Weights]) -> None:
        """List the user's presets after those that are built in."""
        self._presets = [*PRESETS.values(), *saved.values()]
        with QSignalBlocker(self.preset):
            self.preset.clear()
            self.preset.addItems([*(name.replace("-", " ").capitalize() for name in PRESETS), *saved])
        self.preset.view().setMinimumWidth(self.preset.view().sizeHintForColumn(0) + 24)
        self._name_weights()

    def use(self, settings: Settings) -> None:
        with QSignalBlocker(self.method):
            self.method.setCurrentText("Adaptive" if settings.adaptive else "Fixed")
        self.table.set_weights(settings.weights)
        self._name_weights()
        self.restarted.emit()

    def set_weights(self, weights: Weights) -> None:
        self.table.set_weights(weights)
        self._on_new_weights()

    def lead_with(self, regularities: list[Regularity]) -> None:
        self.plot.lead_with(regularities)
        self.table.lead_with(regularities)

    def say(self, text: str, role: str = "") -> None:
        self.story.setText(text)
        set_role(self.story, role)

    def _on_new_weights(self) -> None:
        self._name_weights()
        self.settings_changed.emit()

    def _name_weights(self) -> None:
        matches = [k for k, weights in enumerate(self._presets) if weights == self.table.weights()]
        if self.preset.currentIndex() not in matches:
            with QSignalBlocker(self.preset):
                self.preset.setCurrentIndex(matches[0] if matches else -1)

    def _step_box(self, number: int, size: float) -> QDoubleSpinBox:
        box = QDoubleSpinBox(decimals=1, prefix=f"Round {number}:  ", suffix=" %")
        box.setKeyboardTracking(False)
        box.setRange(100 * SMALLEST_STEP, 100 * LARGEST_STEP)
        box.setSingleStep(100 * size / 5)
        box.setValue(100 * size)
        box.setAccessibleName(f"Step size of round {number}")
        box.setToolTip("How far one step moves a vertex, as a share of the median line's length")
        box.valueChanged.connect(self.settings_changed)
        return box

    def _lay_out(self) -> None:
        self.story.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.story.setIndent(2)
        self.story.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        settings: list[QWidget] = []
        for name, chooser in (("Speed", self.speed), ("Weight update", self.method), ("Preset", self.preset)):
            chooser.setAccessibleName(name)
            chooser.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the window's one-key shortcuts go on working
            settings += [label(name, "muted"), chooser]
        choices = column(*settings, label("Step sizes", "muted"), *self.step_sizes, None, spacing=2)
        playing = column(self.transport, (self.plot, 1), spacing=2)
        telling = column(self.story, (row((self.table, 1), choices, spacing=12), 1), spacing=4)
        fill(self, row((playing, 3), (telling, 5), margin=8, spacing=12))
