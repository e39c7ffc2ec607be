"""The messages of `WatchFeed` and `WatchPlayer`."""

from collections.abc import Callable
from math import inf
from time import monotonic
from typing import NamedTuple
from weakref import WeakKeyDictionary

from citadels.engine.text import Language
from citadels.services.feed.player_stream import News
from citadels.services.feed.public import FeedItem
from citadels.services.games.access import eyes
from citadels.services.games.live import GameRevision
from citadels.services.games.milestones import GameMilestone
from citadels.services.players.directory import Directory, Identity, PlayerNames
from citadels.services.presenting.game import timestamp, to_game
from citadels.services.presenting.updates import Updates
from citadels.services.ratings.changes import KEPT_SECONDS, Changes, RatingChanges, moves_ratings
from citadels.services.runtime.pacing import paced
from citadels.v1 import feed_pb2 as pb
from citadels.v1.game_pb2 import Heartbeat


class _EncodedEntry(NamedTuple):
    response: bytes
    players: list[Identity]
    expiry: float

    @property
    def stale(self) -> bool:
        return self.expiry < monotonic() or any(player.stale for player in self.players)


class FeedMessages:
    def __init__(
        self, directory: Directory, updates: Updates, changes: RatingChanges, now: Callable[[], int]
    ) -> None:
        self._directory = directory
        self._updates = updates
        self._changes = changes
        self._now = now
        self._entries: WeakKeyDictionary[FeedItem, _EncodedEntry] = WeakKeyDictionary()

    async def entry(self, item: FeedItem) -> bytes:
        """A `WatchFeedResponse`. All who have this item share the bytes, until they are stale."""
        kept = self._entries.get(item)
        if kept is None or kept.stale:
            game_id, outline = item.milestone.game_id, item.milestone.outline
            changes = (await self._changes.of({game_id: outline})).get(game_id)
            players = await self._directory.get_all(outline.named)
            if self._entries.get(item) is kept:  # no other stream was quicker
                entry = _entry(item.milestone, PlayerNames(players), changes)
                expiry = monotonic() + KEPT_SECONDS if moves_ratings(outline) else inf
                self._entries[item] = _EncodedEntry(entry.SerializeToString(), players, expiry)
        return self._entries[item].response

    def pause(self, position: int) -> bytes:
        heartbeat = Heartbeat(time=timestamp(self._now()))
        return pb.WatchFeedResponse(heartbeat=heartbeat, position=position).SerializeToString()

    async def news(self, news: News, player: str, language: Language) -> bytes:
        """A `WatchPlayerResponse`. Its updates are the very bytes that `WatchGame` sends."""
        parts = []
        async for revision in paced(news.revisions):
            viewer = eyes("own", revision.table, player)(revision.table)
            parts.append(await self._updates.update(revision, viewer, language))
        if news.games or news.gone or not parts:
            rest = pb.WatchPlayerResponse(
                gone_game_ids=news.gone, whole=news.whole, player_changed=news.player_changed
            )
            outlines = {latest.game_id: latest.table.outline for latest in news.games}
            changes = await self._changes.of(outlines)
            names = await self._directory.names({one for o in outlines.values() for one in o.named})
            rest.games.extend(
                [
                    _own(one, player, names, changes.get(one.game_id))
                    async for one in paced(news.games)
                ]
            )
            if news.whole or not news:
                rest.heartbeat.time.CopyFrom(timestamp(self._now()))
            parts.append(rest.SerializeToString())
        return b"".join(parts)


def _entry(
    milestone: GameMilestone, names: PlayerNames, changes: Changes | None
) -> pb.WatchFeedResponse:
    entry = pb.FeedEntry(
        position=milestone.position,
        kind=pb.FeedKind.Value(f"FEED_KIND_{milestone.kind.upper()}"),
        game=to_game(milestone.game_id, milestone.outline, names, changes=changes),
        time=timestamp(milestone.at),
    )
    return pb.WatchFeedResponse(entry=entry)


def _own(
    latest: GameRevision, player: str, names: PlayerNames, changes: Changes | None
) -> pb.PlayerGame:
    table, outline = latest.table, latest.table.outline
    mine = outline.player_at(table.waiting_on) == player
    declined = {one for one, _ in table.declined} - outline.named if table.state is None else ()
    return pb.PlayerGame(
        game=to_game(latest.game_id, outline, names, table.waiting_on, changes),
        seat=outline.seat_of(player),
        my_move=mine,
        deadline=timestamp(table.deadline) if mine and table.timed and table.deadline else None,
        revision=table.revision,
        invited=player not in outline.members,
        declined_ids=sorted(declined),
    )
