"""Takes a banned or erased player out of every feature, and sees that they stay out."""

from collections.abc import Awaitable, Callable
from functools import partial

from sqlalchemy import Connection, select

from citadels.eventstore import Database
from citadels.services.players.directory import Directory
from citadels.services.players.schema import acts, players
from citadels.services.runtime.jobs import JobKind, Jobs
from citadels.services.runtime.schema import erase_player

# When the steps are repeated, in seconds after the call: soon, in case its node has died, and
# again when every node has heard and the calls that it let in before that are over.
REPEATS = 3, 30

Step = Callable[[str], Awaitable[None]]  # takes a player out of one feature, and is safe to repeat

BAN = JobKind("ban", str)
ERASURE = JobKind("erasure", str)


class Departures:
    """A banned player goes through the `leaving` steps, and an erased one through `erasing` too.

    Features add their own. One whose tables say all that erasing must do needs no step.
    """

    def __init__(self, database: Database, directory: Directory, jobs: Jobs) -> None:
        self._database = database
        self._directory = directory
        self.leaving: list[Step] = []
        self.erasing: list[Step] = []
        jobs.handle(BAN, lambda _, player: self.take_out_banned(player))
        jobs.handle(ERASURE, lambda _, player: self._erase(player))

    async def erase(self, player: str) -> None:
        await self._database.transact(partial(schedule, ERASURE, player))
        await self._erase(player)

    async def take_out_banned(self, player: str) -> None:
        banned = select(players.c.id).where(players.c.id == player, players.c.banned)
        if await self._database.execute(banned):
            await self._leave(player)

    async def banned_by(self, player: str) -> str | None:
        """The author of the player's ban, or None if they are not banned."""
        ban = acts.c.player_id == player, acts.c.kind == "ban", players.c.banned
        newest = select(acts.c.author_id).join(players, players.c.id == acts.c.player_id)
        rows = await self._database.execute(newest.where(*ban).order_by(acts.c.id.desc()).limit(1))
        return str(rows[0].author_id) if rows else None

    async def _erase(self, player: str) -> None:
        for step in self.erasing:
            await step(player)
        with self._directory.changing(player):
            await self._database.transact(partial(erase_player, player))
        # After the tokens have ended, because a daemon takes its seats back at once.
        await self._leave(player)

    async def _leave(self, player: str) -> None:
        for step in self.leaving:
            await step(player)


def schedule(kind: JobKind[str], player: str, connection: Connection) -> None:
    """Goes in the transaction that decides the ban or the erasure."""
    for seconds in REPEATS:
        kind.enter(connection, f"{player}+{seconds}", player, after=seconds)
