"""The dimensions and features in a drawing file. They name vertices by index."""

import msgspec

from sketchapp.geometry.design import Design
from sketchapp.geometry.features import Boss, Hole, Hollow


def encode_design(design: Design) -> object:
    return msgspec.to_builtins(design)


def decode_design(fields: object, vertex_count: int, version: float) -> Design:
    try:
        design = Design() if fields is None else msgspec.convert(fields, Design, strict=False)
        design.check_corners(vertex_count)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"design: {error!s:.200}") from None
    return design if version > 1 else _migrated(design)


def _migrated(design: Design) -> Design:
    """Version 1 made the hollow, then the bosses, then the holes, whatever order they were listed in."""
    turns: dict[type, int] = {Hollow: 1, Boss: 2, Hole: 3}
    if not all(type(feature) in turns for feature in design.features):  # a later file that does not state its version
        return design
    in_turn = iter(sorted(design.features, key=lambda feature: turns[type(feature)]))
    return Design(tuple(next(in_turn) if type(item) in turns else item for item in design.items), design.unit)
