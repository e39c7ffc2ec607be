"""`AccountService`."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from citadels.engine.text import find_language
from citadels.services.api.service import Service, Token, limit, open_to_strangers, token
from citadels.services.chat.talk import Talk
from citadels.services.export.player_data import PlayerData
from citadels.services.lobby.invitations import Invitations
from citadels.services.notices.choices import NoticeChoices
from citadels.services.notices.web_push import WebPush
from citadels.services.players.accounts import Accounts, Registration
from citadels.services.players.blocks import Blocks
from citadels.services.players.caller import Caller
from citadels.services.players.directory import Directory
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
    directory: Directory
    blocks: Blocks
    talk: Talk
    invitations: Invitations
    data: PlayerData
    web_push: WebPush
    notices: NoticeChoices

    @open_to_strangers
    @limit(PASSWORDS, CREATIONS)
    async def register(self, request: pb.RegisterRequest, caller: Caller) -> pb.RegisterResponse:
        player, issued = caller.player, ""
        wanted = Registration(request.username, request.password, request.invitation)
        if player:
            await self.accounts.register(caller, wanted)
        else:
            new = self.players.draft(request.name)
            player, issued = await self.accounts.register_new(caller, new, wanted)
        identity = await self.players.read(player)
        return pb.RegisterResponse(player=whole_player(identity), token=issued)

    @open_to_strangers
    @token(Token.EVEN_BANNED)
    @limit(CREATIONS)
    async def add_device(
        self, request: pb.AddDeviceRequest, caller: Caller
    ) -> pb.AddDeviceResponse:
        new = await self.tokens.add_device(caller)
        identity = await self.players.read(caller.player)
        return pb.AddDeviceResponse(token=new, player=whole_player(identity))

    @open_to_strangers
    @token(Token.UNCHECKED)
    @limit(PASSWORDS, CREATIONS)
    async def sign_in(self, request: pb.SignInRequest, caller: Caller) -> pb.SignInResponse:
        player, new = await self.accounts.sign_in(
            request.username, request.password, caller.address
        )
        return pb.SignInResponse(token=new, player=whole_player(await self.players.read(player)))

    @open_to_strangers
    @token(Token.UNCHECKED)  # a retry comes with the token that the first attempt ended
    @limit(CHANGES)
    async def sign_out(self, request: pb.SignOutRequest, caller: Caller) -> pb.SignOutResponse:
        await self.tokens.sign_out(caller.require_token())
        return pb.SignOutResponse()

    @open_to_strangers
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

    @limit(CHANGES)
    async def block_player(
        self, request: pb.BlockPlayerRequest, caller: Caller
    ) -> pb.BlockPlayerResponse:
        player, other = caller.require_player(), request.player_id
        await self.blocks.change(player, other, blocked=not request.unblock)
        await self.talk.mute(player, other, unmute=request.unblock)
        if not request.unblock:
            await self.invitations.decline_all(player, other)
        return pb.BlockPlayerResponse()

    @limit(CALLS)
    async def list_blocked(
        self, request: pb.ListBlockedRequest, caller: Caller
    ) -> pb.ListBlockedResponse:
        blocked = await self.directory.get_all(await self.blocks.by(caller.require_player()))
        return pb.ListBlockedResponse(players=map(public_player, blocked))

    @open_to_strangers
    @token(Token.EVEN_BANNED)
    @limit(CHANGES)
    async def acknowledge_warning(
        self, request: pb.AcknowledgeWarningRequest, caller: Caller
    ) -> pb.AcknowledgeWarningResponse:
        identity = await self.players.acknowledge_warning(caller.require_player(), request.warning)
        return pb.AcknowledgeWarningResponse(player=whole_player(identity))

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

    @open_to_strangers
    @token(Token.EVEN_BANNED)
    @limit(CALLS)
    async def export_player(
        self, request: pb.ExportPlayerRequest, caller: Caller
    ) -> AsyncIterator[bytes]:
        offset = 0
        async for chunk in self.data.export(caller, find_language(request.language)):
            yield pb.ExportPlayerResponse(chunk=chunk, offset=offset).SerializeToString()
            offset += len(chunk)
