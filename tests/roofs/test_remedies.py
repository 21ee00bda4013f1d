import json

import numpy as np
import pytest

from sketchapp.jobs.cancel import Cancelled
from sketchapp.roofs.conventions import YEARS, Conventions
from sketchapp.roofs.metrics.hss import structure_score
from sketchapp.roofs.predictors.methods import Prediction
from sketchapp.roofs.remedies.batch import try_remedy
from sketchapp.roofs.remedies.edits import remedied
from sketchapp.roofs.remedies.steps import REMEDIES, RemedyStep
from sketchapp.roofs.remedies.trial import Half, tuning_half
from sketchapp.roofs.review import Review
from sketchapp.roofs.study import open_study
from sketchapp.roofs.wireframe import NO_ANSWER, Wireframe
from tests.roofs.houses import GABLE, GUESS, fields

IDS = [f"house {number}" for number in range(8)]
TRUTH = dict.fromkeys(IDS, GABLE)
SPURRED = GABLE.with_vertex([0, 0, 3.9]).with_edge(0, 6)


def after(prediction, *texts, conventions=YEARS[2026]):
    given = prediction if isinstance(prediction, Prediction) else Prediction(prediction)
    return remedied(given, map(RemedyStep.parse, texts), conventions)


@pytest.mark.parametrize(
    ("spoiled", "text"),
    [
        (GABLE.with_vertex([0, 0, 3]).with_edge(6, 1).with_edge(6, 0), "weld=0"),
        (GABLE.with_vertex([5, 5, 5]), "drop-loose"),
        (SPURRED, "drop-short=1"),
        (Wireframe(GABLE.vertices, GABLE.edges + 1), "zero-based"),
        (Prediction(SPURRED, None, np.array([0.9] * 7 + [0.2])), "confidence=0.5"),
        (Prediction(SPURRED, np.array([0.9] * 6 + [0.2]), None), "confidence=0.5"),
    ],
)
def test_each_remedy_cures_its_own_fault_and_leaves_a_sound_roof_alone(spoiled, text):
    assert after(spoiled, text).wireframe.equals(GABLE)
    assert after(GABLE, text).wireframe.equals(GABLE)


def test_welding_takes_the_mean_and_confidences_follow():
    doubled = Wireframe.of([[0, 0, 0], [9, 0, 0], [0, 0.2, 0], [0, 9, 0]], [[1, 0], [2, 1], [0, 2], [3, 2]])
    made = after(Prediction(doubled, np.array([0.1, 0.9, 0.6, 0.8]), np.array([0.2, 0.7, 0.9, 0.3])), "weld=0.5")
    assert (made.vertices[0].tolist(), made.edges.tolist()) == ([0, 0.1, 0], [[1, 0], [2, 0]])
    assert (made.vertex_confidence.tolist(), made.edge_confidence.tolist()) == ([0.6, 0.9, 0.8], [0.7, 0.3])
    assert after(made, "confidence=0.5").edges.tolist() == [[1, 0]]


@pytest.mark.parametrize("conventions", YEARS.values(), ids=str)
def test_regularising_brings_a_noisy_roof_nearer_in_any_frame(conventions):
    truth = GABLE.moved((GABLE.vertices + np.array([5e5, 6e6, 0])) @ conventions.upright * conventions.metre)
    random, gains = np.random.default_rng(0), []
    for _ in range(5):
        noisy = truth.moved(random.normal(truth.vertices, 0.12 * conventions.metre))
        versions = noisy, after(noisy, "regularise", conventions=conventions).wireframe
        gains.append(np.diff([structure_score(each, truth, conventions.threshold).score for each in versions]))
    assert np.mean(gains) > 0.015


@pytest.mark.filterwarnings("error")
def test_any_wireframe_comes_through_every_remedy_fit_to_save():
    random = np.random.default_rng(0)
    for count, edges in [(1, 0), (3, 0), (2, 3), (5, 9), (12, 30)] * 3:
        wireframe = Wireframe.of(random.integers(1, 4, (count, 3)), random.integers(-1, count + 1, (edges, 2)))
        for remedy in REMEDIES.values():
            given = Prediction(wireframe, random.random(count), random.random(edges))
            made = remedied(given, [RemedyStep(remedy, 1.0 if remedy.takes else None)], Conventions(), GABLE)
            assert len(Wireframe.of(made.vertices, made.edges).vertices)
            assert made.edge_confidence is None or len(made.edge_confidence) == len(made.edges)
    assert after(GABLE, "drop-short=99").wireframe is NO_ANSWER


def test_the_threshold_is_chosen_on_one_half_and_reported_on_the_other():
    """Only the tuning half has a spur to cut, and the other half's truth has one."""
    tuning = dict(zip(IDS, tuning_half(IDS).tolist(), strict=True))
    assert tuning_half(IDS[::-1]).tolist() == [*tuning.values()][::-1]
    study = open_study(
        dict.fromkeys(IDS, SPURRED), {name: GABLE if tuned else SPURRED for name, tuned in tuning.items()}
    )
    trial = try_remedy(study, "prediction", RemedyStep.parse("drop-short"))
    assert str(trial.step) == "drop-short=1"
    assert (trial.outcome(Half.TUNING).after, trial.result.before, trial.result.scenes) == (1, 1, 4)
    assert (trial.result.paired.losses, trial.gain < 0) == (4, True)


@pytest.mark.parametrize("suffix", ["json", "parquet"])
def test_what_is_saved_scores_what_was_promised(tmp_path, suffix):
    sure = {"edge_confidence": [0.9] * 7 + [0.2]}
    records = [{"order_id": name, **fields(SPURRED), **sure} for name in [*IDS[2:], "unlabelled"]]
    (tmp_path / "mine.json").write_text(json.dumps([*records, {"order_id": IDS[0], **fields(GUESS, np.nan)}]))
    review, saved = Review(open_study(tmp_path / "mine.json", TRUTH)), tmp_path / f"new.{suffix}"
    last = review.try_in_turn([RemedyStep.parse("weld=0.1"), RemedyStep.parse("confidence")])[-1]
    assert review.save(last.steps, saved) == 8
    again = open_study(saved, TRUTH)
    assert np.mean([row.values["hss"] for (row,) in Review(again).scenes]) == last.outcome(Half.ALL).after == 0.75
    assert again.submissions["new"]["unlabelled"].edge_confidence.tolist() == [0.9] * 7

    for steps, path, cause in (
        ([*last.steps, RemedyStep.parse("mend")], saved, "oracle"),
        (last.steps, tmp_path / "mine.json", "open"),
    ):
        before = path.read_bytes()
        with pytest.raises(ValueError, match=cause):
            review.save(steps, path)
        assert path.read_bytes() == before


def test_a_trial_reports_its_progress_and_can_be_cancelled():
    seen = []

    def progress(done, total):
        seen.append((done, total))
        if done == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        try_remedy(open_study(TRUTH, TRUTH), "prediction", RemedyStep.parse("weld"), progress=progress)
    assert seen == [(0, 8), (1, 8), (2, 8)]


@pytest.mark.parametrize("text", ["polish", "weld=-1", "weld=nan", "weld=near", "drop-loose=1"])
def test_a_bad_remedy_is_named(text):
    with pytest.raises(ValueError, match=text.partition("=")[0]):
        RemedyStep.parse(text)


@pytest.mark.parametrize("junk", [1, 60])
def test_a_cut_is_found_whether_junk_is_rare_or_most_of_the_output(junk):
    random = np.random.default_rng(0)
    cluttered = Wireframe(np.vstack([GABLE.vertices, random.normal(20, 5, (junk, 3))]), GABLE.edges)
    sure = np.concatenate([random.uniform(0.6, 1, 6), random.uniform(0, 0.3, junk)])
    study = open_study(dict.fromkeys(IDS, Prediction(cluttered, sure)), TRUTH)
    assert try_remedy(study, "prediction", RemedyStep.parse("confidence")).result.after == 1


def test_a_truth_that_looks_like_a_submission_is_not_saved_over(tmp_path):
    labels = tmp_path / "labels.json"
    labels.write_text(json.dumps([{"order_id": "a", **fields(GABLE)}]))
    with pytest.raises(ValueError, match="another name"):
        Review(open_study({"a": GUESS}, labels)).save([RemedyStep.parse("drop-loose")], labels)
