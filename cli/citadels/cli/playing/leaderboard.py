"""`citadels leaderboard` and `citadels profile`"""

from collections.abc import Iterator
from typing import Annotated

import typer

from citadels.cli.lists import first, print_list
from citadels.cli.options import Json, Limit
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.screen import print_json, print_rows, say
from citadels.v1.rating_pb2 import Profile

_COLUMNS = "Rating", "Rated", "Wins", "Id", "Name"


@client_command
async def leaderboard(
    session: Session,
    limit: Limit = 20,
    json: Json = False,
) -> None:
    """List the ranked players and the bots, by rating less two deviations."""
    async with session.as_player_if_known() as client:
        found = await first(limit, client.get_leaderboard())
    print_list(
        found,
        ["Rank", *_COLUMNS],
        lambda entry: [str(entry.rank), *_row(entry.profile)],
        if_empty="Nobody is ranked yet.",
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
    """Show a rating, and the results by seats, by opponent and by character."""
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
    for sentence in _lacks(found):
        say(sentence)
    names = {card.id: card.name for edition in catalog.editions for card in edition.characters}
    _print_section(
        ["Seats", "Finished", "Wins"], [[one.seats, one.games, one.wins] for one in found.by_seats]
    )
    _print_section(
        ["Games", "Ahead", "Behind", "Id", "Opponent"],
        [
            [one.games, one.ahead, one.behind, one.player_id + " (program)" * one.program, one.name]
            for one in found.opponents
        ],
    )
    _print_section(
        ["Character", "Picks", "Games", "Wins"],
        [
            [names.get(one.character, one.character), one.picks, one.games, one.wins]
            for one in found.characters
        ],
    )


def _lacks(one: Profile) -> Iterator[str]:
    needs = {
        f"more rated games played out ({one.games_to_rank})": one.games_to_rank,
        f"more different opponents ({one.opponents_to_rank})": one.opponents_to_rank,
        "a registered account": one.needs_account,
        "a recent rated game": one.inactive,
    }
    if lacking := [need for need, lacks in needs.items() if lacks]:
        yield f"To be on the leaderboard, it needs: {', '.join(lacking)}."
    if one.lead_to_pass:
        yield (
            "To pass the rating of hard, finish ahead of it more often than behind, in rated games"
            f" with no other player. The lead still needed: {one.lead_to_pass}."
        )


def _print_section(columns: list[str], rows: list[list[object]]) -> None:
    if rows:
        say("")
        print_rows([columns, *([*map(str, row)] for row in rows)])


def _row(one: Profile) -> list[str]:
    # The mark goes with the id, where no name can imitate it.
    whose = f"{one.bot} (bot)" if one.bot else one.player_id + " (program)" * one.program
    rating = f"{one.rating:.0f} " + ("fixed" if one.bot else f"±{one.deviation:.0f}")
    return [rating, str(one.games), str(one.wins), whose, one.name]
