"""Checks an installed Citadels against what it declares. Usage: python installed.py oldest|newest

Every module imports. Every package that a module imports is declared, with a lower bound. With
`oldest`, each bound is also the version that is installed, so it is the one that gets tested.
"""

import ast
import re
import sys
from collections.abc import Iterator
from importlib import import_module, metadata
from pathlib import Path

_REQUIREMENT = re.compile(r"([\w.-]+)(?:\[.*?\])?(?:[^;]*?[>~=]=([\d.]+))?")


def bounds() -> dict[str, str | None]:
    found = [_REQUIREMENT.match(line) for line in metadata.requires("citadels") or ()]
    return {match[1]: match[2] for match in found if match and match[1] != "citadels"}


def modules(distribution: str) -> dict[str, Path]:
    """Its modules by dotted name. `google` is shared, so a top-level name would not tell whose."""
    found = {}
    for file in metadata.files(distribution) or ():
        if file.suffix in (".py", ".so"):
            name = ".".join([*file.parent.parts, file.name.partition(".")[0]])
            found[name.removesuffix(".__init__")] = Path(file.locate())
    if not found:  # it only names the packages that hold its code
        for line in metadata.requires(distribution) or ():
            if ";" not in line and (part := _REQUIREMENT.match(line)):
                found |= modules(part[1])
    return found


def imports(source: Path) -> Iterator[set[str]]:
    """For each import, the modules that it may mean."""
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            yield from ({alias.name} for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield from ({node.module, f"{node.module}.{alias.name}"} for alias in node.names)


def faults(end: str) -> Iterator[str]:
    declared = set()
    for name, bound in bounds().items():
        declared |= modules(name).keys()
        installed = metadata.version(name)
        if bound is None:
            yield f"{name} has no lower bound."
        elif end == "oldest" and not re.fullmatch(rf"{re.escape(bound)}(\.0)*", installed):
            yield f"{name} has the bound {bound}, but the oldest that installs is {installed}."
    known = {"citadels", *sys.stdlib_module_names}
    for name, source in modules("citadels").items():
        for meant in imports(source):
            if not meant & declared and min(meant).partition(".")[0] not in known:
                yield f"{name} imports {min(meant)}, which no declared dependency provides."
        # These two run as they load.
        if not name.endswith(("__main__", "migrations.env")):
            import_module(name)


if __name__ == "__main__":
    print(
        f"{sys.argv[1]}: Python {sys.version.split()[0]}, protobuf {metadata.version('protobuf')}"
    )
    sys.exit("\n".join(sorted(set(faults(sys.argv[1])))) or 0)
