"""The players that this node has in memory, and how it learns that one has changed."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from time import monotonic
from weakref import WeakValueDictionary

from cachetools import LRUCache

from citadels.eventstore import Batches
from citadels.services.players.rows import PlayerRow, PlayerRows
from citadels.services.runtime.pacing import paced
from citadels.services.runtime.topics import HintTopics, Topic

POLL_SECONDS = 3
_KEPT_SECONDS = 60  # for how long a change stays in the database once a node has seen it
_UNREAD = PlayerRow()


class Identity:
    """What was read of a player. Whoever keeps it must read again once it is `stale`."""

    __slots__ = ("__weakref__", "id", "row", "stale")

    def __init__(self, player: str) -> None:
        self.id = player
        self.row = _UNREAD
        self.stale = False


class PlayerNames(dict[str, str]):
    """Players' names by id, and which of those players are programs or moderators."""

    def __init__(self, players: Collection[Identity] = ()) -> None:
        super().__init__((player.id, player.row.name) for player in players)
        self.programs = frozenset(player.id for player in players if player.row.program)
        self.moderators = frozenset(player.id for player in players if player.row.moderator)


class Directory:
    """Caches players. A change to one makes only that player's `Identity` stale.

    Another node's change arrives by a hint, or by `_poll` if the hint was lost.
    """

    def __init__(self, rows: PlayerRows, hints: HintTopics, size: int) -> None:
        self._rows = rows
        self._lookups = Batches(rows.read)
        self._recent: LRUCache[str, Identity] = LRUCache(size)
        # Also those that fell out of the cache while a stream or a game still holds them.
        self._held: WeakValueDictionary[str, Identity] = WeakValueDictionary()
        self._seen_changes: dict[str, float] = {}
        self._polled_at = monotonic()
        self.changed: Topic[Identity] = Topic()  # each one that has just become stale
        self._send = hints.hear(
            "player", lambda hint: self.forget(hint.key), self._poll, POLL_SECONDS, to_all=True
        )

    async def get(self, player: str) -> Identity:
        return self._recent.get(player) or (await self.get_all([player]))[0]

    def add(self, player: str, row: PlayerRow) -> None:
        """Keeps a player that has only just been stored, whose id nobody else knows yet."""
        identity = self._recent[player] = self._hold(player)
        identity.row = row

    async def get_afresh(self, player: str) -> Identity:
        """With what has only just changed elsewhere."""
        self.forget(player)
        return await self.get(player)

    async def get_all(self, players: Collection[str]) -> list[Identity]:
        # Held from before the query, so that a change during it makes them stale.
        identities = [self._hold(player) for player in players]
        if unread := [identity for identity in identities if identity.row is _UNREAD]:
            rows = await self._lookups.get_all([identity.id for identity in unread])
            for identity, row in zip(unread, rows, strict=True):
                identity.row = row or PlayerRow()
        self._recent.update({one.id: one for one in identities if not one.stale})
        return identities

    async def names(self, players: Collection[str]) -> PlayerNames:
        """Their names today. An erased one is empty."""
        return PlayerNames(await self.get_all(players))

    @contextmanager
    def changing(self, player: str) -> Iterator[None]:
        """Goes around a write to a player's rows. One that fails may still have been committed."""
        try:
            yield
        finally:
            self.forget(player)
            self._send(player)

    def forget(self, player: str) -> None:
        identity = self._held.pop(player, None)
        self._recent.pop(player, None)
        if identity is not None:
            identity.stale = True
            self.changed.publish(identity)

    async def forget_all(self) -> None:
        async for player in paced(list(self._held)):
            self.forget(player)

    async def _poll(self, missed: bool) -> None:
        """Forgets the players that have changed lately. It costs one query, however many it has."""
        began = monotonic()
        changes = await self._rows.changes()
        now, seen = monotonic(), self._seen_changes
        if now - self._polled_at > _KEPT_SECONDS:  # a change may have come and gone
            await self.forget_all()
        for change, player in changes.items():
            if change not in seen:
                self.forget(player)
        self._polled_at = began
        self._seen_changes = seen = {change: seen.get(change, now) for change in changes}
        if old := [change for change, at in seen.items() if now - at > _KEPT_SECONDS]:
            await self._rows.drop_changes(old)

    def _hold(self, player: str) -> Identity:
        return self._held.get(player) or self._held.setdefault(player, Identity(player))
