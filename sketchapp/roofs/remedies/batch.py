"""Remedies over a whole submission: trying them against the truth, and saving the result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.jobs.parallel import Progress, parallel_map, unwatched
from sketchapp.roofs.conventions import Conventions
from sketchapp.roofs.formats.catalogue import files_in
from sketchapp.roofs.formats.records import Entry
from sketchapp.roofs.predictors.batch import check_output, write_predictions
from sketchapp.roofs.predictors.methods import Prediction
from sketchapp.roofs.remedies.edits import remedied
from sketchapp.roofs.remedies.steps import REMEDIES, Remedy, RemedyStep
from sketchapp.roofs.remedies.trial import RemedyTrial
from sketchapp.roofs.scoring import ranking_score, usable, workers_for
from sketchapp.roofs.study import Study
from sketchapp.roofs.wireframe import Wireframe

CUTS = 11  # confidences to try


@dataclass(frozen=True, eq=False)
class _Case:
    prediction: Prediction
    truth: Wireframe
    conventions: Conventions
    ranking: str
    earlier: Sequence[RemedyStep]
    options: Sequence[RemedyStep]


def prediction_of(offer: Entry | None) -> Prediction:
    wireframe = usable(offer)
    if offer is None or wireframe is not offer.wireframe:
        return Prediction(wireframe)
    return Prediction(wireframe, offer.vertex_confidence, offer.edge_confidence)


def remedies_for(study: Study, submission: str) -> list[Remedy]:
    """Returns the remedies that can be tried on a submission."""
    has_confidence = bool(len(_confidences(study, submission)))
    return [remedy for remedy in REMEDIES.values() if remedy.takes != "confidence" or has_confidence]


def thresholds_for(study: Study, submission: str, step: RemedyStep) -> list[float | None]:
    """Returns the step's own, or else those to choose among, the mildest first."""
    if step.remedy.takes == "confidence" and not len(confidences := _confidences(study, submission)):
        raise ValueError(f"{submission} has no vertex_confidence or edge_confidence, with a number for each, to cut by")
    if step.threshold is not None or step.remedy.takes is None:
        return [step.threshold]
    if step.remedy.takes == "distance":
        return [float(f"{level * study.conventions.threshold:.3g}") for level in step.remedy.levels]
    # Spaced half by rank and half by value: the best cut may lie in a crowd of confidences, or in a gap between two.
    ordered = np.sort(confidences)
    places = np.linspace(0, 1, len(ordered)) + (ordered - ordered[0]) / (np.ptp(ordered) or 1)
    cuts = np.interp(np.linspace(0, places[-1], CUTS, endpoint=False), places, ordered)
    # A threshold is printed, and must do the same when it is typed back.
    return list(dict.fromkeys(float(f"{cut:g}") for cut in np.floor(cuts * 1000) / 1000))


def try_remedy(
    study: Study,
    submission: str,
    step: RemedyStep,
    earlier: Sequence[RemedyStep] = (),
    *,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = unwatched,
) -> RemedyTrial:
    """Scores every scene that has a truth, before the step and after it. A threshold that is not given is found."""
    thresholds, offers = thresholds_for(study, submission, step), study.submissions[submission]
    truths = {name: scene.wireframe for name, scene in study.scenes.items() if scene.wireframe is not None}
    if not truths:
        raise ValueError(f"{step} can only be tried against a truth")
    options, ranking = [RemedyStep(step.remedy, threshold) for threshold in thresholds], study.conventions.ranking
    cases = (
        _Case(
            prediction_of(offers.get(name)), truth, study.conventions_of(study.scenes[name]), ranking, earlier, options
        )
        for name, truth in truths.items()
    )
    workers = workers_for(len(truths), workers, cluster)
    scores = list(parallel_map(_scores, cases, len(truths), workers=workers, cluster=cluster, progress=progress))
    return RemedyTrial.of(step.remedy, earlier, ranking, thresholds, list(truths), np.array(scores))


def check_savable(steps: Sequence[RemedyStep], path: Path, sources: Sequence[Path] = ()) -> None:
    """Refuses an oracle, and any place that holds the predictions or their truth."""
    if not steps:
        raise ValueError("name a remedy, whose result is what would be saved")
    if oracle := next((step for step in steps if step.remedy.is_oracle), None):
        raise ValueError(f"{oracle} is an oracle: it reads the truth, so its result cannot be saved")
    if path.is_file() and any(
        path.samefile(file) for source in sources if source.exists() for file in files_in(source)
    ):
        raise ValueError(f"{path}: it is one of the files that are open; save the new submission under another name")
    check_output(path)


def save_remedied(
    study: Study, submission: str, steps: Sequence[RemedyStep], path: Path, progress: Progress = unwatched
) -> int:
    """Writes every prediction of the submission, with or without a truth, and returns how many there were."""
    check_savable(steps, path, study.paths)
    for step in steps:
        if thresholds_for(study, submission, step) != [step.threshold]:
            raise ValueError(f"with no truth to tune it on, {step} needs a threshold, as in {step}=0.3")
    offers = study.submissions[submission]

    def each() -> Iterator[tuple[str, Prediction]]:
        for done, (name, offer) in enumerate(offers.items()):
            progress(done, len(offers))
            conventions = study.conventions_of(study.scenes[name]) if name in study.scenes else study.conventions
            yield name, remedied(prediction_of(offer), steps, conventions)

    has_confidence = bool(len(_confidences(study, submission)))
    year = next((offer.year for offer in offers.values() if offer.year), study.conventions.year)  # names the id column
    write_predictions(dict(each()), path, year, with_confidence=has_confidence)
    return len(offers)


def _confidences(study: Study, submission: str) -> Floats:
    offers = study.submissions[submission].values()
    given = [each for offer in offers for each in (offer.vertex_confidence, offer.edge_confidence) if each is not None]
    return np.concatenate([np.empty(0), *given])


def _scores(case: _Case) -> list[float]:
    """Returns the score before, then after each option. Thresholds that give the same roof are scored once."""
    start = remedied(case.prediction, case.earlier, case.conventions, case.truth)
    versions = [start, *(remedied(start, [step], case.conventions, case.truth) for step in case.options)]
    scores: list[float] = []
    for previous, version in zip([None, *versions], versions, strict=False):
        if previous is not None and version.wireframe.equals(previous.wireframe):
            scores.append(scores[-1])
        else:
            scores.append(ranking_score(version.wireframe, case.truth, case.conventions.threshold, case.ranking))
    return scores
