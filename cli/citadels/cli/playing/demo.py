"""`citadels demo`"""

import asyncio
import sys
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import Annotated

from google.protobuf.duration_pb2 import Duration

from citadels.bots import load
from citadels.cli import options
from citadels.cli.bots.strategy import play_seat
from citadels.cli.errors import CommandError
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.screen import Screen, say
from citadels.client import Client
from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import TableOptions

_NAMES = "Ada", "Basil", "Clara", "Denis", "Edith", "Felix", "Greta", "Hugo"
_READABLE_PACE = 0.1


@client_command
async def demo(
    session: Session,
    edition: options.Edition = "",
    players: options.Players = 0,
    preset: options.Preset = "",
    seed: options.Seed = "",
    pace: Annotated[
        Duration | None,
        options.time_option("The wait before each move.", show_default="0.1, or 0 when piped"),
    ] = None,
    json: options.Json = False,
) -> None:
    """Play a game between bots, show it, and check its replay.

    Each seat is a gRPC client. Without `--server` it starts a server and database of its own.
    """
    usual_pace = _READABLE_PACE if sys.stdout.isatty() else 0
    wait = usual_pace if pace is None else pace.ToTimedelta().total_seconds()
    async with AsyncExitStack() as stack:
        if session.server is None:
            from citadels.cli.operating.serve import temporary_server

            address = await stack.enter_async_context(temporary_server())
            session = replace(session, server=address, tls=False, ca_file=None)
        spectator = await stack.enter_async_context(session.client())
        seats = [await stack.enter_async_context(session.client()) for _ in _NAMES]
        setup = Setup(edition=edition, seats=players, preset=preset)
        game_id, seats = await _gather(seats, setup, seed)

        screen, seen = Screen(await spectator.get_catalog(), as_json=json), []
        async with asyncio.TaskGroup() as group:
            for number, client in enumerate(seats, 1):
                bot = load("greedy", f"{seed} {number}" if seed else None)
                group.create_task(play_seat(client, game_id, bot, pace=wait))
            async for update in spectator.watch_game(game_id, after_revision=0):
                # The table was gathered before we looked, so the seats are drawn only once.
                if json or update.HasField("view"):
                    screen.show(update)
                seen.append(update)

        if [update async for update in spectator.replay_game(game_id)] != seen:
            raise CommandError(f"The replay of game {game_id} differs from what was shown live.")
        if not json:
            say(f"Replayed game {game_id} from the store: all {len(seen)} updates match.", "green")


async def _gather(clients: list[Client], setup: Setup, seed: str) -> tuple[str, list[Client]]:
    """Makes a full table, and returns its id and the clients that found a seat."""
    host = clients[0]
    await host.create_player(_NAMES[0], program=True)
    game = (await host.create_game(setup, TableOptions(), seed=seed)).game
    for number in range(1, len(game.seats)):
        await clients[number].create_player(_NAMES[number], program=True)
        await clients[number].join_game(game.id)
    await host.start_game(game.id)
    return game.id, clients[: len(game.seats)]
