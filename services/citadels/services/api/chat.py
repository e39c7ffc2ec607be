"""`ChatService`."""

from dataclasses import dataclass

from citadels.services.api.service import Service, limit
from citadels.services.chat.talk import Talk
from citadels.services.games.access import Access
from citadels.services.players.caller import Caller
from citadels.services.presenting.chat import ChatMessages
from citadels.services.runtime.limits import CALLS, CHATS
from citadels.v1 import chat_pb2 as pb


@dataclass(frozen=True)
class ChatService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["ChatService"]

    access: Access
    talk: Talk
    chat: ChatMessages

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
