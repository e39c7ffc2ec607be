"""Acts for a game when its due time comes: moves its bots, runs out its clocks."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from citadels.eventstore import EventStore, Unavailable
from citadels.services.games.bot_moves import Thinking, quick_move, thinker_to_move
from citadels.services.games.charges import Charges
from citadels.services.games.registry import Games
from citadels.services.games.reminders import Reminders, first_due
from citadels.services.runtime.background import Background
from citadels.services.runtime.fairness import FairQueue, Party, working_for
from citadels.services.runtime.heartbeat import DatabaseHeartbeat
from citadels.services.runtime.limits import BOT_MOVES
from citadels.services.runtime.logs import log_fault
from citadels.services.runtime.pool import JobFailed
from citadels.tables import clock
from citadels.tables.change import Change
from citadels.tables.play import make_move
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table

POLL_SECONDS = 0.5
_HEAD_START = 500  # ms for the node that stored a due time, which has the game in memory
_HORIZON = 600_000  # ms. A due time further off gets no timer, and is left to the poll
_RETRY = 60_000  # ms, for a game that failed
_LEAD = 1000  # ms before its due time, at most, that a bot starts to think
_CLAIM = 2500  # ms for which a claim outlasts the move's time, should its node die
_BATCH = 200


class Timekeeper:
    """Sets a timer for each game that this node changes, and polls for any that a timer missed."""

    def __init__(
        self,
        games: Games,
        store: EventStore,
        thinking: Thinking,
        charges: Charges,
        reminders: Reminders,
        heartbeat: DatabaseHeartbeat,
        background: Background,
    ) -> None:
        self._games = games
        self._store = store
        self._thinking = thinking
        self._charges = charges
        self._reminders = reminders
        self._heartbeat = heartbeat
        self._background = background
        self._turns = FairQueue(BOT_MOVES)
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._thinking_about: set[tuple[str, int]] = set()  # games, with their prompts' revisions
        games.committed.subscribe(lambda new: self._plan(new.game_id, new.table, new.due))

    async def poll(self) -> None:
        """Acts for the games that no node's timer has, until none is left."""
        while True:
            overdue = await self._store.due(self._games.now() - _HEAD_START, _BATCH)
            acts = [self._guard(game_id, partial(self._act, polled=True)) for game_id in overdue]
            if any(await asyncio.gather(*acts, return_exceptions=True)) or len(overdue) < _BATCH:
                return

    def _plan(self, game_id: str, table: Table, due: int | None) -> None:
        if timer := self._timers.pop(game_id, None):
            timer.cancel()
        if due is not None and (wait := _start(table, due) - self._games.now()) < _HORIZON:
            seconds = (wait + 2) / 1000 if wait > 0 else 0  # timers round to a millisecond
            loop = asyncio.get_running_loop()
            self._timers[game_id] = loop.call_later(seconds, self._ring, game_id)

    def _ring(self, game_id: str) -> None:
        del self._timers[game_id]
        self._background.start(self._guard(game_id, self._act))

    async def _guard(self, game_id: str, work: Callable[[str], Awaitable[None]]) -> None:
        try:
            await work(game_id)
        except Unavailable:
            raise
        except Exception as error:
            if isinstance(error, Refusal) and error.reason == "DATABASE_WENT_BACK":
                return  # the poll finds what is due now
            log_fault("game cannot go on", error, game=game_id)
            await self._store.postpone(game_id, self._games.now() + _RETRY)

    async def _act(self, game_id: str, *, polled: bool = False) -> None:
        """Does what is due. That stores one append, or else one claim, or else nothing."""
        timing, acted = self._games.timing, False

        def act(change: Change) -> None:
            nonlocal acted
            if not (thinker_to_move(change.table) or self._may_be_outage(change.table)):
                clock.act(change, timing, self._heartbeat.outages, quick_move)
            acted = bool(change.added)

        with await self._turns.enter(await self._payer(game_id)):
            table = (await self._games.change(game_id, act)).table
        if acted:
            return
        due, now = clock.due(table, timing), self._games.now()
        if due is None or _start(table, due) > now:
            if (first := first_due(table, timing)) is not None and first <= now:
                await self._remind(game_id, table, due)
            elif polled:  # it changes a row only if the due time was stored under other settings
                await self._store.reschedule(game_id, table.revision, now - _HEAD_START, first)
        elif thinker_to_move(table):
            await self._start_thinking(game_id, table, due)
        else:
            await self._heartbeat.beat()
            await self._act(game_id, polled=polled)

    async def _remind(self, game_id: str, table: Table, due: int | None) -> None:
        """The stored due time moves on only afterwards, so that a crash loses no reminder."""
        for listener in self._reminders.listeners:
            await listener(game_id, table)
        await self._store.reschedule(game_id, table.revision, self._games.now(), due)
        if game_id not in self._timers:  # a move meanwhile has set its own
            self._plan(game_id, table, due)

    async def _start_thinking(self, game_id: str, table: Table, due: int) -> None:
        """Claims the move by putting off the stored due time, so that other nodes leave it alone.

        If the answer is late the claim lapses, and the next one lasts about twice as long.
        """
        now, prompt = self._games.now(), (game_id, table.prompt_revision)
        wait = max(due - now, self._thinking.think_time)
        until = now + wait + max(_CLAIM, min(now - due, _RETRY))
        claimed = await self._store.reschedule(game_id, table.revision, max(due, now), until)
        if claimed and prompt not in self._thinking_about:
            self._thinking_about.add(prompt)
            think = partial(self._move_thinker, asked=table, wait=wait)
            self._background.start(self._guard(game_id, think))

    async def _move_thinker(self, game_id: str, asked: Table, wait: int) -> None:
        """Thinks without the game's lock, and moves only if the same prompt is still the bot's."""

        def answer(change: Change) -> None:
            table, bot = change.table, clock.bot_to_move(change.table)
            prompt = table.prompt_revision, table.prompt_at
            if bot and prompt == (asked.prompt_revision, asked.prompt_at):
                make_move(change, thought.move, "bot", bot, hurried=thought.hurried)

        party = await self._payer(game_id)
        try:
            with suppress(JobFailed):  # it is tried again when the claim lapses
                thought = await self._thinking.move(game_id, asked, wait, party)
                with await self._turns.enter(party):
                    await self._games.change(game_id, answer)
        finally:
            self._thinking_about.discard((game_id, asked.prompt_revision))

    async def _payer(self, game_id: str) -> Party:
        """Whose turns the game's bots take. A game that is not in memory stands alone."""
        game = self._games.live.get(game_id)
        if game is None:
            return Party(game_id)
        payer = await self._charges.payer(game.table.created.tournament or game_id)
        working_for.set(payer)
        return payer

    def _may_be_outage(self, table: Table) -> bool:
        """Whether a player's time may have run out in an outage that this node has not heard of."""
        due = None if clock.bot_to_move(table) else clock.due(table, self._games.timing)
        return due is not None and due > self._heartbeat.known_until


def _start(table: Table, due: int) -> int:
    """When the node must begin on what is due."""
    return due - _LEAD if thinker_to_move(table) else due
