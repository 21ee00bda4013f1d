"""Speed and memory, measured. Run all as `python -m benchmarks`, or one as `python -m benchmarks.NAME`."""
