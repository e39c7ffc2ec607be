"""`citadels replay`"""

import asyncio
from pathlib import Path
from typing import Annotated, Literal

import typer
from google.protobuf.duration_pb2 import Duration

from citadels.cli.errors import CommandError
from citadels.cli.files import names_a_file
from citadels.cli.options import Json, number_option, time_option
from citadels.cli.session import Session, client_command, find_game
from citadels.cli.terminal.keyboard import Keyboard
from citadels.cli.terminal.screen import Screen, say
from citadels.v1.table_pb2 import Update


@client_command
async def replay(
    session: Session,
    game: Annotated[
        str, typer.Argument(metavar="GAME|FILE", help="A game on the server, or a record.")
    ],
    seat: Annotated[int, number_option("As this seat saw it.")] = 0,
    spectator: Annotated[bool, typer.Option("--spectator", help="As a spectator saw it.")] = False,
    all_open: Annotated[bool, typer.Option("--open", help="With every card open.")] = False,
    start: Annotated[int, number_option("Begin at this revision.", "--from")] = 0,
    step: Annotated[bool, typer.Option("--step", help="Go forward and back by key.")] = False,
    pace: Annotated[Duration | None, time_option("Wait this long after each event.")] = None,
    json: Json = False,
) -> None:
    """Show a game again: through your own seat's eyes if you had one."""
    eyes: dict[int | Literal["spectator", "open"], bool] = {
        seat: seat > 0,
        "spectator": spectator,
        "open": all_open,
    }
    chosen = [perspective for perspective, asked in eyes.items() if asked]
    if len(chosen) > 1:
        raise CommandError("Give only one of --seat, --spectator and --open.")
    if step and json:
        raise CommandError("Give only one of --step and --json.")
    perspective = chosen[0] if chosen else None
    if names_a_file(game):
        from citadels.cli.records.offline import replay_file

        catalog, updates = replay_file(Path(game), perspective or "spectator", session.language_tag)
    else:
        async with session.as_player_if_known() as client:
            found = await find_game(client, game)
            catalog = await client.get_catalog()
            stream = client.replay_game(
                found.update.game_id, invite_code=found.invite_code, perspective=perspective
            )
            updates = [update async for update in stream]
    if start > len(updates):
        raise CommandError(f"The game has only {len(updates)} revisions.")
    screen = Screen(catalog, as_json=json)
    if step:
        await _step_through(screen, updates, max(start, 1))
        return
    for update in updates[max(start - 1, 0) :]:
        screen.show(update)
        await asyncio.sleep(pace.ToTimedelta().total_seconds() if pace else 0)


async def _step_through(screen: Screen, updates: list[Update], revision: int) -> None:
    keyboard, last = Keyboard(), len(updates)
    say(screen.words["step_keys"], "dim")
    while True:
        update = updates[revision - 1]
        screen.table(update)
        screen.log(update)
        line = await keyboard.ask(f"{revision}/{last}> ")
        match "q" if line is None else line.lower():
            case "q" | "quit":
                return
            case "" if revision == last:
                return
            case "":
                revision += 1
            case "b":
                revision = max(1, revision - 1)
            case "r":
                later = (each.revision for each in updates if each.view.round > update.view.round)
                revision = next(later, last)
            case number if number.isdecimal() and len(number) < 10:
                revision = min(max(1, int(number)), last)
            case _:
                say(screen.words["step_keys"], "red")
