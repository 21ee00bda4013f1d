from dataclasses import replace

import numpy as np
import pytest

from sketchapp.roofs.error_kinds import ErrorKind, sort_errors
from sketchapp.roofs.metrics.hss import structure_score
from sketchapp.roofs.paired import PairedComparison
from sketchapp.roofs.results import Grouping
from sketchapp.roofs.review import Review
from sketchapp.roofs.study import open_study
from sketchapp.roofs.wireframe import NO_ANSWER, Wireframe
from tests.roofs.houses import GABLE, GUESS, SAMPLES, fields


def nudged(by):
    return GABLE.moved(GABLE.vertices + np.outer(np.arange(6) == 4, [0, 0, by]))


def losses_of(predictions, truth, **options):
    return {loss.name: loss for loss in Review(open_study(predictions, truth, **options)).losses()}


@pytest.mark.parametrize(
    ("kind", "spoiled"),
    [
        (ErrorKind.CORNERS_SLIGHTLY_OFF, nudged(0.3)),
        (ErrorKind.CORNERS_MISPLACED, nudged(1)),
        (ErrorKind.CORNERS_REPEATED, GABLE.without_edge(0).with_vertex([10, 0.2, 3]).with_edge(0, 6)),
        (ErrorKind.EDGES_MISSING, GABLE.without_edge(2)),
        (ErrorKind.EDGES_INVENTED, GABLE.with_edge(0, 2)),
        (ErrorKind.PARTS_MISSING, GABLE.without_vertex(5)),
        (ErrorKind.PARTS_MISSING, GABLE.with_edge(1, 2).without_vertex(5)),  # a short cut past the missed apex
        (ErrorKind.PARTS_INVENTED, GABLE.with_vertex([5, 9, 9]).with_edge(2, 6)),
        (ErrorKind.PARTS_INVENTED, GABLE.without_edge(0).with_vertex([5, -1, 3]).with_edge(0, 6).with_edge(6, 1)),
    ],
)
def test_one_kind_of_error_answers_for_the_whole_loss(kind, spoiled):
    lost = 1 - structure_score(spoiled, GABLE, 0.5).score
    loss = losses_of(spoiled, GABLE)[kind.title]
    assert loss.gain == pytest.approx(lost, abs=1e-5)
    assert loss.cost > 0.75 * lost


def test_mending_every_kind_in_turn_gives_the_truth():
    random = np.random.default_rng(0)
    for _ in range(10):
        count = random.integers(3, 12)
        prediction = Wireframe(
            random.normal(random.choice(GABLE.vertices, count), 0.6), random.integers(-1, count + 1, (9, 2))
        )
        for kind in [*ErrorKind][::-1] * 2:
            prediction = sort_errors(prediction, GABLE, 0.5).mended(kind)
        assert structure_score(prediction, GABLE, 0.5).score == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("year", [2024, 2026])
def test_costs_sum_to_the_mean_loss_and_gains_are_ranked(year):
    review = Review(open_study(SAMPLES / "first-try.json", SAMPLES / "scenes.parquet", year=year, unit="m"))
    lost = np.mean([row.values["wed"] if year == 2024 else 1 - row.values["hss"] for (row,) in review.scenes])
    sums = {}
    for grouping in Grouping:
        losses = [loss for loss in review.losses() if loss.grouping is grouping]
        assert [loss.gain for loss in losses] == sorted((loss.gain for loss in losses), reverse=True)
        sums[grouping] = sum(loss.cost for loss in losses)
    of_edges = sum(
        loss.cost for loss in review.losses() if loss.name.endswith(("volume", "edge insertion", "edge deletion"))
    )
    assert list(sums.values()) == pytest.approx([lost, lost, of_edges], abs=1e-5)
    assert [rows[0].id for rows in review.listed(loss="one-based-edges")] == ["hip"]


def test_a_term_or_a_class_gives_back_what_mending_it_would():
    truth = fields(GABLE) | {"wf_classifications": [2, 2, 6, 5, 5, 5, 5]}
    ridgeless, stray = GABLE.without_edge(2), GABLE.with_vertex([5, 9, 9])
    losses = losses_of({"a": ridgeless, "b": stray, "c": NO_ANSWER}, dict.fromkeys("abc", truth))
    assert losses["ridge"].scenes["a"] == pytest.approx(1 - structure_score(ridgeless, GABLE, 0.5).score, abs=1e-5)
    assert losses["spurious corners"].scenes["b"] == pytest.approx(
        1 - structure_score(stray, GABLE, 0.5).score, abs=1e-5
    )
    assert losses["no answer"].scenes == pytest.approx({"c": 1})
    assert "level edges" in losses_of(GUESS, replace(GABLE, edge_classes=None))


def test_a_paired_comparison_is_students():
    from scipy.stats import ttest_rel

    first, second = np.array([[0.1, 0.5, 0.9, 0.3, 0.4], [0.2, 0.55, 0.88, 0.3, 0.6]])
    paired = PairedComparison.of(first, second, "hss")
    assert (paired.wins, paired.losses, paired.ties, paired.verdict) == (3, 1, 1, "could be chance")
    assert paired.interval == pytest.approx(tuple(ttest_rel(second, first).confidence_interval()))
    assert PairedComparison.of(first, first + np.arange(10, 15), "wed").verdict == "worse"
    assert PairedComparison.of(first[:1], second[:1], "hss").interval is None
