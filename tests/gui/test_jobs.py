import pkgutil
import re
from pathlib import Path

import pytest
from PySide6.QtCore import QObject

import sketchapp
from sketchapp.gui.jobs import Job, Worker

CHORES = """
import os, time

def echo(value):
    print("noise")
    return value

def count(limit):
    yield from range(limit)
    return "done"

def spin(marker, *, checkpoint):
    try:
        while True:
            checkpoint()
            time.sleep(0.001)
    finally:
        marker.touch()

def fail(error):
    raise error

def crash():
    os._exit(3)
"""


@pytest.fixture
def chores(tmp_path, monkeypatch):
    (tmp_path / "chores.py").write_text(CHORES)
    monkeypatch.syspath_prepend(tmp_path)


@pytest.fixture
def heard():
    return []


@pytest.fixture
def job(qapp, chores, heard):
    owner = QObject()
    worker = Worker(owner)
    job = Job(owner, refused=heard.append, worker=worker)
    job.yielded.connect(heard.extend)
    job.finished.connect(heard.append)
    yield job
    worker.stop()


def test_a_generator_is_heard_in_order(qtbot, job, heard):
    job.start("chores:count", 5000)
    qtbot.waitUntil(lambda: not job.busy)
    assert heard == [*range(5000), "done"]


def test_starting_again_stops_the_running_call(qtbot, tmp_path, job, heard):
    job.start("chores:spin", tmp_path / "stopped")
    job.start("chores:echo", bytes(500_000))
    qtbot.waitUntil(lambda: (tmp_path / "stopped").exists() and not job.busy)
    assert heard == [bytes(500_000)]


def test_a_stream_of_requests_is_answered_first_and_last(qtbot, job, heard):
    for value in range(10):
        job.start_next("chores:echo", value)
    qtbot.waitUntil(lambda: not job.busy)
    assert heard == [0, 9]


def test_bad_input_is_refused_and_a_fault_is_raised(qtbot, job, heard):
    with qtbot.captureExceptions() as raised:
        for error in (ValueError("too big"), KeyError("oops")):
            job.start("chores:fail", error)
            qtbot.waitUntil(lambda: not job.busy)
    assert [str(error) for error in heard] == ["too big"]
    assert "in fail" in raised[0][1].__notes__[0]


def test_a_dead_process_is_reported_and_replaced(qtbot, job, heard):
    job.start("chores:crash")
    qtbot.waitUntil(lambda: not job.busy)
    assert "code 3" in str(heard.pop())
    job.start("chores:echo", "again")
    qtbot.waitUntil(lambda: heard == ["again"])


def test_replies_are_heard_while_a_listener_has_a_dialog_open(qtbot, job, heard):
    def dialog(value):
        if value == "first":
            job.start("chores:echo", "second")
            qtbot.waitUntil(lambda: not job.busy)
            heard.append("closed")

    job.finished.connect(dialog)
    job.start("chores:echo", "first")
    qtbot.waitUntil(lambda: heard == ["first", "second", "closed"])


def test_every_function_that_the_code_names_exists():
    sources = "".join(path.read_text("utf-8") for path in Path(sketchapp.__file__).parent.rglob("*.py"))
    names = set(re.findall(r'"(sketchapp[\w.]+:[\w.]+)"', sources))
    assert len(names) > 20
    assert all(callable(pkgutil.resolve_name(name)) for name in names)


def test_an_idle_worker_ends_and_starts_again(qtbot, qapp, chores, heard):
    owner = QObject()
    worker = Worker(owner, idle_milliseconds=10)
    job = Job(owner, worker=worker)
    job.finished.connect(heard.append)
    for value in ("first", "second"):
        job.start("chores:echo", value)
        qtbot.waitUntil(lambda: not job.busy and not worker.process.processId())
    assert heard == ["first", "second"]
