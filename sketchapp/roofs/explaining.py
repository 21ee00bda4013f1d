"""Working out one scene's explanation."""

from dataclasses import replace

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats
from sketchapp.roofs.explanation import STAGES, Account, Explanation
from sketchapp.roofs.metrics.costs import CostKind
from sketchapp.roofs.metrics.hss import Hss, structure_score
from sketchapp.roofs.metrics.tubes import tube_triangles
from sketchapp.roofs.metrics.wed import Wed, edit_distance
from sketchapp.roofs.scoring import Task, score_task, usable
from sketchapp.roofs.wireframe import Wireframe


def explain(task: Task, submission: str) -> Explanation:
    offer, truth, radius = task.predictions[submission], task.truth, task.conventions.threshold
    (row,) = score_task(replace(task, predictions={submission: offer}))
    prediction = usable(offer)
    if truth is None or not (submission or offer):
        return Explanation(row, task.conventions, prediction, truth or Wireframe())

    official = edit_distance(prediction, truth)
    on_the_way = (
        edit_distance(
            prediction.moved(prediction.vertices + share * (official.registered - prediction.vertices)), truth, False
        )
        for share in np.arange(STAGES) / STAGES
    )
    return Explanation(
        row,
        task.conventions,
        prediction,
        truth,
        _hss_account(structure_score(prediction, truth, radius)),
        tuple(_wed_account(stage, prediction) for stage in (*on_the_way, official)),
        _wed_account(edit_distance(prediction, truth, corrected=True), prediction),
        {
            CostKind.PREDICTED_EDGE: tube_triangles(prediction, radius),
            CostKind.TRUE_EDGE: tube_triangles(truth, radius),
        },
    )


def _wed_account(wed: Wed, prediction: Wireframe) -> Account:
    terms = wed.shares
    unmatched = {term.kind: term.costs > 0 for term in terms[1:]}
    # The edges of a deleted vertex go with it, free of charge.
    unmatched[CostKind.PREDICTED_EDGE] |= ~np.isin(prediction.edges, wed.matching.predicted).all(axis=1)
    return Account(terms, wed.registered, np.column_stack([wed.matching.predicted, wed.matching.true]), unmatched)


def _hss_account(hss: Hss) -> Account:
    def mostly_alone(wireframe: Wireframe, volumes: Floats) -> Flags:
        flags, sound = np.zeros(len(volumes), bool), wireframe.in_range
        lengths = np.linalg.norm(np.diff(wireframe.segments, axis=1)[:, 0], axis=1)
        flags[sound] = volumes[sound] > 1.5 * hss.threshold**2 * lengths  # a whole tube has up to 2.6 r² a unit
        return flags

    unmatched = {
        CostKind.PREDICTED_VERTEX: ~np.isin(np.arange(hss.corners.predicted), hss.matching.predicted),
        CostKind.TRUE_VERTEX: ~np.isin(np.arange(hss.corners.true), hss.matching.true),
        CostKind.PREDICTED_EDGE: mostly_alone(hss.prediction, hss.excess_volumes),
        CostKind.TRUE_EDGE: mostly_alone(hss.truth, hss.uncovered_volumes),
    }
    pairs = np.column_stack([hss.matching.predicted, hss.matching.true])
    return Account(hss.terms, hss.prediction.vertices, pairs, unmatched)
