"""`NoticeService`."""

from collections.abc import Iterable
from dataclasses import dataclass

from citadels.engine.text import find_language
from citadels.services.api.service import Service, Token, limit, open_to_strangers, token
from citadels.services.notices.addresses import EMAILS, Addresses
from citadels.services.notices.choices import TESTS, NoticeChoices
from citadels.services.notices.post import Post
from citadels.services.notices.web_push import WebPush
from citadels.services.players.caller import Caller
from citadels.services.players.players import Players
from citadels.services.presenting.players import whole_player
from citadels.services.runtime.limits import CALLS, CHANGES, CREATIONS, PASSWORDS
from citadels.tables.refusal import Refusal
from citadels.v1 import notice_pb2 as pb

_KINDS = {kind: name.removeprefix("NOTICE_KIND_").lower() for name, kind in pb.NoticeKind.items()}
del _KINDS[pb.NOTICE_KIND_UNSPECIFIED]


@dataclass(frozen=True)
class NoticeService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["NoticeService"]

    choices: NoticeChoices
    addresses: Addresses
    web_push: WebPush
    post: Post
    players: Players

    @open_to_strangers
    @limit(CALLS)
    async def get_notices(
        self, request: pb.GetNoticesRequest, caller: Caller
    ) -> pb.GetNoticesResponse:
        return pb.GetNoticesResponse(settings=await self._settings(caller))

    @limit(CHANGES)
    async def choose_notices(
        self, request: pb.ChooseNoticesRequest, caller: Caller
    ) -> pb.ChooseNoticesResponse:
        by_email = request.email_notices if request.HasField("email_notices") else None
        on, off = _read_kinds(request.turn_on), _read_kinds(request.turn_off)
        await self.choices.choose(caller.require_player(), on, off, by_email)
        return pb.ChooseNoticesResponse(settings=await self._settings(caller))

    @limit(CHANGES)
    async def unsubscribe_push(
        self, request: pb.UnsubscribePushRequest, caller: Caller
    ) -> pb.UnsubscribePushResponse:
        await self.choices.unsubscribe(caller.require_player(), request.device_id)
        return pb.UnsubscribePushResponse(settings=await self._settings(caller))

    @limit(TESTS)
    async def send_test_notice(
        self, request: pb.SendTestNoticeRequest, caller: Caller
    ) -> pb.SendTestNoticeResponse:
        await self.choices.test(caller.require_player())
        return pb.SendTestNoticeResponse()

    @limit(PASSWORDS, CHANGES)
    async def set_email(self, request: pb.SetEmailRequest, caller: Caller) -> pb.SetEmailResponse:
        language = find_language(request.language)
        await self.addresses.set(caller, request.email, request.password, language)
        return pb.SetEmailResponse(settings=await self._settings(caller))

    @open_to_strangers
    @token(Token.UNCHECKED)
    @limit(CHANGES)
    async def confirm_email(
        self, request: pb.ConfirmEmailRequest, caller: Caller
    ) -> pb.ConfirmEmailResponse:
        await self.addresses.confirm(request.code)
        return pb.ConfirmEmailResponse()

    @open_to_strangers
    @token(Token.UNCHECKED)
    @limit(CHANGES)
    async def unsubscribe_email(
        self, request: pb.UnsubscribeEmailRequest, caller: Caller
    ) -> pb.UnsubscribeEmailResponse:
        await self.addresses.unsubscribe(request.code)
        return pb.UnsubscribeEmailResponse()

    @open_to_strangers
    @token(Token.UNCHECKED)
    @limit(EMAILS)
    async def request_password_reset(
        self, request: pb.RequestPasswordResetRequest, caller: Caller
    ) -> pb.RequestPasswordResetResponse:
        await self.addresses.request_reset(request.account)
        return pb.RequestPasswordResetResponse()

    @open_to_strangers
    @token(Token.UNCHECKED)
    @limit(PASSWORDS, CREATIONS)
    async def reset_password(
        self, request: pb.ResetPasswordRequest, caller: Caller
    ) -> pb.ResetPasswordResponse:
        player, new = await self.addresses.reset(request.code, request.new_password)
        identity = await self.players.read(player)
        return pb.ResetPasswordResponse(token=new, player=whole_player(identity))

    async def _settings(self, caller: Caller) -> pb.NoticeSettings:
        settings = pb.NoticeSettings(
            push_key=self.web_push.public_key, email_offered=self.post.offered
        )
        if caller.player:
            unwanted, devices, email = await self.choices.of(caller.player)
            settings.kinds.extend(kind for kind, name in _KINDS.items() if name not in unwanted)
            for device, label, at in devices:
                settings.devices.add(id=device, label=label).subscribe_time.FromDatetime(at)
            if email:
                settings.email, settings.email_confirmed = email.address, email.confirmed
                settings.email_notices = email.wants_notices
        return settings


def _read_kinds(kinds: Iterable[pb.NoticeKind.ValueType]) -> set[str]:
    try:
        return {_KINDS[kind] for kind in kinds}
    except KeyError:
        raise Refusal("BAD_REQUEST", "unknown_notice_kind") from None
