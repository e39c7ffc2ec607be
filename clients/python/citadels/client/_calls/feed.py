"""The calls of `FeedService`."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from citadels.client._calls.base import Calls
from citadels.client._calls.play_stream import PlayStream, noted
from citadels.v1 import feed_pb2 as pb
from citadels.v1.feed_pb2_grpc import FeedServiceStub as Stub


class FeedCalls(Calls):
    async def watch_feed(
        self,
        after_position: int = 0,
        *,
        after_game_id: str = "",
        from_end: bool = False,
        follow: bool = True,
    ) -> AsyncGenerator[pb.FeedEntry, None]:
        """Yields every public game's milestones past a position, and if `follow` each new one."""
        request = pb.WatchFeedRequest(
            after_position=after_position,
            after_game_id=after_game_id,
            from_end=from_end,
            no_follow=not follow,
        )
        async with aclosing(self._server.stream(lambda c: Stub(c).WatchFeed, request)) as stream:
            async for response in stream:
                if response.HasField("entry"):
                    entry = response.entry
                    request.after_position, request.after_game_id = entry.position, entry.game.id
                    request.after_time.CopyFrom(entry.time)
                    request.from_end = False
                    yield entry
                elif request.from_end and response.HasField("heartbeat"):
                    request.after_position, request.from_end = response.position, False

    async def watch_player(
        self, updates: pb.PlayerUpdates.ValueType = pb.PLAYER_UPDATES_UNSPECIFIED
    ) -> AsyncGenerator[pb.WatchPlayerResponse, None]:
        """Yields the player's present games, and then what changes. After an outage, it does again.

        Updates go on with no gap or repeat, and a game that ended meanwhile is still reported.
        """
        request = pb.WatchPlayerRequest(updates=updates, language=self._server.language)
        async with aclosing(self._server.stream(lambda c: Stub(c).WatchPlayer, request)) as stream:
            async for news in stream:
                yield noted(news, request)

    def play(self, updates: pb.PlayerUpdates.ValueType = pb.PLAYER_UPDATES_MY_MOVES) -> PlayStream:
        """`watch_player` with moves going in, which costs the server least. `Daemon` uses it."""
        request = pb.WatchPlayerRequest(updates=updates, language=self._server.language)
        return PlayStream(self._server, request)
