"""The calls of `AccountService`."""

from contextlib import aclosing
from typing import IO

from citadels.client._calls.base import Calls
from citadels.v1 import account_pb2 as pb
from citadels.v1.account_pb2_grpc import AccountServiceStub as Stub
from citadels.v1.lobby_pb2 import Player


class AccountCalls(Calls):
    async def register(
        self, username: str, password: str, *, name: str = "", invitation: str = ""
    ) -> Player:
        """Gives the player a username and a password. With no token, it makes one called `name`."""
        request = pb.RegisterRequest(
            username=username, password=password, name=name, invitation=invitation
        )
        response = await self._server.call(lambda c: Stub(c).Register, request)
        self._server.token = response.token or self._server.token
        return response.player

    async def add_device(self) -> Player:
        """Goes on with a token of its own, in place of one that another device also has."""
        response = await self._server.call(lambda c: Stub(c).AddDevice, pb.AddDeviceRequest())
        self._server.token = response.token
        return response.player

    async def sign_in(self, username: str, password: str) -> Player:
        """Acts as the account's player from now on, with a token of its own."""
        request = pb.SignInRequest(username=username, password=password)
        response = await self._server.call(lambda c: Stub(c).SignIn, request)
        self._server.token = response.token
        return response.player

    async def sign_out(self) -> None:
        """Ends the token, and drops it."""
        await self._server.call(lambda c: Stub(c).SignOut, pb.SignOutRequest())
        self._server.token = ""

    async def change_password(self, username: str, password: str, new_password: str) -> Player:
        """Ends every token of the account's player, and goes on with a new one."""
        request = pb.ChangePasswordRequest(
            username=username, password=password, new_password=new_password
        )
        response = await self._server.call(lambda c: Stub(c).ChangePassword, request)
        self._server.token = response.token
        return response.player

    async def declare_program(self) -> Player:
        """Marks the player as a program, for good."""
        request = pb.DeclareProgramRequest()
        return (await self._server.call(lambda c: Stub(c).DeclareProgram, request)).player

    async def find_player(self, username: str) -> Player:
        """The player who has the username."""
        request = pb.FindPlayerRequest(username=username)
        return (await self._server.call(lambda c: Stub(c).FindPlayer, request)).player

    async def subscribe_push(self, endpoint: str, p256dh: str, auth: str, label: str = "") -> str:
        """Sends the player's notices to a Web Push subscription, and returns its device's id."""
        request = pb.SubscribePushRequest(
            endpoint=endpoint, p256dh=p256dh, auth=auth, language=self._server.language, label=label
        )
        return (await self._server.call(lambda c: Stub(c).SubscribePush, request)).device_id

    async def export_player(self, file: IO[bytes]) -> None:
        """Fills a seekable file with a zip of all that is stored about the player."""
        request = pb.ExportPlayerRequest(language=self._server.language)
        async with aclosing(self._server.stream(lambda c: Stub(c).ExportPlayer, request)) as parts:
            async for part in parts:
                if not part.offset:
                    file.seek(0)
                    file.truncate()
                file.write(part.chunk)

    async def block_player(self, player_id: str, *, unblock: bool = False) -> None:
        """Mutes a player, stops their invitations, and keeps matchmaking from seating them here."""
        request = pb.BlockPlayerRequest(player_id=player_id, unblock=unblock)
        await self._server.call(lambda c: Stub(c).BlockPlayer, request)

    async def list_blocked(self) -> list[Player]:
        """The players who are blocked, the latest first."""
        request = pb.ListBlockedRequest()
        return [*(await self._server.call(lambda c: Stub(c).ListBlocked, request)).players]

    async def acknowledge_warning(self, warning: str) -> Player:
        """Says that the player has read this `warning` of a moderator's."""
        request = pb.AcknowledgeWarningRequest(warning=warning)
        return (await self._server.call(lambda c: Stub(c).AcknowledgeWarning, request)).player
