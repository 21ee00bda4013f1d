"""Which files are the inspector's. This is asked at start-up, so it imports no reader."""

import re
from pathlib import Path

SUFFIXES = (".parquet", ".arrow", ".feather", ".tar", ".gz", ".tgz", ".npz", ".obj", ".xyz", ".ply", ".bin", ".txt")
# An array of records, a challenge field, or a vertex with three coordinates where a drawing's has two.
_ROOF_JSON = re.compile(rb'\A\W*?\[\s*[{\]]|"wf_vertices"|"vertices"\s*:\s*\[\s*\[[^][,]+,[^][,]+,[^][,]+\]')


def is_roof_data(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return path.is_dir() or path.suffix.lower() in SUFFIXES
    try:
        with path.open("rb") as file:
            start = file.read(4096)
    except OSError:
        return False
    return b'"version"' not in start and bool(_ROOF_JSON.search(start))
