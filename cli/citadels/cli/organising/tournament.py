"""`citadels tournament`"""

import asyncio
import sys
from datetime import datetime
from typing import Annotated

import typer
from google.protobuf.duration_pb2 import Duration

from citadels.cli import options
from citadels.cli.errors import CommandError
from citadels.cli.lists import first, local_time, print_list
from citadels.cli.options import number_option, time_option
from citadels.cli.organising.standings import (
    print_csv,
    print_standings,
    print_tables,
    state_of,
    title_of,
)
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.screen import Screen, note, print_json, say
from citadels.cli.terminal.sitting import Sitting
from citadels.client import Client
from citadels.tables.links import find_link
from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import GAME_STATE_ENDED, GAME_STATE_RUNNING
from citadels.v1.tournament_pb2 import Tournament

app = typer.Typer(help="Run or enter a tournament, and print its standings.")

_POLL_SECONDS = 1


Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]
Reference = Annotated[
    str, typer.Argument(metavar="TOURNAMENT", help="What `create` printed, or the page's link.")
]


@app.command()
@client_command
async def create(
    session: Session,
    title: Annotated[str, typer.Argument(metavar="NAME", help="The tournament's name.")],
    rounds: Annotated[int, number_option("How many rounds.", show_default="3")] = 0,
    time_limit: Annotated[
        Duration | None, time_option("The time for each move.", show_default="1m")
    ] = None,
    round_break: Annotated[
        Duration | None, time_option("The pause between rounds.", "--break", show_default="0")
    ] = None,
    pace: Annotated[
        Duration | None, time_option("How long bots wait.", show_default="the server's")
    ] = None,
    private: Annotated[bool, typer.Option("--private", help="Hide it from strangers.")] = False,
    rated: Annotated[bool, typer.Option("--rated", help="Rate its games.")] = False,
    start_time: Annotated[
        datetime | None,
        typer.Option(
            "--start",
            help="When it starts by itself, such as '2027-01-09 19:30' in local time.",
            parser=datetime.fromisoformat,
            metavar="TIME",
        ),
    ] = None,
    final: Annotated[bool, typer.Option("--final", help="End with a table of the best.")] = False,
    name: options.Name = None,
    players: options.Players = 0,
    *,
    cards: options.CardOptions,
) -> None:
    """Make a tournament and print its id, or ID.CODE if it is private. To play, join it too."""
    setup = Setup(seats=players, **cards.setup_fields())
    async with session.as_player_if_known() as client:
        await session.sign_up(client, name)
        made = await client.create_tournament(
            title,
            rounds,
            setup,
            time_limit=options.as_timedelta(time_limit),
            bot_pace=options.as_timedelta(pace),
            round_break=options.as_timedelta(round_break),
            private=private,
            rated=rated,
            start_time=start_time,
            final_table=final,
        )
        await _print_reference(session, client, made)


@app.command()
@client_command
async def join(
    session: Session,
    tournament: Reference,
    name: options.Name = None,
    program: Annotated[
        bool, typer.Option("--program", help="Mark the player as a program, for good.")
    ] = False,
) -> None:
    """Enter a tournament. Play its games with `tournament play` or `citadels bot --daemon`."""
    tournament_id, code = read_reference(tournament)
    async with session.as_player_if_known() as client:
        await client.get_tournament(tournament_id, invite_code=code)  # before a player is made
        await session.sign_up(client, name)
        if program:
            await client.declare_program()
        joined = await client.join_tournament(tournament_id, invite_code=code)
    say(f"You are in {title_of(joined)}: {state_of(joined)}.")


@app.command()
@client_command
async def play(session: Session, tournament: Reference) -> None:
    """Play your game of every round in the terminal, and wait between them."""
    tournament_id, code = read_reference(tournament)
    async with session.as_player() as client:
        player, screen = await client.get_player(), Screen(await client.get_catalog())
        told = ""
        while True:
            found = await client.get_tournament(tournament_id, invite_code=code)
            if game_id := await _game_in(client, found.id, player.id):
                say(screen.words["welcome"].format(game=game_id), "bold")
                last = await Sitting(client, screen, game_id, "").play()
                if last.game.state != GAME_STATE_ENDED:
                    return
            elif found.finished:
                break
            elif not any(r.player_id == player.id and not r.withdrawn for r in found.standings):
                raise CommandError(f"You are not in {title_of(found)}: `tournament join` first.")
            else:
                if (state := state_of(found)) != told:
                    say(f"{title_of(found)}: {state}. Waiting for your next table.")
                told = state
                await asyncio.sleep(_POLL_SECONDS)
    print_standings(found)


@app.command()
@client_command
async def leave(session: Session, tournament: Reference, yes: Yes = False) -> None:
    """Withdraw. You keep your points, and forfeit a game that you are playing."""
    tournament_id = read_reference(tournament)[0]
    async with session.as_player() as client:
        found, player = await client.get_tournament(tournament_id), await client.get_player()
        at_stake = found.rated and await _game_in(client, tournament_id, player.id)
        if at_stake and not yes and sys.stdin.isatty():
            typer.confirm(
                "You forfeit your rated game, and your rating falls. Withdraw?", abort=True
            )
        left = await client.leave_tournament(tournament_id)
    say(f"You play no more in {title_of(left)}.")


@app.command()
@client_command
async def start(session: Session, tournament: Reference) -> None:
    """Begin the first round of your tournament. The others follow by themselves."""
    async with session.as_player() as client:
        print_tables(await client.start_tournament(read_reference(tournament)[0]))


@app.command()
@client_command
async def remove(
    session: Session,
    tournament: Reference,
    player: Annotated[str, typer.Argument(metavar="ID", help="As the standings show it.")],
) -> None:
    """Take an entrant out of your tournament for good. They forfeit a game that is playing."""
    async with session.as_player() as client:
        changed = await client.remove_entrant(read_reference(tournament)[0], player)
    say(f"{player} is out of {title_of(changed)}.")
    if changed.invite_code:
        say(f"It has a new code: {changed.id}.{changed.invite_code}")


@app.command()
@client_command
async def new_code(session: Session, tournament: Reference) -> None:
    """Give your private tournament a new code, and print ID.CODE. The old one stops working."""
    async with session.as_player() as client:
        changed = await client.change_tournament_code(read_reference(tournament)[0])
        if not changed.private:
            raise CommandError(f"{title_of(changed)} is public, so it has no code.")
        await _print_reference(session, client, changed)


@app.command()
@client_command
async def cancel(session: Session, tournament: Reference) -> None:
    """Call your tournament off, with the standings as they are."""
    async with session.as_player() as client:
        print_standings(await client.cancel_tournament(read_reference(tournament)[0]))


@app.command()
@client_command
async def standings(
    session: Session,
    tournament: Reference,
    wait: Annotated[bool, typer.Option("--wait", help="Wait for the end first.")] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")] = False,
    json: options.Json = False,
) -> None:
    """Print the standings."""
    if csv and json:
        raise CommandError("Give only one of --csv and --json.")
    tournament_id, code = read_reference(tournament)
    async with session.as_player_if_known() as client:
        found = await client.get_tournament(tournament_id, invite_code=code)
        while wait and not found.finished:
            await asyncio.sleep(_POLL_SECONDS)
            found = await client.get_tournament(tournament_id, invite_code=code)
    (print_json if json else print_csv if csv else print_standings)(found)


@app.command()
@client_command
async def tables(session: Session, tournament: Reference) -> None:
    """Print every round's tables, with the games to play, watch or replay."""
    tournament_id, code = read_reference(tournament)
    async with session.as_player_if_known() as client:
        print_tables(await client.get_tournament(tournament_id, invite_code=code))


@app.command("list")
@client_command
async def list_(
    session: Session,
    mine: options.Mine = False,
    limit: options.Limit = 20,
    json: options.Json = False,
) -> None:
    """List tournaments, newest first."""
    async with session.as_player() if mine else session.as_player_if_known() as client:
        found = await first(limit, client.list_tournaments(mine=mine))
    columns = "Tournament", "Created", "State", "Entrants", "Name"
    print_list(found, columns, _row, if_empty="No tournaments.", json=json)


async def _print_reference(session: Session, client: Client, tournament: Tournament) -> None:
    site, code = await client.get_site(), tournament.invite_code
    print(reference := f"{tournament.id}.{code}" if code else tournament.id)
    note(f"To enter: {session.command_line(f'tournament join {reference}')}")
    note(f"Its page: {site.url}/tournament/{tournament.id}{code and f'?invite={code}'}")


async def _game_in(client: Client, tournament_id: str, player: str) -> str:
    """The id of the player's running game in the tournament, if they have one."""
    games = [game async for game in client.list_games(GAME_STATE_RUNNING, mine=True)]
    return next(
        (
            game.id
            for game in games
            if game.tournament_id == tournament_id
            if not any(seat.player_id == player and seat.resigned for seat in game.seats)
        ),
        "",
    )


def _row(tournament: Tournament) -> list[str]:
    created = local_time(tournament.create_time)
    state = state_of(tournament) + ", private" * tournament.private
    return [tournament.id, created, state, str(tournament.entrants), title_of(tournament)]


def read_reference(reference: str) -> tuple[str, str]:
    """A tournament's id, and its invite code if one is given."""
    if (link := find_link(reference)).page == "tournament":
        return link.id, link.invite
    tournament_id, _, code = reference.strip().lower().partition(".")
    return tournament_id, code
