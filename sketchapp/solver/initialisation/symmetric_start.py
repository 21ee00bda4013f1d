"""A start for solids with few right angles: the reading that is most symmetric, or whose edges are most alike."""

from collections.abc import Iterator

import numpy as np

from sketchapp.faces.noise import line_vectors
from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.solver.initialisation.depth import LARGEST_SPECTRUM, affine_depth
from sketchapp.solver.initialisation.symmetry_detection import DetectedSymmetry
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.camera_model import facing
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing


def symmetric_starts(
    sketch: NormalisedDrawing, piece: Body, detected: DetectedSymmetry
) -> Iterator[tuple[Floats, Floats]]:
    """Nearness for all of the sketch's vertices, with orthographic settings whose axes suit the piece."""
    if not 4 <= len(piece.vertices) <= LARGEST_SPECTRUM:
        return
    page = sketch.page[piece.vertices] - sketch.page[piece.vertices].mean(axis=0)
    edges = np.searchsorted(piece.vertices, piece.edges)
    images, reliefs = detected.images, [affine_depth(sketch, piece)]
    if detected.relief is not None:
        reliefs = [detected.relief, *(other for other in reliefs if abs(other @ detected.relief) < 0.9)]
    found: list[Floats] = []
    for relief in reliefs:
        shape = np.column_stack([page, relief * np.sqrt((page**2).sum() / 2)])
        for equal_edges in (0.03, 1.0) if len(images) else (1.0,):
            depth = _most_regular(shape, edges, images if equal_edges < 1 else images[:0], equal_edges)
            if all(min(np.std(depth - other), np.std(depth + other)) > 0.1 * np.std(depth) for other in found):
                found.append(depth)
                nearness = np.zeros(len(sketch.page))
                nearness[piece.vertices] = depth
                normals = piece.facets(np.column_stack([sketch.page, nearness])).normals
                yield nearness, facing(natural_axes(np.column_stack([page, depth]), edges, normals, images))


def _most_regular(shape: Floats, edges: Ints, images: Ints, equal_edges: float) -> Floats:
    """The depth, shape @ tilt, under which the symmetries keep lengths and, by the given weight, edges are equal."""
    lines = line_vectors(shape, edges)
    squares = lines[:, :, None] * lines[:, None]
    forms = [equal_edges * (squares - squares.mean(axis=0)) / (lines**2).sum(axis=1).mean() / np.sqrt(len(lines))]
    if len(images):
        maps = np.linalg.pinv(shape) @ shape[images]
        change = np.einsum("aik,ajl->aijkl", maps, maps) - np.einsum("ik,jl->ijkl", np.eye(3), np.eye(3))
        forms.append(change.reshape(-1, 3, 3) / np.sqrt(len(images)))
    # Each form F asks that F · G be zero, where G = diag(1, 1, 0) + tilt ⊗ tilt measures lengths.
    stacked = np.concatenate(forms)
    stacked = stacked + stacked.transpose(0, 2, 1)
    fixed = stacked[:, 0, 0] + stacked[:, 1, 1]
    tilt = neutral = np.array([0.0, 0.0, 1.0])
    for _ in range(10):
        halves = stacked @ tilt
        gradient = 2 * halves.T @ (fixed + halves @ tilt) + 1e-5 * (tilt - neutral)
        step = np.linalg.solve(4 * halves.T @ halves + 1e-5 * np.eye(3), gradient)
        tilt = tilt - step / max(1, 2 * np.abs(step).max())
        if np.abs(step).max() < 1e-3:
            break
    return shape @ tilt


def natural_axes(points: Floats, edges: Ints, normals: Floats, images: Ints) -> Floats:
    """Three perpendicular columns, along and across as many symmetry axes, normals and edges as can be."""
    maps = np.linalg.pinv(points) @ points[images]
    maps = maps[np.abs(maps @ maps.transpose(0, 2, 1) - np.eye(3)).max(axis=(1, 2), initial=0) < 0.2]
    turns = maps * np.sign(np.linalg.det(maps))[:, None, None]
    turns = turns[np.trace(turns, axis1=1, axis2=2) < 2.98]
    spindles = np.linalg.eigh(turns + turns.transpose(0, 2, 1))[1][:, :, -1]
    lines = unit(line_vectors(points, edges))[:: len(edges) // 150 + 1]
    normals = normals[:: len(normals) // 100 + 1]
    directions = np.vstack([spindles, normals, lines])
    weights = np.repeat([len(edges) / 4, 1, 1], [len(spindles), len(normals), len(lines)])
    cosines = np.abs(directions @ directions.T)
    along, across = np.exp(-(1 - cosines**2) / 0.01) @ weights, np.exp(-(cosines**2) / 0.01) @ weights
    upright = np.exp(-((directions[:, 0] / 0.05) ** 2)) * (np.abs(directions[:, 1]) > 0.5)
    first = int(np.argmax((2 * along + across) * (1 + upright)))
    second = directions[np.argmax(np.where(cosines[first] < 0.1, 2 * along + across, -cosines[first]))]
    second = unit(second - (second @ directions[first]) * directions[first])
    return np.column_stack([directions[first], second, np.cross(directions[first], second)])
