"""Reading a drawing from the clipboard. The window only takes the bytes; the background process makes sense of them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QBuffer, QMimeData
from PySide6.QtGui import QImage

from sketchapp.document.document import Document
from sketchapp.jobs.cancel import Checkpoint


def reader_of(data: QMimeData) -> Callable[..., Document] | None:
    """The background task for the best thing on offer, if any is a drawing. Lines are better than pixels."""
    for kind, task in (("image/svg+xml", _read_svg), ("image/png", _read_picture), ("image/jpeg", _read_picture)):
        if content := bytes(data.data(kind).data()):
            return partial(task, content)
    if data.hasImage():
        buffer = QBuffer()
        QImage(data.imageData()).save(buffer, "PNG", 100)  # type: ignore[call-overload]  # 100 is uncompressed, and quick
        return partial(_read_picture, bytes(buffer.data().data()))
    if data.text().rstrip().endswith("</svg>"):
        return partial(_read_svg, data.text().encode())
    return None


def _read_svg(content: bytes, *, checkpoint: Checkpoint) -> Document:
    from sketchapp.formats.svg import decode_svg

    return decode_svg(content)


def _read_picture(content: bytes, *, checkpoint: Checkpoint) -> Document:
    from sketchapp.formats.picture import decode_picture

    return decode_picture(content)
