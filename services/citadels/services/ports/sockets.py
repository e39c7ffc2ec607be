"""Finds out whether a node can listen, before it starts anything else."""

import os
import socket
import ssl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from citadels.services.ports.settings import PortSettings


class CannotListen(Exception):
    """One sentence that says why."""


def listen(host: str, port: int, flag: str) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        dual = host == "::" and socket.has_dualstack_ipv6()
        socket.getaddrinfo(host, port, family)
        return socket.create_server((host, port), family=family, dualstack_ipv6=dual)
    except (socket.gaierror, UnicodeError):
        raise CannotListen(f"Cannot listen on {host!r}: there is no such host.") from None
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise CannotListen(
            f"Cannot listen on {address(host, port)}: {cause}. Try another {flag} or --host."
        ) from None


def check(settings: PortSettings) -> None:
    with (
        listen(settings.host, settings.port, "--port"),
        listen(settings.host, settings.http_port, "--http-port"),
    ):
        if settings.metrics_port is not None:
            listen(settings.host, settings.metrics_port, "--metrics-port").close()
    cert, key = settings.tls_cert, settings.tls_key
    if bool(cert) != bool(key):
        raise CannotListen("TLS needs both --tls-cert and --tls-key.")
    if cert:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, password="")
        except OSError as error:
            raise CannotListen(
                f"{cert} and {key} are not a PEM certificate and its key: {error.strerror}."
            ) from None


@contextmanager
def without_ipv6(port: int) -> Iterator[int]:
    """Holds a port's IPv6 side, and yields its number.

    gRPC takes 0.0.0.0 to mean IPv6 as well, and listens on IPv4 alone only if that fails.
    """
    with listen("0.0.0.0", port, "--port") as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:
        with suppress(OSError):  # there is no IPv6, or something else has that side
            held = stack.enter_context(socket.socket(socket.AF_INET6))
            held.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
            held.bind(("::", port))
        yield port


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
