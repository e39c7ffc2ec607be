"""What each viewer is sent of an event. Everything that a client sees of a board is built here."""

from typing import NamedTuple

from msgspec import to_builtins

from citadels import engine
from citadels.engine import OPEN, SPECTATOR
from citadels.engine.text import Language
from citadels.services.actions import describe_action
from citadels.services.outlines import name_of, timestamp, to_game
from citadels.services.players import Players
from citadels.tables.clock import bot_to_move
from citadels.tables.events import Moved, Started, Unseated
from citadels.tables.table import Table
from citadels.v1 import board_pb2, game_pb2, table_pb2


class _Roster(NamedTuple):
    """The part of an update that moves do not change."""

    version: int
    names: dict[str, str]
    seat_names: tuple[str, ...]
    game: table_pb2.Game


class Moment:
    """One revision of a game, with its update built once for each audience and language."""

    __slots__ = ("_built", "_game_id", "_roster", "table")

    def __init__(self, game_id: str, table: Table, before: "Moment | None" = None) -> None:
        self._game_id = game_id
        self.table = table
        same = before is not None and before.table.outline is table.outline
        self._roster: _Roster | None = before._roster if before and same else None
        self._built: dict[tuple[int, Language], bytes] = {}

    async def update(self, viewer: int, language: Language, players: Players) -> bytes:
        """A serialised response. Every response that holds an update has it as its field 1."""
        roster = self._roster
        if roster is None or roster.version != players.version:
            roster = self._roster = await self._call_roll(players)
            self._built.clear()
        return self._built.get((viewer, language)) or self._build(viewer, language, roster)

    async def _call_roll(self, players: Players) -> _Roster:
        version, outline, event = players.version, self.table.outline, self.table.event
        gone = {event.player} if isinstance(event, Unseated) and event.player else set()
        names = await players.names(outline.members | gone)
        seat_names = [name_of(number, seat, names) for number, seat in enumerate(outline.seats, 1)]
        return _Roster(version, names, tuple(seat_names), to_game(self._game_id, outline, names))

    def _build(self, viewer: int, language: Language, roster: _Roster) -> bytes:
        table, names = self.table, roster.seat_names
        if not all(names):
            names = tuple(name or language.seat(seat) for seat, name in enumerate(names, 1))
        if viewer in (SPECTATOR, OPEN):
            response = game_pb2.WatchGameResponse()
            update = response.update
            update.game_id, update.revision = self._game_id, table.revision
            update.time.CopyFrom(timestamp(table.at))
            update.game.CopyFrom(roster.game)
            describe_action(update.action, table, roster.names, language)
            _add_play(update, table, viewer, names, language)
            _add_view(update, table, viewer, names, language)
        else:
            # A seat's update is the spectators', with what only that seat knows.
            public = self._built.get((SPECTATOR, language))
            response = game_pb2.WatchGameResponse.FromString(
                public or self._build(SPECTATOR, language, roster)
            )
            _add_secrets(response.update, table, viewer, names, language)
        built = self._built[viewer, language] = response.SerializeToString()
        return built


def _add_play(
    update: table_pb2.Update, table: Table, viewer: int, names: tuple[str, ...], language: Language
) -> None:
    if not isinstance(table.event, Moved | Started):
        return
    play = table.event.play
    for fact in engine.seen(play, viewer):
        update.facts.add(**to_builtins(fact), text=language.fact(fact, names))
    if play.move is not None and viewer == OPEN:
        update.action.notation = str(play.move)


def _add_view(
    update: table_pb2.Update, table: Table, viewer: int, names: tuple[str, ...], language: Language
) -> None:
    if table.state is None:
        return
    view = engine.view(table.state, OPEN if table.ended else viewer)
    update.view.CopyFrom(board_pb2.View(**to_builtins(view)))
    for score in update.view.result.scores:
        for line in score.lines:
            line.label = language.name(line.cause)
    if table.ended or view.prompt is None:
        update.view.ClearField("prompt")
        return
    prompt = update.view.prompt
    prompt.revision = table.prompt_revision
    prompt.text = language.prompt(view, names, own=False)
    if table.timed and table.deadline is not None and not bot_to_move(table):
        prompt.deadline.CopyFrom(timestamp(table.deadline))
    _label_offers(prompt, view, names, language)


def _add_secrets(
    update: table_pb2.Update, table: Table, seat: int, names: tuple[str, ...], language: Language
) -> None:
    assert table.state is not None
    update.seat = seat
    if isinstance(table.event, Moved | Started):
        play = table.event.play
        if seat in engine.insiders(play):
            del update.facts[:]
            _add_play(update, table, seat, names, language)
        if seat == play.seat:
            update.action.notation = str(play.move)
    if table.ended:
        return
    update.view.secrets.add(**to_builtins(engine.secrets(table.state, seat)))
    if seat == table.waiting_on:
        view = engine.view(table.state, seat)
        assert view.prompt is not None
        prompt = update.view.prompt
        prompt.MergeFrom(board_pb2.Prompt(**to_builtins(view.prompt)))
        prompt.text = language.prompt(view, names, own=True)
        _label_offers(prompt, view, names, language)


def _label_offers(
    prompt: board_pb2.Prompt, view: engine.View, names: tuple[str, ...], language: Language
) -> None:
    assert view.prompt is not None
    for message, offer in zip(prompt.offers, view.prompt.offers, strict=True):
        message.notation = str(offer)
        message.label = language.offer(offer, view, names)
