"""Filing reports, and what moderators do with them."""

import time
from collections.abc import Sequence
from functools import partial

from sqlalchemy import Connection, select

from citadels.engine.text import Sentence
from citadels.eventstore import Database
from citadels.services.games.access import require_ended
from citadels.services.games.invite_codes import InviteCodes
from citadels.services.games.live import LiveGame
from citadels.services.games.registry import Games
from citadels.services.players.acts import Act, Acts, is_one_line
from citadels.services.players.caller import Caller
from citadels.services.players.notifying import notify
from citadels.services.players.rows import PLAYER_ID, PlayerRows
from citadels.services.players.schema import players
from citadels.services.reports import rows
from citadels.services.reports.rows import Closing, Filed, Quote, Report, ReportRows
from citadels.services.runtime.limits import DAY, Rate
from citadels.tables.refusal import Refusal

REPORTS = Rate("reports", 20, 200, Sentence("rate_of_reports"), DAY)

_LONGEST_TEXT = 1000


class ReportDesk:
    def __init__(
        self,
        database: Database,
        reports: ReportRows,
        player_rows: PlayerRows,
        acts: Acts,
        games: Games,
        codes: InviteCodes,
    ) -> None:
        self._database = database
        self._reports = reports
        self._players = player_rows
        self._acts = acts
        self._games = games
        self._codes = codes

    async def file(
        self,
        caller: Caller,
        player: str,
        game: LiveGame | None,
        text: str,
        said: Sequence[Quote],
        message_id: str,
    ) -> None:
        """`said` is the evidence: the reported player's messages, in that game if there is one."""
        reporter, text = caller.require_player(), " ".join(text.split())
        if not is_one_line(text, _LONGEST_TEXT):
            raise Refusal("BAD_REQUEST", "bad_report_text", limit=_LONGEST_TEXT)
        if player == reporter:
            raise Refusal("BAD_REQUEST", "report_yourself")
        if (name := await self.name_of(player)) is None:
            raise Refusal("PLAYER_NOT_FOUND", "reported_player_is_gone")
        if game and not said and player not in game.table.outline.named:
            raise Refusal("BAD_REQUEST", "not_in_that_game")
        caller.spend(REPORTS)
        message_id = message_id if any(one.id == message_id for one in said) else ""
        games = [game.id] if game else []
        await self.add(Report(player, name, games, reporter, text, message_id, messages=said))

    async def add(self, report: Report) -> None:
        await self._database.transact(partial(_add, report))

    async def name_of(self, player: str) -> str | None:
        found = await self._players.read([player]) if PLAYER_ID.fullmatch(player) else {}
        return found[player].name if found else None

    async def close(self, report_id: str, moderator: str, reason: str, *, acted_on: bool) -> Filed:
        filed = await self._get(report_id, moderator)
        closing: Closing = "acted_on" if acted_on else "dismissed"
        kind, detail = "uphold_report" if acted_on else "dismiss_report", f"#{filed.id}"
        act = Act(moderator, kind, filed.report.player_id, detail=detail, reason=reason)
        await self._acts.do(act, partial(_close, filed, closing))
        return await self._get(report_id, moderator)

    async def look(self, report_id: str, game_id: str, moderator: str) -> str:
        """The invite code of a reported game, if it is private. That look goes in the record."""
        report = (await self._get(report_id, moderator)).report
        if game_id not in report.game_ids:
            raise Refusal("BAD_REQUEST", "game_was_not_reported")
        game = await self._games.get(game_id)
        if not game.table.outline.options.private:
            return ""
        require_ended(game.table, Sentence("reported_game_runs"))
        act = Act(moderator, "look", report.player_id, game_id, detail=f"#{report_id}")
        await self._acts.do(act, lambda connection: True)
        return await self._codes.code_of(game_id, len(game.table.barred))

    async def _get(self, report_id: str, moderator: str) -> Filed:
        filed = await self._reports.get(report_id)
        if filed is None or moderator in (filed.report.player_id, filed.report.other_id):
            raise Refusal("REPORT_NOT_FOUND", "no_such_report")
        return filed


def _add(report: Report, connection: Connection) -> None:
    """Tells the moderators, at most once an hour however many reports come."""
    if rows.add(report, connection):
        key, about = f"reports {time.time() // 3600}", (report.player_id, report.other_id)
        moderators = select(players.c.id).where(players.c.moderator, players.c.id.not_in(about))
        for moderator in connection.scalars(moderators).all():
            notify(connection, moderator, key, Sentence("report_waiting"), "#/admin")


def _close(filed: Filed, closing: Closing, connection: Connection) -> bool:
    closed = rows.close(filed.id, closing, connection)
    if closed and (reporter := filed.report.reporter_id):
        notify(connection, reporter, f"report {filed.id}", Sentence("report_closed"))
    return closed
