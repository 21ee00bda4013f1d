import json
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
import trimesh

from sketchapp.learn.objects import read_objects
from sketchapp.learn.views import shipped_views


@pytest.fixture(scope="module")
def shipped():
    return read_objects([], shipped=True)


def test_more_than_seventy_are_closed_and_flat_faced(shipped):
    assert not shipped.skipped
    assert len(shipped.objects) > 70
    assert {"cube", "pyramid", "lamp", "desk", "bed", "gabled house"} <= {known.name for known in shipped.objects}
    for known in shipped.objects:
        assert known.solid.closed and known.solid.volume > 0
        for face, normal in zip(known.solid.faces, known.normals, strict=True):
            assert np.ptp(known.solid.vertices[np.concatenate(face)] @ normal) < 1e-6


def test_none_is_another_resized_or_stretched_along_its_axes(shipped):
    def stretched_to_a_cube(solid):
        spans = np.linalg.norm((solid.vertices[:, None] - solid.vertices) / np.ptp(solid.vertices, axis=0), axis=2)
        return np.sort(spans.ravel())

    for a, b in combinations(shipped.objects, 2):
        if len(a.solid.vertices) == len(b.solid.vertices):
            alike = np.allclose(stretched_to_a_cube(a.solid), stretched_to_a_cube(b.solid), atol=0.02)
            graphs = (nx.Graph(known.solid.edges.tolist()) for known in (a, b))
            assert not (alike and nx.is_isomorphic(*graphs)), (a.name, b.name)


@pytest.mark.parametrize("selector", ["fixed", "adaptive"])
def test_each_ships_with_ten_views_from_the_grid(shipped, selector):
    views = shipped_views(selector)
    assert set(views) == {known.digest for known in shipped.objects}
    for selection in views.values():
        assert len(set(selection.angles)) == 10
        assert set(np.ravel(selection.angles)) <= set(range(0, 180, 10))


def test_unusable_objects_are_named_and_skipped(tmp_path):
    box = trimesh.creation.box([3, 2, 1])
    box.export(tmp_path / "box.stl")
    box.export(tmp_path / "copy.stl")
    trimesh.Trimesh(box.vertices, box.faces[2:]).export(tmp_path / "lidless.obj")
    trimesh.creation.cylinder(1, 2).export(tmp_path / "can.off")
    trimesh.creation.icosphere(6).export(tmp_path / "fine.stl")
    trimesh.util.concatenate([box.copy().apply_translation([4 * k, 0, 0]) for k in range(26)]).export(
        tmp_path / "row.obj"
    )
    (tmp_path / "notes.obj").write_text("shopping list")
    (tmp_path / "notes.txt").write_text("not a mesh")
    objects, skipped = read_objects([tmp_path])
    assert [known.name for known in objects] == ["box"]
    reasons = {"can.off": "curved", "copy.stl": "same as box", "fine.stl": "too large", "lidless.obj": "open"}
    reasons |= {"notes.obj": "no faces", "row.obj": "too large: 208 corners"}
    for message, (name, reason) in zip(skipped, reasons.items(), strict=True):
        assert name in message and reason in message


def test_a_bent_face_is_curved_and_an_inside_out_solid_is_turned(tmp_path, small_objects):
    cube = json.loads(small_objects.read_text().splitlines()[0])
    turned = {**cube, "faces": [[face[0][::-1]] for face in cube["faces"]]}
    bent = {**cube, "name": "bent", "vertices": [[-0.5, -0.5, -0.5], *cube["vertices"][1:]]}
    small_objects.write_text(f"{json.dumps(turned)}\n\n{json.dumps(bent)}\n", "utf-8-sig")
    (known,), (message,) = read_objects([small_objects])
    assert known.solid.volume > 0
    assert "bent: it is curved" in message


def test_a_missing_or_empty_folder_is_an_error(tmp_path):
    with pytest.raises(ValueError, match="no such file"):
        read_objects([tmp_path / "absent"])
    with pytest.raises(ValueError, match="expected OBJ"):
        read_objects([tmp_path])
