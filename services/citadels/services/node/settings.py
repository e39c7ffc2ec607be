"""What an operator can set. `citadels serve` has a flag for each; see docs/operations.md."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

from citadels.tables.clock import Timing


@dataclass(frozen=True)
class Limits:
    """Counts of streams and rates are each node's own. Counts of games are the whole site's."""

    message_bytes: int = 64 * 1024
    record_bytes: int = 4 * 1024 * 1024
    name_length: int = 32
    page_size: int = 100
    games_per_player: int = 200
    games_per_address: int = 2000
    streams_per_player: int = 400
    streams_per_address: int = 10_000
    creations_per_minute: int = 1200
    imports_per_minute: int = 60
    guesses_per_minute: int = 30
    cached_games: int = 12_000
    cached_players: int = 100_000


@dataclass(frozen=True)
class Settings:
    database_url: str = field(repr=False)
    listen_url: str | None = field(default=None, repr=False)
    nats_url: str | None = field(default=None, repr=False)
    host: str = "127.0.0.1"
    port: int = 50051
    http_port: int = 8080
    metrics_port: int | None = None
    request_timeout: float = 20
    tls_cert: Path | None = None
    tls_key: Path | None = None
    allowed_origins: tuple[str, ...] = ()
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    web_files: Path | None = None
    exhibition: bool = False
    timing: Timing = field(default_factory=Timing)
    limits: Limits = Limits()
