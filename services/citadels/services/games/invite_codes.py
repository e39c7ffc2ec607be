"""The invite codes of private games."""

from citadels.services.games.invite_code_rows import Code, InviteCodeRows
from citadels.services.players.caller import Caller
from citadels.services.players.codes import is_code, new_code, read_code, with_dashes
from citadels.services.runtime.limits import GUESSES
from citadels.tables.links import find_link

_LENGTH = 8
_LONGEST_TYPED = 2000


def linked_game(typed: str) -> str:
    """The game's id, if the text is a link of the web client. A public game's has no code."""
    link = find_link(typed[:_LONGEST_TYPED])
    return link.id if link.page in ("game", "replay") else ""


async def named_game(rows: InviteCodeRows, typed: str) -> str:
    """The id that a code, a link or an id stands for. For moderators, as it counts no guess."""
    return await rows.game_of(read_code(typed)) or linked_game(typed) or typed.strip().lower()


class InviteCodes:
    def __init__(self, rows: InviteCodeRows) -> None:
        self._rows = rows

    async def issue(self, game_id: str) -> None:
        """Gives the game a code, unless it has one."""
        while not await self._rows.add(game_id, new_code(_LENGTH)):
            pass

    async def code_of(self, game_id: str, bars: int) -> str:
        """The code of a game that has barred `bars` players. Each bar brings a new one."""
        while bars and not await self._rows.replace(game_id, new_code(_LENGTH), bars):
            pass
        code = await self._rows.code_of(game_id)
        return with_dashes(code or "")

    async def look_up(self, typed: str, caller: Caller) -> Code | None:
        code = read_code(typed)
        caller.check(GUESSES)
        found = await self._rows.look_up(code) if is_code(code, _LENGTH) else None
        # Checked again, because guesses sent all at once would otherwise all be answered.
        caller.check(GUESSES)
        if found is None:
            caller.spend(GUESSES)
        return found
