import numpy as np
import pytest

from sketchapp.document import edits
from sketchapp.document.document import Document
from sketchapp.geometry.drawing import Drawing
from sketchapp.gui.climb.mode import MOVED, PICKED
from sketchapp.gui.climb.table import Column
from sketchapp.gui.commands import Command
from sketchapp.hillclimb.settings import PRESETS, Regularity
from tests.known_solids import box

BOX = Document.from_drawing(Drawing.checked(box().drawn().vertices * 100, box().edges))


@pytest.fixture
def climbed(qtbot, sketch):
    def climbed():
        qtbot.waitUntil(lambda: not sketch.mode.job.busy, timeout=180_000)
        return sketch.mode.climbs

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
    trace, seen = mode.climbs.runs[0].trace, {}
    mode.player.changed.connect(lambda: seen.update({mode.player.step: depths(sketch.stage.view)}))
    assert mode.player.playing
    mode.panel.speed.setCurrentText("250 steps/s")
    qtbot.waitUntil(lambda: not mode.player.playing, timeout=20_000)
    assert len(seen) > 2
    assert all(shown == trace[number].depths.tolist() for number, shown in seen.items())
    assert depths(sketch.stage.view) == BOX.solve("adaptive").vertices[:, 2].tolist()


def test_stepping_shows_the_move_and_weights_but_keeps_the_finished_solid_for_export(mode, sketch, user):
    trace = mode.climbs.runs[0].trace
    user.type("Home")
    user.type("/")
    assert mode.player.playing
    user.type("Home")
    assert not any(depths(sketch.stage.view))
    for key in "...,":
        user.type(key)
    assert mode.player.step == mode.panel.transport.scrubber.value() == 2
    assert sketch.session.lights[MOVED].vertices == (trace[2].move.vertex,)
    assert float(mode.panel.table.item(0, Column.IN_FORCE).text()) == pytest.approx(trace[2].weights[0], abs=1e-3)
    assert sketch.session.model.solid.vertices[:, 2].tolist() == trace[-1].depths.tolist()
    mode.panel.transport.scrubber.setValue(9)
    sketch.shell.actions[Command.FLIP].trigger()
    assert depths(sketch.stage.view) == (-trace[9].depths).tolist()


def test_clicking_a_regularity_lights_its_lines_and_clicking_again_does_not(mode, sketch, user):
    table = mode.panel.table
    row = table.item(Regularity.LINE_VERTICALITY, Column.NAME)
    table.scrollToItem(row)
    pixel = table.visualItemRect(row).center().toTuple()
    user.on(table.viewport()).click(pixel)
    assert set(sketch.session.lights[PICKED].edges) == {(0, 4), (1, 5), (2, 6), (3, 7)}
    user.on(table.viewport()).click(np.add(pixel, [20, 0]))
    assert not sketch.session.lights[PICKED].edges


def test_settings_restart_the_climb(mode, sketch, climbed):
    panel = mode.panel
    panel.method.setCurrentText("Side by side")
    panel.preset.setCurrentText("Learning 2")
    adaptive, fixed = climbed().runs
    assert (adaptive.adaptive, tuple(fixed.trace.weights[-1])) == (True, PRESETS["learning-2"])
    mode.player.seek(mode.player.last)
    assert sketch.stage.other_view.isVisible()
    assert depths(sketch.stage.other_view) == BOX.solve("fixed", weights="learning-2").vertices[:, 2].tolist()
    panel.table.boxes[3].setValue(1)
    panel.step_sizes[0].setValue(12.5)
    again = climbed().runs[1]
    assert (panel.preset.currentIndex(), again.trace.weights[0, 3], mode.player.playing) == (-1, 1, True)
    assert abs(again.trace.distances[0]) == pytest.approx(abs(fixed.trace.distances[0]) / 2)


def test_an_edit_drops_the_old_climb_and_leaving_puts_out_the_lights(mode, sketch, climbed):
    sketch.session.commit(edits.erase(BOX, frozenset({0}), frozenset()), "Delete")
    assert (mode.climbs, mode.player.playing) == (None, False)
    assert climbed().runs[0].model.solid.status == "incomplete"
    sketch.set_mode(Command.EXACT)
    assert not any(light.vertices or light.edges for light in sketch.session.lights.values())


def test_a_drawing_past_the_limit_is_refused_without_a_dialog(mode, sketch, climbed):
    zigzag = Drawing.checked([[k, 9 * (k % 2)] for k in range(1002)], [[k, k + 1] for k in range(1001)])
    sketch.session.commit(Document.from_drawing(zigzag), "Draw")
    assert climbed() is None
    assert "limit is 1,000" in mode.panel.story.text()


def test_dragging_across_the_plot_goes_to_that_step(mode, user):
    plot, last = mode.panel.plot, mode.player.last
    user.on(plot).drag(plot.pixels(last - 1, 0), plot.pixels(last // 2, 0))
    assert not mode.player.playing
    assert mode.player.step == pytest.approx(last // 2, abs=1)


def test_hidden_lines_that_were_left_out_are_inferred_for_the_climb(sketch, climbed, example, user):
    whole = example["Box"]
    front = Document.from_drawing(
        edits.erase(whole, lines=[k for k, line in whole.lines.items() if line.hidden]).drawing()
    )
    sketch.session.open(front)
    sketch.set_mode(Command.CLIMB)
    solid = climbed().runs[0].model.solid
    assert (sketch.side.verdict.title.text(), len(solid.faces), len(solid.inferred)) == ("A likeness", 6, 3)
    user.type("Shift+A")
    assert sketch.session.document.drawing().hidden.sum() == 3
    assert climbed().runs[0].model.solid.vertices == pytest.approx(solid.vertices)
