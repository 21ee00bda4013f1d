"""Reading a drawing from the clipboard. The window only takes the bytes; the background process makes sense of them."""

from PySide6.QtCore import QMimeData

DECODE_SVG, DECODE_PICTURE = "sketchapp.formats.svg:decode_svg", "sketchapp.formats.picture:decode_picture"

DECODERS = {  # by media type. Lines are better than pixels, so they come first
    "image/svg+xml": DECODE_SVG,
    "application/pdf": "sketchapp.formats.pdf:decode_pdf",
} | dict.fromkeys(("image/png", "image/jpeg", "image/webp", "image/avif", "image/heic", "image/heif"), DECODE_PICTURE)


def file_in(data: QMimeData) -> tuple[str, bytes] | None:
    """The decoder and the bytes of the best drawing on offer, if any."""
    for kind, decoder in DECODERS.items():
        if content := bytes(data.data(kind).data()):
            return decoder, content
    if not data.hasImage() and data.text().rstrip().endswith("</svg>"):
        return DECODE_SVG, data.text().encode()
    return None
