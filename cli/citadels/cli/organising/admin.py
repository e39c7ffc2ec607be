"""`citadels admin`"""

from typing import Annotated

import typer
from google.protobuf.duration_pb2 import Duration

from citadels.cli.lists import first, local_time, print_list
from citadels.cli.operating.database import DatabaseUrl, DataDir, maintain
from citadels.cli.operating.site import checked_site_url
from citadels.cli.options import Json, Limit, State, as_timedelta, number_option, time_option
from citadels.cli.organising import reports
from citadels.cli.organising.tournament import Reference, read_reference
from citadels.cli.playing.games import print_games, read_state
from citadels.cli.playing.player import describe
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.screen import print_rows, say
from citadels.v1.admin_pb2 import Act, ActKind

app = typer.Typer(help="Moderate players, games and chat, and appoint moderators.")

_MODERATOR = "For a moderator, through the server"
_OPERATOR = "For the operator, in the database"

Who = Annotated[str, typer.Argument(metavar="PLAYER", help="A player's id or username.")]
GameId = Annotated[str, typer.Argument(metavar="GAME", help="The game's whole id.")]
Only = Annotated[
    str,
    typer.Option(help="Only this player's: an id or username.", metavar="ID", show_default=False),
]
Length = Annotated[
    Duration | None,
    time_option("How long, such as 12h or 7d.", "--for", show_default="until it is lifted"),
]
Reason = Annotated[str, typer.Option(help="Why, for the record.", show_default=False)]
Undo = Annotated[bool, typer.Option("--undo", help="Undo an earlier void.")]


for _command in reports.reports, reports.close, reports.look, reports.find, reports.show:
    app.command(rich_help_panel=_MODERATOR)(_command)


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def games(
    session: Session,
    state: State = None,
    player: Only = "",
    limit: Limit = 20,
    json: Json = False,
) -> None:
    """List all games, private ones too, with their players' ids."""
    async with session.as_player() as client:
        found = await first(limit, client.list_all_games(read_state(state), player=player))
    print_games(found, json=json, with_ids=True)


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def abort(session: Session, game: GameId, reason: Reason = "") -> None:
    """End a game now, with no result."""
    async with session.as_player() as client:
        await client.abort_game(game.strip().lower(), reason=reason)
    say("The game is aborted.")


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def void(session: Session, game: GameId, undo: Undo = False, reason: Reason = "") -> None:
    """Take a finished game out of the ratings."""
    async with session.as_player() as client:
        await client.void_game(game.strip().lower(), undo=undo, reason=reason)
    say(f"The void is {'undone' if undo else 'stored'}. Ratings follow within a minute.")


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def void_player(
    session: Session, player: Who, undo: Undo = False, reason: Reason = ""
) -> None:
    """Take all of a player's games so far out of the ratings."""
    async with session.as_player() as client:
        await client.void_player(player, undo=undo, reason=reason)
    say(f"The void is {'undone' if undo else 'stored'}. Ratings follow within a minute.")


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def rename(
    session: Session,
    player: Who,
    name: Annotated[str, typer.Argument(help="The new name.")],
    reason: Reason = "",
) -> None:
    """Rename a player, who cannot change that until `free-name`."""
    async with session.as_player() as client:
        describe(await client.impose_name(player, name, reason=reason))


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def free_name(session: Session, player: Who, reason: Reason = "") -> None:
    """Let a player choose its name again."""
    async with session.as_player() as client:
        describe(await client.free_name(player, reason=reason))


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def warn(
    session: Session, player: Who, text: Annotated[str, typer.Argument(help="What they will read.")]
) -> None:
    """Show a player a warning."""
    async with session.as_player() as client:
        describe(await client.warn_player(player, text))


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def mute(session: Session, player: Who, reason: Reason = "", length: Length = None) -> None:
    """Stop a player from chatting."""
    async with session.as_player() as client:
        describe(await client.set_muted(player, True, reason=reason, duration=as_timedelta(length)))


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def unmute(session: Session, player: Who, reason: Reason = "") -> None:
    """Let a player chat again."""
    async with session.as_player() as client:
        describe(await client.set_muted(player, False, reason=reason))


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def ban(session: Session, player: Who, reason: Reason = "", length: Length = None) -> None:
    """Take a player out of their games, and refuse their calls."""
    async with session.as_player() as client:
        describe(
            await client.set_banned(player, True, reason=reason, duration=as_timedelta(length))
        )


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def unban(session: Session, player: Who, reason: Reason = "") -> None:
    """Lift a ban."""
    async with session.as_player() as client:
        describe(await client.set_banned(player, False, reason=reason))


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def chat(session: Session, game: GameId) -> None:
    """Show a game's chat, with the ids of its messages and speakers."""
    async with session.as_player() as client:
        messages = await client.inspect_chat(game.strip().lower())
    print_list(
        messages,
        ["Message", "By", "Text"],
        lambda one: [one.id, f"{one.name} ({one.player_id}{', program' * one.program})", one.text],
        if_empty="No messages.",
    )


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def delete_message(
    session: Session,
    message: Annotated[str, typer.Argument(metavar="ID", help="As `admin chat` shows it.")],
    reason: Reason = "",
) -> None:
    """Delete a chat message for everyone."""
    async with session.as_player() as client:
        await client.delete_message(message.strip(), reason=reason)
    say("No message has that id now.")


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def unname_tournament(session: Session, tournament: Reference, reason: Reason = "") -> None:
    """Remove a tournament's name."""
    async with session.as_player() as client:
        await client.remove_tournament_name(read_reference(tournament)[0], reason=reason)
    say("The tournament has no name now.")


@app.command(rich_help_panel=_MODERATOR)
@client_command
async def log(session: Session, player: Only = "", limit: Limit = 20, json: Json = False) -> None:
    """List what moderators and the operator have done, newest first."""
    async with session.as_player() as client:
        acts = await first(limit, client.list_acts(player))
    columns = "Time", "By", "Act", "Concerns", "Notes"
    print_list(acts, columns, _act_row, if_empty="No acts.", json=json)


@app.command(rich_help_panel=_OPERATOR)
def appoint(player: Who, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Make a player a moderator."""
    who = maintain(
        data_dir, database_url, lambda site: site.players.set_moderator(player, moderator=True)
    )
    say(f"{who} is a moderator.")


@app.command(rich_help_panel=_OPERATOR)
def dismiss(player: Who, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Make a moderator an ordinary player."""
    who = maintain(
        data_dir, database_url, lambda site: site.players.set_moderator(player, moderator=False)
    )
    say(f"{who} is not a moderator.")


@app.command(rich_help_panel=_OPERATOR)
def moderators(data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """List the moderators."""
    if found := maintain(data_dir, database_url, lambda site: site.players.moderators()):
        print_rows([["Id", "Username", "Name"], *map(list, found)])
    else:
        say("No moderators.")


@app.command(rich_help_panel=_OPERATOR)
def reset_password(player: Who, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Sign a player out everywhere, and print its new, random password."""
    print(maintain(data_dir, database_url, lambda site: site.players.reset_password(player)))


@app.command(rich_help_panel=_OPERATOR)
def invite(
    uses: Annotated[int, number_option("How many people can join with it.", show_default="1")] = 0,
    expires: Annotated[Duration | None, time_option("After how long.", show_default="7d")] = None,
    note: Annotated[str, typer.Option(help="Whom it is for.", show_default=False)] = "",
    site_url: Annotated[
        str, typer.Option(help="The site's address, to print a link.", show_default=False)
    ] = "",
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Print a new code, with which people can join a members-only site."""
    url, seconds = checked_site_url(site_url), max(1, expires.seconds) if expires else 0
    made = maintain(data_dir, database_url, lambda site: site.players.invite(note, uses, seconds))
    print(f"{url}/#/player?invite={made.code}" if url else made.code)


@app.command(rich_help_panel=_OPERATOR)
def invitations(data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """List the invitations to the site that can still be used."""
    found = maintain(data_dir, database_url, lambda site: site.players.invitations.still_open())
    rows = [
        [
            one.code,
            f"{one.used} of {one.uses}",
            f"{one.expires_at.astimezone():%Y-%m-%d %H:%M}",
            one.note,
        ]
        for one in found
    ]
    if rows:
        print_rows([["Code", "Used", "Expires", "Note"], *rows])
    else:
        say("No invitations.")


@app.command(rich_help_panel=_OPERATOR)
def revoke(
    code: Annotated[str, typer.Argument(help="The invitation's code or link.")],
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """End an invitation to the site."""
    maintain(data_dir, database_url, lambda site: site.players.revoke(code))
    say("Nobody else can join with that invitation.")


def _act_row(act: Act) -> list[str]:
    known = act.kind in ActKind.values()
    kind = ActKind.Name(act.kind).removeprefix("ACT_KIND_") if known else "?"
    player = f"{act.player_name} ({act.player_id})".strip() if act.player_id else ""
    return [
        local_time(act.time),
        f"{act.author_name} ({act.author_id})".strip() if act.author_id else "the operator",
        kind.lower().replace("_", " "),
        ", ".join(filter(None, [player, act.game_id])),
        "; ".join(filter(None, [act.detail, act.reason])),
    ]
