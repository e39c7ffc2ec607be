"""What an operator can set about games and their bots."""

from dataclasses import dataclass, field

from citadels.tables.clock import Timing


@dataclass(frozen=True, kw_only=True)
class GameSettings:
    bot_processes: int = 2
    think_time: int = 250  # milliseconds
    timing: Timing = field(default_factory=Timing)
