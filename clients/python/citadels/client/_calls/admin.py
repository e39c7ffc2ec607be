"""The calls of `AdminService`."""

from collections.abc import AsyncGenerator
from datetime import timedelta

from citadels.client._calls.base import Calls, to_duration
from citadels.v1 import admin_pb2 as pb
from citadels.v1.admin_pb2_grpc import AdminServiceStub as Stub
from citadels.v1.chat_pb2 import ChatMessage
from citadels.v1.lobby_pb2 import Player
from citadels.v1.report_pb2 import PlayerReport
from citadels.v1.table_pb2 import Game, GameState


class AdminCalls(Calls):
    """For moderators. A `player` is an id or a username."""

    def list_all_games(
        self, state: GameState.ValueType = GameState.GAME_STATE_UNSPECIFIED, *, player: str = ""
    ) -> AsyncGenerator[Game, None]:
        """Yields games, private ones too, newest first."""
        request = pb.ListAllGamesRequest(state=state, player=player)
        return self._server.pages(lambda c: Stub(c).ListAllGames, request, lambda page: page.games)

    async def abort_game(self, game_id: str, *, reason: str = "") -> Game:
        """Ends a game with no result."""
        request = pb.AbortGameRequest(game_id=game_id, reason=reason)
        return (await self._server.call(lambda c: Stub(c).AbortGame, request)).game

    async def void_game(self, game_id: str, *, undo: bool = False, reason: str = "") -> None:
        """Takes a finished game out of the ratings, or undoes that. They follow within a minute."""
        request = pb.VoidGameRequest(game_id=game_id, undo=undo, reason=reason)
        await self._server.call(lambda c: Stub(c).VoidGame, request)

    async def void_player(self, player: str, *, undo: bool = False, reason: str = "") -> None:
        """The same for all the games that a player has begun so far."""
        request = pb.VoidPlayerRequest(player=player, undo=undo, reason=reason)
        await self._server.call(lambda c: Stub(c).VoidPlayer, request)

    async def inspect_player(self, player: str) -> Player:
        """A player, with their username and what has been decided about them."""
        return (await self.dossier(player)).player

    async def dossier(self, player: str) -> pb.InspectPlayerResponse:
        """The same, with the player's age, latest messages and frequent opponents."""
        request = pb.InspectPlayerRequest(player=player)
        return await self._server.call(lambda c: Stub(c).InspectPlayer, request)

    async def search(self, text: str) -> pb.SearchResponse:
        """Players by id, username or part of a name, and a game by its id, link or code."""
        return await self._server.call(lambda c: Stub(c).Search, pb.SearchRequest(text=text))

    def list_reports(
        self, player: str = "", *, closed_too: bool = False
    ) -> AsyncGenerator[PlayerReport, None]:
        """Yields the open reports, newest first."""
        request = pb.ListReportsRequest(player=player, closed_too=closed_too)
        return self._server.pages(lambda c: Stub(c).ListReports, request, lambda p: p.reports)

    async def close_report(
        self, report_id: str, *, acted_on: bool, reason: str = ""
    ) -> PlayerReport:
        """Closes a report, and tells its reporter whether something was done."""
        request = pb.CloseReportRequest(report_id=report_id, acted_on=acted_on, reason=reason)
        return (await self._server.call(lambda c: Stub(c).CloseReport, request)).report

    async def open_reported_game(self, report_id: str, game_id: str) -> str:
        """The invite code with which to replay a reported game. The look is recorded."""
        request = pb.OpenReportedGameRequest(report_id=report_id, game_id=game_id)
        return (await self._server.call(lambda c: Stub(c).OpenReportedGame, request)).invite_code

    async def impose_name(self, player: str, name: str, *, reason: str = "") -> Player:
        """Renames a player, who cannot change that until `free_name`."""
        request = pb.ImposeNameRequest(player=player, name=name, reason=reason)
        return (await self._server.call(lambda c: Stub(c).ImposeName, request)).player

    async def free_name(self, player: str, *, reason: str = "") -> Player:
        """Lets a player choose their name again."""
        request = pb.FreeNameRequest(player=player, reason=reason)
        return (await self._server.call(lambda c: Stub(c).FreeName, request)).player

    async def warn_player(self, player: str, text: str) -> Player:
        """Shows a player a warning, until they have read it."""
        request = pb.WarnPlayerRequest(player=player, text=text)
        return (await self._server.call(lambda c: Stub(c).WarnPlayer, request)).player

    async def set_muted(
        self, player: str, muted: bool, *, reason: str = "", duration: timedelta | None = None
    ) -> Player:
        """Stops a player from chatting, for a time or until that is lifted; or lifts it."""
        request = pb.SetMutedRequest(
            player=player, muted=muted, reason=reason, duration=to_duration(duration)
        )
        return (await self._server.call(lambda c: Stub(c).SetMuted, request)).player

    async def set_banned(
        self, player: str, banned: bool, *, reason: str = "", duration: timedelta | None = None
    ) -> Player:
        """Bans a player, for a time or until that is lifted; or lifts it."""
        request = pb.SetBannedRequest(
            player=player, banned=banned, reason=reason, duration=to_duration(duration)
        )
        return (await self._server.call(lambda c: Stub(c).SetBanned, request)).player

    async def create_site_invitation(
        self, *, uses: int = 0, lifetime: timedelta | None = None, note: str = ""
    ) -> pb.SiteInvitation:
        """Makes a code for joining a members-only site: by default for one person, for a week."""
        request = pb.CreateSiteInvitationRequest(
            uses=uses, lifetime=to_duration(lifetime), note=note
        )
        # A repeat leaves behind at worst a code that nobody was given.
        return (await self._server.call(lambda c: Stub(c).CreateSiteInvitation, request)).invitation

    async def list_site_invitations(self) -> list[pb.SiteInvitation]:
        """The invitations to the site that can still be used."""
        request = pb.ListSiteInvitationsRequest()
        response = await self._server.call(lambda c: Stub(c).ListSiteInvitations, request)
        return [*response.invitations]

    async def revoke_site_invitation(self, code: str) -> None:
        """Ends an invitation to the site."""
        request = pb.RevokeSiteInvitationRequest(code=code)
        await self._server.call(lambda c: Stub(c).RevokeSiteInvitation, request)

    async def inspect_chat(self, game_id: str) -> list[ChatMessage]:
        """A game's chat, oldest first, of a private game too."""
        request = pb.InspectChatRequest(game_id=game_id)
        return [*(await self._server.call(lambda c: Stub(c).InspectChat, request)).messages]

    async def delete_message(self, message_id: str, *, reason: str = "") -> None:
        """Deletes a chat message for everyone."""
        request = pb.DeleteMessageRequest(message_id=message_id, reason=reason)
        await self._server.call(lambda c: Stub(c).DeleteMessage, request)

    async def remove_tournament_name(self, tournament_id: str, *, reason: str = "") -> None:
        """Removes a tournament's name for good."""
        request = pb.RemoveTournamentNameRequest(tournament_id=tournament_id, reason=reason)
        await self._server.call(lambda c: Stub(c).RemoveTournamentName, request)

    def list_acts(self, player: str = "") -> AsyncGenerator[pb.Act, None]:
        """Yields what moderators and the operator have done, newest first."""
        request = pb.ListActsRequest(player=player)
        return self._server.pages(lambda c: Stub(c).ListActs, request, lambda page: page.acts)
