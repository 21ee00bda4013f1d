"""Which files are the inspector's. This is asked at start-up, so it imports no reader."""

import re
from pathlib import Path

SUFFIXES: tuple[str, ...] = (".parquet", ".arrow", ".feather", ".tar", ".gz", ".tgz", ".npz", ".obj", ".bin")
SUFFIXES += (".xyz", ".pts", ".txt", ".ply", ".npy", ".las", ".laz")  # clouds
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
    is_city = b'"CityJSON"' in start or b'"CityObjects"' in start  # which the inspector refuses by name
    return is_city or (b'"version"' not in start and bool(_ROOF_JSON.search(start)))
