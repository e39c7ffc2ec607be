"""`LobbyService`'s calls about players."""

from contextlib import suppress
from functools import partial

from citadels.services.api.parts import Parts
from citadels.services.games import lists
from citadels.services.games.folding import Unreadable
from citadels.services.players.caller import Caller
from citadels.tables import seating
from citadels.v1 import lobby_pb2 as pb


class PlayerCalls(Parts):
    async def create_player(
        self, request: pb.CreatePlayerRequest, caller: Caller
    ) -> pb.CreatePlayerResponse:
        self.creation.rate.spend(caller.address)
        player, name, token = await self.players.create(request.name)
        return pb.CreatePlayerResponse(player=pb.Player(id=player, name=name), token=token)

    async def get_player(
        self, request: pb.GetPlayerRequest, caller: Caller
    ) -> pb.GetPlayerResponse:
        player = caller.require_player()
        names = await self.players.names([player])
        return pb.GetPlayerResponse(player=pb.Player(id=player, name=names[player]))

    async def rename_player(
        self, request: pb.RenamePlayerRequest, caller: Caller
    ) -> pb.RenamePlayerResponse:
        player = caller.require_player()
        self.creation.rate.spend(caller.address)
        name = await self.players.rename(player, request.name)
        return pb.RenamePlayerResponse(player=pb.Player(id=player, name=name))

    async def replace_token(
        self, request: pb.ReplaceTokenRequest, caller: Caller
    ) -> pb.ReplaceTokenResponse:
        player = caller.require_player()
        self.creation.rate.spend(caller.address)
        token = await self.players.replace_token(player)
        return pb.ReplaceTokenResponse(token=token)

    async def erase_player(
        self, request: pb.ErasePlayerRequest, caller: Caller
    ) -> pb.ErasePlayerResponse:
        player = caller.require_player()
        # The token goes last, so that a call that fails halfway can be made again.
        for label in lists.unfinished_of(player):
            for game_id, _, _ in await self.store.listed(
                label, None, await self.store.count(label)
            ):
                with suppress(Unreadable):
                    await self.games.change(game_id, partial(seating.leave, player=player))
        await self.players.erase(player)
        return pb.ErasePlayerResponse()
