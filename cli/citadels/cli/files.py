"""Files that users name."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from citadels.cli.errors import CommandError

_MOST_MEBIBYTES = 64  # far above any record or position
STANDARD_STREAM = Path("-")

NewFile = Annotated[
    Path,
    typer.Argument(
        help="The file to write, or - for standard output.", dir_okay=False, allow_dash=True
    ),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")]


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


@contextmanager
def new_file(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """A draft that only this user can read. If the block succeeds, it becomes the named file."""
    piped = path == STANDARD_STREAM
    if piped and sys.stdout.isatty():
        raise CommandError("This is not text, so send standard output to a file or a program.")

    def require_free() -> None:
        if not (piped or overwrite) and path.exists():
            raise CommandError(f"{path} exists already: choose another name, or add --overwrite.")

    require_free()
    try:
        aside = tempfile.TemporaryDirectory(".part", ".citadels-", None if piped else path.parent)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
    with aside as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        yield draft
        if piped:
            with draft.open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            require_free()
            draft.replace(path)


@contextmanager
def on_disk(path: Path) -> Iterator[Path]:
    """The file itself, or for `-` a copy of standard input that lasts for the block."""
    if path != STANDARD_STREAM:
        yield path
        return
    with tempfile.NamedTemporaryFile() as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
        copy.flush()
        yield Path(copy.name)
