"""`citadels player`"""

import getpass
import sys
import uuid
from typing import Annotated

import typer

from citadels.cli.errors import CommandError
from citadels.cli.files import NewFile, Overwrite, new_file
from citadels.cli.lists import local_time, print_list
from citadels.cli.options import Name
from citadels.cli.playing import notices
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.invitees import player_id
from citadels.cli.terminal.keyboard import Keyboard, is_interactive
from citadels.cli.terminal.passwords import read_new_password, read_password
from citadels.cli.terminal.screen import note, say
from citadels.cli.token_file import TokenFile
from citadels.v1.lobby_pb2 import Player

app = typer.Typer(help="Your player on a server: your name, account and token.")
app.add_typer(notices.app)

_MARKS = "program", "moderator", "muted", "banned", "name_locked"

Username = Annotated[str, typer.Argument(help="What you sign in with.")]
Other = Annotated[str, typer.Argument(help="Their id or username.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


def describe(player: Player) -> None:
    say(f"Name:  {player.name}")
    say(f"Id:    {player.id}")
    say(f"User:  {player.username or '(a guest)'}")
    if marks := [mark.replace("_", " ") for mark in _MARKS if getattr(player, mark)]:
        say(f"Marks: {', '.join(marks)}")
    for label, end in ("Muted", player.muted_until), ("Banned", player.banned_until):
        if end.seconds:
            say(f"{label} until {local_time(end)}.")
    if player.warning:
        say(f"Warning: {player.warning}")


@app.command()
@client_command
async def show(session: Session) -> None:
    """Show your name, id and username, and where your token is kept."""
    async with session.as_player() as client:
        describe(await client.get_player())
    say(f"Token: {session.tokens.path}")


@app.command()
@client_command
async def rename(
    session: Session, name: Annotated[str, typer.Argument(help="The new name.")]
) -> None:
    """Change your name, in past games too."""
    async with session.as_player() as client:
        player = await client.rename_player(name)
    say(f"You are now {player.name}.")


@app.command()
@client_command
async def register(
    session: Session,
    username: Username,
    name: Name = None,
    invitation: Annotated[
        str,
        typer.Option(help="The code or link that a members-only site needs.", show_default=False),
    ] = "",
) -> None:
    """Take a username and a password, which is read from standard input."""
    async with session.as_player_if_known() as client:
        password = read_new_password("Password: ")
        guest = bool(client.token)
        if not guest and name is None and is_interactive():
            name = await Keyboard().ask(session.word("your_name"))
        player = await client.register(
            username, password, name=name or username, invitation=invitation
        )
        if guest and name is not None:
            await client.rename_player(name)
    session.tokens.write(client.token)
    say(f"You can now sign in anywhere as {player.username}.")


@app.command()
@client_command
async def sign_in(session: Session, username: Username) -> None:
    """Become a registered player. The password is read from standard input."""
    async with session.client() as client:
        player = await client.sign_in(username, read_password("Password: "))
    session.tokens.write(client.token)
    say(f"You are now {player.name}.")


@app.command()
@client_command
async def sign_out(session: Session) -> None:
    """End this machine's token."""
    async with session.as_player() as client:
        await client.sign_out()
    session.tokens.forget()
    say("You are signed out.")


@app.command()
@client_command
async def change_password(session: Session) -> None:
    """Change your password, and sign your other devices out. It reads the old one, then the new."""
    async with session.as_player() as client:
        username = (await client.get_player()).username
        if not username:
            raise CommandError("You have no password yet: `citadels player register` sets one.")
        old = read_password("Old password: ")
        await client.change_password(username, old, read_new_password("New password: "))
    session.tokens.write(client.token)
    say("Your password is changed, and your other devices are signed out.")


@app.command()
@client_command
async def declare_program(session: Session, yes: Yes = False) -> None:
    """Mark your player as a program, for good."""
    async with session.as_player() as client:
        if not yes and not await _agrees("Mark your player as a program?"):
            raise CommandError("Nothing was changed.")
        player = await client.declare_program()
    say(f"{player.name} is marked as a program.")


@app.command()
@client_command
async def block(session: Session, player: Other) -> None:
    """Mute a player, stop their invitations, and never be matched with them."""
    async with session.as_player() as client:
        await client.block_player(await player_id(client, player))
    say("That player is blocked.")


@app.command()
@client_command
async def unblock(session: Session, player: Other) -> None:
    """Lift a block."""
    async with session.as_player() as client:
        await client.block_player(await player_id(client, player), unblock=True)
    say("That player is not blocked.")


@app.command()
@client_command
async def blocked(session: Session) -> None:
    """List the players whom you have blocked."""
    async with session.as_player() as client:
        players = await client.list_blocked()
    print_list(players, ["Id", "Name"], lambda one: [one.id, one.name], if_empty="Nobody.")


@app.command()
@client_command
async def token(session: Session) -> None:
    """Print your token, for another device. Whoever has it is you."""
    async with session.as_player() as client:
        say(client.token)


@app.command()
@client_command
async def use(session: Session) -> None:
    """Become the player whose token is given on standard input."""
    given = getpass.getpass("Token: ") if is_interactive() else sys.stdin.readline()
    if not (given := given.strip()):
        raise CommandError("No token was given on standard input.")
    async with session.client(given) as client:
        player = await client.add_device()
    session.tokens.write(client.token)
    say(f"You are now {player.name}.")


@app.command()
@client_command
async def replace_token(session: Session) -> None:
    """Get a new token. The old one stops working everywhere."""
    async with session.as_player() as client:
        # Kept in a file first, so that running this again finishes a run that was cut short.
        pending = TokenFile(session.tokens.path.with_name(session.tokens.path.name + ".request"))
        pending.write(request_id := pending.read() or str(uuid.uuid4()))
        session.tokens.write(await client.replace_token(request_id=request_id))
        pending.forget()
    say(f"Your new token is in {session.tokens.path}.")


@app.command()
@client_command
async def export(session: Session, file: NewFile, overwrite: Overwrite = False) -> None:
    """Save everything that the server stores about you, as a zip file."""
    async with session.as_player() as client:
        with new_file(file, overwrite=overwrite) as draft, draft.open("wb") as archive:
            await client.export_player(archive)
    note("Your data is written.")


@app.command()
@client_command
async def erase(session: Session, yes: Yes = False) -> None:
    """Erase your name from every game on the server, for good."""
    async with session.as_player() as client:
        await client.get_player()
        if not yes and not await _agrees("Erase your player?"):
            raise CommandError("Nothing was erased.")
        await client.erase_player()
    session.tokens.forget()
    say("Your player is erased.")


async def _agrees(question: str) -> bool:
    answer = await Keyboard().ask(f"{question} This cannot be undone. [y/N] ")
    return (answer or "").lower() in ("y", "yes")
