import gzip
import io
import json
import pickle
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import pytest

from sketchapp.roofs.conventions import YEARS
from sketchapp.roofs.formats import seekable_gzip, tables
from sketchapp.roofs.formats.catalogue import read_catalogue
from sketchapp.roofs.formats.records import read_scene, record_of
from sketchapp.roofs.formats.submissions import write_submission
from sketchapp.roofs.scene import Layer
from sketchapp.roofs.wireframe import Wireframe
from tests.roofs.houses import GABLE, SAMPLES, fields, npy, npz, write_tar


def entries_of(path):
    return next(iter(read_catalogue([path]).groups.values()))


@pytest.fixture(scope="module")
def scene():
    return entries_of(SAMPLES / "scenes.parquet")[3].load()


@pytest.fixture(scope="module")
def record(scene):
    return record_of(scene)


def assert_same(loaded, scene):
    assert not loaded.problems
    assert np.array_equal(loaded.truth.vertices, scene.truth.vertices)
    assert np.array_equal(loaded.truth.edge_classes, scene.truth.edge_classes)
    assert np.array_equal(loaded.cloud.points, scene.cloud.points)
    for view, original in zip(loaded.views, scene.views, strict=True):
        assert (view.id, view.images) == (original.id, original.images)
        assert np.array_equal(view.observed, original.observed)
        assert view.camera.centre == pytest.approx(original.camera.centre)


def write_stream(table, path):
    with pa.ipc.new_stream(path, table.schema) as writer:
        writer.write_table(table, max_chunksize=2)


@pytest.mark.parametrize(
    ("name", "write"),
    [("a.parquet", pq.write_table), ("a.ARROW", write_stream), ("a.feather", pyarrow.feather.write_feather)],
)
def test_tables_are_read_in_any_order(tmp_path, scene, record, name, write):
    rows = [record | {"order_id": f"00{row}", "image_ids": [f"view{row}"] * 4, "mood": 1} for row in range(4)]
    write(pa.Table.from_pylist([*rows, record]), str(tmp_path / name))
    catalogue = read_catalogue([tmp_path])
    entries = catalogue.groups["a"]
    assert catalogue.unrecognised == [f"{name}: column mood"]
    assert [(entry.id, entry.year) for entry in entries[:2]] == [("000", 2026), ("001", 2026)]
    assert [entries[row].load().views[0].id for row in (2, 3, 0, 0)] == ["view2", "view3", "view0", "view0"]
    assert_same(entries[4].load(), scene)


@pytest.mark.parametrize(
    ("single", "per_view"),
    [("s1.{}", "s1.{}_{}.png"), ("./train/s1.{}", "./train/s1.{}.{}.png"), ("s1/{}", "s1/{}/{}.png")],
)
def test_tar_members_are_told_by_keyword(tmp_path, scene, record, single, per_view):
    members = {single.format(f"{key}.npy"): npy(record[key]) for key in record if key[:2] in ("wf", "K", "R", "t")}
    members[single.format("image_ids.json")] = json.dumps(record["image_ids"]).encode()
    members[single.format("colmap_binary.zip")] = record["colmap"]
    members |= {per_view.format(layer, view.id): view.images[layer] for view in scene.views[::-1] for layer in Layer}
    members[single.format("notes.txt")] = b"hello"
    catalogue = read_catalogue([write_tar(tmp_path / "a.tar", members)])
    (entry,) = catalogue.groups["a"]
    assert (entry.id, entry.conventions.up) == ("s1", "-y")
    assert catalogue.unrecognised == [f"a.tar: {single.format('notes.txt')}"]
    assert_same(entry.load(), scene)


def members_2024(key, scene, record):
    return {
        **{f"{key}.{name}.npy": npy(np.squeeze(record[name])) for name in "KRt"},
        **{f"{key}.ade20k.{view.id}.png": view.images[Layer.ADE] for view in scene.views},
        **{f"{key}.depthcm.{view.id}.png": view.images[Layer.DEPTH] for view in scene.views},
        f"{key}.wireframe.npz": npz(**fields(GABLE, 100), edge_semantics=[0, 1]),
        f"{key}.mesh.npz": npz(mesh_vertices=GABLE.vertices, mesh_faces=[[0, 1, 5, 4]]),
    }


def test_a_2024_shard_with_bad_scenes(tmp_path, scene, record):
    members = members_2024("001", scene, record) | {"bad.wireframe.npz": b"PK junk"}
    members["evil.wireframe.npz"] = npz(wf_vertices=np.array([{}], object))
    members["worse.wireframe.pyd"] = pickle.dumps({})
    members |= members_2024("../../002", scene, record) | {"../../002.cameras.bin": b"x"}
    good, bad, evil, worse, last = entries_of(write_tar(tmp_path / "hoho_v3_000-of-032.tar.gz", members))
    assert (good.id, good.conventions, good.wireframe.edge_classes) == ("001", YEARS[2024], None)
    assert "bad.wireframe.npz" in bad.fault
    assert "pickle" in evil.fault
    assert "pickle" in worse.fault
    loaded = last.load()
    assert loaded.problems[0].startswith("COLMAP model")
    assert loaded.mesh.triangles.tolist() == [[0, 1, 5], [0, 5, 4]]
    assert loaded.views[2].camera.centre == pytest.approx(scene.views[2].camera.centre)
    assert loaded.views[2].pixels(Layer.DEPTH).max() > 10_000
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("name", ["a.tar", "a.tar.gz"])
def test_a_shard_cut_short_keeps_its_earlier_scenes(tmp_path, scene, record, name):
    path = write_tar(tmp_path / name, {k: v for key in "abc" for k, v in members_2024(key, scene, record).items()})
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 4 // 5])
    catalogue = read_catalogue([path])
    assert [bool(entry.fault) for entry in catalogue.groups["a"]] == [False, False, True]
    assert "cut short" in catalogue.damaged[0]


def test_gzip_is_read_from_anywhere(monkeypatch):
    monkeypatch.setattr(seekable_gzip, "_SPACING", 100_000)
    random = np.random.default_rng(0)
    data = random.bytes(700_000) + bytes(3_000_000)
    packed, bookmarks = gzip.compress(data[:400_000]) + gzip.compress(data[400_000:]), []
    stream = seekable_gzip.SeekableGzip(io.BytesIO(packed), bookmarks)
    assert stream.read() == data
    assert len(bookmarks) > 5
    for start in [*random.integers(0, 900_000, 20).tolist(), len(data) - 5]:
        stream.seek(start)
        assert stream.read(150_000) == data[start : start + 150_000]


def test_short_lists_skip_the_flagged_views(record):
    flagged = record | {"pose_only_in_colmap": [False, True, False, False], "colmap": None}
    flagged |= {"depth": [b"0", b"2", b"3"], "K": [record["K"][0], np.zeros((3, 3)), *record["K"][2:]]}
    views = read_scene("a", flagged, YEARS[2026]).views
    assert [view.images.get(Layer.DEPTH) for view in views] == [b"0", None, b"2", b"3"]
    assert [view.camera is None for view in views] == [False, True, False, False]
    with pytest.raises(ValueError, match="depth image of view view1 is damaged"):
        views[0].pixels(Layer.DEPTH)


@pytest.mark.parametrize(("name", "year"), [("s.parquet", 2024), ("s.parquet", 2025), ("s.json", 2026)])
def test_submissions_come_back_with_their_year(tmp_path, name, year):
    write_submission({"007": GABLE, "b": replace(GABLE, edges=Wireframe().edges)}, tmp_path / name, year)
    first, second = entries_of(tmp_path / name)
    assert (first.id, first.year, fields(first.wireframe)) == ("007", year, fields(GABLE))
    assert second.wireframe.edges.shape == (0, 2)


@pytest.mark.parametrize("compression", ["lz4", "zstd"])
@pytest.mark.parametrize("new", [pa.ipc.new_file, pa.ipc.new_stream])
def test_arrow_limits_pass_over_columns_that_are_not_read(tmp_path, monkeypatch, new, compression):
    monkeypatch.setattr(tables, "MAX_ROW_VALUES", 100)
    table = pa.Table.from_pylist([{"extra": {"a": [[0.0] * 999], "b": 1}, "order_id": b"007", **fields(GABLE)}])
    with new(tmp_path / "a.arrow", table.schema, options=pa.ipc.IpcWriteOptions(compression=compression)) as writer:
        writer.write_table(table)
    (entry,) = entries_of(tmp_path / "a.arrow")
    assert (entry.id, fields(entry.wireframe)) == ("007", fields(GABLE))


def test_an_arrow_stream_cut_short_keeps_its_earlier_scenes(tmp_path):
    write_stream(pa.Table.from_pylist([{"id": name, **fields(GABLE)} for name in "abcd"]), path := tmp_path / "a.arrow")
    path.write_bytes(path.read_bytes()[:-100])
    assert [entry.id for entry in entries_of(path)] == ["a", "b"]


def test_the_description_beside_a_saved_dataset_is_not_a_scene(tmp_path):
    write_stream(pa.Table.from_pylist([{"order_id": "a", **fields(GABLE)}]), tmp_path / "data-00000-of-00001.arrow")
    features = {"order_id": {"dtype": "string"}, "wf_vertices": {"feature": {"dtype": "float64"}}}
    (tmp_path / "dataset_info.json").write_text(json.dumps({"features": features}))
    assert [entry.id for group in read_catalogue([tmp_path]).groups.values() for entry in group] == ["a"]


def test_json_by_column_is_read_and_json_lines_are_named(tmp_path):
    rows, path = [{"order_id": name, **fields(GABLE)} for name in "ab"], tmp_path / "s.json"
    path.write_text(json.dumps({name: dict(enumerate(row[name] for row in rows)) for name in rows[0]}))
    assert [{"order_id": entry.id, **fields(entry.wireframe)} for entry in entries_of(path)] == rows
    path.write_text("\n".join(map(json.dumps, rows)))
    with pytest.raises(ValueError, match="as one array"):
        entries_of(path)


def test_an_arrow_file_whose_offsets_are_damaged_is_refused(tmp_path):
    write_stream(pa.table({"order_id": ["abcde", "fg"]}), path := tmp_path / "a.arrow")
    path.write_bytes(path.read_bytes().replace(np.int32([0, 5, 7]).tobytes(), np.int32([0, 99, 7]).tobytes()))
    with pytest.raises(ValueError, match=r"a\.arrow: .*[Oo]ffset"):
        entries_of(path)
