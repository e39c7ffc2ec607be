"""`citadels report`"""

from typing import Annotated

import typer

from citadels.cli.lists import first, local_time, print_list
from citadels.cli.options import Limit
from citadels.cli.session import Session, client_command, find_game
from citadels.cli.terminal.screen import say
from citadels.v1.report_pb2 import PlayerReport, ReportState


@client_command
async def report(
    session: Session,
    player: Annotated[
        str, typer.Argument(help="A player's id, or with --game a seat.", show_default=False)
    ] = "",
    text: Annotated[str, typer.Argument(help="What happened.", show_default=False)] = "",
    game: Annotated[
        str, typer.Option(help="Where it happened: an id, code or link.", show_default=False)
    ] = "",
    limit: Limit = 20,
) -> None:
    """Report a player to the moderators. With no player, list your reports."""
    async with session.as_player() as client:
        if not player:
            own = await first(limit, client.list_own_reports())
            print_list(own, ["Time", "About", "State"], _row, if_empty="No reports.")
            return
        game_id = code = ""
        if game:
            found = await find_game(client, game)
            game_id, code = found.update.game_id, found.invite_code
            seats = {str(seat.seat): seat.player_id for seat in found.update.game.seats}
            player = seats.get(player, player)
        await client.report(player, text, game_id=game_id, invite_code=code)
    say("The moderators have your report.")


def state_of(report: PlayerReport) -> str:
    return ReportState.Name(report.state).removeprefix("REPORT_STATE_").lower().replace("_", " ")


def _row(report: PlayerReport) -> list[str]:
    return [local_time(report.time), report.player_name, state_of(report)]
