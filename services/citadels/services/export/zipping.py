"""A zip file that is handed on as it is written."""

import io
import zipfile
from collections.abc import AsyncIterable, AsyncIterator
from datetime import datetime
from typing import Any

from citadels.services.runtime.pacing import next_slice

_STEP = 32_768  # bytes that take about a millisecond to compress
_LARGEST_CHUNK = 65_536

File = tuple[str, AsyncIterable[bytes]]


class _Outlet(io.RawIOBase):
    """It cannot seek, so `zipfile` never goes back to what it has written."""

    def __init__(self) -> None:
        self._unsent = bytearray()

    def write(self, data: Any) -> int:
        self._unsent += data
        return len(data)

    def take(self) -> list[bytes]:
        data, self._unsent = bytes(self._unsent), bytearray()
        return [data[at : at + _LARGEST_CHUNK] for at in range(0, len(data), _LARGEST_CHUNK)]


async def zipped(files: AsyncIterable[File], now: datetime) -> AsyncIterator[bytes]:
    """The chunks of a zip file. Of the files that are done, it keeps only the names and sizes."""
    outlet = _Outlet()
    with zipfile.ZipFile(outlet, "w") as archive:
        async for name, pieces in files:
            entry = zipfile.ZipInfo(name, now.timetuple()[:6])
            entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w") as file:
                async for piece in pieces:
                    for at in range(0, len(piece), _STEP):
                        file.write(piece[at : at + _STEP])
                        await next_slice()
                    for chunk in outlet.take():
                        yield chunk
    for chunk in outlet.take():
        yield chunk
