"""Each remedy, on one prediction. Confidences follow their vertices and edges, so that remedies can be chained."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.roofs.conventions import Conventions
from sketchapp.roofs.diagnosis import diagnose, is_one_based
from sketchapp.roofs.predictors.fused.corners import Corners
from sketchapp.roofs.predictors.fused.edges import Roof
from sketchapp.roofs.predictors.fused.regularities import near_to, refined
from sketchapp.roofs.predictors.methods import Prediction
from sketchapp.roofs.remedies.steps import RemedyStep
from sketchapp.roofs.results import Blunder
from sketchapp.roofs.wireframe import NO_ANSWER, Wireframe

_VERTEX_ERROR = 0.2  # metres along each axis, as is typical of the corners that count as correct
_MOST_REGULARISED = 400  # vertices or edges; the work is cubic, and real roofs have tens


def remedied(
    prediction: Prediction, steps: Iterable[RemedyStep], conventions: Conventions, truth: Wireframe | None = None
) -> Prediction:
    """Returns the prediction after the steps, or itself if they do nothing. Only an oracle is shown the `truth`."""
    for step in steps:
        if prediction.wireframe.is_blank:
            break
        threshold = step.threshold or 0.0
        match step.remedy.name:
            case "weld":
                prediction = welded(prediction, threshold)
            case "drop-loose":
                prediction = _keeping(prediction, _joined(prediction.wireframe), prediction.wireframe.in_range)
            case "drop-short":
                prediction = without_short_edges(prediction, threshold)
            case "confidence":
                prediction = confident(prediction, threshold)
            case "regularise":
                prediction = replace(prediction, wireframe=regularised(prediction.wireframe, conventions))
            case "zero-based":
                if is_one_based(wireframe := prediction.wireframe, None, conventions):
                    prediction = replace(prediction, wireframe=replace(wireframe, edges=wireframe.edges - 1))
            case _:
                prediction = _mended(prediction, step.remedy.undoes, truth, conventions)
        if not len(prediction.vertices):  # it is scored as it would be saved
            prediction = Prediction(NO_ANSWER)
    return prediction


def welded(prediction: Prediction, distance: float) -> Prediction:
    """Merges close vertices by average linkage, which unlike single linkage does not collapse a long chain of them."""
    points, sound = prediction.vertices, prediction.wireframe.in_range
    if len(points) < 2 or (gaps := pdist(points)).min() > distance:
        return prediction
    clusters = fcluster(linkage(gaps, "average"), distance, "distance")
    _, firsts, groups = np.unique(clusters, return_index=True, return_inverse=True)
    groups, origins = np.argsort(np.argsort(firsts))[groups], points[np.sort(firsts)]  # in the order of the file
    shifts = np.zeros_like(origins)
    np.add.at(shifts, groups, points - origins[groups])

    edges = groups[prediction.edges[sound]]
    _, firsts, copies = np.unique(np.sort(edges) @ [len(points), 1], return_index=True, return_inverse=True)
    kept = np.flatnonzero(edges[firsts, 0] != edges[firsts, 1])
    kept = kept[np.argsort(firsts[kept])]

    def surest(confidences: Floats, owners: Ints) -> Floats:
        best = np.full(owners.max(initial=-1) + 1, -np.inf)
        np.maximum.at(best, owners, confidences)
        return best

    of_vertices, of_edges = prediction.vertex_confidence, prediction.edge_confidence
    return Prediction(
        Wireframe(origins + shifts / np.bincount(groups)[:, None], edges[firsts[kept]]),
        None if of_vertices is None else surest(of_vertices, groups),
        None if of_edges is None else surest(of_edges[sound], copies)[kept],
    )


def without_short_edges(prediction: Prediction, length: float) -> Prediction:
    wireframe = prediction.wireframe
    kept = wireframe.in_range
    kept[kept] = np.linalg.norm(np.diff(wireframe.segments, axis=1)[:, 0], axis=1) >= length
    return _keeping(prediction, _not_stranded(wireframe, kept), kept)


def confident(prediction: Prediction, least: float) -> Prediction:
    """Returns what is at least so sure. A vertex with no confidence of its own goes with its last edge."""
    edges, vertices = prediction.wireframe.in_range, prediction.vertex_confidence
    if prediction.edge_confidence is not None:
        edges &= prediction.edge_confidence >= least
    kept = _not_stranded(prediction.wireframe, edges) if vertices is None else vertices >= least
    return _keeping(prediction, kept, edges)


def regularised(wireframe: Wireframe, conventions: Conventions) -> Wireframe:
    """Returns the roof after the last stage of `fused`, with the vertices themselves as its measurements."""
    links = wireframe.links
    if max(len(wireframe.vertices), len(links)) > _MOST_REGULARISED:
        return wireframe
    centre, to_file = wireframe.vertices.mean(axis=0), conventions.upright * conventions.metre
    points = (wireframe.vertices - centre) @ np.linalg.inv(to_file)
    links = links[np.linalg.norm(points[links[:, 0]] - points[links[:, 1]], axis=1) > _VERTEX_ERROR]
    if not len(links):
        return wireframe
    corners = Corners(points, np.empty((len(points), 0), np.int64), np.zeros(len(points)))
    lengths = np.linalg.norm(points[links[:, 0]] - points[links[:, 1]], axis=1)
    try:
        fitted = refined(Roof(corners, links, lengths), near_to(points, _VERTEX_ERROR), True).points
    except np.linalg.LinAlgError:
        return wireframe
    return wireframe.moved(fitted @ to_file + centre) if np.isfinite(fitted).all() else wireframe


def _mended(
    prediction: Prediction, blunders: tuple[Blunder, ...], truth: Wireframe | None, conventions: Conventions
) -> Prediction:
    mends = [mend for mend in diagnose(prediction.wireframe, truth, conventions) if mend.blunder in blunders]
    if not mends:
        return prediction
    is_renumbered = mends[-1].blunder is Blunder.UNWELDED
    return Prediction(mends[-1].mended) if is_renumbered else replace(prediction, wireframe=mends[-1].mended)


def _joined(wireframe: Wireframe) -> Flags:
    return np.bincount(wireframe.links.ravel(), minlength=len(wireframe.vertices)) > 0


def _not_stranded(wireframe: Wireframe, edges: Flags) -> Flags:
    """Returns the vertices that keep an edge, or never had one."""
    if edges.all():
        return np.ones(len(wireframe.vertices), bool)
    return _joined(wireframe.keeping_edges(edges)) | ~_joined(wireframe)


def _keeping(prediction: Prediction, vertices: Flags, edges: Flags) -> Prediction:
    """Returns these vertices and edges, less edges that lose an end. `edges` must be in range."""
    if vertices.all() and edges.all():
        return prediction
    edges = edges.copy()
    edges[edges] = vertices[prediction.edges[edges]].all(axis=1)
    of_vertices, of_edges = prediction.vertex_confidence, prediction.edge_confidence
    return Prediction(
        prediction.wireframe.keeping_edges(edges).keeping_vertices(vertices),
        None if of_vertices is None else of_vertices[vertices],
        None if of_edges is None else of_edges[edges],
    )
