"""Finds out whether a node can listen, before it starts anything else."""

import os
import socket
import ssl

from citadels.services.node.settings import Settings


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


def check(settings: Settings) -> None:
    with listen(settings.host, settings.port, "--port"):
        listen(settings.host, settings.http_port, "--http-port").close()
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


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
