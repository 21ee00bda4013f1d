"""A kernel answers before it has been compiled, and gives the same answer."""

import os
import subprocess
import sys
import threading
from functools import partial
from itertools import count
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest
from pytest import approx

import sketchapp
from sketchapp import kernels

LOOPS = """
import math
from sketchapp.kernels import kernel

@kernel
def count_up(counts, times):
    for _ in range(times):
        counts[0] += 1
    return counts[0]

@kernel
def twice(counts):
    return count_up(counts, 2), 0.5

@kernel
def count_and_divide(counts):
    counts[0] += 1
    return 1 / math.sqrt(0.0)
"""


@pytest.fixture
def loops(tmp_path, monkeypatch):
    """Finds by name some kernels that no cache has seen."""
    (tmp_path / "loops.py").write_text(LOOPS, "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv(kernels.COMPILE_FIRST)
    monkeypatch.setattr(kernels, "COMPILER", type(kernels.COMPILER)())
    yield lambda name: resolve_name(f"loops:{name}")
    sys.modules.pop("loops", None)


def test_python_answers_first_and_machine_code_takes_over_in_the_middle_of_a_call(loops):
    count_up, counts = loops("count_up"), np.zeros(1, np.int64)
    answer = count_up(counts, 3)
    assert (answer, type(answer), count_up.dispatcher.signatures) == (3, int, [])
    assert count_up(counts, 10**9) == 10**9 + 3
    assert count_up.dispatcher.stats.cache_hits.total() == 1, "another process compiled it"


def test_a_compiler_that_cannot_start_costs_only_time(loops, monkeypatch):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    assert loops("twice")(np.zeros(1, np.int64)) == (2, 0.5)


def test_what_python_refuses_is_undone_and_left_to_machine_code(loops, monkeypatch):
    answered = threading.Event()
    monkeypatch.setattr(answered, "wait", answered.set)
    monkeypatch.setattr(kernels.COMPILER, "submit", lambda *request: answered)
    counts = np.zeros(1, np.int64)
    assert (loops("count_and_divide")(counts), counts[0]) == (np.inf, 1)


def test_a_kernel_that_is_called_often_keeps_answering_as_python(loops, monkeypatch):
    never = threading.Event()
    monkeypatch.setattr(never, "wait", lambda: pytest.fail("it waited for the compiler"))
    monkeypatch.setattr(kernels.COMPILER, "submit", lambda *request: never)
    monkeypatch.setattr(kernels.time, "thread_time", partial(next, count(0.0, kernels.PATIENCE / 4)))
    counts = np.zeros(1, np.int64)
    assert [loops("count_up")(counts, 1) for _ in range(10)] == list(range(1, 11))


def test_unhurried_work_holds_no_lock_while_it_waits_for_the_compiler(loops, monkeypatch):
    lock, answered, held, answers = threading.Lock(), threading.Event(), [], []
    monkeypatch.setattr(answered, "wait", lambda: (held.append(lock.locked()), answered.set()))
    monkeypatch.setattr(kernels.COMPILER, "submit", lambda *request: answered)

    def work():
        with lock:
            answers.append(loops("count_up")(np.zeros(1, np.int64), 3))

    kernels.run_when_compiled(work)
    assert (held[0], answers) == (False, [3])


def test_a_short_program_leaves_its_kernels_compiled_for_the_next(loops, tmp_path):
    code = "import loops, numpy; loops.count_up(numpy.zeros(1), 1); print(len(loops.count_up.dispatcher.signatures))"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).strip() == b"0"
    assert any(threading.Event().wait(0.2) or any(tmp_path.rglob("*.nbc")) for _ in range(600))


@pytest.mark.parametrize("method", ["auto", "adaptive"])
def test_a_box_comes_out_the_same_as_python_and_as_machine_code(method, monkeypatch):
    box = sketchapp.load(Path(__file__).parents[1] / "resources" / "examples" / "02-box.json")
    compiled = box.solve(method)
    monkeypatch.setattr(kernels._THREAD, "interpreting", True)
    plain = box.solve(method)
    assert (plain.status, plain.faces) == (compiled.status, compiled.faces)
    assert plain.vertices == approx(compiled.vertices)
