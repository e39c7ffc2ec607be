"""Streams of updates: their number, their order, their heartbeats and their end."""

from collections import Counter
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager

from citadels.eventstore import EventStore
from citadels.services.games.history import Past
from citadels.services.games.live import LiveGame, Watcher
from citadels.services.node.settings import Limits
from citadels.services.players.caller import Caller
from citadels.services.players.directory import Players
from citadels.services.presenting.updates import Moment
from citadels.services.runtime.pacing import paced
from citadels.tables.refusal import Refusal

TICK_SECONDS = 7  # a stream gets a heartbeat at its second quiet tick, so within 15 seconds


class Streams:
    def __init__(self, store: EventStore, players: Players, limits: Limits) -> None:
        self.past = Past(store)
        self._players = players
        self._limits = limits
        self._by_player: dict[str, set[Watcher]] = {}
        self._by_address: Counter[str] = Counter()
        self.closing = False
        players.on_forget = self._wake

    def __len__(self) -> int:
        return self._by_address.total()

    @contextmanager
    def open(self, caller: Caller) -> Iterator[Watcher]:
        """Counts one of the caller's streams against the limits."""
        player, address, limits = caller.player, caller.address, self._limits
        if player and len(self._by_player.get(player, ())) >= limits.streams_per_player:
            raise _too_many(limits.streams_per_player, "player")
        if self._by_address[address] >= limits.streams_per_address:
            raise _too_many(limits.streams_per_address, "address")
        watcher = Watcher()
        self._by_player.setdefault(player, set()).add(watcher)
        self._by_address[address] += 1
        try:
            yield watcher
        finally:
            self._by_player[player].remove(watcher)
            self._by_address[address] -= 1
            if not self._by_player[player]:
                del self._by_player[player]
            if not self._by_address[address]:
                del self._by_address[address]

    async def follow(
        self, game: LiveGame, after: int, watcher: Watcher, caller: Caller
    ) -> AsyncGenerator[Moment | None, None]:
        """Each moment after a revision, until the game's last. None asks for a heartbeat."""
        backlog, players = watcher.backlog, self._players
        checked = players.version
        backlog.append(game.latest)
        game.watchers.add(watcher)
        if after == game.table.revision:
            watcher.quiet_ticks = 2  # tells a client that has resumed that it is connected
        try:
            while True:
                if self.closing:
                    raise Refusal("SHUTTING_DOWN", "This node is stopping. Call again to resume.")
                if caller.player and checked != players.version:
                    checked = players.version
                    await players.owner(caller.token_hash, cached=True)
                elif backlog:
                    moment = backlog.popleft()
                    revision = moment.table.revision
                    if revision > after + 1:
                        async for missed in self.past.moments(game.id, after, revision):
                            after = missed.table.revision
                            yield missed
                    elif revision > after:
                        after, watcher.quiet_ticks = revision, 0
                        yield moment
                    if moment.table.ended:
                        return
                elif watcher.quiet_ticks >= 2:
                    watcher.quiet_ticks = 0
                    yield None
                else:
                    await watcher.wait()
        finally:
            game.watchers.discard(watcher)

    def _wake(self, player: str) -> None:
        """Has a player's streams check their token."""
        for watcher in self._by_player.get(player, ()):
            watcher.wake()

    async def tick(self) -> None:
        async for watcher in paced([one for some in self._by_player.values() for one in some]):
            watcher.quiet_ticks += 1
            if watcher.quiet_ticks >= 2:
                watcher.wake()

    def close(self) -> None:
        self.closing = True
        for player in self._by_player:
            self._wake(player)


def _too_many(limit: int, whose: str) -> Refusal:
    return Refusal("TOO_MANY_STREAMS", f"The limit is {limit} open streams for one {whose}.")
