"""Writing a scene's cloud and cameras as a COLMAP model, in text or binary."""

import io
import struct
import zipfile
from collections.abc import Iterator, Sequence

import numpy as np

from sketchapp.roofs.scene import Cloud, View


def zip_model(cloud: Cloud, views: Sequence[View]) -> bytes:
    """Returns a text model of the posed views, zipped as the 2025 and 2026 records hold it."""
    cameras, images = [], []
    for number, name, size, lens, pose, pixels, ids in _registered(cloud, views):
        cameras.append(_words(number, "PINHOLE", *size, *lens))
        images.append(_words(number, *pose, number, name))
        seen = zip(pixels.tolist(), ids.tolist(), strict=True)
        images.append(" ".join(f"{x:.2f} {y:.2f} {point}" for (x, y), point in seen))
    points = [_words(number, *point, *colour, 1.0, *track) for number, point, colour, track in _tracked(cloud, views)]

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in ("cameras", cameras), ("images", images), ("points3D", points):
            archive.writestr(zipfile.ZipInfo(f"{name}.txt"), "\n".join([*text, ""]), zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()


def binary_model(cloud: Cloud, views: Sequence[View]) -> dict[str, bytes]:
    """Returns the three files of a binary model of the posed views, by name."""
    cameras, images = [], []
    for number, name, size, lens, pose, pixels, ids in _registered(cloud, views):
        cameras.append(struct.pack("<iiQQ4d", number, 1, *size, *lens))
        seen = np.empty(len(ids), [("pixel", "<f8", 2), ("id", "<i8")])
        seen["pixel"], seen["id"] = pixels, ids
        head = struct.pack("<i7di", number, *pose, number) + name.encode() + struct.pack("<xQ", len(ids))
        images.append(head + seen.tobytes())
    points = [
        struct.pack(f"<Q3d3BdQ{len(track)}i", number, *point, *colour, 1.0, len(track) // 2, *track)
        for number, point, colour, track in _tracked(cloud, views)
    ]
    files = {"cameras.bin": cameras, "images.bin": images, "points3D.bin": points}
    return {name: struct.pack("<Q", len(rows)) + b"".join(rows) for name, rows in files.items()}


def _registered(cloud: Cloud, views: Sequence[View]) -> Iterator[tuple]:
    """Yields each posed view's id, name, size, lens and pose, and the pixels and ids of its points."""
    from scipy.spatial.transform import Rotation

    for number, view in enumerate(views, 1):
        if (camera := view.camera) is not None:
            lens = camera.intrinsics[[0, 1, 0, 1], [0, 1, 2, 2]]
            pose = (*Rotation.from_matrix(camera.rotation).as_quat(scalar_first=True), *camera.translation)
            pixels = camera.project(cloud.points[view.observed])[0]
            yield number, f"{view.id}.jpg", camera.size, lens, pose, pixels, view.observed + 1


def _tracked(cloud: Cloud, views: Sequence[View]) -> Iterator[tuple]:
    """Yields each point's id, position, colour and track: image ids, each followed by its place in that image."""
    tracks: list[list[int]] = [[] for _ in cloud.points]
    for number, view in enumerate(views, 1):
        for place, point in enumerate(view.observed.tolist() if view.camera else []):
            tracks[point] += number, place
    colours = np.full((len(tracks), 3), 128) if cloud.colours is None else cloud.colours
    return zip(range(1, len(tracks) + 1), cloud.points.tolist(), colours.tolist(), tracks, strict=True)


def _words(*values: object) -> str:
    return " ".join(map(str, values))
