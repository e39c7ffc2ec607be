"""Database URLs, as people paste them."""

from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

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

    async def connect(self) -> psycopg.AsyncConnection[Any]:
        """Opens a connection on which each statement commits by itself."""
        settings: dict[str, Any] = _DEFAULTS | self._settings | {"client_encoding": "utf8"}
        # Before 1.21, PgBouncer loses prepared statements between transactions.
        return await psycopg.AsyncConnection.connect(
            autocommit=True, prepare_threshold=None, **settings
        )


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
