"""Finding a player or a game from whatever a moderator has at hand."""

from contextlib import suppress

from sqlalchemy import func, select

from citadels.eventstore import Database
from citadels.services.games.invite_code_rows import InviteCodeRows
from citadels.services.games.invite_codes import named_game
from citadels.services.games.live import LiveGame
from citadels.services.games.registry import Games
from citadels.services.players.moderation import Moderation
from citadels.services.players.schema import players
from citadels.tables.refusal import Refusal

_MOST = 20


class Search:
    def __init__(
        self, database: Database, moderation: Moderation, games: Games, codes: InviteCodeRows
    ) -> None:
        self._database = database
        self._moderation = moderation
        self._games = games
        self._codes = codes

    async def game(self, typed: str) -> LiveGame | None:
        return await self._games.find(await named_game(self._codes, typed))

    async def players(self, typed: str) -> list[str]:
        """The one with that id or username, and then those whose names hold the text."""
        text = " ".join(typed.split())
        if not text or not text.isprintable():
            return []
        named = (
            select(players.c.id)
            .where(players.c.name.icontains(text, autoescape=True))
            .order_by(func.length(players.c.name), players.c.created_at.desc())
        )
        found = [row.id for row in await self._database.execute(named.limit(_MOST))]
        with suppress(Refusal):
            found.insert(0, await self._moderation.find(text))
        return list(dict.fromkeys(found))[:_MOST]

    async def made_at(self, player: str) -> int:
        made = await self._database.execute(select(players.c.created_at).filter_by(id=player))
        return round(made[0].created_at.timestamp() * 1000) if made else 0
