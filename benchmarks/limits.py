"""How soon a file past a limit is refused, each in a process with a cap on its memory and time. Needs Linux.

python -m benchmarks.limits
"""

import multiprocessing
import resource
import tempfile
import time
from pathlib import Path

import psutil

from tests.formats.oversized import MIB, OVERSIZED

MOST_MIB, MOST_SECONDS = 1024, 10


def refuse(path: Path) -> None:
    before = psutil.Process().memory_info()
    resource.setrlimit(resource.RLIMIT_AS, (before.vms + MOST_MIB * MIB,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS,) * 2)
    try:
        OVERSIZED[path.name][1](path)
    except ValueError as error:
        grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024 - before.rss / MIB
        cause = str(error).rpartition(f"{path.name}: ")[2]
        print(f"{path.name:22}{time.process_time():7.2f}{grown:10.0f}  {cause}", flush=True)
    else:
        print(f"{path.name:22} was not refused", flush=True)


def main() -> None:
    print(f"{'':22}{'CPU s':>7}{'more MiB':>10}  (the times include importing the reader)", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for name, (content, *_) in OVERSIZED.items():
            (path := Path(folder, name)).write_bytes(content())
            process = multiprocessing.get_context("fork").Process(target=refuse, args=[path])
            process.start()
            process.join()
            if process.exitcode:
                print(f"{name:22} passed {MOST_MIB} MiB or {MOST_SECONDS} s", flush=True)


if __name__ == "__main__":
    main()
