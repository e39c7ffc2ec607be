"""What a moderator decides about a player."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Protocol

from citadels.engine.text import Sentence
from citadels.services.api.admin.moderating import Moderating
from citadels.services.api.requests import read_duration
from citadels.services.api.service import limit
from citadels.services.games.stakes import Stakes
from citadels.services.players.acts import Act
from citadels.services.players.caller import Caller
from citadels.services.players.sanctions import Sanctions
from citadels.services.ratings.voids import Voids
from citadels.services.runtime.limits import CHANGES, DAY
from citadels.v1 import admin_pb2 as pb
from citadels.v1.lobby_pb2 import Player

_TEN_YEARS = 3653 * DAY


class _AboutPlayer(Protocol):
    player: str
    reason: str


@dataclass(frozen=True)
class PlayerCalls(Moderating):
    sanctions: Sanctions
    stakes: Stakes
    voids: Voids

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
