"""`citadels watch`"""

from typing import Annotated

import typer

from citadels.cli.options import GameName, Json, number_option
from citadels.cli.session import Session, client_command, find_game
from citadels.cli.terminal.screen import Screen
from citadels.cli.terminal.talk import show_message
from citadels.v1.chat_pb2 import ChatMessage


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
    json: Json = False,
) -> None:
    """Follow a game live, to its end."""
    async with session.visit() as client:
        found = await find_game(client, game)
        screen = Screen(await client.get_catalog(), as_json=json)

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
