"""A child process that runs functions for a parent that must stay responsive.

Requests arrive on standard input and replies leave on standard output, each a pickle after its length. Every call
has a thread of its own, so that a short one need not wait for a long one. The process ends when its input closes.
"""

import inspect
import os
import pickle
import pkgutil
import signal
import struct
import sys
import threading
import time
import traceback
from collections.abc import Generator
from contextlib import suppress
from enum import Enum, auto
from importlib import import_module
from typing import Any, BinaryIO, NamedTuple

from sketchapp.jobs.cancel import Cancelled, Checkpoint

HEADER = struct.Struct("<QQ")  # the call's number, and the length of what follows; a request of length 0 cancels
BATCH_SECONDS = 1 / 60  # a generator's items travel together, about once a frame
GRACE_SECONDS = 0.2


class Call(NamedTuple):
    """A function and its arguments. The function goes by name, so that the parent need not import it."""

    function: str  # "module:name"
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def make(self, checkpoint: Checkpoint) -> object:
        function = pkgutil.resolve_name(self.function)
        wanted = {"checkpoint": checkpoint} if "checkpoint" in inspect.signature(function).parameters else {}
        return function(*self.args, **self.kwargs, **wanted)


class Reply(Enum):
    ITEMS = auto()
    RESULT = auto()
    ERROR = auto()


def pack(call: int, message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(call, len(body)) + body


class Server:
    def __init__(self, replies: BinaryIO) -> None:
        self._replies = replies
        self._writing = threading.Lock()
        self._wanted: set[int] = set()
        self._running: set[int] = set()
        self._turn = threading.Condition()

    def serve(self, requests: BinaryIO) -> None:
        while header := requests.read(HEADER.size):
            call, length = HEADER.unpack(header)
            if length:
                self._wanted.add(call)
                threading.Thread(target=self._run, args=(call, requests.read(length)), daemon=True).start()
            else:
                self._wanted.discard(call)

    def _run(self, call: int, request: bytes) -> None:
        def checkpoint() -> None:
            if call not in self._wanted:
                raise Cancelled

        try:
            self._take_turn(call, checkpoint)
            result = pickle.loads(request).make(checkpoint)
            if isinstance(result, Generator):
                result = self._stream(call, result, checkpoint)
            self._send(call, Reply.RESULT, result)
        except Cancelled:
            pass
        except Exception as error:
            self._send(call, Reply.ERROR, _portable(error))
        finally:
            with self._turn:
                self._running.discard(call)
                self._wanted.discard(call)
                self._turn.notify_all()

    def _take_turn(self, call: int, checkpoint: Checkpoint) -> None:
        """Give cancelled calls a moment to stop, or a burst of edits would have them all running at once."""
        with self._turn:
            self._turn.wait_for(lambda: self._running <= self._wanted, GRACE_SECONDS)
            checkpoint()
            self._running.add(call)

    def _stream(self, call: int, items: Generator[object, None, object], checkpoint: Checkpoint) -> object:
        batch, due = [], 0.0
        while True:
            checkpoint()
            try:
                batch.append(next(items))
            except StopIteration as end:
                if batch:
                    self._send(call, Reply.ITEMS, batch)
                return end.value
            if time.monotonic() >= due:
                self._send(call, Reply.ITEMS, batch)
                batch, due = [], time.monotonic() + BATCH_SECONDS

    def _send(self, call: int, kind: Reply, value: object) -> None:
        message = pack(call, (kind, value))
        with self._writing, suppress(OSError):  # the parent has gone: EPIPE, or EINVAL on Windows
            self._replies.write(message)
            self._replies.flush()


def _portable(error: Exception) -> Exception:
    """A built-in exception with the same message, since a library's own may not unpickle, or only slowly."""
    portable: Exception
    if isinstance(error, OSError) and error.errno:
        portable = OSError(error.errno, error.strerror, error.filename)
    else:
        portable = ValueError(str(error)) if isinstance(error, ValueError) else RuntimeError(repr(error))
    portable.add_note("".join(traceback.format_exception(error)))
    return portable


def main() -> None:
    """Serve calls until the input closes. The arguments name modules to import before the first one comes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is for the parent
    if sys.platform != "win32":
        os.nice(5)  # where cores are few, the pointer comes first
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # NumPy and SciPy inspect standard input as they load. On Windows that hangs while another thread is reading it.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    for module in sys.argv[1:]:
        import_module(module)
    Server(replies).serve(requests)
    os._exit(0)  # without waiting for calls that nobody is left to hear from
