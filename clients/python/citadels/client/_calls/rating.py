"""The calls of `RatingService`."""

from collections.abc import AsyncGenerator

from citadels.client._calls.base import Calls
from citadels.v1 import rating_pb2 as pb
from citadels.v1.rating_pb2_grpc import RatingServiceStub as Stub
from citadels.v1.table_pb2 import Game


class RatingCalls(Calls):
    async def get_profile(self, player_id: str = "", *, bot: str = "") -> pb.Profile:
        """The rating and results of a player or of a server's bot. By default, the caller's."""
        request = pb.GetProfileRequest(player_id=player_id)
        if bot:
            request.bot = bot
        return (await self._server.call(lambda c: Stub(c).GetProfile, request)).profile

    def get_leaderboard(self) -> AsyncGenerator[pb.LeaderboardEntry, None]:
        """Yields the leaderboard from the top, fetching each page when it is reached."""
        request = pb.GetLeaderboardRequest()
        return self._server.pages(
            lambda c: Stub(c).GetLeaderboard, request, lambda page: page.entries
        )

    async def get_best_game(self) -> Game | None:
        """The public game that is most worth watching now, if any is running."""
        request = pb.GetBestGameRequest()
        response = await self._server.call(lambda c: Stub(c).GetBestGame, request)
        return response.game if response.HasField("game") else None
