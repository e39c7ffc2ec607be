"""Seats players who want the same kind of table together. See docs/playing.md."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from math import inf
from statistics import fmean

from msgspec.structs import replace

from citadels import engine
from citadels.eventstore import EventStore
from citadels.services.games import lists
from citadels.services.games.creation import Creation, seeded
from citadels.services.games.live import LiveGame
from citadels.services.games.registry import Games
from citadels.services.lobby.matches import Matches, is_full
from citadels.services.lobby.seeks import LAPSE, Seek, Seeks
from citadels.services.players.blocks import Blocks
from citadels.services.players.caller import Caller
from citadels.services.players.strength import RatingsOf
from citadels.tables import seating
from citadels.tables.change import Change
from citadels.tables.clock import DAY_MS
from citadels.tables.events import Created, Options, Stopped
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline, evolve

USUAL_TIME_LIMIT = 60_000
CLOSE = 150  # the widest gap in rating that a new table takes. It grows each second
ANY_RATING = 20_000  # ms. A table of this age takes any rating
MOST_POOLS = 5


def matched(setup: engine.Setup, time_limit: int | None, *, rated: bool) -> Created:
    """The first event of a matched table. It has a clock, as no host can hurry a player."""
    options = Options(time_limit=time_limit or USUAL_TIME_LIMIT)
    return replace(
        seeded(), setup=engine.check(setup), options=options, rated=rated, origin="matched"
    )


def gap(table: Outline, player: str, ratings: Mapping[str, float], now: int) -> float | None:
    """How far a player's rating is from a table's, or None if it cannot take them yet."""
    if player in table.members:
        return 0
    if is_full(table):
        return None
    distance = abs(fmean(ratings[one] for one in table.members) - ratings[player])
    age = max(0, now - table.created_at)
    return distance if distance * (ANY_RATING - age) <= CLOSE * ANY_RATING else None


def close(change: Change) -> None:
    if change.table.outline.state == "open":
        change.add(Stopped("cancelled"))


class Matchmaking:
    def __init__(
        self,
        games: Games,
        creation: Creation,
        store: EventStore,
        seeks: Seeks,
        matches: Matches,
        blocks: Blocks,
        ratings_of: RatingsOf,
    ) -> None:
        self._games = games
        self._creation = creation
        self._store = store
        self._seeks = seeks
        self._matches = matches
        self._blocks = blocks
        self._ratings_of = ratings_of

    async def find(
        self,
        caller: Caller,
        created: Created,
        entropy: str,
        request_id: str,
        *,
        allow_bots: bool,
        ignore_streams: bool,
    ) -> LiveGame:
        """The caller's table of this kind, at which they are seated first if need be."""
        player, pool = caller.player, lists.pool_of(evolve(None, created, 0).outline)
        request = request_id and self._creation.derive_id("seek", request_id)
        while True:
            last = await self._last(player, pool)
            game = await self._games.find(last.game_id)
            if game and self._is_answer(game.table.outline, last, request):
                return game
            outline = game.table.outline if game else None
            game_id = last.game_id if await self._stays(last, outline) else await self._choose(last)
            seek = self._heard(last, game_id)._replace(
                request=request or ("" if outline and outline.started else last.request),
                allow_bots=allow_bots,
                ignore_streams=ignore_streams,
            )
            if await self._seeks.save(seek, last) and (
                game := await self._sit(seek, created, entropy, caller)
            ):
                return game

    @asynccontextmanager
    async def joining(self, game: LiveGame, player: str) -> AsyncIterator[None]:
        """Goes around `JoinGame`, which at an open matched table makes the player a seeker."""
        table = game.table.outline
        seeking = table.origin == "matched" and table.state == "open"
        if seeking:
            last = await self._last(player, lists.pool_of(table))
            seek = last if last.game_id == game.id else Seek(player, last.pool)
            await self._seeks.save(self._heard(seek, game.id), last)
        yield
        if seeking:
            await self._matches.start_if_ready(game.id, game.table.outline)

    async def stop(self, game_id: str, player: str) -> str:
        """Ends the player's search at this table, if any. Returns where a merge has taken it."""
        game = await self._games.find(game_id)
        if game is None or game.table.outline.origin != "matched" or game.table.state:
            return game_id
        table = game.table.outline
        seek = (await self._seeks.of(player)).get(lists.pool_of(table))
        if not seek or player not in table.members or seek.began_at > (table.ended_at or inf):
            return game_id
        now_at = await self._seeks.end(seek)
        return now_at if await self._games.is_stored(now_at) else game_id

    async def move(self, player: str, closed: LiveGame) -> None:
        """Finds another table for a seeker whose own has been closed, unless they have stopped."""
        table, game_id = closed.table.outline, closed.id
        created = matched(table.setup, table.options.time_limit, rated=table.rated)
        entropy, pool = closed.table.entropies[table.seat_of(player) - 1], lists.pool_of(table)
        while (last := await self._last(player, pool)).game_id == game_id and not last.matched:
            seek = last._replace(game_id=await self._choose(last), seated_at=self._games.now())
            if await self._seeks.save(seek, last):
                if await self._sit(seek, created, entropy, None):
                    return
                game_id = seek.game_id

    async def _last(self, player: str, pool: str) -> Seek:
        """The player's latest seek in the pool. Refuses one who waits in too many others."""
        seeks = await self._seeks.of(player)
        others = {
            one.game_id for one in seeks.values() if one.pool != pool and self._is_recent(one)
        }
        if len(others) >= MOST_POOLS:
            waiting = await self._store.on_lists([lists.of_player(player, "open")])
            if len(others & {game_id for _, game_id in waiting}) >= MOST_POOLS:
                raise Refusal("TOO_MANY_GAMES", "too_many_seeks", limit=MOST_POOLS)
        return seeks.get(pool, Seek(player, pool))

    def _is_answer(self, game: Outline, last: Seek, request: str) -> bool:
        """Whether this game, which the player's last seek led to, is what the request asks for."""
        seat = game.seat_of(last.player_id)
        if not seat or not game.started:
            return False
        if request:
            return request == last.request
        playing = game.state == "running" and not game.seats[seat - 1].held
        return playing and (lists.pool_of(game) == last.pool or self._is_recent(last))

    async def _stays(self, last: Seek, table: Outline | None) -> bool:
        """Whether the seek goes on at its table, which another call may be about to open."""
        if table is None:
            return self._is_recent(last)
        if table.state != "open" or lists.pool_of(table) != last.pool:
            return False
        if last.player_id in table.members:
            return True
        together = table.members | {last.player_id}
        has_room = self._is_recent(last) and not is_full(table)
        return has_room and not (await self._blocks.between(together)).among(together)

    def _heard(self, last: Seek, game_id: str) -> Seek:
        """The seek, renewed by its player's call and placed at this table."""
        now, goes_on = self._games.now(), self._is_recent(last) and not last.matched
        return last._replace(
            game_id=game_id,
            began_at=last.began_at if goes_on else now,
            seated_at=last.seated_at if game_id == last.game_id else now,
            seen_at=now,
            matched=False,
        )

    def _is_recent(self, seek: Seek) -> bool:
        return seek.seen_at >= self._games.now() - LAPSE

    async def _choose(self, seek: Seek) -> str:
        """The id of the open table that fits best, or else of the pool's next one."""
        player, pool = seek.player_id, seek.pool
        # The newest is read first, so that a table opened between the two reads is found below.
        newest = await self._store.listed(lists.matched(pool), None, 1)
        rows = await lists.whole(self._store, lists.matched(pool, "open"))
        tables = {row.game_id: lists.outline_from(row.summary) for row in reversed(rows)}
        if tables:
            everyone = {player}.union(*(table.members for table in tables.values()))
            ratings = await self._ratings_of(everyone)
            blocked, now = await self._blocks.between(everyone), self._games.now()
            gaps = {
                one: gap(table, player, ratings, now)
                for one, table in tables.items()
                if not blocked.among(table.members | {player})
            }
            if fitting := {one: distance for one, distance in gaps.items() if distance is not None}:
                return min(fitting, key=fitting.__getitem__)
        game_id = newest[0].game_id if newest else ""
        while True:
            # Each id follows from the last, so that seekers who race open the same table. With the
            # day in it, none comes again after a prune.
            game_id = self._creation.derive_id(
                "match", pool, game_id, str(self._games.now() // DAY_MS)
            )
            game = await self._games.find(game_id)
            if game is None or (game.table.outline.state == "open" and game_id not in tables):
                return game_id

    async def _sit(
        self, seek: Seek, created: Created, entropy: str, caller: Caller | None
    ) -> LiveGame | None:
        """Seats a seeker, opening their table if need be. None if it can no longer be joined."""
        join = partial(seating.join, player=seek.player_id, entropy=entropy)
        game = await self._games.find(seek.game_id)
        game = game or await self._creation.open(
            seek.game_id, seek.player_id, caller, created, join
        )
        try:
            await self._creation.seat(game, seek.player_id, join)
        except Refusal as refusal:
            if refusal.reason == "TOO_LARGE":  # a table that can seat nobody would block the pool
                with suppress(Refusal):
                    await self._games.change(game.id, close)
            elif refusal.reason not in ("GAME_FULL", "GAME_STARTED", "GAME_ENDED"):
                raise
            return None
        await self._matches.start_if_ready(game.id, game.table.outline)
        return game
