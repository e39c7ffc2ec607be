"""What every carrier of hints shares: batching, the format, and listeners."""

import asyncio
import contextlib
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

import msgspec

from citadels.eventstore.errors import StoreError

_log = logging.getLogger("citadels.eventstore.hints")

_PAUSE = 0.01
_MOST_UNSENT = 100_000
_MOST_BYTES = 7900  # NOTIFY takes under 8000
_decode = msgspec.json.Decoder(dict[str, int]).decode


class Hints(ABC):
    """Carries `(key, revision)` to every other node while `run` runs. No node hears its own."""

    def __init__(self) -> None:
        self._unsent: dict[str, int] = {}
        self._published = asyncio.Event()
        self._warned = False
        self._listeners: list[tuple[Callable[[str, int], None], Callable[[], None]]] = []

    def publish(self, key: str, revision: int) -> None:
        """Queues a hint, without waiting. Of several for one key, the highest is sent."""
        if len(self._unsent) < _MOST_UNSENT:
            self._unsent[key] = max(revision, self._unsent.get(key, revision))
            self._published.set()

    def listen(self, on_hint: Callable[[str, int], None], on_reconnect: Callable[[], None]) -> None:
        """Adds a listener. `on_reconnect` means that hints flow now, and some may be missed."""
        self._listeners.append((on_hint, on_reconnect))

    async def run(self) -> None:
        """Sends and receives until it is cancelled, and reconnects by itself."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._receive())
            while True:
                await self._published.wait()
                await self._flush()
                await asyncio.sleep(_PAUSE)

    @abstractmethod
    async def _send(self, message: bytes) -> None:
        """Sends to the other nodes, or raises `StoreError`."""

    @abstractmethod
    async def _receive(self) -> None:
        """Calls `_heard` and `_reconnected`, for ever."""

    async def _flush(self) -> None:
        hints, self._unsent = self._unsent, {}
        self._published.clear()
        with contextlib.suppress(StoreError):  # the receiving side reports the trouble
            for message in _messages(list(hints.items())):
                await self._send(message)

    def _heard(self, message: bytes | str) -> None:
        try:
            hints = _decode(message)
        except ValueError:
            _log.warning("Ignored a message that is not a hint.")
            return
        for on_hint, _ in self._listeners:
            for key, revision in hints.items():
                on_hint(key, revision)

    def _warn(self, cause: str) -> None:
        """Logs the first trouble since hints last flowed."""
        if not self._warned:
            self._warned = True
            _log.warning("Other nodes' moves will arrive late. %s", cause)

    def _reconnected(self) -> None:
        self._warned = False
        for _, on_reconnect in self._listeners:
            on_reconnect()


def _messages(hints: list[tuple[str, int]]) -> Iterator[bytes]:
    message = msgspec.json.encode(dict(hints))
    if len(message) <= _MOST_BYTES:
        yield message
    elif len(hints) > 1:
        yield from _messages(hints[: len(hints) // 2])
        yield from _messages(hints[len(hints) // 2 :])
