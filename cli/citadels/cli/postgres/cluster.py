"""One folder of PostgreSQL's data, and the server that runs on it."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import IO
from urllib.parse import quote

from psycopg.pq import PGconn, Ping

from citadels.cli.postgres.binaries import find_binaries
from citadels.cli.postgres.errors import PostgresError, complaint
from citadels.cli.postgres.system_user import SystemUser

_PATIENCE = 120.0
_POLL = 0.02
_USUAL_CONNECTIONS = 100
_SPARE_CONNECTIONS = 20  # for `citadels db`, and those of a worker that has just died
_SOCKET = ".s.PGSQL.5432"
_LONGEST_SOCKET = 103  # on macOS; Linux takes 107
_SOCKET_PREFIX = "citadels-socket-"
_SETTINGS = """
listen_addresses = ''
port = 5432
jit = off
# Otherwise an error would put the statement's data, and so players' hands, in the log.
log_error_verbosity = terse
log_min_error_statement = panic
log_checkpoints = off
"""


class Cluster:
    """Creates, starts and stops a server. It listens only on a socket in a folder of its own."""

    def __init__(self, folder: Path, connections: int = 0) -> None:
        self._connections = connections + _SPARE_CONNECTIONS
        self._folder = folder
        self._log = folder.with_suffix(".log")
        self._account = SystemUser.for_folder(folder)
        major = int((folder / "PG_VERSION").read_text()) if self.exists(folder) else None
        self.binaries = find_binaries(major, self._account)
        self._sockets = folder
        self._child: subprocess.Popen[bytes] | None = None

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / "PG_VERSION").exists()

    @property
    def url(self) -> str:
        return _url(self._sockets)

    def start(self) -> None:
        """Returns once the server answers. One that is running already is adopted."""
        if not self.exists(self._folder):
            self._create()
        deadline = time.monotonic() + _PATIENCE
        launched = False
        logged = self._log.stat().st_size if self._log.exists() else 0
        while (state := self._ping()) != Ping.OK:
            if state != Ping.REJECT and not self._child_runs():
                if launched:
                    output = self._log.read_bytes()[logged:].decode(errors="replace")
                    raise PostgresError(f"PostgreSQL did not start: {complaint(output)}.")
                self._launch()
                launched = True
            if time.monotonic() > deadline:
                raise PostgresError(f"PostgreSQL is still not ready: see {self._log}.")
            time.sleep(_POLL)

    def stop(self, *, immediate: bool = False) -> None:
        """Returns once the server has gone. An immediate stop is a crash: it saves nothing."""
        # Only an answer proves that the recorded process id is still PostgreSQL's.
        if self._ping() in (Ping.OK, Ping.REJECT) or self._child_runs():
            with contextlib.suppress(ProcessLookupError, IndexError):
                os.kill(int(self._record()[0]), signal.SIGQUIT if immediate else signal.SIGINT)
            deadline = time.monotonic() + _PATIENCE
            while self._child_runs() or self._record():
                if time.monotonic() > deadline:
                    raise PostgresError(f"PostgreSQL did not stop: see {self._log}.")
                time.sleep(_POLL)

    def tidy(self) -> None:
        """Removes what a stopped server leaves outside its folder."""
        if self._sockets.name.startswith(_SOCKET_PREFIX):
            shutil.rmtree(self._sockets, ignore_errors=True)

    def _create(self) -> None:
        # Made aside and renamed, so that an interrupted start leaves no half of a database.
        draft = self._folder.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        self._account.give(draft)
        options = ["--username=citadels", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        with tempfile.TemporaryFile() as output:
            if self._spawn("initdb", draft, [*options, "--data-checksums"], output).wait():
                output.seek(0)
                cause = complaint(output.read().decode(errors="replace"))
                raise PostgresError(f"PostgreSQL could not make a database: {cause}.")
        with (draft / "postgresql.conf").open("a") as settings:
            settings.write(_SETTINGS)
            settings.flush()
            os.fsync(settings.fileno())
        draft.rename(self._folder)

    def _launch(self) -> None:
        self._account.give(self._folder)
        socket = self._sockets / _SOCKET
        if not (
            self._sockets.exists()
            and len(bytes(socket)) <= _LONGEST_SOCKET
            and "," not in str(socket)  # a list, to both the server and its clients
            and self._account.reaches(socket)
        ):
            self._sockets = Path(tempfile.mkdtemp(prefix=_SOCKET_PREFIX, dir="/tmp"))
            self._account.give(self._sockets)
        options = ["-k", str(self._sockets)]
        if self._connections > _USUAL_CONNECTIONS:
            options += ["-c", f"max_connections={self._connections}"]
        with self._log.open("ab") as log:
            self._child = self._spawn("postgres", self._folder, options, log)

    def _spawn(
        self, program: str, folder: Path, options: list[str], output: IO[bytes]
    ) -> subprocess.Popen[bytes]:
        # Under root's home the account cannot walk to the folder, so it is handed the folder open.
        handle = os.open(folder, os.O_RDONLY)
        path = folder if self._account.reaches(folder) else f"/proc/self/fd/{handle}"
        try:
            return subprocess.Popen(
                [self.binaries / program, "-D", path, *options],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd="/",
                env=environment(),
                pass_fds=[handle],
                start_new_session=True,  # Ctrl-C must reach the service first
                **self._account.process_options(),
            )
        finally:
            os.close(handle)

    def _child_runs(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def _record(self) -> list[str]:
        """What a server writes of itself: first its process id, fifth its socket's folder."""
        try:
            return (self._folder / "postmaster.pid").read_text().splitlines()
        except FileNotFoundError:
            return []

    def _ping(self) -> int:
        sockets = "".join(self._record()[4:5])
        if not sockets:
            return Ping.NO_RESPONSE
        state = PGconn.ping(f"{_url(Path(sockets))}&connect_timeout=5".encode())
        if state in (Ping.OK, Ping.REJECT):
            self._sockets = Path(sockets)
        return state


def environment() -> dict[str, str]:
    """Ours, without the settings that are meant for some other PostgreSQL."""
    ours = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    return ours | {"LC_ALL": "C"}


def _url(sockets: Path) -> str:
    return f"postgresql://citadels@/postgres?host={quote(str(sockets))}&port=5432"
