import io
import pickle
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageColor

import sketchapp
from sketchapp.gui.roofs import scene_tasks, tasks
from sketchapp.roofs.explanation import PREDICTED_COLOUR, TERM_COLOURS
from tests.roofs.houses import GABLE, GUESS, SAMPLES, arrays, fields


def test_with_no_display_the_figure_and_costs_are_inline(monkeypatch, capsys):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    result = sketchapp.inspect({"<a>": arrays(GUESS)}, {"<a>": arrays(GABLE)})
    printed = capsys.readouterr().out
    assert "0.520" in printed
    assert "0.131  most by true vertex 3" in printed
    assert "&lt;a&gt;" in result._repr_html_()
    colours = {colour for _, colour in Image.open(io.BytesIO(result.png)).getcolors(1 << 20)}
    assert {ImageColor.getrgb(colour) for colour in (PREDICTED_COLOUR, *TERM_COLOURS.values())} <= colours


def test_the_window_gets_arrays_and_paths_in_a_process_of_its_own(monkeypatch):
    sent = []
    monkeypatch.setattr(subprocess, "Popen", lambda command, stdin, **options: sent.append(pickle.load(stdin)))
    sketchapp.inspect({"hip": arrays(GUESS)}, SAMPLES / "scenes.parquet", window=True)
    record = {"order_id": "a", **fields(GABLE), "image_ids": ["v"], "depth": [Image.new("I;16", (4, 3), 900)]}
    sketchapp.inspect(arrays(GUESS), record, unit="cm", window=True)

    first, second = (tasks._open(tasks.Request(*request), lambda done, total: None) for request in sent)
    assert (len(first.ids), first.submissions) == (10, ["prediction"])
    assert (second.ids, second.conventions.unit) == (["a"], "cm")
    assert scene_tasks.scene_of(second.key, "a").views[0].pixels(scene_tasks.Layer.DEPTH).tolist() == [[900] * 4] * 3


@pytest.mark.parametrize("predictions", ["absent.json", (np.full((2, 3), np.nan), []), 5])
def test_bad_input_is_refused_before_any_window_opens(predictions):
    with pytest.raises(ValueError, match=r"absent|prediction"):
        sketchapp.inspect(predictions, arrays(GABLE), window=True)


def test_an_inspection_answers_for_the_whole_submission(tmp_path):
    stray = GABLE.with_vertex([5, 9, 9])
    submissions = {"old": {"a": stray, "b": GUESS}, "new": {"a": GABLE, "b": GUESS}}
    result = sketchapp.inspect(submissions, {"a": GABLE, "b": GABLE}, threshold=1, window=False)
    assert result.totals["new"].building3d["corner-first"]["corner_recall"] == 11 / 12
    assert (result.comparisons["new"].wins, result.comparisons["new"].ties) == (1, 1)
    assert "parts invented" in repr(result.losses())
    assert "parts invented" not in [loss.name for loss in result.losses("new")]
    (trial,) = result.remedies("drop-loose", output=tmp_path / "better.json")
    assert trial.gain == pytest.approx(result.comparisons["new"].change)
    assert sketchapp.inspect(tmp_path / "better.json", {"a": GABLE}, window=False).rows[0].values["hss"] == 1
    assert Image.open(io.BytesIO(result.gallery("hss < 0.9").png)).format == "PNG"
