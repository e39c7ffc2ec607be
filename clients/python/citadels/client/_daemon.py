"""Plays all of one player's games on one stream."""

import asyncio
import logging
import secrets
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial
from time import monotonic

from grpc import StatusCode

from citadels.client._client import Client
from citadels.client._error import CitadelsError
from citadels.client._line_of_play import LineOfPlay
from citadels.v1.board_pb2 import Move
from citadels.v1.feed_pb2 import (
    PLAYER_UPDATES_FROM_START,
    PLAYER_UPDATES_MY_MOVES,
    PlayerGame,
    WatchPlayerResponse,
)
from citadels.v1.table_pb2 import GAME_STATE_OPEN, Game, Update

log = logging.getLogger("citadels.client")

# The move came too late, or the server was restored. The stream says how the game goes on.
_TOO_LATE = "PROMPT_CLOSED", "SEAT_HELD", "RESIGNED", "GAME_ENDED", "HISTORY_LOST"
_RETRY_SECONDS = 1
_PATIENCE_SECONDS = 300  # for a table to start, when its place is needed
_HOSTS_SHARE = 3  # how many of one host's tables get that patience


class Strategy(ABC):
    """Plays one seat of one game. Its methods share the event loop, so they must not block it."""

    async def observe(self, update: Update) -> None:  # noqa: B027
        """Is given the game's updates in order, but for undone moves, if the daemon `observes`."""

    @abstractmethod
    async def choose(self, update: Update) -> Move | str:
        """The answer to the update's prompt: a move with its blank filled, or its notation."""


class _Seat:
    """What the stream has sent for one game, until that game's task deals with it."""

    def __init__(self) -> None:
        self.own = PlayerGame()
        self.updates: deque[Update] = deque()
        self.changed = asyncio.Event()
        self.answered = 0  # the revision of the last update whose prompt was answered
        self.gone = False
        self.failed = False
        self.taken_at = monotonic()


class Daemon:
    """Plays every game of the client's player, and accepts invitations and rematches.

    It waits out any outage. A strategy that raises, or makes an illegal move, leaves that one game
    to the server's bot. When the daemon stops it keeps its seats, for the next one to take up.

    Args:
        client: A client with a token.
        strategy: Makes a new `Strategy` for each game. Its class will do.
        observes: Whether strategies are shown every update, which costs more than only their own.
        max_games: The most unfinished games. Further offers wait. To make room, it leaves a table
            that has not started in 5 minutes, or sooner if that host keeps it at more than 3.
        seek: Looks for one game and returns it once it has started, such as
            `partial(citadels.client.seek, client)`. It is called whenever there is room for one.
    """

    def __init__(
        self,
        client: Client,
        strategy: Callable[[], Strategy],
        *,
        observes: bool = False,
        max_games: int = 200,
        seek: Callable[[], Awaitable[Game]] | None = None,
    ) -> None:
        self.client = client
        self._strategy = strategy
        self._observes = observes
        self._max_games = max_games
        self._seek = seek
        self._seats: dict[str, _Seat] = {}
        self._offers: dict[str, Game] = {}
        self._changed = asyncio.Event()
        self._only_game = ""
        self._stream = client.play()

    async def run(self) -> None:
        """Plays until it is cancelled. Raises `CitadelsError` if the token is refused."""
        await self.client.get_player()  # a wrong address fails at once
        await _retrying(self._follow)

    async def play(self, game_id: str) -> None:
        """Plays one of the player's games to its end, and leaves the others and offers alone."""
        self._only_game = game_id
        await self.run()

    async def accept(self, game: Game) -> None:
        """Answers an offer. Override it to choose among them, and `decline_invitation` the rest."""
        await self.client.join_game(game.id, entropy=secrets.token_hex(16))

    def ended(self, own: PlayerGame) -> None:
        """Is called once for each game that ends. It does nothing unless overridden."""

    def failed(self, game_id: str, error: Exception) -> None:
        """Is called before a game is left, and logs why."""
        log.error("Leaving the game %s.", game_id, exc_info=error)

    async def _follow(self) -> None:
        """Reads the stream, and never waits for a strategy."""
        self._seats, self._offers = {}, {}
        updates = PLAYER_UPDATES_FROM_START if self._observes else PLAYER_UPDATES_MY_MOVES
        self._stream = self.client.play(updates)
        try:
            async with asyncio.TaskGroup() as tasks:
                if not self._only_game:
                    tasks.create_task(self._accept_offers())
                    if self._seek:
                        tasks.create_task(self._seek_games(self._seek))
                async with aclosing(self._stream.news()) as stream:
                    async for news in stream:
                        self._hand_out(news, tasks)
                        if self._only_game and self._only_game not in self._seats:
                            break
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

    def _hand_out(self, news: WatchPlayerResponse, tasks: asyncio.TaskGroup) -> None:
        def wake(game_id: str) -> _Seat:
            if self._only_game not in ("", game_id):
                return _Seat()  # no task reads this one
            if game_id not in self._seats:
                self._seats[game_id] = _Seat()
                tasks.create_task(self._attend(game_id, self._seats[game_id]))
            self._seats[game_id].changed.set()
            return self._seats[game_id]

        if news.whole:  # a server that was restored may have lost an answer, and a repeat is safe
            for seat in self._seats.values():
                seat.answered = 0
        for update in news.updates:
            if not (seat := wake(update.game_id)).failed:
                seat.updates.append(update)
        for own in news.games:
            self._offers.pop(own.game.id, None)
            if own.invited:
                self._offers[own.game.id] = own.game
            else:
                wake(own.game.id).own = own
            if own.game.end_reason:
                self._seats.pop(own.game.id, None)
        for game_id in news.gone_game_ids:
            self._offers.pop(game_id, None)
            if game_id in self._seats:
                wake(game_id).gone = True
                del self._seats[game_id]
        self._changed.set()

    async def _accept_offers(self) -> None:
        while True:
            self._changed.clear()
            game = self._next_offer()
            if game and await self._find_room(game.host_id):
                await self._take_offer(game)
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(_RETRY_SECONDS if game else None):
                    await self._changed.wait()

    def _next_offer(self) -> Game | None:
        """The oldest offer of the host with whom it has the fewest games."""
        if not self._offers:
            return None
        hosts = Counter(seat.own.game.host_id for seat in self._seats.values())
        return min(self._offers.values(), key=lambda game: hosts[game.host_id])

    async def _take_offer(self, game: Game) -> None:
        self._offers.pop(game.id, None)
        try:
            await _retrying(partial(self.accept, game))
        except CitadelsError as error:
            log.warning("Could not join the game %s. %s", game.id, error.message)
        await self._wait_until_shown(game.id)

    async def _find_room(self, host: str = "") -> bool:
        """Whether there is room for this host's game. If not, it leaves a table that is stuck."""
        if len(self._seats) < self._max_games:
            return True
        waiting = [seat for seat in self._seats.values() if _waits_for_host(seat.own)]
        hosts = Counter(seat.own.game.host_id for seat in waiting)
        for seat in waiting:
            game = seat.own.game
            crowds = hosts[game.host_id] > _HOSTS_SHARE > hosts[host]
            if crowds or monotonic() - seat.taken_at > _PATIENCE_SECONDS:
                with suppress(CitadelsError):
                    await self.client.leave_game(game.id, unless_started=True)
                break
        return False

    async def _seek_games(self, seek: Callable[[], Awaitable[Game]]) -> None:
        while True:
            # The pause lets the stream show the games that it has, so that they count.
            await asyncio.sleep(_RETRY_SECONDS)
            if await self._find_room():
                try:
                    await _retrying(seek)
                except CitadelsError as error:
                    if error.reason != "TOO_MANY_GAMES":
                        raise

    async def _wait_until_shown(self, game_id: str) -> None:
        """Gives the stream a moment to show a game just joined, so that it counts as one."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_RETRY_SECONDS):
                while game_id not in self._seats:
                    self._changed.clear()
                    await self._changed.wait()

    async def _attend(self, game_id: str, seat: _Seat) -> None:
        try:
            await self._play(game_id, seat)
        except Exception as error:
            seat.failed = True
            self.failed(game_id, error)
            with suppress(CitadelsError):
                await _retrying(partial(self.client.leave_game, game_id))
        while not (seat.gone or seat.own.game.end_reason):
            seat.changed.clear()
            await seat.changed.wait()
        if not seat.gone:
            self.ended(seat.own)

    async def _play(self, game_id: str, seat: _Seat) -> None:
        strategy, line, latest, reclaimed = self._strategy(), LineOfPlay(), Update(), 0
        while await seat.changed.wait() and not seat.gone:
            seat.changed.clear()
            while seat.updates:
                update = seat.updates.popleft()
                if update.revision <= latest.revision:  # the server was restored from a backup
                    strategy, line, seat.answered = self._strategy(), LineOfPlay(), 0
                for standing in line.add(update) if self._observes else ():
                    await strategy.observe(standing)
                latest = update
            own, prompt = seat.own, latest.view.prompt
            if own.game.end_reason:
                return
            try:
                if _is_held(own) and own.revision != reclaimed:
                    reclaimed = own.revision
                    await _retrying(partial(self.client.join_game, game_id))
                elif prompt.offers and latest.revision >= max(own.revision, seat.answered + 1):
                    move = await strategy.choose(latest)
                    await _retrying(partial(self._stream.make_move, latest, move))
                    seat.answered = latest.revision
            except CitadelsError as error:
                if error.reason not in _TOO_LATE:
                    raise
                seat.answered = latest.revision


def _waits_for_host(own: PlayerGame) -> bool:
    """Whether it sits at someone else's table, which has not started."""
    game = own.game
    if game.state != GAME_STATE_OPEN or not own.seat:
        return False
    return game.host_id not in ("", game.seats[own.seat - 1].player_id)


def _is_held(own: PlayerGame) -> bool:
    seat = own.game.seats[own.seat - 1] if own.seat else None
    return bool(seat and seat.bot and not seat.resigned)


async def _retrying(call: Callable[[], Awaitable[object]]) -> None:
    """Repeats a call for as long as the server is away or too busy."""
    while True:
        try:
            await call()
            return
        except CitadelsError as error:
            if error.retry_after is None and error.code is not StatusCode.UNAVAILABLE:
                raise
            await asyncio.sleep(error.retry_after or _RETRY_SECONDS)
