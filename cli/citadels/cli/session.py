"""What every client command shares: its options, its connection and its player."""

import asyncio
import functools
import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Concatenate
from urllib.parse import urlsplit

import typer

from citadels.cli.errors import CannotConnect, CommandError
from citadels.cli.lists import first
from citadels.cli.options import with_groups
from citadels.cli.terminal.keyboard import Keyboard, is_interactive
from citadels.cli.terminal.outages import reporting_outages
from citadels.cli.terminal.screen import note
from citadels.cli.terminal.words import words
from citadels.cli.token_file import TokenFile
from citadels.cli.variables import CONNECTION_PANEL
from citadels.client import CitadelsError, Client
from citadels.v1.game_pb2 import GetGameResponse

_DEFAULT_PORT = 50051
_ID_START = re.compile("[a-z2-7]{1,15}")
_ID = re.compile("[a-z2-7]{16}")
_MOST_SEARCHED = 1000  # of the player's own games, and again of the public ones


def _option(text: str, *flags: str, **settings: Any) -> Any:
    return typer.Option(*flags, help=text, rich_help_panel=CONNECTION_PANEL, **settings)


@dataclass(frozen=True, kw_only=True)
class Session:
    """How to reach the server. Each field is an option of every client command."""

    server: Annotated[
        str | None,
        _option("The server.", metavar="HOST:PORT", show_default=f"localhost:{_DEFAULT_PORT}"),
    ] = None
    tls: Annotated[bool, _option("Connect with TLS.", "--tls")] = False
    ca_file: Annotated[
        Path | None,
        _option("Connect with TLS, and trust this PEM file.", exists=True, dir_okay=False),
    ] = None
    token_file: Annotated[
        Path | None,
        _option("The file that remembers the player.", show_default="one for each server"),
    ] = None
    language: Annotated[
        str | None, _option("en, fr, zh-Hans or zh-Hant.", show_default="the locale's")
    ] = None

    @property
    def address(self) -> str:
        typed = (self.server or "localhost").strip()
        with suppress(ValueError):
            parts = urlsplit(f"//{typed}")
            if parts.hostname and parts.netloc == typed and not {" ", "@"} & set(typed):
                return typed if parts.port else f"{typed.removesuffix(':')}:{_DEFAULT_PORT}"
        raise CannotConnect(f"--server takes HOST:PORT, and '{self.server}' is not that.")

    @property
    def tokens(self) -> TokenFile:
        return TokenFile(self.token_file) if self.token_file else TokenFile.for_server(self.address)

    @property
    def language_tag(self) -> str:
        return self.language or _locale()

    def word(self, key: str) -> str:
        """One of the terminal's texts, where there is no catalogue to name the language."""
        from citadels.engine.text import find_language

        return words(find_language(self.language_tag).tag)[key]

    def client(self, token: str = "") -> Client:
        if self.ca_file and b"BEGIN CERTIFICATE" not in self.ca_file.read_bytes():
            raise CannotConnect(f"{self.ca_file} holds no certificate in PEM.")
        return Client(
            self.address,
            token=token,
            language=self.language_tag,
            tls=self.tls,
            ca_file=self.ca_file,
        )

    @asynccontextmanager
    async def as_player_if_known(self) -> AsyncIterator[Client]:
        """Connects as the remembered player if the server knows them, and otherwise as nobody."""
        if token := self.tokens.read():
            async with self.client(token) as client:
                if await self._greet(client):
                    yield client
                    return
            note(f"The server does not know the player in {self.tokens.path}.")
        async with self.client() as client:
            yield client

    @asynccontextmanager
    async def as_player(self) -> AsyncIterator[Client]:
        """Connects as the remembered player, and fails if there is none."""
        async with self.client(self.tokens.read()) as client:
            self.require_player(client)
            yield client

    async def _greet(self, client: Client) -> bool:
        """Says whether the server knows the player, and shows them any warning once."""
        try:
            player = await client.get_player()
        except CitadelsError as error:
            if error.reason != "TOKEN_INVALID":
                raise
            return False
        if player.warning:
            note(self.word("warned").format(text=player.warning))
            if is_interactive():  # otherwise nobody may have read it
                await client.acknowledge_warning(player.warning)
        return True

    def require_player(self, client: Client) -> None:
        if not client.token:
            raise CommandError(f"You have no player on {self.address}: `citadels play` makes one.")

    async def sign_up(self, client: Client, name: str | None, *, program: bool = False) -> None:
        """Makes and remembers a player if there is none, and otherwise renames them."""
        if not client.token:
            if name is None and is_interactive():
                name = await Keyboard().ask(self.word("your_name"))
            await client.create_player(name or "Player", program=program)
            self.tokens.write(client.token)
        elif name is not None:
            await client.rename_player(name)

    def command_line(self, words: str) -> str:
        """A command for the same server, to suggest to the user."""
        server = f" --server {self.address}" if self.server else ""
        return f"citadels {words}{server}{' --tls' * (self.tls or self.ca_file is not None)}"


async def find_game(client: Client, name: str) -> GetGameResponse:
    """The game that has this id, invite code or link, or the only listed one whose id starts so."""
    name = name.strip()
    if _ID.fullmatch(name.lower()):
        return await client.get_game(name.lower())
    is_start = _ID_START.fullmatch(name)
    if not is_start or len(name) == 8:  # as long as a code without its dash
        try:
            return await client.get_game(invite_code=name)
        except CitadelsError as error:
            if error.reason != "GAME_NOT_FOUND" or not is_start:
                raise
    found = await _starting_with(client, name, mine=False)
    if client.token:
        found |= await _starting_with(client, name, mine=True)
    if len(found) > 1:
        some = ", ".join(sorted(found)[:4]) + ", ..." * (len(found) > 4)
        raise CommandError(f"More than one game's id starts with '{name}': {some}")
    return await client.get_game(found.pop() if found else name)


async def _starting_with(client: Client, start: str, *, mine: bool) -> set[str]:
    games = await first(_MOST_SEARCHED, client.list_games(mine=mine))
    return {game.id for game in games if game.id.startswith(start)}


def client_command(
    body: Callable[Concatenate[Session, ...], Awaitable[None]],
) -> Callable[..., None]:
    """Makes a command of a coroutine that takes a `Session` and then options of its own."""

    @functools.wraps(body)
    def command(session: Session, **options: Any) -> None:
        async def run() -> None:
            await body(session, **options)

        try:
            with reporting_outages(session.word):
                asyncio.run(run())
        except Exception as error:
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            if isinstance(error, CitadelsError):
                kind = CannotConnect if error.reason == "UNREACHABLE" else CommandError
                raise kind(error.message) from None
            raise error from None

    return with_groups(command)


def _locale() -> str:
    """The user's language as the API spells it: "fr-CA" for `LANG=fr_CA.UTF-8`."""
    names = (os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG"))
    return next(filter(None, names), "").split(".")[0].replace("_", "-")
