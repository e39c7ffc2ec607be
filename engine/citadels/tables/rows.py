"""An ended game as rows for analysis. docs/research.md describes each column."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from citadels import engine
from citadels.tables.events import Moved
from citadels.tables.table import Table

_EPOCH = datetime.fromtimestamp(0, UTC)


class VerifiedRecord(NamedTuple):
    """A verified record. `names` has the players' names by their ids in it."""

    id: str
    names: Mapping[str, str]
    history: Sequence[Table]


class GameRow(Struct):
    game_id: str
    edition: str
    preset: str | None
    seats: int
    characters: tuple[str, ...]
    uniques: tuple[str, ...]
    city_size: int
    from_position: bool
    start_time: datetime | None
    end_time: datetime | None
    end_reason: str
    ending: str | None
    rounds: int
    moves: int
    winners: tuple[int, ...]


class SeatRow(Struct):
    game_id: str
    seat: int
    name: str | None
    bot: str | None
    first_pick: int
    score: int | None
    place: int | None
    won: bool
    forfeit: bool
    gold: int
    city: tuple[str, ...]


class DecisionRow(Struct):
    game_id: str
    revision: int
    round: int
    seat: int
    mover: str
    bot: str | None
    hurried: bool
    prompt: str
    turn: str | None
    crown: int
    gold: int
    points: int
    hand: tuple[str, ...]
    city: tuple[str, ...]
    characters: tuple[str, ...]
    legal_moves: tuple[str, ...]
    move: str
    verb: str
    card: str | None
    target_seat: int | None
    milliseconds: int | None


TABLES: Mapping[str, type[Struct]] = {"games": GameRow, "seats": SeatRow, "decisions": DecisionRow}


def game(record: VerifiedRecord) -> GameRow:
    last = record.history[-1]
    outline, view = last.outline, _view(last)
    return GameRow(
        game_id=record.id,
        edition=view.edition,
        preset=outline.setup.preset or None,
        seats=len(view.seats),
        characters=tuple(character.id for character in view.cast),
        uniques=view.uniques,
        city_size=view.city_size,
        from_position=outline.from_position,
        start_time=_time(_start(record)),
        end_time=_time(last),
        end_reason=outline.end_reason or "",
        ending=outline.result.ending if outline.result else None,
        rounds=view.round,
        moves=sum(isinstance(table.event, Moved) for table in record.history) - len(last.undone),
        winners=outline.winners,
    )


def seats(record: VerifiedRecord) -> Iterator[SeatRow]:
    start, view = _start(record), _view(record.history[-1])
    crown, result = _view(start).crown, record.history[-1].outline.result
    for seat, sitter in zip(view.seats, start.outline.seats, strict=True):
        placing = result.seats[seat.seat - 1] if result else None
        yield SeatRow(
            game_id=record.id,
            seat=seat.seat,
            name=record.names.get(sitter.player) or sitter.bot or None,
            bot=sitter.bot or None,
            first_pick=(seat.seat - crown) % len(view.seats) + 1,
            score=placing.score if placing else None,
            place=placing.place if placing else None,
            won=placing is not None and placing.place == 1,
            forfeit=placing is not None and placing.forfeit is not None,
            gold=seat.gold,
            city=_city(seat),
        )


def decisions(record: VerifiedRecord) -> Iterator[DecisionRow]:
    undone = {one.move for one in record.history[-1].undone}
    for before, after in pairwise(record.history):
        event = after.event
        if isinstance(event, Moved) and (move := event.play.move) and after.revision not in undone:
            seat = before.waiting_on
            view = _view(before, seat)
            assert view.prompt
            shown, own = view.seats[seat - 1], view.secrets_of(seat)
            yield DecisionRow(
                game_id=record.id,
                revision=after.revision,
                round=view.round,
                seat=seat,
                mover=event.mover,
                bot=event.bot or None,
                hurried=event.hurried,
                prompt=view.prompt.kind,
                turn=view.turn.character if view.turn else None,
                crown=view.crown,
                gold=shown.gold,
                points=own.points,
                hand=own.hand,
                city=_city(shown),
                characters=own.characters,
                legal_moves=tuple(map(str, view.prompt.offers)),
                move=str(move),
                verb=move.verb,
                card=move.character or move.district or None,
                target_seat=move.seat or None,
                milliseconds=None if after.created.simulated else after.at - before.prompt_at,
            )


def _start(record: VerifiedRecord) -> Table:
    return next(table for table in record.history if table.state)


def _view(table: Table, viewer: int = engine.SPECTATOR) -> engine.View:
    assert table.state
    return engine.view(table.state, viewer)


def _time(table: Table) -> datetime | None:
    return None if table.created.simulated else _EPOCH + timedelta(milliseconds=table.at)


def _city(seat: engine.SeatView) -> tuple[str, ...]:
    return tuple(built.id + "+" * built.beautified for built in seat.city)
