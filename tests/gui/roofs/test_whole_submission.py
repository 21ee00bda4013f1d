import json

import pytest
from PySide6.QtCore import Qt

from sketchapp.gui.roofs.messages import Request
from sketchapp.gui.shell.workspaces import INSPECTOR
from sketchapp.roofs.conventions import Conventions
from sketchapp.roofs.remedies.trial import Half
from sketchapp.roofs.review import Review
from sketchapp.roofs.study import open_study
from tests.gui.conftest import PATIENCE, User
from tests.roofs.houses import GABLE, GUESS, GUESS_HSS, SAMPLES, fields, obj


def click(widget):
    User(widget).click(widget.rect().center().toTuple())


def click_item(tree, text):
    (item,) = tree.findItems(text, Qt.MatchFlag.MatchExactly)
    User(tree.viewport()).click(tree.visualItemRect(item).center().toTuple())


def test_from_a_loss_to_its_scenes_and_a_saved_remedy(window, settle, qtbot, tmp_path, monkeypatch):
    def wait(condition):
        qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)
        qtbot.wait(30)  # to be laid out

    window.show_workspace(INSPECTOR)
    inspector = settle()
    state, table, gallery, remedies = inspector.state, inspector.overview.table, inspector.gallery, inspector.remedies
    inspector.tabs.setCurrentWidget(inspector.losses)
    inspector.views.setCurrentWidget(gallery)
    wait(lambda: inspector.losses.losses)
    click_item(inspector.losses.tree, "Corners misplaced")
    assert (table.scenes.ids, state.scene_id) == (["t-plan", "porch"], "t-plan")
    assert gallery.model().rowCount() == 2
    wait(lambda: ("first-try", "porch") in gallery.thumbnails)
    User(gallery.viewport()).click(gallery.visualRect(gallery.model().index(1, 0)).center().toTuple())
    assert state.scene_id == "porch"
    click(inspector.overview.narrowing)
    assert len(table.scenes.ids) == 10

    inspector.views.setCurrentIndex(0)
    inspector.tabs.setCurrentWidget(remedies)
    wait(remedies.list.isVisible)
    click_item(remedies.list, "Mend the offset (oracle)")
    wait(lambda: remedies.trial and state.is_remedy)
    assert remedies.here.text() == "This scene: HSS 0.000 → 0.513"
    assert not remedies.save.isEnabled()

    click_item(remedies.list, "Count edges from 0")
    wait(lambda: remedies.trial)
    click(remedies.keep)
    wait(remedies.clear.isVisible)
    assert remedies.caption.text() == "Kept: Count edges from 0. Try another on top."
    click_item(remedies.list, "Weld")
    wait(lambda: remedies.trial)
    assert remedies.slider.value() == remedies.trial.best
    remedies.slider.setValue(2)
    held_out, promised = (remedies.trial.outcome(half) for half in (Half.HELD_OUT, Half.ALL))
    assert remedies.scores.text() == f"{held_out.before:.4f} → {held_out.after:.4f}"
    monkeypatch.setattr(remedies, "_ask_where", lambda name, kind, suffix, *others: tmp_path / f"{name}.{suffix}")
    remedies.save.click()
    wait(window.shell.banner.isVisible)
    assert window.shell.banner.message.text().endswith("after zero-based, weld=0.125.")
    scenes = Review(open_study(tmp_path / "first-try-remedied.json", SAMPLES / "scenes.parquet")).scenes
    assert sum(row.values["hss"] for (row,) in scenes) / 10 == pytest.approx(promised.after)

    remedies.try_all.click()
    remedies.progress.cancel.click()
    assert not remedies.trying.busy
    assert [item.text(1) for item in remedies.items.values()].count("…") == 0


def test_a_submission_among_its_scenes_and_a_threshold_of_ones_own(window, settle, qtbot, tmp_path):
    folder, name = tmp_path / "scenes", "1000000000_tallinn_0042"
    folder.mkdir()
    (folder / f"{name}.obj").write_text(obj(GABLE))
    inspector = window.show_workspace(INSPECTOR)
    inspector.state.open(Request(truth=(folder,)))
    assert not any(card.isVisible() for card in settle().panel.cards.values())
    assert inspector.overview.totals.rowCount() == 0
    table = inspector.overview.table
    assert table.columnWidth(0) >= table.sizeHintForColumn(0)
    assert inspector.panel.title.text() == name
    assert inspector.panel.title.width() >= inspector.panel.title.fontMetrics().horizontalAdvance(name)

    (folder / "0.json").write_text(json.dumps([{"order_id": name, **fields(GUESS)}]))
    window.open_files([folder / "0.json"])
    assert settle().state.rows[name][0].values["hss"] == pytest.approx(GUESS_HSS, abs=1e-6)
    assert inspector.state.contents.conventions == Conventions()
    inspector.overview.assumptions.threshold.setValue(1)
    assert settle().state.rows[name][0].values["corner_f1"] == pytest.approx(10 / 11)
