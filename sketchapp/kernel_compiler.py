"""A child process that compiles kernels into the disk cache while its parent carries on.

Each request is a pickle on its standard input, and is answered by one byte. It ends when it has no more to do, even if
its parent has ended first, so that a short command leaves the cache ready for the next.
"""

from __future__ import annotations

import os
import pickle
import pkgutil
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

Signature = tuple[object, ...]  # numba's type of each argument

NICENESS = 5  # where cores are few, the answer that someone is waiting for comes first
LINGER_SECONDS = 3.0  # for another request, since a new child takes a second to start


def cache_root() -> Path:
    return user_cache_path("sketchapp") / "kernels"


class Compiler:
    """The parent's side. A child is started for the first request, and let go once it is idle."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Start afresh, as a forked process must: the child answers only its parent."""
        self._turn = threading.Condition()
        self._child: subprocess.Popen[bytes] | None = None
        self._asked: dict[tuple[str, Signature], threading.Event] = {}
        self._unanswered: deque[threading.Event] = deque()

    @property
    def was_needed(self) -> bool:
        """Whether any kernel has been missing from the cache, as after installing."""
        return bool(self._asked)

    def submit(self, name: str, signature: Signature) -> threading.Event:
        """Compile the kernel "module:name", once. The event is set when that has ended, whether or not it worked."""
        with self._turn:
            if (request := (name, signature)) not in self._asked:
                self._asked[request] = self._send(pickle.dumps(request))
            return self._asked[request]

    def _send(self, request: bytes) -> threading.Event:
        ended = threading.Event()
        try:
            self._child = self._child or self._start()
            assert self._child.stdin
            self._child.stdin.write(pickle.dumps(request))  # wrapped, so that the child can wait to import numba
            self._unanswered.append(ended)
            self._turn.notify()
        except OSError:
            ended.set()
        return ended

    def _start(self) -> subprocess.Popen[bytes]:
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a shell that reads the parent's output must not wait for the child's
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            process_group=0,  # out of reach of Ctrl+C
        )
        threading.Thread(target=self._listen, args=(child,), daemon=True).start()
        return child

    def _listen(self, child: subprocess.Popen[bytes]) -> None:
        assert child.stdout
        with child:
            while True:
                died = not child.stdout.read(1)
                with self._turn:
                    for _ in range(len(self._unanswered) if died else 1):
                        self._unanswered.popleft().set()
                    if died or not self._turn.wait_for(lambda: self._unanswered, LINGER_SECONDS):
                        self._child = None
                        return


COMPILER = Compiler()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=COMPILER.forget)


def main() -> None:
    from filelock import FileLock

    if sys.platform != "win32":
        os.nice(NICENESS)
    requests, answers = os.fdopen(0, "rb"), os.dup(1)
    os.dup2(2, 1)  # whatever a library prints is no answer
    while requests.peek(1):
        request = pickle.load(requests)
        # Commands in a loop each start a compiler. They take turns, and so find most of the work done.
        with FileLock(cache_root() / "compiling.lock"):
            name, signature = pickle.loads(request)
            pkgutil.resolve_name(name).compile(signature)
        with suppress(OSError):  # the parent has ended
            os.write(answers, b".")


if __name__ == "__main__":
    main()
