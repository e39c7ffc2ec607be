"""A bot as a daemon's strategy, which is given the API's updates."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

from citadels import engine
from citadels.bots import Bot
from citadels.client import Client, Daemon, Strategy
from citadels.services.presenting.structs import to_message, to_struct
from citadels.v1.board_pb2 import Move
from citadels.v1.table_pb2 import Update

# More would take turns with the stream for Python's lock, and one would let a slow game stop all.
_THREADS = ThreadPoolExecutor(4)


class BotStrategy(Strategy):
    """A bot, which is made and thinks away from the event loop. It waits `pace` before a move."""

    def __init__(self, make: Callable[[], Bot], pace: float = 0) -> None:
        self._make = make
        self._pace = pace

    async def observe(self, update: Update) -> None:
        if update.facts and update.HasField("view"):  # an event of the game, not of its table
            await asyncio.wrap_future(_THREADS.submit(self._show, update))

    async def choose(self, update: Update) -> Move:
        await asyncio.sleep(self._pace)
        return await asyncio.wrap_future(_THREADS.submit(lambda: choose_move(self._bot, update)))

    @cached_property
    def _bot(self) -> Bot:
        return self._make()

    def _show(self, update: Update) -> None:
        facts = tuple(to_struct(fact, engine.SeenFact) for fact in update.facts)
        self._bot.observe(to_struct(update.view, engine.View), facts)


class _Strict(Daemon):
    def failed(self, game_id: str, error: Exception) -> None:
        raise error


async def play_seat(client: Client, game_id: str, bot: Bot, *, pace: float = 0) -> None:
    """Plays the client's seat until the game ends, and raises if the bot fails."""
    daemon = _Strict(client, lambda: BotStrategy(lambda: bot, pace), observes=bot.observes)
    await daemon.play(game_id)


def choose_move(bot: Bot, update: Update) -> Move:
    return to_message(bot.choose(to_struct(update.view, engine.View)), Move)
