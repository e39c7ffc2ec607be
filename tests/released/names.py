"""The Python names, commands, flags and variables that a release's manual shows.

At a release, `python -m tests.released.names` adds them to names.txt. It never takes a line out.
"""

import inspect
import re
from importlib import import_module
from pathlib import Path

from typer.main import get_command

from citadels.cli.app import COMMANDS, app

LIST = Path(__file__).with_name("names.txt")
ROOT = Path(__file__).parents[2]
FOR_CONTRIBUTORS = {"api.md", "architecture.md"}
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
        if option.param_type_name == "option":
            yield f"{path} {max(option.opts, key=len)} {option.envvar or ''}".strip()
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_names(f"{path} {name}", inner)


def names():
    yield from python_names()
    for name in COMMANDS:
        yield from command_names(f"citadels {name}", get_command(app).get_command(None, name))


def shown(lines, root):
    """Those of these names that are in the manual's code or in the examples."""
    pages = [root / "README.md", *(root / "docs").glob("*.md")]
    text = "".join(page.read_text() for page in pages if page.name not in FOR_CONTRIBUTORS)
    examples = [file.read_text() for file in (root / "clients/examples/python").glob("*.py")]
    code = " ".join([*re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL), *examples])
    words = {*re.findall(r"\w+", code), *re.findall(r"[\w-]+", code)}
    # The manual gives each call of the API a method of the client.
    calls = re.findall(r"rpc (\w+)", "".join(map(Path.read_text, root.glob("proto/**/*.proto"))))
    methods = {re.sub("(?<!^)(?=[A-Z])", "_", call).lower() for call in calls}
    for line in lines:
        if line.startswith("citadels "):
            is_shown = set(line.partition(" CITADELS_")[0].split()) <= words
        else:
            _, _, *owner, name = line.partition("(")[0].split(".")
            is_shown = name in words or (owner == ["Client"] and name in methods)
        if is_shown:
            yield line


def listed():
    return set(LIST.read_text().splitlines())


if __name__ == "__main__":
    LIST.write_text("".join(f"{line}\n" for line in sorted({*listed(), *shown(names(), ROOT)})))
