import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from sketchapp.document import edits
from sketchapp.document.document import Document
from sketchapp.geometry.drawing import Drawing
from sketchapp.gui.climb.mode import MOVED, PICKED
from sketchapp.gui.climb.table import OTHERS, SHARE, Column
from sketchapp.gui.commands import Command
from sketchapp.hillclimb.settings import PRESETS, Regularity
from tests.known_solids import box, polygon, prism

BOX = Document.from_drawing(Drawing.checked(box().drawn().vertices * 100, box().edges))


@pytest.fixture
def climbed(qtbot, sketch):
    def climbed():
        qtbot.waitUntil(lambda: not sketch.mode.job.busy, timeout=180_000)
        return sketch.mode.runs

    return climbed


@pytest.fixture
def mode(sketch, climbed):
    sketch.session.open(BOX)
    sketch.set_mode(Command.CLIMB)
    climbed()
    return sketch.mode


def depths(view):
    return view.model.solid.vertices[:, 2].tolist()


def test_playing_shows_only_real_steps_and_ends_on_the_solid(mode, sketch, qtbot):
    trace, seen = mode.runs[0].trace, {}
    mode.player.changed.connect(lambda: seen.update({mode.player.step: depths(sketch.stage.view)}))
    assert mode.player.playing
    mode.panel.speed.setCurrentText("250 steps/s")
    qtbot.waitUntil(lambda: not mode.player.playing, timeout=20_000)
    assert len(seen) > 2
    assert all(shown == trace[number].depths.tolist() for number, shown in seen.items())
    assert depths(sketch.stage.view) == BOX.solve("adaptive").vertices[:, 2].tolist()


def test_stepping_shows_the_move_and_weights_but_keeps_the_finished_solid_for_export(mode, sketch, user):
    trace = mode.runs[0].trace
    user.type("Home")
    user.type("/")
    assert mode.player.playing
    user.type("Home")
    assert not any(depths(sketch.stage.view))
    for key in "...,":
        user.type(key)
    assert mode.player.step == mode.panel.transport.scrubber.value() == 2
    assert sketch.session.lights[MOVED].vertices == (trace[2].move.vertex,)
    assert mode.panel.table.item(0, Column.IN_FORCE).text() == f"{trace[2].weights[0]:.3g}"
    payer = Regularity(trace[2].gains.argmax())
    assert payer.label.lower() in mode.panel.story.text().lower()
    assert mode.panel.table.item(payer, Column.GAIN).data(SHARE) > 0
    assert sketch.session.model.solid.vertices[:, 2].tolist() == trace[-1].depths.tolist()
    mode.panel.transport.scrubber.setValue(9)
    sketch.shell.actions[Command.FLIP].trigger()
    assert depths(sketch.stage.view) == (-trace[9].depths).tolist()


def test_clicking_a_regularity_lights_its_lines_and_clicking_again_does_not(mode, sketch, user):
    table = mode.panel.table
    assert sum(map(table.isRowHidden, Regularity)) == 6
    user.on(table.viewport()).click(table.visualItemRect(table.item(OTHERS, Column.NAME)).center().toTuple())
    assert not any(map(table.isRowHidden, Regularity))
    row = table.item(Regularity.LINE_VERTICALITY, Column.NAME)
    table.scrollToItem(row)
    pixel = table.visualItemRect(row).center().toTuple()
    user.on(table.viewport()).click(pixel)
    assert set(sketch.session.lights[PICKED].edges) == {(0, 4), (1, 5), (2, 6), (3, 7)}
    user.on(table.viewport()).click(np.add(pixel, [20, 0]))
    assert not sketch.session.lights[PICKED].edges


def test_a_new_weight_carries_on_from_the_step_on_show_and_restart_goes_back_to_flat(mode, sketch, climbed):
    before, panel = mode.runs[0].trace, mode.panel
    mode.player.seek(7)
    panel.table.boxes[Regularity.ISOMETRY].setValue(900)
    after = climbed()[0].trace
    assert (mode.player.step, mode.player.playing, panel.preset.currentIndex()) == (7, False, -1)
    assert depths(sketch.stage.view) == after[7].depths.tolist() == before[7].depths.tolist()
    assert after[7].weights[Regularity.ISOMETRY] == pytest.approx(15 * before[7].weights[Regularity.ISOMETRY])
    assert sketch.session.current_model.solid.vertices[:, 2].tolist() == after[-1].depths.tolist()
    assert (np.diff(panel.plot.total.yData) < 0).all()
    panel.transport.restart.trigger()
    again = climbed()[0].trace
    assert mode.player.playing
    assert again[-1].depths.tolist() == BOX.solve("adaptive", weights={"isometry": 900}).vertices[:, 2].tolist()


def test_dragging_a_corner_carries_on_from_the_solid(mode, sketch, climbed, user, qtbot):
    before = mode.runs[0].trace
    user.type("End")
    sketch.shell.actions[Command.SELECT_TOOL].trigger()
    corner = sketch.canvas.page.vertex_pixels()[0]
    user.trace(corner + np.linspace([0, 0], [-30, 24], 6))
    run = climbed()[0]
    assert run.model.solid.vertices[:, :2].tolist() == sketch.session.document.drawing().vertices.tolist()
    assert sketch.session.document != BOX
    assert run.trace.moved[: len(before) - 1].tolist() == before.moved.tolist()
    assert len(before) - 1 <= mode.player.step < run.last
    assert mode.player.playing


def test_side_by_side_starts_both_methods_from_flat(mode, sketch, climbed):
    mode.player.seek(7)
    mode.panel.preset.setCurrentText("Learning 2")
    mode.panel.method.setCurrentText("Side by side")
    adaptive, fixed = climbed()
    assert (adaptive.adaptive, tuple(fixed.trace.weights[0])) == (True, PRESETS["learning-2"])
    mode.player.seek(mode.player.last)
    assert sketch.stage.other_view.isVisible()
    assert depths(sketch.stage.other_view) == BOX.solve("fixed", weights="learning-2").vertices[:, 2].tolist()
    mode.panel.step_sizes[0].setValue(12.5)
    assert climbed()[1].trace.distances[: fixed.last].tolist() == fixed.trace.distances.tolist()


def test_a_large_climb_plays_while_it_is_computed_and_is_exported_only_when_finished(mode, sketch, climbed):
    large, seen = Document.from_drawing(prism(polygon(70, 300), 0, 300).drawn()), []
    export = sketch.shell.actions[Command.EXPORT]
    mode.job.yielded.connect(lambda _: seen.append((mode.player.last, mode.player.playing, export.isEnabled())))
    sketch.session.open(large)
    sketch.set_mode(Command.CLIMB)
    run = climbed()[0]
    assert seen[0][0] < run.last / 5
    assert seen[0][1:] == (True, False)
    assert export.isEnabled()
    assert run.trace[-1].depths.tolist() == run.model.solid.vertices[:, 2].tolist()
    assert sketch.session.current_model is run.model


def test_other_lines_start_from_flat_and_leaving_puts_out_the_lights(mode, sketch, climbed):
    mode.player.seek(7)
    sketch.session.commit(edits.erase(BOX, frozenset({0}), frozenset()), "Delete")
    run = climbed()[0]
    assert (run.model.solid.status, mode.player.playing) == ("incomplete", False)
    assert run.trace[-1].depths.tolist() == sketch.session.document.solve("adaptive").vertices[:, 2].tolist()
    sketch.set_mode(Command.EXACT)
    assert not any(light.vertices or light.edges for light in sketch.session.lights.values())


def test_a_drawing_past_the_limit_is_refused_without_a_dialog(mode, sketch, climbed):
    zigzag = Drawing.checked([[k, 9 * (k % 2)] for k in range(1002)], [[k, k + 1] for k in range(1001)])
    sketch.session.commit(Document.from_drawing(zigzag), "Draw")
    assert climbed() == []
    assert "limit is 1,000" in mode.panel.story.text()


def test_the_plot_seeks_reads_out_and_zooms(mode, user, qtbot):
    plot, last = mode.panel.plot, mode.player.last
    assert plot.box.viewRange()[0][1] < last  # it opens out a round at a time
    user.type("End")
    pointer = user.on(plot)
    pointer.click(plot.pixel_at(last // 2, 0))
    assert (mode.player.playing, mode.player.step) == (False, last // 2)
    qtbot.wait(20)  # pyqtgraph drops moves that come too quickly
    pointer.move(plot.pixel_at(5, 0))
    assert plot.readout.textItem.toPlainText().startswith("Step 5,")
    QTest.wheelEvent(pointer.window, pointer._place(plot.pixel_at(5, 0)), QPoint(0, 360))
    assert np.ptp(plot.box.viewRange()[0]) < last / 2
    QTest.mouseDClick(pointer.window, Qt.MouseButton.LeftButton, pos=pointer._place(plot.pixel_at(5, 0)))
    assert np.ptp(plot.box.viewRange()[0]) > last


def test_hidden_lines_that_were_left_out_are_inferred_for_the_climb(sketch, climbed, example, user):
    whole = example["Box"]
    front = Document.from_drawing(
        edits.erase(whole, lines=[k for k, line in whole.lines.items() if line.hidden]).drawing()
    )
    sketch.session.open(front)
    sketch.set_mode(Command.CLIMB)
    solid = climbed()[0].model.solid
    assert (sketch.side.verdict.title.text(), len(solid.faces), len(solid.inferred)) == ("A likeness", 6, 3)
    user.type("Shift+A")
    assert sketch.session.document.drawing().hidden.sum() == 3
    assert climbed()[0].model.solid.vertices == pytest.approx(solid.vertices)
