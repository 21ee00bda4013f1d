"""One house of a roof data set: what was observed and, if it is known, the true wireframe."""

from __future__ import annotations

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

import numpy as np
from numpy.typing import NDArray

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.mesh import Mesh
from sketchapp.roofs.conventions import Conventions
from sketchapp.roofs.wireframe import Wireframe

MAX_PIXELS = 64_000_000  # of a view's image


@dataclass(frozen=True, eq=False)
class Pinhole:
    """A posed camera that looks along its +z, with x right and y down. Like the organisers, we ignore distortion."""

    intrinsics: Floats  # (3, 3), K
    rotation: Floats  # (3, 3), world to camera
    translation: Floats  # (3,)
    size: tuple[int, int]  # the width and height, in pixels, of the image that `intrinsics` describes

    @property
    def centre(self) -> Floats:
        return -self.rotation.T @ self.translation

    def resized(self, width: int, height: int) -> Pinhole:
        """Returns the same camera for an image of another size: a view's layers need not agree."""
        scale = np.array([[width / self.size[0]], [height / self.size[1]], [1]])
        return Pinhole(self.intrinsics * scale, self.rotation, self.translation, (width, height))

    def project(self, points: Floats) -> tuple[Floats, Floats]:
        """Returns the (..., 2) pixels and (...) depths of (..., 3) points. A pixel needs a positive depth to count."""
        seen = (points @ self.rotation.T + self.translation) @ self.intrinsics.T
        return seen[..., :2] / np.maximum(seen[..., 2:], 1e-12), seen[..., 2]

    def lift(self, pixels: Floats, depths: Floats) -> Floats:
        """Returns the points at (n, 2) pixels and their depths: the inverse of `project`."""
        rays = np.column_stack([pixels, np.ones(len(pixels))]) @ np.linalg.inv(self.intrinsics).T
        return (rays * depths[:, None] - self.translation) @ self.rotation

    def frame(self, wireframe: Wireframe) -> tuple[Floats, Floats]:
        """Returns the part of a wireframe inside the picture, in pixels: (n, 2) corners and (m, 2, 2) segments."""
        seen = (wireframe.vertices @ self.rotation.T + self.translation) @ self.intrinsics.T
        width, height = self.size
        # How far inside each side of the frustum a vertex is. Clipping before dividing copes with ends behind us.
        inside = seen @ np.array([[1, -1, 0, 0, 0], [0, 0, 1, -1, 0], [0, width, 0, height, 1]]) - [0, 0, 0, 0, 1e-6]
        a, b = wireframe.edges[wireframe.in_range].T
        with np.errstate(divide="ignore", invalid="ignore"):
            crossing = inside[a] / (inside[a] - inside[b])
        enter = np.where(inside[a] < 0, crossing, 0).max(axis=1, initial=0)
        leave = np.where(inside[b] < 0, crossing, 1).min(axis=1, initial=1)
        kept = (enter < leave) & ~((inside[a] < 0) & (inside[b] < 0)).any(axis=1)
        a, b, span = a[kept], b[kept], np.column_stack([enter, leave])[kept, :, None]
        ends = seen[a, None] + span * (seen[b] - seen[a])[:, None]
        corners = seen[(inside >= 0).all(axis=1)]
        return corners[:, :2] / corners[:, 2:], ends[..., :2] / ends[..., 2:]


class Layer(StrEnum):
    GESTALT = "gestalt"  # parts of a house, as colours: see `conventions.GESTALT`
    ADE = "ade"  # things in general: see `conventions.ADE20K`
    DEPTH = "depth"  # a monocular estimate, 0 where there is none: millimetres, or in 2024 nominal centimetres


@dataclass(frozen=True, eq=False)
class View:
    id: str
    camera: Pinhole | None  # COLMAP's if the view is registered there, else the record's, unless that is zeroed
    images: Mapping[Layer, bytes] = field(default_factory=dict)  # still encoded
    observed: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # (k,) the cloud's points that it sees

    def pixels(self, layer: Layer) -> NDArray:
        """Decodes an image: (height, width) numbers for depth, otherwise (height, width, 3) RGB."""
        from PIL import Image

        try:
            with Image.open(io.BytesIO(self.images[layer]), formats=["PNG", "JPEG", "WEBP", "TIFF", "BMP"]) as image:
                if image.width * image.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                return np.asarray(image.convert("F" if layer is Layer.DEPTH else "RGB"))
        except Image.DecompressionBombError:
            limit = f"the limit of {MAX_PIXELS // 10**6} megapixels"
            raise ValueError(f"the {layer} image of view {self.id} is over {limit}") from None
        except (OSError, SyntaxError) as error:
            raise ValueError(f"the {layer} image of view {self.id} is damaged") from error


class PointClass(IntEnum):
    """The LAS classes that matter here. The others are vegetation, water, noise, wires and the like."""

    NEVER_CLASSIFIED = 0
    UNCLASSIFIED = 1
    GROUND = 2
    BUILDING = 6
    OVERLAP = 12  # where two flights cross, and otherwise unclassified


@dataclass(frozen=True, eq=False)
class Cloud:
    points: Floats = field(default_factory=lambda: np.empty((0, 3)))  # (n, 3)
    colours: NDArray[np.uint8] | None = None  # (n, 3)
    classes: NDArray[np.uint8] | None = None  # (n,) see `PointClass`
    unplaced: int = 0  # rows that were left out for a NaN or an infinity, as scanners mark a pulse with no echo


@dataclass(frozen=True, eq=False)
class Scene:
    """Everything is in the file's own unit and axes."""

    id: str
    conventions: Conventions = field(default_factory=Conventions)
    truth: Wireframe | None = None
    cloud: Cloud = field(default_factory=Cloud)
    views: tuple[View, ...] = ()
    mesh: Mesh | None = None
    problems: tuple[str, ...] = ()  # about parts that could not be read

    @property
    def cameras(self) -> list[Pinhole]:
        return [view.camera for view in self.views if view.camera is not None]
