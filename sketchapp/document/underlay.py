"""A picture that lies under the drawing."""

from dataclasses import dataclass, field

MAX_SIDE = 1600  # pixels: enough to check a tracing by, and quick to paint


@dataclass(frozen=True)
class Underlay:
    picture: bytes = field(repr=False)  # a PNG or JPEG file
    box: tuple[float, float, float, float]  # left, bottom, right and top, on the page
