"""The calls of `ReplayService`."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from citadels.client._calls.base import Calls, Eyes, new_request_id, to_perspective
from citadels.v1 import replay_pb2 as pb
from citadels.v1.replay_pb2_grpc import ReplayServiceStub as Stub
from citadels.v1.table_pb2 import TableOptions, Update


class ReplayCalls(Calls):
    async def replay_game(
        self,
        game_id: str = "",
        *,
        invite_code: str = "",
        after_revision: int = 0,
        perspective: Eyes = None,
    ) -> AsyncGenerator[Update, None]:
        """Yields the updates of a game so far."""
        request = pb.ReplayGameRequest(
            game_id=game_id,
            invite_code=invite_code,
            after_revision=after_revision,
            perspective=to_perspective(perspective),
            language=self._server.language,
        )
        responses = self._server.stream(lambda c: Stub(c).ReplayGame, request)
        async with aclosing(responses):
            async for response in responses:
                request.after_revision = response.update.revision
                yield response.update

    async def export_game(self, game_id: str = "", *, invite_code: str = "") -> bytes:
        """The record of an ended game, as a JSON Lines file."""
        request = pb.ExportGameRequest(game_id=game_id, invite_code=invite_code)
        return (await self._server.call(lambda c: Stub(c).ExportGame, request)).record

    async def import_game(self, record: bytes, *, private: bool = False) -> pb.ImportGameResponse:
        """Stores a record as a game of its own."""
        request = pb.ImportGameRequest(record=record, private=private)
        return await self._server.call(lambda c: Stub(c).ImportGame, request)

    async def fork_game(
        self,
        game_id: str = "",
        *,
        invite_code: str = "",
        revision: int,
        options: TableOptions | None = None,
        request_id: str = "",
    ) -> pb.ForkGameResponse:
        """Makes a table that goes on from a revision of an ended game."""
        request = pb.ForkGameRequest(
            request_id=request_id or new_request_id(),
            game_id=game_id,
            invite_code=invite_code,
            revision=revision,
            options=options,
        )
        return await self._server.call(lambda c: Stub(c).ForkGame, request)
