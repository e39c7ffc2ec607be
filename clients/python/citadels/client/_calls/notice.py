"""The calls of `NoticeService`."""

from collections.abc import Iterable

from citadels.client._calls.base import Calls
from citadels.v1 import notice_pb2 as pb
from citadels.v1.lobby_pb2 import Player
from citadels.v1.notice_pb2_grpc import NoticeServiceStub as Stub


class NoticeCalls(Calls):
    async def get_notices(self) -> pb.NoticeSettings:
        """What the server offers, and what the player has chosen."""
        request = pb.GetNoticesRequest()
        return (await self._server.call(lambda c: Stub(c).GetNotices, request)).settings

    async def choose_notices(
        self,
        *,
        turn_on: Iterable[str] = (),
        turn_off: Iterable[str] = (),
        email_notices: bool | None = None,
    ) -> pb.NoticeSettings:
        """Turns kinds of notice, such as "move" or "end", on or off."""
        on, off = (
            [pb.NoticeKind.Value(f"NOTICE_KIND_{one.upper()}") for one in kinds]
            for kinds in (turn_on, turn_off)
        )
        request = pb.ChooseNoticesRequest(turn_on=on, turn_off=off, email_notices=email_notices)
        return (await self._server.call(lambda c: Stub(c).ChooseNotices, request)).settings

    async def unsubscribe_push(self, device_id: str) -> pb.NoticeSettings:
        """Ends the subscription of one of the player's devices."""
        request = pb.UnsubscribePushRequest(device_id=device_id)
        return (await self._server.call(lambda c: Stub(c).UnsubscribePush, request)).settings

    async def send_test_notice(self) -> None:
        """Sends the player a notice by every way that they have chosen."""
        await self._server.call(lambda c: Stub(c).SendTestNotice, pb.SendTestNoticeRequest())

    async def set_email(self, email: str, password: str = "") -> pb.NoticeSettings:
        """Sets the player's address, which is sent a link to confirm it. Empty removes it."""
        request = pb.SetEmailRequest(email=email, password=password, language=self._server.language)
        return (await self._server.call(lambda c: Stub(c).SetEmail, request)).settings

    async def confirm_email(self, code: str) -> None:
        """Confirms an address, given the link that it was sent."""
        await self._server.call(lambda c: Stub(c).ConfirmEmail, pb.ConfirmEmailRequest(code=code))

    async def unsubscribe_email(self, code: str) -> None:
        """Turns notices by e-mail off, given the link at the foot of one."""
        request = pb.UnsubscribeEmailRequest(code=code)
        await self._server.call(lambda c: Stub(c).UnsubscribeEmail, request)

    async def request_password_reset(self, account: str) -> None:
        """Has a link sent to the address of the account with this username or address, if any."""
        request = pb.RequestPasswordResetRequest(account=account)
        await self._server.call(lambda c: Stub(c).RequestPasswordReset, request)

    async def reset_password(self, code: str, new_password: str) -> Player:
        """Sets a password, given that link, and acts as its player from now on."""
        request = pb.ResetPasswordRequest(code=code, new_password=new_password)
        response = await self._server.call(lambda c: Stub(c).ResetPassword, request)
        self._server.token = response.token
        return response.player
