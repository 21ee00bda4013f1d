from dataclasses import replace

import numpy as np
import pytest

import sketchapp
from sketchapp.hillclimb.error import depth_error
from sketchapp.hillclimb.settings import Settings
from sketchapp.learn import fitness, run
from sketchapp.learn.events import Generation, Group
from sketchapp.learn.fitness import Judge, object_errors
from sketchapp.learn.objects import read_objects
from sketchapp.learn.plan import Plan
from sketchapp.learn.samples import Sample


@pytest.fixture
def plan(small_objects):
    return Plan(generations=4, training_views=2, objects=(small_objects,), shipped=False)


def finish(work):
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value


def learn(plan, checkpoint=None):
    return finish(run.learn(plan, Judge(checkpoint, workers=1)))


def names(samples):
    return {sample.known.name for sample in samples}


def test_algorithm_3_takes_the_best_view_and_unselected_views_their_mean(small_objects):
    sample = Sample.unselected(read_objects([small_objects]).objects[0], 3)
    edges = sample.known.solid.edges
    errors = [
        depth_error(sketchapp.reconstruct(p[:, :2], edges, None, "adaptive").vertices[:, 2], p[:, 2])
        for p in sample.poses
    ]
    assert object_errors((sample, [Settings()])) == pytest.approx([np.mean(errors)], rel=1e-4)
    assert object_errors((replace(sample, selected=True), [Settings()])) == pytest.approx([min(errors)], rel=1e-4)


def test_the_search_never_sees_the_test_half(plan):
    judge, searched = Judge(workers=1), set()
    for event in run.learn(plan, judge):
        if isinstance(event, Generation):
            searched = {digest for row in judge.known.values() for digest in row}
    samples = learn(plan).samples
    assert searched == {replace(each, rotations=each.rotations[:2]).digest for each in samples[Group.TRAINING]}
    assert len(names(samples[Group.TRAINING]) | names(samples[Group.TEST])) == 4
    assert names(samples[Group.UNSELECTED]) == names(samples[Group.TEST])


def test_an_interrupted_run_repeats_no_work_and_ends_the_same(plan, tmp_path, monkeypatch):
    climbed = []
    monkeypatch.setattr(fitness, "object_errors", lambda task: climbed.extend(task[1]) or object_errors(task))
    whole, total = learn(plan), len(climbed)
    first = run.learn(plan, Judge(tmp_path / "run.json", workers=1))
    next(event for event in first if isinstance(event, Generation) and event.number == 2)
    resumed = learn(plan, tmp_path / "run.json")  # the first is left hanging, as if it had been killed
    assert len(climbed) == 2 * total
    assert resumed.best.last.best == whole.best.last.best != learn(replace(plan, seed=1)).best.last.best


def test_cma_es_gets_exactly_the_evolutions_budget(plan):
    evolution, modern = (result.last for result in learn(replace(plan, optimiser="both")).results)
    assert (evolution.optimiser, modern.optimiser) == ("evolution", "cma-es")
    assert evolution.evaluations == modern.evaluations > 20


def test_a_search_stops_when_its_patience_runs_out(plan):
    events = run.learn(replace(plan, generations=100, patience=2), Judge(workers=1))
    bests = [event.best_error for event in events if isinstance(event, Generation)]
    assert bests[-3:] == [bests[-1]] * 3
    assert len(bests) == bests.index(bests[-1]) + 3


def test_the_cached_checkpoint_outlives_only_an_unfinished_run(plan, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "cache_folder", lambda: tmp_path / "cache")
    with pytest.raises(KeyboardInterrupt), run.judging("learn", plan) as interrupted:
        raise KeyboardInterrupt
    with run.judging("learn", replace(plan, generations=9)) as judge:
        assert list((tmp_path / "cache").iterdir()) == [interrupted.checkpoint] == [judge.checkpoint]
    assert not judge.checkpoint.exists()
