import json

import laspy
import numpy as np
import pytest

import sketchapp
from sketchapp.cli import run
from sketchapp.gui.roofs.file_types import is_roof_data
from sketchapp.roofs.formats.catalogue import read_catalogue
from sketchapp.roofs.formats.clouds import read_cloud
from sketchapp.roofs.formats.colmap import read_model
from sketchapp.roofs.formats.wireframes import read_obj

POINTS = (np.random.default_rng(0).uniform(0, (9, 7, 0.05), (700, 3)) + np.array([84_000, 447_000, 5])).round(3)
CLASSES = np.tile([6, 2], 350)


def write_las(path, point_format=3):
    survey = laspy.create(point_format=point_format)
    survey.header.offsets, survey.header.scales = POINTS.min(axis=0), [0.001] * 3
    survey.x, survey.y, survey.z = POINTS.T
    survey.classification, survey.red = CLASSES, np.full(700, 200 << 8)
    survey.write(path)


def write_ply(path):
    properties = "".join(f"property double {axis}\n" for axis in "xyz")
    faces = "element face 0\nproperty list uchar int vertex_indices\n"
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex 700\n{properties}{faces}end_header\n"
    path.write_bytes(header.encode() + POINTS.tobytes())


def write_pts(path):
    rows = [f"{x} {y} {z} -1200 200 0 0" for x, y, z in POINTS]
    path.write_text("\n".join(["400", *rows[:400], "300", *rows[400:]]))


WRITERS = {
    "a.las": write_las,
    "a.LAZ": lambda path: write_las(path, 7),
    "a.ply": write_ply,
    "a.pts": write_pts,
    "a.npy": lambda path: np.save(path, POINTS),
    "a.txt": lambda path: np.savetxt(path, POINTS, "%.3f", ",", header="X,Y,Z"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_kind_of_file_gives_the_same_points(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    cloud = read_catalogue([path]).surroundings["a"].load().cloud
    assert cloud.points == pytest.approx(POINTS, abs=1e-6)
    assert is_roof_data(path)
    if name in ("a.las", "a.LAZ", "a.pts"):
        assert cloud.colours[0].tolist() == [200, 0, 0]
    if name in ("a.las", "a.LAZ"):
        assert (cloud.classes == CLASSES).all()


def test_commas_inside_numbers_are_not_taken_for_columns(tmp_path):
    (tmp_path / "a.xyz").write_text('"84,005.5","447,002.1",5.2\n' * 3)
    with pytest.raises(ValueError, match="has a comma in it"):
        read_cloud(tmp_path / "a.xyz")


@pytest.mark.parametrize("line", [2, 5, 32])
@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("1.5,2.5x,3.5", "has '2.5x' in place of a number"),
        ("#N/A,2.5,3.5", "has '#N/A' in place of a number"),
        ("1.5,2.5,#REF!", "has '#REF!' in place of a number"),
        ("1.5,,3.5", "has an empty cell"),
        (",2.5,3.5", "has 2 numbers"),
    ],
)
def test_a_spoiled_cell_is_named_by_its_line(tmp_path, line, row, fault):
    rows = ["Survey 7 of 2019", *["1.5,2.5,3.5"] * 29, "# the end"]
    rows.insert(line - 1, row)
    (path := tmp_path / "a.xyz").write_text("\n".join(rows))
    with pytest.raises(ValueError, match=f"a.xyz: line {line} {fault}"):
        read_cloud(path)


@pytest.mark.parametrize(
    ("rows", "cause"), [("1 2 3\n", "holds 1 of its 2 points"), ("1 2 3\n4 5\n", "not a readable")]
)
def test_a_ply_that_lacks_numbers_is_refused(tmp_path, rows, cause):
    properties = "".join(f"property float {axis}\n" for axis in "xyz")
    (path := tmp_path / "a.ply").write_text(f"ply\nformat ascii 1.0\nelement vertex 2\n{properties}end_header\n{rows}")
    with pytest.raises(ValueError, match=cause):
        read_cloud(path)


def test_pulses_with_no_echo_are_counted(tmp_path):
    np.savetxt(path := tmp_path / "a.xyz", np.vstack([[np.nan] * 3, POINTS, [1, 2, np.nan]]))
    scene = read_catalogue([path]).surroundings["a"].load()
    assert (len(scene.cloud.points), scene.problems) == (700, ("points left out for a NaN or an infinity: 2",))


def test_notes_and_matrices_in_a_folder_are_not_clouds(tmp_path):
    WRITERS["a.txt"](tmp_path / "a.txt")
    (tmp_path / "README.txt").write_text("Scanned in 2019.\n1 2 3\n")
    np.save(tmp_path / "K.npy", np.eye(3))
    catalogue = read_catalogue([tmp_path])
    assert (list(catalogue.surroundings), sorted(catalogue.unrecognised)) == (["a"], ["K.npy", "README.txt"])


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("a.las", lambda content: content[:-3400], "holds 600 of its 700 points"),
        ("a.las", lambda content: content[:100], "header is damaged"),
        ("a.las", lambda content: b"Dear reader", "not a LAS"),
        ("a.las", lambda content: content[:100] + b"\xff" * 4 + content[104:], "header is damaged"),
        ("a.las", lambda content: content[:131] + bytes(8) + content[139:], "no valid scale"),
        ("a.LAZ", lambda content: content[:-9] + b"\xff" * 4 + content[-5:], "compressed points are damaged"),
        ("a.LAZ", lambda content: content[:-900], "compressed points are damaged"),
    ],
)
def test_a_damaged_survey_gets_the_cause(tmp_path, name, damage, cause):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        read_cloud(path)


def test_a_camera_that_cannot_be_projected_still_gives_its_points():
    files = {"cameras.txt": b"1 EQUIRECTANGULAR 2000 1000 2000 1000", "images.txt": b"1 1 0 0 0 0 0 0 1 a.jpg\n5 5 7"}
    model = read_model(files | {"points3D.txt": b"7 1 2 3 0 0 0 0.5 1 0"})
    assert (model.cloud.points.tolist(), model.views[0].camera) == ([[1, 2, 3]], None)
    assert "EQUIRECTANGULAR" in model.problems[0]


def test_cityjson_is_named(tmp_path):
    city = {"type": "CityJSON", "version": "2.0", "CityObjects": {}, "vertices": [[1, 2, 3]]}
    (path := tmp_path / "city.json").write_text(json.dumps(city))
    assert is_roof_data(path)
    for read in sketchapp.load, lambda path: read_catalogue([path]):
        with pytest.raises(ValueError, match="CityJSON"):
            read(path)


def test_roofs_are_written_as_obj_but_never_over_a_true_one(tmp_path, capsys):
    np.save(cloud := tmp_path / "a.npy", POINTS)
    roof = sketchapp.predict_roofs(cloud, output=tmp_path / "all.obj")["a"].wireframe
    for _ in range(2):
        assert run(["predict", str(cloud), "-o", str(tmp_path / "roofs")]) == 0
    assert len(roof.edges) == 4
    assert read_obj(tmp_path / "all.obj").equals(roof)
    assert read_obj(tmp_path / "roofs" / "a.obj").equals(roof)

    (truth := tmp_path / "a.obj").write_text("v 0 0 0\n")
    for output in truth, tmp_path:
        assert run(["predict", str(cloud), "-o", str(output)]) == 2
        assert "would be lost" in capsys.readouterr().err
    assert truth.read_text() == "v 0 0 0\n"
