"""Finding PostgreSQL's programs, or fetching them."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs

from citadels.cli.postgres.errors import PostgresError
from citadels.cli.postgres.locks import lock
from citadels.cli.postgres.system_user import SystemUser

_OLDEST = 14
_FETCHED = 17
_PROGRAMS = ("initdb", "postgres", "pg_dump", "pg_restore")
# Where Debian, Red Hat, Homebrew and Postgres.app put them, off the PATH.
_USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)


def find_binaries(major: int | None, account: SystemUser) -> Path:
    """The folder of programs that `account` can run, of this major version if one is given."""
    for folder in _installed():
        if all(path.exists() and account.reaches(path) for path in map(folder.joinpath, _PROGRAMS)):
            found = _major(folder)
            if found == major or (major is None and found >= _OLDEST):
                return folder
    return _fetched(major or _FETCHED, account)


def find_tools(oldest: int, usual: Path) -> Path:
    """A folder with `pg_restore` and `psql` of at least this major version: `usual`, if it can."""
    for folder in usual, *_installed():
        if (folder / "psql").exists() and _major(folder, "psql") >= oldest:
            return folder
    return _fetched(max(oldest, _FETCHED), SystemUser.for_folder(usual))


def _installed() -> Iterator[Path]:
    if initdb := shutil.which("initdb"):  # pg_config would also be there with only the client
        yield Path(initdb).resolve().parent
    for pattern in _USUAL_PLACES:
        yield from sorted(Path("/").glob(pattern), reverse=True)


def _major(folder: Path, program: str = "postgres") -> int:
    answer = subprocess.run([folder / program, "--version"], capture_output=True, text=True)
    version = re.search(r"\) (\d+)", answer.stdout)
    return int(version[1]) if version else 0


def _fetched(major: int, account: SystemUser) -> Path:
    # Root's own cache is closed to the user who will run them.
    cache = platformdirs.user_cache_path if account.is_caller else platformdirs.site_cache_path
    prefix = cache("citadels") / f"postgresql-{major}"
    complete = prefix / ".complete"
    if complete.exists():
        return prefix / "bin"
    umask = os.umask(0o022)
    try:
        prefix.mkdir(parents=True, exist_ok=True)
        with lock(prefix.parent / "fetch.lock"):
            if not complete.exists():
                print(f"Fetching PostgreSQL {major} into {prefix}, once.", file=sys.stderr)
                with ThreadPoolExecutor() as thread:  # the caller may be within an event loop
                    thread.submit(asyncio.run, _install(major, prefix)).result()
                complete.touch()
    finally:
        os.umask(umask)
    return prefix / "bin"


async def _install(major: int, prefix: Path) -> None:
    import rattler  # slow to import, and needed once

    downloads = prefix.parent / "downloads"
    try:
        packages = await rattler.solve(
            ["conda-forge"],
            [f"postgresql {major}.*"],
            gateway=rattler.Gateway(cache_dir=downloads),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(packages, prefix, cache_dir=downloads, show_progress=False)
    except Exception as error:  # rattler's errors share no base
        cause = str(error).strip().partition("\n")[0].rstrip(".:")
        raise PostgresError(
            f"PostgreSQL {major} is not installed and could not be fetched ({cause}):"
            " install it, or pass --database-url."
        ) from None
    shutil.rmtree(downloads, ignore_errors=True)
