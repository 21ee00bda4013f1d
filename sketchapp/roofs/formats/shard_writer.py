"""Writing scenes as a gzipped WebDataset shard in the form of 2024."""

import gzip
import io
import tarfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from sketchapp.formats.atomic import atomic_path
from sketchapp.roofs.formats.colmap_writer import binary_model
from sketchapp.roofs.scene import Layer, Scene

_TOKENS = {Layer.ADE: "ade20k", Layer.GESTALT: "gestalt", Layer.DEPTH: "depthcm"}


def members_of(scene: Scene) -> dict[str, bytes]:
    """Returns a scene's shard members, by name. Every view must have a camera."""
    members = {
        f"{token}.{view.id}.png": view.images[layer] for layer, token in _TOKENS.items() for view in scene.views
    } | binary_model(scene.cloud, scene.views)
    for name, part in ("K", "intrinsics"), ("R", "rotation"), ("t", "translation"):
        members[f"{name}.npy"] = _saved(np.save, np.array([getattr(each, part) for each in scene.cameras], np.float32))
    if (truth := scene.truth) is not None:
        classes = {} if truth.edge_classes is None else {"edge_semantics": truth.edge_classes}
        vertices = truth.vertices.astype(np.float32)
        members["wireframe.npz"] = _saved(np.savez, wf_vertices=vertices, wf_edges=truth.edges, **classes)
    if (mesh := scene.mesh) is not None:
        members["mesh.npz"] = _saved(
            np.savez, mesh_vertices=mesh.vertices.astype(np.float32), mesh_faces=mesh.triangles
        )
    return {f"{scene.id}.{name}": data for name, data in members.items()}


def write_shard(scenes: Iterable[Mapping[str, bytes]], path: Path) -> None:
    with (
        atomic_path(path) as draft,
        draft.open("wb") as file,
        gzip.GzipFile("", "wb", 1, file, mtime=0) as stream,
        tarfile.TarFile(fileobj=stream, mode="w") as archive,
    ):
        for members in scenes:
            for name, data in members.items():
                info = tarfile.TarInfo(name)
                info.size = len(data)
                archive.addfile(info, io.BytesIO(data))


def _saved(save: Any, *arrays: Any, **named: Any) -> bytes:
    buffer = io.BytesIO()
    save(buffer, *arrays, **named)
    return buffer.getvalue()
