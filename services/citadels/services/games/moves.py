"""A player's move, and taking it back."""

from citadels import engine
from citadels.services.games.access import require_visible
from citadels.services.games.errors import game_not_found
from citadels.services.games.history import HistoryReader
from citadels.services.games.live import GameRevision
from citadels.services.games.registry import Games
from citadels.services.games.rewinds import Known, history_lost
from citadels.tables import play, take_backs
from citadels.tables.change import Change
from citadels.tables.table import Table


class Moves:
    def __init__(self, games: Games, history: HistoryReader) -> None:
        self._games = games
        self._history = history

    async def make(
        self, game_id: str, player: str, prompt: int, move: engine.Move, known: Known | None = None
    ) -> GameRevision:
        """Answers the prompt of a revision. The same answer again returns the first result."""

        def answer(change: Change) -> None:
            require_visible(change.table, player)
            if known and not _could_know(change.table, prompt, known):
                raise history_lost(known)
            play.answer(change, player, prompt, move)

        try:
            return await self._games.change(game_id, answer)
        except play.PromptClosed:
            return await self._first_result(game_id, player, prompt, move, known)

    async def check(self, game_id: str, player: str, prompt: int, move: engine.Move) -> None:
        """Refuses as `make` would, and stores nothing."""
        table = (await self._games.get(game_id)).table
        require_visible(table, player)
        play.answer(Change(table, table.at), player, prompt, move)

    async def take_back(self, game_id: str, player: str, revision: int) -> GameRevision:
        """Undoes the move of a revision. Asking again returns the first result."""

        def take_back(change: Change) -> None:
            require_visible(change.table, player)
            take_backs.take_back(change, player, revision)

        try:
            return await self._games.change(game_id, take_back)
        except take_backs.AlreadyTakenBack as done:
            return await self._history.at(await self._games.get(game_id), done.revision)

    async def _first_result(
        self, game_id: str, player: str, prompt: int, move: engine.Move, known: Known | None
    ) -> GameRevision:
        asked = None
        async for table in self._history.tables(game_id):
            if table.revision == prompt:
                if known and table.at > known.at:
                    raise history_lost(known)
                asked = table
            elif asked is not None and table.prompt_revision > prompt:
                play.require_same_answer(asked, table, player, prompt, move)
                return GameRevision(game_id, table)
        raise game_not_found()


def _could_know(table: Table, prompt: int, known: Known) -> bool:
    """False if the caller is ahead of the game, or the prompt opened after the caller saw it."""
    reopened = table.prompt_revision == prompt and table.prompt_at > known.at
    return known.revision <= table.revision and not reopened
