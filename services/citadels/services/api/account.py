"""`AccountService`."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from citadels.engine.text import find_language
from citadels.services.api.service import Service, Token, limit, token
from citadels.services.export.player_data import PlayerData
from citadels.services.notices.choices import NoticeChoices
from citadels.services.notices.web_push import WebPush
from citadels.services.players.accounts import Accounts
from citadels.services.players.caller import Caller
from citadels.services.players.players import Players
from citadels.services.players.tokens import Tokens
from citadels.services.presenting.players import public_player, whole_player
from citadels.services.runtime.limits import CALLS, CHANGES, CREATIONS, LOOKUPS, PASSWORDS
from citadels.v1 import account_pb2 as pb


@dataclass(frozen=True)
class AccountService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["AccountService"]

    accounts: Accounts
    players: Players
    tokens: Tokens
    data: PlayerData
    web_push: WebPush
    notices: NoticeChoices

    @limit(PASSWORDS, CREATIONS)
    async def register(self, request: pb.RegisterRequest, caller: Caller) -> pb.RegisterResponse:
        player, issued, credentials = caller.player, "", (request.username, request.password)
        if player:
            await self.accounts.register(caller, *credentials)
        else:
            new = self.players.draft(request.name)
            player, issued = await self.accounts.register_new(caller, new, *credentials)
        identity = await self.players.read(player)
        return pb.RegisterResponse(player=whole_player(identity), token=issued)

    @token(Token.EVEN_BANNED)
    @limit(CREATIONS)
    async def add_device(
        self, request: pb.AddDeviceRequest, caller: Caller
    ) -> pb.AddDeviceResponse:
        new = await self.tokens.add_device(caller)
        identity = await self.players.read(caller.player)
        return pb.AddDeviceResponse(token=new, player=whole_player(identity))

    @token(Token.UNCHECKED)
    @limit(PASSWORDS, CREATIONS)
    async def sign_in(self, request: pb.SignInRequest, caller: Caller) -> pb.SignInResponse:
        player, new = await self.accounts.sign_in(
            request.username, request.password, caller.address
        )
        return pb.SignInResponse(token=new, player=whole_player(await self.players.read(player)))

    @token(Token.UNCHECKED)  # a retry comes with the token that the first attempt ended
    @limit(CHANGES)
    async def sign_out(self, request: pb.SignOutRequest, caller: Caller) -> pb.SignOutResponse:
        await self.tokens.sign_out(caller.require_token())
        return pb.SignOutResponse()

    @token(Token.UNCHECKED)
    @limit(PASSWORDS, CREATIONS)
    async def change_password(
        self, request: pb.ChangePasswordRequest, caller: Caller
    ) -> pb.ChangePasswordResponse:
        player, new = await self.accounts.change_password(
            request.username, request.password, request.new_password, caller.address
        )
        identity = await self.players.read(player)
        return pb.ChangePasswordResponse(token=new, player=whole_player(identity))

    @limit(CREATIONS)
    async def declare_program(
        self, request: pb.DeclareProgramRequest, caller: Caller
    ) -> pb.DeclareProgramResponse:
        player = caller.require_player()
        identity = await self.players.declare_program(player)
        return pb.DeclareProgramResponse(player=whole_player(identity))

    @limit(LOOKUPS)
    async def find_player(
        self, request: pb.FindPlayerRequest, caller: Caller
    ) -> pb.FindPlayerResponse:
        caller.require_player()
        player = await self.accounts.find(request.username)
        return pb.FindPlayerResponse(player=public_player(await self.players.read(player)))

    @limit(CHANGES)
    async def subscribe_push(
        self, request: pb.SubscribePushRequest, caller: Caller
    ) -> pb.SubscribePushResponse:
        caller.require_player()
        subscription = self.web_push.checked(request.endpoint, request.p256dh, request.auth)
        language = find_language(request.language)
        device = await self.notices.subscribe(caller, subscription, language, request.label)
        return pb.SubscribePushResponse(device_id=device)

    @token(Token.EVEN_BANNED)
    @limit(CALLS)
    async def export_player(
        self, request: pb.ExportPlayerRequest, caller: Caller
    ) -> AsyncIterator[bytes]:
        offset = 0
        async for chunk in self.data.export(caller, find_language(request.language)):
            yield pb.ExportPlayerResponse(chunk=chunk, offset=offset).SerializeToString()
            offset += len(chunk)
