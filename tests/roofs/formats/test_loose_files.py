import struct

import numpy as np
import pytest

from sketchapp.roofs.formats.clouds import read_cloud
from sketchapp.roofs.formats.colmap import read_model
from sketchapp.roofs.formats.wireframes import read_obj
from sketchapp.roofs.study import open_study


@pytest.mark.parametrize("name", ["crane_txt", "astrovision_bin"])
def test_real_colmap_models_open_and_see_their_points(shared, name):
    (entry,) = open_study(None, shared / "s23dr" / "colmap" / name).scenes.values()
    scene = entry.load()
    assert not scene.problems
    assert len(scene.cloud.points) > 1000
    assert len(entry.load_poses().cameras) == len(scene.views) > 1
    for view in scene.views:
        pixels, depths = view.camera.project(scene.cloud.points[view.observed])
        assert depths.min() > 0
        assert (np.abs(pixels / view.camera.size - 0.5) < 0.51).all()


def test_a_colmap_image_may_have_no_points():
    model = read_model(
        {
            "cameras.txt": b"# one\r\n9 SIMPLE_RADIAL 40 30 50 20 15 0.1\r\n",
            "images.txt": b"5 1 0 0 0 0 0 1 9 a b.jpg\n\n2 0 1 0 0 0 0 1 9 c.jpg\n1 1 -1 2 2 70\n",
            "points3D.txt": b"80 0 0 0 1 2 3 0.5\n70 1 2 3 9 9 9 0.5 2 1\n",
        }
    )
    assert [(view.id, view.observed.tolist()) for view in model.views] == [("a b.jpg", []), ("c.jpg", [1])]
    assert model.views[1].camera.centre == pytest.approx([0, 0, 1])


def test_newer_camera_models_are_known_and_a_wild_point_is_named():
    files = {"cameras.bin": struct.pack("<QiiQQ6d", 1, 9, 16, 40, 30, 50, 51, 20, 15, 0, 1)}
    files["images.bin"] = struct.pack("<Qi7di2sQ", 1, 5, 1, 0, 0, 0, 0, 0, 1, 9, b"a", 0)
    assert read_model(files).views[0].camera.intrinsics.tolist() == [[50, 0, 20], [0, 51, 15], [0, 0, 1]]
    with pytest.raises(ValueError, match="id or colour"):
        read_model(files | {"points3D.txt": b"1e308 0 0 0 nan 2 3 0.5"})


PLY = "ply\nformat ascii 1.0\nelement vertex 2\n" + "".join(f"property double {axis}\n" for axis in "xyz")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xyz", "\ufeff# x y z\r\n6600000.125 2 3 9 9 9 1 1\r\n\r\n4 5 6 9 9 9 1 1\r\n"),
        ("a.XYZ", "x,y,z\n6600000.125,2,3\n4,5,6"),
        ("a.xyz", "6600000.125, 2, 3\n4, 5, 6"),
        ("a.xyz", "//X;Y;Z\n2\n6600000.125;2;3;\n4;5;6;\n"),
        ("a.xyz", '"x","y","z"\n"6600000.125","2","3"\n"4","5","6"\n'),
        ("a.xyz", "Survey\nZ;Y;X\n3;2;6600000,125\n6;5;4\nnan;nan;nan\n"),
        ("a.ply", PLY + "end_header\n6600000.125 2 3\n4 5 6\n"),
    ],
)
def test_clouds(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_cloud(tmp_path / name).points.tolist() == [[6600000.125, 2, 3], [4, 5, 6]]


def test_a_row_that_is_not_a_point_is_not_passed_over(tmp_path):
    (tmp_path / "a.xyz").write_text("1,2,3\nn/a,5,6\n7,8,9\n")
    with pytest.raises(ValueError, match=r"a\.xyz: .*n/a"):
        read_cloud(tmp_path / "a.xyz")


def test_faces_are_welded_and_lines_are_left_alone(tmp_path):
    vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\n"
    (tmp_path / "faces.obj").write_text(vertices + "f 1//1 2//1 3//1\nf -3 -2 -1 # second\n")
    (tmp_path / "lines.obj").write_text(vertices + "l 3 2 1\nl 4 5\n")
    assert read_obj(tmp_path / "faces.obj").edges.tolist() == [[0, 1], [0, 2], [1, 2], [1, 3], [2, 3]]
    assert read_obj(tmp_path / "lines.obj").edges.tolist() == [[2, 1], [1, 0], [3, 4]]


@pytest.mark.parametrize(
    ("text", "message"), [("v 1 2\n", "line 1"), ("v 1 2 3\nl 0 1", "counts from 1"), ("hello", "no `v` lines")]
)
def test_a_bad_obj_names_its_fault(tmp_path, text, message):
    (tmp_path / "a.obj").write_text(text)
    with pytest.raises(ValueError, match=f"a.obj: .*{message}"):
        open_study(tmp_path / "a.obj")


def test_a_cloud_on_its_side_is_refused(tmp_path):
    np.save(path := tmp_path / "cloud.npy", np.random.default_rng(0).random((3, 60)))
    with pytest.raises(ValueError, match=r"rows of numbers .* \(3, 60\)"):
        read_cloud(path)
