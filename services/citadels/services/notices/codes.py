"""The codes in e-mailed links. Each is signed, so none is stored."""

import hmac
import json
import re
from typing import Literal, NamedTuple

from sqlalchemy import select

from citadels.eventstore import Database
from citadels.services.notices.schema import emails
from citadels.services.players.schema import players
from citadels.services.runtime.parts import Now
from citadels.services.runtime.server_key import ServerKey
from citadels.tables.clock import DAY_MS
from citadels.tables.refusal import Refusal

Purpose = Literal["confirm", "reset", "unsubscribe"]

_CODE = re.compile(r"([a-z0-9_]{1,64})-([0-9]{1,15})-([0-9a-f]{32})(?![0-9a-f])")
_LONGEST_LINK = 1000


class Addressee(NamedTuple):
    player: str
    address: str
    language: str
    confirmed: bool
    wants_notices: bool
    mailed_at: int
    username: str
    password_hash: str


class MailCodes:
    """A code holds for one player, address and purpose. One for a reset ends with the password."""

    def __init__(self, database: Database, key: ServerKey, now: Now) -> None:
        self._database = database
        self._key = key
        self._now = now

    async def addressee(self, player: str) -> Addressee | None:
        found = select(emails, players.c.username, players.c.password_hash).where(
            emails.c.player_id == player, players.c.id == emails.c.player_id
        )
        return next((Addressee(*row) for row in await self._database.execute(found)), None)

    def make(self, purpose: Purpose, to: Addressee) -> str:
        now = self._now()
        return f"{to.player}-{now}-{self._signature(purpose, to, now)}"

    async def read(self, purpose: Purpose, typed: str) -> Addressee:
        """Whom a code was sent to. It takes the whole link too."""
        if (code := _CODE.search(typed[-_LONGEST_LINK:])) and (to := await self.addressee(code[1])):
            made = int(code[2])
            fresh = purpose == "unsubscribe" or self._now() < made + DAY_MS
            if fresh and hmac.compare_digest(code[3], self._signature(purpose, to, made)):
                return to
        raise bad_code()

    def _signature(self, purpose: Purpose, to: Addressee, made: int) -> str:
        password = to.password_hash if purpose == "reset" else ""
        signed = json.dumps(["e-mail", purpose, to.player, to.address, password, made])
        return hmac.digest(self._key, signed.encode(), "sha256")[:16].hex()


def bad_code() -> Refusal:
    return Refusal("BAD_CODE", "bad_mail_code")
