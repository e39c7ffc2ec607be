"""What is known of a node, or of a supervisor's workers, once they serve."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from citadels.services.node.settings import Settings
from citadels.services.ports import sockets
from citadels.services.site.face import Site


@dataclass(frozen=True)
class Node:
    """A node that is running."""

    address: str
    http_url: str
    site_url: str  # the address for other people
    database_is_up: Callable[[], bool]

    @classmethod
    def at(
        cls, settings: Settings, port: int, http_port: int, database_is_up: Callable[[], bool]
    ) -> Self:
        host, site = sockets.for_this_machine(settings.host), site_of(settings, http_port)
        http_url = _url(settings, host, http_port)
        return cls(sockets.address(host, port), http_url, site.url, database_is_up)


def site_of(settings: Settings, http_port: int) -> Site:
    url = settings.site_url or _url(settings, sockets.for_other_machines(settings.host), http_port)
    return Site(settings.site_name, url, not settings.site_url, settings.members_only)


def _url(settings: Settings, host: str, port: int) -> str:
    return f"{'https' if settings.tls_cert else 'http'}://{sockets.address(host, port)}"
