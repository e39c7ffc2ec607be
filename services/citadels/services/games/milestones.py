"""What a game gives the feed: that it opened, started and ended. See docs/clients.md."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, cast

from citadels import eventstore
from citadels.services.games import feed_format
from citadels.tables.result import Absence
from citadels.tables.table import Outline, Table

Kind = Literal["opened", "started", "ended"]


class SeatResult(NamedTuple):
    """How one seat came out of a game that has a result."""

    seat: int
    player: str  # empty for a bot's own seat, and in an imported game
    bot: str  # the bot that had or held the seat at the end
    score: int
    place: int  # from 1, with forfeits last
    forfeit: Absence | None
    characters: tuple[str, ...]  # all that it held, round after round


class GameMilestone(NamedTuple):
    """An entry of the feed. Private and imported games have them too."""

    position: int
    game_id: str
    kind: Kind
    at: int
    outline: Outline  # as it was then
    characters: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, entry: eventstore.Entry) -> "GameMilestone":
        outline, characters = feed_format.decode(entry.payload)
        kind = cast(Kind, entry.kind)
        return cls(entry.position, entry.game_id, kind, entry.at, outline, characters)

    @property
    def results(self) -> list[SeatResult]:
        """Every seat's, if this is the end of a game that has a result. Otherwise none."""
        outline = self.outline
        local = outline.imported_at is None
        placings = outline.result.seats if outline.result else ()
        seats = zip(outline.seats, placings, self.characters, strict=False)
        return [
            SeatResult(
                number,
                seat.player if local else "",
                seat.bot,
                own.score,
                own.place,
                own.forfeit,
                characters,
            )
            for number, (seat, own, characters) in enumerate(seats, 1)
        ]


def reached(before: Outline | None, added: Sequence[Table]) -> list[eventstore.Milestone]:
    """The milestones among the events that follow this outline, or that begin a game."""
    return [
        eventstore.Milestone(
            kind,
            table.outline.imported_at or table.at,
            feed_format.encode(table.outline, table.characters if table.ended else ()),
        )
        for kind, table in _marks(before, added)
    ]


def _marks(before: Outline | None, added: Sequence[Table]) -> Iterator[tuple[Kind, Table]]:
    if before is None:
        # The table as its host laid it, with the seats that were taken in the same instant.
        laid = [one for one in added if one.at == added[0].at and one.outline.state == "open"]
        yield "opened", laid[-1]
    if (before is None or before.state == "open") and added[-1].state is not None:
        yield "started", next(one for one in added if one.state is not None)
    if added[-1].ended:
        yield "ended", added[-1]
