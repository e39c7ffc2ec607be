"""Who is looking for which kind of table, and when each was last heard from."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, tuple_, update
from sqlalchemy.dialects.postgresql import insert

from citadels.eventstore import Database
from citadels.services.lobby.schema import seeks

LAPSE = 45_000  # a seeker who has been silent for this long has gone


class Seek(NamedTuple):
    """A player's latest search in one pool. The game says whether they have the seat."""

    player_id: str
    pool: str
    game_id: str = ""  # written before the seat is taken, so that a retry goes to the same table
    request: str = ""  # a hash of the request's id
    allow_bots: bool = False
    ignore_streams: bool = False
    began_at: int = 0
    seated_at: int = 0  # at this table, which a merge changes
    seen_at: int = 0
    matched: bool = False  # the search is over, and `game_id` is its answer


_ALL = select(*seeks.c[Seek._fields])
_KEY = tuple_(seeks.c.player_id, seeks.c.pool)


class Seeks:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, player: str) -> dict[str, Seek]:
        """The player's seeks, by pool."""
        rows = await self._database.execute(_ALL.where(seeks.c.player_id == player))
        return {row.pool: Seek(*row) for row in rows}

    async def since(self, time: int) -> list[Seek]:
        rows = await self._database.execute(_ALL.where(seeks.c.seen_at >= time))
        return [Seek(*row) for row in rows]

    async def save(self, seek: Seek, last: Seek) -> bool:
        """Stores a seek in place of `last`. False if that has moved, matched or ended meanwhile."""
        row = seek._asdict()
        same = (
            _KEY.in_([seek[:2]]),
            seeks.c.game_id == last.game_id,
            seeks.c.matched == last.matched,
        )
        write = (
            update(seeks).where(*same).values(row)
            if last.game_id
            else insert(seeks).values(row).on_conflict_do_nothing()
        )
        return bool(await self._database.execute(write.returning(seeks.c.pool)))

    async def renew(self, heard: Collection[Seek], time: int) -> None:
        if heard:
            those = _KEY.in_([seek[:2] for seek in heard])
            unlocked = select(*_KEY.clauses).where(those).with_for_update(skip_locked=True)
            await self._database.execute(
                update(seeks).where(_KEY.in_(unlocked)).values(seen_at=time)
            )

    async def end(self, seek: Seek) -> str:
        """Deletes a seek unless it is matched, and returns the table that it has come to by now."""

        def end(connection: Connection) -> str:
            own = _KEY.in_([seek[:2]])
            game_id = connection.scalar(select(seeks.c.game_id).where(own).with_for_update())
            connection.execute(delete(seeks).where(own, ~seeks.c.matched))
            return str(game_id or seek.game_id)

        return await self._database.transact(end)

    async def match(
        self, game_id: str, players: set[str], ready: Callable[[list[Seek]], bool], now: int
    ) -> list[Seek] | None:
        """Ends all of these players' searches with this game, if theirs for it are `ready`.

        Returns the searches at other tables that it has ended, or None if it did nothing.
        """

        def match(connection: Connection) -> list[Seek] | None:
            theirs = _ALL.where(seeks.c.player_id.in_(players)).order_by(*_KEY.clauses)
            found = [Seek(*row) for row in connection.execute(theirs.with_for_update())]
            here = [seek for seek in found if seek.game_id == game_id]
            if {seek.player_id for seek in here} != players or not ready(here):
                return None
            ended = [seek for seek in found if not seek.matched and seek.seen_at >= now - LAPSE]
            those = _KEY.in_([seek[:2] for seek in ended])
            connection.execute(update(seeks).where(those).values(game_id=game_id, matched=True))
            return [seek for seek in ended if seek.game_id != game_id]

        return await self._database.transact(match)
