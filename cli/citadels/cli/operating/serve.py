"""`citadels serve`."""

import asyncio
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import replace
from enum import StrEnum
from importlib import import_module
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any

import typer

from citadels.cli.errors import CommandError
from citadels.cli.operating import upkeep
from citadels.cli.operating.database import (
    DatabaseUrl,
    DataDir,
    private_database,
    require_one_database,
    require_unix,
    run,
)
from citadels.cli.operating.node_process import collect_garbage_rarely, stop_request, ticks
from citadels.cli.operating.notices import checked_push_hosts, checked_smtp_url
from citadels.cli.operating.site import checked_site_name, checked_site_pages, checked_site_url
from citadels.services.node.running import Node
from citadels.services.node.settings import Settings
from citadels.services.ports import sockets
from citadels.services.runtime.limits import SIZES, TABLE, Limits
from citadels.tables.clock import Timing

_TIMING = Timing()
_REVIVE_SECONDS = 5
_MACOS_OPEN_FILES = (
    10_240  # its OPEN_MAX. It reports no hard limit, but refuses an unlimited soft one
)
# With -P, it imports nothing from the current folder.
_WORKER = sys.executable, "-P", "-m", "citadels.cli.operating.worker"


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
    workers: Annotated[
        int, _option("Network", "Nodes behind these ports: one for each core.", min=1, max=256)
    ] = Settings.workers,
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
    site_name: Annotated[str, _option("Site", "What the site is called.")] = Settings.site_name,
    site_url: Annotated[
        str,
        _option("Site", "Where people open it, for links.", show_default="this machine's address"),
    ] = "",
    site_pages: Annotated[
        Path | None,
        _option("Site", "A folder of Markdown: rules, privacy, contact, notice.", metavar="DIR"),
    ] = None,
    members_only: Annotated[
        bool,
        typer.Option(
            "--members-only", help="Let in only accounts, by invitation.", rich_help_panel="Site"
        ),
    ] = False,
    push_hosts: Annotated[
        str, _option("Site", "Push services' origins beside the browser makers', with commas.")
    ] = "",
    smtp_url: Annotated[
        str, _option("Site", "A mail server, for notices and forgotten passwords.", metavar="URL")
    ] = "",
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
    backup_dir: upkeep.BackupDir = None,
    keep_days: upkeep.KeepDays = None,
    keep_rated: upkeep.KeepRated = False,
    keep_tournaments: upkeep.KeepTournaments = False,
    listen_url: Annotated[
        str | None, _option("Database", "A direct URL for LISTEN, past PgBouncer.", metavar="URL")
    ] = None,
    nats_url: Annotated[
        str | None, _option("Database", "Send hints between nodes by NATS.", metavar="URL")
    ] = None,
    exhibition: Annotated[
        bool, typer.Option("--exhibition", help="Give visitors a game of bots to watch.")
    ] = False,
    log_level: Annotated[
        LogLevel, typer.Option(help="The least that is logged.", case_sensitive=False)
    ] = LogLevel.INFO,
    bot_pace: Annotated[
        float, _seconds("A bot's wait before each move, unless its table says.", 0)
    ] = _TIMING.bot_pace / 1000,
    think_time: Annotated[
        float, _option("Time", "A thinking bot's least wait.", min=0.01, max=10, metavar="SECONDS")
    ] = Settings.think_time / 1000,
    lobby_idle: Annotated[
        float, _seconds("When an idle lobby ends as abandoned.", 0.1)
    ] = _TIMING.lobby_idle / 1000,
    game_idle: Annotated[
        float, _seconds("When an idle game with no clock ends as abandoned.", 0.1)
    ] = _TIMING.game_idle / 1000,
    message_bytes: Annotated[int, _limit("A request's size.", 2**28)] = Limits.message_bytes,
    record_bytes: Annotated[int, _limit("An import's size.", 2**28)] = Limits.record_bytes,
    name_length: Annotated[int, _limit("Characters in a name.")] = Limits.name_length,
    page_size: Annotated[int, _limit("Games in a page of a list.")] = Limits.page_size,
    invitations_per_player: Annotated[
        int, _limit("Invitations that wait for one player's answer.")
    ] = Limits.invitations_per_player,
    chat_length: Annotated[int, _limit("Characters in a chat message.")] = Limits.chat_length,
    limit: Annotated[
        str,
        _option(
            "Limits",
            "Figures of the table of limits, with commas: chats-per-address=900.",
            metavar="NAME=N",
        ),
    ] = "",
    games_per_player: Annotated[int | None, _limit("Unfinished games.")] = None,
    games_per_address: Annotated[int | None, _limit("Unfinished games.")] = None,
    streams_per_player: Annotated[int | None, _limit("Open streams.")] = None,
    streams_per_address: Annotated[int | None, _limit("Open streams.")] = None,
    creations_per_minute: Annotated[
        int | None, _limit("New players, names, tokens and games, from one address.")
    ] = None,
    imports_per_minute: Annotated[int | None, _limit("From one address.")] = None,
    invitations_per_minute: Annotated[int | None, _limit("From one address.")] = None,
    guesses_per_minute: Annotated[
        int | None,
        _limit("Wrong invite codes, wrong passwords or username look-ups, from one address."),
    ] = None,
    chats_per_minute: Annotated[int | None, _limit("From one player.")] = None,
    reviews_per_minute: Annotated[int | None, _limit("New reviews, from one address.")] = None,
    hints_per_minute: Annotated[int | None, _limit("From one address.")] = None,
    bot_processes: Annotated[int, _limit("For bots that think.", 256)] = Settings.bot_processes,
    review_processes: Annotated[
        int, _limit("For reviews, hints and live chances.", 256)
    ] = Settings.review_processes,
    cached_games: Annotated[int, _limit("Unwatched games in memory.")] = Limits.cached_games,
    cached_players: Annotated[int, _limit("Players in memory.")] = Limits.cached_players,
) -> None:
    """Run a node, which serves the gRPC API and the web client."""
    given = locals()
    require_unix()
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
        workers=workers,
        request_timeout=request_timeout,
        tls_cert=tls_cert,
        tls_key=tls_key,
        allowed_origins=tuple(origin.rstrip("/") for origin in _split(allowed_origins)),
        trusted_proxies=proxies,
        web_files=Path(__file__).parents[1] / "web",
        site_name=checked_site_name(site_name),
        site_url=checked_site_url(site_url),
        site_pages=checked_site_pages(site_pages),
        members_only=members_only,
        push_hosts=checked_push_hosts(_split(push_hosts)),
        smtp=checked_smtp_url(smtp_url),
        exhibition=exhibition,
        backup_dir=upkeep.prepared_backup_dir(backup_dir, database_url),
        keep_days=upkeep.checked_keep_days(keep_days),
        keep_rated=keep_rated,
        keep_tournaments=keep_tournaments,
        bot_processes=bot_processes,
        review_processes=review_processes,
        think_time=round(1000 * think_time),
        timing=Timing(*(round(1000 * given[name]) for name in Timing._fields)),
        limits=_read_limits(given, limit),
    )
    from citadels.eventstore import CONNECTIONS
    from citadels.services.node import supervisor
    from citadels.services.runtime import logs

    logs.configure(log_level)
    _allow_many_sockets()
    try:
        supervisor.check(workers)
        sockets.check(settings)
        require_one_database(data_dir, database_url)
        if database_url:
            run(_serve(replace(settings, database_url=database_url), log_level))
        else:
            room = workers * CONNECTIONS
            with private_database(data_dir, attach=False, create=True, connections=room) as private:
                backup = upkeep.backup_command(private.data_dir)
                settings = replace(settings, database_url=private.url, backup_command=backup)
                run(_serve(settings, log_level, private.start))
    except (sockets.CannotListen, supervisor.CannotStartWorkers) as error:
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


async def _serve(
    settings: Settings, log_level: str, revive: Callable[[], None] | None = None
) -> None:
    """Serves until a signal. `revive` starts a private database again, since nothing else would."""
    async with _running(settings, log_level) as node:
        stopping = stop_request()
        collect_garbage_rarely()
        print(_welcome(node, tls=settings.tls_cert is not None), flush=True)
        async for _ in ticks(_REVIVE_SECONDS, until=stopping):
            if revive and not node.database_is_up():
                await _revive(revive)


def _running(settings: Settings, log_level: str) -> AbstractAsyncContextManager[Node]:
    if settings.workers > 1:
        from citadels.services.node.supervisor import run_workers

        return run_workers(settings, _WORKER, log_level)
    from citadels.services.node.run import run_node

    return run_node(settings)


async def _revive(start: Callable[[], None]) -> None:
    from citadels.cli.postgres import PostgresError
    from citadels.services.runtime.logs import log

    try:
        await asyncio.to_thread(start)
    except PostgresError as error:
        log.error("database cannot be started", cause=str(error))


def _read_limits(flags: dict[str, Any], typed: str) -> Limits:
    given = {
        name: value for name, value in flags.items() if value and (name in SIZES or "_per_" in name)
    }
    for figure in _split(typed):
        if not (found := re.fullmatch(r"([\w-]+)=0*([1-9][0-9]{0,9})", figure)):
            raise CommandError(f"--limit: write {figure} as NAME=N, with a whole number above 0.")
        given[found[1].replace("-", "_").lower()] = int(found[2])
        import_module("citadels.services.node.run")  # so that every feature's limits are declared
    try:
        return Limits.named(given)
    except KeyError as error:
        raise CommandError(
            f"--limit: there is no {error.args[0].replace('_', '-')}. Write NAME-per-player or"
            f" NAME-per-address, with one of these names: {', '.join(sorted(TABLE))}."
        ) from None


def _welcome(node: Node, *, tls: bool) -> str:
    command = "citadels" if shutil.which("citadels") else shlex.quote(sys.argv[0])
    server = f"--server {node.address}" + (" --tls" if tls else "")
    share = f"\n  Share {node.site_url}" if node.site_url != node.http_url else ""
    return f"""\
Citadels is serving. Ctrl-C stops it.

  Web   {node.http_url}
  gRPC  {node.address}{share}

Open the web address to play, or try these in another terminal:

  {command} games {server}
  {command} play {server}
  {command} demo {server}
"""


def _allow_many_sockets() -> None:
    """The usual soft limit, 1,024 open files, would turn clients away in silence."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = max(soft, _MACOS_OPEN_FILES) if hard == resource.RLIM_INFINITY else hard
    resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _split(text: str) -> list[str]:
    return text.replace(",", " ").split()
