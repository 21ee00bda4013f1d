"""How much an Arrow file stands for, told before any of it is inflated.

pyarrow neither caps what it inflates nor says how much that will be, so this reads the few fields that do, by their
numbers in Arrow's `File.fbs` and `Message.fbs`.
"""

import struct
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import compress
from typing import NamedTuple

import pyarrow as pa


class Sizes(NamedTuple):
    rows: int
    values: int  # in its longest array
    inflated: int  # bytes


class _Table(NamedTuple):
    """A FlatBuffers table, whose fields here all point to another table or to a vector."""

    data: pa.Buffer
    start: int

    @classmethod
    def root(cls, data: pa.Buffer) -> "_Table":
        return cls(data, 0)._pointed_to(0)

    def field(self, number: int) -> "_Table | None":
        directory, slot = self.start - self._number("<i", self.start), 4 + 2 * number
        offset = self._number("<H", directory + slot) if slot < self._number("<H", directory) else 0
        return self._pointed_to(self.start + offset) if offset else None

    def vector(self, number: int, layout: str) -> Iterator[tuple[int, ...]]:
        if vector := self.field(number):
            size = self._number("<I", vector.start) * struct.calcsize(layout)
            yield from struct.iter_unpack(layout, self.data.slice(vector.start + 4, size))

    def _pointed_to(self, place: int) -> "_Table":
        return _Table(self.data, place + self._number("<I", place))

    def _number(self, layout: str, place: int) -> int:
        return struct.unpack_from(layout, self.data, place)[0]


def batch_sizes(content: pa.Buffer, is_stream: bool, schema: pa.Schema, wanted: Collection[str]) -> Iterator[Sizes]:
    """Yields the sizes of each dictionary, and of each batch of rows in the `wanted` columns."""
    counted = [column.name in wanted for column in schema for _ in range(_arrays_in(column.type))]
    for message in _streamed(content) if is_stream else _listed(content):
        batch, is_dictionary = _Table.root(message.metadata).field(2), message.type == "dictionary"
        if batch and is_dictionary:
            batch = batch.field(1)
        if batch and message.type != "schema" and (lengths := [length for length, _ in batch.vector(1, "<qq")]):
            rows, values = (0, lengths) if is_dictionary else (lengths[0], list(compress(lengths, counted)))
            yield Sizes(rows, max(values, default=0), _inflated(batch, message.body))


def _arrays_in(kind: pa.DataType) -> int:
    kind = getattr(kind, "storage_type", kind)
    return 1 + sum(_arrays_in(kind.field(number).type) for number in range(kind.num_fields))


def _inflated(batch: _Table, body: pa.Buffer) -> int:
    buffers = [(start, size) for start, size in batch.vector(2, "<qq") if size > 0]
    if not batch.field(3):
        return sum(size for _, size in buffers)
    # Each compressed buffer starts with its full size, or with -1 if it was left as it was.
    return sum(max(size, *struct.unpack_from("<q", body, start)) for start, size in buffers)


def _streamed(content: pa.Buffer) -> Iterator[pa.ipc.Message]:
    with suppress(pa.ArrowException, OSError):  # reading the rows will stop at the same damage, and report it
        yield from pa.ipc.MessageReader.open_stream(content)


def _listed(content: pa.Buffer) -> Iterator[pa.ipc.Message]:
    """Yields the messages that a file's footer lists. The footer is followed by its length and "ARROW1"."""
    (length,) = struct.unpack_from("<i", content, content.size - 10)
    footer = _Table.root(content.slice(content.size - 10 - length, length))
    for start, *_ in (*footer.vector(2, "<qi4xq"), *footer.vector(3, "<qi4xq")):
        with suppress(pa.ArrowException, OSError):
            yield pa.ipc.read_message(content.slice(start))
