"""How a moderator looks into reports and players."""

from dataclasses import dataclass

from citadels.services.api.admin.moderating import Moderating
from citadels.services.api.service import limit
from citadels.services.chat.rows import MessageRows
from citadels.services.players.caller import Caller
from citadels.services.presenting.game import GameMessages, timestamp
from citadels.services.presenting.players import whole_player
from citadels.services.presenting.reports import ReportMessages, quotes
from citadels.services.reports.desk import ReportDesk
from citadels.services.reports.dossiers import Dossiers
from citadels.services.reports.rows import ReportRows
from citadels.services.reports.search import Search
from citadels.services.runtime.limits import CALLS, CHANGES
from citadels.v1 import admin_pb2 as pb


@dataclass(frozen=True)
class ReportCalls(Moderating):
    messages: GameMessages
    said: MessageRows
    desk: ReportDesk
    reports: ReportRows
    report_messages: ReportMessages
    dossiers: Dossiers
    finder: Search

    @limit(CALLS)
    async def inspect_player(
        self, request: pb.InspectPlayerRequest, caller: Caller
    ) -> pb.InspectPlayerResponse:
        moderator = await self._moderator(caller)
        player = await self.moderation.find(request.player)
        said = quotes(await self.said.latest_of(player))
        met = await self.dossiers.opponents(player)
        names = await self.directory.names([other for other, _, _ in met])
        return pb.InspectPlayerResponse(
            player=await self._player(player),
            create_time=timestamp(await self.finder.made_at(player)),
            messages=await self.report_messages.quoted(said, moderator),
            opponents=[
                pb.FrequentOpponent(player_id=one, name=names.get(one, ""), games=games, wins=wins)
                for one, games, wins in met
            ],
        )

    @limit(CALLS)
    async def search(self, request: pb.SearchRequest, caller: Caller) -> pb.SearchResponse:
        await self._moderator(caller)
        game = await self.finder.game(request.text)
        ids = sorted(game.table.outline.named) if game else await self.finder.players(request.text)
        return pb.SearchResponse(
            players=[
                whole_player(one) for one in await self.directory.get_all(ids) if one.row.name
            ],
            game=await self.messages.game(game.id, game.table.outline) if game else None,
        )

    @limit(CALLS)
    async def list_reports(
        self, request: pb.ListReportsRequest, caller: Caller
    ) -> pb.ListReportsResponse:
        page, token = await self.reports.queue(
            await self._moderator(caller),
            await self._filter(request.player),
            request.page_size,
            request.page_token,
            closed_too=request.closed_too,
        )
        reports = await self.report_messages.whole(page, caller.player)
        return pb.ListReportsResponse(reports=reports, next_page_token=token)

    @limit(CHANGES)
    async def close_report(
        self, request: pb.CloseReportRequest, caller: Caller
    ) -> pb.CloseReportResponse:
        moderator = await self._moderator(caller)
        closed = await self.desk.close(
            request.report_id, moderator, request.reason, acted_on=request.acted_on
        )
        [report] = await self.report_messages.whole([closed], moderator)
        return pb.CloseReportResponse(report=report)

    @limit(CHANGES)
    async def open_reported_game(
        self, request: pb.OpenReportedGameRequest, caller: Caller
    ) -> pb.OpenReportedGameResponse:
        moderator = await self._moderator(caller)
        code = await self.desk.look(request.report_id, request.game_id, moderator)
        return pb.OpenReportedGameResponse(invite_code=code)
