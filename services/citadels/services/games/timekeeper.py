"""Acts for a game when its due time comes: moves its bots, runs out its clocks."""

import asyncio
from collections.abc import Awaitable

from citadels.eventstore import EventStore, Unavailable
from citadels.services.games import lists
from citadels.services.games.bot_moves import (
    LEAD,
    Thinking,
    has_thinker,
    quick_move,
    thinker_to_move,
)
from citadels.services.games.registry import Games
from citadels.services.runtime.background import Background
from citadels.services.runtime.fairness import FairQueue, Party
from citadels.services.runtime.heartbeat import DatabaseHeartbeat
from citadels.services.runtime.limits import BOT_MOVES
from citadels.services.runtime.logs import log_fault
from citadels.services.runtime.topics import Hint, HintTopics
from citadels.tables import clock
from citadels.tables.change import Change
from citadels.tables.play import make_move
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table

POLL_SECONDS = 0.5
_HEAD_START = 500  # ms for the node that stored a due time, which has the game in memory
_HORIZON = 600_000  # ms, past which the poll alone will do
_RETRY = 60_000  # ms, for a game that failed
_STANDBY = 2000  # ms after another node's event, before this one looks after a thinking bot
_BATCH = 200


class Timekeeper:
    """Sets a timer for each game that this node changes, and polls for any that a timer missed."""

    def __init__(
        self,
        games: Games,
        store: EventStore,
        thinking: Thinking,
        hints: HintTopics,
        heartbeat: DatabaseHeartbeat,
        background: Background,
    ) -> None:
        self._games = games
        self._store = store
        self._thinking = thinking
        self._heartbeat = heartbeat
        self._background = background
        self._turns = FairQueue(BOT_MOVES)
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._thinking_about: set[tuple[str, int]] = set()  # games, with their prompts' revisions
        games.committed.subscribe(lambda new: self._plan(new.game_id, new.table, new.due))
        hints.games.subscribe(self._stand_by)
        hints.reconnected.subscribe(lambda _: self._stand_by_all())

    async def poll(self) -> None:
        """Acts for the games that no node's timer has."""
        overdue = await self._store.due(self._games.now() - _HEAD_START, _BATCH)
        outcomes = await asyncio.gather(
            *[self._fire(game_id, overdue=True) for game_id in overdue], return_exceptions=True
        )
        if len(overdue) == _BATCH and not any(outcomes):
            self._background.start(self.poll())

    def _plan(self, game_id: str, table: Table, due: int | None) -> None:
        self._schedule(game_id, due - LEAD if due and thinker_to_move(table) else due)

    def _stand_by(self, hint: Hint) -> None:
        """The other node may be of a release that lacks the thinking bots."""
        game = self._games.live.get(hint.key)
        if game is None or game.table.ended or not has_thinker(game.table):
            return
        # A call may have read the event before its hint came.
        if hint.revision > game.table.revision or game.id not in self._timers:
            self._schedule(game.id, self._games.now() + _STANDBY)

    def _stand_by_all(self) -> None:
        """Any game's hint may have been missed."""
        for game_id in list(self._games.live):
            self._stand_by(Hint(game_id, 0))

    def _schedule(self, game_id: str, due: int | None) -> None:
        if timer := self._timers.pop(game_id, None):
            timer.cancel()
        if due is not None and (wait := due - self._games.now()) < _HORIZON:
            seconds = (wait + 2) / 1000 if wait > 0 else 0  # timers round to a millisecond
            loop = asyncio.get_running_loop()
            self._timers[game_id] = loop.call_later(seconds, self._ring, game_id)

    def _ring(self, game_id: str) -> None:
        del self._timers[game_id]
        self._background.start(self._fire(game_id, overdue=False))

    async def _fire(self, game_id: str, *, overdue: bool) -> None:
        await self._guard(game_id, self._act(game_id, overdue=overdue))

    async def _guard(self, game_id: str, work: Awaitable[None]) -> None:
        try:
            await work
        except Unavailable:
            raise
        except Exception as error:
            if isinstance(error, Refusal) and error.reason == "DATABASE_WENT_BACK":
                return  # the poll finds what is due now
            log_fault("game cannot go on", error, game=game_id)
            await self._store.postpone(game_id, self._games.now() + _RETRY)

    async def _act(self, game_id: str, *, overdue: bool) -> None:
        timing, acted = self._games.timing, False

        def act(change: Change) -> None:
            nonlocal acted
            if not (thinker_to_move(change.table) or self._may_be_outage(change.table)):
                clock.act(change, timing, self._heartbeat.outages, quick_move)
            acted = bool(change.added)

        with await self._turns.enter(self._party(game_id)):
            table = (await self._games.change(game_id, act)).table
        if acted:
            return
        due = clock.due(table, timing)
        thinks = thinker_to_move(table)
        if due is not None and thinks and due - LEAD <= self._games.now():
            await self._start_thinking(game_id, table, due)
        elif due is not None and due <= self._games.now():
            await self._heartbeat.beat()
            self._schedule(game_id, due)
        elif overdue:  # the due time may have been stored under other settings
            await self._store.reproject(game_id, table.revision, due, lists.listing(table))
        elif thinks:
            self._plan(game_id, table, due)

    async def _start_thinking(self, game_id: str, table: Table, due: int) -> None:
        prompt = game_id, table.prompt_revision
        claimed = await self._thinking.claim(game_id, table, due)
        if claimed and prompt not in self._thinking_about:
            self._thinking_about.add(prompt)
            self._background.start(self._think(game_id, table, due))

    async def _think(self, game_id: str, table: Table, due: int) -> None:
        try:
            await self._guard(game_id, self._move_thinker(game_id, table, due))
        finally:
            self._thinking_about.discard((game_id, table.prompt_revision))

    async def _move_thinker(self, game_id: str, asked: Table, due: int) -> None:
        """Thinks without the game's lock, and moves only if the same prompt is still the bot's."""
        party = self._party(game_id)
        move = await self._thinking.move(game_id, asked, due, party)

        def answer(change: Change) -> None:
            table = change.table
            prompt = table.prompt_revision, table.prompt_at
            if prompt == (asked.prompt_revision, asked.prompt_at) and clock.bot_to_move(table):
                make_move(change, move, "bot", clock.bot_to_move(table))

        with await self._turns.enter(party):
            await self._games.change(game_id, answer)

    def _party(self, game_id: str) -> Party:
        """Who made the game. One that nobody made, or that is not in memory, stands alone."""
        game = self._games.live.get(game_id)
        if game is None or not game.table.created.address:
            return Party(game_id)
        return Party(game.table.created.address, game.table.created.host)

    def _may_be_outage(self, table: Table) -> bool:
        """Whether a player's time may have run out in an outage that this node has not heard of."""
        due = None if clock.bot_to_move(table) else clock.due(table, self._games.timing)
        return due is not None and due > self._heartbeat.known_until
