"""What an operator can set. `citadels serve` has a flag for each; see docs/operations.md."""

from dataclasses import dataclass, field

from citadels.services.ports.settings import PortSettings
from citadels.tables.clock import Timing


@dataclass(frozen=True)
class Settings(PortSettings):
    database_url: str = field(repr=False)
    listen_url: str | None = field(default=None, repr=False)
    nats_url: str | None = field(default=None, repr=False)
    exhibition: bool = False
    bot_processes: int = 2
    review_processes: int = 1
    think_time: int = 250  # milliseconds
    timing: Timing = field(default_factory=Timing)
