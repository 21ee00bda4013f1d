import errno
import os
from dataclasses import replace
from math import pi

import numpy as np
import pytest
from pytest import approx

import sketchapp
from sketchapp import Hole, Hollow, Length
from sketchapp.formats.registry import SOLID_WRITERS
from tests.known_solids import box, dashed, hip_house, notched_box, with_hole
from tests.read_back import SOLID_FORMATS, read_back


def solved(known, *items):
    drawing = dashed(known, known.seen())
    return sketchapp.reconstruct(drawing.vertices, drawing.edges, drawing.hidden, design=items)


@pytest.fixture(scope="module")
def enclosure():
    corners = [(0, 1), (1, 2), (2, 3), (3, 0)]
    holes = [Hole((0, 1, 2), 3.2, offsets={corners[k - 1]: 6, corners[k]: 6}) for k in range(4)]
    sizes = Length((0, 1), 60), Length((1, 2), 40), Length((0, 4), 25)
    return sketchapp.Part.of(solved(box(), *sizes, Hollow((4, 5, 6), 2), *holes))


@pytest.mark.parametrize("suffix", SOLID_FORMATS)
def test_an_enclosure_reads_back_upright_and_at_its_size(suffix, enclosure, tmp_path, capfd):
    sketchapp.save(enclosure, path := tmp_path / f"bøx's{suffix}")
    assert capfd.readouterr().out == ""
    found = read_back(path)
    assert found.closed
    assert found.volume == approx(60 * 40 * 25 - 56 * 36 * 23 - 8 * pi * 1.6**2, rel=1e-5)
    assert found.vertices.min(axis=0) == approx(0, abs=1e-6)
    assert found.vertices.max(axis=0) == approx([60, 40, 25], rel=1e-7)
    assert set(found.vertices[:, 2].round(4)) == {0, 2, 25}
    assert found.tolerance < 1e-6
    assert suffix != ".step" or found.surfaces == {"GeomAbs_Plane", "GeomAbs_Cylinder"}


@pytest.mark.parametrize(
    ("known", "volume"),
    [(hip_house(), 14 + 2.5 * 0.9 * 9.8 / 6), (notched_box(), 7.8 - 0.28), (with_hole(), 7.8 - 0.312 * 3**0.5)],
)
def test_a_typed_edge_reads_back_to_a_nanometre(known, volume, tmp_path):
    solid = solved(known, Length((0, 1), 40))
    for suffix in SOLID_FORMATS:
        sketchapp.save(solid, path := tmp_path / f"part{suffix}")
        found = read_back(path)
        assert found.closed
        assert found.volume == approx(volume * (40 / known.vertices[1, 0]) ** 3, rel=1e-4)
        assert np.ptp(found.vertices[:, 0]) == approx(40, abs=1e-6)


def test_a_sample_of_the_reference_solids_reads_back(shared, tmp_path):
    from benchmarks.export import check, solids

    results = [check(solid, tmp_path) for family in ("everyday", "machined") for solid in solids(shared, family, 3)]
    assert len(results) >= 4
    assert [result.faults for result in results] == [[]] * len(results)


@pytest.mark.parametrize("suffix", sorted(SOLID_WRITERS.keys() - {".json"}))
def test_an_open_result_is_never_written(suffix, enclosure, tmp_path):
    whole = enclosure.source
    for solid in (replace(whole, faces=whole.faces[1:]), replace(whole, status=sketchapp.Status.IMPOSSIBLE)):
        with pytest.raises(ValueError, match="not a closed solid"):
            sketchapp.save(solid, tmp_path / f"part{suffix}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", sorted(SOLID_WRITERS))
def test_a_write_that_runs_out_of_room_leaves_the_earlier_file_whole(suffix, tmp_path):
    resource = pytest.importorskip("resource")
    solid, path = solved(box()), tmp_path / f"part{suffix}"
    sketchapp.save(solid, path)
    earlier, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))  # writes then fail part way, as on a full disk
    try:
        with pytest.raises(OSError, match=os.strerror(errno.EFBIG)) as failure:
            sketchapp.save(solid, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert failure.value.filename == str(path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], earlier)
