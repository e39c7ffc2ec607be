"""Looks after matched tables while they wait. Every node does, and the store settles races."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from citadels.eventstore import EventStore
from citadels.services.games import lists
from citadels.services.games.folding import Unreadable
from citadels.services.games.registry import Games
from citadels.services.lobby import matchmaking
from citadels.services.lobby.matches import PRESENT, Matches, is_full, unseat
from citadels.services.lobby.matchmaking import Matchmaking
from citadels.services.lobby.seeks import LAPSE, Seeks
from citadels.services.players.blocks import Blocks
from citadels.services.players.strength import RatingsOf
from citadels.services.runtime.heartbeat import DatabaseHeartbeat
from citadels.tables.change import Change
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline

SWEEP_SECONDS = 2


class SeekingTables:
    def __init__(
        self,
        games: Games,
        store: EventStore,
        seeks: Seeks,
        finding: Matchmaking,
        matches: Matches,
        blocks: Blocks,
        ratings_of: RatingsOf,
        has_stream: Callable[[str], bool],
        heartbeat: DatabaseHeartbeat,
    ) -> None:
        self._games = games
        self._store = store
        self._seeks = seeks
        self._finding = finding
        self._matches = matches
        self._blocks = blocks
        self._ratings_of = ratings_of
        self._has_stream = has_stream
        self._heartbeat = heartbeat

    async def sweep(self) -> None:
        """Unseats those who have gone, merges tables, and starts those that are ready."""
        rows = await lists.whole(self._store, lists.SEEKING)
        if not rows:
            return
        tables = {row.game_id: lists.outline_from(row.summary) for row in reversed(rows)}
        present = await self._present(tables)
        everyone = {one for table in tables.values() for one in table.members}
        ratings, blocked = await self._ratings_of(everyone), await self._blocks.between(everyone)

        def takes_all(older: Outline, table: Outline) -> bool:
            now = self._games.now()
            fit = all(
                matchmaking.gap(older, one, ratings, now) is not None for one in table.members
            )
            return fit and not is_full(table) and not blocked.among(older.members | table.members)

        older: dict[str, list[Outline]] = {}
        for game_id, table in tables.items():
            others = older.setdefault(lists.pool_of(table), [])
            with suppress(Refusal, Unreadable):  # it has changed since it was listed
                if gone := {one for one in table.members if (game_id, one) not in present}:
                    await self._games.change(game_id, partial(unseat, players=gone))
                elif blocked.among(table.members) or any(takes_all(one, table) for one in others):
                    await self._merge(game_id)
                    # They may have moved to a table that is further down this list.
                    present |= {(other, one) for other in tables for one in table.members}
                elif not await self._matches.start_if_ready(game_id, table):
                    others.append(table)

    async def _present(self, tables: Mapping[str, Outline]) -> set[tuple[str, str]]:
        """Each table with each of its seekers who has not lapsed."""
        # Silence during an outage does not count, since no call could arrive.
        now, since = self._games.now(), self._heartbeat.known_until - LAPSE
        for start, end in sorted(self._heartbeat.outages, reverse=True):
            if end > since:
                since -= end - start
        seeks = [seek for seek in await self._seeks.since(since) if seek.game_id in tables]
        due = [one for one in seeks if one.seen_at < now - PRESENT // 2 and not one.ignore_streams]
        await self._seeks.renew([one for one in due if self._has_stream(one.player_id)], now)
        return {(seek.game_id, seek.player_id) for seek in seeks}

    async def _merge(self, game_id: str) -> None:
        """Closes a table and seats its players again. After a crash, their next calls do that."""

        def close(change: Change) -> None:
            change.require_open()
            matchmaking.close(change)

        await self._games.change(game_id, close)
        game = await self._games.get(game_id)
        for player in game.table.outline.members:
            await self._finding.move(player, game)
