"""Reading and writing reports."""

import hashlib
import re
from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, func, select, update
from sqlalchemy.dialects.postgresql import insert

from citadels.eventstore import Database
from citadels.services.reports.schema import reports
from citadels.services.runtime.findings import Finding
from citadels.services.runtime.limits import Limits
from citadels.services.runtime.paging import Page, page_of, page_size, read_token

_NUMBER = re.compile("[0-9]{1,18}")

Closing = Literal["acted_on", "dismissed"]


class Quote(NamedTuple):
    """A copy of a chat message."""

    id: str
    game_id: str
    text: str
    at: int


class Report(NamedTuple):
    player_id: str
    player_name: str
    game_ids: Sequence[str] = ()
    reporter_id: str = ""
    text: str = ""
    message_id: str = ""
    pattern: str = ""  # if the server filed it
    other_id: str = ""
    messages: Sequence[Quote] = ()

    @property
    def key(self) -> str:
        if self.pattern:  # one for the two players, whichever pattern shows first
            return " ".join(sorted([self.player_id, self.other_id]))
        said = self.reporter_id, self.player_id, self.game_ids, self.message_id, self.text
        return hashlib.sha256(msgspec.json.encode(said)).hexdigest()


class Filed(NamedTuple):
    id: int
    at: datetime
    state: Literal["open"] | Closing
    report: Report


class ReportRows:
    def __init__(self, database: Database, limits: Limits) -> None:
        self._database = database
        self._largest_page = limits.page_size

    async def filed_by(self, reporter: str, size: int, token: str) -> Page[Filed]:
        return await self._page([reports.c.reporter_id == reporter], size, token)

    async def queue(
        self, moderator: str, player: str, size: int, token: str, *, closed_too: bool
    ) -> Page[Filed]:
        """Everyone's, or those about one player. Nobody reads a report about themselves."""
        wanted = [reports.c.player_id != moderator, reports.c.other_id != moderator]
        if player:
            wanted.append((reports.c.player_id == player) | (reports.c.other_id == player))
        if not closed_too:
            wanted.append(reports.c.state == "open")
        return await self._page(wanted, size, token)

    async def _page(self, wanted: list[ColumnElement[bool]], size: int, token: str) -> Page[Filed]:
        size = page_size(size, self._largest_page)
        if read_token(token, _NUMBER):
            wanted.append(reports.c.id < int(token))
        return page_of(await self._read(wanted, size + 1), size, lambda last: str(last.id))

    async def get(self, report_id: str) -> Filed | None:
        if not _NUMBER.fullmatch(report_id):
            return None
        return next(iter(await self._read([reports.c.id == int(report_id)], 1)), None)

    async def _read(self, wanted: Sequence[ColumnElement[bool]], most: int) -> list[Filed]:
        columns = reports.c["id", "at", "state", *Report._fields]
        newest = select(*columns).where(*wanted).order_by(reports.c.id.desc()).limit(most)
        return [
            Filed(number, at, state, msgspec.convert(report, Report))
            for number, at, state, *report in await self._database.execute(newest)
        ]


async def open_reports(database: Database) -> Finding:
    [(count,)] = await database.execute(select(func.count()).where(reports.c.state == "open"))
    return Finding("Reports", f"{count} open")


def add(report: Report, connection: Connection) -> bool:
    """False if it repeats a report."""
    added = insert(reports).values(key=report.key, **report._asdict()).on_conflict_do_nothing()
    return connection.execute(added.returning(reports.c.id)).first() is not None


def close(report_id: int, closing: Closing, connection: Connection) -> bool:
    """False if it was closed already."""
    change = update(reports).filter_by(id=report_id, state="open").values(state=closing)
    return connection.execute(change).rowcount > 0
