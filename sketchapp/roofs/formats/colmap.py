"""COLMAP's sparse models, in text or binary. Read from bytes, as they come inside shards and records."""

import io
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.roofs.formats.members import lines
from sketchapp.roofs.scene import Cloud, Pinhole, View

POSE_FILES = ("cameras.", "images.")
ALL_FILES = (*POSE_FILES, "points3d.")

# In order of id: the name, and how many parameters and focal lengths each has.
_MODELS = [
    ("SIMPLE_PINHOLE", 3, 1),
    ("PINHOLE", 4, 2),
    ("SIMPLE_RADIAL", 4, 1),
    ("RADIAL", 5, 1),
    ("OPENCV", 8, 2),
    ("OPENCV_FISHEYE", 8, 2),
    ("FULL_OPENCV", 12, 2),
    ("FOV", 5, 2),
    ("SIMPLE_RADIAL_FISHEYE", 4, 1),
    ("RADIAL_FISHEYE", 5, 1),
    ("THIN_PRISM_FISHEYE", 12, 2),
    ("RAD_TAN_THIN_PRISM_FISHEYE", 16, 2),
    ("SIMPLE_DIVISION", 4, 1),
    ("DIVISION", 5, 2),
    ("SIMPLE_FISHEYE", 3, 1),
    ("FISHEYE", 4, 2),
    ("EUCM", 6, 2),
]
_FOCAL_LENGTHS = {name: focals for name, _, focals in _MODELS}

_Lens = tuple[Floats, tuple[int, int]] | str  # K and the image's size, or the name of a model that has no K
_Image = tuple[str, Sequence[float], int, Ints]  # name, quaternion and translation, camera id, ids of its points
_Points = tuple[Ints, Floats, np.ndarray]  # ids, positions, colours


@dataclass(frozen=True, eq=False)
class SparseModel:
    cloud: Cloud
    views: tuple[View, ...]  # named as COLMAP names its images
    problems: tuple[str, ...] = ()


def read_model(files: Mapping[str, bytes]) -> SparseModel:
    """Returns the model in the contents of `cameras`, `images` and, if it is given, `points3D`, by file name."""
    named = {name.lower(): data for name, data in files.items()}
    with_points = "points3d.bin" in named or "points3d.txt" in named
    if {"cameras.bin", "images.bin"} <= named.keys():
        lenses, images = dict(_binary_cameras(named["cameras.bin"])), list(_binary_images(named["images.bin"]))
    elif {"cameras.txt", "images.txt"} <= named.keys():
        lenses, images = dict(_text_cameras(named["cameras.txt"])), list(_text_images(named["images.txt"], with_points))
    else:
        raise ValueError("the model lacks its cameras or images file")
    if "points3d.bin" in named:
        ids, positions, colours = _binary_points(named["points3d.bin"])
    else:
        ids, positions, colours = _text_points(named.get("points3d.txt", b""))
    usable = np.isfinite(positions).all(axis=1)
    ids, positions, colours = ids[usable], positions[usable], colours[usable]

    order = np.argsort(ids)
    views, others = [], sorted({lens for lens in lenses.values() if isinstance(lens, str)})
    for name, pose, lens, seen in images:
        if lens not in lenses and not others:
            raise ValueError(f"image {name} uses camera {lens}, which is not listed")
        if not np.isfinite(pose).all() or not any(pose[:4]):
            raise ValueError(f"image {name} has no valid pose")
        observed = order[np.intersect1d(ids[order], seen, return_indices=True)[1]]
        views.append(View(name, _camera(lenses.get(lens, ""), pose), {}, observed))
    problems = tuple(
        f"COLMAP cameras of type {name} cannot be projected, so only their points are used" for name in others
    )
    return SparseModel(Cloud(positions, colours), tuple(views), problems)


def _camera(lens: _Lens, pose: Sequence[float]) -> Pinhole | None:
    return None if isinstance(lens, str) else Pinhole(lens[0], _rotation(pose[:4]), np.array(pose[4:]), lens[1])


def _rotation(quaternion: Sequence[float]) -> Floats:
    from scipy.spatial.transform import Rotation

    return Rotation.from_quat(quaternion, scalar_first=True).as_matrix()


def _lens(model: str, width: int, height: int, parameters: Sequence[float]) -> _Lens:
    if model not in _FOCAL_LENGTHS:
        return model
    if min(width, height) <= 0 or not np.isfinite(parameters).all():
        raise ValueError("a camera has no valid size or focal length")
    fx, fy, cx, cy = parameters[:4] if _FOCAL_LENGTHS[model] == 2 else (parameters[0], *parameters[:3])
    return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]), (width, height)


def _content(data: bytes) -> Iterator[str]:
    return (line for line in map(str.strip, lines(data)) if not line.startswith("#"))


def _text_cameras(data: bytes) -> Iterator[tuple[int, _Lens]]:
    for number, model, width, height, *parameters in map(str.split, filter(None, _content(data))):
        yield int(number), _lens(model, int(width), int(height), [float(value) for value in parameters])


def _text_images(data: bytes, with_points: bool) -> Iterator[_Image]:
    content = _content(data)
    for line in filter(None, content):
        *pose, lens, name = line.split(maxsplit=9)[1:]
        seen = next(content, "")  # may be empty, and still counts
        ids = np.array(seen.split()[2::3] if with_points else [], np.int64)
        yield name, [float(value) for value in pose], int(lens), ids


def _text_points(data: bytes) -> _Points:
    rows = list(filter(None, _content(data)))
    # Rows come from a generator so that other threads get a turn while they are parsed.
    table = np.loadtxt((row for row in rows), usecols=range(7), ndmin=2) if rows else np.empty((0, 7))
    if not (np.abs(table[:, [0, 4, 5, 6]]) <= [2**53, 255, 255, 255]).all():
        raise ValueError("a point has no valid id or colour")
    return table[:, 0].astype(np.int64), np.ascontiguousarray(table[:, 1:4]), table[:, 4:].astype(np.uint8)


def _take(stream: io.BytesIO, layout: str) -> tuple:
    size = struct.calcsize(layout)
    if len(data := stream.read(size)) < size:
        raise ValueError("a binary file of the model is cut short")
    return struct.unpack(layout, data)


def _binary_cameras(data: bytes) -> Iterator[tuple[int, _Lens]]:
    stream = io.BytesIO(data)
    for _ in range(*_take(stream, "<Q")):
        number, model, width, height = _take(stream, "<iiQQ")
        if not 0 <= model < len(_MODELS):
            yield number, f"number {model}"
            return  # its length is unknown, so nothing after it can be read
        name, parameters, _ = _MODELS[model]
        yield number, _lens(name, width, height, _take(stream, f"<{parameters}d"))


def _binary_images(data: bytes) -> Iterator[_Image]:
    stream = io.BytesIO(data)
    for _ in range(*_take(stream, "<Q")):
        _, *pose, lens = _take(stream, "<i7di")
        name, count = _take(stream, f"<{data.index(0, stream.tell()) - stream.tell()}sxQ")
        (seen,) = _take(stream, f"{24 * count}s")
        yield name.decode(errors="replace"), pose, lens, np.frombuffer(seen, "<i8")[2::3]


def _binary_points(data: bytes) -> _Points:
    stream = io.BytesIO(data)
    rows = []
    for _ in range(*_take(stream, "<Q")):
        row, track = _take(stream, "<35s8xQ")
        stream.seek(8 * track, io.SEEK_CUR)
        rows.append(row)
    table = np.frombuffer(b"".join(rows), [("id", "<i8"), ("position", "<f8", 3), ("colour", "u1", 3)])
    return table["id"].copy(), table["position"].copy(), table["colour"].copy()
