import json

import numpy as np
import pytest

from sketchapp.roofs.conventions import Conventions
from sketchapp.roofs.report import summaries
from sketchapp.roofs.scoring import score_study
from sketchapp.roofs.study import open_study
from tests.roofs.houses import GABLE, GUESS, GUESS_HSS, arrays, fields, npz, obj

PAIR, TRUE_PAIR = tuple(arrays(GUESS)), tuple(arrays(GABLE))


def mean_hss(study):
    return {name: summary.mean["hss"] for name, summary in summaries(list(score_study(study))).items()}


@pytest.mark.parametrize(
    ("predictions", "truth"),
    [
        (PAIR, TRUE_PAIR),
        ([array.tolist() for array in PAIR], GABLE),
        (fields(GUESS), fields(GABLE)),
        ({"a": PAIR, 7: fields(GUESS)}, {"a": TRUE_PAIR, "7": TRUE_PAIR}),
        ([PAIR, PAIR], [TRUE_PAIR, TRUE_PAIR]),
        ([{"order_id": "a", **fields(GUESS)}], {"a": GABLE}),
    ],
)
def test_arrays_in_their_usual_wrappings(predictions, truth):
    assert mean_hss(open_study(predictions, truth)) == pytest.approx({"prediction": GUESS_HSS}, abs=1e-6)


def test_a_dict_of_submissions():
    study = open_study({"old": {"a": PAIR}, "new": {"a": TRUE_PAIR}}, {"a": TRUE_PAIR})
    assert mean_hss(study) == pytest.approx({"old": GUESS_HSS, "new": 1}, abs=1e-6)


@pytest.mark.parametrize(
    ("predicted", "true", "given"),
    [
        (["mine.obj"], ["theirs.npz"], ("mine.obj", "theirs.npz")),
        (["pred.json"], ["gt.OBJ"], ("pred.json", "gt.OBJ")),
        (["p/1.obj", "p/2.json"], ["t/1.npz", "t/2.obj"], ("p", "t")),
        (["p/1.obj", "p/2.obj"], ["gt/1.obj", "gt/2.obj"], ("p", "gt")),
        (["p/x/1.obj", "p/y/2.obj"], ["t/1.wireframe.npz", "t/2.wireframe.npz"], ("p", "t")),
        (["p/a/out.obj", "p/b/out.obj"], ["t/a/wireframe.npz", "t/b/wireframe.npz"], ("p", "t")),
        (["é/a/ours.obj", "é/b/ours.obj"], ["é/a/gt.obj", "é/b/gt.obj"], ("é", "é")),
        (["d/ours/a.obj", "d/ours/b.obj"], ["d/ground_truth/a.obj", "d/ground_truth/b.obj"], ("d", None)),
    ],
)
def test_loose_files_are_paired(tmp_path, predicted, true, given):
    for names, wireframe in (predicted, GUESS), (true, GABLE):
        contents = {
            ".obj": b"\xef\xbb\xbf" + obj(wireframe).replace("\n", "\r\n\r\n").encode(),
            ".json": json.dumps(fields(wireframe)).encode("utf-8-sig"),
            ".npz": npz(**fields(wireframe)),
        }
        for path in (tmp_path / name for name in names):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents[path.suffix.lower()])
    study = open_study(*(name and tmp_path / name for name in given))
    assert len(study.scenes) == len(true)
    assert list(mean_hss(study).values()) == pytest.approx([GUESS_HSS], abs=1e-6)


def test_folders_are_matched_by_name_and_kept_apart(tmp_path):
    for name, wireframe in {"old/out/a": GUESS, "new/out/a": GABLE, "other/out/b": GABLE, "t/a": GABLE}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / f"{name}.obj").write_text(obj(wireframe))
    study = open_study([tmp_path / run / "out" for run in ("old", "new", "other")], tmp_path / "t")
    assert mean_hss(study) == pytest.approx({"old/out": GUESS_HSS, "new/out": 1, "other/out": 0}, abs=1e-6)
    assert study.unknown_ids("other/out") == ["b"]


def test_the_unit_sets_the_threshold_and_a_doubtful_one_is_queried():
    given = fields(GUESS, 100), fields(GABLE, 100)
    assert "Is the unit right?" in open_study(*given).notices()[0]
    for override in {"unit": "cm"}, {"year": 2024}:
        assert mean_hss(open_study(*given, **override))["prediction"] == pytest.approx(GUESS_HSS, abs=1e-6)


def test_a_corrupt_truth_is_skipped_and_named():
    study = open_study({"a": PAIR, "b": PAIR, "z": PAIR}, {"a": TRUE_PAIR, "b": (GABLE.vertices * np.nan, [])})
    assert list(study.scenes) == ["a"]
    assert study.notices() == ["Skipped scene b: vertex 0 is NaN or infinite", "Unknown scene ids in prediction (1): z"]


def test_point2roof_opens_with_its_three_methods(shared):
    study = open_study(shared / "s23dr" / "point2roof")
    assert {name: len(entries) for name, entries in study.submissions.items()} == dict.fromkeys(
        ["2D_dual_contouring", "Point2Roof", "TopoLAP"], 16
    )
    assert len(study.submissions["TopoLAP"]["Roof 1"].wireframe.vertices) == 96
    assert study.scenes["Roof 1"].load().cloud.points.shape == (1024, 3)
    assert next(score_study(study))[1].values["hss"] == pytest.approx(0.941809, abs=1e-4)


@pytest.fixture
def folder(tmp_path):
    """A truth and its cloud, with two submissions and a folder of predictions lying among them."""
    (tmp_path / "run").mkdir()
    (tmp_path / "house.obj").write_text(obj(GABLE))
    (tmp_path / "house.xyz").write_text("0 0 3\n10 6 3\n0 3 5\n")
    (tmp_path / "run" / "house.obj").write_text(obj(GUESS))
    for name in "a.json", "b.json":
        (tmp_path / name).write_text(json.dumps([{"order_id": "house", **fields(GUESS)}]))
    return tmp_path


@pytest.mark.parametrize("given", ["a.json", "run", "run/house.obj", "."])
def test_a_submission_in_the_truths_folder_is_not_scored_against_itself(folder, given, monkeypatch):
    if not given.startswith("run"):
        (folder / "run" / "house.obj").unlink()
    monkeypatch.chdir(folder)
    study = open_study(given, folder)
    assert list(mean_hss(study).values()) == pytest.approx([GUESS_HSS] * (1 + (given == ".")), abs=1e-6)
    assert study.conventions == Conventions()


def test_nor_when_a_wildcard_names_it_as_the_truth(folder):
    given = [folder / name for name in ("a.json", "house.obj", "house.xyz")]
    assert mean_hss(open_study(folder / "a.json", given)) == pytest.approx({"a": GUESS_HSS}, abs=1e-6)
    with pytest.raises(ValueError, match="either could be the truth"):
        open_study(folder / "b.json", given)


def test_a_truth_in_the_predictions_folder_is_not_a_submission(folder):
    (folder / "run" / "labels").mkdir()
    (folder / "run" / "labels" / "house.obj").write_text(obj(GABLE))
    assert mean_hss(open_study(folder / "run", folder / "run" / "labels")) == pytest.approx(
        {"run": GUESS_HSS}, abs=1e-6
    )


def test_two_rival_truths_are_refused(folder):
    (folder / "shed.obj").write_text(obj(GABLE))
    with pytest.raises(ValueError, match="differ on scene house, and either could be the truth"):
        open_study(folder / "a.json", folder)


def test_a_submission_never_sets_the_year_of_bare_clouds(folder):
    (folder / "house.obj").unlink()
    (folder / "run" / "house.obj").unlink()
    for predictions in folder / "a.json", None:
        study = open_study(predictions, folder)
        assert (study.conventions, study.has_truth) == (Conventions(), False)


def test_the_shared_submission_among_its_scenes(shared):
    folder = shared / "s23dr" / "cases" / "pred-in-truth"
    assert mean_hss(open_study(folder / "baseline.json", folder)) == pytest.approx({"baseline": 0.328}, abs=5e-4)
