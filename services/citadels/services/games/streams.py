"""The open streams of a node: their number, their heartbeats, and what ends them early."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from citadels.services.games.live import Notice, Watcher
from citadels.services.games.rewinds import went_back
from citadels.services.players.caller import Caller
from citadels.services.players.directory import Directory
from citadels.services.players.tokens import Tokens
from citadels.services.runtime.fairness import FairQueue, QueuePlace
from citadels.services.runtime.limits import PLAYS, STREAMS, Limits, Turns
from citadels.services.runtime.pacing import paced
from citadels.tables.refusal import Refusal

TICK_SECONDS = 7  # a stream gets a heartbeat at its second quiet tick, so within 15 seconds
FREQUENT_TICK_SECONDS = 1.25  # and within 3 seconds, if it asks for that


class Streams:
    def __init__(self, directory: Directory, tokens: Tokens, limits: Limits) -> None:
        self._tokens = tokens
        self._most = limits.of(STREAMS)
        self._by_player: dict[str, set[Watcher]] = {}
        self._by_address: Counter[str] = Counter()
        self._frequent: set[Watcher] = set()
        self._listening = FairQueue(Turns(*limits.of(PLAYS)))
        self._rewinds = 0
        self.closing = False
        directory.changed.subscribe(lambda identity: self._wake(identity.id))

    def __len__(self) -> int:
        return self._by_address.total()

    def has(self, player: str) -> bool:
        """Whether the player has a stream open on this node."""
        return player in self._by_player

    @contextmanager
    def open(self, caller: Caller, *, frequent_heartbeats: bool = False) -> Iterator[Watcher]:
        """Counts one of the caller's streams against the limits.

        The watcher is woken, and `doubted`, whenever `confirm` might refuse.
        """
        player, address, most = caller.player, caller.address, self._most
        if player and len(self._by_player.get(player, ())) >= most.player:
            raise Refusal("TOO_MANY_STREAMS", "player_streams", limit=most.player)
        if self._by_address[address] >= most.address:
            raise Refusal("TOO_MANY_STREAMS", "address_streams", limit=most.address)
        watcher, caller.rewinds = Watcher(), self._rewinds
        self._by_player.setdefault(player, set()).add(watcher)
        self._by_address[address] += 1
        if frequent_heartbeats:
            self._frequent.add(watcher)
        try:
            yield watcher
        finally:
            self._frequent.discard(watcher)
            self._by_player[player].remove(watcher)
            self._by_address[address] -= 1
            if not self._by_player[player]:
                del self._by_player[player]
            if not self._by_address[address]:
                del self._by_address[address]

    def listening(self, caller: Caller) -> QueuePlace:
        """Counts a stream on which requests come in as well."""
        if place := self._listening.take(caller.party):
            return place
        raise Refusal("TOO_MANY_STREAMS", "too_many_plays")

    async def confirm(self, caller: Caller) -> None:
        """Ends a stream at a ban or its token's or node's end. Call it before each send or wait."""
        if caller.outdated:
            await self._tokens.confirm(caller)
            caller.refuse_banned()
        if self.closing:
            raise Refusal("SHUTTING_DOWN", "shutting_down")
        if caller.rewinds not in (None, self._rewinds):
            raise went_back()

    async def tick(self) -> None:
        await _tick([one for some in self._by_player.values() for one in some - self._frequent])

    async def tick_frequent(self) -> None:
        await _tick(list(self._frequent))

    def close(self) -> None:
        self.closing = True
        self._wake_all()

    def went_back(self) -> None:
        """Ends every open stream, as the database may have lost what it showed."""
        self._rewinds += 1
        self._wake_all()

    def _wake_all(self) -> None:
        for player in self._by_player:
            self._wake(player)

    def _wake(self, player: str) -> None:
        for watcher in self._by_player.get(player, ()):
            watcher.doubt()


async def _tick(watchers: list[Watcher]) -> None:
    async for watcher in paced(watchers):
        watcher.quiet_ticks += 1
        if watcher.quiet_ticks >= 2:
            watcher.quiet_ticks = 0
            watcher.notify(Notice.QUIET)
