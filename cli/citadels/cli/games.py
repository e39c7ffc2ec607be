"""`citadels games`"""

from contextlib import aclosing
from datetime import datetime
from typing import Annotated, Literal

import typer

from citadels.cli.errors import CommandError
from citadels.cli.options import Json, number_option
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.screen import print_json, print_rows, say
from citadels.v1.table_pb2 import GAME_STATE_OPEN, EndReason, Game, GameState

_MARKS = {
    "private": "private",
    "imported": "imported",
    "chosen_seed": "chosen seed",
    "from_position": "from a position",
}


@client_command
async def games(
    session: Session,
    state: Annotated[
        Literal["open", "running", "ended"] | None, typer.Option(help="Only games in this state.")
    ] = None,
    mine: Annotated[bool, typer.Option("--mine", help="Only yours, private ones too.")] = False,
    limit: Annotated[int, number_option("The most to list, or 0 for all.", show_default=True)] = 20,
    json: Json = False,
) -> None:
    """List games, newest first."""
    found: list[Game] = []
    wanted = GameState.Value(f"GAME_STATE_{state or 'unspecified'}".upper())
    async with session.visit() as client:
        if mine and not client.token:
            raise CommandError("You have no player on this server yet: `citadels play` makes one.")
        async with aclosing(client.list_games(wanted, mine=mine)) as listed:
            async for game in listed:
                found.append(game)
                if len(found) == limit:
                    break
    if json:
        for game in found:
            print_json(game)
    elif found:
        print_rows([["Game", "Created", "Edition", "State", "Seats"], *map(_row, found)])
    else:
        say("No games.")


def _row(game: Game) -> list[str]:
    state = EndReason.Name(game.end_reason) if game.end_reason else GameState.Name(game.state)
    marks = [word for field, word in _MARKS.items() if getattr(game, field)]
    nameless = "(free)" if game.state == GAME_STATE_OPEN else "?"
    return [
        game.id,
        f"{datetime.fromtimestamp(game.create_time.seconds):%Y-%m-%d %H:%M}",
        game.setup.edition,
        ", ".join([state.rpartition("_")[2].lower(), *marks]),
        ", ".join(
            (each.label or each.name or nameless) + "★" * (each.seat in game.winners)
            for each in game.seats
        ),
    ]
