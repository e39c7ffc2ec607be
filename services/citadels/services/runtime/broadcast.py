"""Sending to many. All readers share each entry, and a reader keeps only its position."""

from typing import Generic, Protocol, TypeVar

T = TypeVar("T")

KEPT = 64  # entries, at most. A reader that falls further behind catches up from the database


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
        self.end, slowest = position, position - 1
        for reader in self.readers:
            reader.wake()
            if reader.position < slowest:
                slowest = reader.position
        del self._kept[: -min(position - slowest, KEPT)]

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
        for reader in self.readers:
            reader.wake()
