"""Looks after matched tables while they wait. Every node does, and the store settles races."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from citadels.eventstore import EventStore
from citadels.services.games import lists
from citadels.services.games.folding import Unreadable
from citadels.services.games.registry import Games
from citadels.services.lobby import matchmaking
from citadels.services.lobby.matchmaking import Matchmaking
from citadels.services.lobby.seeks import Seek, Seeks
from citadels.services.players.strength import RatingsOf
from citadels.services.runtime.heartbeat import DatabaseHeartbeat
from citadels.tables import seating
from citadels.tables.change import Change
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline

SWEEP_SECONDS = 2
BOT_WAIT = 30_000


class SeekingTables:
    def __init__(
        self,
        games: Games,
        store: EventStore,
        seeks: Seeks,
        finding: Matchmaking,
        ratings_of: RatingsOf,
        has_stream: Callable[[str], bool],
        heartbeat: DatabaseHeartbeat,
    ) -> None:
        self._games = games
        self._store = store
        self._seeks = seeks
        self._finding = finding
        self._ratings_of = ratings_of
        self._has_stream = has_stream
        self._heartbeat = heartbeat

    async def sweep(self) -> None:
        """Unseats those who have gone, merges tables, and fills those that allow it with bots."""
        rows = await lists.whole(self._store, lists.SEEKING)
        if not rows:
            return
        tables = {row.game_id: lists.outline_from(row.summary) for row in reversed(rows)}
        present = await self._present(tables)
        ratings = await self._ratings_of({one for t in tables.values() for one in t.members})
        older: dict[str, list[Outline]] = {}
        for game_id, table in tables.items():
            seeks, now = present.get(game_id, {}), self._games.now()
            others = older.setdefault(lists.pool_of(table), [])
            with suppress(Refusal, Unreadable):  # it has changed since it was listed
                if gone := table.members - seeks.keys():
                    await self._unseat(game_id, gone)
                elif any(_takes_all(other, table, ratings, now) for other in others):
                    await self._merge(game_id, seeks)
                elif now >= table.created_at + BOT_WAIT and all(
                    s.allow_bots for s in seeks.values()
                ):
                    await self._fill(game_id, set(seeks))
                else:
                    others.append(table)

    async def _present(self, tables: Mapping[str, Outline]) -> dict[str, dict[str, Seek]]:
        """The seeks of those who are still there, by game and player."""
        now, lapse = self._games.now(), matchmaking.LAPSE
        # Nobody could be heard from in an outage, so it counts for nothing.
        since = self._heartbeat.known_until - lapse
        for start, end in sorted(self._heartbeat.outages, reverse=True):
            if end > since:
                since -= end - start
        seeks = [
            seek
            for seek in await self._seeks.since(since)
            if seek.game_id in tables and seek.player in tables[seek.game_id].members
        ]
        due = [one for one in seeks if one.seen_at < now - lapse // 4 and not one.ignore_streams]
        await self._seeks.renew([one for one in due if self._has_stream(one.player)], now)
        present: dict[str, dict[str, Seek]] = {}
        for seek in seeks:
            present.setdefault(seek.game_id, {})[seek.player] = seek
        return present

    async def _unseat(self, game_id: str, gone: set[str]) -> None:
        def unseat(change: Change) -> None:
            change.require_open()
            for player in sorted(gone):
                seating.leave(change, player)

        await self._games.change(game_id, unseat)

    async def _merge(self, game_id: str, seeks: Mapping[str, Seek]) -> None:
        """Closes a table and seats its players again. After a crash, their next calls do that."""

        def close(change: Change) -> None:
            change.require_open()
            matchmaking.close(change)

        await self._games.change(game_id, close)
        game = await self._games.get(game_id)
        for player in game.table.outline.members & seeks.keys():
            await self._finding.move(seeks[player], game)

    async def _fill(self, game_id: str, willing: set[str]) -> None:
        def fill(change: Change) -> None:
            if change.table.outline.members <= willing:
                seating.start(change, "", fill_with_bots=True)

        await self._games.change(game_id, fill)


def _takes_all(older: Outline, table: Outline, ratings: Mapping[str, float], now: int) -> bool:
    return all(matchmaking.gap(older, one, ratings, now) is not None for one in table.members)
