"""What a predictor is allowed to see of a scene: no truth, in metres, with +Z up and the house near the origin."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.kernels import kernel
from sketchapp.roofs.conventions import ADE20K, GESTALT
from sketchapp.roofs.scene import Layer, Pinhole, Scene, View
from sketchapp.roofs.wireframe import Wireframe

Labels = NDArray[np.uint8]  # (height, width) places in a table of classes

CLASS = {name: number for number, name in enumerate(GESTALT)}
THING = {name: number for number, name in enumerate(ADE20K)}
UNKNOWN = 255


@dataclass(frozen=True, eq=False)
class Inputs:
    points: Floats  # (n, 3) the cloud
    views: tuple[View, ...]  # each has a camera
    origin: Floats  # (3,) in the file's frame
    to_file: Floats  # (3, 3) for row vectors
    depth_unit: float = 0.001  # metres, nominally
    problems: list[str] = field(default_factory=list)
    classes: NDArray[np.uint8] | None = None  # (n,) of the points

    @staticmethod
    def of(scene: Scene) -> Inputs:
        upright, metre = scene.conventions.upright, scene.conventions.metre
        sound = np.isfinite(scene.cloud.points.sum(axis=1))
        places = scene.cloud.points[sound] if sound.any() else np.array([each.centre for each in scene.cameras])
        origin = np.median(places, axis=0) if len(places) else np.zeros(3)
        renumbered, views = np.cumsum(sound) - 1, []
        for view in scene.views:
            if (camera := view.camera) is not None:
                translation = (camera.translation + camera.rotation @ origin) / metre
                camera = replace(camera, rotation=camera.rotation @ upright.T, translation=translation)
                views.append(replace(view, camera=camera, observed=renumbered[view.observed[sound[view.observed]]]))
        points = (scene.cloud.points[sound] - origin) @ upright.T / metre
        # The centimetres of 2024 are 2.5 times too many.
        depth_unit = 0.004 if scene.conventions.year == 2024 else 0.001
        classes = None if scene.cloud.classes is None else scene.cloud.classes[sound]
        return Inputs(points, tuple(views), origin, upright * metre, depth_unit, list(scene.problems), classes)

    def restored(self, wireframe: Wireframe) -> Wireframe:
        """Returns the wireframe in the file's unit and axes."""
        return wireframe.moved(wireframe.vertices @ self.to_file + self.origin)

    def image(self, view: View, layer: Layer) -> NDArray | None:
        """Returns depth in nominal metres, a segmentation as `Labels`, or None if the layer is absent or damaged."""
        if layer not in view.images:
            return None
        try:
            pixels = view.pixels(layer)
        except ValueError as error:
            self.problems.append(str(error))
            return None
        if layer is Layer.DEPTH:
            return pixels * np.float32(self.depth_unit)
        codes = np.array(list((GESTALT if layer is Layer.GESTALT else ADE20K).values())) @ [1 << 16, 1 << 8, 1]
        labels = np.empty(pixels.shape[:2], np.uint8)
        _classify(pixels.reshape(-1, 3), codes, labels.reshape(-1))
        return labels


def camera_for(view: View, image: NDArray) -> Pinhole:
    assert view.camera is not None
    return view.camera.resized(image.shape[1], image.shape[0])


def located(camera: Pinhole, points: Floats) -> tuple[Ints, Ints, Floats, Ints]:
    """Returns the rows, columns and depths of those (n, 3) points that fall in the picture, and which they are."""
    pixels, depths = camera.project(points)
    inside = np.flatnonzero((depths > 0) & (pixels >= 0).all(axis=1) & (pixels < camera.size).all(axis=1))
    columns, rows = pixels[inside].astype(np.int64).T
    return rows, columns, depths[inside], inside


@kernel
def _classify(colours: NDArray[np.uint8], codes: Ints, labels: NDArray[np.uint8]) -> None:
    last, label = np.int64(-1), UNKNOWN
    for pixel in range(len(labels)):
        code = (np.int64(colours[pixel, 0]) << 16) | (np.int64(colours[pixel, 1]) << 8) | np.int64(colours[pixel, 2])
        if code != last:
            last, label = code, UNKNOWN
            for number in range(len(codes)):
                if codes[number] == code:
                    label = number
        labels[pixel] = label
