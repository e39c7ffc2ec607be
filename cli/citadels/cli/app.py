"""The list of commands, and what they all have in common."""

import io
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_command

from citadels.cli.terminal.wrapping import fitted
from citadels.cli.variables import give_variables, variables_behind

# The panels of --help. Each command is a function or a `Typer`, imported only when it is needed.
_PANELS = {
    "Run a server": {
        "serve": "operating.serve:serve",
        "status": "operating.status:status",
        "db": "operating.db:app",
    },
    "Play and watch": {
        "play": "playing.play:play",
        "demo": "playing.demo:demo",
        "games": "playing.games:games",
        "watch": "playing.watch:watch",
        "chat": "playing.chat:chat",
        "report": "playing.report:report",
        "leaderboard": "playing.leaderboard:leaderboard",
        "profile": "playing.leaderboard:profile",
        "player": "playing.player:app",
        "site": "playing.site:site",
    },
    "Study games": {
        "replay": "records.replay:replay",
        "review": "records.review:review",
        "feed": "records.feed:feed",
        "export": "records.transfer:export",
        "import": "records.transfer:import_",
        "verify": "records.verify:verify",
        "dataset": "records.dataset:dataset",
    },
    "Try a bot": {
        "bot": "bots.bot:bot",
        "simulate": "bots.simulate:simulate",
        "compare": "bots.compare:compare",
    },
    "Organise and moderate": {
        "tournament": "organising.tournament:app",
        "admin": "organising.admin:app",
    },
}
COMMANDS = {name: panel for panel, commands in _PANELS.items() for name in commands}


def _load(name: str) -> Any:
    panel = COMMANDS[name]
    module, attribute = _PANELS[panel][name].split(":")
    target = getattr(import_module(f"citadels.cli.{module}"), attribute)
    holder = typer.Typer(add_completion=False, rich_markup_mode="markdown")
    if isinstance(target, typer.Typer):
        holder.add_typer(target, name=name)
        command = get_command(holder).commands[name]  # type: ignore[attr-defined]
    else:
        holder.command(name)(target)
        command = get_command(holder)
    command.rich_help_panel = panel
    give_variables(command)
    return command


class _Commands(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # Typer suggests the nearest of these names after a typo.
        self.commands.update(dict.fromkeys(COMMANDS, self))

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return _load(cmd_name) if cmd_name in COMMANDS else None


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"citadels {version('citadels')}")
        raise typer.Exit


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _citadels(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Serve, play, watch and replay the board game Citadels.

    Every option of a command can also be set by a variable: `CITADELS_SERVER` for `--server`.
    """


def run(arguments: list[str]) -> int:
    """Runs a command line, and returns its exit status."""
    # gRPC reads these as it loads. Its notices are not ours to print, and its handlers for fork()
    # can abort a child, such as PostgreSQL, before it starts.
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    # The expert's matrices are too small for numpy's threads, which would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding=_encoding(sys.stdin, "utf-8-sig"), errors="replace")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=_encoding(sys.stdout, "utf-8"), errors="replace")
    command = get_command(app)
    try:
        return command.main(arguments or ["--help"], "citadels", standalone_mode=False) or 0
    except typer.Abort:
        return 1
    except typer.TyperException as error:
        sentence = " ".join([error.format_message(), *variables_behind(error, command, arguments)])
        status = error.exit_code
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sentence, status = f"{where}{error.strerror or error}.", 1
    print(fitted(f"citadels: {sentence}", sys.stderr), file=sys.stderr)
    return status


def _encoding(stream: io.TextIOWrapper, if_piped: str) -> str:
    """A terminal keeps its own. Files and pipes are UTF-8, since a code page would lose names."""
    return stream.encoding if stream.isatty() else if_piped
