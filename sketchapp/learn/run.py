"""One run of learning: split the objects, search on one half, and judge on the other."""

import hashlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from platformdirs import user_cache_path

from sketchapp.geometry.arrays import Floats
from sketchapp.hillclimb.settings import Settings, Weights
from sketchapp.learn.events import Baseline, Event, Generation, Group, LearningResult, Progress, Result, Skipped
from sketchapp.learn.fitness import Judge, Work
from sketchapp.learn.objects import KnownObject, read_objects
from sketchapp.learn.optimisers import RECIPES, CovarianceAdaptation, Evolution, Optimiser
from sketchapp.learn.plan import VIEWS, OptimiserName, Plan
from sketchapp.learn.samples import Sample
from sketchapp.learn.views import selected_samples

Value = TypeVar("Value")
Run = Generator[Event, None, Value]

OTHER_DRAWINGS = 200  # about so many are made of the other solids, and at least one of each


def learn(plan: Plan, judge: Judge) -> Run[LearningResult]:
    objects, others = yield from gather(plan)
    return (yield from learn_from(objects, others, plan, judge))


def gather(plan: Plan) -> Run[tuple[list[KnownObject], list[KnownObject]]]:
    """The database, and the solids that are only for judging."""
    yield Progress("Reading objects", 0.0)
    database, others = read_objects(plan.objects, shipped=plan.shipped), read_objects(plan.others)
    yield from map(Skipped, database.skipped + others.skipped)
    if len(database.objects) < 2:
        raise ValueError(f"learning needs at least two usable objects, and there are {len(database.objects)}")
    return database.objects, others.objects


def learn_from(objects: list[KnownObject], others: list[KnownObject], plan: Plan, judge: Judge) -> Run[LearningResult]:
    samples = _grouped((yield from samples_of(objects, plan, judge)), others, plan)
    training = [replace(each, rotations=each.rotations[: plan.training_views]) for each in samples[Group.TRAINING]]
    manual = Settings(adaptive=plan.adaptive)
    yield Baseline((yield from staged(judge.errors([manual], training), "Trying the manual weights")).sum())
    ends = [(yield from _search("cma-es" if plan.optimiser == "cma-es" else "evolution", plan, training, judge))]
    if plan.optimiser == "both":
        ends.append((yield from _search("cma-es", plan, training, judge, budget=ends[0].evaluations)))
    candidates, errors = [manual, *(replace(manual, weights=end.best) for end in ends)], {}
    for number, (group, members) in enumerate(samples.items()):
        part = (number / len(samples), (number + 1) / len(samples))
        errors[group] = yield from staged(judge.errors(candidates, members), "Judging", *part)
    manual_errors, *learned = ({group: errors[group][k] for group in errors} for k in range(len(candidates)))
    return LearningResult(plan, samples, manual_errors, list(map(Result, ends, learned)))


def samples_of(objects: list[KnownObject], plan: Plan, judge: Judge) -> Run[list[Sample]]:
    if not plan.selected:
        return [Sample.unselected(known, VIEWS) for known in objects]
    work = selected_samples(objects, plan.selector, plan.search, cache_folder(), judge.workers, judge.cluster)
    return (yield from staged(work, "Selecting views"))


def staged(work: Work[Value], stage: str, start: float = 0.0, end: float = 1.0) -> Run[Value]:
    """Report some work as the part of a stage from `start` to `end`."""
    with closing(work):
        while True:
            try:
                yield Progress(stage, start + next(work) * (end - start))
            except StopIteration as finished:
                return finished.value


@contextmanager
def judging(
    job: str, plan: Plan, checkpoint: Path | None = None, workers: int | None = None, cluster: str | None = None
) -> Iterator[Judge]:
    """A judge with a checkpoint. If none is named, one is kept in the cache until the job is done."""
    path = checkpoint
    if path is None:
        name = hashlib.sha256(repr(replace(plan, generations=1, patience=1)).encode()).hexdigest()[:12]
        path = cache_folder() / f"{job}-{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
    yield Judge(path, workers, cluster)
    if checkpoint is None:
        path.unlink(missing_ok=True)


def cache_folder() -> Path:
    return user_cache_path("sketchapp") / "learning"


def _grouped(samples: list[Sample], others: list[KnownObject], plan: Plan) -> dict[Group, list[Sample]]:
    """The samples in each group. Halves are by object, so no view of a test object is ever trained on."""
    training, test = samples, []
    if plan.split is not None:
        order = np.random.default_rng([plan.seed, plan.split]).permutation(len(samples))
        training, test = ([samples[k] for k in np.sort(half)] for half in np.array_split(order, 2))
    views = min(VIEWS, max(1, OTHER_DRAWINGS // max(len(others), 1)))
    groups = {
        Group.TRAINING: training,
        Group.TEST: test,
        Group.UNSELECTED: [Sample.unselected(each.known, VIEWS) for each in test or training if plan.selected],
        Group.OTHERS: [Sample.unselected(known, views) for known in others],
    }
    return {group: members for group, members in groups.items() if members}


def _search(
    name: OptimiserName, plan: Plan, training: list[Sample], judge: Judge, budget: int | None = None
) -> Run[Generation]:
    """Yield generations until the plan's number, its patience or else the budget runs out, and return the last."""
    optimiser: Optimiser = (Evolution if name == "evolution" else CovarianceAdaptation)(
        RECIPES[plan.setting], plan.seed
    )
    tried: dict[Weights, float] = {}
    number = improved = spent = 0
    while spent < budget if budget else number < min(plan.generations, improved + plan.patience):
        proposed: Floats = optimiser.ask()[: budget and budget - spent]
        weights = list(map(tuple, proposed.tolist()))
        part = (
            np.array([spent, spent + len(weights)]) / budget
            if budget
            else np.array([number, number + 1]) / plan.generations
        )
        if plan.optimiser == "both":
            part = (part + bool(budget)) / 2
        work = judge.errors([Settings(each, plan.adaptive) for each in weights], training)
        errors = (yield from staged(work, "Learning", *part.tolist())).sum(axis=1)
        number, spent = number + 1, spent + len(weights)
        if errors.min() < min(tried.values(), default=np.inf):
            improved = number
        tried.update(zip(weights, errors.tolist(), strict=True))
        members, best = optimiser.tell(errors), min(tried, key=tried.__getitem__)
        generation = Generation(name, number, len(tried), proposed[members], errors[members], best, tried[best])
        yield generation
    return generation
