"""What an operator can set about notices."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple, Self
from urllib.parse import parse_qs, unquote, urlsplit

# Stricter than any URL parser, so that none can read another host in it.
ORIGIN = r"https?://(?:[a-z0-9.-]+|\[[0-9a-f:]+\])(?::[0-9]{1,5})?"
# As a browser checks an address in a form. It leaves no room for a second address or a header.
EMAIL = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63})*", re.ASCII)


class SmtpServer(NamedTuple):
    host: str
    port: int
    tls: bool  # from the first byte
    user: str
    password: str
    sender: str

    @classmethod
    def at(cls, url: str) -> Self:
        """Raises `ValueError` unless the URL is like smtp://USER:PASSWORD@HOST:PORT?from=ADDRESS."""
        parts = urlsplit(url.strip())
        query = parse_qs(parts.query.replace("+", "%2B"))
        sender, tls = query.pop("from", [""])[0].lower(), parts.scheme == "smtps"
        if parts.scheme not in ("smtp", "smtps") or not parts.hostname or parts.path.strip("/"):
            raise ValueError("not an SMTP URL")
        if query or (sender and not EMAIL.fullmatch(sender)):
            raise ValueError("not a sender")
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        port = parts.port or (465 if tls else 587 if user else 25)
        return cls(parts.hostname, port, tls, user, password, sender)


@dataclass(frozen=True, kw_only=True)
class NoticeOptions:
    push_hosts: tuple[str, ...] = ()  # origins, beside the browser makers' own
    smtp: SmtpServer | None = field(default=None, repr=False)
