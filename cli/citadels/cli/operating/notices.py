"""What `citadels serve` is told about notices."""

import re
from collections.abc import Iterable

from citadels.cli.errors import CommandError
from citadels.services.notices.settings import ORIGIN, SmtpServer


def checked_push_hosts(typed: Iterable[str]) -> tuple[str, ...]:
    origins = tuple(one.lower().rstrip("/") for one in typed)
    for origin in origins:
        if not re.fullmatch(ORIGIN, origin):
            raise CommandError(
                f"--push-hosts takes origins like https://example.org, and {origin!r} is not one."
            )
    return origins


def checked_smtp_url(typed: str) -> SmtpServer | None:
    try:
        return SmtpServer.at(typed) if typed else None
    except ValueError:  # its text could quote the password
        raise CommandError(
            "--smtp-url must look like smtps://USER:PASSWORD@HOST:PORT?from=ADDRESS, or smtp://,"
            " with any @, / or % in the user and password percent-encoded."
        ) from None
