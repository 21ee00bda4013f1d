"""Generates the simulated houses and the two made-up submissions in resources/roofs."""

import io
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from sketchapp.geometry.arrays import sides, unit
from sketchapp.roofs.conventions import ADE20K, GESTALT, YEARS
from sketchapp.roofs.formats.records import record_of
from sketchapp.roofs.formats.submissions import write_submission
from sketchapp.roofs.formats.tables import write_records
from sketchapp.roofs.scene import Cloud, Layer, Pinhole, Scene, View
from sketchapp.roofs.wireframe import Wireframe

FOLDER = Path(__file__).parents[1] / "resources" / "roofs"
CONVENTIONS = YEARS[2026]
WIDTH, HEIGHT = 448, 336

# Houses are built with +Z up, as lists of roof faces.


def block(length, width, eaves, rise, hip=0.0, at=(0, 0)):
    x, y, top = length / 2, width / 2, eaves + rise
    a, b, c, d = (-x, -y, eaves), (x, -y, eaves), (x, y, eaves), (-x, y, eaves)
    left, right = (hip - x, 0, top), (x - hip, 0, top)
    faces = [[a, b, right, left], [c, d, left, right], *([[b, c, right], [d, a, left]] if hip else [])]
    return [np.add(face, (*at, 0)) for face in faces]


def winged(length, width, eaves, rise, wings, hip=0.0):
    """A block with gabled wings on its front, each given as (x, width, reach)."""
    front, *others = block(length, width, eaves, rise, hip)
    y, notches = -width / 2, []
    for x, span, reach in wings:
        left, right, top = (x - span / 2, y, eaves), (x + span / 2, y, eaves), eaves + rise * span / width
        joint, tip = (x, y + span / 2, top), (x, y - reach, top)
        notches += [left, joint, right]
        others += [[left, (left[0], y - reach, eaves), tip, joint], [(right[0], y - reach, eaves), right, joint, tip]]
    return [np.array(face, float) for face in [[front[0], *notches, *front[1:]], *others]]


HOUSES = {
    "gable": block(12, 8, 3, 2.8),
    "hip": block(15, 9, 3, 2.6, hip=4.5),
    "t-plan": winged(16, 8, 3, 3, [(0, 6, 5)]),
    "l-plan": winged(17, 9, 3, 3, [(4, 6, 6)], hip=2.5),
    "u-plan": winged(20, 8, 3, 3, [(-6, 5.5, 5), (6, 5.5, 4)]),
    "split-level": block(11, 9, 5.8, 3) + block(7, 6.5, 2.8, 2, at=(9, 0.5)),
    "porch": winged(15, 10, 3.2, 3.2, [(-2, 4, 2.5)], hip=3.5),
    "garage": winged(14, 8, 5.5, 2.8, [(-3, 5, 3)]) + block(7, 7, 2.6, 1.8, hip=2.5, at=(12, -1)),
    "three-gables": winged(22, 9, 3, 3.4, [(-7, 5, 2), (0, 6.5, 4), (7, 5, 2)]),
    "farmhouse": winged(18, 9, 5.5, 3.2, [(3, 7, 6)], hip=1.5) + block(6, 6, 2.7, 1.7, at=(-12, 0)),
}


def wireframe_of(faces):
    corners = list(dict.fromkeys(tuple(corner) for face in faces for corner in face))
    uses = Counter(tuple(sorted(side)) for face in faces for side in sides([corners.index(tuple(c)) for c in face]))
    vertices, names = np.array(corners), []
    for (a, b), count in uses.items():
        level = vertices[a, 2] == vertices[b, 2]
        is_valley = sum(a in edge for edge in uses) == 3 and any(
            len(face) > 4 and all(tuple(vertices[end]) in map(tuple, face[1:-3]) for end in (a, b)) for face in faces
        )
        names.append(
            ("eave" if level else "rake") if count == 1 else "ridge" if level else ("hip", "valley")[is_valley]
        )
    return Wireframe.of(vertices, list(uses), [CONVENTIONS.edge_classes.index(name) for name in names])


def camera_at(eye, target):
    forward = unit(target - eye)
    right = unit(np.cross(forward, [0, 0, 1]))
    rotation = np.array([right, np.cross(forward, right), forward])
    return Pinhole(
        np.array([[400, 0, WIDTH / 2], [0, 400, HEIGHT / 2], [0, 0, 1]]), rotation, -rotation @ eye, (WIDTH, HEIGHT)
    )


def render(camera, roofs, walls):
    """Depth in metres, and what each pixel shows: 0 nothing, 1 roof, 2 wall."""
    pixels = np.indices((HEIGHT, WIDTH))[::-1].reshape(2, -1).T + 0.5
    rays = (camera.lift(pixels, np.ones(len(pixels))) - camera.centre).reshape(HEIGHT, WIDTH, 3)
    depth, kind = np.full((HEIGHT, WIDTH), np.inf), np.zeros((HEIGHT, WIDTH), int)
    for number, face in enumerate(roofs + walls):
        mask = Image.new("1", (WIDTH, HEIGHT))
        ImageDraw.Draw(mask).polygon(camera.project(face)[0].ravel().tolist(), fill=1)
        normal = np.cross(face[1] - face[0], face[-1] - face[0])
        distance = (face[0] - camera.centre) @ normal / (rays @ normal)
        span = camera.project(face)[1]
        nearer = np.asarray(mask) & (distance < depth) & (distance > span.min() - 0.3) & (distance < span.max() + 0.3)
        depth[nearer], kind[nearer] = distance[nearer], 1 + (number >= len(roofs))
    return np.where(kind > 0, depth, 0), kind, rays[..., 2] > 0


def png(image):
    buffer = io.BytesIO()
    image.save(buffer, "PNG", optimize=True)
    return buffer.getvalue()


def scene_of(name, faces, random):
    truth = wireframe_of(faces)
    names = [CONVENTIONS.edge_classes[number] for number in truth.edge_classes]
    outline = [truth.vertices[edge] for edge, kind in zip(truth.edges, names, strict=True) if kind in ("eave", "rake")]
    walls = [np.vstack([ends, ends[::-1] * [1, 1, 0]]) for ends in outline]
    on_eaves = {end for edge, kind in zip(truth.edges, names, strict=True) if kind == "eave" for end in edge}
    centre, reach = truth.vertices.mean(axis=0) * [1, 1, 0.7], 0.95 * np.ptp(truth.vertices, axis=0).max() + 4
    views, points, colours = [], [], []
    for number, angle in enumerate(np.radians([-60, 25, 115, 215]) + random.normal(0, 0.1, 4)):
        camera = camera_at(np.array([*(centre[:2] + reach * np.array([np.cos(angle), np.sin(angle)])), 1.7]), centre)
        depth, kind, sky = render(camera, faces, walls)
        gestalt = Image.fromarray(np.uint8([GESTALT[k] for k in ("unclassified", "roof", "horizontal_siding")])[kind])
        ade = np.uint8([ADE20K[k] for k in ("grass", "sky", "house")])[np.where(kind > 0, 2, sky)]
        pen, (corners, distances) = ImageDraw.Draw(gestalt), camera.project(truth.vertices)
        shown = depth[corners[:, 1].astype(int).clip(0, HEIGHT - 1), corners[:, 0].astype(int).clip(0, WIDTH - 1)]
        visible = (shown == 0) | (shown > distances - 1)
        for edge, label in zip(truth.edges, names, strict=True):
            if visible[edge].all():
                pen.line(corners[edge].ravel().tolist(), GESTALT[label], 3)
        for index in np.flatnonzero(visible):
            pen.circle(corners[index].tolist(), 4, GESTALT["eave_end_point" if index in on_eaves else "apex"])

        rows, columns = random.permutation(np.argwhere(kind > 0))[:600].T
        observed = np.arange(len(rows)) + sum(map(len, points))
        points.append(camera.lift(np.column_stack([columns, rows]) + 0.5, depth[rows, columns]))
        colours.append(np.uint8([(0, 0, 0), (120, 100, 96), (176, 168, 150)])[kind[rows, columns]])
        millimetres = (np.round(depth * random.uniform(0.9, 1.2) * 10) * 100).astype(np.uint16)
        images = {Layer.GESTALT: gestalt, Layer.ADE: Image.fromarray(ade), Layer.DEPTH: Image.fromarray(millimetres)}
        turned = replace(camera, rotation=camera.rotation @ CONVENTIONS.upright)
        views.append(
            View(f"view{number + 1}", turned, {layer: png(image) for layer, image in images.items()}, observed)
        )
    cloud = np.vstack(points)
    cloud = Cloud((random.normal(cloud, 0.04) @ CONVENTIONS.upright).round(2), np.vstack(colours))
    return Scene(name, CONVENTIONS, truth.moved(truth.vertices @ CONVENTIONS.upright), cloud, tuple(views))


def guess(truth, random, noise, lost, invented):
    prediction = Wireframe(random.normal(truth.vertices, noise), truth.edges)
    for _ in range(round(lost * len(truth.vertices))):
        prediction = prediction.without_vertex(random.integers(len(prediction.vertices)))
    for anchor in random.integers(len(prediction.vertices), size=invented):
        prediction = prediction.with_vertex(random.normal(prediction.vertices[anchor], random.choice([0.15, 1.5])))
        prediction = prediction.with_edge(random.integers(len(prediction.vertices) - 1), len(prediction.vertices) - 1)
    return prediction.moved(prediction.vertices.round(3))


def confidences(prediction, truth, random):
    """Of each edge: made up, but as a network's would be, lower on the whole for those that are wrong."""
    middles, true_middles = (side.vertices[side.edges].mean(axis=1) for side in (prediction, truth))
    errors = np.linalg.norm(middles[:, None] - true_middles, axis=2).min(axis=1)
    return (1 / (1 + np.exp(random.normal(3 * errors - 2, 0.7)))).round(2)


def main():
    random = np.random.default_rng(4)
    scenes = [scene_of(name, faces, random) for name, faces in HOUSES.items()]
    first = {scene.id: guess(scene.truth, random, random.uniform(0.12, 0.22), 0.2, 3) for scene in scenes}
    second = {scene.id: guess(scene.truth, random, random.uniform(0.06, 0.18), 0.08, 1) for scene in scenes}

    # The first try also makes the usual blunders.
    first["hip"] = replace(first["hip"], edges=first["hip"].edges + 1)
    first["porch"] = first["porch"].moved((first["porch"].vertices + np.array([0.8, 0, -0.3])).round(3))
    ends = second["gable"].vertices[second["gable"].edges].reshape(-1, 3)
    first["gable"] = Wireframe(ends, np.arange(len(ends)).reshape(-1, 2))
    del first["split-level"]

    write_records(map(record_of, scenes), FOLDER / "scenes.parquet")
    write_submission(first, FOLDER / "first-try.json", 2026)
    sure = {scene.id: confidences(second[scene.id], scene.truth, random) for scene in scenes}
    write_submission(second, FOLDER / "second-try.json", 2026, {"edge_confidence": sure})


if __name__ == "__main__":
    main()
