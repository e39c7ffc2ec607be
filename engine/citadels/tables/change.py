"""What every command works on."""

from citadels.engine.text import Sentence
from citadels.tables.events import Event
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table, evolve

_ENDINGS = {
    "finished": Sentence("game_finished"),
    "cancelled": Sentence("game_cancelled"),
    "abandoned": Sentence("game_abandoned"),
    "aborted": Sentence("game_aborted"),
}


class Change:
    """The events that one request adds to a game. They are stored together or not at all."""

    __slots__ = ("added", "at", "table")

    def __init__(self, table: Table, now: int) -> None:
        self.table = table
        self.at = max(now, table.at)  # nodes' clocks differ a little, and time must not run back
        self.added: list[Table] = []

    def add(self, event: Event) -> None:
        self.add_folded(evolve(self.table, event, self.at))

    def add_folded(self, table: Table) -> None:
        """Adds an event that is already folded."""
        self.table = table
        self.added.append(table)

    def require_not_ended(self) -> None:
        if reason := self.table.outline.end_reason:
            raise Refusal("GAME_ENDED", _ENDINGS[reason])

    def require_open(self) -> None:
        self.require_not_ended()
        if self.table.state is not None:
            raise Refusal("GAME_STARTED", "game_started")

    def require_host(self, player: str) -> None:
        if player != self.table.outline.host:
            raise Refusal("NOT_HOST", "not_host")
