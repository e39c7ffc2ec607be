"""`ChatService`."""

from dataclasses import dataclass

from citadels.services.api.service import Service, limit
from citadels.services.chat.rows import MessageRows
from citadels.services.chat.talk import Talk
from citadels.services.games.access import Access
from citadels.services.players.caller import Caller
from citadels.services.presenting.chat import ChatMessages
from citadels.services.presenting.reports import own_report, quotes
from citadels.services.reports.desk import ReportDesk
from citadels.services.reports.rows import ReportRows
from citadels.services.runtime.limits import CALLS, CHANGES, CHATS
from citadels.v1 import chat_pb2 as pb


@dataclass(frozen=True)
class ChatService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["ChatService"]

    access: Access
    talk: Talk
    chat: ChatMessages
    messages: MessageRows
    desk: ReportDesk
    reports: ReportRows

    @limit(CHATS)
    async def say(self, request: pb.SayRequest, caller: Caller) -> pb.SayResponse:
        caller.require_player()
        game = await self.access.game(request, caller)
        said = await self.talk.say(game, caller, request.text, request.request_id)
        return pb.SayResponse(message=(await self.chat.messages([said]))[0])

    @limit(CALLS)
    async def list_messages(
        self, request: pb.ListMessagesRequest, caller: Caller
    ) -> pb.ListMessagesResponse:
        heard, muted = await self.talk.history(await self.access.game(request, caller), caller)
        return pb.ListMessagesResponse(
            messages=await self.chat.messages(heard),
            muted=await self.chat.muted(muted),
        )

    @limit(CHATS)
    async def mute_player(
        self, request: pb.MutePlayerRequest, caller: Caller
    ) -> pb.MutePlayerResponse:
        await self.talk.mute(caller.require_player(), request.player_id, unmute=request.unmute)
        return pb.MutePlayerResponse()

    @limit(CHANGES)
    async def report(self, request: pb.ReportRequest, caller: Caller) -> pb.ReportResponse:
        caller.require_player()
        game = await self.access.game(request, caller) if request.game_id else None
        player, message_id = request.player_id, request.message_id
        said = await self.messages.latest_of(player, game.id if game else "", message_id)
        await self.desk.file(caller, player, game, request.text, quotes(said), message_id)
        return pb.ReportResponse()

    @limit(CALLS)
    async def list_own_reports(
        self, request: pb.ListOwnReportsRequest, caller: Caller
    ) -> pb.ListOwnReportsResponse:
        reporter = caller.require_player()
        page, token = await self.reports.filed_by(reporter, request.page_size, request.page_token)
        return pb.ListOwnReportsResponse(reports=map(own_report, page), next_page_token=token)
