"""`citadels export` and `citadels import`"""

import sys
from typing import Annotated

import typer

from citadels.cli.files import read_all
from citadels.cli.options import GameName
from citadels.cli.session import Session, client_command, find_game
from citadels.cli.terminal.screen import note, say


@client_command
async def export(session: Session, game: GameName) -> None:
    """Write an ended game's record to standard output."""
    async with session.visit() as client:
        found = await find_game(client, game)
        record = await client.export_game(found.update.game_id, invite_code=found.invite_code)
    sys.stdout.buffer.write(record)
    sys.stdout.buffer.flush()


@client_command
async def import_(
    session: Session,
    file: Annotated[
        typer.FileBinaryRead, typer.Argument(help="A record, or - for standard input.")
    ],
    private: Annotated[
        bool, typer.Option("--private", help="Hide it from those without its invite code.")
    ] = False,
) -> None:
    """Store a record on the server, and print the new game's id."""
    record = read_all(file)
    async with session.visit() as client:
        await session.sign_up(client, None)
        imported = await client.import_game(record, private=private)
    say(imported.game.id)
    if imported.invite_code:
        note(f"It is private. Its invite code is {imported.invite_code}.")
