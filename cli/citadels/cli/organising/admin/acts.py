"""The commands with which a moderator acts on games, players and chat."""

from collections.abc import Callable
from typing import Annotated

import typer
from google.protobuf.duration_pb2 import Duration

from citadels.cli.lists import first, local_time, print_list
from citadels.cli.options import Json, Limit, State, as_timedelta, time_option
from citadels.cli.organising.admin.options import Reason, Who
from citadels.cli.organising.tournament import Reference, read_reference
from citadels.cli.playing.games import print_games, read_state
from citadels.cli.playing.player import describe
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.screen import say
from citadels.v1.admin_pb2 import Act, ActKind

GameId = Annotated[str, typer.Argument(metavar="GAME", help="The game's whole id.")]
Only = Annotated[
    str,
    typer.Option(help="Only this player's: an id or username.", metavar="ID", show_default=False),
]
Length = Annotated[
    Duration | None,
    time_option("How long, such as 12h or 7d.", "--for", show_default="until it is lifted"),
]
Undo = Annotated[bool, typer.Option("--undo", help="Undo an earlier void.")]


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


@client_command
async def abort(session: Session, game: GameId, reason: Reason = "") -> None:
    """End a game now, with no result."""
    async with session.as_player() as client:
        await client.abort_game(game.strip().lower(), reason=reason)
    say("The game is aborted.")


@client_command
async def void(session: Session, game: GameId, undo: Undo = False, reason: Reason = "") -> None:
    """Take a finished game out of the ratings."""
    async with session.as_player() as client:
        await client.void_game(game.strip().lower(), undo=undo, reason=reason)
    say(f"The void is {'undone' if undo else 'stored'}. Ratings follow within a minute.")


@client_command
async def void_player(
    session: Session, player: Who, undo: Undo = False, reason: Reason = ""
) -> None:
    """Take all of a player's games so far out of the ratings."""
    async with session.as_player() as client:
        await client.void_player(player, undo=undo, reason=reason)
    say(f"The void is {'undone' if undo else 'stored'}. Ratings follow within a minute.")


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


@client_command
async def free_name(session: Session, player: Who, reason: Reason = "") -> None:
    """Let a player choose their name again."""
    async with session.as_player() as client:
        describe(await client.free_name(player, reason=reason))


@client_command
async def warn(
    session: Session, player: Who, text: Annotated[str, typer.Argument(help="What they will read.")]
) -> None:
    """Show a player a warning."""
    async with session.as_player() as client:
        describe(await client.warn_player(player, text))


@client_command
async def mute(session: Session, player: Who, reason: Reason = "", length: Length = None) -> None:
    """Stop a player from chatting."""
    async with session.as_player() as client:
        describe(await client.set_muted(player, True, reason=reason, duration=as_timedelta(length)))


@client_command
async def unmute(session: Session, player: Who, reason: Reason = "") -> None:
    """Let a player chat again."""
    async with session.as_player() as client:
        describe(await client.set_muted(player, False, reason=reason))


@client_command
async def ban(session: Session, player: Who, reason: Reason = "", length: Length = None) -> None:
    """Take a player out of their games, and refuse their calls."""
    async with session.as_player() as client:
        describe(
            await client.set_banned(player, True, reason=reason, duration=as_timedelta(length))
        )


@client_command
async def unban(session: Session, player: Who, reason: Reason = "") -> None:
    """Lift a ban."""
    async with session.as_player() as client:
        describe(await client.set_banned(player, False, reason=reason))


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


@client_command
async def unname_tournament(session: Session, tournament: Reference, reason: Reason = "") -> None:
    """Remove a tournament's name."""
    async with session.as_player() as client:
        await client.remove_tournament_name(read_reference(tournament)[0], reason=reason)
    say("The tournament has no name now.")


@client_command
async def log(session: Session, player: Only = "", limit: Limit = 20, json: Json = False) -> None:
    """List what moderators and the operator have done, newest first."""
    async with session.as_player() as client:
        acts = await first(limit, client.list_acts(player))
    columns = "Time", "By", "Act", "Concerns", "Notes"
    print_list(acts, columns, _act_row, if_empty="No acts.", json=json)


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


COMMANDS: list[Callable[..., None]] = [
    games,
    abort,
    void,
    void_player,
    rename,
    free_name,
    warn,
    mute,
    unmute,
    ban,
    unban,
    chat,
    delete_message,
    unname_tournament,
    log,
]
