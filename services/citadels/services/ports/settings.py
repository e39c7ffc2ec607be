"""What an operator can set about the ports."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

from citadels.services.runtime.limits import Limits


@dataclass(frozen=True, kw_only=True)
class PortSettings:
    host: str = "127.0.0.1"
    port: int = 50051
    http_port: int = 8080
    metrics_port: int | None = None
    workers: int = 1  # how many processes listen on these ports
    request_timeout: float = 20
    tls_cert: Path | None = None
    tls_key: Path | None = None
    allowed_origins: tuple[str, ...] = ()
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    web_files: Path | None = None
    limits: Limits = field(default_factory=Limits)
