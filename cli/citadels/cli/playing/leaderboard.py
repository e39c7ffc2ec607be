"""`citadels leaderboard` and `citadels profile`"""

from typing import Annotated

import typer

from citadels.cli.lists import first, print_list
from citadels.cli.options import Json, Limit
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.screen import print_json, print_rows, say
from citadels.v1.rating_pb2 import Profile

_COLUMNS = "Rating", "Games", "Wins", "Id", "Name"


@client_command
async def leaderboard(
    session: Session,
    limit: Limit = 20,
    json: Json = False,
) -> None:
    """List the highest ratings that are no longer provisional."""
    async with session.as_player_if_known() as client:
        found = await first(limit, client.get_leaderboard())
    print_list(
        found,
        ["Rank", *_COLUMNS],
        lambda entry: [str(entry.rank), *_row(entry.profile)],
        if_empty="Nobody is ranked yet: it takes about ten rated games.",
        json=json,
    )


@client_command
async def profile(
    session: Session,
    who: Annotated[
        str, typer.Argument(metavar="[ID]", help="A player's or a bot's id. The default is you.")
    ] = "",
    json: Json = False,
) -> None:
    """Show a rating, and the results with each character."""
    async with session.as_player_if_known() as client:
        if not who:
            session.require_player(client)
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
