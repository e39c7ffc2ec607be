"""Invite codes, which are easy to read out and slow to guess."""

import re
import secrets

from citadels.engine.text import Sentence
from citadels.services.games.invite_code_rows import InviteCodeRows
from citadels.services.runtime.rates import Rate

_SYMBOLS = "23456789BCDFGHJKMNPQRSTVWXYZ"  # no look-alikes, and no vowels to spell words with
_LENGTH = 8
_CODE = re.compile(f"[{_SYMBOLS}]{{{_LENGTH}}}")


class InviteCodes:
    def __init__(self, rows: InviteCodeRows, guesses_per_minute: int) -> None:
        self._rows = rows
        self._guesses = Rate(guesses_per_minute, Sentence("rate_of_wrong_codes"))

    async def issue(self, game_id: str) -> None:
        """Gives the game a code, unless it has one."""
        while not await self._rows.add(game_id, "".join(map(secrets.choice, [_SYMBOLS] * _LENGTH))):
            pass

    async def code_of(self, game_id: str) -> str:
        code = await self._rows.code_of(game_id)
        return f"{code[:4]}-{code[4:]}" if code else ""

    async def game_of(self, typed: str, address: str) -> str | None:
        code = re.sub(r"[\s-]", "", typed).upper()
        self._guesses.check(address)
        game_id = await self._rows.game_of(code) if _CODE.fullmatch(code) else None
        # Again, or guesses sent all at once would all be answered.
        self._guesses.check(address)
        if game_id is None:
            self._guesses.spend(address)
        return game_id
