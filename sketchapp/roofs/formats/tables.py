"""Parquet and Arrow files with one scene, or one prediction, in each row."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from sketchapp.formats.atomic import atomic_path
from sketchapp.jobs.parallel import Progress
from sketchapp.roofs.formats.arrow_sizes import Sizes, batch_sizes
from sketchapp.roofs.formats.members import check_inflation, check_size
from sketchapp.roofs.formats.records import ENTRY_FIELDS, ID_FIELDS, KNOWN_FIELDS, Index, Record, entry_of, year_of

MAX_ROWS = 500_000
MAX_ROW_VALUES = 5_000_000  # in one column; the largest wireframe allowed has 200,000

_Fetch = Callable[[Collection[str]], Record]


def open_table(path: Path) -> "_Parquet | _Arrow":
    with path.open("rb") as file:
        magic = file.read(6)
    return _Parquet(path) if magic.startswith(b"PAR1") else _Arrow(path, is_stream=magic != b"ARROW1")


def index_table(path: Path, progress: Progress) -> Index:
    """Reads the id and wireframe columns only."""
    table = open_table(path)
    if not set(table.columns) & set(ID_FIELDS):
        raise ValueError("it has no `order_id` or `__key__` column")
    index, year = Index(), year_of(table.columns)
    index.unrecognised = [f"{path.name}: column {name}" for name in table.columns if name not in KNOWN_FIELDS]
    try:
        for fields, fetch in table.rows([name for name in ENTRY_FIELDS if name in table.columns], progress):
            index.entries.append(entry_of(fields, f"row {len(index.entries)}", year, fetch))
    except (pa.ArrowException, OSError):
        if not index.entries:
            raise
        index.damaged.append(f"{path.name} is cut short or damaged; scenes after {index.entries[-1].id} are lost")
    return index


def write_records(records: Iterable[Record], path: Path) -> None:
    """Writes Parquet a record at a time, each a row group, so that any can be read alone."""
    remaining = iter(records)
    if (first := next(remaining, None)) is None:
        raise ValueError("there are no scenes to write")
    table = pa.Table.from_pylist([first])
    with atomic_path(path) as temporary, pq.ParquetWriter(temporary, table.schema) as writer:
        writer.write_table(table)
        for record in remaining:
            writer.write_table(pa.Table.from_pylist([record], table.schema))


def _check_sizes(parts: Iterable[Sizes], path: Path) -> None:
    """Refuses a table that would not fit in memory.

    Repeated values pack to almost nothing, so its file may be small.
    """
    total, packed = 0, path.stat().st_size
    for rows, values, inflated in parts:
        check_size(inflated // max(rows, 1))
        if values > MAX_ROW_VALUES * max(rows, 1):
            raise ValueError(f"a column has more than {MAX_ROW_VALUES:,} values in a row, the limit")
        check_inflation(packed, total := total + max(inflated, values))


def _check_count(rows: int) -> None:
    if rows > MAX_ROWS:
        raise ValueError(f"it has more than {MAX_ROWS:,} rows, the limit")


class _Parquet:
    # A row group is read from its start, so the latest reader stays open: the next row is the likeliest request.
    _cursors: dict[tuple[str, ...], tuple["_Parquet", int, int, Iterator[Any]]] = {}  # noqa: RUF012
    _lock = Lock()

    def __init__(self, path: Path) -> None:
        self._path, self._metadata = path, pq.read_metadata(path)
        self.columns: list[str] = self._metadata.schema.to_arrow_schema().names
        _check_count(self._metadata.num_rows)
        _check_sizes(self._sizes(), path)

    def rows(self, columns: list[str], progress: Progress) -> Iterator[tuple[Record, _Fetch]]:
        done = 0
        for group in range(self._metadata.num_row_groups):
            rows = (fields for batch in self._batches(group, columns, 64) for fields in batch.to_pylist())
            for row, fields in enumerate(rows):
                progress(done := done + 1, self._metadata.num_rows)
                yield fields, partial(self._fetch, group, row)

    def _sizes(self) -> Iterator[Sizes]:
        for group in map(self._metadata.row_group, range(self._metadata.num_row_groups)):
            for chunk in map(group.column, range(group.num_columns)):
                if chunk.path_in_schema.partition(".")[0] in KNOWN_FIELDS:
                    yield Sizes(group.num_rows, chunk.num_values, chunk.total_uncompressed_size)

    def _batches(self, group: int, columns: list[str], size: int) -> Iterator[Any]:
        with pq.ParquetFile(self._path, metadata=self._metadata, buffer_size=1 << 20, pre_buffer=False) as file:
            yield from file.iter_batches(size, [group], columns, use_threads=False)

    def _fetch(self, group: int, row: int, fields: Collection[str]) -> Record:
        if not (columns := tuple(name for name in self.columns if name in fields)):
            return {}
        with self._lock:
            cursor = self._cursors.pop(columns, None)
        if cursor is None or cursor[:2] != (self, group) or cursor[2] > row:
            cursor = self, group, 0, self._batches(group, list(columns), 1)
        batch = next(islice(cursor[3], row - cursor[2], None))
        if row + 1 < self._metadata.row_group(group).num_rows:
            with self._lock:
                self._cursors[columns] = self, group, row + 1, cursor[3]
        return batch.to_pylist()[0]


class _Arrow:
    """Mapped into memory, so columns that are not used are never read."""

    def __init__(self, path: Path, is_stream: bool) -> None:
        self._path, self._is_stream = path, is_stream
        with pa.memory_map(str(path)) as source:
            content = source.read_buffer()
            schema = (pa.ipc.open_stream if is_stream else pa.ipc.open_file)(content).schema  # inflates nothing
            sizes = list(batch_sizes(content, is_stream, schema, KNOWN_FIELDS))
        self.columns: list[str] = schema.names
        _check_count(sum(each.rows for each in sizes))
        _check_sizes(sizes, path)

    def rows(self, columns: list[str], progress: Progress) -> Iterator[tuple[Record, _Fetch]]:
        size = self._path.stat().st_size
        with pa.memory_map(str(self._path)) as source:
            for number, batch in enumerate(self._batches(source, columns, 0)):
                progress(source.tell(), size)
                for row in range(len(batch)):
                    yield batch.slice(row, 1).to_pylist()[0], partial(self._fetch, number, row)

    def _batches(self, source: Any, columns: list[str], first: int) -> Iterator[Any]:
        options = pa.ipc.IpcReadOptions(included_fields=[self.columns.index(name) for name in columns])
        if self._is_stream:
            batches: Iterator[Any] = islice(pa.ipc.open_stream(source, options=options), first, None)
        else:
            reader = pa.ipc.open_file(source, options=options)
            batches = map(reader.get_batch, range(first, reader.num_record_batches))
        for batch in batches:
            batch.validate(full=True)  # pyarrow trusts a file's offsets, and damaged ones lead outside its memory
            yield batch

    def _fetch(self, number: int, row: int, fields: Collection[str]) -> Record:
        if not (columns := [name for name in self.columns if name in fields]):
            return {}
        with pa.memory_map(str(self._path)) as source:
            return next(self._batches(source, columns, number)).slice(row, 1).to_pylist()[0]
