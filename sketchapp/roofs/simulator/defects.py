"""How bad the simulated data is.

The defaults are calibrated so that the organisers' baseline scores as it does on the real data, and then frozen:
changing one invalidates every figure. Pixels are those of a picture 768 wide, and an error is a
standard deviation.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Defects:
    # Segmentations
    drift: float = 1.5  # pixels, smooth over the picture
    raggedness: float = 0.7  # pixels, from one to the next few
    missing_edges: float = 0.06  # this and the other shares are for each view on its own
    broken_edges: float = 0.2
    mislabelled_edges: float = 0.08
    false_edges: float = 1.0  # mean number in a view
    missing_corners: float = 0.15
    mislabelled_corners: float = 0.06
    false_corners: float = 2.5  # mean number in a view
    corner_error: float = 1.8  # pixels
    lost_behind_trees: float = 0.45  # the segmenter guesses through the rest
    labelled_neighbours: float = 0.3
    # Monocular depth
    depth_scale: tuple[float, float] = (0.77, 1.19)  # the inverse of the factors fitted on real samples
    depth_warp: float = 0.04  # relative, smooth over the picture
    depth_ripple: float = 0.012  # relative, over about a window's width
    # Poses
    turn_error: float = 0.12  # degrees about each axis
    position_error: float = 0.03  # metres along each axis
    registration_error: float = 0.06  # metres along each axis, of the whole reconstruction against the truth
    zeroed_poses: float = 0.4
    # The cloud
    point_error: float = 0.009  # along the ray, relative to its length
    stray_points: float = 0.03  # mismatches, well off their surface
    far_points: float = 0.004
    roof_density: float = 0.1  # points for each pixel, relative to a wall's
    # Surroundings
    trees: float = 4.0  # mean number
    neighbours: float = 0.8
    # The segmenter's marks
    stroke_width: tuple[float, float] = (3, 6)  # pixels, from and to
    blob_radius: tuple[float, float] = (3.5, 7)
    # Houses
    gambrels: float = 0.0  # share
    chimneys: float = 0.0  # share; they hide parts of the roof, and are not in its wireframe


Setting = Literal["calibrated", "smooth"]
SETTINGS: dict[Setting, Defects] = {
    "calibrated": Defects(),
    # As real segmentations look. It is calibrated to no score.
    "smooth": Defects(
        raggedness=0.15, stroke_width=(5, 7), blob_radius=(5, 14), false_corners=0.15, gambrels=0.2, chimneys=0.5
    ),
}
