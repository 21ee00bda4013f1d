"""Random access into a gzip file, so that one scene of a large shard can be read without inflating all before it."""

import io
import zlib
from bisect import bisect_right
from typing import Any, BinaryIO

from sketchapp.roofs.formats.members import check_inflation

# Inflating this much takes some 20 ms, and a bookmark holds about 100 kB.
_SPACING = 8 << 20
_BLOCK = 1 << 16

Bookmark = tuple[int, int, Any]  # the position in the inflated stream and in the file, and the inflater's state there


class SeekableGzip(io.RawIOBase):
    """Adds to `bookmarks` as it reads on. Another reader of the same file that is given them can jump to any."""

    def __init__(self, file: BinaryIO, bookmarks: list[Bookmark]) -> None:
        self._file, self._bookmarks = file, bookmarks
        if not bookmarks:
            bookmarks.append((0, 0, zlib.decompressobj(wbits=31)))
        self._position = 0
        self._resume(bookmarks[0])

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence != io.SEEK_SET:
            raise io.UnsupportedOperation("only absolute positions are known")
        nearest = self._bookmarks[bisect_right(self._bookmarks, offset, key=lambda mark: mark[0]) - 1]
        if not nearest[0] - len(self._block) <= self._start <= offset:
            self._resume(nearest)
        self._position = offset
        return offset

    def read(self, size: int = -1) -> bytes:
        parts = []
        while size:
            offset = self._position - self._start
            if part := self._block[offset : offset + size if size > 0 else None]:
                parts.append(part)
                self._position += len(part)
                size -= len(part)
            elif not self._inflate():
                break
        return b"".join(parts)

    def _resume(self, bookmark: Bookmark) -> None:
        self._start, self._consumed, self._inflater = bookmark[0], bookmark[1], bookmark[2].copy()
        self._block = b""

    def _inflate(self) -> bool:
        """Moves on to the next block, if there is one."""
        self._start, self._block = self._start + len(self._block), b""
        check_inflation(self._consumed, self._start)
        if self._inflater.eof:  # a file may hold several streams, end to end
            self._inflater = zlib.decompressobj(wbits=31)
        if self._start >= self._bookmarks[-1][0] + _SPACING:
            self._bookmarks.append((self._start, self._consumed, self._inflater.copy()))
        self._file.seek(self._consumed)
        packed = self._file.read(_BLOCK)
        self._block = self._inflater.decompress(packed, 16 * _BLOCK)
        left = self._inflater.unused_data if self._inflater.eof else self._inflater.unconsumed_tail
        self._consumed += len(packed) - len(left)
        return bool(packed or self._block)
