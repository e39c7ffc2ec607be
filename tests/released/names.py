"""The public Python names, and the commands with their flags and variables.

`python -m tests.released.names` adds the new ones to names.txt. It never takes a line out.
"""

import inspect
from importlib import import_module
from pathlib import Path

from typer.main import get_command

from citadels.cli.app import COMMANDS, app

LIST = Path(__file__).with_name("names.txt")
PUBLIC = ["citadels.engine", "citadels.bots", "citadels.client", "citadels.review", "citadels.rl"]


def python_names():
    for module in map(import_module, PUBLIC):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield path + parameters(value)
            if inspect.isclass(value) and name not in ("State", "Event"):  # these two are opaque
                for member, inner in members(value).items():
                    if not member.startswith("_"):
                        yield f"{path}.{member}{parameters(inner)}"


def members(kind):
    """A class's own, and those that it inherits from our private modules."""
    bases = [base for base in kind.__mro__[1:] if base.__module__.startswith("citadels.client._")]
    return {name: value for base in (*bases, kind) for name, value in vars(base).items()}


def parameters(value):
    return (
        f"({', '.join(inspect.signature(value).parameters)})" if inspect.isfunction(value) else ""
    )


def command_names(path, command):
    yield path
    for option in command.params:
        yield f"{path} {max(option.opts, key=len)} {option.envvar or ''}".strip()
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_names(f"{path} {name}", inner)


def names():
    yield from python_names()
    for name in COMMANDS:
        yield from command_names(f"citadels {name}", get_command(app).get_command(None, name))


def listed():
    return set(LIST.read_text().splitlines())


if __name__ == "__main__":
    LIST.write_text("".join(f"{line}\n" for line in sorted({*listed(), *names()})))
