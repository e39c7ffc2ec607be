"""`RatingService`."""

from dataclasses import dataclass

from citadels.services.api.requests import read_bot
from citadels.services.api.service import Service, limit
from citadels.services.lobby.exhibition import Exhibition
from citadels.services.players.caller import Caller
from citadels.services.presenting.game import GameMessages
from citadels.services.presenting.profiles import to_profile, to_summary
from citadels.services.ratings.best_game import BestGame
from citadels.services.ratings.profiles import Profiles
from citadels.services.runtime.limits import CALLS
from citadels.tables.refusal import Refusal
from citadels.v1 import rating_pb2 as pb


@dataclass(frozen=True)
class RatingService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["RatingService"]

    profiles: Profiles
    best_game: BestGame
    exhibition: Exhibition
    messages: GameMessages

    @limit(CALLS)
    async def get_profile(
        self, request: pb.GetProfileRequest, caller: Caller
    ) -> pb.GetProfileResponse:
        if request.bot:
            profile = await self.profiles.of_bot(read_bot(request.bot), caller.player)
        elif player := request.player_id or caller.player:
            profile = await self.profiles.of_player(player, caller.player)
        else:
            raise Refusal("BAD_REQUEST", "whose_profile")
        return pb.GetProfileResponse(profile=to_profile(profile))

    @limit(CALLS)
    async def get_leaderboard(
        self, request: pb.GetLeaderboardRequest, caller: Caller
    ) -> pb.GetLeaderboardResponse:
        page = await self.profiles.leaders(request.page_size, request.page_token)
        response = pb.GetLeaderboardResponse(next_page_token=page.next_token)
        for rank, profile in page.items:
            response.entries.add(rank=rank, profile=to_summary(profile))
        return response

    @limit(CALLS)
    async def get_best_game(
        self, request: pb.GetBestGameRequest, caller: Caller
    ) -> pb.GetBestGameResponse:
        await self.exhibition.provide()
        best = await self.best_game.find()
        games = await self.messages.games(dict([best])) if best else [None]
        return pb.GetBestGameResponse(game=games[0])
