import errno
import io
import os
import pickle
import subprocess
import sys
import threading

import pytest

from sketchapp.jobs.worker import HEADER, Call, Reply, Server, pack


@pytest.mark.parametrize("number", [errno.EPIPE, errno.EINVAL])
def test_a_reply_that_nobody_is_left_to_hear_is_dropped_quietly(monkeypatch, number):
    class Closed(io.BytesIO):
        def write(self, message):
            raise OSError(number, "closed")

    failures, before = [], set(threading.enumerate())
    monkeypatch.setattr(threading, "excepthook", failures.append)
    Server(Closed()).serve(io.BytesIO(pack(1, Call("os:getpid", (), {}))))
    for thread in set(threading.enumerate()) - before:
        thread.join()
    assert failures == []


def test_libraries_find_a_standard_input_that_nobody_is_reading():
    command = [sys.executable, "-c", "from sketchapp.jobs.worker import main; main()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        worker.stdin.write(pack(1, Call("os:fstat", (0,), {})))
        worker.stdin.flush()
        kind, status = pickle.loads(worker.stdout.read(HEADER.unpack(worker.stdout.read(HEADER.size))[1]))
    assert kind is Reply.RESULT
    assert os.path.samestat(status, os.stat(os.devnull))  # noqa: PTH116
