"""Reading a drawing from the clipboard. The window only takes the bytes; the background process makes sense of them."""

from PySide6.QtCore import QMimeData

DECODE_SVG, DECODE_PICTURE = "sketchapp.formats.svg:decode_svg", "sketchapp.formats.picture:decode_picture"


def file_in(data: QMimeData) -> tuple[str, bytes] | None:
    """The decoder and the bytes of the best drawing on offer, if any. Lines are better than pixels."""
    for kind, decoder in (("image/svg+xml", DECODE_SVG), ("image/png", DECODE_PICTURE), ("image/jpeg", DECODE_PICTURE)):
        if content := bytes(data.data(kind).data()):
            return decoder, content
    if not data.hasImage() and data.text().rstrip().endswith("</svg>"):
        return DECODE_SVG, data.text().encode()
    return None
