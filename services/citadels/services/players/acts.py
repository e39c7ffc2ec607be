"""The record of what moderators and the operator have done."""

import re
import unicodedata
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects.postgresql import insert

from citadels.eventstore import Database
from citadels.services.players.schema import acts
from citadels.services.runtime.paging import Page, page_of, read_token
from citadels.tables.refusal import Refusal

OPERATOR = ""  # as an author

_LONGEST_REASON = 500
_TOKEN = re.compile("[0-9]{1,18}")


class Act(NamedTuple):
    """One act. Its kind is a name in the API's `ActKind`, in small letters."""

    author_id: str
    kind: str
    player_id: str = ""  # whom it concerns. Erasing that player empties `detail` and `reason`
    game_id: str = ""
    detail: str = ""
    reason: str = ""


class RecordedAct(NamedTuple):
    number: int
    at: datetime
    act: Act


class Acts:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def do(self, act: Act, work: Callable[[Connection], Act | bool]) -> bool:
        """Does the work and records it, in one transaction.

        The work says whether it changed anything, so that a retry records nothing. It may return
        the act to record instead, with what it has learned.
        """
        if not is_one_line(act.reason, _LONGEST_REASON):
            raise Refusal("BAD_REQUEST", "bad_reason", limit=_LONGEST_REASON)

        def recorded(connection: Connection) -> bool:
            if done := work(connection):
                row = done if isinstance(done, Act) else act
                connection.execute(insert(acts).values(row._asdict()).on_conflict_do_nothing())
            return bool(done)

        return await self._database.transact(recorded)

    async def withdraw_abort(self, game_id: str) -> None:
        await self._database.execute(
            delete(acts).where(acts.c.kind == "abort", acts.c.game_id == game_id)
        )

    async def page(self, player: str, size: int, token: str) -> Page[RecordedAct]:
        """The newest acts, or those that concern one player."""
        page = select(acts).order_by(acts.c.id.desc()).limit(size + 1)
        if read_token(token, _TOKEN):
            page = page.where(acts.c.id < int(token))
        if player:
            page = page.where(acts.c.player_id == player)
        rows = await self._database.execute(page)
        found = [RecordedAct(number, at, Act(*act)) for number, at, *act in rows]
        return page_of(found, size, lambda last: str(last.number))


def is_one_line(text: str, longest: int) -> bool:
    """Whether the text is short enough, and has no control character."""
    return len(text) <= longest and all(unicodedata.category(one) != "Cc" for one in text)
