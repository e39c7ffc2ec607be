"""Who runs PostgreSQL, which refuses to run as root."""

import contextlib
import os
import pwd
import stat
from pathlib import Path
from typing import Any, NamedTuple

from citadels.cli.postgres.errors import PostgresError


class SystemUser(NamedTuple):
    """A user of the operating system."""

    uid: int
    gid: int

    @classmethod
    def for_folder(cls, folder: Path) -> "SystemUser":
        """The caller; or for root, the folder's owner, or else a user with no privileges."""
        if os.geteuid() != 0:
            return cls(os.geteuid(), os.getegid())
        if folder.exists() and (status := folder.stat()).st_uid != 0:
            return cls(status.st_uid, status.st_gid)
        for name in ("postgres", "nobody"):
            with contextlib.suppress(KeyError):
                user = pwd.getpwnam(name)
                return cls(user.pw_uid, user.pw_gid)
        raise PostgresError("PostgreSQL cannot run as root, and there is no user 'nobody'.")

    @property
    def is_caller(self) -> bool:
        return self.uid == os.geteuid()

    def reaches(self, path: Path) -> bool:
        """Whether every folder above `path` lets this user through."""
        return self.is_caller or all(
            status.st_uid == self.uid or status.st_mode & stat.S_IXOTH
            for status in (parent.stat() for parent in path.parents)
        )

    def give(self, folder: Path) -> None:
        """Makes a folder and its contents this user's alone."""
        if not self.is_caller and folder.stat().st_uid != self.uid:
            for path in (*folder.rglob("*"), folder):
                os.lchown(path, self.uid, self.gid)
        folder.chmod(0o700)

    def process_options(self) -> dict[str, Any]:
        """The arguments with which `subprocess` runs a program as this user."""
        if self.is_caller:
            return {}
        return {"user": self.uid, "group": self.gid, "extra_groups": []}
