import itertools
import operator
import subprocess
import sys

import pytest

from sketchapp.jobs.cancel import Cancelled
from sketchapp.jobs.parallel import parallel_map


@pytest.mark.parametrize("workers", [1, 2])
def test_results_come_in_order_with_progress(workers):
    reports = []
    results = parallel_map(operator.neg, range(600), 600, workers=workers, progress=lambda *now: reports.append(now))
    assert list(results) == [-number for number in range(600)]
    assert reports == [(done, 600) for done in range(601)]


@pytest.mark.filterwarnings("ignore:.*tasks:UserWarning")
def test_items_are_drawn_as_needed_and_progress_can_cancel():
    def stop(done, total):
        if done == 3:
            raise Cancelled

    items = itertools.count()
    with pytest.raises(Cancelled):
        list(parallel_map(operator.neg, items, 10**9, workers=2, progress=stop))
    assert next(items) <= 512


def test_a_worker_ends_with_a_process_that_is_not_its_own_parent():
    """So it is on Windows, where a launcher stands between them."""
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as owner:
        code = f"from sketchapp.jobs.parallel import _start_worker as start; start({owner.pid}); print(); input()"
        with subprocess.Popen([sys.executable, "-uc", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
            worker.stdout.readline()
            assert worker.poll() is None
            owner.kill()
            assert worker.wait(30) == 1
