"""The solvers are made ready while the user is still drawing, and what is awaited comes first."""

import pytest

from sketchapp.cad import curved_solid
from sketchapp.gui.commands import Command
from sketchapp.gui.jobs import Job
from sketchapp.gui.sketch import tasks
from sketchapp.kernel_compiler import COMPILER
from tests.gui.conftest import PATIENCE


@pytest.mark.parametrize("just_installed", [True, False])
def test_the_round_solver_is_compiled_ahead_only_after_installing(qtbot, open_window, monkeypatch, just_installed):
    calls, start = {}, Job.start

    def noting(job, function, *arguments, **keywords):
        calls[function.rpartition(":")[2]] = arguments
        start(job, function, *arguments, **keywords)

    monkeypatch.setattr(Job, "start", noting)
    open_window().workspace.begin([])
    qtbot.waitUntil(lambda: "compile_ahead" in calls, timeout=PATIENCE)
    assert list(calls).index("warm_up") < list(calls).index("compile_ahead")

    searches, solve = [], curved_solid.solve_swept
    monkeypatch.setattr(curved_solid, "solve_swept", lambda *given: searches.append(given) or solve(*given))
    monkeypatch.setattr(type(COMPILER), "was_needed", just_installed)
    tasks.compile_ahead(*calls["compile_ahead"], checkpoint=lambda: None)
    assert bool(searches) == just_installed


def test_choosing_the_climb_stops_the_search_for_other_readings(qtbot, sketch, example):
    sketch.files.replace(example["House"])
    qtbot.waitUntil(lambda: sketch.session.current_model is not None, timeout=PATIENCE)
    sketch.stage.alternatives.shut()
    sketch.stage.alternatives.cycle()
    assert (search := sketch.stage.alternatives.findChild(Job)).busy
    sketch.set_mode(Command.CLIMB)
    assert not search.busy
