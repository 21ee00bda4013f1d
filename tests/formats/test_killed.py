"""A process that is killed part of the way through writing leaves the old file whole."""

import signal
import subprocess
import sys

import pytest

from sketchapp.formats.registry import SOLID_WRITERS

# Past a limit on the size of files, the system ends the process in the middle of the write, with no clearing up.
KILLED = """
import os, resource, signal, sys
from importlib.resources import files
import sketchapp

document = sketchapp.load(files("sketchapp.resources") / "examples" / "03-wedge.json")
solid = document.solve()
for name in sys.argv[1:]:
    value = document if name.startswith("drawing") else solid
    sketchapp.save(value, name)
    old = open(name, "rb").read()
    if not (child := os.fork()):
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(old) // 2,) * 2)
        sketchapp.save(value, name)
        os._exit(0)
    print(name, os.WTERMSIG(os.waitpid(child, 0)[1]), open(name, "rb").read() == old, flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_save_or_an_export_that_is_killed(tmp_path):
    names = ["drawing.json", *(f"solid{suffix}" for suffix in SOLID_WRITERS if suffix != ".gif")]  # GIFs are slow
    run = subprocess.run([sys.executable, "-c", KILLED, *names], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout.splitlines() == [f"{name} {signal.SIGXFSZ.value} True" for name in names], run.stderr
    assert {path.name for path in tmp_path.glob("[!.]*")} == set(names)
