"""Invite codes, which are easy to read out and slow to guess."""

import re
import secrets
import unicodedata
from urllib.parse import unquote

from citadels.services.games.invite_code_rows import Code, InviteCodeRows
from citadels.services.players.caller import Caller
from citadels.services.runtime.limits import GUESSES
from citadels.tables.links import find_link

_SYMBOLS = "23456789BCDFGHJKMNPQRSTVWXYZ"  # no look-alikes, and no vowels to spell words with
_LENGTH = 8
_CODE = re.compile(f"[{_SYMBOLS}]{{{_LENGTH}}}")
_LONGEST_TYPED = 2000


def read_code(typed: str) -> str:
    """The code as it is stored, from a link or as people type it: any case, width and dashes."""
    text = unicodedata.normalize("NFKC", unquote(typed[:_LONGEST_TYPED]))
    text = find_link(text).invite or text
    # A Japanese keyboard gives its long-vowel mark for a hyphen.
    return re.sub(r"[\W_\u30fc]", "", text).upper()


def linked_game(typed: str) -> str:
    """The game's id, if the text is a link of the web client. A public game's has no code."""
    link = find_link(typed[:_LONGEST_TYPED])
    return link.id if link.page in ("game", "replay") else ""


class InviteCodes:
    def __init__(self, rows: InviteCodeRows) -> None:
        self._rows = rows

    async def issue(self, game_id: str) -> None:
        """Gives the game a code, unless it has one."""
        while not await self._rows.add(game_id, _new_code()):
            pass

    async def code_of(self, game_id: str, bars: int) -> str:
        """The code of a game that has barred so many players. Each bar brings a new one."""
        while bars and not await self._rows.replace(game_id, _new_code(), bars):
            pass
        code = await self._rows.code_of(game_id)
        return f"{code[:4]}-{code[4:]}" if code else ""

    async def look_up(self, typed: str, caller: Caller) -> Code | None:
        code = read_code(typed)
        caller.check(GUESSES)
        found = await self._rows.look_up(code) if _CODE.fullmatch(code) else None
        # Again, or guesses sent all at once would all be answered.
        caller.check(GUESSES)
        if found is None:
            caller.spend(GUESSES)
        return found


def _new_code() -> str:
    return "".join(map(secrets.choice, [_SYMBOLS] * _LENGTH))
