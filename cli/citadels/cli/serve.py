"""`citadels serve`."""

import asyncio
import gc
import shlex
import shutil
import signal
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from enum import StrEnum
from ipaddress import ip_network
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from citadels.cli.database import (
    DatabaseUrl,
    DataDir,
    private_database,
    require_one_database,
    run,
    stop_signals,
)
from citadels.cli.errors import CommandError
from citadels.services.node.settings import Settings
from citadels.services.ports import sockets
from citadels.services.runtime.limits import Limits
from citadels.tables.clock import Timing

if TYPE_CHECKING:
    from citadels.services.node.run import Node

_TIMING = Timing()
_REVIVE_SECONDS = 5


class LogLevel(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


def _option(panel: str, text: str, **more: Any) -> Any:
    return typer.Option(help=text, rich_help_panel=panel, **more)


def _limit(text: str, most: int = 10**9) -> Any:
    return _option("Limits", text, min=1, max=most, metavar="N")


def _seconds(text: str, least: float) -> Any:
    return _option("Time", text, min=least, max=10**9, metavar="SECONDS")


def serve(
    host: Annotated[str, _option("Network", "The address to listen on.")] = Settings.host,
    port: Annotated[
        int, _option("Network", "The gRPC port. 0 takes a free one.", min=0, max=65535)
    ] = Settings.port,
    http_port: Annotated[
        int, _option("Network", "The port for browsers, health and metrics.", min=0, max=65535)
    ] = Settings.http_port,
    metrics_port: Annotated[
        int | None, _option("Network", "Serve metrics on this port instead.", min=0, max=65535)
    ] = None,
    request_timeout: Annotated[
        float,
        _option(
            "Network", "Seconds for a request to arrive.", min=0.1, max=3600, metavar="SECONDS"
        ),
    ] = Settings.request_timeout,
    tls_cert: Annotated[Path | None, _option("Network", "A PEM chain, for both ports.")] = None,
    tls_key: Annotated[Path | None, _option("Network", "Its private key.")] = None,
    allowed_origins: Annotated[
        str, _option("Network", "Other sites whose pages may call the API, with commas between.")
    ] = "",
    trusted_proxies: Annotated[
        str, _option("Network", "Addresses or networks whose X-Forwarded-For counts, with commas.")
    ] = "",
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
    listen_url: Annotated[
        str | None, _option("Database", "A direct URL for LISTEN, past PgBouncer.", metavar="URL")
    ] = None,
    nats_url: Annotated[
        str | None, _option("Database", "Send hints between nodes by NATS.", metavar="URL")
    ] = None,
    exhibition: Annotated[
        bool, typer.Option("--exhibition", help="Keep a game of bots going, to watch.")
    ] = False,
    log_level: Annotated[
        LogLevel, typer.Option(help="The least that is logged.", case_sensitive=False)
    ] = LogLevel.INFO,
    bot_pace: Annotated[
        float, _seconds("A bot's wait before each move, unless its table says.", 0)
    ] = _TIMING.bot_pace / 1000,
    lobby_idle: Annotated[
        float, _seconds("When an idle lobby ends as abandoned.", 0.1)
    ] = _TIMING.lobby_idle / 1000,
    game_idle: Annotated[
        float, _seconds("When an idle game with no time limit does.", 0.1)
    ] = _TIMING.game_idle / 1000,
    message_bytes: Annotated[int, _limit("A request's size.", 2**28)] = Limits.message_bytes,
    record_bytes: Annotated[int, _limit("An import's size.", 2**28)] = Limits.record_bytes,
    name_length: Annotated[int, _limit("Characters in a name.")] = Limits.name_length,
    page_size: Annotated[int, _limit("Games in a page of a list.")] = Limits.page_size,
    games_per_player: Annotated[int, _limit("Unfinished games.")] = Limits.games_per_player,
    games_per_address: Annotated[int, _limit("Unfinished games.")] = Limits.games_per_address,
    streams_per_player: Annotated[int, _limit("Open streams.")] = Limits.streams_per_player,
    streams_per_address: Annotated[int, _limit("Open streams.")] = Limits.streams_per_address,
    creations_per_minute: Annotated[
        int, _limit("New players, names, tokens and games, from one address.")
    ] = Limits.creations_per_minute,
    imports_per_minute: Annotated[int, _limit("From one address.")] = Limits.imports_per_minute,
    invitations_per_player: Annotated[
        int, _limit("Invitations that wait for one player's answer.")
    ] = Limits.invitations_per_player,
    invitations_per_minute: Annotated[
        int, _limit("From one address.")
    ] = Limits.invitations_per_minute,
    guesses_per_minute: Annotated[
        int, _limit("Wrong invite codes, from one address.")
    ] = Limits.guesses_per_minute,
    chat_length: Annotated[int, _limit("Characters in a chat message.")] = Limits.chat_length,
    chats_per_minute: Annotated[int, _limit("From one player.")] = Limits.chats_per_minute,
    cached_games: Annotated[int, _limit("Unwatched games in memory.")] = Limits.cached_games,
    cached_players: Annotated[int, _limit("Players in memory.")] = Limits.cached_players,
) -> None:
    """Run a node: the gRPC API, and the web client with the same API for browsers."""
    given = locals()
    try:
        proxies = tuple(ip_network(proxy, strict=False) for proxy in _split(trusted_proxies))
    except ValueError as error:
        raise CommandError(f"--trusted-proxies: {error}.") from None
    settings = Settings(
        database_url="",
        listen_url=listen_url,
        nats_url=nats_url,
        host=host,
        port=port,
        http_port=http_port,
        metrics_port=metrics_port,
        request_timeout=request_timeout,
        tls_cert=tls_cert,
        tls_key=tls_key,
        allowed_origins=tuple(origin.rstrip("/") for origin in _split(allowed_origins)),
        trusted_proxies=proxies,
        web_files=Path(__file__).with_name("web"),
        exhibition=exhibition,
        timing=Timing(*(round(1000 * given[name]) for name in Timing._fields)),
        limits=Limits(**{name: given[name] for name in vars(Limits())}),
    )
    from citadels.services.runtime import logs

    logs.configure(log_level)
    _allow_many_sockets()
    try:
        sockets.check(settings)
        require_one_database(data_dir, database_url)
        if database_url:
            run(_serve(replace(settings, database_url=database_url)))
        else:
            with private_database(data_dir, attach=False, create=True) as database:
                run(_serve(replace(settings, database_url=database.url), database.start))
    except sockets.CannotListen as error:
        raise CommandError(str(error)) from None


@asynccontextmanager
async def temporary_server() -> AsyncIterator[str]:
    """The gRPC address of a node with a database of its own, which both end with the block."""
    from citadels.services.node.run import run_node
    from citadels.services.runtime import logs

    logs.configure(LogLevel.WARNING)
    with (
        tempfile.TemporaryDirectory(prefix="citadels-") as folder,
        private_database(Path(folder), attach=False, create=True) as database,
    ):
        async with run_node(Settings(database.url, port=0, http_port=0)) as node:
            yield node.address


async def _serve(settings: Settings, revive: Callable[[], None] | None = None) -> None:
    """Serves until a signal. `revive` starts a private database again, since nothing else would."""
    from citadels.services.node.run import run_node

    stopping = asyncio.Event()
    async with run_node(settings) as node:
        _on_stop_signal(stopping.set)
        # Cached games are many small objects that form no cycles: looking through them is waste.
        gc.freeze()
        gc.set_threshold(20_000, 20, 100)
        print(_welcome(node, tls=settings.tls_cert is not None), flush=True)
        while not stopping.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), _REVIVE_SECONDS)
            if revive and not node.database_is_up() and not stopping.is_set():
                await _revive(revive)


async def _revive(start: Callable[[], None]) -> None:
    from citadels.cli.postgres import PostgresError
    from citadels.services.runtime.logs import log

    try:
        await asyncio.to_thread(start)
    except PostgresError as error:
        log.error("database cannot be started", cause=str(error))


def _on_stop_signal(stop: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()
    for number in signal.SIGINT, *stop_signals():
        try:
            loop.add_signal_handler(number, stop)
        except NotImplementedError:  # on Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))


def _welcome(node: "Node", *, tls: bool) -> str:
    command = "citadels" if shutil.which("citadels") else shlex.quote(sys.argv[0])
    server = f"--server {node.address}" + (" --tls" if tls else "")
    return f"""\
Citadels is serving. Ctrl-C stops it.

  Web   {node.http_url}
  gRPC  {node.address}

Open the web address to play, or try these in another terminal:

  {command} games {server}
  {command} play {server}
  {command} demo {server}
"""


def _allow_many_sockets() -> None:
    """The usual soft limit, 1,024 open files, would turn clients away in silence."""
    try:
        import resource
    except ImportError:  # Windows has no such limit to raise
        return
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports an unlimited hard limit, and refuses anything over a ceiling of its own.
    for wanted in hard, *(size for size in (2**20, 2**17, 2**15, 10_240) if size > soft):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return


def _split(text: str) -> list[str]:
    return text.replace(",", " ").split()
