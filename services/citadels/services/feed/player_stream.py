"""All of one player's games on one stream."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from cachetools import TTLCache

from citadels.services.feed.memberships import Memberships
from citadels.services.games.folding import Unreadable
from citadels.services.games.history import HistoryReader
from citadels.services.games.live import GameRevision, LiveGame, Notice, Watcher
from citadels.services.games.registry import Games
from citadels.services.games.rewinds import Known, went_back
from citadels.services.games.streams import Streams
from citadels.services.players.caller import Caller
from citadels.tables.refusal import Refusal

_MOST_KNOWN = 1000
_MOST_ENDS, _ENDS_SECONDS = 10_000, 120  # remembered, since a sweep tells of each once more
_MOST_REVISIONS = 16  # in one message, which a stream that is not read holds
_LOADS_AT_ONCE = 3  # which leaves connections to the database for others
_MANY_GAMES, _PAUSE = 10, 0.005  # with many games, a pause lets each message carry more


class Carrying(Enum):
    """Which revisions a stream carries."""

    NONE = auto()
    MY_MOVES = auto()
    FROM_NOW = auto()
    FROM_START = auto()


@dataclass(slots=True)
class News:
    """The content of one message. An empty one is a heartbeat."""

    revisions: list[GameRevision] = field(default_factory=list)
    games: list[GameRevision] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    whole: bool = False
    player_changed: bool = False

    def __bool__(self) -> bool:
        return bool(self.revisions or self.games or self.gone)


class _Followed(Watcher):
    """One game on a player's stream. It wakes that stream, and has no reader of its own."""

    __slots__ = ("_on_change", "game", "told")

    def __init__(self, game: LiveGame, sent: int, on_change: Callable[["_Followed"], None]) -> None:
        super().__init__()
        self.game = game
        self.position = sent
        self.told: object = None  # what it was last told of the game as a whole
        self._on_change = on_change

    def wake(self) -> None:
        self._on_change(self)


class PlayerStreams:
    def __init__(
        self, games: Games, history: HistoryReader, memberships: Memberships, streams: Streams
    ) -> None:
        self._games = games
        self._history = history
        self._memberships = memberships
        self._streams = streams

    async def follow(
        self,
        caller: Caller,
        watcher: Watcher,
        carrying: Carrying,
        known: Mapping[str, Known | None],
    ) -> AsyncGenerator[News, None]:
        """The player's present games, and then what changes, for ever."""
        player = caller.require_player()
        if len(known) > _MOST_KNOWN:
            raise Refusal("TOO_LARGE", "too_many_known_games", limit=_MOST_KNOWN)
        told = caller.row
        own = _OwnGames(self._games, self._history, player, carrying, known, watcher)
        try:
            with self._memberships.listening(player, own.expect):
                own.expect(await self._memberships.games_of(player))
                own.expect(await self._memberships.among(player, known))
                await own.load()
                yield own.present()
                while True:
                    await self._streams.confirm(caller)
                    if caller.row != told:
                        told = caller.row
                        yield News(player_changed=True)
                    elif own.expected:
                        await own.load()
                    elif own.changed:
                        async for news in own.changes():
                            await self._streams.confirm(caller)
                            watcher.quiet_ticks = 0
                            yield news
                        if len(own.followed) >= _MANY_GAMES:
                            await asyncio.sleep(_PAUSE)
                    elif watcher.notices:
                        watcher.notices.clear()
                        yield News()
                    else:
                        await watcher.wait()
        finally:
            own.close()


class _OwnGames:
    """The games that one stream follows, and what its client has been told of each."""

    def __init__(
        self,
        games: Games,
        history: HistoryReader,
        player: str,
        carrying: Carrying,
        known: Mapping[str, Known | None],
        watcher: Watcher,
    ) -> None:
        self._games = games
        self._history = history
        self._player = player
        self._carrying = carrying
        self._known = dict(known)
        self._watcher = watcher
        self._opened_at = games.now()
        self._unreadable: set[str] = set()
        self._ends_told: TTLCache[str, None] = TTLCache(_MOST_ENDS, _ENDS_SECONDS)
        self.expected: set[str] = set()
        self.followed: dict[str, _Followed] = {}
        self.changed: dict[str, _Followed] = {}

    def expect(self, game_ids: set[str]) -> None:
        self.expected |= {one for one in game_ids - self._unreadable if one not in self._ends_told}
        self.expected -= self.followed.keys()
        if self.expected:
            self._watcher.wake()

    async def load(self) -> None:
        """Follows those of the expected games that are the player's."""
        while self.expected:
            some = [self.expected.pop() for _ in range(min(len(self.expected), _LOADS_AT_ONCE))]
            for game_id, game in zip(
                some, await asyncio.gather(*map(self._find, some)), strict=True
            ):
                self._follow(game_id, game)

    def present(self) -> News:
        """The first message, once the games are loaded."""
        news = News(gone=sorted(self._known.keys() - self.followed.keys()), whole=True)
        self._known.clear()
        for one in self.followed.values():
            table = one.game.table
            if not table.ended and self._player in table.outline.concerned:
                one.told = self._to_tell(one.game.latest)
                news.games.append(one.game.latest)
        return news

    async def changes(self) -> AsyncIterator[News]:
        """What has happened in the games that have changed."""
        changed, self.changed = self.changed, {}
        news = News()
        for one in changed.values():
            latest = one.game.latest
            outline = latest.table.outline
            if one.game.id not in self.followed:
                continue
            if one.game.dropped:
                raise went_back()
            if self._player in outline.members:
                async for revision in self._unsent(one, latest):
                    news.revisions.append(revision)
                    if len(news.revisions) == _MOST_REVISIONS:
                        yield news
                        news = News()
            elif self._player not in outline.concerned:
                self._drop(one)
                news.gone.append(one.game.id)
                continue
            if Notice.RENAMED in one.notices or one.told != self._to_tell(latest):
                one.notices.clear()
                one.told = self._to_tell(latest)
                news.games.append(latest)
            if latest.table.ended:
                self._ends_told[one.game.id] = None
                self._drop(one)
        if news:
            yield news

    def close(self) -> None:
        for one in self.followed.values():
            one.game.remove_watcher(one)

    async def _find(self, game_id: str) -> LiveGame | None:
        try:
            game = await self._games.find(game_id)
        except Unreadable:  # one bad game must not cost the player the others
            self._unreadable.add(game_id)
            return None
        if game and (known := self._known.get(game_id)):
            try:
                await self._history.require_known(game, known)
            except Refusal:
                self._known[game_id] = None
        return game

    def _follow(self, game_id: str, game: LiveGame | None) -> None:
        if game is None or game_id in self.followed or game_id in self._ends_told:
            return
        if self._player not in game.table.outline.concerned:
            return
        ended_at = game.table.outline.ended_at
        if ended_at and ended_at < self._opened_at and game_id not in self._known:
            return
        if known := self._known.get(game_id):
            sent = known.revision
        else:
            sent = 0 if self._carrying is Carrying.FROM_START else game.table.revision - 1
        one = self.followed[game_id] = _Followed(game, sent, self._note_change)
        game.add_watcher(one)
        self._note_change(one)

    def _note_change(self, one: _Followed) -> None:
        table = one.game.table
        if (
            self._carrying is Carrying.MY_MOVES
            and one.told is table.outline
            and table.outline.player_at(table.waiting_on) != self._player
            and not (one.notices or one.game.dropped)
        ):
            one.position = table.revision  # only another's move has come
            return
        self.changed[one.game.id] = one
        self._watcher.wake()

    def _drop(self, one: _Followed) -> None:
        del self.followed[one.game.id]
        one.game.remove_watcher(one)

    def _to_tell(self, latest: GameRevision) -> object:
        """A summary of the game. The client is sent the game again whenever this changes."""
        table = latest.table
        if self._carrying is not Carrying.NONE:
            return table.outline
        mine = table.outline.player_at(table.waiting_on) == self._player
        return table.outline, table.waiting_on, mine and table.deadline

    async def _unsent(self, one: _Followed, latest: GameRevision) -> AsyncIterator[GameRevision]:
        """The revisions to carry, up to the given one."""
        table = latest.table
        if self._carrying in (Carrying.NONE, Carrying.MY_MOVES):
            mine = table.outline.player_at(table.waiting_on) == self._player
            is_new, one.position = table.revision > one.position, max(table.revision, one.position)
            if self._carrying is Carrying.MY_MOVES and is_new and (mine or table.ended):
                yield latest
        while one.position < table.revision:
            if revision := one.game.revisions.after(one.position):
                one.position += 1
                yield revision
            else:
                async for revision in self._history.missed(one.game, one, table.revision):
                    yield revision
