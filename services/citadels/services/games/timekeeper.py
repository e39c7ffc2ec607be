"""Acts for a game when its due time comes: moves its bots, runs out its clocks."""

import asyncio
import hmac

from citadels import bots, engine
from citadels.eventstore import EventStore, Unavailable
from citadels.services.games import lists
from citadels.services.games.registry import Games
from citadels.services.runtime.background import Background
from citadels.services.runtime.fairness import FairQueue, Party
from citadels.services.runtime.heartbeat import DatabaseHeartbeat
from citadels.services.runtime.logs import log_fault
from citadels.tables import clock
from citadels.tables.change import Change
from citadels.tables.table import Table

POLL_SECONDS = 0.5
_HEAD_START = 500  # ms for the node that stored a due time, which has the game in memory
_HORIZON = 600_000  # ms, past which the poll alone will do
_RETRY = 60_000  # ms, for a game that failed
_BATCH = 200


class Timekeeper:
    """Sets a timer for each game that this node changes, and polls for any that a timer missed."""

    def __init__(
        self, games: Games, store: EventStore, heartbeat: DatabaseHeartbeat, background: Background
    ) -> None:
        self._games = games
        self._store = store
        self._heartbeat = heartbeat
        self._background = background
        self._turns = FairQueue(each=3, address=8)  # bots at pace 0 would take the whole node
        self._timers: dict[str, asyncio.TimerHandle] = {}
        games.committed.subscribe(lambda commit: self._schedule(commit.game_id, commit.due))

    async def poll(self) -> None:
        """Acts for the games that no node's timer has."""
        overdue = await self._store.due(self._games.now() - _HEAD_START, _BATCH)
        outcomes = await asyncio.gather(
            *[self._fire(game_id, overdue=True) for game_id in overdue], return_exceptions=True
        )
        if len(overdue) == _BATCH and not any(outcomes):
            self._background.start(self.poll())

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
        try:
            await self._act(game_id, overdue=overdue)
        except Unavailable:
            raise
        except Exception as error:
            log_fault("game cannot go on", error, game=game_id)
            await self._store.postpone(game_id, self._games.now() + _RETRY)

    async def _act(self, game_id: str, *, overdue: bool) -> None:
        timing, acted = self._games.timing, False

        def act(change: Change) -> None:
            nonlocal acted
            if not self._may_be_outage(change.table):
                clock.act(change, timing, self._heartbeat.outages, _choose)
            acted = bool(change.added)

        with await self._turns.enter(self._party(game_id)):
            table = (await self._games.change(game_id, act)).table
        if acted:
            return
        due = clock.due(table, timing)
        if due is not None and due <= self._games.now():
            await self._heartbeat.beat()
            self._schedule(game_id, due)
        elif overdue:  # the due time may have been stored under other settings
            await self._store.reproject(game_id, table.revision, due, lists.listing(table))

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


def _choose(bot: str, table: Table) -> engine.Move:
    assert table.state is not None
    # From the secret key, so that no player can predict it and a chosen seed repeats a whole game.
    seed = hmac.digest(table.key, b"bot %d" % table.state.events, "sha256")
    view = engine.view(table.state, table.waiting_on)
    return bots.load(bot, int.from_bytes(seed[:8])).choose(view)
