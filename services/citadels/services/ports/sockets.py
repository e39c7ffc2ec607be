"""Finds out whether a node can listen, before it starts anything else."""

import os
import socket
import ssl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from ipaddress import IPv4Address
from typing import TypeVar

import ifaddr

from citadels.services.ports.settings import PortSettings

Shared = TypeVar("Shared", bound=PortSettings)

_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # for each host that means every address
_VIRTUAL = "docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "bridge", "cni", "podman"


class CannotListen(Exception):
    """One sentence that says why."""


def listen(host: str, port: int, flag: str, *, shared: bool = False) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        dual = host == "::" and socket.has_dualstack_ipv6()
        socket.getaddrinfo(host, port, family)
        return socket.create_server(
            (host, port), family=family, dualstack_ipv6=dual, reuse_port=shared
        )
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


@contextmanager
def reserved(settings: Shared) -> Iterator[Shared]:
    """Holds the ports for workers to share, and yields the settings with their numbers."""
    host, port, metrics_port = settings.host, settings.port, settings.metrics_port
    with ExitStack() as held:
        if host == "0.0.0.0":
            port = held.enter_context(without_ipv6(port))
        port = held.enter_context(_held(host, port, "--port"))
        http_port = held.enter_context(_held(host, settings.http_port, "--http-port"))
        if metrics_port is not None:
            metrics_port = held.enter_context(_held(host, metrics_port, "--metrics-port"))
        yield replace(settings, port=port, http_port=http_port, metrics_port=metrics_port)


@contextmanager
def _held(host: str, port: int, flag: str) -> Iterator[int]:
    """Binds a port that nobody else has, and then lets only sockets that share it join."""
    with listen(host, port, flag) as free:
        family, place = free.family, free.getsockname()
    with socket.socket(family) as holder:
        # A last run's sockets may linger.
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(place)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        yield place[1]


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def for_this_machine(host: str) -> str:
    """Where a program on this machine finds a node that listens on `host`."""
    return _LOOPBACK.get(host, host)


def for_other_machines(host: str) -> str:
    """The same for the rest of the network, as far as this machine can tell."""
    if host not in _LOOPBACK:
        return host
    own = [
        IPv4Address(one.ip)
        for adapter in ifaddr.get_adapters()
        if not adapter.name.startswith(_VIRTUAL)
        for one in adapter.ips
        if isinstance(one.ip, str)
    ]
    usable = (str(one) for one in own if not (one.is_loopback or one.is_link_local))
    return next(usable, _LOOPBACK[host])
