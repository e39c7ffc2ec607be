"""Files that users name."""

from pathlib import Path
from typing import BinaryIO

from citadels.cli.errors import CommandError

_MOST_MEBIBYTES = 64  # far above any record or position


def names_a_file(name: str) -> bool:
    """Ids and codes have no dot or slash, so a name with one is a file even if it is missing."""
    if "#/" in name or "://" in name:  # a link
        return False
    return "." in name or "/" in name or Path(name).is_file()


def read_all(file: BinaryIO) -> bytes:
    """The whole file, unless it is so large that it must be the wrong one."""
    content = file.read((_MOST_MEBIBYTES << 20) + 1)
    if len(content) > _MOST_MEBIBYTES << 20:
        raise CommandError(f"The file is too large: it is over {_MOST_MEBIBYTES} MiB.")
    return content


def read_file(path: Path) -> bytes:
    with path.open("rb") as file:
        return read_all(file)


def write_whole(path: Path, content: bytes) -> None:
    """Writes under another name first, so that an interruption leaves no half file."""
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(content)
    unfinished.replace(path)
