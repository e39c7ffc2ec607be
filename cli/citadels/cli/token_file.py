"""The file that remembers a player, which only its user can read."""

import os
import tempfile
from pathlib import Path
from urllib.parse import quote

import webencodings
from platformdirs import user_config_path

from citadels.cli.errors import CommandError


class TokenFile:
    """One player's token for one server."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def for_server(cls, address: str) -> "TokenFile":
        name = address.lower().replace("127.0.0.1:", "localhost:").replace(":", "_")
        return cls(user_config_path("citadels") / "tokens" / quote(name, safe=""))

    def read(self) -> str:
        """The token, or "" if there is none."""
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise CommandError(f"Cannot read {self.path}: {error.strerror}.") from None
        return webencodings.decode(content, "utf-8")[0].strip()

    def write(self, token: str) -> None:
        """Stores the token. The one before it moves to NAME.old, as it may still be someone's."""
        before = self.read()
        if before and before != token:
            _replace(self.path.with_name(self.path.name + ".old"), before)
        _replace(self.path, token)

    def forget(self) -> None:
        self.path.unlink(missing_ok=True)


def _replace(path: Path, token: str) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, temporary = tempfile.mkstemp(dir=path.parent)  # made with mode 0600
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(token + "\n")
        Path(temporary).replace(path)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
