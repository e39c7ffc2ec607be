"""A player's games and moves on one stream."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import aclosing, suppress
from typing import Any

from grpc.aio import Channel

from citadels.client._calls.base import to_known, to_move_request
from citadels.client._connection import Connection
from citadels.client._error import CitadelsError
from citadels.v1.board_pb2 import Move
from citadels.v1.feed_pb2 import PlayRequest, PlayResponse, WatchPlayerRequest, WatchPlayerResponse
from citadels.v1.feed_pb2_grpc import FeedServiceStub
from citadels.v1.game_pb2_grpc import GameServiceStub
from citadels.v1.table_pb2 import Update

_ANSWER_SECONDS = 5
_Outbox = asyncio.Queue[PlayRequest | None]


class PlayStream:
    """Speaks `Play`. What that cannot settle goes by `MakeMove`, which is safe to repeat."""

    def __init__(self, server: Connection, watch: WatchPlayerRequest) -> None:
        self._watch = watch
        self._server = server
        self._outbox: _Outbox | None = None
        self._asked: dict[tuple[str, int], asyncio.Future[bool]] = {}

    async def news(self) -> AsyncGenerator[WatchPlayerResponse, None]:
        """Yields what `watch_player` would, and uses that call if no more `Play` is allowed."""
        watch = self._watch
        responses: AsyncGenerator[PlayResponse, None] = self._server.stream(self._method, watch)
        try:
            async with aclosing(responses):
                async for response in responses:
                    for answer in response.answers:
                        self._settle((answer.game_id, answer.prompt_revision), answer.revision > 0)
                    yield noted(response.news, watch)
        except CitadelsError as error:
            if error.reason != "TOO_MANY_STREAMS":
                raise
        finally:
            self._hang_up()
        watching = self._server.stream(lambda c: FeedServiceStub(c).WatchPlayer, watch)
        async with aclosing(watching):
            async for news in watching:
                yield noted(news, watch)

    async def make_move(
        self, update: Update, answer: Move | str, items: Iterable[str] = ()
    ) -> None:
        """As the client's `make_move`, but for its result. Another task must be reading `news`."""
        request = to_move_request(update, answer, items, self._server.language)
        key = request.game_id, request.prompt_revision
        if self._outbox is not None and key not in self._asked:
            stored = self._asked[key] = asyncio.get_running_loop().create_future()
            self._outbox.put_nowait(PlayRequest(move=request))
            try:
                with suppress(TimeoutError):
                    if await asyncio.wait_for(stored, _ANSWER_SECONDS):
                        return
            finally:
                del self._asked[key]
        await self._server.call(lambda c: GameServiceStub(c).MakeMove, request)

    def _method(self, channel: Channel) -> Any:
        def start(watch: WatchPlayerRequest, metadata: Any) -> Any:
            self._hang_up()
            self._outbox = _Outbox()
            self._outbox.put_nowait(PlayRequest(watch=watch))
            return FeedServiceStub(channel).Play(_drained(self._outbox), metadata=metadata)

        return start

    def _hang_up(self) -> None:
        if self._outbox is not None:
            self._outbox.put_nowait(None)
            self._outbox = None
        for key in self._asked:
            self._settle(key, False)

    def _settle(self, key: tuple[str, int], is_stored: bool) -> None:
        if (asked := self._asked.get(key)) and not asked.done():
            asked.set_result(is_stored)


def noted(news: WatchPlayerResponse, request: WatchPlayerRequest) -> WatchPlayerResponse:
    """Returns the news, having moved the request on so that it resumes after them."""
    known = request.known_games
    for update in news.updates:
        known[update.game_id].CopyFrom(to_known(update))
    for own in news.games:
        known.get_or_create(own.game.id)
    ended = [own.game.id for own in news.games if own.game.end_reason]
    for game_id in *ended, *news.gone_game_ids:
        known.pop(game_id, None)
    return news


async def _drained(outbox: _Outbox) -> AsyncIterator[PlayRequest]:
    while (request := await outbox.get()) is not None:
        yield request
