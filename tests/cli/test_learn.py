import json

import pytest

from sketchapp.cli import run
from sketchapp.formats.weights_json import read_weights


@pytest.fixture
def call(small_objects, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sketchapp.learn.run.cache_folder", lambda: tmp_path / "cache")

    def call(command, *more, workers=1):
        small = f"--only --objects {small_objects.name} --generations 2 --training-views 1 --workers {workers}"
        return run([command, *small.split(), *more]), *capsys.readouterr()

    return call


def test_json_and_the_weights_file_agree_on_one_core_and_two(call, tmp_path):
    status, out, _ = call("learn", "--json", "--seed", "3", "-o", "weights.json")
    result = json.loads(out)
    assert status == 0
    assert tuple(result["weights"]) == read_weights(tmp_path / "weights.json")
    for kind in ("manual", "learned"):
        assert result[f"test_error_{kind}"] == pytest.approx(sum(row[kind] for row in result["objects"]["test"]))
    assert result["test_improvement"] == pytest.approx(result["test_error_manual"] / result["test_error_learned"] - 1)
    assert call("learn", "--json", "--seed", "3", workers=2)[1] == out


def test_a_cluster_gives_the_same_result(call):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, processes=False, dashboard_address=None, protocol="inproc") as cluster:
        assert call("learn", "--cluster", cluster.scheduler_address)[:2] == call("learn")[:2]


def test_an_unusable_object_is_named_and_the_run_goes_on(call, tmp_path):
    (tmp_path / "sheet.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    status, out, error = call("learn", "--objects", "sheet.obj", "--method", "fixed", "--views", "unselected")
    assert status == 0
    assert "skipped sheet.obj: it is open" in error
    assert "Test half, 2 objects" in out


@pytest.mark.parametrize("option", ["--checkpoint", "--output"])
@pytest.mark.parametrize(
    "content", [b"", b'{"format": "sketchapp-checkpoint", "version": 1, "err', b'{"vertices": []}']
)
def test_a_damaged_file_is_named_and_left_alone(call, tmp_path, option, content):
    (tmp_path / "mine.json").write_bytes(content)
    status, out, error = call("learn", option, "mine.json")
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert "mine.json" in error and "left as it is" in error
    assert (tmp_path / "mine.json").read_bytes() == content


@pytest.mark.parametrize(
    "arguments", ["--seed -1", "--patience 0", "--setting 4", "-o no/w.json", "-o a.json --checkpoint a.json"]
)
def test_bad_options_are_refused_in_one_line(call, arguments):
    status, out, error = call("learn", *arguments.split())
    assert (status, out, error.count("\n")) == (2, "", 1)


def test_the_tables_have_the_thesis_rows_and_cma_es(call):
    tables = json.loads(call("tables", "--json", "--checkpoint", "tables.json")[1])
    runs = ["Manual", "Learning 1", "CMA-ES", "Learning 2", "Learning 3"]
    assert [(row["split"], row["run"]) for row in tables["4.4"]] == [(split, run) for split in "abc" for run in runs]
    manual = {row["weights are"]: row["training"] for row in tables["4.3"] if row["run"] == "Manual"}
    assert manual == pytest.approx({kind: tables["4.2"][0][kind] for kind in ("adaptive", "fixed")})
    assert tables["4.4"][0]["training"] + tables["4.4"][0]["test"] == pytest.approx(manual["adaptive"])
    assert "| a | Learning 2 | " in call("tables", "--checkpoint", "tables.json")[1]
