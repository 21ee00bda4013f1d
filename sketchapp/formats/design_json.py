"""The dimensions and features in a drawing file. They name vertices by index."""

import msgspec

from sketchapp.geometry.design import Design


def encode_design(design: Design) -> object:
    return msgspec.to_builtins(design)


def decode_design(fields: object, vertex_count: int) -> Design:
    try:
        design = Design() if fields is None else msgspec.convert(fields, Design, strict=False)
        design.check_corners(vertex_count)
    except ValueError as error:
        raise ValueError(f"design: {error!s:.200}") from None
    return design
