"""Lets `CITADELS_DATA_DIR` stand for `--data-dir`, whichever command takes it."""

import os
import re
from typing import Any

from typer.core import TyperOption

_PREFIX = "CITADELS_"


def give_variables(command: Any) -> None:
    for option in command.params:
        if isinstance(option, TyperOption) and option.envvar is None:
            name = _PREFIX + max(option.opts, key=len).lstrip("-").upper().replace("-", "_")
            option.envvar = None if _is_service_link(name) else name
            option.show_envvar = False
    for inner in getattr(command, "commands", {}).values():
        give_variables(inner)


def name_variables(sentence: str, arguments: list[str]) -> str:
    """Adds to an error the variables that it is about, as the command line does not show them."""
    typed = {argument.partition("=")[0] for argument in arguments}
    notes = []
    for name, value in sorted(os.environ.items()):
        if name.startswith(_PREFIX) and value and not _is_service_link(name):
            flag = "--" + name.removeprefix(_PREFIX).lower().replace("_", "-")
            if flag not in typed and _is_about(sentence, flag, value):
                notes.append(f"{name} sets {flag}.")
    return " ".join([sentence, *notes])


def _is_about(sentence: str, flag: str, value: str) -> bool:
    signs = [flag] if len(value) < 2 else [flag, value, *value.split(",")]
    if flag.endswith("-url"):
        # A URL may hold a password, so errors never quote one. They say "database" or "NATS".
        signs.append("database URL" if flag == "--listen-url" else flag[2:].removesuffix("-url"))
    words = "|".join(re.escape(sign.strip()) for sign in signs if sign.strip())
    return re.search(rf"(?<![\w-])({words})(?![\w-])", sentence, re.IGNORECASE) is not None


def _is_service_link(name: str) -> bool:
    """Kubernetes sets `CITADELS_PORT=tcp://IP:PORT` in every pod, for a Service named citadels."""
    return name.endswith("_PORT") and bool(re.match("(tcp|udp|sctp)://", os.environ.get(name, "")))
