"""The calls of `ReviewService`."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from citadels.client._calls.base import Calls
from citadels.v1 import review_pb2 as pb
from citadels.v1.review_pb2_grpc import ReviewServiceStub as Stub
from citadels.v1.table_pb2 import Update


class ReviewCalls(Calls):
    async def review_game(
        self, game_id: str = "", *, invite_code: str = "", after_revision: int = 0
    ) -> AsyncGenerator[pb.ReviewGameResponse, None]:
        """Yields an ended game's moments as they are ready, some at a time, with the progress."""
        request = pb.ReviewGameRequest(
            game_id=game_id,
            invite_code=invite_code,
            after_revision=after_revision,
            language=self._server.language,
        )
        responses = self._server.stream(lambda c: Stub(c).ReviewGame, request)
        async with aclosing(responses):
            async for response in responses:
                request.after_revision = max(request.after_revision, response.reviewed_revision)
                yield response

    async def get_hint(self, update: Update) -> pb.GetHintResponse:
        """The expert's answer to the prompt in `update`, in a game that `allows_hints`."""
        request = pb.GetHintRequest(
            game_id=update.game_id,
            prompt_revision=update.view.prompt.revision,
            language=self._server.language,
        )
        return await self._server.call(lambda c: Stub(c).GetHint, request)

    async def get_chances(
        self, game_id: str = "", *, invite_code: str = ""
    ) -> pb.GetChancesResponse:
        """Each seat's chance of winning now, from public knowledge alone."""
        request = pb.GetChancesRequest(game_id=game_id, invite_code=invite_code)
        return await self._server.call(lambda c: Stub(c).GetChances, request)
