import json

import numpy as np
import pyarrow.parquet as pq
import pytest

from sketchapp import predict_roofs
from sketchapp.cli import run
from sketchapp.roofs.formats.tables import write_records
from sketchapp.roofs.predictors import run as predictors
from sketchapp.roofs.simulator.scenes import Simulation
from tests.roofs.simulated import SMALL

IDS = [f"simulated-4-0000{number}" for number in range(3)]


@pytest.fixture(scope="module")
def records():
    return [Simulation(seed=4, **SMALL).record(number) for number in range(3)]


@pytest.fixture
def scenes(tmp_path, records):
    (folder := tmp_path / "scenes").mkdir()
    write_records(records, folder / "scenes.parquet")
    return folder


def sketchapp(*arguments):
    return run([str(argument) for argument in arguments])


def test_simulate_predict_and_score_a_2024_shard(tmp_path, capsys):
    shard, output = tmp_path / "shard", tmp_path / "submission.PARQUET"
    assert sketchapp("simulate", shard, "--scenes", 1, "--year", 2024, "--points", 4000) == 0
    assert sketchapp("predict", shard, "-o", output) == 0
    assert pq.read_schema(output).names == ["__key__", "wf_vertices", "wf_edges"]
    capsys.readouterr()
    assert sketchapp("score", output, "--truth", shard, "--json") == 0
    assert json.loads(capsys.readouterr().out)["mean"]["hss"] > 0.6


def test_an_interrupted_run_resumes_and_other_settings_start_afresh(scenes, tmp_path, monkeypatch):
    output, calls, predict = scenes / "a.json", [], predictors.predict

    def interrupted(scene, method):
        assert scene.truth is None
        calls.append(scene.id)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return predict(scene, method)

    monkeypatch.setattr(predictors, "predict", interrupted)
    with pytest.raises(SystemExit, match="130"):
        sketchapp("predict", scenes, "-o", output, "--confidence")
    assert not output.exists()
    (journal,) = scenes.glob(".*.resume")
    journal.write_bytes(journal.read_bytes() + b'["simulated-4-00002", [[1.')
    assert sketchapp("predict", scenes, "-o", output, "--method", "one-line", "--set", "n=3") == 0
    assert [len(row["wf_vertices"]) for row in json.loads(output.read_text())] == [3, 3, 3]
    assert sketchapp("predict", scenes, "-o", output, "--confidence") == 0
    assert calls == [*IDS, *IDS, IDS[2]]
    assert not journal.exists()

    # The submission that now lies among the scenes is not taken for more of them.
    assert sketchapp("predict", scenes, "-o", tmp_path / "whole.json", "--confidence") == 0
    assert output.read_text() == (tmp_path / "whole.json").read_text()
    assert all(len(row["edge_confidence"]) == len(row["wf_edges"]) > 5 for row in json.loads(output.read_text()))


def test_a_failed_scene_is_reported_and_the_rest_go_on(records, tmp_path, capsys):
    ruined = records[0] | {"colmap": b"junk", "K": [[[0.0] * 3] * 3] * 8}
    write_records([ruined, records[1] | {"wf_edges": [[0, 999]]}], tmp_path / "scenes.parquet")
    assert sketchapp("predict", tmp_path / "scenes.parquet", "-o", tmp_path / "out.json") == 1
    assert f"scene {IDS[0]} failed: COLMAP model" in capsys.readouterr().err
    failed, good = json.loads((tmp_path / "out.json").read_text())
    assert failed == {"order_id": IDS[0], "wf_vertices": [[0, 0, 0]] * 2, "wf_edges": [[0, 1]]}
    assert len(good["wf_edges"]) > 5


def test_records_in_python(records):
    with pytest.warns(UserWarning, match="scene bare failed"):
        found = predict_roofs([records[0], {"order_id": "bare"}], "colmap", padding="repeat", edges=False)
    assert (len(found["bare"].vertices), len(found[IDS[0]].edges)) == (0, 0)
    assert len(found[IDS[0]].vertices) >= 2 * len({tuple(vertex) for vertex in found[IDS[0]].vertices}) > 0


def test_a_cluster_gives_identical_results(scenes, tmp_path, capsys):
    distributed = pytest.importorskip("distributed")

    def results(name, *options):
        assert sketchapp("predict", scenes, "-o", tmp_path / name, *options) == 0
        capsys.readouterr()
        assert sketchapp("score", tmp_path / "here.json", "--truth", scenes, "--json", *options) == 0
        return (tmp_path / name).read_text(), capsys.readouterr().out

    here = results("here.json")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None, local_directory=tmp_path
    ) as cluster:
        assert results("there.json", "--cluster", cluster.scheduler_address) == here
        assert cluster.scheduler.n_tasks > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", "scenes", "-o", "out.csv"], "a .json or .parquet"),
        (["predict", "scenes", "-o", "absent/out.json"], "folder does not exist"),
        (["predict", "scenes", "-o", "scenes/scenes.parquet"], "would replace"),
        (["predict", "absent", "-o", "out.json"], "no such file"),
        (["predict", "scenes", "-o", "out.json", "--set", "confidence=2"], "from 0 to 1"),
        (["predict", "scenes", "-o", "out.json", "--set", "complete"], "NAME=VALUE"),
        (["simulate", "new", "--scenes", "0"], "at least 1"),
        (["simulate", "new", "--size", "9000", "9000"], "2048"),
        (["ablate", "scenes", "--scene", "nobody"], "no scene nobody"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(scenes, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    before = {path: path.stat().st_size for path in tmp_path.rglob("*")}
    assert sketchapp(*arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert {path: path.stat().st_size for path in tmp_path.rglob("*")} == before


def test_the_papers_tables(scenes, records, capsys):
    assert sketchapp("ablate", scenes, "--scene", IDS[1], "--json") == 0
    result = json.loads(capsys.readouterr().out)
    first, second, count = result["table_1"], result["table_2"], len(records[1]["wf_vertices"])
    assert (len(first), len(second), result["simulated"]) == (20, 7, True)
    assert first["one-line(N_gt) [oracle]"] == min(wed for name, wed in first.items() if name.startswith("one-line"))
    oracle, short = second[f"one-line(N_gt = {count}) [oracle]"], second[f"one-line(N_gt - 1 = {count - 1}) [oracle]"]
    assert [name for name, value in oracle.items() if value] == ["wed", "vertex_translation"]
    assert short["vertex_insertion"] > 0 == short["edge_deletion"] < short["edge_insertion"]

    assert sketchapp("ablate", scenes) == 0
    text = capsys.readouterr().out
    assert "Table 1. Mean WED over 3 simulated scenes" in text
    assert f"{first['colmap (vertices) + centre']:.3f}" in text


@pytest.mark.parametrize("content", ['{"vertices": [[0, 0]], "edges": []}', '{"weights": [1, 2]}', "my notes"])
def test_a_submission_replaces_only_a_submission(scenes, tmp_path, content):
    (other := tmp_path / "other.json").write_text(content)
    assert sketchapp("predict", scenes, "--method", "one-line", "-o", other) == 2
    assert other.read_text() == content
    for name in 2 * ["mine.json", "mine.parquet"]:
        assert sketchapp("predict", scenes, "--method", "one-line", "-o", tmp_path / name) == 0


def test_python_writes_the_same_submission_and_takes_numpys_numbers(scenes, tmp_path):
    predict_roofs(str(scenes), "one-line", n=np.int64(3), output=str(tmp_path / "called.json"))
    sketchapp("predict", scenes, "--method", "one-line", "--set", "n=3", "-o", tmp_path / "typed.json")
    assert (tmp_path / "called.json").read_text() == (tmp_path / "typed.json").read_text()
