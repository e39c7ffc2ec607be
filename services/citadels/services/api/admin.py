"""`AdminService`."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Protocol

from citadels.engine.text import Sentence
from citadels.services.api.requests import read_duration, read_state
from citadels.services.api.service import Service, limit
from citadels.services.chat.rows import MessageRows
from citadels.services.chat.talk import Talk
from citadels.services.games import lists
from citadels.services.games.aborts import abort_game
from citadels.services.games.registry import Games
from citadels.services.games.stakes import Stakes
from citadels.services.lobby.pages import GamePages
from citadels.services.players.acts import Act, Acts
from citadels.services.players.caller import Caller
from citadels.services.players.directory import Directory
from citadels.services.players.moderation import Moderation
from citadels.services.players.sanctions import Sanctions
from citadels.services.players.site_invitations import SiteInvitations
from citadels.services.presenting.chat import ChatMessages
from citadels.services.presenting.game import GameMessages, timestamp
from citadels.services.presenting.players import to_act, to_site_invitation, whole_player
from citadels.services.presenting.reports import ReportMessages, quotes
from citadels.services.ratings.voids import Voids
from citadels.services.reports.desk import ReportDesk
from citadels.services.reports.dossiers import Dossiers
from citadels.services.reports.rows import ReportRows
from citadels.services.reports.search import Search
from citadels.services.runtime.limits import CALLS, CHANGES, CREATIONS
from citadels.services.tournaments.organising import Tournaments
from citadels.v1 import admin_pb2 as pb
from citadels.v1.lobby_pb2 import Player

_TEN_YEARS = 3653 * 86_400


class _AboutPlayer(Protocol):
    player: str
    reason: str


@dataclass(frozen=True)
class AdminService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["AdminService"]

    moderation: Moderation
    sanctions: Sanctions
    invitations: SiteInvitations
    acts: Acts
    directory: Directory
    games: Games
    stakes: Stakes
    pages: GamePages
    messages: GameMessages
    talk: Talk
    chat: ChatMessages
    said: MessageRows
    desk: ReportDesk
    reports: ReportRows
    report_messages: ReportMessages
    dossiers: Dossiers
    finder: Search
    voids: Voids
    tournaments: Tournaments

    @limit(CALLS)
    async def list_all_games(
        self, request: pb.ListAllGamesRequest, caller: Caller
    ) -> pb.ListAllGamesResponse:
        await self._moderator(caller)
        state, player = read_state(request.state), await self._filter(request.player)
        labels = [lists.of_player(player, state)] if player else lists.of_everyone(state)
        page = await self.pages.merged(labels, request.page_size, request.page_token)
        return pb.ListAllGamesResponse(
            games=await self.messages.games(dict(page.items)), next_page_token=page.next_token
        )

    @limit(CHANGES)
    async def abort_game(
        self, request: pb.AbortGameRequest, caller: Caller
    ) -> pb.AbortGameResponse:
        author = await self._moderator(caller)
        act = Act(author, "abort", game_id=request.game_id, reason=request.reason)
        outline = await abort_game(self.games, self.acts, self.stakes, act)
        return pb.AbortGameResponse(game=await self.messages.game(request.game_id, outline))

    @limit(CHANGES)
    async def void_game(self, request: pb.VoidGameRequest, caller: Caller) -> pb.VoidGameResponse:
        author, kind = (
            await self._moderator(caller),
            "restore_game" if request.undo else "void_game",
        )
        await self.voids.of_game(Act(author, kind, game_id=request.game_id, reason=request.reason))
        return pb.VoidGameResponse()

    @limit(CHANGES)
    async def void_player(
        self, request: pb.VoidPlayerRequest, caller: Caller
    ) -> pb.VoidPlayerResponse:
        author = await self._moderator(caller)
        player = await self.voids.known(request.player) or await self.moderation.find(
            request.player
        )
        kind = "restore_player" if request.undo else "void_player"
        await self.voids.of_player(Act(author, kind, player, reason=request.reason))
        return pb.VoidPlayerResponse()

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

    @limit(CHANGES)
    async def impose_name(
        self, request: pb.ImposeNameRequest, caller: Caller
    ) -> pb.ImposeNameResponse:
        act = await self._act("impose_name", request, caller)
        await self.moderation.impose_name(act, request.name)
        return pb.ImposeNameResponse(player=await self._player(act.player_id))

    @limit(CHANGES)
    async def free_name(self, request: pb.FreeNameRequest, caller: Caller) -> pb.FreeNameResponse:
        act = await self._act("free_name", request, caller)
        await self.moderation.free_name(act)
        return pb.FreeNameResponse(player=await self._player(act.player_id))

    @limit(CHANGES)
    async def warn_player(
        self, request: pb.WarnPlayerRequest, caller: Caller
    ) -> pb.WarnPlayerResponse:
        author, player = await self._moderator(caller), await self.moderation.find(request.player)
        await self.sanctions.warn(Act(author, "warn", player, reason=request.text))
        return pb.WarnPlayerResponse(player=await self._player(player))

    @limit(CHANGES)
    async def set_muted(self, request: pb.SetMutedRequest, caller: Caller) -> pb.SetMutedResponse:
        kind = "mute" if request.muted else "unmute"
        return pb.SetMutedResponse(player=await self._sanction(kind, request, caller))

    @limit(CHANGES)
    async def set_banned(
        self, request: pb.SetBannedRequest, caller: Caller
    ) -> pb.SetBannedResponse:
        kind = "ban" if request.banned else "unban"
        return pb.SetBannedResponse(player=await self._sanction(kind, request, caller))

    @limit(CALLS)
    async def inspect_chat(
        self, request: pb.InspectChatRequest, caller: Caller
    ) -> pb.InspectChatResponse:
        said = await self.talk.everything(request.game_id, await self._moderator(caller))
        return pb.InspectChatResponse(messages=await self.chat.messages(said))

    @limit(CHANGES)
    async def delete_message(
        self, request: pb.DeleteMessageRequest, caller: Caller
    ) -> pb.DeleteMessageResponse:
        await self.talk.delete(request.message_id, await self._moderator(caller), request.reason)
        return pb.DeleteMessageResponse()

    @limit(CHANGES)
    async def remove_tournament_name(
        self, request: pb.RemoveTournamentNameRequest, caller: Caller
    ) -> pb.RemoveTournamentNameResponse:
        author = await self._moderator(caller)
        await self.tournaments.unname(request.tournament_id, author, request.reason)
        return pb.RemoveTournamentNameResponse()

    @limit(CREATIONS)
    async def create_site_invitation(
        self, request: pb.CreateSiteInvitationRequest, caller: Caller
    ) -> pb.CreateSiteInvitationResponse:
        author = await self._moderator(caller)
        made = await self.invitations.create(
            author, request.note, request.uses, request.lifetime.seconds
        )
        return pb.CreateSiteInvitationResponse(invitation=to_site_invitation(made))

    @limit(CALLS)
    async def list_site_invitations(
        self, request: pb.ListSiteInvitationsRequest, caller: Caller
    ) -> pb.ListSiteInvitationsResponse:
        await self._moderator(caller)
        found = await self.invitations.still_open()
        return pb.ListSiteInvitationsResponse(invitations=map(to_site_invitation, found))

    @limit(CHANGES)
    async def revoke_site_invitation(
        self, request: pb.RevokeSiteInvitationRequest, caller: Caller
    ) -> pb.RevokeSiteInvitationResponse:
        await self.invitations.revoke(await self._moderator(caller), request.code)
        return pb.RevokeSiteInvitationResponse()

    @limit(CALLS)
    async def list_acts(self, request: pb.ListActsRequest, caller: Caller) -> pb.ListActsResponse:
        await self._moderator(caller)
        player, size = await self._filter(request.player), self.pages.size(request.page_size)
        page, next_token = await self.acts.page(player, size, request.page_token)
        named = {one for _, _, act in page for one in (act.author_id, act.player_id) if one}
        names = await self.directory.names(named)
        return pb.ListActsResponse(
            acts=[to_act(recorded, names) for recorded in page], next_page_token=next_token
        )

    async def _moderator(self, caller: Caller) -> str:
        """Asks the database, so that the operator's word holds at once."""
        caller.identity = await self.directory.get_afresh(caller.require_player())
        return caller.require_moderator()

    async def _act(self, kind: str, request: _AboutPlayer, caller: Caller) -> Act:
        author = await self._moderator(caller)
        return Act(author, kind, await self.moderation.find(request.player), reason=request.reason)

    async def _sanction(
        self, kind: str, request: pb.SetMutedRequest | pb.SetBannedRequest, caller: Caller
    ) -> Player:
        act, duration = await self._act(kind, request, caller), None
        if kind == "ban":
            await self.stakes.allow_ban(act.author_id, act.player_id)
        if request.HasField("duration"):
            length = read_duration(request.duration, 60, _TEN_YEARS, Sentence("bad_sanction_time"))
            duration = timedelta(milliseconds=length)
        await (
            self.sanctions.lift(act)
            if kind.startswith("un")
            else self.sanctions.impose(act, duration)
        )
        return await self._player(act.player_id)

    async def _filter(self, typed: str) -> str:
        return await self.moderation.find(typed, even_former=True) if typed else ""

    async def _player(self, player: str) -> Player:
        return whole_player(await self.directory.get_afresh(player))
