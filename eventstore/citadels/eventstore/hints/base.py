"""What every carrier of hints shares: batching, the format, and listeners."""

import asyncio
import contextlib
import logging
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from citadels.eventstore.errors import StoreError

_log = logging.getLogger("citadels.eventstore.hints")

_MOST_UNSENT = 100_000
_MOST_TROUBLES = 5
_MOST_BYTES = 7900  # NOTIFY takes under 8000
_MOST_PARCEL_BYTES = 7000  # for one key

_Content = int | tuple[int, list[str]]  # a revision, with its parcels if it has any
_decode = msgspec.json.Decoder(dict[str, _Content]).decode


class _Listener(NamedTuple):
    on_hint: Callable[[str, int], None]
    on_reconnect: Callable[[], None]
    on_subscribed: Callable[[Sequence[str]], None]


class Hints(ABC):
    """Carries `(key, revision)` to other nodes while `run` runs. No node hears its own.

    A hint with a `subject`, such as a game's id, is for the nodes that `want` that subject. A
    carrier that cannot tell them apart takes it to all.
    """

    _PAUSE = 0.0  # after each sending, to let the next batch grow

    def __init__(self) -> None:
        self._unsent: dict[tuple[str, str], int] = {}  # by subject and key
        self._parcels: dict[str, list[str]] = {}  # by key
        self.on_parcel: Callable[[str, str], None] = lambda key, parcel: None
        self._published = asyncio.Event()
        self._wanted: Counter[str] = Counter()
        self._listeners: list[_Listener] = []
        self._troubles: set[str] = set()  # since hints last flowed

    @property
    def failing(self) -> bool:
        """Whether hints are known not to be arriving."""
        return bool(self._troubles)

    @property
    def alone(self) -> bool:
        """Whether it is known that no other node listens."""
        return False

    def enclose(self, key: str, parcel: str) -> None:
        """Adds a text to the key's next hint, if there is room. `on_parcel` gets it first."""
        parcels = self._parcels.setdefault(key, [])
        if sum(map(len, parcels)) + len(parcel) <= _MOST_PARCEL_BYTES:
            parcels.append(parcel)

    def publish(self, key: str, revision: int, subject: str = "") -> None:
        """Queues a hint, without waiting. Of several for one key, the highest is sent."""
        if len(self._unsent) < _MOST_UNSENT and not self.alone:
            self._unsent[subject, key] = max(revision, self._unsent.get((subject, key), revision))
            self._published.set()

    def listen(
        self,
        on_hint: Callable[[str, int], None],
        on_reconnect: Callable[[], None],
        on_subscribed: Callable[[Sequence[str]], None] = lambda subjects: None,
    ) -> None:
        """Adds a listener. `on_reconnect` means that hints flow now, and some may be missed.

        `on_subscribed` means the same of only those subjects.
        """
        self._listeners.append(_Listener(on_hint, on_reconnect, on_subscribed))

    def want(self, subject: str) -> None:
        """Asks for a subject's hints, until `release` has been called as often as this."""
        self._wanted[subject] += 1

    def release(self, subject: str) -> None:
        self._wanted[subject] -= 1
        if not self._wanted[subject]:
            del self._wanted[subject]

    @contextlib.contextmanager
    def wanting(self, subject: str) -> Iterator[None]:
        self.want(subject)
        try:
            yield
        finally:
            self.release(subject)

    async def run(self) -> None:
        """Sends and receives until it is cancelled, and reconnects by itself."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._receive())
            while True:
                await self._published.wait()
                await self._flush()
                await asyncio.sleep(self._PAUSE)

    @abstractmethod
    async def _send(self, message: bytes, subject: str = "") -> None:
        """Sends to the nodes that want the subject, or to all if it is "". Raises `StoreError`."""

    @abstractmethod
    async def _receive(self) -> None:
        """Calls `_heard` and `_reconnected`, for ever."""

    async def _flush(self) -> None:
        batches: dict[str, list[tuple[str, _Content]]] = {}
        for (subject, key), revision in self._unsent.items():
            content = (revision, self._parcels[key]) if key in self._parcels else revision
            batches.setdefault(subject, []).append((key, content))
        self._unsent.clear()
        self._parcels.clear()
        self._published.clear()
        with contextlib.suppress(StoreError):  # the receiving side reports the trouble
            for subject, hints in batches.items():
                for message in _messages(hints):
                    await self._send(message, subject)

    def _heard(self, message: bytes | str) -> None:
        try:
            hints = _decode(message)
        except ValueError:
            _log.warning("Ignored a message that is not a hint.")
            return
        for key, content in hints.items():
            revision, parcels = (content, ()) if isinstance(content, int) else content
            for parcel in parcels:
                self.on_parcel(key, parcel)
            for listener in self._listeners:
                listener.on_hint(key, revision)

    def _warn(self, cause: str) -> None:
        """Logs each trouble once until hints flow again, so that a passing one hides no other."""
        if cause not in self._troubles and len(self._troubles) < _MOST_TROUBLES:
            self._troubles.add(cause)
            _log.warning("Other nodes' moves will arrive late. %s", cause)

    def _reconnected(self) -> None:
        self._troubles.clear()
        for listener in self._listeners:
            listener.on_reconnect()


def _messages(hints: list[tuple[str, _Content]]) -> Iterator[bytes]:
    message = msgspec.json.encode(dict(hints))
    if len(message) <= _MOST_BYTES:
        yield message
    elif len(hints) > 1:
        yield from _messages(hints[: len(hints) // 2])
        yield from _messages(hints[len(hints) // 2 :])
