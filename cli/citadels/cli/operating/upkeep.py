"""The options for backups and pruning."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from citadels.cli.errors import CommandError


def _option(text: str, *flags: str, **more: Any) -> Any:
    return typer.Option(*flags, help=text, rich_help_panel="Backups and pruning", **more)


BackupDir = Annotated[
    Path | None, _option("Save the private database here every day.", file_okay=False)
]
KeepDays = Annotated[
    float | None,
    _option("Delete games and tournaments this long after their end.", max=36_500, metavar="DAYS"),
]
KeepRated = Annotated[bool, _option("Never prune rated games.", "--keep-rated")]
KeepTournaments = Annotated[
    bool, _option("Never prune tournaments or their games.", "--keep-tournaments")
]


def checked_keep_days(days: float | None) -> float | None:
    if days is not None and not days > 0:  # to some programs, 0 means for ever
        raise CommandError("--keep-days takes more than 0. Leave it out to keep everything.")
    return days


def prepared_backup_dir(folder: Path | None, database_url: str | None) -> Path | None:
    """Makes the folder, so that a mistake shows as the node starts."""
    if folder is None:
        return None
    if database_url:
        raise CommandError("--backup-dir is for the private database: save your own with pg_dump.")
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK | os.X_OK):
        raise CommandError(f"--backup-dir: this user cannot write in {folder}.")
    return folder


def backup_command(data_dir: Path) -> tuple[str, ...]:
    return sys.executable, "-P", "-m", "citadels.cli", "db", "backup", f"--data-dir={data_dir}"
