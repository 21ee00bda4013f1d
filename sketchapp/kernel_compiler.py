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
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

NICENESS = 5  # where cores are few, the answer that someone is waiting for comes first


def cache_root() -> Path:
    return user_cache_path("sketchapp") / "kernels"


def compile_behind(name: str, signature: tuple[object, ...]) -> threading.Event:
    """Start compiling the kernel "module:name". The event is set once that has ended, whether or not it worked."""
    return _compiler_of(os.getpid()).submit(pickle.dumps((name, signature)))


class Compiler:
    """The parent's side. A child is started for the first request, and let go once it has answered the last."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._unanswered: deque[threading.Event] = deque()

    def submit(self, request: bytes) -> threading.Event:
        ended = threading.Event()
        with self._lock:
            try:
                self._child = self._child or self._start()
                assert self._child.stdin
                self._child.stdin.write(pickle.dumps(request))
                self._unanswered.append(ended)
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
            start_new_session=True,
        )
        threading.Thread(target=self._listen, args=(child,), daemon=True).start()
        return child

    def _listen(self, child: subprocess.Popen[bytes]) -> None:
        assert child.stdout
        with child:
            while True:
                died = not child.stdout.read(1)
                with self._lock:
                    for _ in range(len(self._unanswered) if died else 1):
                        self._unanswered.popleft().set()
                    if not self._unanswered:
                        self._child = None
                        return


@cache
def _compiler_of(process: int) -> Compiler:
    """A forked process cannot share its parent's pipes."""
    return Compiler()


def main() -> None:
    from filelock import FileLock

    if sys.platform != "win32":
        os.nice(NICENESS)
    while sys.stdin.buffer.peek(1):
        request = pickle.load(sys.stdin.buffer)
        # Commands in a loop each start a compiler. They take turns, and so find most of the work done.
        with FileLock(cache_root() / "compiling.lock"):
            name, signature = pickle.loads(request)
            pkgutil.resolve_name(name).compile(signature)
        with suppress(OSError):  # the parent has ended
            os.write(1, b".")


if __name__ == "__main__":
    main()
