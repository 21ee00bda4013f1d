"""`sketchapp simulate FOLDER --scenes N --seed S`"""

from pathlib import Path
from typing import Literal

from sketchapp.cli.output import say
from sketchapp.cli.progress import progress_bar
from sketchapp.roofs.simulator.defects import SETTINGS, Setting
from sketchapp.roofs.simulator.scenes import Simulation


def simulate(
    folder: Path,
    /,
    *,
    scenes: int = 20,
    seed: int = 0,
    year: Literal[2024, 2025, 2026] = 2026,
    views: int = 8,
    size: tuple[int, int] = (768, 576),
    points: int | None = None,
    setting: Setting = "calibrated",
    workers: int | None = None,
) -> int:
    """Write simulated roof scenes, with the defects of the S23DR challenge's real ones.

    Args:
        folder: Where to put them, as one file that is named after the year and the seed.
        scenes: How many. Each takes about 3 MB.
        seed: The same seed gives the same houses, in any year's form.
        year: Whose form, unit and axes to use: Parquet records for 2025 and 2026, a WebDataset shard for 2024.
        views: Cameras around each house.
        size: The pictures' width and height.
        points: In each cloud. The default is from 16,000 to 40,000.
        setting: `smooth` has the wide strokes and large blobs of real segmentations, and gambrels and chimneys.
        workers: How many processes to use. The default is one for each core.
    """
    simulation = Simulation(seed, year, views, size, points, SETTINGS[setting])
    with progress_bar("Simulating") as progress:
        path = simulation.write(folder, scenes, workers=workers, progress=progress)
    say(f"Wrote {scenes:,} simulated scene{'s' * (scenes > 1)} to {path}")
    return 0
