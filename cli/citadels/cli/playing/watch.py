"""`citadels watch`"""

from typing import Annotated

import typer

from citadels.cli.errors import CommandError
from citadels.cli.options import GameName, Json, number_option
from citadels.cli.session import Session, client_command, find_game
from citadels.cli.terminal.chances import chances_line
from citadels.cli.terminal.screen import Screen, say
from citadels.cli.terminal.talk import show_message
from citadels.client import Client
from citadels.v1.chat_pb2 import ChatMessage
from citadels.v1.table_pb2 import Update


@client_command
async def watch(
    session: Session,
    game: GameName,
    start: Annotated[
        int, number_option("Begin at this revision.", "--from", show_default="the latest")
    ] = 0,
    spectator: Annotated[
        bool, typer.Option("--spectator", help="Show only what is public, even if you have a seat.")
    ] = False,
    chances: Annotated[
        bool, typer.Option("--chances", help="Show who is likely to win, by public knowledge.")
    ] = False,
    json: Json = False,
) -> None:
    """Follow a game live, to its end."""
    if chances and json:
        raise CommandError("Give only one of --chances and --json.")
    async with session.as_player_if_known() as client:
        found = await find_game(client, game)
        screen = Screen(await client.get_catalog(), as_json=json)
        judged = 0

        async def hear(message: ChatMessage) -> None:
            show_message(message, found.update.game, screen)

        async for update in client.watch_game(
            found.update.game_id,
            invite_code=found.invite_code,
            after_revision=start - 1 if start else None,
            perspective="spectator" if spectator else None,
            on_chat=None if json else hear,
        ):
            screen.show(update)
            if chances and update.HasField("view") and update.revision > judged:
                judged = await _show_chances(client, update, found.invite_code, screen)


async def _show_chances(client: Client, update: Update, invite_code: str, screen: Screen) -> int:
    """Says them unless the game has moved on. Returns the revision up to which not to ask again."""
    now = await client.get_chances(update.game_id, invite_code=invite_code)
    if now.revision > update.revision:
        return now.revision - 1
    names = [seat.label or str(seat.seat) for seat in update.game.seats]
    say(screen.words["chances"].format(chances=chances_line(now.chances, names)), "cyan")
    return now.revision
