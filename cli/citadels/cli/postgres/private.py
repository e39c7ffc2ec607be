"""The private database as commands use it: shared between processes, backed up and restored."""

import contextlib
import os
import subprocess
from pathlib import Path
from typing import Self

import platformdirs
import psycopg

from citadels.cli.postgres.cluster import Cluster, environment
from citadels.cli.postgres.errors import PostgresError, complaint, explained
from citadels.cli.postgres.locks import lock, try_lock
from citadels.cli.postgres.restoring import load


def default_data_dir() -> Path:
    """Where this user's games are kept unless a folder is named."""
    return platformdirs.user_data_path("citadels") / "server"


class PrivatePostgres:
    """Runs PostgreSQL on `data_dir` within a `with` block.

    A folder has one service at a time, and any number of commands that `attach`. The first to come
    starts the server, or adopts one that a killed service left, and the last to go stops it.
    Without `create`, a folder that holds no database is refused. A server that this starts has
    room for that many `connections`.
    """

    def __init__(
        self,
        data_dir: Path | str,
        *,
        attach: bool = False,
        create: bool = True,
        connections: int = 0,
    ) -> None:
        self._connections = connections
        self.data_dir = Path(data_dir).expanduser().resolve()
        self._attach = attach
        self._create = create
        self._held = contextlib.ExitStack()

    @property
    def url(self) -> str:
        """The database's URL. It holds until the block ends, also across `stop` and `start`."""
        return self._cluster.url

    def __enter__(self) -> Self:
        folder = self.data_dir / "postgres"
        with explained(f"Cannot keep games in {self.data_dir}"), contextlib.ExitStack() as held:
            if not self._create and not Cluster.exists(folder):
                raise PostgresError(f"There is no database in {self.data_dir}.")
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._attach:
                held.enter_context(self._claim())
            with self._turn():
                self._cluster = Cluster(folder, self._connections)
                held.callback(self._leave)
                held.enter_context(lock(self.data_dir / "users.lock", shared=True))
                self._cluster.start()
            self._held = held.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def start(self) -> None:
        """Starts the server again if it has stopped."""
        with explained("PostgreSQL did not start"), self._turn():
            self._cluster.start()

    def stop(self, *, immediate: bool = False) -> None:
        """Stops the server under its users. `immediate` is pg_ctl's mode of that name: a crash."""
        with self._turn():
            self._cluster.stop(immediate=immediate)

    def dump(self, file: Path) -> None:
        """Writes a consistent backup while games go on, and reads all of it back."""
        self._run("pg_dump", f"--dbname={self.url}", "--format=custom", f"--file={file}")
        self._run("pg_restore", f"--file={os.devnull}", str(file.absolute()))

    def restore(self, file: Path) -> None:
        """Loads all of a backup or none of it, into a database that is still empty."""
        with psycopg.connect(self.url) as connection:
            if connection.execute("SELECT 1 FROM pg_tables WHERE schemaname = 'public'").fetchone():
                raise PostgresError(
                    f"{self.data_dir} already holds a database: restore into a new folder."
                )
        with explained(f"Cannot read {file}"):
            load(file, self.url, self._cluster.binaries)

    def _run(self, program: str, *options: str) -> None:
        done = subprocess.run(
            [self._cluster.binaries / program, *options],
            capture_output=True,
            errors="replace",
            env=environment(),
        )
        if done.returncode:
            raise PostgresError(f"{program} failed: {complaint(done.stderr)}.")

    def _claim(self) -> contextlib.AbstractContextManager[object]:
        claim = try_lock(self.data_dir / "service.lock")
        if claim is None:
            raise PostgresError(
                f"Another service is using {self.data_dir}: stop it, or choose another --data-dir."
            )
        return claim

    def _turn(self) -> contextlib.AbstractContextManager[object]:
        """Keeps other processes from starting or stopping the server meanwhile."""
        return lock(self.data_dir / "turn.lock")

    def _leave(self) -> None:
        with self._turn():
            if last := try_lock(self.data_dir / "users.lock"):
                with last:
                    self._cluster.stop()
                    self._cluster.tidy()
