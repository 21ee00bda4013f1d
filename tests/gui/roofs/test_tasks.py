import io
import json
import sys
import tarfile
import threading

import pytest

from sketchapp.gui.roofs import scene_tasks, tasks
from sketchapp.gui.roofs.scene_tasks import Unscored
from sketchapp.gui.roofs.tasks import Request
from sketchapp.jobs.cancel import keep_going
from sketchapp.jobs.parallel import unwatched
from tests.roofs.houses import GABLE, GUESS, fields


def write_shard(path, name):
    with tarfile.open(path, "w") as shard:
        content = json.dumps(fields(GABLE)).encode()
        member = tarfile.TarInfo(f"{name}.json")
        member.size = len(content)
        shard.addfile(member, io.BytesIO(content))
    return path


@pytest.fixture
def opening(tmp_path, monkeypatch):
    """Opens three predictions against some shards, and returns the glimpses and then the whole."""
    monkeypatch.setattr(tasks, "GLIMPSE_BYTES", 0)
    monkeypatch.setattr(sys, "setswitchinterval", lambda seconds: None)
    (tmp_path / "mine.json").write_text(json.dumps([{"order_id": name, **fields(GUESS)} for name in "abc"]))

    def opening(names):
        truth, seen = tuple(write_shard(tmp_path / f"{name}.tar", name) for name in names), []
        whole = tasks._open(Request((tmp_path / "mine.json",), truth), unwatched, seen.append)
        return [*seen, whole]

    return opening


def test_the_first_shard_is_offered_while_the_rest_are_read(opening):
    glimpse, whole = opening("abc")
    assert (glimpse.ids, glimpse.is_glimpse, glimpse.has_truth, glimpse.notices) == (["a"], True, True, ())
    assert (whole.ids, whole.is_glimpse) == (["a", "b", "c"], False)


def test_the_predictions_are_offered_while_a_single_shard_is_read(opening):
    glimpse, whole = opening("b")
    assert (glimpse.ids, glimpse.has_truth, whole.ids) == (["a", "b", "c"], False, ["b"])


def test_the_roofs_come_before_the_first_score_only(opening, monkeypatch):
    monkeypatch.setattr(scene_tasks, "_has_scored", threading.Event())
    key = opening("a")[-1].key
    (bare, scored), (again,) = (
        list(scene_tasks.explain_scene(key, "a", {"mine": None}, keep_going, with_views=False)) for _ in range(2)
    )
    assert isinstance(bare, Unscored)
    assert (bare.prediction.vertices == scored.prediction.vertices).all()
    assert (bare.truth.vertices == scored.truth.vertices).all()
    assert again.hss.total == scored.hss.total
