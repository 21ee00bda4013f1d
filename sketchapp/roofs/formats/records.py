"""A scene as the challenge's named fields, whichever container they came from, and back."""

import io
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.mesh import Mesh
from sketchapp.roofs.conventions import YEARS, Conventions
from sketchapp.roofs.formats import colmap
from sketchapp.roofs.formats.colmap_writer import zip_model
from sketchapp.roofs.formats.members import reading, unzip
from sketchapp.roofs.formats.wireframes import FIELDS, wireframe_in
from sketchapp.roofs.scene import Cloud, Layer, Pinhole, Scene, View
from sketchapp.roofs.wireframe import Wireframe

Record = dict[str, Any]  # still encoded, so it is cheap to send to a worker

ID_FIELDS = ("order_id", "__key__", "id", "scene_id")
LAYER_FIELDS = {
    "gestalt": Layer.GESTALT,
    "ade": Layer.ADE,
    "ade20k": Layer.ADE,
    "depth": Layer.DEPTH,
    "depthcm": Layer.DEPTH,
}
# `cameras`, `images` and `points3d` are the binary COLMAP files of 2024.
POSE_FIELDS = ("image_ids", "K", "R", "t", "pose_only_in_colmap", "colmap", "colmap_binary", "cameras", "images")
SCENE_FIELDS = (*POSE_FIELDS, "points3d", *LAYER_FIELDS, "mesh_vertices", "mesh_faces", "face_semantics", "cloud")
CONFIDENCE_FIELDS = ("vertex_confidence", "edge_confidence")
ENTRY_FIELDS = (*ID_FIELDS, *FIELDS, *CONFIDENCE_FIELDS)
KNOWN_FIELDS = (*ENTRY_FIELDS, *SCENE_FIELDS, "__url__")


def _nothing(fields: Collection[str]) -> Record:
    return {}


@dataclass(frozen=True, eq=False)
class Entry:
    """A scene in an index. Its wireframe is at hand, and the rest stays on disk until it is asked for."""

    id: str
    wireframe: Wireframe | None = None
    year: int | None = None  # as far as the file betrays it
    fault: str = ""  # why the wireframe could not be read
    fetch: Callable[[Collection[str]], Record] = field(default=_nothing, repr=False)  # those fields that it has
    vertex_confidence: Floats | None = None  # (n,) of a prediction; higher is surer
    edge_confidence: Floats | None = None  # (m,)

    @property
    def conventions(self) -> Conventions:
        return YEARS[self.year] if self.year else Conventions()

    def record(self, fields: Collection[str] = SCENE_FIELDS) -> Record:
        try:
            with reading("its data could not be read"):
                return self.fetch(fields)
        except ValueError as error:
            return {"problem": str(error)}

    def load(self, conventions: Conventions | None = None) -> Scene:
        return read_scene(self.id, self.record(), conventions or self.conventions, self.wireframe)

    def load_poses(self) -> Scene:
        """Returns the scene with neither cloud nor images, which is far quicker."""
        return read_scene(self.id, self.record(POSE_FIELDS), self.conventions, self.wireframe, with_cloud=False)


@dataclass
class Index:
    entries: list[Entry] = field(default_factory=list)
    unrecognised: list[str] = field(default_factory=list)  # files, members and columns that were not used
    damaged: list[str] = field(default_factory=list)  # about files that could not be read to their end


def entry_of(fields: Mapping[str, Any], name: str, year: int | None, fetch: Callable = _nothing) -> Entry:
    """Returns a record's entry, which takes `name` if the fields hold no id."""
    given = next((fields[key] for key in ID_FIELDS if fields.get(key) is not None), name)
    name = given.decode(errors="replace") if isinstance(given, bytes) else str(given)
    try:
        wireframe = wireframe_in(fields)
    except ValueError as error:
        return Entry(name, None, year, str(error), fetch)
    if wireframe is None:
        return Entry(name, None, year, fetch=fetch)
    of_vertices = _confidences(fields.get("vertex_confidence"), len(wireframe.vertices))
    of_edges = _confidences(fields.get("edge_confidence"), len(wireframe.edges))
    return Entry(name, wireframe, year, "", fetch, of_vertices, of_edges)


def _confidences(values: Any, count: int) -> Floats | None:
    """Returns `count` confidences, or None. They are not scored, so they never make a prediction invalid."""
    try:
        numbers = np.array(values, np.float64).ravel()
    except (TypeError, ValueError, OverflowError):
        return None
    return numbers if len(numbers) == count and np.isfinite(numbers).all() else None


def year_of(fields: Collection[str], with_order_id: int = 2025) -> int | None:
    """Guesses from the names of a record's fields."""
    names = set(fields)
    if names & {"ade20k", "depthcm", "points3d"}:
        return 2024
    if "pose_only_in_colmap" in names or ("colmap" in names and "colmap_binary" not in names):
        return 2026
    if "colmap_binary" in names:
        return 2025
    if names & {"order_id", "wf_classifications", "ade"}:
        return with_order_id
    return 2024 if names & {"__key__", "edge_semantics", "wireframe"} else None


def read_scene(
    name: str, record: Record, conventions: Conventions, truth: Wireframe | None = None, *, with_cloud: bool = True
) -> Scene:
    """Decodes all but the images. A damaged part is left out, and noted in the scene's problems."""
    problems = [record["problem"]] if "problem" in record else []

    @contextmanager
    def part(title: str) -> Iterator[None]:
        try:
            with reading(title):
                yield
        except ValueError as error:
            problems.append(str(error))

    model, mesh = colmap.SparseModel(Cloud(), ()), None
    with part("COLMAP model"):
        if files := _colmap_files(record, with_cloud):
            model = colmap.read_model(files)
    views = model.views
    problems += model.problems
    with part("views"):
        views = _views(record, model.views)
    with part("mesh"):
        mesh = _mesh(record)
    if (cloud := record.get("cloud", model.cloud)).unplaced:
        problems.append(f"points left out for a NaN or an infinity: {cloud.unplaced:,}")
    return Scene(name, conventions, truth, cloud, views, mesh, tuple(problems))


def record_of(scene: Scene, poses: Sequence[Pinhole | None] | None = None) -> Record:
    """Returns a scene's record, in the form of 2025 if that is its year, and otherwise of 2026.

    `poses` are the record's own K, R and t, where they differ from the COLMAP model's. None is written as zeros.
    """
    cameras = poses or [view.camera for view in scene.views]
    record: Record = {"order_id": scene.id, "image_ids": [view.id for view in scene.views]}
    for layer in Layer:
        record[layer.value] = [{"bytes": view.images.get(layer), "path": view.id} for view in scene.views]
    record["K"] = [(camera.intrinsics if camera else np.zeros((3, 3))).tolist() for camera in cameras]
    record["R"] = [(camera.rotation if camera else np.zeros((3, 3))).tolist() for camera in cameras]
    record["t"] = [(camera.translation if camera else np.zeros(3))[:, None].tolist() for camera in cameras]
    if scene.conventions.year != 2025:
        record["pose_only_in_colmap"] = [camera is None for camera in cameras]
    record["colmap_binary" if scene.conventions.year == 2025 else "colmap"] = zip_model(scene.cloud, scene.views)
    if (truth := scene.truth) is not None:
        record |= {"wf_vertices": truth.vertices.tolist(), "wf_edges": truth.edges.tolist()}
        if truth.edge_classes is not None:
            record["wf_classifications"] = truth.edge_classes.tolist()
    return record


def _bytes(cell: Any) -> Any:
    """Returns a cell's bytes. `datasets` saves a file as a struct of bytes and path, and loads images with Pillow."""
    if hasattr(cell, "save"):
        buffer = io.BytesIO()
        cell.save(buffer, "TIFF")
        return buffer.getvalue()
    return cell.get("bytes") if isinstance(cell, dict) and "bytes" in cell else cell


def _colmap_files(record: Record, with_cloud: bool) -> Mapping[str, bytes]:
    model = _bytes(record.get("colmap") or record.get("colmap_binary"))
    if isinstance(model, bytes):
        return unzip(model, colmap.ALL_FILES if with_cloud else colmap.POSE_FILES)
    return model or {f"{name}.bin": record[name] for name in ("cameras", "images", "points3d") if record.get(name)}


def _views(record: Record, registered: tuple[View, ...]) -> tuple[View, ...]:
    def listed(name: str) -> list[Any]:
        return [] if record.get(name) is None else list(record[name])

    layers = {layer: listed(name) for name, layer in LAYER_FIELDS.items() if listed(name)}
    poses = list(zip(listed("K"), listed("R"), listed("t"), strict=False))
    count = max(len(poses), *map(len, layers.values()), 0)
    ids = [str(name) for name in listed("image_ids")]
    if not ids and not count:
        return registered
    flags = listed("pose_only_in_colmap")
    unflagged = [place for place, flag in enumerate(flags) if not flag]

    def pick(values: Sequence[Any], place: int) -> Any:
        """Returns a view's value. A list that is shorter than the ids leaves out the flagged views."""
        places = unflagged if flags and len(values) != len(ids) else range(len(values))
        return dict(zip(places, values, strict=False)).get(place)

    views = []
    for place in range(len(ids) or count):
        images = {layer: data for layer, cells in layers.items() if (data := _bytes(pick(cells, place)))}
        if ids and (twin := _registered_as(ids[place], registered)):
            views.append(View(ids[place], twin.camera, images, twin.observed))
        else:
            views.append(View(ids[place] if ids else str(place), _camera(pick(poses, place)), images))
    return tuple(views)


def _registered_as(name: str, registered: Sequence[View]) -> View | None:
    """Names are `<id>`, `<id>.jpg` or `image_<id>_order_<order>.jpg`."""
    whole = (view for view in registered if name in (view.id, view.id.rpartition(".")[0]) or f"_{name}_" in view.id)
    partly = (view for view in registered if len(name) > 4 and name in view.id)
    return next(whole, None) or next(partly, None)


def _camera(pose: tuple[Any, Any, Any] | None) -> Pinhole | None:
    if pose is None or any(part is None for part in pose):
        return None
    intrinsics, rotation, translation = (np.array(part, np.float64).reshape(3, -1) for part in pose)
    if (intrinsics.shape, rotation.shape, translation.shape) != ((3, 3), (3, 3), (3, 1)):
        raise ValueError("K and R must be 3 × 3, and t must hold three numbers")
    if not np.isfinite(np.hstack([intrinsics, rotation, translation])).all() or intrinsics[:2, 2].min() < 1:
        return None
    width, height = (round(2 * centre) for centre in intrinsics[:2, 2].tolist())
    return Pinhole(intrinsics, rotation, translation[:, 0], (width, height))


def _mesh(record: Record) -> Mesh | None:
    if record.get("mesh_vertices") is None or record.get("mesh_faces") is None:
        return None
    vertices = np.array(record["mesh_vertices"], np.float64).reshape(-1, 3)
    fans = [(face[0], face[k], face[k + 1]) for face in record["mesh_faces"] for k in range(1, len(face) - 1)]
    triangles = np.array(fans, np.int64).reshape(-1, 3)
    return Mesh.of_triangles(vertices, triangles[((triangles >= 0) & (triangles < len(vertices))).all(axis=1)])
