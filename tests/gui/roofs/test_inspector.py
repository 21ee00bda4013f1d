import csv
import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QImage

from sketchapp.gui.commands import Command
from sketchapp.gui.roofs.file_types import is_roof_data
from sketchapp.gui.roofs.layers import Show
from sketchapp.gui.roofs.stage import Layout
from sketchapp.gui.roofs.state import Metric
from sketchapp.gui.shell.workspaces import INSPECTOR, WORKSPACES
from sketchapp.roofs.explanation import PREDICTED_COLOUR, TRUE_COLOUR
from sketchapp.roofs.metrics.costs import CostKind, CostPart
from tests.gui.conftest import User
from tests.roofs.houses import GABLE, GUESS, GUESS_HSS, GUESS_WED, SAMPLES, fields, obj

MAP = np.array([540_000, 6_600_000, 0])


def pixel_of(pane, point):
    return pane.project(pane.exhibit.frame.shown(np.array([point])))[0][0]


def middle(rectangle):
    return rectangle.center().toTuple()


def test_browsing_the_samples(window, settle, qtbot, tmp_path):
    window.show_workspace(INSPECTOR)
    inspector = settle()
    state, overview, user = inspector.state, inspector.overview, User(inspector.stage.pane)
    table = overview.table
    scores = [state.rows[name][0].values["hss"] for name in table.scenes.ids]
    assert scores[:-1] == sorted(scores[:-1])
    assert (state.scene_id, table.scenes.ids[-1]) == ("porch", "split-level")  # the worst, and the one left out
    assert float(overview.totals.item(0, 1).text()) == pytest.approx(np.mean(scores), abs=1e-4)
    assert "split-level" in overview.notices.toPlainText()

    user.type("Down")
    assert settle().panel.title.text() == "hip"
    remark = inspector.panel.mends[state.explanation.row.mends[0].blunder]
    promised = state.explanation.row.mends[0].hss
    remark.button.click()
    assert settle().panel.cards[Metric.HSS].score == pytest.approx(promised)
    user.type("Right")
    qtbot.waitUntil(lambda: state.is_current)
    assert inspector.panel.cards[Metric.HSS].score == state.rows["hip"][1].values["hss"]

    for action in inspector.stage.toggles.values():
        action.setChecked(True)
    inspector.stage.layouts[Layout.APART].trigger()
    left, right = inspector.stage.panes[:2]
    assert {"predicted tubes", "cloud", "cameras"} <= left.layers.keys()
    assert "predicted edges" not in right.layers
    assert "hip" in [key.text for key in inspector.stage.legend.keys]
    before = left.orbit
    user.drag((60, 200), (120, 220))
    assert right.orbit is left.orbit is not before
    inspector.stage.toggles[Show.TUBES].trigger()
    assert "predicted tubes" not in left.layers

    inspector.pictures.enlarge(1)
    qtbot.waitUntil(lambda: bool((large := inspector.pictures.large.picture) and large.pixels.shape == (336, 448, 3)))
    large = inspector.pictures.large
    user.on(large).move(large.pixel_at(4, 4))
    qtbot.waitUntil(lambda: large.readout.toPlainText().endswith(": unclassified"))
    user.type("Esc")
    assert inspector.stage.isVisible()

    overview.search.setText("unwelded")
    assert table.scenes.ids == ["gable"]
    user.type("Left")
    overview.tabs.setCurrentWidget(overview.histogram.page)
    qtbot.wait(50)  # to be laid out
    user.on(overview.histogram).click(overview.histogram.pixel_at(0.02, 1))
    assert table.scenes.ids == ["porch", "split-level"]
    overview.tabs.setCurrentWidget(overview.scatter.page)
    qtbot.wait(50)  # to be laid out
    user.on(overview.scatter).click(overview.scatter.pixel_at(*(row.values["hss"] for row in state.rows["garage"])))
    assert state.scene_id == "garage"
    inspector.export_table(tmp_path / "out.csv")
    qtbot.waitUntil((tmp_path / "out.csv").exists)
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["id"] for row in rows] == ["porch", "porch", "split-level", "split-level"]


def test_costs_and_what_if_in_map_coordinates(window, settle, qtbot, tmp_path, opengl):
    guess, truth = (side.moved(side.vertices + MAP) for side in (GUESS, GABLE))
    for name, side in ("mine.obj", guess), ("gt.obj", truth):
        (tmp_path / name).write_text(obj(side))
    window.open_files([tmp_path / "mine.obj", tmp_path / "gt.obj"])
    inspector = settle()
    state, pane, cards = inspector.state, inspector.stage.pane, inspector.panel.cards
    user = User(pane)
    assert (cards[Metric.HSS].score, cards[Metric.WED].score) == pytest.approx((GUESS_HSS, GUESS_WED), abs=1e-5)
    assert np.abs(pane.layers["true edges"].ends).max() < 10
    for side, row, colour in (truth, 2, TRUE_COLOUR), (guess, 5, PREDICTED_COLOUR):
        along = np.linspace(*side.vertices[side.edges[row]], 30)
        picture = pane.surface.grabFramebuffer()
        seen = [picture.pixelColor(QPoint(*pixel_of(pane, point).astype(int))).getRgb() for point in along]
        assert np.abs(np.subtract(seen, QColor(colour).getRgb())).max(axis=1).min() < 30

    user.click(pixel_of(pane, truth.vertices[3]))
    assert state.selected == CostPart(CostKind.TRUE_VERTEX, 3)
    assert "+0.1313  vertex insertion" in inspector.stage.readout.text()
    assert cards[Metric.WED].folded
    assert not inspector.registration.isVisible()
    user.on(cards[Metric.WED]).click((40, 15))
    assert cards[Metric.WED].caption == "The metric of 2024, made of:"
    qtbot.waitUntil(inspector.registration.isVisible)
    user.on(cards[Metric.WED]).click(middle(cards[Metric.WED].segment(2)))
    assert pane.layers["lit"].points == pytest.approx(pane.exhibit.truth.vertices[[3]])
    assert "ghost" in pane.layers
    inspector.registration.slider.setValue(0)
    assert inspector.registration.value.text() == "WED 0.752"
    assert pane.exhibit.frame.in_file(pane.exhibit.prediction.vertices) == pytest.approx(guess.vertices, abs=1e-6)

    user.type("Esc")
    user.type("W")
    user.drag(pixel_of(pane, guess.vertices[2]), pixel_of(pane, truth.vertices[2]) + 2)
    assert settle().state.explanation.row.values["corner_f1"] == pytest.approx(10 / 11)
    user.click(pixel_of(pane, state.prediction.vertices[[0, 0, 0, 2]].mean(axis=0)))
    assert state.selected == CostPart(CostKind.PREDICTED_EDGE, 5)
    user.type("Del")
    settle()
    user.type("A")
    user.click(pixel_of(pane, truth.vertices[3]))
    settle()
    user.click(pixel_of(pane, truth.vertices[2]))
    settle()
    user.click(pixel_of(pane, truth.vertices[[3, 4]].mean(axis=0)))
    assert settle().state.explanation.row.values["edge_f1"] == 1
    assert cards[Metric.HSS].change.startswith("+0.")
    for _ in range(5):
        user.type("Ctrl+Z")
    assert settle().panel.cards[Metric.HSS].score == pytest.approx(GUESS_HSS, abs=1e-5)
    user.type("Ctrl+Y")
    assert settle().state.explanation.row.values["corner_f1"] == pytest.approx(10 / 11)
    assert (tmp_path / "mine.obj").read_text() == obj(guess)

    inspector.export_figure(tmp_path / "figure.png")
    qtbot.waitUntil((tmp_path / "figure.png").exists)
    assert QImage(str(tmp_path / "figure.png")).width() > pane.width()
    window.show_workspace(WORKSPACES[0])
    assert not window.shell.actions[Command.UNDO].isEnabled()


def test_files_arrive_one_by_one_and_some_are_bad(window, settle, tmp_path):
    records = [{"order_id": "<b>a", **fields(GUESS, 100)}, {"order_id": "b", **fields(GUESS, np.nan)}]
    (tmp_path / "mine.json").write_text(json.dumps(records))
    (tmp_path / "truth.json").write_text(json.dumps([record | fields(GABLE, 100) for record in records]))
    (tmp_path / "bad.parquet").write_text("junk")
    window.open_files([tmp_path / "mine.json"])
    inspector = settle()
    assert inspector.state.contents.ids == ["<b>a", "b"]
    inspector.overview.table.choose("b")
    assert "vertex 0 is NaN" in settle().panel.problems.text()

    window.open_files([tmp_path / "truth.json"])
    assert "Is the unit right?" in settle().overview.notices.toPlainText()
    unit = inspector.overview.assumptions.boxes["unit"]
    unit.setCurrentText("cm")
    unit.activated.emit(unit.currentIndex())
    assert settle().state.scene_id == "b"
    inspector.overview.table.choose("<b>a")
    assert settle().panel.cards[Metric.HSS].score == pytest.approx(GUESS_HSS, abs=1e-5)

    window.open_files([tmp_path / "bad.parquet"])
    assert settle().state.contents.submissions == ["mine"]
    assert "bad.parquet" in window.shell.banner.message.text()


def test_drawings_are_left_to_the_sketch_workspace(tmp_path):
    (tmp_path / "flat.json").write_text('{"vertices": [[0, 0], [1, 1]], "edges": [[0, 1]]}')
    (tmp_path / "roof.json").write_text('{"vertices": [[0, 0, 0], [1, 1, 1]], "edges": [[0, 1]]}')
    assert not any(map(is_roof_data, [tmp_path / "flat.json", *(SAMPLES.parent / "examples").glob("*.json")]))
    assert all(map(is_roof_data, [tmp_path / "roof.json", tmp_path, *SAMPLES.iterdir()]))
