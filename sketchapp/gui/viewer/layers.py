"""What a 3D view can draw. Coordinates reach the GPU as float32, so keep them near the origin."""

from dataclasses import dataclass

from PySide6.QtGui import QColor

from sketchapp.geometry.arrays import Floats

Colours = str | QColor | Floats  # one for all, or RGBA from 0 to 1 for each item


@dataclass(frozen=True, eq=False)
class Triangles:
    corners: Floats  # (t, 3, 3)
    colours: Colours
    normals: Floats | None = None  # (t, 3), or (t, 3, 3) at the corners, to shade by; None for a flat colour
    on_top: bool = False  # seen through everything, and hiding nothing


@dataclass(frozen=True, eq=False)
class Lines:
    ends: Floats  # (m, 2, 3)
    colours: Colours
    width: float = 1.5  # logical pixels
    dashed: bool = False
    on_top: bool = False
    hidden_opacity: float = 0.0  # above 0, the parts behind triangles show as dashes


@dataclass(frozen=True, eq=False)
class Dots:
    points: Floats  # (n, 3)
    colours: Colours
    size: float = 6.0  # logical pixels
    on_top: bool = False


Layer = Triangles | Lines | Dots
