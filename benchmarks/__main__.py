"""Run every benchmark, or those named, each in a process of its own. Needs Linux, and xvfb-run if it has no display."""

import argparse
import os
import pkgutil
import sys
from pathlib import Path

from benchmarks.processes import measured

MODULES = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
NAMES = [name for name in MODULES if name not in ("__main__", "inputs")]
WITH_A_WINDOW = {"cold_start", "history", "window", "roofs", "leaks"}
DISPLAY = ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24"]


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--data", type=Path, help="the folder of reference solids that `export` needs")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"there is no benchmark called {min(unknown)}")
    failed = []
    for name in options.names or NAMES:
        print(f"\n## {name}\n", flush=True)
        if name == "export" and not options.data:
            print("Skipped: it needs --data")
            continue
        display = DISPLAY if name in WITH_A_WINDOW and not os.environ.get("DISPLAY") else []
        arguments = [options.data] if name == "export" else []
        run = measured([*display, sys.executable, "-m", f"benchmarks.{name}", *arguments])
        print(f"\n{run.seconds:.0f} s in all; its largest process took {run.megabytes:.0f} MB")
        failed += [name] if run.status else []
    if failed:
        print("\nFailed:", ", ".join(failed))
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
