"""The call of `ShareService`."""

from citadels.client._calls.base import Calls
from citadels.v1 import share_pb2 as pb
from citadels.v1.share_pb2_grpc import ShareServiceStub as Stub


class ShareCalls(Calls):
    async def get_preview(
        self,
        game_id: str = "",
        *,
        tournament_id: str = "",
        invite_code: str = "",
        revision: int = 0,
        with_picture: bool = False,
    ) -> pb.GetPreviewResponse:
        """The words, and the picture if asked for, that a link shows in a chat."""
        request = pb.GetPreviewRequest(
            game_id=game_id,
            tournament_id=tournament_id,
            invite_code=invite_code,
            revision=revision,
            language=self._server.language,
            with_picture=with_picture,
        )
        return await self._server.call(lambda c: Stub(c).GetPreview, request)
