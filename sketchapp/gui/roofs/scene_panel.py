"""The right of the workspace: the scene's scores, what they are made of, and how to mend them."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from sketchapp.gui.roofs.cost_card import CostCard
from sketchapp.gui.roofs.messages import Unscored
from sketchapp.gui.roofs.state import InspectorState, Metric
from sketchapp.gui.widgets import counted, label, plain_tip, set_role, swatch
from sketchapp.roofs.explanation import STAGES, TERM_COLOURS, Explanation
from sketchapp.roofs.metrics.costs import CostPart
from sketchapp.roofs.report import MEASURES
from sketchapp.roofs.results import Blunder, Standing

COSTLIEST = 5
FACTS = {
    "WED with no pre-registration": ("wed_unregistered",),
    "Reprojected into the views": ("reprojected",),
    "Corner P, R, F1": ("corner_precision", "corner_recall", "corner_f1"),
    "Edge P, R, F1": ("edge_precision", "edge_recall", "edge_f1"),
}
UNSCORED = "Loading the metrics. After installing or updating they are compiled too, which takes a few seconds."
NO_SUBMISSION = "No predictions are open. Open some, or make them in the Predict tab."
STANDINGS = {
    Standing.MISSING: "No prediction. It counts as an empty one.",
    Standing.INVALID: "The prediction is invalid, and counts as an empty one:",
    Standing.NO_TRUTH: "No truth, so the prediction is only checked and shown.",
}


class Remark(QFrame):
    """A sentence with a button under it."""

    def __init__(self, action: str) -> None:
        super().__init__()
        set_role(self, "floating")
        self.title, self.text, self.button = label("", "heading"), label(wrap=True), QPushButton(action)
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        set_role(self.button, "small")
        top, column = QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.title, 1)
        top.addWidget(self.button)
        column.setContentsMargins(12, 7, 8, 8)
        column.setSpacing(3)
        column.addLayout(top)
        column.addWidget(self.text)


class ScenePanel(QScrollArea):
    def __init__(self, state: InspectorState) -> None:
        super().__init__(widgetResizable=True)
        self._state = state
        self._parts: list[CostPart] = []
        self._shown: object = None
        self.title, self.counts, self.problems = (
            label("", "title"),
            label("", "muted", wrap=True),
            label("", "warning", wrap=True),
        )
        self.what_if = Remark("Revert")
        self.mends = {blunder: Remark("Try It") for blunder in Blunder}
        self.cards = {metric: CostCard(metric.name) for metric in Metric}
        self.corrected = QCheckBox()
        self.costliest, self.costliest_title = QTreeWidget(), label("", "heading")
        self.facts = {title: label() for title in FACTS}
        self._scores = QWidget()
        self._lay_out()
        self.what_if.button.clicked.connect(state.revert)
        self.corrected.clicked.connect(lambda on: state.focus(Metric.WED, corrected=on))
        self.costliest.itemClicked.connect(
            lambda item: state.select(self._parts[self.costliest.indexOfTopLevelItem(item)])
        )
        for metric, card in self.cards.items():
            card.chosen.connect(partial(self._choose, metric))
        for blunder, remark in self.mends.items():
            remark.button.clicked.connect(lambda _=False, blunder=blunder: self._mend(blunder))
        state.opened.connect(self._reset)
        state.changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._entitle()

    def _entitle(self) -> None:
        """A long id is set smaller, and only then shortened."""
        name, room = self._state.explanation.row.id if self._state.explanation else "", self.width() - 36
        for role in "title", "heading":
            set_role(self.title, role)
            if self.title.fontMetrics().horizontalAdvance(name) <= room:
                break
        self.title.setText(self.title.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, room))
        self.title.setToolTip(plain_tip(name))

    def _choose(self, metric: Metric, term: str | None) -> None:
        self._state.focus(metric, term, corrected=self._state.corrected and metric is Metric.WED)

    def _mend(self, blunder: Blunder) -> None:
        if self._state.is_settled and self._state.explanation:
            self._state.edit(next(mend.mended for mend in self._state.explanation.row.mends if mend.blunder is blunder))

    def _reset(self) -> None:
        self._cards.insertWidget(0, self.cards[self._state.metric])
        self._cards.insertWidget(self._cards.indexOf(self.cards[Metric.WED]) + 1, self.corrected)

    def _refresh(self) -> None:
        state, explanation = self._state, self._state.explanation
        self._content.setVisible(explanation is not None)
        if explanation is None:
            return
        row = explanation.row
        self._entitle()
        prediction, truth = explanation.prediction, explanation.truth
        counts = f"{counted(len(prediction.vertices), 'vertex', 'vertices')}, {counted(len(prediction.edges), 'edge')}"
        if len(truth.vertices) and not (row.submission or len(prediction.vertices)):
            counts = (
                f"{counted(len(truth.vertices), 'true vertex', 'true vertices')}, {counted(len(truth.edges), 'edge')}"
            )
        elif len(truth.vertices):
            counts += f" (true: {len(truth.vertices)}, {len(truth.edges)})"
        elif state.scene:
            seen = f"{counted(len(state.scene.cloud.points), 'point')} drawn, {counted(len(state.scene.views), 'view')}"
            counts = f"{counts}\n{seen}" if row.submission or len(prediction.vertices) else seen
        self.counts.setText(counts)
        standing = STANDINGS.get(row.standing, "") if row.submission else NO_SUBMISSION
        if isinstance(explanation, Unscored):
            standing = UNSCORED
        _say(
            self.problems,
            " ".join(filter(None, [standing, *row.problems, *(state.scene.problems if state.scene else ())])),
        )
        self.what_if.setVisible(bool(state.edits.done))
        self.what_if.title.setText(f"What if: {counted(len(state.edits.done), 'edit')}")
        mends = {mend.blunder: mend for mend in row.mends}
        for blunder, remark in self.mends.items():
            if not state.dragged:
                remark.setVisible(blunder in mends)
            if blunder in mends:
                remark.text.setText(f"{mends[blunder].advice} {mends[blunder].outcome}".strip())
        self._scores.setVisible(explanation.hss is not None)
        if explanation.hss is not None:
            self._show_scores(explanation)
            self._list_costliest(explanation)

    def _show_scores(self, explanation: Explanation) -> None:
        state = self._state
        filed = next(
            (row.values for row in state.rows.get(explanation.row.id, []) if row.submission == state.submission), {}
        )
        is_edited = bool(state.edits.done or state.dragged)
        values = explanation.row.values if is_edited else {**filed, **explanation.row.values}
        for metric, card in self.cards.items():
            account = state.account(explanation, metric)
            assert account is not None
            card.score, card.terms, card.active = values[metric.value], account.terms, metric is state.metric
            card.fold(not card.active and metric.value != state.contents.conventions.ranking)
            card.whole = 1.0 if metric is Metric.HSS else max(account.total, 1.0)
            card.lit = state.lit if card.active else None
            change = card.score - filed.get(metric.value, card.score)
            card.change = f"{change:+z.3f}" if is_edited else ""
            card.caption = self._caption(metric, account.total)
            card.setAccessibleDescription(f"{card.score:.3f}")
            card.update()

        self.cards[Metric.HSS].aside = f"F1 {values['corner_f1']:.2f}  IoU {values['edge_iou']:.2f}"
        self.cards[Metric.WED].aside = f"one-line {values['wed_one_line']:.3f}"
        gap = values["wed_corrected"] - values["wed"]
        is_folded = self.cards[Metric.WED].folded
        self._facts.setRowVisible(0, not is_folded)
        self.corrected.setVisible(not is_folded and (abs(gap) > 1e-9 or state.corrected))
        self.corrected.setText(f"Corrected WED {values['wed_corrected']:.3f}  ({gap:+.3f})")
        with QSignalBlocker(self.corrected):
            self.corrected.setChecked(state.corrected)
        for title, keys in FACTS.items():
            self.facts[title].setText("  ".join(MEASURES[key].text(values.get(key)) for key in keys))

    def _caption(self, metric: Metric, total: float) -> str:
        state = self._state
        if metric is Metric.HSS:
            return f"The missing {total:.3f} is lost to:"
        if state.metric is Metric.WED and state.corrected:
            return f"Corrected, it is {total:.3f}:"
        if state.metric is Metric.WED and state.stage < STAGES:
            return f"{state.stage / STAGES:.0%} pre-registered, it is {total:.3f}:"
        is_official = state.contents.conventions.ranking == "wed"
        return "The leaderboard's number, made of:" if is_official else "The metric of 2024, made of:"

    def _list_costliest(self, explanation: Explanation) -> None:
        state = self._state
        account = state.account(explanation)
        assert account is not None
        if (shown := (account, state.lit)) != self._shown:
            self._shown = shown
            listed = [item for item in account.costliest() if state.lit in (None, item[1].name)][:COSTLIEST]
            self._parts = [part for part, _, _ in listed]
            self.costliest_title.setText(f"Costliest in {state.lit or state.metric.name}")
            self.costliest.clear()
            for part, term, cost in listed:
                item = QTreeWidgetItem(self.costliest, [explanation.describe(part), f"{cost:.3f}"])
                item.setIcon(0, swatch(TERM_COLOURS[term.name]))
                item.setToolTip(0, term.name.capitalize())
                item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self.costliest.setFixedHeight(max(self.costliest.sizeHintForRow(0), 0) * len(listed) + 2)
        for number, part in enumerate(self._parts):
            if entry := self.costliest.topLevelItem(number):
                entry.setSelected(part == state.selected)

    def _lay_out(self) -> None:
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * 38)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.title.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.what_if.text.setText("The file is untouched, and the table keeps its scores.")
        self.cards[Metric.WED].setToolTip(f"One-line: {MEASURES['wed_one_line'].meaning}.")
        self.corrected.setToolTip(
            "The official code can count a reversed edge as another edge, and can measure a deleted edge between the"
            " wrong vertices. Tick to see the terms without these faults."
        )
        self.corrected.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tree = self.costliest
        tree.setColumnCount(2)
        tree.setHeaderHidden(True)
        tree.setRootIsDecorated(False)
        tree.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        tree.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        tree.header().setStretchLastSection(False)
        tree.header().setSectionResizeMode(0, tree.header().ResizeMode.Stretch)
        tree.header().setSectionResizeMode(1, tree.header().ResizeMode.ResizeToContents)
        set_role(tree, "dense")

        self._facts = facts = QFormLayout()
        facts.setVerticalSpacing(3)
        for title, value in self.facts.items():
            value.setAlignment(Qt.AlignmentFlag.AlignRight)
            row = QHBoxLayout()
            row.addWidget(name := label(title, "muted"))
            row.addWidget(value, 1)
            name.setToolTip("\n".join(MEASURES[key].meaning for key in FACTS[title]))
            facts.addRow(row)
        self._cards = QVBoxLayout(self._scores)
        self._cards.setContentsMargins(0, 0, 0, 0)
        for widget in (*self.cards.values(), self.corrected, self.costliest_title, tree):
            self._cards.addWidget(widget)
        self._cards.addLayout(facts)

        self._content = QWidget()
        column = QVBoxLayout(self._content)
        column.setContentsMargins(12, 10, 12, 10)
        for widget in (self.title, self.counts, self.problems, *self.mends.values()):
            column.addWidget(widget)
        column.addWidget(self.what_if)
        column.addWidget(self._scores)
        column.addStretch()
        for blunder, remark in self.mends.items():
            remark.title.setText(blunder.capitalize())
            set_role(remark, "caution")
        self.setWidget(self._content)


def _say(widget: QLabel, text: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))
