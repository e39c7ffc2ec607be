"""`citadels player`"""

import getpass
import sys
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

import typer

from citadels.cli.errors import CommandError
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.keyboard import Keyboard, is_interactive
from citadels.cli.terminal.screen import say
from citadels.cli.token_file import TokenFile
from citadels.client import Client

app = typer.Typer(help="Show, rename, carry or erase your player on a server.")


@asynccontextmanager
async def _remembered(session: Session) -> AsyncIterator[Client]:
    token = session.tokens.read()
    if not token:
        raise CommandError(f"You have no player on {session.address}: `citadels play` makes one.")
    async with session.client(token) as client:
        yield client


@app.command()
@client_command
async def show(session: Session) -> None:
    """Show your name and id, and where your token is kept."""
    async with _remembered(session) as client:
        player = await client.get_player()
    say(f"Name:  {player.name}")
    say(f"Id:    {player.id}")
    say(f"Token: {session.tokens.path}")


@app.command()
@client_command
async def rename(
    session: Session, name: Annotated[str, typer.Argument(help="The new name.")]
) -> None:
    """Change your name, in past games too."""
    async with _remembered(session) as client:
        player = await client.rename_player(name)
    say(f"You are now {player.name}.")


@app.command()
@client_command
async def token(session: Session) -> None:
    """Print your token, for another device. Whoever has it is you."""
    async with _remembered(session) as client:
        say(client.token)


@app.command()
@client_command
async def use(session: Session) -> None:
    """Become the player whose token is given on standard input."""
    given = getpass.getpass("Token: ") if is_interactive() else sys.stdin.readline()
    if not given.strip():
        raise CommandError("No token was given on standard input.")
    async with session.client(given.strip()) as client:
        player = await client.get_player()
    session.tokens.write(client.token)
    say(f"You are now {player.name}.")


@app.command()
@client_command
async def replace_token(session: Session) -> None:
    """Get a new token. The old one stops working everywhere."""
    async with _remembered(session) as client:
        # Kept in a file first, so that running this again finishes a run that was cut short.
        pending = TokenFile(session.tokens.path.with_name(session.tokens.path.name + ".request"))
        pending.write(request_id := pending.read() or str(uuid.uuid4()))
        session.tokens.write(await client.replace_token(request_id=request_id))
        pending.forget()
    say(f"Your new token is in {session.tokens.path}.")


@app.command()
@client_command
async def erase(
    session: Session,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase your name from every game on the server, for good."""
    async with _remembered(session) as client:
        await client.get_player()
        question = "Erase your player? This cannot be undone. [y/N] "
        if not yes and (await Keyboard().ask(question) or "").lower() not in ("y", "yes"):
            raise CommandError("Nothing was erased.")
        await client.erase_player()
    session.tokens.forget()
    say("Your player is erased.")
