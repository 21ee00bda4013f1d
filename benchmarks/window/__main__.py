"""Times the window. Needs Linux and a display, which `python -m benchmarks window` provides."""

import argparse
import subprocess
import sys

PARTS = ("start", "gestures", "doodles", "solids", "playback", "stalls")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.window", description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, help="by default, all of them")
    chosen = parser.parse_args().part
    for part in [chosen] if chosen else PARTS:
        subprocess.run([sys.executable, "-c", f"from benchmarks.window.{part} import main; main()"], check=True)
        print(flush=True)


if __name__ == "__main__":
    main()
