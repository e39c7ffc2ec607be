"""What is known of a node, or of a supervisor's workers, once they serve."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from citadels.services.ports import sockets
from citadels.services.ports.settings import PortSettings


@dataclass(frozen=True)
class Node:
    """A node that is running."""

    address: str
    http_url: str
    database_is_up: Callable[[], bool]

    @classmethod
    def at(
        cls, settings: PortSettings, port: int, http_port: int, database_is_up: Callable[[], bool]
    ) -> Self:
        scheme = "https" if settings.tls_cert else "http"
        http_url = f"{scheme}://{sockets.address(settings.host, http_port)}"
        return cls(sockets.address(settings.host, port), http_url, database_is_up)
