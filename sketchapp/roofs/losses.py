"""What a whole submission loses its score to, and what putting each cause right would give back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.jobs.parallel import Progress, parallel_map, unwatched
from sketchapp.roofs.conventions import Conventions
from sketchapp.roofs.diagnosis import diagnose
from sketchapp.roofs.error_kinds import MEANINGS, ErrorKind, SortedErrors, sort_errors
from sketchapp.roofs.metrics.costs import CostKind, Term
from sketchapp.roofs.metrics.hss import Hss, structure_score
from sketchapp.roofs.metrics.matching import harmonic_mean
from sketchapp.roofs.metrics.wed import edit_distance
from sketchapp.roofs.report import improvement, ranking_number
from sketchapp.roofs.results import Grouping, Loss
from sketchapp.roofs.scoring import Task, ranking_score, task_for, usable, workers_for
from sketchapp.roofs.study import Study
from sketchapp.roofs.wireframe import Wireframe

NO_ANSWER, NO_TRUE_EDGE = "no answer", "no true edge"
_MEANINGS = {kind.title: meaning for kind, meaning in MEANINGS.items()} | {
    NO_ANSWER: "Scenes whose prediction is missing, invalid or empty",
    NO_TRUE_EDGE: "Predicted edges that are not an attempt at any true edge",
}
_SLIGHT = 1e-6
_LEVEL = np.sin(np.radians(5))

Charges = Iterator[tuple[str, float, float]]  # each cause's name, its cost, and the gain from putting it right


@dataclass(frozen=True, eq=False)
class SceneLosses:
    id: str
    score: float
    causes: dict[tuple[Grouping, str], tuple[float, float]]  # the cost and the gain


def find_losses(
    study: Study,
    submission: str,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = unwatched,
) -> Iterator[SceneLosses]:
    """Yields those of each scene that has a truth, by the year's own metric."""
    scenes = [scene for scene in study.scenes.values() if scene.wireframe is not None]
    if not scenes:
        raise ValueError("losses can only be found against a truth")
    tasks = (task_for(study, scene, [submission], with_cameras=False) for scene in scenes)
    jobs = ((task, study.conventions.ranking) for task in tasks)
    workers = workers_for(len(scenes), workers, cluster)
    return parallel_map(_losses_of, jobs, len(scenes), workers=workers, cluster=cluster, progress=progress)


def sum_losses(scenes: Sequence[SceneLosses], ranking: str) -> list[Loss]:
    """Returns the losses grouping by grouping, and within each the one that would give the most back first."""
    table: dict[tuple[Grouping, str], Floats] = defaultdict(lambda: np.zeros((len(scenes), 2)))
    for row, scene in enumerate(scenes):
        for cause, charge in scene.causes.items():
            table[cause][row] = charge
    scores, losses = np.array([scene.score for scene in scenes]), []
    for (grouping, name), charges in table.items():
        costs, gains = charges.T
        mended = scores + improvement(0, gains, ranking)
        gain = improvement(ranking_number(scores, ranking), ranking_number(mended, ranking), ranking)
        affected = np.abs(charges).max(axis=1) > _SLIGHT
        where = {scenes[row].id: float(gains[row]) for row in np.lexsort((-costs, -gains)) if affected[row]}
        if where:
            losses.append(Loss(grouping, name, float(costs.mean()), gain, where, _MEANINGS.get(name, "")))
    return sorted(losses, key=lambda loss: (list(Grouping).index(loss.grouping), -loss.gain, -loss.cost))


def _losses_of(job: tuple[Task, str]) -> SceneLosses:
    task, ranking = job
    (offer,), truth, conventions = task.predictions.values(), task.truth, task.conventions
    assert truth is not None
    scored = _Scored.of(usable(offer), truth, conventions, ranking)
    charges = {Grouping.KIND: scored.by_kind(), Grouping.TERM: scored.by_term(), Grouping.CLASS: scored.by_class()}
    causes = {(grouping, name): (cost, gain) for grouping in Grouping for name, cost, gain in charges[grouping]}
    return SceneLosses(task.id, scored.score, causes)


@dataclass(frozen=True, eq=False)
class _Scored:
    """One prediction, with its terms and its kinds of error."""

    errors: SortedErrors
    conventions: Conventions
    ranking: str
    score: float
    terms: tuple[Term, ...]  # which sum to the WED, or to what the HSS lacks of 1
    hss: Hss | None

    @classmethod
    def of(cls, prediction: Wireframe, truth: Wireframe, conventions: Conventions, ranking: str) -> "_Scored":
        if ranking == "hss":  # which takes a negative index to count from the end
            edges, count = prediction.edges, len(prediction.vertices)
            prediction = replace(prediction, edges=np.where((-count <= edges) & (edges < 0), edges + count, edges))
        errors = sort_errors(prediction, truth, conventions.threshold)
        if ranking == "wed":
            wed = edit_distance(prediction, truth)
            return cls(errors, conventions, ranking, wed.total, wed.shares, None)
        hss = structure_score(prediction, truth, conventions.threshold)
        return cls(errors, conventions, ranking, hss.score, hss.terms, hss)

    def by_kind(self) -> Charges:
        """Blunders come first, since they hide all else. Each other kind is mended by an oracle and scored again."""
        prediction, truth, score = self.errors.prediction, self.errors.truth, self.score
        if prediction.is_blank:
            lost = sum(term.total for term in self.terms)
            yield NO_ANSWER, lost, lost
            return
        mends = diagnose(prediction, truth, self.conventions)
        for mend in mends:
            gain, score = improvement(score, getattr(mend, self.ranking), self.ranking), getattr(mend, self.ranking)
            yield mend.blunder.value, gain, gain
        rest = _Scored.of(mends[-1].mended, truth, self.conventions, self.ranking) if mends else self
        for kind in ErrorKind:
            if any(kind in kinds for kinds in rest.errors.kinds.values()):
                cost = sum(term.costs[rest.errors.kinds[term.kind] == kind].sum() for term in rest.terms)
                after = ranking_score(rest.errors.mended(kind), truth, self.conventions.threshold, self.ranking)
                yield kind.title, float(cost), improvement(rest.score, after, self.ranking)

    def by_term(self) -> Charges:
        for term in self.terms:
            yield term.name, term.total, self._gain([term])

    def by_class(self) -> Charges:
        """Returns the charges by edge class. A predicted edge takes that of the true edge that it is an attempt at."""
        true = np.array([*class_names(self.errors.truth, self.conventions), NO_TRUE_EDGE])
        classes = {CostKind.TRUE_EDGE: true[:-1], CostKind.PREDICTED_EDGE: true[self.errors.twins]}
        for name in np.unique(true).tolist():
            parts = [
                Term(term.name, term.kind, term.costs * (classes[term.kind] == name))
                for term in self.terms
                if term.kind in classes
            ]
            yield name, sum(part.total for part in parts), self._gain(parts)

    def _gain(self, parts: Sequence[Term]) -> float:
        """Returns the score gained if whatever these parts of the terms blame cost nothing, and all else stayed."""
        if (hss := self.hss) is None:
            return sum(part.total for part in parts)
        correct, count = hss.corners.correct, hss.corners.predicted + hss.corners.true
        shared, union = hss.volumes.shared, hss.volumes.union
        for part in parts:
            blamed = part.costs > 0
            match part.kind:
                case CostKind.TRUE_VERTEX:
                    correct, count = correct + blamed.sum(), count + blamed.sum()
                case CostKind.PREDICTED_VERTEX:
                    count -= blamed.sum()
                case CostKind.TRUE_EDGE:
                    shared += hss.uncovered_volumes[blamed].sum()
                case CostKind.PREDICTED_EDGE:
                    union -= hss.excess_volumes[blamed].sum()
        return max(float(harmonic_mean(2 * correct / count, min(shared / union, 1) if union else 0)) - hss.score, 0.0)


def class_names(truth: Wireframe, conventions: Conventions) -> list[str]:
    """Returns the class of each true edge. Those of a file that has no classes are told apart by their slope."""
    if truth.edge_classes is not None:
        return [name.replace("_", " ") for name in conventions.class_names(truth.edge_classes)]
    spans = np.diff(truth.segments, axis=1)[:, 0]
    is_level = np.abs(spans @ conventions.upright[2]) <= _LEVEL * np.linalg.norm(spans, axis=1)
    return ["level edges" if level else "sloping edges" for level in is_level]
