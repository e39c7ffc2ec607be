"""`citadels bot`"""

import asyncio
import contextlib
from functools import partial
from typing import Annotated

import typer
from google.protobuf.duration_pb2 import Duration

from citadels.bots import BotError, load
from citadels.cli.bots.daemon import Seek, challenge, run_daemon
from citadels.cli.bots.strategy import play_seat
from citadels.cli.errors import CommandError
from citadels.cli.options import (
    Name,
    OptionalGameName,
    Players,
    Rated,
    as_timedelta,
    number_option,
    time_option,
)
from citadels.cli.session import Session, client_command, find_game
from citadels.cli.terminal.screen import Screen
from citadels.client import CitadelsError, Client
from citadels.client import seek as seek_game
from citadels.v1.setup_pb2 import Setup


@client_command
async def bot(
    session: Session,
    bot_name: Annotated[
        str,
        typer.Argument(
            metavar="NAME",
            help="random, greedy, easy, normal, hard, expert, or your own module:Class.",
        ),
    ],
    game: OptionalGameName = None,
    name: Name = None,
    seat: Annotated[int, number_option("The seat to take.")] = 0,
    daemon: Annotated[
        bool, typer.Option("--daemon", help="Play all of its games, and accept offers of more.")
    ] = False,
    max_games: Annotated[
        int,
        number_option("A daemon's most games at once.", show_default="200, or 4 with --against"),
    ] = 0,
    seek: Annotated[
        bool, typer.Option("--seek", help="Have a daemon look for games too, as play --find does.")
    ] = False,
    against: Annotated[
        str,
        typer.Option(
            metavar="LEVELS", help="Seek these of the server's bots, with commas, and never wait."
        ),
    ] = "",
    players: Players = 0,
    time_limit: Annotated[
        Duration | None, time_option("For each decision.", rich_help_panel="New game")
    ] = None,
    rated: Rated = False,
) -> None:
    """Seat a bot in a live game, as an ordinary client.

    It is a new player each time. With `--token-file` it is remembered, and can rejoin. A daemon
    is always remembered.
    """
    if seek and not daemon:
        raise CommandError("--seek needs --daemon.")
    if (against or players or time_limit or rated) and not seek:
        raise CommandError("--against, --players, --time-limit and --rated say what to --seek.")
    setup, levels = Setup(seats=players), against.replace(",", " ").split()
    seeking: Seek = (
        challenge(levels, setup, time_limit, rated=rated)
        if levels
        # It allows bots, since otherwise it would keep them from the people at its table.
        else partial(
            seek_game,
            setup=setup,
            time_limit=as_timedelta(time_limit),
            rated=rated,
            allow_bots=True,
        )
    )
    max_games = max_games or (4 if levels else 200)
    try:
        if daemon:
            await run_daemon(
                session, bot_name, name, game, seat, max_games, seeking if seek else None
            )
        elif game is None:
            raise typer.BadParameter("Name a GAME, or give --daemon.")
        else:
            await _play_one_game(session, bot_name, name, game, seat)
    except* BotError as errors:
        raise CommandError(str(errors.exceptions[0])) from None


async def _play_one_game(
    session: Session, bot_name: str, name: str | None, game: str, seat: int
) -> None:
    chooser = load(bot_name)
    async with session.as_player_if_known() if session.token_file else session.client() as client:
        found = await find_game(client, game)
        game_id = found.update.game_id
        name = name or bot_name.rpartition(":")[2]
        if session.token_file:
            await session.sign_up(client, name, program=True)
        else:
            await client.create_player(name, program=True)
        await client.join_game(game_id, invite_code=found.invite_code, seat=seat)
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(_show(client, game_id))
                await play_seat(client, game_id, chooser)
        except BaseException:
            # Otherwise the others would wait for a player who cannot come back.
            with contextlib.suppress(CitadelsError, TimeoutError):
                await asyncio.wait_for(client.leave_game(game_id), 2)
            raise


async def _show(client: Client, game_id: str) -> None:
    screen = Screen(await client.get_catalog())
    async for update in client.watch_game(game_id):
        screen.show(update)
