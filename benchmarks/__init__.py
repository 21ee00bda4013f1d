"""Speed and memory, measured. Run all as `python -m benchmarks`, or one as `python -m benchmarks.NAME`."""

import os

os.environ["SKETCHAPP_COMPILE_FIRST"] = "1"  # so that one call warms a kernel up; `cold_start` times the usual way
