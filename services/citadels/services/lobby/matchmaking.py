"""Seats players who want the same kind of table together. See docs/tables.md."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from statistics import fmean

from msgspec.structs import replace

from citadels import engine
from citadels.eventstore import EventStore
from citadels.services.games import lists
from citadels.services.games.creation import Creation, seeded
from citadels.services.games.live import LiveGame
from citadels.services.games.registry import Games
from citadels.services.lobby.seeks import Seek, Seeks
from citadels.services.players.caller import Caller
from citadels.services.players.strength import RatingsOf
from citadels.tables import seating
from citadels.tables.change import Change
from citadels.tables.events import Created, Options, Stopped
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline, evolve

USUAL_TIME_LIMIT = 60_000
LAPSE = 45_000  # a seeker who is not heard from for so long has gone
CLOSE = 150  # a new table takes ratings this near to its own, and each second widens that
ANY_RATING = 20_000  # after so long, it takes anybody
MOST_POOLS = 5
DAY = 86_400_000


def matched(setup: engine.Setup, time_limit: int | None, *, rated: bool) -> Created:
    """The first event of a matched table. It has a clock, since no host can get it moving."""
    options = Options(start_when_full=True, time_limit=time_limit or USUAL_TIME_LIMIT)
    return replace(
        seeded(), setup=engine.check(setup), options=options, rated=rated, origin="matched"
    )


def gap(table: Outline, player: str, ratings: Mapping[str, float], now: int) -> float | None:
    """How far a player's rating is from a table's, or None if it is still too far."""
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
        ratings_of: RatingsOf,
    ) -> None:
        self._games = games
        self._creation = creation
        self._store = store
        self._seeks = seeks
        self._ratings_of = ratings_of

    async def find(
        self,
        player: str,
        created: Created,
        entropy: str,
        *,
        caller: Caller | None = None,
        request_id: str = "",
        allow_bots: bool = False,
        ignore_streams: bool = False,
    ) -> LiveGame:
        """The player's table of this kind, at which it is seated first if need be."""
        pool = lists.pool_of(evolve(None, created, 0).outline)
        request = request_id and self._creation.derive_id("seek", request_id)
        while True:
            last = await self._last(player, pool)
            game = await self._games.find(last.game_id)
            if game and _is_answer(game.table.outline, last, request):
                return game
            outline = game.table.outline if game else None
            going_on = outline.state == "open" if outline else self._is_recent(last)
            if going_on and (self._is_recent(last) or (outline and outline.seat_of(player))):
                game_id = last.game_id
            else:
                game_id = await self._choose(player, pool)
            kept = "" if outline and outline.started else last.request
            seek = Seek(
                player,
                pool,
                game_id,
                request or kept,
                allow_bots,
                ignore_streams,
                self._games.now(),
            )
            if await self._seeks.save(seek, last.game_id) and (
                game := await self._sit(seek, created, entropy, caller)
            ):
                return game

    async def note_joining(self, game: LiveGame, player: str) -> None:
        """Stores a seek for a player who joins a matched table by its id, not by `find`."""
        outline = game.table.outline
        if outline.origin == "matched" and outline.state == "open":
            last = await self._last(player, lists.pool_of(outline))
            seek = last if last.game_id == game.id else Seek(player, last.pool, game.id)
            await self._seeks.save(seek._replace(seen_at=self._games.now()), last.game_id)

    async def move(self, seek: Seek, closed: LiveGame) -> None:
        """Finds another table for a seeker whose own has been closed."""
        outline = closed.table.outline
        await self.find(
            seek.player,
            matched(outline.setup, outline.options.time_limit, rated=outline.rated),
            closed.table.entropies[outline.seat_of(seek.player) - 1],
            allow_bots=seek.allow_bots,
            ignore_streams=seek.ignore_streams,
        )

    async def _last(self, player: str, pool: str) -> Seek:
        """The player's latest seek in the pool. Refuses one who waits in too many others."""
        seeks = {seek.pool: seek for seek in await self._seeks.of(player)}
        others = {
            one.game_id for one in seeks.values() if one.pool != pool and self._is_recent(one)
        }
        if len(others) >= MOST_POOLS:
            waiting = await self._store.on_lists([lists.of_player(player, "open")])
            if len(others & {game_id for _, game_id in waiting}) >= MOST_POOLS:
                raise Refusal("TOO_MANY_GAMES", "too_many_seeks", limit=MOST_POOLS)
        return seeks.get(pool, Seek(player, pool))

    def _is_recent(self, seek: Seek) -> bool:
        return seek.seen_at >= self._games.now() - LAPSE

    async def _choose(self, player: str, pool: str) -> str:
        """The id of the open table that fits best, or else of the pool's next one."""
        # The newest is read first, so that a table opened between the two reads is found below.
        newest = await self._store.listed(lists.matched(pool), None, 1)
        rows = await lists.whole(self._store, lists.matched(pool, "open"))
        tables = {row.game_id: lists.outline_from(row.summary) for row in reversed(rows)}
        if tables:
            ratings = await self._ratings_of({player}.union(*(t.members for t in tables.values())))
            now = self._games.now()
            gaps = {one: gap(table, player, ratings, now) for one, table in tables.items()}
            if fitting := {one: distance for one, distance in gaps.items() if distance is not None}:
                return min(fitting, key=fitting.__getitem__)
        game_id = newest[0].game_id if newest else ""
        while True:
            # Each id follows from the last, so that seekers who race open the same table. With the
            # day in it, none comes again after a prune.
            game_id = self._creation.derive_id(
                "match", pool, game_id, str(self._games.now() // DAY)
            )
            game = await self._games.find(game_id)
            if game is None or (game.table.outline.state == "open" and game_id not in tables):
                return game_id

    async def _sit(
        self, seek: Seek, created: Created, entropy: str, caller: Caller | None
    ) -> LiveGame | None:
        """Seats a seeker at its table, which it opens if need be. None if it was too late."""
        join = partial(seating.join, player=seek.player, entropy=entropy)
        game = await self._games.find(seek.game_id)
        game = game or await self._creation.open(seek.game_id, seek.player, caller, created, join)
        try:
            await self._creation.seat(game, seek.player, join)
        except Refusal as refusal:
            if refusal.reason == "TOO_LARGE":  # or its seatings would block the whole pool
                with suppress(Refusal):
                    await self._games.change(game.id, close)
            elif refusal.reason not in ("GAME_STARTED", "GAME_ENDED"):
                raise
            return None
        return game


def _is_answer(outline: Outline, last: Seek, request: str) -> bool:
    """Whether this game, which the player's last seek led to, is what the request asks for."""
    seat = outline.seat_of(last.player)
    if not seat or not outline.started:
        return False
    if request:
        return request == last.request
    return outline.state == "running" and not outline.seats[seat - 1].held
