"""How the parts of a node, and the nodes of a site, tell each other what has happened."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from citadels.eventstore import Hints
from citadels.services.runtime import metrics
from citadels.services.runtime.background import Background

T = TypeVar("T")


class Topic(Generic[T]):
    """Messages of one type, for any number of subscribers on this node.

    A subscriber is called at once, so it must neither wait nor raise.
    """

    def __init__(self) -> None:
        self._subscribers: list[Callable[[T], None]] = []

    def subscribe(self, subscriber: Callable[[T], None]) -> None:
        self._subscribers.append(subscriber)

    def publish(self, message: T) -> None:
        for subscriber in self._subscribers:
            subscriber(message)


class NodeHint(NamedTuple):
    """Says that the thing with this key has changed in the database. It may be lost."""

    key: str
    revision: int = 0  # if it is known


Send = Callable[[str], None]  # tells the other nodes that a key has changed


@dataclass
class _Hearer:
    hinted: Callable[[NodeHint], None]
    to_all: bool
    woken: asyncio.Event
    missed: bool = False


class HintTopics:
    """How a node hears of other nodes' changes: by a hint, or else by a sweep.

    A key travels as `KIND:KEY`, and a game's id bare. With NATS, most hints reach a node only
    while it wants their key: a game's id while it has a watcher, and a player's while they have a
    `WatchPlayer`.
    """

    def __init__(self, hints: Hints, background: Background) -> None:
        self._hints = hints
        self._background = background
        self._hearers: dict[str, _Hearer] = {}
        self.want, self.release, self.wanting = hints.want, hints.release, hints.wanting
        hints.listen(self._heard, self._reconnected, self._subscribed)

    def hear(
        self,
        kind: str,
        hinted: Callable[[NodeHint], None],
        sweep: Callable[[bool], Awaitable[object]],
        seconds: float,
        *,
        to_all: bool = False,
        woken_by: asyncio.Event | None = None,
        rest: float = 0,
    ) -> Send:
        """Calls `hinted` with each hint of a kind, and `sweep` every `seconds` for those lost.

        When hints flow again after a break, it sweeps at once. `sweep` is told whether hints are
        known to have been missed. A key that is newly wanted gets a hint with no revision.
        `to_all` takes the kind's hints to every node, and is for what seldom happens.
        """
        hearer = self._hearers[kind] = _Hearer(hinted, to_all, woken_by or asyncio.Event())

        async def make_up() -> None:
            missed, hearer.missed = hearer.missed, False
            await sweep(missed or self._hints.failing)

        self._background.every(seconds, make_up, woken_by=hearer.woken, rest=rest, name=kind)
        return lambda key: self._hints.publish(f"{kind}:{key}", 0, "" if to_all else key)

    def _reconnected(self) -> None:
        for hearer in self._hearers.values():
            hearer.missed = True
            hearer.woken.set()

    def _subscribed(self, keys: Sequence[str]) -> None:
        for hearer in self._hearers.values():
            for key in () if hearer.to_all else keys:
                hearer.hinted(NodeHint(key))

    def _heard(self, sent: str, revision: int) -> None:
        metrics.HINTS.inc()
        kind, _, key = sent.rpartition(":")
        if hearer := self._hearers.get(kind):
            hearer.hinted(NodeHint(key, revision))
