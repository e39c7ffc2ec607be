"""`citadels admin`"""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

import typer

from citadels.cli.operating.database import DatabaseUrl, DataDir, chosen_database, run
from citadels.cli.operating.db import maintenance_of
from citadels.cli.options import Json, number_option
from citadels.cli.playing.games import print_with_ids
from citadels.cli.playing.player import describe, remembered
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.screen import print_json, print_rows, say
from citadels.v1.admin_pb2 import Act, ActKind
from citadels.v1.table_pb2 import GameState

if TYPE_CHECKING:
    from citadels.services.players.moderation import OperatorActs

T = TypeVar("T")

app = typer.Typer(help="Keep order, as a moderator or as the operator.")

_MODERATOR = "For a moderator, through the server"
_OPERATOR = "For the operator, in the database"

Who = Annotated[str, typer.Argument(metavar="PLAYER", help="A player's id or username.")]
GameId = Annotated[str, typer.Argument(metavar="GAME", help="The game's whole id.")]
Only = Annotated[
    str,
    typer.Option(help="Only this player's: an id or username.", metavar="ID", show_default=False),
]
Reason = Annotated[str, typer.Option(help="Why, for the record.", show_default=False)]
Limit = Annotated[int, number_option("The most to list, or 0 for all.", show_default=True)]


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def games(
    session: Session,
    state: Annotated[
        Literal["open", "running", "ended"] | None, typer.Option(help="Only games in this state.")
    ] = None,
    player: Only = "",
    limit: Limit = 20,
    json: Json = False,
) -> None:
    """List all games, private ones too, with their players' ids."""
    wanted = GameState.Value(f"GAME_STATE_{state or 'unspecified'}".upper())
    async with remembered(session) as client:
        found = await _first(limit, client.list_all_games(wanted, player=player))
    if json:
        for game in found:
            print_json(game)
    else:
        print_with_ids(found)


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def abort(session: Session, game: GameId, reason: Reason = "") -> None:
    """End a game now, with no result."""
    async with remembered(session) as client:
        await client.abort_game(game.strip().lower(), reason=reason)
    say("The game is aborted.")


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def show(session: Session, player: Who) -> None:
    """Show a player, and what has been decided about it."""
    async with remembered(session) as client:
        describe(await client.inspect_player(player))


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def rename(
    session: Session,
    player: Who,
    name: Annotated[str, typer.Argument(help="The new name.")],
    reason: Reason = "",
) -> None:
    """Rename a player, who cannot change that until `free-name`."""
    async with remembered(session) as client:
        describe(await client.impose_name(player, name, reason=reason))


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def free_name(session: Session, player: Who, reason: Reason = "") -> None:
    """Let a player choose its name again."""
    async with remembered(session) as client:
        describe(await client.free_name(player, reason=reason))


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def mute(session: Session, player: Who, reason: Reason = "") -> None:
    """Stop a player from chatting."""
    async with remembered(session) as client:
        describe(await client.set_muted(player, True, reason=reason))


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def unmute(session: Session, player: Who, reason: Reason = "") -> None:
    """Let a player chat again."""
    async with remembered(session) as client:
        describe(await client.set_muted(player, False, reason=reason))


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def ban(session: Session, player: Who, reason: Reason = "") -> None:
    """Take a player out of its games, and refuse its calls."""
    async with remembered(session) as client:
        describe(await client.set_banned(player, True, reason=reason))


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def unban(session: Session, player: Who, reason: Reason = "") -> None:
    """Lift a ban."""
    async with remembered(session) as client:
        describe(await client.set_banned(player, False, reason=reason))


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def chat(session: Session, game: GameId) -> None:
    """Show a game's chat, with the ids of its messages and speakers."""
    async with remembered(session) as client:
        messages = await client.inspect_chat(game.strip().lower())
    rows = [[one.id, f"{one.name} ({one.player_id})", one.text] for one in messages]
    if rows:
        print_rows([["Message", "By", "Text"], *rows])
    else:
        say("No messages.")


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def delete_message(
    session: Session,
    message: Annotated[str, typer.Argument(metavar="ID", help="As `admin chat` shows it.")],
    reason: Reason = "",
) -> None:
    """Delete a chat message for everyone."""
    async with remembered(session) as client:
        await client.delete_message(message.strip(), reason=reason)
    say("No message has that id now.")


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def log(session: Session, player: Only = "", limit: Limit = 20, json: Json = False) -> None:
    """List what moderators and the operator have done, newest first."""
    async with remembered(session) as client:
        acts = await _first(limit, client.list_acts(player))
    if json:
        for act in acts:
            print_json(act)
    elif acts:
        print_rows([["Time", "By", "Act", "Concerns", "Notes"], *map(_act_row, acts)])
    else:
        say("No acts.")


@app.command(rich_help_panel=_OPERATOR)
def appoint(player: Who, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Make a player a moderator."""
    who = _operate(data_dir, database_url, lambda acts: acts.set_moderator(player, moderator=True))
    say(f"{who} is a moderator.")


@app.command(rich_help_panel=_OPERATOR)
def dismiss(player: Who, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Make a moderator an ordinary player."""
    who = _operate(data_dir, database_url, lambda acts: acts.set_moderator(player, moderator=False))
    say(f"{who} is not a moderator.")


@app.command(rich_help_panel=_OPERATOR)
def moderators(data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """List the moderators."""
    if found := _operate(data_dir, database_url, lambda acts: acts.moderators()):
        print_rows([["Id", "Username", "Name"], *map(list, found)])
    else:
        say("No moderators.")


@app.command(rich_help_panel=_OPERATOR)
def reset_password(player: Who, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Sign a player out everywhere, and print its new, random password."""
    print(_operate(data_dir, database_url, lambda acts: acts.reset_password(player)))


def _operate(
    data_dir: Path | None, database_url: str | None, act: Callable[["OperatorActs"], Awaitable[T]]
) -> T:
    async def work(url: str) -> T:
        async with maintenance_of(url) as maintenance:
            return await act(maintenance.players)

    with chosen_database(data_dir, database_url, create=False) as url:
        return run(work(url))


async def _first(limit: int, listed: AsyncGenerator[T, None]) -> list[T]:
    found = []
    async with aclosing(listed):
        async for one in listed:
            found.append(one)
            if len(found) == limit:
                break
    return found


def _act_row(act: Act) -> list[str]:
    known = act.kind in ActKind.values()
    kind = ActKind.Name(act.kind).removeprefix("ACT_KIND_") if known else "?"
    player = f"{act.player_name} ({act.player_id})".strip() if act.player_id else ""
    return [
        f"{datetime.fromtimestamp(act.time.seconds):%Y-%m-%d %H:%M}",
        f"{act.author_name} ({act.author_id})".strip() if act.author_id else "the operator",
        kind.lower().replace("_", " "),
        ", ".join(filter(None, [player, act.game_id])),
        "; ".join(filter(None, [act.detail, act.reason])),
    ]
