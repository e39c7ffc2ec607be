"""Writes rows to Parquet files, a bounded number at a time. It needs the extra `data`."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct
from msgspec.structs import astuple, fields

ROWS_IN_A_GROUP = 20_000

_TYPES: dict[object, Any] = {
    str: pa.string(),
    str | None: pa.string(),
    bool: pa.bool_(),
    int: pa.int32(),
    int | None: pa.int64(),
    datetime | None: pa.timestamp("ms", "UTC"),
    tuple[str, ...]: pa.list_(pa.string()),
    tuple[int, ...]: pa.list_(pa.int32()),
}


class ParquetTable:
    """One file, whose columns are the fields of a struct."""

    def __init__(self, path: Path, row: type[Struct]) -> None:
        self.rows = 0
        self._schema = pa.schema([(field.name, _TYPES[field.type]) for field in fields(row)])
        self._writer = pq.ParquetWriter(path, self._schema, compression="zstd")
        self._waiting: list[tuple[Any, ...]] = []

    def add(self, rows: Iterable[Struct]) -> None:
        for row in rows:
            self._waiting.append(astuple(row))
            self.rows += 1
            if len(self._waiting) == ROWS_IN_A_GROUP:
                self._flush()

    def close(self) -> None:
        with self._writer:
            self._flush()

    def _flush(self) -> None:
        if self._waiting:
            columns = [*map(list, zip(*self._waiting, strict=True))]
            self._waiting = []
            self._writer.write_table(pa.table(columns, schema=self._schema))


@contextmanager
def parquet_tables(folder: Path, rows: Mapping[str, type[Struct]]) -> Iterator[list[ParquetTable]]:
    """A `NAME.parquet` for each kind of row. They reach the folder only if the block succeeds."""
    with TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
        paths = [Path(scratch, f"{name}.parquet") for name in rows]
        with ExitStack() as stack:
            tables = []
            for path, row in zip(paths, rows.values(), strict=True):
                tables.append(ParquetTable(path, row))
                stack.callback(tables[-1].close)
            yield tables
        for path in paths:
            path.replace(folder / path.name)
