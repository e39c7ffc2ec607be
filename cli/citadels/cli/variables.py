"""Lets `CITADELS_DATA_DIR` stand for `--data-dir`, whichever command takes it."""

import os
from collections.abc import Iterator
from typing import Any

import typer
from typer.core import TyperGroup, TyperOption

from citadels.cli.errors import CannotConnect

CONNECTION_PANEL = "Connection"
_NUMBER_PANELS = "Limits", "Time"  # a value that these options take causes no later error
_PREFIX = "CITADELS_"


def give_variables(command: Any) -> None:
    for option in command.params:
        if isinstance(option, TyperOption) and option.envvar is None:
            name = _PREFIX + _flag(option).lstrip("-").upper().replace("-", "_")
            option.envvar = None if _is_service_link(name) else name
            option.show_envvar = False
    for inner in getattr(command, "commands", {}).values():
        give_variables(inner)


def variables_behind(error: typer.TyperException, root: Any, arguments: list[str]) -> Iterator[str]:
    """A sentence for each variable that may have caused an error, as the user sees none."""
    if isinstance(error, typer.BadParameter) and error.param:
        options = [error.param]
    else:
        command = root
        for word in arguments:
            if isinstance(command, TyperGroup):
                command = command.get_command(None, word) or command  # type: ignore[arg-type]
        harmless = set(_NUMBER_PANELS)
        if not isinstance(error, CannotConnect):
            harmless.add(CONNECTION_PANEL)
        options = [option for option in command.params if option.rich_help_panel not in harmless]
    typed = {argument.partition("=")[0] for argument in arguments}
    for option in options:
        if os.environ.get(str(option.envvar)) and typed.isdisjoint(option.opts):
            yield f"{option.envvar} sets {_flag(option)}."


def _flag(option: Any) -> str:
    return str(max(option.opts, key=len))


def _is_service_link(name: str) -> bool:
    """Kubernetes sets `CITADELS_PORT=tcp://IP:PORT` in every pod, for a Service named citadels."""
    value = os.environ.get(name, "")
    return name.endswith("_PORT") and value.startswith(("tcp://", "udp://", "sctp://"))
