"""What a game gives the feed: that it opened, started and ended. See docs/feed.md."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, cast

import msgspec

from citadels import eventstore
from citadels.tables.table import Outline, Table

Kind = Literal["opened", "started", "ended"]


class _Payload(msgspec.Struct, frozen=True, omit_defaults=True):
    """It outlives the game's events, so it has no names, and a new field needs a default."""

    outline: Outline
    characters: tuple[tuple[str, ...], ...] = ()


_decode = msgspec.json.Decoder(_Payload).decode


class SeatResult(NamedTuple):
    """How one seat came out of a game that was played to its end."""

    seat: int
    player: str  # empty for a bot's own seat, and in an imported game
    bot: str  # the bot that had or held the seat at the end
    score: int
    place: int  # from 1, after the edition's tie-break
    characters: tuple[str, ...]  # all that it held, round after round

    @property
    def held(self) -> bool:
        """Whether a bot finished for the player."""
        return bool(self.player and self.bot)


class Milestone(NamedTuple):
    """An entry of the feed. Private and imported games have them too."""

    position: int
    game_id: str
    kind: Kind
    at: int
    outline: Outline  # as it was then
    characters: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, entry: eventstore.Entry) -> "Milestone":
        payload, kind = _decode(entry.payload), cast(Kind, entry.kind)
        return cls(
            entry.position, entry.game_id, kind, entry.at, payload.outline, payload.characters
        )

    @property
    def results(self) -> list[SeatResult]:
        """Every seat's, if this is the end of a game that was played out. Otherwise none."""
        outline = self.outline
        local = outline.imported_at is None
        seats = zip(outline.seats, outline.standings, self.characters, strict=False)
        return [
            SeatResult(number, seat.player if local else "", seat.bot, score, place, characters)
            for number, (seat, (score, place), characters) in enumerate(seats, 1)
        ]


def reached(before: Outline | None, added: Sequence[Table]) -> list[eventstore.Milestone]:
    """The milestones among the events that follow this outline, or that begin a game."""
    return [
        eventstore.Milestone(
            kind,
            table.outline.imported_at or table.at,
            msgspec.json.encode(_Payload(table.outline, table.characters if table.ended else ())),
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
