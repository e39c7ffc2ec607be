"""Takes a banned or erased player out of every feature, and sees that it stays out."""

from collections.abc import Awaitable, Callable
from datetime import timedelta

from sqlalchemy import Connection, delete, exists, func, insert, select

from citadels.eventstore import Database, Frequent
from citadels.services.players.schema import departures, players

SETTLE_SECONDS = 5
# By then every node has heard, and the calls that it let in before that are over.
_FRESH = timedelta(seconds=30)
_ERASED = ~exists().where(players.c.id == departures.c.player_id)
_RECENT = Frequent(select(departures, _ERASED, departures.c.at < func.now() - _FRESH))

Step = Callable[[str], Awaitable[None]]  # takes a player out of one feature, and is safe to repeat


class Departures:
    """A banned player is taken through the `leaving` steps, and an erased one `erasing` too."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.leaving: list[Step] = []
        self.erasing: list[Step] = []

    async def take_out(self, player: str, *, erase: bool) -> None:
        for step in (*self.leaving, *self.erasing) if erase else self.leaving:
            await step(player)

    async def settle(self) -> None:
        """Repeats the steps of recent bans and erasures.

        A node may have died halfway, or another may have seated the player before it heard.
        """
        for player, at, erase, settled in await self._database.execute(_RECENT):
            await self.take_out(player, erase=erase)
            if settled:
                this = departures.c.player_id == player, departures.c.at == at
                await self._database.execute(delete(departures).where(*this))


def note_departure(connection: Connection, player: str) -> None:
    """Goes in the transaction that bans or erases the player."""
    connection.execute(insert(departures).values(player_id=player))


def forget_departure(connection: Connection, player: str) -> None:
    connection.execute(delete(departures).where(departures.c.player_id == player))
