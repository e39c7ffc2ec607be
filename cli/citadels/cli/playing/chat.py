"""`citadels chat`"""

from typing import Annotated

import typer

from citadels.cli.options import GameName, Json
from citadels.cli.session import Session, client_command, find_game
from citadels.cli.terminal.screen import Screen, print_json
from citadels.cli.terminal.talk import show_message


@client_command
async def chat(
    session: Session,
    game: GameName,
    text: Annotated[str, typer.Argument(help="Something to say first.", show_default=False)] = "",
    json: Json = False,
) -> None:
    """Show a game's chat, or say something in it, as a player or a spectator."""
    async with session.as_player_if_known() as client:
        found = await find_game(client, game)
        game_id, code = found.update.game_id, found.invite_code
        if text:
            session.require_player(client)
            await client.say(game_id, text, invite_code=code)
        screen = Screen(await client.get_catalog())
        for message in (await client.list_messages(game_id, invite_code=code)).messages:
            if json:
                print_json(message)
            else:
                show_message(message, found.update.game, screen)
