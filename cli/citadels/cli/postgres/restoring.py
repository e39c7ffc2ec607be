"""Loads a backup that any version of `pg_dump` wrote into any version of PostgreSQL."""

import contextlib
import subprocess
import tempfile
from pathlib import Path

from citadels.cli.postgres.binaries import find_tools
from citadels.cli.postgres.cluster import environment
from citadels.cli.postgres.errors import PostgresError, complaint

_READ_FROM = {b"PGDMP\x01\x0f": 16, b"PGDMP\x01\x10": 17}  # by the archive's version
_UNKNOWN_BEFORE_17 = b"SET transaction_timeout = 0;\n"


def load(file: Path, url: str, binaries: Path) -> None:
    """Loads all of it or none. `binaries` are used unless they are too old to read it."""
    with file.open("rb") as backup:
        tools = find_tools(_READ_FROM.get(backup.read(7), 0), binaries)
    options = "--single-transaction", "--no-owner", "--no-privileges", "--file=-"
    write: list[str | Path] = [tools / "pg_restore", *options, file.absolute()]
    run: list[str | Path] = [
        tools / "psql",
        "--no-psqlrc",
        "--quiet",
        "--set=ON_ERROR_STOP=1",
        f"--dbname={url}",
    ]
    with tempfile.TemporaryFile() as output:
        # The script ends with its COMMIT, so one that is cut short stores nothing.
        pipe, env = subprocess.PIPE, environment()
        with (
            subprocess.Popen(write, stdout=pipe, stderr=output, env=env) as writer,
            subprocess.Popen(run, stdin=pipe, stdout=output, stderr=output, env=env) as runner,
        ):
            assert writer.stdout
            assert runner.stdin
            with contextlib.suppress(BrokenPipeError), runner.stdin:
                runner.stdin.writelines(
                    line for line in writer.stdout if line != _UNKNOWN_BEFORE_17
                )
        if writer.returncode or runner.returncode:
            output.seek(0)
            cause = complaint(output.read().decode(errors="replace"))
            raise PostgresError(f"pg_restore failed: {cause}.")
