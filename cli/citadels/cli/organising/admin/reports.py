"""The commands of `citadels admin` that look into reports and players."""

from collections.abc import Callable, Iterable
from typing import Annotated

import typer

from citadels.cli.errors import CommandError
from citadels.cli.lists import first, local_time, print_list
from citadels.cli.options import Json, Limit
from citadels.cli.organising.admin.options import Reason, Who
from citadels.cli.playing.games import print_games
from citadels.cli.playing.player import describe
from citadels.cli.playing.report import state_of
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.screen import print_json, say
from citadels.v1.report_pb2 import PastMessage, PlayerReport, ReportPattern

ReportId = Annotated[str, typer.Argument(metavar="REPORT", help="As `admin reports` shows it.")]


@client_command
async def find(
    session: Session,
    text: Annotated[str, typer.Argument(help="Part of a name, or a table's link, id or code.")],
) -> None:
    """Find players by name, or a game and its players."""
    async with session.as_player() as client:
        found = await client.search(text)
    if found.HasField("game"):
        print_games([found.game], json=False)
    print_list(
        found.players,
        ["Id", "Username", "Name"],
        lambda one: [one.id, one.username, one.name],
        if_empty="No players.",
    )


@client_command
async def show(session: Session, player: Who) -> None:
    """Show a player, what has been decided, their latest messages and frequent opponents."""
    async with session.as_player() as client:
        found = await client.dossier(player)
    describe(found.player)
    say(f"Joined {local_time(found.create_time)}.")
    for one in found.opponents:
        say(f"Won {one.wins} of {one.games} games with {one.name} ({one.player_id}).")
    _print_messages(found.messages)


@client_command
async def reports(
    session: Session,
    player: Annotated[
        str, typer.Option(help="Only about this player: an id or username.", show_default=False)
    ] = "",
    closed: Annotated[bool, typer.Option("--closed", help="The closed ones too.")] = False,
    limit: Limit = 20,
    json: Json = False,
) -> None:
    """List the open reports with their evidence, newest first."""
    async with session.as_player() as client:
        found = await first(limit, client.list_reports(player, closed_too=closed))
    for report in found:
        (print_json if json else _print_report)(report)
    if not found and not json:
        say("No reports.")


@client_command
async def close(
    session: Session,
    report: ReportId,
    acted_on: Annotated[
        bool | None, typer.Option("--acted-on/--dismiss", help="What the reporter is told.")
    ] = None,
    reason: Reason = "",
) -> None:
    """Close a report."""
    if acted_on is None:  # as a required option, the message would name only --acted-on
        raise CommandError("Say how the report ends: --acted-on or --dismiss.")
    async with session.as_player() as client:
        closed = await client.close_report(report, acted_on=acted_on, reason=reason)
    say(f"Report {closed.id} is {state_of(closed)}.")


@client_command
async def look(
    session: Session,
    report: ReportId,
    game: Annotated[str, typer.Argument(metavar="GAME", help="One of the report's games.")],
) -> None:
    """Get the code of a reported private game that has ended. The look is recorded."""
    async with session.as_player() as client:
        code = await client.open_reported_game(report, game)
    say(f"To replay it: {session.command_line(f'replay {code or game}')}")


def _print_report(report: PlayerReport) -> None:
    about = f"{report.player_name} ({report.player_id})"
    say(f"Report {report.id}, {state_of(report)}, {local_time(report.time)}, about {about}")
    if report.pattern:
        pattern = ReportPattern.Name(report.pattern).removeprefix("REPORT_PATTERN_").lower()
        other = f", with {report.other_name} ({report.other_id})" if report.other_id else ""
        say(f"  The server saw: {pattern.replace('_', ' ')}{other}")
    else:
        say(f"  {report.reporter_name or 'An erased player'} wrote: {report.text}")
    if report.game_ids:
        say(f"  Games: {', '.join(report.game_ids)}")
    _print_messages(report.messages, report.message_id)


def _print_messages(messages: Iterable[PastMessage], reported: str = "") -> None:
    for one in messages:
        say(f"  {'>' if one.id == reported else ' '} {local_time(one.time)}  {one.text}")


COMMANDS: list[Callable[..., None]] = [reports, close, look, find, show]
