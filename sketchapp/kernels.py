"""Hot loops, compiled by numba and cached on disk, with the GIL released.

Compiling takes seconds, so execution is tiered. A kernel that is not yet in the cache runs as plain Python while
`kernel_compiler` compiles it. If the machine code arrives during a call, the call is undone and made again with that.
"""

import hashlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial, update_wrapper
from itertools import count
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable, typeof_impl

from sketchapp.kernel_compiler import COMPILER, Signature, cache_root

Function = TypeVar("Function", bound=Callable[..., object])

SHARED = (Path(__file__).parent / "geometry" / "triples.py",)
PATIENCE = 3.0  # the seconds for which one call may run as Python before it waits for the compiler
COMPILE_FIRST = (
    "SKETCHAPP_COMPILE_FIRST"  # set this in the environment, and each kernel is compiled by its first caller
)
ALIKE = tuple(map(np.dtype, (np.float64, np.int64, np.bool_)))  # numba widens narrower types where NumPy does not
_WRAPPING = threading.Lock()  # the worker's threads import at once, and would swap each other's folders


def kernel(function: Function) -> Function:
    """Compile `function` for each signature that it is called with.

    It must also run as Python, and change nothing but the arrays that it is given. It may call only its own package
    and `triples`: see `_cache_folder`.
    """
    return cast(Function, Kernel(function))


def kernel_part(function: Function) -> Function:
    """Let kernels call `function`, which must not create arrays. Called from Python, it stays plain Python.

    Without Python wrappers and reference counts, a part compiles and runs faster than a kernel.
    """
    return register_jitable(_nrt=False, error_model="numpy", forceinline=True)(function)


def run_when_compiled(work: Callable[[], object]) -> None:
    """Do the work with machine code alone, which leaves the GIL to threads that are in a hurry.

    It starts afresh after each missing kernel. Waiting inside it would hold its locks, and before Python 3.12 every
    `cached_property` has one that all instances share.
    """
    while True:
        try:
            with _thread_is("unhurried"):
                work()
                return
        except StillCompiling as pending:
            pending.args[0].wait()


class StillCompiling(BaseException):
    """Its argument is the event that the compiler will set. It is no error, so nothing else should catch it."""


class NotCached(Exception):
    """numba was about to compile a kernel for the signature that is this exception's argument."""


class Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self._function, self._name = function, f"{function.__module__}:{function.__qualname__}"
        self.dispatcher = _dispatcher(function)
        if not os.environ.get(COMPILE_FIRST):
            _GUARD.dispatchers.add(self.dispatcher)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if _THREAD.interpreting:
            return self._function(*args, **kwargs)
        try:
            return self.dispatcher(*args, **kwargs)
        except NotCached as miss:
            compiled = COMPILER.submit(self._name, *miss.args)
        if _THREAD.unhurried and not compiled.is_set():
            raise StillCompiling(compiled)
        arrays = list(_arrays_in((*args, *kwargs.values())))
        if not _THREAD.unhurried and all(array.dtype in ALIKE for array in arrays):
            # Python also raises where machine code carries on, as with an infinity after dividing by zero.
            with suppress(Exception), _undoable(arrays):
                return self._interpret(partial(self._function, *args, **kwargs), compiled)
        compiled.wait()
        with _thread_is("compiling"):  # only if the compiler failed, and then any error is raised here
            return self.dispatcher(*args, **kwargs)

    def compile(self, signature: Signature) -> None:
        with _thread_is("compiling"):
            self.dispatcher.compile(signature)

    def _interpret(self, call: Callable[[], object], compiled: threading.Event) -> object:
        """Run as Python. Raises TimeoutError once the compiler has answered, or patience has run out."""
        deadline, events = time.thread_time() + PATIENCE, count()

        def trace(frame: FrameType, *_: object) -> Any:
            if next(events) % 100 == 0 and (compiled.is_set() or time.thread_time() > deadline):
                raise TimeoutError
            # Tracing every line of the parts that it calls would double the time, so only their calls are seen.
            return trace if frame.f_code is self._function.__code__ else None

        previous = sys.gettrace()
        with _thread_is("interpreting"), np.errstate(all="ignore"):
            try:
                sys.settrace(trace)
                return _as_numba_returns(call())
            finally:
                sys.settrace(previous)


@typeof_impl.register(Kernel)
def _type_of_kernel(value: Kernel, context: object) -> object:
    """Let one kernel call another."""
    return typeof_impl(value.dispatcher, context)


class ThreadState(threading.local):
    interpreting = unhurried = compiling = False


class CompilingGuard(event.Listener):
    """Turns a miss in the cache into `NotCached`, unless compiling was asked for or is already under way."""

    def __init__(self) -> None:
        self.dispatchers: set[object] = set()
        self._depth = 0  # numba compiles under one lock

    def on_start(self, started: event.Event) -> None:
        self._depth += 1
        if self._depth == 1 and not _THREAD.compiling and started.data["dispatcher"] in self.dispatchers:
            raise NotCached(tuple(started.data["args"]))

    def on_end(self, ended: event.Event) -> None:
        self._depth -= 1


_THREAD, _GUARD = ThreadState(), CompilingGuard()
event.register("numba:compile", _GUARD)


@contextmanager
def _thread_is(state: str) -> Iterator[None]:
    setattr(_THREAD, state, True)
    try:
        yield
    finally:
        setattr(_THREAD, state, False)


@contextmanager
def _undoable(arrays: list[np.ndarray]) -> Iterator[None]:
    saved = [(array, array.copy()) for array in arrays if array.flags.writeable]
    try:
        yield
    except Exception:
        for array, before in saved:
            array[...] = before
        raise


def _arrays_in(value: object) -> Iterator[np.ndarray]:
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple):
        for member in value:
            yield from _arrays_in(member)


def _as_numba_returns(value: object) -> object:
    """NumPy's scalars become Python's."""
    if type(value) is tuple:
        return tuple(map(_as_numba_returns, value))
    return value.item() if isinstance(value, np.generic) else value


def _dispatcher(function: Callable[..., Any]) -> Any:
    # numba reads the setting once, as it wraps the function, so other libraries' kernels are unaffected.
    settings, folder = vars(numba.config), _cache_folder(Path(function.__code__.co_filename).parent)
    with _WRAPPING:
        previous, settings["CACHE_DIR"] = settings["CACHE_DIR"], folder
        try:
            return numba.njit(cache=True, nogil=True, error_model="numpy")(function)
        finally:
            settings["CACHE_DIR"] = previous


@cache
def _cache_folder(package: Path) -> str:
    """numba misses a change to a kernel that is called from another file, so the folder depends on all of them."""
    sources = (path.read_bytes() for path in [*SHARED, *sorted(package.rglob("*.py"))])
    digest = hashlib.sha256(b"".join(source for source in sources if b"@kernel" in source)).hexdigest()
    return str(cache_root() / f"{package.name}-{digest[:16]}")
