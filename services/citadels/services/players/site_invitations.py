"""The codes with which people join a members-only site."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, func, insert, select, update

from citadels.eventstore import Database
from citadels.services.players.acts import Act, Acts
from citadels.services.players.caller import Caller
from citadels.services.players.codes import is_code, new_code, read_code, with_dashes
from citadels.services.players.schema import site_invitations as invitations
from citadels.services.runtime.limits import DAY, GUESSES
from citadels.tables.refusal import Refusal

_LENGTH = 12
_MOST_USES = 10_000
_MOST_OPEN = 1000
_OPEN = (invitations.c.used < invitations.c.uses) & (invitations.c.expires_at > func.now())


class SiteInvitation(NamedTuple):
    code: str
    note: str
    uses: int
    used: int
    expires_at: datetime


_FIELDS = invitations.c[SiteInvitation._fields]


class SiteInvitations:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._acts = Acts(database)

    async def create(self, author: str, note: str, uses: int, seconds: int) -> SiteInvitation:
        """With 0 for `uses` it is for one person, and with 0 for `seconds` it lasts a week."""
        code, uses, seconds = new_code(_LENGTH), uses or 1, seconds or 7 * DAY
        if not (0 < uses <= _MOST_USES and 60 <= seconds <= 366 * DAY):
            raise Refusal("BAD_REQUEST", "bad_invitation_terms", limit=_MOST_USES)
        if len(await self.still_open()) >= _MOST_OPEN:
            raise Refusal("TOO_MANY_INVITATIONS", "too_many_site_invitations", limit=_MOST_OPEN)
        add = insert(invitations).values(
            code=code, note=note, uses=uses, expires_at=func.now() + timedelta(seconds=seconds)
        )
        act = Act(author, "invite", detail=f"{code[:4]}… ({uses})", reason=note)
        await self._acts.do(act, lambda connection: connection.execute(add).is_insert)
        [row] = await self._database.execute(select(*_FIELDS).where(invitations.c.code == code))
        return SiteInvitation(with_dashes(code), *row[1:])

    async def still_open(self) -> list[SiteInvitation]:
        """Those that can be used, the first to expire first."""
        found = select(*_FIELDS).where(_OPEN).order_by(invitations.c.expires_at)
        rows = await self._database.execute(found)
        return [SiteInvitation(with_dashes(code), *rest) for code, *rest in rows]

    async def revoke(self, author: str, typed: str) -> None:
        """Safe to repeat, for as long as the invitation is stored."""
        code = _stored(typed)
        own = invitations.c.code == code
        if not await self._database.execute(select(invitations.c.code).where(own)):
            raise Refusal("BAD_INVITATION", "bad_invitation")
        end = update(invitations).where(own, _OPEN).values(expires_at=func.now())
        act = Act(author, "revoke_invitation", detail=f"{code[:4]}…")
        await self._acts.do(act, lambda connection: connection.execute(end).rowcount > 0)

    async def check(self, caller: Caller, typed: str) -> None:
        """Refuses a code that cannot be used, and counts that as a guess."""
        caller.check(GUESSES)
        found = select(invitations.c.code).where(invitations.c.code == _stored(typed), _OPEN)
        if not await self._database.execute(found):
            caller.spend(GUESSES)
            raise Refusal("BAD_INVITATION", "bad_invitation" if typed else "needs_invitation")


def use_invitation(connection: Connection, typed: str) -> None:
    """Goes in the transaction that makes the account, so a refusal uses nothing up."""
    one_more = update(invitations).values(used=invitations.c.used + 1)
    if not connection.execute(one_more.where(invitations.c.code == _stored(typed), _OPEN)).rowcount:
        raise Refusal("BAD_INVITATION", "bad_invitation")


def _stored(typed: str) -> str:
    code = read_code(typed)
    return code if is_code(code, _LENGTH) else ""
