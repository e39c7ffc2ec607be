"""The invite codes of private games."""

from typing import NamedTuple

from sqlalchemy import (
    exists,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import insert

from citadels.eventstore import Database
from citadels.services.games.schema import invites


class Code(NamedTuple):
    game_id: str
    bars: int  # how many players the game had barred when it got this code


class InviteCodeRows:
    """The table of invite codes: one for a game, and one game for a code. Letter case counts."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, game_id: str, code: str) -> str | None:
        """Gives a game this code unless it has one, and returns the code in force.

        Returns None if it has none and this one is another game's: try a different code.
        """
        await self._database.execute(
            insert(invites).values(game_id=game_id, code=code).on_conflict_do_nothing()
        )
        return await self.code_of(game_id)

    async def replace(self, game_id: str, code: str, bars: int) -> bool:
        """Gives a game this code if its own is from before that many bars.

        Returns False if it still needs one, as this is another game's: try a different code.
        """
        outdated = (invites.c.game_id == game_id) & (invites.c.bars < bars)
        taken = exists().where(invites.alias().c.code == code)
        await self._database.execute(
            update(invites).where(outdated, ~taken).values(code=code, bars=bars)
        )
        return not await self._database.execute(select(invites.c.code).where(outdated))

    async def look_up(self, code: str) -> Code | None:
        rows = await self._database.execute(
            select(invites.c.game_id, invites.c.bars).where(invites.c.code == code)
        )
        return Code(*rows[0]) if rows else None

    async def game_of(self, code: str) -> str | None:
        """The game that has a code."""
        found = await self.look_up(code)
        return found.game_id if found else None

    async def code_of(self, game_id: str) -> str | None:
        """A game's code."""
        rows = await self._database.execute(
            select(invites.c.code).where(invites.c.game_id == game_id)
        )
        return rows[0].code if rows else None
