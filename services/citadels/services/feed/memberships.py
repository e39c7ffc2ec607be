"""Tells a player's streams which games are the player's, whichever node changed that."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from citadels.eventstore import Batches, EventStore
from citadels.services.games import lists
from citadels.services.games.milestones import GameMilestone
from citadels.services.games.registry import Commit, Games
from citadels.services.runtime.background import Background
from citadels.services.runtime.pacing import paced
from citadels.services.runtime.topics import HintTopics, NodeHint

SWEEP_SECONDS = 10
_MOST_ENTRIES = 3000  # of the feed, in one sweep

Listener = Callable[[set[str]], None]  # is given the ids of games that may be new to it


class Memberships:
    """Reads a player's lists when a hint arrives, and every 10 seconds in case one was lost."""

    def __init__(
        self, games: Games, store: EventStore, hints: HintTopics, background: Background
    ) -> None:
        self._store = store
        self._background = background
        self._wanting = hints.wanting
        self._lookups = Batches(self._read)
        self._listeners: dict[str, set[Listener]] = {}
        games.committed.subscribe(self._committed)
        self._feed_position = 0  # up to which the sweeps have read
        self._send = hints.hear("member", self._hinted, self._sweep, SWEEP_SECONDS)

    @contextmanager
    def listening(self, player: str, listener: Listener) -> Iterator[None]:
        if not self._listeners:
            self._feed_position = self._store.feed.known_end
        self._listeners.setdefault(player, set()).add(listener)
        try:
            with self._wanting(player):
                yield
        finally:
            self._listeners[player].remove(listener)
            if not self._listeners[player]:
                del self._listeners[player]

    async def games_of(self, player: str) -> set[str]:
        """The unfinished games that the player hosts, has a seat in or is invited to."""
        return await self._lookups.get(player) or set()

    async def among(self, player: str, game_ids: Iterable[str]) -> set[str]:
        """Those of a caller's ids that name the player's games, ended ones too."""
        possible = [one for one in game_ids if one.isascii() and one.isalnum()]
        return await self._store.listed_among(lists.of_player(player, ""), possible)

    async def _sweep(self, missed: bool) -> None:
        await self._refresh(list(self._listeners))
        await self._tell_of_ends()

    async def _tell_of_ends(self) -> None:
        """A game that began and ended between two reads of the lists was on neither."""
        feed = self._store.feed
        # The end falls in a restore, and leaps when a new node first hears it.
        self._feed_position = min(
            max(self._feed_position, feed.known_end - _MOST_ENTRIES), feed.known_end
        )
        while self._listeners and self._feed_position < feed.known_end:
            entries = await feed.read(self._feed_position)
            async for entry in paced([one for one in entries if one.kind == "ended"]):
                for player in GameMilestone.of(entry).outline.members:
                    self._tell(player, {entry.game_id})
            self._feed_position = entries[-1].position if entries else feed.known_end

    def _committed(self, commit: Commit) -> None:
        now, before = commit.table.outline, commit.before
        if now is not before:
            for player in now.concerned - (before.concerned if before else set()):
                self._tell(player, {commit.game_id})
                self._send(player)

    def _hinted(self, hint: NodeHint) -> None:
        if hint.key in self._listeners:
            self._background.start(self._refresh([hint.key]))

    async def _refresh(self, players: list[str]) -> None:
        for player, found in zip(players, await self._lookups.get_all(players), strict=True):
            self._tell(player, found or set())

    def _tell(self, player: str, game_ids: set[str]) -> None:
        for listener in self._listeners.get(player, ()):
            listener(game_ids)

    async def _read(self, players: list[str]) -> dict[str, set[str]]:
        owners = {
            label: player
            for player in players
            for label in (*lists.unfinished_of(player), lists.invited(player))
        }
        found: dict[str, set[str]] = {}
        for label, game_id in await self._store.on_lists(owners):
            found.setdefault(owners[label], set()).add(game_id)
        return found
