"""Sending to many. All readers share each entry, and a reader keeps only its position."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Generic, Protocol, TypeVar

T = TypeVar("T")

KEPT = 64  # entries, at most. A reader that falls further behind catches up from the database
_AT_ONCE = 16  # readers that are woken in one turn of the event loop


class Reader(Protocol):
    position: int  # of the last entry that it has sent

    def wake(self) -> None: ...


R = TypeVar("R", bound=Reader)


class Broadcast(Generic[T, R]):
    """The newest entry of a numbered sequence, and those before it that a reader still lacks.

    Whoever encodes an entry keeps the bytes with it, so that is done once for all readers.
    """

    __slots__ = ("_kept", "end", "readers")

    def __init__(self) -> None:
        self._kept: list[T] = []
        self.end = 0  # the newest entry's position
        self.readers: set[R] = set()

    def add(self, position: int, entry: T) -> None:
        if position != self.end + 1:
            self._kept.clear()
        self._kept.append(entry)
        self.end = position
        wake_in_turns(list(self.readers))
        self._trim()

    def add_earlier(self, entries: Mapping[int, T]) -> None:
        """Takes, by their positions, entries from before those that are kept."""
        while (entry := entries.get(self.end - len(self._kept))) is not None:
            self._kept.insert(0, entry)
        self._trim()

    def after(self, position: int) -> T | None:
        """The entry that follows a position. None if it has not come, or is no longer kept."""
        behind = self.end - position
        return self._kept[-behind] if 0 < behind <= len(self._kept) else None

    def leave(self, reader: R) -> None:
        self.readers.remove(reader)
        if not self.readers:
            del self._kept[:-1]

    def restart(self, end: int) -> None:
        """Forgets the entries, and tells the readers of a new end."""
        self._kept.clear()
        self.end = end
        wake_in_turns(list(self.readers))

    def _trim(self) -> None:
        slowest = self.end - 1
        for reader in self.readers:
            if reader.position < slowest:
                slowest = reader.position
        del self._kept[: -min(self.end - slowest, KEPT)]


def wake_in_turns(readers: Sequence[Reader], first: int = 0) -> None:
    """Wakes a few at a time, so that other games go on while a crowd is served."""
    for reader in readers[first : first + _AT_ONCE]:
        reader.wake()
    if first + _AT_ONCE < len(readers):
        asyncio.get_running_loop().call_soon(wake_in_turns, readers, first + _AT_ONCE)
