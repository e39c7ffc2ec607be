"""What stays for a while of a player who erases themselves while muted or banned."""

from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects.postgresql import insert

from citadels.eventstore import Database
from citadels.services.players.schema import acts, erase_acts, former_players, players
from citadels.services.runtime.jobs import JobKind, Jobs
from citadels.services.runtime.limits import DAY

KEPT_DAYS = 90

_FORGET = JobKind("forget_former_player", type(None))


class FormerPlayers:
    """Their username stays taken, and the moderators' reasons stay in the record."""

    def __init__(self, database: Database, jobs: Jobs) -> None:
        self._database = database
        jobs.handle(_FORGET, lambda player, _: self._forget(player))

    async def remember(self, player: str) -> None:
        """A step of erasing, before the player's row goes."""
        names = former_players.c.keys()
        punished = players.c.id == player, players.c.banned | players.c.muted
        copy = insert(former_players).from_select(
            names, select(*players.c[*names]).where(*punished)
        )

        def remember(connection: Connection) -> None:
            if connection.scalar(copy.on_conflict_do_nothing().returning(former_players.c.id)):
                _FORGET.enter(connection, player, None, after=KEPT_DAYS * DAY)

        await self._database.transact(remember)

    async def _forget(self, player: str) -> None:
        def forget(connection: Connection) -> None:
            connection.execute(delete(former_players).where(former_players.c.id == player))
            connection.execute(erase_acts(acts, player))

        await self._database.transact(forget)
