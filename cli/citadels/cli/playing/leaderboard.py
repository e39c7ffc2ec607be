"""`citadels leaderboard` and `citadels profile`"""

from contextlib import aclosing
from typing import Annotated

import typer

from citadels.cli.errors import CommandError
from citadels.cli.options import Json, number_option
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.screen import print_json, print_rows, say
from citadels.v1.rating_pb2 import LeaderboardEntry, Profile

_COLUMNS = "Rating", "Games", "Wins", "Id", "Name"


@client_command
async def leaderboard(
    session: Session,
    limit: Annotated[int, number_option("The most to list, or 0 for all.", show_default=True)] = 20,
    json: Json = False,
) -> None:
    """List the highest ratings that are no longer provisional."""
    found: list[LeaderboardEntry] = []
    async with session.visit() as client, aclosing(client.get_leaderboard()) as entries:
        async for entry in entries:
            found.append(entry)
            if len(found) == limit:
                break
    if json:
        for entry in found:
            print_json(entry)
    elif found:
        print_rows([["Rank", *_COLUMNS], *([str(one.rank), *_row(one.profile)] for one in found)])
    else:
        say("Nobody is ranked yet: it takes about ten rated games.")


@client_command
async def profile(
    session: Session,
    who: Annotated[
        str, typer.Argument(metavar="[ID]", help="A player's or a bot's id. The default is you.")
    ] = "",
    json: Json = False,
) -> None:
    """Show a rating, and the results with each character."""
    async with session.visit() as client:
        if not who and not client.token:
            raise CommandError("You have no player on this server yet: `citadels play` makes one.")
        catalog = await client.get_catalog()
        is_bot = any(bot.id == who for bot in catalog.bots)
        found = await (client.get_profile(bot=who) if is_bot else client.get_profile(who))
    if json:
        print_json(found)
        return
    print_rows([[*_COLUMNS], _row(found)])
    if found.provisional:
        say("This rating is provisional, so it is not on the leaderboard yet.")
    if found.characters:
        names = {card.id: card.name for edition in catalog.editions for card in edition.characters}
        rows = [
            [names.get(one.character, one.character), *map(str, (one.picks, one.games, one.wins))]
            for one in found.characters
        ]
        say("")
        print_rows([["Character", "Picks", "Games", "Wins"], *rows])


def _row(one: Profile) -> list[str]:
    # The mark goes with the id, where no name can imitate it.
    whose = f"{one.bot} (bot)" if one.bot else one.player_id + " (program)" * one.program
    rating = f"{one.rating:.0f} ±{one.deviation:.0f}"
    return [rating, str(one.games), str(one.wins), whose, one.name]
