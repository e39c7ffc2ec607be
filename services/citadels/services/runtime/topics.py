"""How the parts of a node, and the nodes of a site, tell each other what has happened."""

from collections.abc import Callable
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from citadels.eventstore import Hints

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


class Hint(NamedTuple):
    """Says that the thing with this key has changed in the database. It may be lost."""

    key: str
    revision: int = 0


class HintTopic(Topic[Hint]):
    """Hints of one kind. Its subscribers hear those that other nodes send."""

    def __init__(self, hints: Hints, prefix: str) -> None:
        super().__init__()
        self._hints = hints
        self._prefix = prefix

    def send(self, key: str, revision: int = 0) -> None:
        """Tells the other nodes, but not this one."""
        self._hints.publish(self._prefix + key, revision)


class HintTopics:
    """Sorts other nodes' hints into topics. A key travels as `KIND:KEY`, and a game's id bare."""

    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self.games = HintTopic(hints, "")
        self._topics = {"": self.games}
        self.reconnected: Topic[None] = Topic()  # hints flow again, and some may have been lost
        hints.listen(self._heard, partial(self.reconnected.publish, None))

    def of(self, kind: str) -> HintTopic:
        return self._topics.setdefault(kind, HintTopic(self._hints, f"{kind}:"))

    def _heard(self, sent: str, revision: int) -> None:
        kind, _, key = sent.rpartition(":")
        if topic := self._topics.get(kind):
            topic.publish(Hint(key, revision))
