"""What each viewer is sent of an event. Everything that a client sees of a board is chosen here."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from citadels import engine
from citadels.engine import OPEN, SPECTATOR
from citadels.engine.serving import insiders, secrets
from citadels.engine.text import Language
from citadels.services.players.directory import Players
from citadels.services.presenting.actions import describe_action
from citadels.services.presenting.game import name_of, to_game
from citadels.services.presenting.update_parts import (
    Boards,
    Names,
    facts,
    field,
    number,
    question,
    time,
)
from citadels.tables.clock import bot_to_move
from citadels.tables.events import Moved, Started, Unseated
from citadels.tables.table import Table
from citadels.v1.board_pb2 import Prompt, View
from citadels.v1.table_pb2 import Action, Update

_UPDATE = 1  # its field in every response that holds one, so that they share the bytes


class _Roster(NamedTuple):
    """What moves do not change."""

    version: int
    names: dict[str, str]
    seat_names: Names
    fields: bytes


class _Parts(Struct):
    """The serialised parts of the spectators' update, or of the open one."""

    names: Names
    head: bytes
    action: bytes
    play: engine.Event | None = None
    insiders: frozenset[int] = frozenset()
    facts: bytes = b""
    view: engine.View | None = None
    board: bytes = b""
    prompt: bytes = b""


class Moment:
    """One revision of a game, with its update built once for each audience and language."""

    __slots__ = ("_boards", "_built", "_game_id", "_parts", "_roster", "table")

    def __init__(self, game_id: str, table: Table, before: "Moment | None" = None) -> None:
        self._game_id = game_id
        self.table = table
        self._boards: Boards = before._boards if before else Boards()
        same = before is not None and before.table.outline is table.outline
        self._roster: _Roster | None = before._roster if before and same else None
        self._parts: dict[tuple[int, Language], _Parts] = {}
        self._built: dict[tuple[int, Language], bytes] = {}

    async def update(self, viewer: int, language: Language, players: Players) -> bytes:
        """A serialised response that holds the viewer's update."""
        roster = self._roster
        if roster is None or roster.version != players.version:
            roster = self._roster = await self._call_roll(players)
            self._parts, self._built = {}, {}
        built = self._built.get((viewer, language))
        if built is None:
            key = OPEN if viewer == OPEN else SPECTATOR, language
            parts = self._parts.get(key) or self._parts.setdefault(key, self._shared(*key, roster))
            built = self._built[viewer, language] = self._assemble(viewer, language, parts)
        return built

    async def _call_roll(self, players: Players) -> _Roster:
        version, outline, event = players.version, self.table.outline, self.table.event
        gone = {event.player} if isinstance(event, Unseated) and event.player else set()
        names = await players.names(outline.members | gone)
        seat_names = [name_of(place, seat, names) for place, seat in enumerate(outline.seats, 1)]
        fields = Update(game_id=self._game_id, game=to_game(self._game_id, outline, names))
        return _Roster(version, names, tuple(seat_names), fields.SerializeToString())

    def _shared(self, viewer: int, language: Language, roster: _Roster) -> _Parts:
        table, event, names = self.table, self.table.event, roster.seat_names
        if not all(names):
            names = tuple(name or language.seat(seat) for seat, name in enumerate(names, 1))
        head = roster.fields + number(Update.REVISION_FIELD_NUMBER, table.revision)
        head += field(Update.TIME_FIELD_NUMBER, time(table.at))
        parts = _Parts(names, head, describe_action(table, roster.names, language))
        if isinstance(event, Moved | Started):
            parts.play, parts.insiders = event.play, insiders(event.play)
            parts.facts = facts(event.play, viewer, names, language)
        if table.state is not None:
            view = parts.view = engine.view(table.state, OPEN if table.ended else viewer)
            parts.board = self._boards.board(view, language)
            if view.prompt and not table.ended:
                parts.prompt = _prompt(table, view, names, language, own=False)
        return parts

    def _assemble(self, viewer: int, language: Language, parts: _Parts) -> bytes:
        """The shared parts, and for a seat what only that seat knows."""
        table, play, view = self.table, parts.play, parts.view
        action, seen, board, prompt = parts.action, parts.facts, parts.board, parts.prompt
        seat = 0 if viewer == OPEN else viewer
        if play and play.move and viewer in (play.seat, OPEN):
            action += field(Action.NOTATION_FIELD_NUMBER, str(play.move).encode())
        if play and seat in parts.insiders:
            seen = facts(play, seat, parts.names, language)
        if seat and prompt and table.state and view and view.prompt:
            board += self._boards.entry("secrets", secrets(table.state, view.seats[seat - 1]))
            if seat == view.prompt.seat and not table.outline.seats[seat - 1].held:
                offered = replace(view.prompt, offers=engine.offers(table.state))
                prompt = _prompt(
                    table, replace(view, prompt=offered), parts.names, language, own=True
                )
        fields = (
            parts.head,
            number(Update.SEAT_FIELD_NUMBER, seat),
            field(Update.ACTION_FIELD_NUMBER, action),
            seen,
            field(Update.VIEW_FIELD_NUMBER, board + prompt) if view else b"",
        )
        return field(_UPDATE, b"".join(fields))


def _prompt(table: Table, view: engine.View, names: Names, language: Language, own: bool) -> bytes:
    """The `prompt` of a `View`."""
    prompt = question(view, names, language, own=own)
    prompt += number(Prompt.REVISION_FIELD_NUMBER, table.prompt_revision)
    if table.deadline is not None and table.timed and not bot_to_move(table):
        prompt += field(Prompt.DEADLINE_FIELD_NUMBER, time(table.deadline))
    return field(View.PROMPT_FIELD_NUMBER, prompt)
