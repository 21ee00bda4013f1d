import pickle

import numpy as np
import pytest
from PySide6.QtCore import Qt

from sketchapp.formats.weights_json import read_weights
from sketchapp.gui.lab import tasks
from sketchapp.gui.shell.workspaces import LAB
from sketchapp.learn.events import Generation
from sketchapp.learn.plan import Plan

PATIENCE = 180_000


@pytest.fixture
def lab(window, sketch, qtbot):
    lab = window.show_workspace(LAB)
    qtbot.waitUntil(lambda: lab.projector.document is not None, timeout=PATIENCE)
    return lab


@pytest.fixture
def learner(lab):
    lab.tabs.setCurrentIndex(1)
    return lab.learner


@pytest.fixture
def click(qtbot):
    return lambda button: qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def test_a_turned_view_reaches_the_canvas_and_its_error_follows_the_climb(window, sketch, user, lab, qtbot, click):
    projector = lab.projector
    before = projector.document
    user.on(projector.view).drag((100, 100), (125, 110))
    projector.dashes.setChecked(True)
    click(projector.send)
    qtbot.waitUntil(lambda: window.workspace is sketch)
    truth = np.array(list(sketch.session.document.truth.values()))
    seen = projector.exhibit.model.solid.vertices @ projector.view.orbit.rotation.T
    assert truth / np.linalg.norm(truth) == pytest.approx(seen / np.linalg.norm(seen))
    assert sketch.session.document.truth != before.truth
    assert sketch.session.document.drawing().hidden.sum() == 3

    user.type("C")
    qtbot.waitUntil(lambda: bool(sketch.mode.runs), timeout=PATIENCE)
    errors = []
    for step in (0, sketch.mode.player.last):
        sketch.mode.player.seek(step)
        errors.append(float(sketch.stage.truth.figure.text().rstrip("%")))
    assert sketch.stage.truth.isVisible()
    assert errors[1] < errors[0] / 3


def test_a_folder_adds_its_solids_and_names_the_rest(window, lab, qtbot, tmp_path):
    tetrahedron = "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\n"
    (tmp_path / "open.obj").write_text(tetrahedron)
    (tmp_path / "shard.obj").write_text(tetrahedron + "f 3 1 4\n")
    lab.add_objects(tmp_path)
    qtbot.waitUntil(lambda: lab.projector.name.text() == "Shard", timeout=PATIENCE)
    assert "open.obj: it is open" in window.shell.banner.message.text()


def test_a_run_is_shown_compared_and_applied(window, sketch, learner, qtbot, click, small_objects):
    learner.run(Plan(generations=3, training_views=1, objects=(small_objects,), shipped=False))
    assert learner.controls.start.text() == "Stop"
    results = learner.results
    qtbot.waitUntil(lambda: results.comparison is not None, timeout=PATIENCE)
    assert learner.fitness.curves["evolution"].shape == (3, 3)
    assert learner.population.generation.population.shape == (20, 12)
    row = results.table.currentItem()
    assert [caption.text() for caption in results.captions[1:]] == [
        f"Manual: error {row.text(1)}",
        f"Learned: error {row.text(2)}",
    ]
    truth, _, learned = (view.model.solid.vertices for view in results.views)
    assert np.linalg.norm(learned - truth, axis=1).sum() == pytest.approx(row.keys[2], abs=1e-4)

    click(learner.controls.apply)
    assert window.workspace is sketch
    assert sketch.mode.panel.choices()[0].weights == learner.best.weights
    assert sketch.mode.panel.preset.currentText() == "Lab 1, seed 0"


def test_weights_save_and_load_as_presets_and_damaged_files_are_left(window, sketch, learner, tmp_path):
    weights, damaged = tuple(range(1, 13)), tmp_path / "damaged.json"
    learner.job.yielded.emit([Generation("evolution", 1, 1, np.array([weights]), np.ones(1), weights, 1.0)])
    damaged.write_text('{"weights": [1, 2')
    for act in (learner.save_to, learner.load):
        window.shell.banner.message.clear()
        act(damaged)
        assert "damaged.json: not a file of weights" in window.shell.banner.message.text()
    assert damaged.read_text() == '{"weights": [1, 2'

    learner.save_to(tmp_path / "mine.json")
    assert read_weights(tmp_path / "mine.json") == weights
    learner.load(tmp_path / "mine.json")
    assert sketch.mode.panel.preset.currentText() == "mine"
    assert sketch.mode.panel.choices()[0].weights == weights


def test_added_objects_bring_no_mesh_library_into_the_window(tmp_path):
    (tmp_path / "shard.obj").write_text("v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n")
    assert b"trimesh" not in pickle.dumps(tasks.list_objects((tmp_path,)))
