import json

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from sketchapp.gui.commands import Command
from sketchapp.gui.roofs.messages import COUNTS, Request
from sketchapp.gui.shell import saving
from sketchapp.gui.shell.saving import Button
from sketchapp.gui.shell.workspaces import INSPECTOR, SKETCH
from sketchapp.roofs.predictors.methods import Colmap, OneLine
from sketchapp.roofs.simulator.scenes import Simulation
from tests.gui.conftest import PATIENCE, User
from tests.roofs.simulated import SMALL


def click(widget, place=None):
    User(widget).click((place or widget.rect()).center().toTuple())


def test_a_dropped_cloud_opens_roofs(window, qtbot, tmp_path):
    np.savetxt(path := tmp_path / "barn.xyz", np.random.default_rng(0).uniform(0, 9, (50, 3)))
    data, none = QMimeData(), Qt.KeyboardModifier.NoModifier
    data.setUrls([QUrl.fromLocalFile(path)])
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, Qt.MouseButton.NoButton, none))
    state = window.workspace.state
    qtbot.waitUntil(lambda: bool(state.scene and state.scene.id == "barn"), timeout=3 * PATIENCE)
    assert len(state.scene.cloud.points) == 50


def test_the_roof_of_a_scan_is_saved_as_obj(window, qtbot, tmp_path, monkeypatch):
    x, y = np.random.default_rng(0).uniform(0, [10, 8], (900, 2)).T
    np.savetxt(path := tmp_path / "barn.xyz", np.column_stack([x, y, 8 - 0.7 * abs(y - 4)]))
    monkeypatch.setattr(saving, "_ask", lambda parent, title, types, suggestion: tmp_path / suggestion.name)
    inspector = window.show_workspace(INSPECTOR)
    state, panel = inspector.state, inspector.predicting
    inspector.open_files([path])
    inspector.tabs.setCurrentWidget(panel)
    qtbot.waitUntil(lambda: bool(state.scene and state.scene.id == "barn"), timeout=PATIENCE)
    assert [name for name, box in panel.form.numbers.items() if box.isVisible()] == ["confidence"]
    steps = [
        (panel.run_one, lambda: panel.trial, "barn-roof.obj"),
        (panel.run_all, lambda: state.submission, "roofs.obj"),
    ]
    for button, outcome, name in steps:
        button.click()
        qtbot.waitUntil(lambda outcome=outcome: bool(outcome()), timeout=PATIENCE)
        window.shell.actions[Command.SAVE].trigger()
        qtbot.waitUntil((tmp_path / name).exists, timeout=PATIENCE)
        assert (tmp_path / name).read_text().count("\nl ") == 7


def test_predicting_one_scene_and_then_all(window, qtbot, tmp_path, monkeypatch):
    def wait(condition):
        qtbot.waitUntil(lambda: bool(condition()), timeout=3 * PATIENCE)

    inspector = window.show_workspace(INSPECTOR)
    state, panel, pane = inspector.state, inspector.predicting, inspector.stage.pane
    state.open(Request(truth=(Simulation(seed=4, **SMALL).write(tmp_path, 2),)))
    wait(lambda: state.is_settled and state.scene and not state.scoring.busy)
    click(inspector.tabs.tabBar(), inspector.tabs.tabBar().tabRect(inspector.tabs.indexOf(panel)))
    wait(panel.run_one.isVisible)
    click(panel.run_one)
    wait(lambda: panel.trial)
    fused, first = panel.trial.scores["hss"], state.scene_id
    assert fused > 0.5
    assert f"{fused:.3f}" in panel.scores.text()
    assert len(pane.layers["preview points"].points) == len(panel.trial.prediction.wireframe.vertices)

    panel.chooser.setCurrentText("colmap")
    wait(lambda: not panel.trying.busy)
    qtbot.wait(20)
    click(panel.stages.viewport(), panel.stages.visualItemRect(panel.stages.topLevelItem(0)))
    selected = len(pane.layers["preview points"].points)
    panel.form.numbers["label_distance"].setValue(100)
    assert panel.method == Colmap(label_distance=100)
    wait(lambda: not panel.trying.busy)
    assert panel.stages.currentItem().text(0) == "Selected points"
    assert len(pane.layers["preview points"].points) > selected

    panel.chooser.setCurrentText("one-line")
    panel.form.words["n"].setCurrentText("true count (oracle)")
    assert panel.method == OneLine("true")
    wait(lambda: "oracle" in panel.scores.text())
    oracle = panel.trial.scores["wed"]
    plot = inspector.overview.one_line
    inspector.overview.tabs.setCurrentWidget(plot.page)
    wait(lambda: plot.own is not None and plot.mean)
    assert (COUNTS[np.argmin(plot.own)], plot.own.min()) == (len(state.scene.truth.vertices), pytest.approx(oracle))

    panel.chooser.setCurrentText("fused")
    wait(lambda: not panel.trying.busy)
    qtbot.wait(20)
    click(panel.run_all)
    wait(lambda: state.submission == "fused (new)" and len(state.rows) == 2 and state.is_settled)
    assert state.rows[first][0].values["hss"] == pytest.approx(fused)
    assert "preview" not in pane.layers

    monkeypatch.setattr(panel, "_ask_where", lambda name, kind, suffix, *others: tmp_path / f"{name}.{suffix}")
    click(panel.save)
    wait((tmp_path / "submission.json").exists)
    assert [row["order_id"] for row in json.loads((tmp_path / "submission.json").read_text())] == state.contents.ids

    state.open(Request(truth=state.contents.request.truth, unit="cm", made=("fused (new)",)))
    wait(lambda: state.contents.conventions.unit == "cm")
    assert state.contents.submissions == [""]  # they were made for another unit


def test_unsaved_predictions_are_never_dropped_unasked(window, qtbot, tmp_path, monkeypatch, answer):
    def wait(condition):
        qtbot.waitUntil(lambda: bool(condition()) and not state.opening.busy, timeout=PATIENCE)

    inspector = window.show_workspace(INSPECTOR)
    state, panel, unit = inspector.state, inspector.predicting, inspector.overview.assumptions.boxes["unit"]
    wait(lambda: state.contents.ids)
    panel.chooser.setCurrentText("one-line")
    panel.run_all.click()
    wait(lambda: state.contents.request.made)
    made = state.submission
    assert window.isWindowModified()

    answer(Button.Cancel)
    window.show_workspace(SKETCH)
    assert not window.close()
    assert window.workspace is inspector
    unit.setCurrentText("cm")
    unit.activated.emit(unit.currentIndex())
    wait(lambda: True)
    assert (state.submission, unit.currentText()) == (made, "m")

    answer(Button.Save)
    monkeypatch.setattr(panel, "_ask_where", lambda *_: tmp_path / "absent" / "mine.json")
    assert not window.close()
    monkeypatch.setattr(panel, "_ask_where", lambda *_: tmp_path / "mine.json")
    assert window.close()
    assert len(json.loads((tmp_path / "mine.json").read_text())) == 10


def test_predicting_carries_on_after_a_crash(open_window, qtbot):
    def predict_all(window):
        inspector = window.show_workspace(INSPECTOR)
        state, panel, reports = inspector.state, inspector.predicting, []
        qtbot.waitUntil(lambda: bool(state.contents.ids) and not state.opening.busy, timeout=PATIENCE)
        panel.batch.yielded.connect(reports.extend)
        panel.chooser.setCurrentText("one-line")
        panel.run_all.click()
        qtbot.waitUntil(lambda: bool(state.contents.request.made) and not state.opening.busy, timeout=PATIENCE)
        state.unsaved.clear()
        return inspector, reports

    crashed, first = predict_all(open_window())
    crashed.state.worker.stop()
    journal = first[0].journal
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:3]) + b'["half a li')

    inspector, second = predict_all(open_window())
    assert (first[0].done, second[0].done, second[-1].done) == (0, 3, 10)
    inspector.shut()
    assert not journal.exists()
