"""How the parts of a node, and the nodes of a site, tell each other what has happened."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from citadels.eventstore import Hints
from citadels.services.runtime import metrics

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

    def __init__(self, hints: Hints, prefix: str, *, by_key: bool) -> None:
        super().__init__()
        self._hints = hints
        self._prefix = prefix
        self._by_key = by_key

    def send(self, key: str, revision: int = 0) -> None:
        """Tells the other nodes, but not this one."""
        self._hints.publish(self._prefix + key, revision, key if self._by_key else "")


class HintTopics:
    """Sorts other nodes' hints into topics. A key travels as `KIND:KEY`, and a game's id bare.

    The hints of `games`, and of a topic made `by_key`, may reach a node only while it wants
    their key: a game's id while it has a watcher, and a player's while it has a `WatchPlayer`.
    """

    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self.want, self.release, self.wanting = hints.want, hints.release, hints.wanting
        self.games = HintTopic(hints, "", by_key=True)
        self._topics = {"": self.games}
        self.reconnected: Topic[None] = Topic()  # hints flow again, and some may have been lost
        self.subscribed: Topic[Sequence[str]] = Topic()  # the same, for these keys alone
        hints.listen(self._heard, partial(self.reconnected.publish, None), self.subscribed.publish)

    @property
    def failing(self) -> bool:
        return self._hints.failing

    def of(self, kind: str) -> HintTopic:
        """A topic that every node hears. It is for what happens seldom on the whole site."""
        return self._topics.setdefault(kind, HintTopic(self._hints, f"{kind}:", by_key=False))

    def by_key(self, kind: str) -> HintTopic:
        """A topic heard by key. When a key is subscribed to, it gets a hint for any it missed."""
        topic = self._topics[kind] = HintTopic(self._hints, f"{kind}:", by_key=True)

        def make_up(keys: Sequence[str]) -> None:
            for key in keys:
                topic.publish(Hint(key))

        self.subscribed.subscribe(make_up)
        return topic

    def _heard(self, sent: str, revision: int) -> None:
        metrics.HINTS.inc()
        kind, _, key = sent.rpartition(":")
        if topic := self._topics.get(kind):
            topic.publish(Hint(key, revision))
