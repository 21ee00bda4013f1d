import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["SKETCHAPP_COMPILE_FIRST"] = "1"  # so that a test runs the same code whatever is in the cache
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The reference data beside the checkout, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the reference data is absent")
    return folder


@pytest.fixture
def small_objects(tmp_path):
    """A list of four of the shipped objects: they are quick to climb, and their views need no search."""
    from sketchapp.learn.objects import SHIPPED

    names = [f'"name":"{name}"' for name in ("cube", "wedge", "pyramid", "tetrahedron")]
    lines = (SHIPPED / "objects.jsonl").read_text("utf-8").splitlines(keepends=True)
    path = tmp_path / "small.jsonl"
    path.write_text("".join(line for line in lines if any(name in line for name in names)), "utf-8")
    return path


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Windows share one display, and would take the focus from each other, so one worker runs all their tests."""
    for item in items:
        if "qapp" in item.fixturenames or Path(__file__).parent / "gui" in item.path.parents:
            item.add_marker(pytest.mark.xdist_group("display"))
