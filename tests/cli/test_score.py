import csv
import json
import re

import numpy as np
import pytest
from PIL import Image

from sketchapp.cli import run
from tests.roofs.houses import GABLE, GUESS, GUESS_HSS, GUESS_WED, SAMPLES, fields, npz, write_tar

EMPTY_WED = 1 + 3 * 11.661904 / 44.422205


@pytest.fixture
def files(tmp_path):
    """Five 2024 scenes: one good, one missing, one invalid, one empty and one corrupt."""
    truth = npz(**fields(GABLE, 100), edge_semantics=np.zeros(7, int))
    members = {f"{key}.wireframe.npz": truth for key in ("=1+1", "missing", "nan", "empty")}
    write_tar(tmp_path / "shard.tar.gz", members | {"corrupt.wireframe.npz": b"junk", "empty.cameras.bin": b"junk"})
    predictions = {"=1+1": fields(GUESS, 100), "nan": fields(GUESS, np.nan), "stranger": fields(GUESS)}
    predictions["empty"] = {"wf_vertices": [], "wf_edges": []}
    (tmp_path / "mine.json").write_text(json.dumps([{"__key__": key} | value for key, value in predictions.items()]))
    return [str(tmp_path / "mine.json"), "--truth", str(tmp_path / "shard.tar.gz")]


def scored(capsys, *arguments):
    assert run(["score", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_no_scene_drops_out_of_the_mean(files, capsys):
    result = scored(capsys, *files)
    assert [(scene["id"], scene["status"]) for scene in result["scenes"]] == [
        ("empty", "scored"),
        ("=1+1", "scored"),
        ("missing", "no prediction"),
        ("nan", "invalid"),
    ]
    mean_wed = (GUESS_WED + 3 * EMPTY_WED) / 4
    assert (result["mean"]["hss"], result["mean"]["wed"]) == pytest.approx((GUESS_HSS / 4, mean_wed), abs=1e-6)
    assert result["mean_predicted"]["hss"] == pytest.approx(GUESS_HSS / 2, abs=1e-6)
    assert result["leaderboard"]["WED2"] == pytest.approx((mean_wed + 2 * EMPTY_WED) / 3, abs=1e-6)
    assert (result["unknown"], list(result["skipped"]), result["assumed"]["unit"]) == (["stranger"], ["corrupt"], "cm")


def test_the_table_and_its_csv(files, capsys, tmp_path):
    assert run(["score", *files, "--csv", str(tmp_path / "out.csv")]) == 0
    printed = capsys.readouterr().out
    for expected in (
        "0.850",
        "WED2",
        "Skipped scene corrupt",
        "invalid; vertex 0 is NaN",
        "stranger",
        "S23DR 2024",
        "empty; COLMAP model",
    ):
        assert expected in printed
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert (rows[1]["id"], float(rows[1]["wed"])) == ("'=1+1", pytest.approx(GUESS_WED, abs=1e-6))


def test_with_no_truth_predictions_are_validated(files, capsys):
    result = scored(capsys, files[0])
    assert (result["invalid"], result["mean"].get("hss")) == (["nan"], None)


@pytest.mark.parametrize("name", ["a.json", "a.parquet", "a.tar", "a.arrow", "a.tar.gz", "a.npz", "a.obj", "a.txt"])
def test_an_unreadable_file_gets_one_line(files, tmp_path, capsys, name):
    (tmp_path / name).write_text("not what it claims")
    for arguments in [files[0], "--truth", str(tmp_path / name)], [str(tmp_path / name), *files[1:]]:
        assert run(["score", *arguments]) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert name in line


def test_workers_and_a_cluster_give_the_same_results(capsys):
    distributed = pytest.importorskip("distributed")
    arguments = SAMPLES / "first-try.json", SAMPLES / "second-try.json", "--truth", SAMPLES / "scenes.parquet"
    alone = scored(capsys, *arguments)
    assert list(alone["submissions"]) == ["first-try", "second-try"]
    assert 0 < alone["mean"]["reprojected"] < 1
    assert scored(capsys, *arguments, "--workers", 2) == alone
    with distributed.LocalCluster(n_workers=1, processes=False, dashboard_address=None) as cluster:
        assert scored(capsys, *arguments, "--cluster", cluster.scheduler_address) == alone


@pytest.mark.parametrize("words", ["scenes.parquet --truth first-try.json", "first-try.json scenes.parquet"])
def test_scenes_given_as_predictions_are_pointed_out(words, monkeypatch, capsys):
    monkeypatch.chdir(SAMPLES)
    assert run(["score", *words.split(), "--columns", "HSS"]) == 0
    assert "scenes.parquet looks like the scenes" in capsys.readouterr().err


def test_a_table_with_no_folder_is_refused_before_scoring(files, tmp_path, capsys):
    assert run(["score", *files, "--csv", str(tmp_path / "absent" / "scores.csv")]) == 2
    assert not capsys.readouterr().out


def test_every_row_that_is_noted_as_empty_is_counted(files, capsys):
    assert scored(capsys, *files)["empty"] == ["empty"]
    assert run(["score", *files]) == 0
    assert re.search(r"Counted as empty +3\n", capsys.readouterr().out)


def test_the_whole_submission_in_one_command(tmp_path, capsys):
    truth, saved, sheet = ("--truth", SAMPLES / "scenes.parquet"), tmp_path / "new.json", tmp_path / "sheet.png"
    asked = "--losses", "--remedy", "zero-based", "--remedy", "weld", "-o", saved, "--gallery", sheet
    result = scored(
        capsys, SAMPLES / "first-try.json", *truth, *asked, "--loss", "parts-missing", "--filter", "hss<0.4"
    )
    assert [scene["id"] for scene in result["scenes"]] == ["porch", "hip"]
    assert (result["losses"][0]["name"], Image.open(sheet).format) == ("parts missing", "PNG")
    first, second = result["remedies"]
    assert (first["tuned"], second["tuned"], second["held_out"]["scenes"]) == (False, True, 5)

    compared = scored(capsys, SAMPLES / "first-try.json", saved, *truth)["comparisons"]["new"]
    assert compared["change"] == pytest.approx(second["all"]["after"] - first["all"]["before"])
    assert run(["score", *map(str, (saved, *truth, "--losses", "--remedies", "--building3d", "--threshold", 1))]) == 0
    printed = capsys.readouterr().out
    for expected in "By edge class", "held-out half", "mend (oracle)", "Building3D edge-first, 1 m", "threshold 1 m":
        assert expected in printed


def test_a_test_sets_submission_is_remedied_with_no_truth(files, tmp_path, capsys):
    assert run(["score", files[0], "--remedy", "drop-short=900", "-o", str(tmp_path / "new.json")]) == 0
    saved = {row["__key__"]: row["wf_edges"] for row in json.loads((tmp_path / "new.json").read_text())}
    assert (len(saved), saved["=1+1"]) == (4, [[0, 1], [3, 4], [0, 2]])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--remedy mend -o new.json", "oracle"),
        ("--remedy weld -o mine.json", "another name"),
        ("-o new.json", "name a remedy"),
        ("--remedy confidence", "no vertex_confidence or edge_confidence"),
        ("--threshold 0", "positive distance"),
        ("--loss luck", "nothing is lost to luck"),
    ],
)
def test_a_bad_request_gets_one_line_and_writes_nothing(files, tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run(["score", *files, *words.split()]) == 2
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
