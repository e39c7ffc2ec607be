"""`citadels bot --daemon`"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from urllib.parse import quote

from google.protobuf.duration_pb2 import Duration

from citadels.bots import load
from citadels.cli.bots.strategy import BotStrategy
from citadels.cli.session import Session, find_game
from citadels.cli.terminal.ratings import rating_change
from citadels.cli.terminal.screen import note, say
from citadels.client import Client, Daemon
from citadels.v1.feed_pb2 import PlayerGame
from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import EndReason, Game, TableOptions

Seek = Callable[[Client], Awaitable[Game]]

_FAILURES_IN_A_ROW = 3


class _Reporting(Daemon):
    """Says how each game ends. While its bot keeps failing, it seeks no more games to forfeit."""

    def __init__(self, client: Client, bot_name: str, max_games: int, seek: Seek | None) -> None:
        super().__init__(
            client,
            partial(BotStrategy, partial(load, bot_name)),
            observes=load(bot_name).observes,
            max_games=max_games,
            seek=partial(self._seek_unless_failing, seek) if seek else None,
        )
        self._failures = 0
        self._played_out = asyncio.Event()

    def ended(self, own: PlayerGame) -> None:
        say(f"{own.game.id}: {outcome(own)}.")
        if own.seat and own.game.results and not own.game.results[own.seat - 1].forfeit:
            self._failures = 0
            self._played_out.set()

    def failed(self, game_id: str, error: Exception) -> None:
        self._failures += 1
        note(f"{game_id}: left. {error}")

    async def _seek_unless_failing(self, seek: Seek) -> Game:
        if self._failures >= _FAILURES_IN_A_ROW:
            note(f"After {self._failures} failures in a row, it has stopped seeking games.")
            self._played_out.clear()
            await self._played_out.wait()
        return await seek(self.client)


def outcome(own: PlayerGame) -> str:
    game = own.game
    if not (own.seat and game.results):
        return str(EndReason.Name(game.end_reason).rpartition("_")[2].lower())
    result, change = game.results[own.seat - 1], rating_change(game, own.seat)
    words = f"place {result.place} of {len(game.results)}, with {result.score} points"
    return words + ", by forfeit" * result.forfeit + (change and f". Rating:{change}")


def challenge(levels: list[str], setup: Setup, time_limit: Duration | None, *, rated: bool) -> Seek:
    """Starts each game at once, with the next of the levels in every other seat."""
    opponents, seats = cycle(levels), setup.seats or 4

    async def start(client: Client) -> Game:
        options = TableOptions(
            bots=islice(opponents, seats - 1),
            start_when_full=True,
            bot_pace=Duration(),
            time_limit=time_limit or Duration(seconds=60),
            rated=rated,
        )
        return (await client.create_game(setup, options)).game

    return start


async def run_daemon(
    session: Session,
    bot_name: str,
    name: str | None,
    game: str | None,
    seat: int,
    max_games: int,
    seek: Seek | None,
) -> None:
    load(bot_name)  # a wrong name fails before it has a player
    if not session.token_file:  # never the user's own player, whose games it would play
        usual = session.tokens.path
        own = usual.with_name(f"{usual.name}.bot.{quote(name or bot_name, safe='')}")
        session = replace(session, token_file=own)
    async with session.as_player_if_known() as client:
        name = name if client.token else name or bot_name.split(":")[-1]
        await session.sign_up(client, name, program=True)
        if game is not None:
            found = await find_game(client, game)
            await client.join_game(found.update.game_id, invite_code=found.invite_code, seat=seat)
        player = await client.get_player()
        note(f"Playing as {player.name}, whose id is {player.id}. Ctrl-C stops it.")
        if not player.program:
            note("It is not marked as a program: `citadels player declare-program` does that.")
        await _Reporting(client, bot_name, max_games, seek).run()
