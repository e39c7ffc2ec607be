"""The calls of `ChatService`."""

from collections.abc import AsyncGenerator

from citadels.client._calls.base import Calls, new_request_id
from citadels.v1 import chat_pb2 as pb
from citadels.v1.chat_pb2_grpc import ChatServiceStub as Stub
from citadels.v1.report_pb2 import PlayerReport


class ChatCalls(Calls):
    async def say(
        self, game_id: str, text: str, *, invite_code: str = "", request_id: str = ""
    ) -> pb.ChatMessage:
        """Says something at the table or, without a seat, among the spectators."""
        request = pb.SayRequest(
            game_id=game_id,
            invite_code=invite_code,
            text=text,
            request_id=request_id or new_request_id(),
        )
        return (await self._server.call(lambda c: Stub(c).Say, request)).message

    async def list_messages(
        self, game_id: str = "", *, invite_code: str = ""
    ) -> pb.ListMessagesResponse:
        """What the player may read of a game's chat, oldest first."""
        request = pb.ListMessagesRequest(game_id=game_id, invite_code=invite_code)
        return await self._server.call(lambda c: Stub(c).ListMessages, request)

    async def mute_player(self, player_id: str, *, unmute: bool = False) -> None:
        """Hides another player's messages from this one, in every game, or shows them again."""
        request = pb.MutePlayerRequest(player_id=player_id, unmute=unmute)
        await self._server.call(lambda c: Stub(c).MutePlayer, request)

    async def report(
        self,
        player_id: str,
        text: str = "",
        *,
        game_id: str = "",
        invite_code: str = "",
        message_id: str = "",
    ) -> None:
        """Reports a player to the moderators, with a copy of their latest messages."""
        request = pb.ReportRequest(
            player_id=player_id,
            text=text,
            game_id=game_id,
            invite_code=invite_code,
            message_id=message_id,
        )
        await self._server.call(lambda c: Stub(c).Report, request)

    def list_own_reports(self) -> AsyncGenerator[PlayerReport, None]:
        """Yields the reports that this player has filed, newest first."""
        request = pb.ListOwnReportsRequest()
        return self._server.pages(lambda c: Stub(c).ListOwnReports, request, lambda p: p.reports)
