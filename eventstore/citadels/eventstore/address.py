"""Database URLs, as people paste them."""

import os
import ssl
from pathlib import Path

import psycopg
from psycopg.conninfo import conninfo_to_dict

from citadels.eventstore.connection import SafeConnection
from citadels.eventstore.errors import InvalidUrl

_SCHEMES = ("postgres", "postgresql", "postgresql+psycopg")
_DEFAULTS = {"application_name": "citadels", "keepalives_idle": "30"}


class Address:
    """Where a database is. As text it leaves the credentials out."""

    def __init__(self, url: str) -> None:
        self._settings = _parse(url)

    def __str__(self) -> str:
        host = self._settings.get("host", "localhost")
        return f"{host}:{self._settings.get('port', 5432)}/{self._settings.get('dbname', '')}"

    async def connect(self, *, read_only: bool = False) -> SafeConnection:
        """Connects to a server that takes writes, unless `read_only` or the URL allows another."""
        defaults = _DEFAULTS if read_only else _DEFAULTS | {"target_session_attrs": "read-write"}
        settings = defaults | self._settings | {"client_encoding": "utf8"}
        return await SafeConnection.open(_system_authorities(settings) | settings)


def _system_authorities(settings: dict[str, str]) -> dict[str, str]:
    """Lets `verify-full` trust what the system trusts, where libpq has no authority at all."""
    verifies = settings.get("sslmode", os.environ.get("PGSSLMODE")) == "verify-full"
    elsewhere = "service" in settings or {"PGSSLROOTCERT", "PGSERVICE"} & os.environ.keys()
    if not verifies or elsewhere or (Path.home() / ".postgresql" / "root.crt").exists():
        return {}
    # libpq's own `system` looks where its bundled OpenSSL was built, which may not exist here.
    return {"sslrootcert": ssl.get_default_verify_paths().cafile or "system"}


def _parse(url: str) -> dict[str, str]:
    invalid = InvalidUrl(
        "The database URL must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE,"
        " with any @, / or % in the password percent-encoded."
    )
    scheme, separator, rest = url.strip().partition("://")
    if not separator or scheme not in _SCHEMES:
        raise invalid
    try:
        settings = {k: str(v) for k, v in conninfo_to_dict(f"postgresql://{rest}").items()}
    except (psycopg.Error, UnicodeError):
        raise invalid from None  # libpq's own message quotes the URL
    # A bare @ or / spills the rest of a password into the parts that errors show.
    spilt = "@" in settings.get("host", "") + settings.get("dbname", "")
    if spilt or settings.get("port", "").strip("0123456789,"):
        raise invalid
    return settings
