import io
import json
import sys
import tarfile
import threading

from sketchapp.gui.roofs import scene_tasks, tasks
from sketchapp.gui.roofs.messages import Request, Unscored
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


def test_the_roofs_come_before_the_first_score_only(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "setswitchinterval", lambda seconds: None)
    monkeypatch.setattr(scene_tasks, "_has_scored", threading.Event())
    (tmp_path / "mine.json").write_text(json.dumps([{"order_id": "a", **fields(GUESS)}]))
    key = tasks._open(Request((tmp_path / "mine.json",), (write_shard(tmp_path / "a.tar", "a"),)), unwatched).key
    (bare, scored), (again,) = (
        list(scene_tasks.explain_scene(key, "a", {"mine": None}, keep_going, with_views=False)) for _ in range(2)
    )
    assert isinstance(bare, Unscored)
    assert (bare.prediction.vertices == scored.prediction.vertices).all()
    assert (bare.truth.vertices == scored.truth.vertices).all()
    assert again.hss.total == scored.hss.total
