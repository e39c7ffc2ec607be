"""A backup a day in a folder, which keeps the newest."""

import asyncio
import shutil
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from citadels.services.runtime.logs import log
from citadels.services.upkeep.settings import UpkeepSettings

KEPT = 14
_NAME = "citadels-%Y-%m-%dT%H%M%SZ.dump"
_INTERVAL = timedelta(days=1)


class BackupFailed(Exception):
    """The log has the cause."""


async def back_up_if_due(settings: UpkeepSettings) -> None:
    """Goes by the folder's own files, so a new or emptied folder gets a backup at once."""
    if (folder := settings.backup_dir) is None:
        return
    now = datetime.now(UTC)
    taken = await asyncio.to_thread(_backups, folder)
    if any(now - _INTERVAL < time <= now for time in taken):
        return
    await _run(*settings.backup_command, str(folder / now.strftime(_NAME)))
    log.info("backup taken")
    # Only now, so that a database which can no longer be saved loses none of its backups.
    await asyncio.to_thread(_delete_old, folder, now)


def _backups(folder: Path) -> dict[datetime, Path]:
    """Those that a node took, by their times. Any other file is left alone."""
    found = {}
    for file in folder.glob("*.dump"):
        with suppress(ValueError):
            found[datetime.strptime(file.name, _NAME).replace(tzinfo=UTC)] = file
    return found


def _delete_old(folder: Path, now: datetime) -> None:
    taken = _backups(folder)
    for time in sorted(time for time in taken if time <= now)[:-KEPT]:
        taken[time].unlink()
    for draft in folder.glob(".citadels-*.part"):  # of a backup that was killed
        if draft.stat().st_mtime < (now - _INTERVAL).timestamp():
            shutil.rmtree(draft)


async def _run(*command: str) -> None:
    process = await asyncio.create_subprocess_exec(
        *command, stdin=DEVNULL, stdout=DEVNULL, stderr=PIPE
    )
    try:
        _, complaint = await process.communicate()
    except asyncio.CancelledError:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()
        raise
    if process.returncode:
        log.error("backup failed", cause=complaint.decode(errors="replace").strip())
        raise BackupFailed
