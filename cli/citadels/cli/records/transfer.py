"""`citadels export` and `citadels import`"""

import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from citadels.cli.files import read_all, write_whole
from citadels.cli.options import OptionalGameName, position_option
from citadels.cli.session import Session, client_command, find_game
from citadels.cli.terminal.screen import note, say
from citadels.client import CitadelsError, Client
from citadels.v1.feed_pb2 import FEED_KIND_ENDED

# The game was pruned, perhaps with a new one under its id since, or is damaged.
_NO_RECORD = "GAME_NOT_FOUND", "GAME_NOT_ENDED", "GAME_UNREADABLE"


@client_command
async def export(
    session: Session,
    game: OptionalGameName = None,
    after: Annotated[
        int | None, position_option("Take all public games that ended past it in the feed.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The folder for those.", file_okay=False, metavar="DIR")
    ] = None,
) -> None:
    """Write an ended game's record to standard output, or many games' to a folder.

    With `--out`, it prints the position to give as `--after` the next time.
    """
    if out is not None and game is None:
        async with session.client() as client:
            await _export_all(client, after or 0, out)
        return
    if game is None or after is not None or out is not None:
        raise typer.BadParameter("Give either a GAME, or --out DIR with any --after POSITION.")
    async with session.as_player_if_known() as client:
        found = await find_game(client, game)
        record = await client.export_game(found.update.game_id, invite_code=found.invite_code)
    sys.stdout.buffer.write(record)
    sys.stdout.buffer.flush()


async def _export_all(client: Client, position: int, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)  # noqa: ASYNC240
    written = 0
    async for entry in client.watch_feed(position, follow=False):
        position = entry.position
        if entry.kind != FEED_KIND_ENDED or not entry.game.seed:  # no seed: it never started
            continue
        try:
            record = await client.export_game(entry.game.id)
        except CitadelsError as error:
            if error.reason not in _NO_RECORD:
                raise
            note(f"Skipped {entry.game.id}. {error.message}")
            continue
        write_whole(folder / f"{quote(entry.game.id, safe='')}.jsonl", record)
        written += 1
    note(f"Records written: {written}.")
    say(str(position))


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
    async with session.as_player_if_known() as client:
        await session.sign_up(client, None)
        imported = await client.import_game(record, private=private)
    say(imported.game.id)
    if imported.invite_code:
        note(f"It is private. Its invite code is {imported.invite_code}.")
