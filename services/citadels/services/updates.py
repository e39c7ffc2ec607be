"""What each viewer is sent of an event. Everything that a client sees of a board is chosen here."""

from typing import NamedTuple

from msgspec import to_builtins
from msgspec.structs import replace

from citadels import engine
from citadels.engine import OPEN, SPECTATOR
from citadels.engine.redaction import insiders
from citadels.engine.text import Language
from citadels.engine.views import secrets
from citadels.services.actions import describe_action
from citadels.services.encoding import Boards, Names, facts, field, question
from citadels.services.outlines import name_of, timestamp, to_game
from citadels.services.players import Players
from citadels.tables.clock import bot_to_move
from citadels.tables.events import Moved, Started, Unseated
from citadels.tables.table import Table
from citadels.v1.board_pb2 import Prompt, View
from citadels.v1.table_pb2 import Action, Update

_UPDATE = 1  # its field in every response that holds one, so that they share the bytes
_SEAT = [Update(seat=seat).SerializeToString() for seat in range(9)]


class _Roster(NamedTuple):
    """What moves do not change."""

    version: int
    names: dict[str, str]
    seat_names: Names
    fields: bytes


class _Parts(NamedTuple):
    """The serialised parts of the spectators' update, or of the open one."""

    names: Names
    head: bytes
    action: bytes
    facts: bytes = b""
    insiders: frozenset[int] = frozenset()
    view: engine.View | None = None
    board: bytes = b""
    prompt: bytes = b""
    question: bytes = b""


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
        seat_names = [name_of(number, seat, names) for number, seat in enumerate(outline.seats, 1)]
        fields = Update(game_id=self._game_id, game=to_game(self._game_id, outline, names))
        return _Roster(version, names, tuple(seat_names), fields.SerializeToString())

    def _shared(self, viewer: int, language: Language, roster: _Roster) -> _Parts:
        table, names = self.table, roster.seat_names
        if not all(names):
            names = tuple(name or language.seat(seat) for seat, name in enumerate(names, 1))
        head = Update(revision=table.revision, time=timestamp(table.at)).SerializeToString()
        action = describe_action(table, roster.names, language).SerializeToString()
        if table.state is None:
            return _Parts(names, head + roster.fields, action)
        seen, knowing = b"", frozenset[int]()
        if isinstance(table.event, Moved | Started):
            play = table.event.play
            seen, knowing = facts(play, viewer, names, language), insiders(play)
        view = engine.view(table.state, OPEN if table.ended else viewer)
        board, prompt, asked = self._boards.board(view, language), b"", b""
        if view.prompt and not table.ended:
            prompt, asked = _prompt(table, view.prompt), question(view, names, language, own=False)
        return _Parts(
            names, head + roster.fields, action, seen, knowing, view, board, prompt, asked
        )

    def _assemble(self, viewer: int, language: Language, parts: _Parts) -> bytes:
        """The shared parts, and for a seat what only that seat knows."""
        table, event = self.table, self.table.event
        names, head, action, seen, knowing, view, board, prompt, asked = parts
        if isinstance(event, Moved) and viewer in (event.play.seat, OPEN):
            action += field(Action.NOTATION_FIELD_NUMBER, str(event.play.move).encode())
        if viewer not in (SPECTATOR, OPEN):
            head += _SEAT[viewer]
            if viewer in knowing and isinstance(event, Moved | Started):
                seen = facts(event.play, viewer, names, language)
            if prompt and table.state and view and view.prompt:
                board += self._boards.secrets(secrets(table.state, viewer))
                seat = table.outline.seats[viewer - 1]
                if viewer == view.prompt.seat and not (seat.player and seat.bot):
                    offered = replace(view.prompt, offers=engine.offers(table.state))
                    asked = question(replace(view, prompt=offered), names, language, own=True)
        if prompt:
            board += field(View.PROMPT_FIELD_NUMBER, prompt + asked)
        update = head + field(Update.ACTION_FIELD_NUMBER, action) + seen
        return field(_UPDATE, update + field(Update.VIEW_FIELD_NUMBER, board) if view else update)


def _prompt(table: Table, prompt: engine.Prompt) -> bytes:
    """The fields of a `Prompt` that are the same for everyone."""
    message = Prompt(**to_builtins(replace(prompt, offers=())), revision=table.prompt_revision)
    if table.timed and table.deadline is not None and not bot_to_move(table):
        message.deadline.CopyFrom(timestamp(table.deadline))
    return message.SerializeToString()
