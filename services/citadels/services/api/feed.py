"""`FeedService`."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, closing
from dataclasses import dataclass

from citadels.engine.text import find_language
from citadels.services.api.playing import IncomingMoves
from citadels.services.api.requests import read_known, read_time
from citadels.services.api.service import Inbox, Service, limit
from citadels.services.feed.player_stream import Carrying, PlayerStreams
from citadels.services.feed.public import Cursor, PublicFeed
from citadels.services.games.live import Watcher
from citadels.services.games.moves import Moves
from citadels.services.games.streams import Streams
from citadels.services.players.caller import Caller
from citadels.services.presenting.feed import FeedMessages
from citadels.services.presenting.wire_format import field
from citadels.services.runtime.limits import CALLS, MOVES
from citadels.tables.refusal import Refusal
from citadels.v1 import feed_pb2 as pb

_CARRYING = {
    pb.PLAYER_UPDATES_UNSPECIFIED: Carrying.NONE,
    pb.PLAYER_UPDATES_MY_MOVES: Carrying.MY_MOVES,
    pb.PLAYER_UPDATES_FROM_NOW: Carrying.FROM_NOW,
    pb.PLAYER_UPDATES_FROM_START: Carrying.FROM_START,
}


@dataclass(frozen=True)
class FeedService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["FeedService"]

    feed: PublicFeed
    players: PlayerStreams
    moves: Moves
    streams: Streams
    messages: FeedMessages

    @limit(CALLS)
    async def watch_feed(
        self, request: pb.WatchFeedRequest, caller: Caller
    ) -> AsyncIterator[bytes]:
        cursor = Cursor(
            request.after_position, request.after_game_id, read_time(request.after_time)
        )
        items = self.feed.follow(
            caller, None if request.from_end else cursor, live=not request.no_follow
        )
        async with aclosing(items):
            async for item in items:
                if isinstance(item, int):
                    yield self.messages.pause(item)
                else:
                    yield await self.messages.entry(item)

    @limit(CALLS)
    async def watch_player(
        self, request: pb.WatchPlayerRequest, caller: Caller
    ) -> AsyncIterator[bytes]:
        with self.streams.open(caller) as watcher:
            async with aclosing(self._news(request, caller, watcher)) as stream:
                async for news in stream:
                    yield news

    @limit(MOVES)
    async def play(
        self, first: pb.PlayRequest, caller: Caller, inbox: Inbox
    ) -> AsyncIterator[bytes]:
        caller.require_player()
        if not first.HasField("watch"):
            raise Refusal("BAD_REQUEST", "play_needs_watch")
        with (
            self.streams.listening(caller),
            self.streams.open(caller) as watcher,
            closing(IncomingMoves(self.moves, self.streams, inbox, caller, watcher)) as moves,
        ):
            async with aclosing(self._news(first.watch, caller, watcher)) as stream:
                async for news in stream:
                    yield field(pb.PlayResponse.NEWS_FIELD_NUMBER, news) + moves.take_answers()

    async def _news(
        self, request: pb.WatchPlayerRequest, caller: Caller, watcher: Watcher
    ) -> AsyncGenerator[bytes, None]:
        if request.updates not in _CARRYING:
            raise Refusal("BAD_REQUEST", "unknown_updates", number=request.updates)
        language = find_language(request.language)
        known = {game_id: read_known(last) for game_id, last in request.known_games.items()}
        stream = self.players.follow(caller, watcher, _CARRYING[request.updates], known)
        async with aclosing(stream):
            async for news in stream:
                yield await self.messages.news(news, caller.player, language)
